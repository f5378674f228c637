package bridge

// #include "bridge.h"
import "C"

import (
	"cmp"
	"fmt"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
)

type statement struct {
	slot         int // in the connection's kept statements
	busy         bool
	compilations int
	out          stepResult
}

type stepResult struct {
	row                 [C.BRIDGE_MAX_ARGS]C.bridge_value
	columns, recompiled C.int
}

// KeepStatements lets [Conn.Query] keep what it prepares, by registering a
// table of the given name that releases it all when the host closes.
func (c *Conn) KeepStatements(table string) error {
	c.keeper = table
	return c.check(withCString(table, func(name *C.char) C.int { return C.bridge_create_keeper(c.c, name) }))
}

// Exec runs statements and discards their rows.
func (c *Conn) Exec(sql string) error {
	return c.check(withCString(sql, func(text *C.char) C.int { return C.bridge_exec(c.c, text) }))
}

// InTransaction reports whether the host has begun a transaction.
func (c *Conn) InTransaction() bool { return C.bridge_autocommit(c.c) == 0 }

// Databases returns the names of the main database and the attached ones, until it is next called.
func (c *Conn) Databases() ([]string, error) {
	const firstAttached = 2 // after main and temp
	c.databases = append(c.databases[:0], "main")
	for index := C.int(firstAttached); ; index++ {
		name := C.bridge_database(c.c, index)
		if name == nil {
			break
		}
		c.databases = append(c.databases, C.GoString(name))
	}
	if len(c.databases) > 1 || C.bridge_database(c.c, 0) != nil {
		return c.databases, nil
	}
	err := c.Query("SELECT name FROM pragma_database_list WHERE seq >= 2", func(row []sqlite.Value) error {
		c.databases = append(c.databases, row[0].String())
		return nil
	})
	return c.databases, err
}

// Compilations counts how often a query has been compiled, as it is after each change of schema.
func (c *Conn) Compilations(sql string) int { return c.statements[sql].compilations }

// Query runs one of a fixed set of statements. Queries made within visit see the same version of the database.
func (c *Conn) Query(sql string, visit func(row []sqlite.Value) error, args ...sqlite.Value) error {
	s := c.statements[sql]
	if s == nil {
		s = &statement{slot: len(c.statements)}
		c.statements[sql] = s
	}
	return c.run(s, sql, visit, args)
}

// QueryOnce is Query for a statement that is not worth keeping.
func (c *Conn) QueryOnce(sql string, visit func(row []sqlite.Value) error) error {
	return c.run(&statement{slot: C.BRIDGE_MAX_KEPT}, sql, visit, nil)
}

func (c *Conn) run(s *statement, sql string, visit func(row []sqlite.Value) error, args []sqlite.Value) error {
	prepared, keep, err := c.acquire(s, sql)
	if err != nil {
		return err
	}
	wasBusy := s.busy
	defer func() {
		s.busy = wasBusy
		C.bridge_done(prepared, keep)
	}()
	s.busy = true
	if err := c.bind(prepared, args); err != nil {
		return err
	}
	out := &s.out
	if wasBusy { // its row is still in use
		out = new(stepResult)
	}
	for {
		code := C.bridge_step(c.c, prepared, &out.row[0], &out.columns, &out.recompiled)
		s.compilations += int(out.recompiled)
		if code == C.SQLITE_DONE {
			return nil
		}
		if code != C.SQLITE_ROW {
			return c.check(code)
		}
		if err := visit(values(&out.row[0], out.columns)); err != nil {
			return err
		}
	}
}

func (c *Conn) bind(prepared *C.sqlite3_stmt, args []sqlite.Value) error {
	for i, arg := range args {
		bytes, size := content(arg)
		code := C.bridge_bind(prepared, C.int(i+1), C.int(arg.Type), C.uint64_t(arg.Int()), bytes, size)
		if err := c.check(code); err != nil {
			return err
		}
	}
	return nil
}

// Collation returns the one by which a column of a table or a view compares. Both are given as SQL.
func (c *Conn) Collation(table, column string) (string, error) {
	c.c.collation[0] = 0
	probe, err := c.prepare(fmt.Sprintf("SELECT 1 FROM %s s CROSS JOIN main.%s k WHERE s.%s < k.unused", table, c.keeper,
		column))
	C.bridge_done(probe, 0)
	return cmp.Or(C.GoString(&c.c.collation[0]), sqlite.Binary), err
}

// Compiles reports whether SQLite accepts a statement.
func (c *Conn) Compiles(sql string) bool {
	prepared, err := c.prepare(sql)
	C.bridge_done(prepared, 0)
	return err == nil
}

func (c *Conn) acquire(s *statement, sql string) (prepared *C.sqlite3_stmt, keep C.int, err error) {
	keepable := !s.busy && s.slot < C.BRIDGE_MAX_KEPT
	if keepable && c.c.kept[s.slot] != nil {
		return c.c.kept[s.slot], 1, nil
	}
	if c.c.keeper_connected == 0 && c.keeper != "" {
		// Naming the keeper connects it. If that fails, nothing is kept.
		unused, _ := c.prepare("SELECT 1 FROM main." + c.keeper)
		C.bridge_done(unused, 0)
	}
	s.compilations++
	if prepared, err = c.prepare(sql); err == nil && keepable && c.c.keeper_connected != 0 {
		c.c.kept[s.slot], keep = prepared, 1
	}
	return prepared, keep, err
}

// borrow takes a statement out of its slot or prepares it, for a user that outlasts the call, and so perhaps the
// keeper. Such statements vary with the host's queries, and so leave half the slots to the fixed ones.
func (c *Conn) borrow(sql string) (prepared *C.sqlite3_stmt, slot int, err error) {
	s := c.statements[sql]
	if s == nil {
		if s = (&statement{slot: C.BRIDGE_MAX_KEPT}); len(c.statements) < C.BRIDGE_MAX_KEPT/2 {
			s.slot, c.statements[sql] = len(c.statements), s
		}
	}
	prepared, kept, err := c.acquire(s, sql)
	if kept != 0 {
		c.c.kept[s.slot] = nil
	}
	return prepared, s.slot, err
}

func (c *Conn) prepare(sql string) (prepared *C.sqlite3_stmt, err error) {
	code := withCString(sql, func(text *C.char) C.int { return C.bridge_prepare(c.c, text, &prepared) })
	return prepared, c.check(code)
}
