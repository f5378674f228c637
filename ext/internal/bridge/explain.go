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

// A program is what the bytecode of a statement, or of one of its triggers, does.
type program struct {
	reads, writes map[btree]bool
	scans         map[string]bool // of virtual tables, by their marks
	coroutine     bool            // as the SELECT of an INSERT is
}

type btree struct{ database, root int64 }

func (c *Conn) programs(sql string) (programs []*program, err error) {
	const address, opcode, p2, p3, p4 = 0, 1, 3, 4, 5
	err = c.QueryOnce("EXPLAIN "+sql, func(row []sqlite.Value) error {
		if row[address].Int() == 0 {
			programs = append(programs, &program{reads: map[btree]bool{}, writes: map[btree]bool{}, scans: map[string]bool{}})
		}
		switch p := programs[len(programs)-1]; row[opcode].Text() {
		case "OpenRead", "ReopenIdx":
			p.reads[btree{row[p3].Int(), row[p2].Int()}] = true
		case "OpenWrite":
			p.writes[btree{row[p3].Int(), row[p2].Int()}] = true
		case "VFilter":
			p.scans[row[p4].String()] = true
		case "InitCoroutine":
			p.coroutine = true
		}
		return nil
	})
	return programs, err
}

// Feeds reports whether a statement may insert rows from the virtual table with a mark into something that a query
// reads. SQLite searches its own bytecode for the same danger, but cannot see what a virtual table reads.
func (c *Conn) Feeds(statement, mark, query string) (bool, error) {
	writers, err := c.programs(statement)
	if sqlite.IsGeneric(err) { // such as CREATE TABLE ... AS, whose table exists by now
		return false, nil
	}
	for _, w := range writers {
		if !w.scans[mark] || !w.coroutine {
			continue
		}
		readers, err := c.programs(query)
		if err != nil {
			return false, err
		}
		for written := range w.writes {
			if readers[0].reads[written] || len(readers[0].scans) > 0 {
				return true, nil
			}
		}
	}
	return false, err
}
