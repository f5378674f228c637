package bridge

// #include "bridge.h"
import "C"

import (
	"runtime/cgo"
	"slices"
	"unsafe"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
)

// A Cursor scans a [Table].
type Cursor interface {
	// Filter starts a scan. Each key has one value, or those of its list. They last until Next has first returned.
	Filter(plan int, keys [][]sqlite.Value) error
	// Next fills in a batch, which has no rows at the end.
	Next(*Batch) error
	// Compute gives a column that has no place in the latest batch, or the [RowID], when a query first reads it.
	// It fills in values, one for each row, and returns them. Or it returns one value for all.
	Compute(column int, values []sqlite.Value) ([]sqlite.Value, error)
	Close()
}

// A Batch is some rows of a table.
type Batch struct {
	Source *Buffer
	Width  int
	Places []int   // for each of the first columns, its place in a row of Source, or -1
	RowID  int     // likewise
	Rows   []int32 // of Source. Next gets it empty, and keeps within its capacity.
	Ready  []int   // columns that cost less to compute at once than another call from C would. Next gets it empty.
	Last   bool    // whether it is known that no more follow
}

type cursor struct {
	Cursor
	table *table
	c     *C.bridge_cursor
	since uint64
	epoch C.int // in which it was opened

	keys   [][]sqlite.Value
	batch  Batch
	placed int // how many columns the latest batch had places for
	values []sqlite.Value
}

func cursorOf(c *C.bridge_cursor) *cursor { return cgo.Handle(c.handle).Value().(*cursor) }

func (cur *cursor) columns() []C.bridge_cursor_column {
	return unsafe.Slice(cur.c.columns, cur.table.c.columns+1)
}

//export goOpen
func goOpen(table *C.bridge_table, c *C.bridge_cursor, since C.uint64_t, epoch C.int) C.int {
	t := tableOf(table)
	return t.try(func() error {
		t.opened = &cursor{Cursor: t.Open(uint64(since)), table: t, c: c, since: uint64(since), epoch: epoch}
		c.handle = C.uintptr_t(newHandle(t.opened))
		return nil
	})
}

// For each run of a correlated subquery, older versions of SQLite open a new cursor and at once close the last one.
// Current ones keep the cursor, and so does this for all.
//
//export goCloseCursor
func goCloseCursor(c *C.bridge_cursor) {
	cur := cursorOf(c)
	if next := cur.table.opened; next != nil && next.since == cur.table.conn.Clock() && next.epoch == cur.epoch {
		next.Cursor, cur.Cursor = cur.Cursor, next.Cursor
	}
	cur.table.opened = nil
	cur.Close()
	deleteHandle(cgo.Handle(c.handle))
}

//export goFilter
func goFilter(c *C.bridge_cursor, plan C.int, args *C.bridge_value, given **C.sqlite3_value, argc C.int) C.int {
	cur := cursorOf(c)
	c.rows, cur.table.opened = 0, nil
	return cur.table.try(func() (err error) {
		cur.keys = slices.Grow(cur.keys[:0], int(argc))[:argc]
		for i, arg := range values(args, argc) {
			if cur.keys[i] = append(cur.keys[i][:0], arg); arg.Type != sqlite.Null { // as a list seems to be
				continue
			}
			if cur.keys[i], err = cur.items(unsafe.Slice(given, argc)[i]); err != nil {
				return err
			}
		}
		if err := cur.Filter(int(plan), cur.keys); err != nil {
			return err
		}
		return cur.next()
	})
}

// items returns those of a list, or a NULL if that is what was given.
func (cur *cursor) items(given *C.sqlite3_value) (items []sqlite.Value, err error) {
	var item C.bridge_value
	for {
		switch code := C.bridge_list_item(given, flag(items == nil), &item); {
		case code == C.SQLITE_OK:
			items = append(items, values(&item, 1)[0].Clone())
		case code == C.SQLITE_DONE:
			return items, nil
		case items == nil && (code == C.SQLITE_ERROR || code == C.SQLITE_MISUSE):
			return []sqlite.Value{sqlite.NullValue}, nil
		default:
			return nil, cur.table.conn.check(code)
		}
	}
}

//export goNext
func goNext(c *C.bridge_cursor) C.int {
	cur := cursorOf(c)
	return cur.table.try(cur.next)
}

func (cur *cursor) next() error {
	b, c := &cur.batch, cur.c
	b.Rows = unsafe.Slice((*int32)(&c.order[0]), len(c.order))[:0]
	b.Ready, c.row, c.rows, c.more = b.Ready[:0], 0, 0, 0
	c.batch++
	if err := cur.Next(b); err != nil || len(b.Rows) == 0 {
		return err
	}
	columns := cur.columns()
	for i := len(b.Places); i < cur.placed; i++ {
		columns[i].place = -1
	}
	cur.placed = len(b.Places)
	for i, place := range b.Places {
		columns[i].place = C.int(place)
	}
	columns[len(columns)-1].place = C.int(b.RowID)
	c.source, c.width, c.rows, c.more = (*C.bridge_buffer)(b.Source), C.int(b.Width), C.int(len(b.Rows)), flag(!b.Last)
	for _, index := range b.Ready {
		if err := cur.compute(index); err != nil {
			return err
		}
	}
	return nil
}

//export goCompute
func goCompute(c *C.bridge_cursor, index C.int) C.int {
	cur := cursorOf(c)
	return cur.table.try(func() error { return cur.compute(int(index)) })
}

func (cur *cursor) compute(index int) error {
	c, column := cur.c, &cur.columns()[index]
	if index == int(cur.table.c.columns) {
		index = RowID
	}
	cur.values = slices.Grow(cur.values[:0], int(c.rows))[:c.rows]
	values, err := cur.Compute(index, cur.values)
	if err == nil {
		err = (*Buffer)(&column.computed).Set(values)
	}
	if err == nil {
		column.batch = c.batch
	}
	return err
}
