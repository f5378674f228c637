package bridge

// #include "bridge.h"
import "C"

import (
	"fmt"
	"math/bits"
	"runtime/cgo"
	"slices"
	"strings"
	"unsafe"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
)

// A Table is a table-valued function.
type Table struct {
	Name      string
	Columns   []string // each a name and a type
	Hidden    int      // how many of the last columns SELECT * leaves out
	Arguments []string // each becomes a hidden column with _ before its name
	Required  int      // how many of the arguments
	Lookups   []int    // the columns by which Result can be found, best first in column order
	// Select answers a query, with nil for no rows.
	Select func(*Query) (Result, error)
	// OnIdle, if not nil, is called when the last cursor closes.
	OnIdle func()

	cursors int
}

// A Query is one scan of a table. It is valid until Select returns.
type Query struct {
	Since uint64         // as for a [Call]
	Args  []sqlite.Value // NULL where not given
	Used  uint           // a bit for each column that the statement reads

	// If Lookup is not -1, only rows in which that column equals Key are wanted. SQLite checks them again.
	Lookup int
	Key    sqlite.Value
}

// Result is the answer to a query.
type Result interface {
	// Next fills in the used columns of the next row and returns its number, or false at the end.
	Next(row []sqlite.Value) (id int, ok bool, err error)
	// Argument returns an argument of the query.
	Argument(index int) sqlite.Value
	// FirstID returns the rowid of row number 0. SQLite takes rows with one rowid for the same row
	// when it joins the branches of an OR, so other arguments must give a distant one.
	FirstID() int64
}

// CreateTable registers a table-valued function.
func (c *Conn) CreateTable(t Table) error {
	// A plan is one int: a bit for each argument, the column to look up by, and a bit for each column.
	if len(t.Arguments) > C.BRIDGE_LOOKUP_SHIFT || len(t.Columns) > 31-C.BRIDGE_COLUMNS_SHIFT {
		return fmt.Errorf("%s has more arguments or columns than a plan has room for", t.Name)
	}
	// SQLite gives the arguments to the first hidden columns.
	visible := len(t.Columns) - t.Hidden
	declared := slices.Clone(t.Columns[:visible])
	for _, name := range t.Arguments {
		declared = append(declared, "_"+name+" HIDDEN")
	}
	for _, column := range t.Columns[visible:] {
		declared = append(declared, column+" HIDDEN")
	}
	schema := "CREATE TABLE x(" + strings.Join(declared, ", ") + ")"
	table := (*C.bridge_table)(C.malloc(C.sizeof_bridge_table))
	table.conn, table.handle, table.schema = c.c, c.own(&t), C.CString(schema)
	table.columns, table.visible = C.int(len(t.Columns)), C.int(visible)
	table.arguments, table.required, table.lookups = C.int(len(t.Arguments)), C.int(t.Required), 0
	for _, column := range t.Lookups {
		table.lookups |= 1 << column
	}
	return c.check(withCString(t.Name, func(name *C.char) C.int { return C.bridge_create_table(name, table) }))
}

type cursor struct {
	table *Table
	query Query
	rows  Result
	row   []sqlite.Value
	text  []byte
}

// cell is bridge_value without a pointer, since C reads a batch after Go has returned.
type cell struct {
	Type   sqlite.Type
	size   int32
	number uint64
	_      uintptr
}

func cursorOf(c *C.bridge_cursor) *cursor { return cgo.Handle(c.handle).Value().(*cursor) }

//export goOpen
func goOpen(c *C.bridge_cursor) {
	t := cgo.Handle(c.table.handle).Value().(*Table)
	t.cursors++
	c.handle = C.uintptr_t(newHandle(&cursor{table: t, row: make([]sqlite.Value, len(t.Columns))}))
}

//export goCloseCursor
func goCloseCursor(c *C.bridge_cursor) {
	t := cursorOf(c).table
	deleteHandle(cgo.Handle(c.handle))
	t.cursors--
	if t.cursors == 0 && t.OnIdle != nil {
		t.OnIdle()
	}
}

//export goFilter
func goFilter(c *C.bridge_cursor, plan C.int, args *C.bridge_value, argc C.int) C.int {
	cur := cursorOf(c)
	return cur.serve(c, func() (err error) {
		t, q, given := cur.table, &cur.query, values(args, argc)
		*q = Query{Since: uint64(c.since), Args: q.Args[:0], Used: uint(plan >> C.BRIDGE_COLUMNS_SHIFT)}
		for i, name := range t.Arguments {
			switch {
			case plan>>i&1 != 0:
				q.Args, given = append(q.Args, given[0]), given[1:]
			case i < t.Required:
				return fmt.Errorf("the argument %s is missing; call it as %s(%s)", name, t.Name,
					strings.Join(t.Arguments[:t.Required], ", "))
			default:
				q.Args = append(q.Args, sqlite.NullValue)
			}
		}
		q.Lookup = int(plan&(1<<C.BRIDGE_COLUMNS_SHIFT-1)>>C.BRIDGE_LOOKUP_SHIFT) - 1
		if q.Lookup >= 0 {
			q.Key = given[0]
		}
		cur.rows, err = t.Select(q)
		clear(q.Args)
		q.Key = sqlite.NullValue
		return err
	})
}

//export goNextBatch
func goNextBatch(c *C.bridge_cursor) C.int { return cursorOf(c).serve(c, func() error { return nil }) }

//export goArgument
func goArgument(c *C.bridge_cursor, index C.int, context *C.sqlite3_context) {
	if rows := cursorOf(c).rows; rows != nil {
		setResult(context, rows.Argument(int(index)))
	}
}

//export goFirstID
func goFirstID(c *C.bridge_cursor) C.int64_t { return C.int64_t(cursorOf(c).rows.FirstID()) }

// serve runs prepare and then fills the next batch.
func (cur *cursor) serve(c *C.bridge_cursor, prepare func() error) C.int {
	c.row, c.rows, c.more = 0, 0, 0
	err := guarded(func() error {
		if err := prepare(); err != nil || cur.rows == nil {
			return err
		}
		return cur.fill(c)
	})
	if err == nil {
		return C.SQLITE_OK
	}
	c.rows, c.more = 0, 0
	code, message := connOf(c.table.conn).report(cur.table.Name, err)
	text, size := content(sqlite.TextValue(message))
	C.bridge_cursor_error(c, text, size)
	return code
}

const batchText = 64 << 10

func (cur *cursor) fill(c *C.bridge_cursor) error {
	width := len(cur.row) + 1
	cells := unsafe.Slice((*cell)(unsafe.Pointer(c.cells)), C.BRIDGE_BATCH_ROWS*width)
	text, rows, more := cur.text[:0], 0, true
	for ; rows < C.BRIDGE_BATCH_ROWS && len(text) < batchText; rows++ {
		id, ok, err := cur.rows.Next(cur.row)
		if err != nil {
			return err
		}
		more = ok
		if !more {
			break
		}
		row := cells[rows*width:][:width]
		for used := cur.query.Used; used != 0; used &= used - 1 {
			i := bits.TrailingZeros(used)
			v, to := &cur.row[i], &row[i]
			to.Type, to.size, to.number = v.Type, int32(len(v.Bytes())), uint64(v.Int())
			if to.size > 0 {
				to.number, text = uint64(len(text)), append(text, v.Bytes()...)
			}
		}
		row[width-1].number = uint64(id)
	}
	if size := C.size_t(len(text)); size > c.text_capacity {
		C.free(unsafe.Pointer(c.text))
		c.text, c.text_capacity = (*C.char)(C.malloc(size+batchText)), size+batchText
	}
	copy(unsafe.Slice((*byte)(unsafe.Pointer(c.text)), len(text)), text)
	cur.text, c.rows = text, C.int(rows)
	if more {
		c.more = 1
	}
	return nil
}
