package bridge

// #include <string.h>
// #include "bridge.h"
import "C"

import (
	"iter"
	"strings"
	"unsafe"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
)

// IndexedEqualities returns how many equalities of a query are served by indexes, or 0 if it reads a table in full.
// SQLite does not promise the wording of its plans, so the answer must decide nothing but speed.
func (c *Conn) IndexedEqualities(query string) (int, error) {
	equalities, scans := 0, 0
	err := c.QueryOnce("EXPLAIN QUERY PLAN "+query, func(row []sqlite.Value) error {
		switch detail := row[3].Text(); {
		case strings.HasPrefix(detail, "SCAN"), strings.Contains(detail, "USING AUTOMATIC"):
			scans++
		case strings.HasPrefix(detail, "CO-ROUTINE"), strings.HasPrefix(detail, "MATERIALIZE"):
			scans-- // one will be of this subquery's result
		default:
			equalities += strings.Count(detail, "=?")
		}
		return nil
	})
	if scans > 0 {
		return 0, err
	}
	return equalities, err
}

// OuterLoop returns how a query reads its first table. It is empty if the query must read all its rows before it
// gives one, as it must to sort them. Like any wording of a plan, it must decide nothing but speed.
func (c *Conn) OuterLoop(query string) (loop string, err error) {
	const parent, detail = 1, 3
	streams := true
	err = c.QueryOnce("EXPLAIN QUERY PLAN "+query, func(row []sqlite.Value) error {
		switch kind, _, _ := strings.Cut(row[detail].Text(), " "); {
		case row[parent].Int() != 0, kind == "CORRELATED", kind == "SCALAR", kind == "LIST", kind == "BLOOM":
		case kind != "SEARCH" && kind != "SCAN":
			streams = false
		case loop == "":
			loop = row[detail].String()
		}
		return nil
	})
	if !streams {
		return "", err
	}
	return loop, err
}

// Writers yields the text of each running statement that writes. It lasts as long as the statement.
func (c *Conn) Writers() iter.Seq[string] {
	return func(yield func(string) bool) {
		var statement *C.sqlite3_stmt
		for {
			text := C.bridge_next_writer(c.c, &statement)
			if text == nil || !yield(unsafe.String((*byte)(unsafe.Pointer(text)), C.strlen(text))) {
				return
			}
		}
	}
}

// Changes counts the rows written by the statements that have ended, and by those of triggers.
func (c *Conn) Changes() int { return int(C.bridge_changes(c.c)) }
