package sqlite

// #include "bridge.h"
import "C"

import (
	"fmt"
	"runtime/cgo"
	"slices"
	"strings"
	"unsafe"
)

// A Module makes derived tables: read-only virtual tables whose first columns
// are those of a source, and whose others are computed as a query reads them.
type Module struct {
	Name string
	// Connect is called for CREATE VIRTUAL TABLE, and when a connection first uses the table.
	Connect func(Definition) (Derived, error)

	conn *Conn
}

// A Definition is what CREATE VIRTUAL TABLE said.
type Definition struct {
	Database, Name string
	Arguments      []string
	Creating       bool
}

// Derived is one such table.
type Derived interface {
	// Declaration returns the columns, and whether views and triggers may always use the table.
	Declaration() (columns []string, innocuous bool)
	Plan(*Request) Plan
	Open(since uint64) Cursor
}

// A Request is a query's conditions on a table, in one order of its joins.
type Request struct {
	Equalities []Equality
	OrderBy    []int  // columns; nil unless all are ascending
	Used       uint64 // a bit for each column that is read; the last stands for all from there on
}

// RowID is the number of the rowid among columns.
const RowID = -1

// An Equality is a condition with =, IS or IN whose other side is known.
type Equality struct {
	Column    int
	Collation string
	Literal   bool // whether the other side is written in the statement

	constraint int
}

// MaxKeys is the most keys in a plan.
const MaxKeys = C.BRIDGE_MAX_ARGS

// A Plan says how a table will answer a request. SQLite checks every condition again.
type Plan struct {
	ID      int
	Keys    []Equality // those whose values Filter gets
	Ordered bool
	Cost    float64
	Rows    int64
}

// A Cursor scans a derived table.
type Cursor interface {
	// Filter starts a scan. bound has a bit for each key that is a parameter of the statement.
	Filter(plan int, keys []Value, bound uint) error
	// Next fills in a batch, which has no rows at the end.
	Next(*Batch) error
	// Compute sets values to a computed column, counted from the first, for the rows of the latest batch.
	Compute(column int, values []Value) error
	// Identify returns a number that tells a row of the batch from all others, if the source has no rowid.
	Identify(row int) int64
	Close()
}

// A Batch is some rows of a derived table.
type Batch struct {
	Source *Buffer
	Width  int
	Places []int   // for each of the source's columns and then its rowid, the place in a row of Source, or -1
	Rows   []int32 // of Source. Next gets it empty, and keeps within its capacity.
	Last   bool    // whether it is known that no more follow
}

// CreateModule registers a module.
func (c *Conn) CreateModule(m Module) error {
	m.conn = c
	return c.check(withCString(m.Name, func(name *C.char) C.int { return C.bridge_create_module(c.c, name, c.own(&m)) }))
}

type derived struct {
	Derived
	conn *Conn
	name string // for messages
}

// try runs a method of the table, and reports its error to SQLite.
func (d *derived) try(message **C.char, run func() error) C.int {
	err := guarded(run)
	if err == nil {
		return C.SQLITE_OK
	}
	code, text := d.conn.report(d.name, err)
	C.bridge_free(unsafe.Pointer(*message))
	*message = C.bridge_copy_message(text.chars(), C.int(text.size))
	return code
}

//export goConnect
func goConnect(
	module C.uintptr_t, argc C.int, argv **C.char, creating C.int, out *C.uintptr_t, message **C.char,
) C.int {
	m := cgo.Handle(module).Value().(*Module)
	var args []string
	for _, arg := range unsafe.Slice(argv, argc) {
		args = append(args, C.GoString(arg))
	}
	d := &derived{conn: m.conn, name: fmt.Sprintf("%s table %q", m.Name, args[2])}
	return d.try(message, func() (err error) {
		if d.Derived, err = m.Connect(Definition{args[1], args[2], args[3:], creating != 0}); err != nil {
			return err
		}
		columns, innocuous := d.Declaration()
		err = m.conn.check(withCString("CREATE TABLE x("+strings.Join(columns, ", ")+")", func(schema *C.char) C.int {
			return C.bridge_declare(m.conn.c, schema, flag(innocuous))
		}))
		if err == nil {
			*out = C.uintptr_t(newHandle(d))
		}
		return err
	})
}

func flag(on bool) C.int {
	if on {
		return 1
	}
	return 0
}

//export goDisconnect
func goDisconnect(table C.uintptr_t) { deleteHandle(cgo.Handle(table)) }

//export goPlan
func goPlan(table C.uintptr_t, info *C.sqlite3_index_info, message **C.char) C.int {
	d := cgo.Handle(table).Value().(*derived)
	return d.try(message, func() error {
		plan := d.Plan(requestOf(info))
		usage := unsafe.Slice(info.aConstraintUsage, info.nConstraint)
		for i, key := range plan.Keys {
			usage[key.constraint].argvIndex = C.int(i + 1)
		}
		info.idxNum, info.orderByConsumed = C.int(plan.ID), flag(plan.Ordered)
		info.estimatedCost, info.estimatedRows = C.double(plan.Cost), C.sqlite3_int64(plan.Rows)
		return nil
	})
}

func requestOf(info *C.sqlite3_index_info) *Request {
	r := &Request{Used: uint64(info.colUsed)}
	for i, c := range unsafe.Slice(info.aConstraint, info.nConstraint) {
		if c.usable != 0 && (c.op == C.SQLITE_INDEX_CONSTRAINT_EQ || c.op == C.SQLITE_INDEX_CONSTRAINT_IS) {
			r.Equalities = append(r.Equalities, Equality{
				Column:     int(c.iColumn),
				Collation:  C.GoString(C.bridge_constraint_collation(info, C.int(i))),
				Literal:    C.bridge_constraint_is_literal(info, C.int(i)) != 0,
				constraint: i,
			})
		}
	}
	for _, term := range unsafe.Slice(info.aOrderBy, info.nOrderBy) {
		if term.desc != 0 {
			r.OrderBy = nil
			break
		}
		r.OrderBy = append(r.OrderBy, int(term.iColumn))
	}
	return r
}

type derivedCursor struct {
	Cursor
	table  *derived
	batch  Batch
	values []Value
}

func derivedOf(c *C.bridge_derived_cursor) *derivedCursor {
	return cgo.Handle(c.handle).Value().(*derivedCursor)
}

func (cur *derivedCursor) try(c *C.bridge_derived_cursor, run func() error) C.int {
	return cur.table.try(&c.base.pVtab.zErrMsg, run)
}

//export goOpenDerived
func goOpenDerived(table C.uintptr_t, c *C.bridge_derived_cursor) {
	d := cgo.Handle(table).Value().(*derived)
	c.handle = C.uintptr_t(newHandle(&derivedCursor{Cursor: d.Open(uint64(c.since)), table: d}))
}

//export goCloseDerived
func goCloseDerived(c *C.bridge_derived_cursor) {
	derivedOf(c).Close()
	deleteHandle(cgo.Handle(c.handle))
}

//export goFilterDerived
func goFilterDerived(c *C.bridge_derived_cursor, plan C.int, args *C.bridge_value, argc C.int, bound C.uint) C.int {
	cur := derivedOf(c)
	c.rows = 0
	return cur.try(c, func() error {
		if err := cur.Filter(int(plan), values(args, argc), uint(bound)); err != nil {
			return err
		}
		return cur.next(c)
	})
}

//export goNextDerived
func goNextDerived(c *C.bridge_derived_cursor) C.int {
	cur := derivedOf(c)
	return cur.try(c, func() error { return cur.next(c) })
}

func (cur *derivedCursor) next(c *C.bridge_derived_cursor) error {
	b := &cur.batch
	*b = Batch{Rows: unsafe.Slice((*int32)(&c.order[0]), len(c.order))[:0]}
	c.row, c.rows, c.more, c.filled = 0, 0, 0, 0
	if err := cur.Next(b); err != nil || len(b.Rows) == 0 {
		return err
	}
	if c.places == nil {
		c.places = (*C.int)(C.malloc(C.size_t(len(b.Places)) * C.sizeof_int))
	}
	places := unsafe.Slice(c.places, len(b.Places))
	for i, place := range b.Places {
		places[i] = C.int(place)
	}
	c.source, c.width, c.stored = (*C.bridge_buffer)(b.Source), C.int(b.Width), C.int(len(b.Places)-1)
	c.rows, c.more = C.int(len(b.Rows)), flag(!b.Last)
	return nil
}

//export goComputeDerived
func goComputeDerived(c *C.bridge_derived_cursor, column C.int) C.int {
	cur := derivedOf(c)
	return cur.try(c, func() error {
		cur.values = slices.Grow(cur.values[:0], int(c.rows))[:c.rows]
		if err := cur.Compute(int(column), cur.values); err != nil {
			return err
		}
		c.filled |= 1 << column
		return (*Buffer)(&c.computed[column]).set(cur.values)
	})
}

//export goIdentifyDerived
func goIdentifyDerived(c *C.bridge_derived_cursor) C.int64_t {
	return C.int64_t(derivedOf(c).Identify(int(c.row)))
}
