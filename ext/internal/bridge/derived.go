package bridge

// #include "bridge.h"
import "C"

import (
	"fmt"
	"runtime/cgo"
	"slices"
	"strings"
	"unsafe"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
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
	// Mark is how a scan of the table shows in a statement's program.
	Mark string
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
	// List marks an IN, whose Collation may be overruled by one in its subquery. Before SQLite 3.38,
	// and for a row value, an IN passes for an equality.
	List bool

	constraint int
}

// MaxKeys is the most keys in a plan.
const MaxKeys = C.BRIDGE_MAX_ARGS

// A Plan says how a table will answer a request. SQLite checks every condition again.
type Plan struct {
	ID      int
	Keys    []Equality // those whose values Filter gets, one at a time if List is cleared
	Ordered bool
	Cost    float64
	Rows    int64
}

// A Cursor scans a derived table.
type Cursor interface {
	// Filter starts a scan. Each key has one value, or those of its list, which last until the next scan.
	Filter(plan int, keys [][]sqlite.Value) error
	// Next fills in a batch, which has no rows at the end.
	Next(*Batch) error
	// Compute sets values to a computed column, counted from the first, for the rows of the latest batch.
	Compute(column int, values []sqlite.Value) error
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
	name string // for messages, and to mark its scans in a statement's program
	// opened is the cursor that was opened last, until it starts a scan.
	opened *derivedCursor
}

// try runs a method of the table, and reports its error to SQLite.
func (d *derived) try(message **C.char, run func() error) C.int {
	err := guarded(run)
	if err == nil {
		return C.SQLITE_OK
	}
	code, text := d.conn.report(d.name, err)
	C.bridge_free(unsafe.Pointer(*message))
	*message = copyText(text)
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
		if d.Derived, err = m.Connect(Definition{args[1], args[2], args[3:], creating != 0, d.name}); err != nil {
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
			C.bridge_constraint_is_list(info, C.int(key.constraint), flag(key.List))
		}
		info.idxStr, info.needToFreeIdxStr = copyText(d.name), 1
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
				List:       C.bridge_constraint_is_list(info, C.int(i), 0) != 0,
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
	values []sqlite.Value

	since   uint64
	changes int // the connection's, when it was opened
	keys    [][]sqlite.Value
	text    []byte // of the keys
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
	since := uint64(c.since)
	d.opened = &derivedCursor{Cursor: d.Open(since), table: d, since: since, changes: d.conn.Changes()}
	c.handle = C.uintptr_t(newHandle(d.opened))
}

// For each run of a correlated subquery, older versions of SQLite open a new cursor and at once close the last one.
// Current ones keep the cursor, and so does this for all.
//
//export goCloseDerived
func goCloseDerived(c *C.bridge_derived_cursor) {
	cur := derivedOf(c)
	if next := cur.table.opened; next != nil && next.since == cur.table.conn.Clock() && next.changes == cur.changes {
		next.Cursor, cur.Cursor = cur.Cursor, next.Cursor
	}
	cur.table.opened = nil
	cur.Close()
	deleteHandle(cgo.Handle(c.handle))
}

//export goFilterDerived
func goFilterDerived(
	c *C.bridge_derived_cursor, plan C.int, args *C.bridge_value, given **C.sqlite3_value, argc C.int,
) C.int {
	cur := derivedOf(c)
	c.rows, cur.table.opened = 0, nil
	return cur.try(c, func() (err error) {
		cur.keys, cur.text = slices.Grow(cur.keys[:0], int(argc))[:argc], cur.text[:0]
		for i, arg := range values(args, argc) {
			if cur.keys[i], err = cur.appendKey(cur.keys[i][:0], arg, unsafe.Slice(given, argc)[i]); err != nil {
				return err
			}
		}
		if err := cur.Filter(int(plan), cur.keys); err != nil {
			return err
		}
		return cur.next(c)
	})
}

// appendKey appends a copy of a value or, if it stands for a list, of each item.
func (cur *derivedCursor) appendKey(key []sqlite.Value, v sqlite.Value, given *C.sqlite3_value) ([]sqlite.Value, error) {
	add := func(v sqlite.Value) {
		cur.text = append(cur.text, v.Bytes()...)
		key = append(key, v.WithBytes(cur.text[len(cur.text)-len(v.Bytes()):]))
	}
	if v.Type != sqlite.Null { // as a list seems to be
		add(v)
		return key, nil
	}
	var item C.bridge_value
	for {
		switch code := C.bridge_list_item(given, flag(len(key) == 0), &item); {
		case code == C.SQLITE_OK:
			add(values(&item, 1)[0])
		case code == C.SQLITE_DONE:
			return key, nil
		case len(key) == 0 && (code == C.SQLITE_ERROR || code == C.SQLITE_MISUSE):
			return append(key, sqlite.NullValue), nil
		default:
			return nil, cur.table.conn.check(code)
		}
	}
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
