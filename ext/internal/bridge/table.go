package bridge

// #include "bridge.h"
import "C"

import (
	"cmp"
	"fmt"
	"math"
	"runtime/cgo"
	"strings"
	"unsafe"
)

// A Module makes read-only virtual tables.
type Module struct {
	Name string
	// Connect is called for CREATE VIRTUAL TABLE, and when a connection first uses the table.
	Connect func(Definition) (Table, error)

	conn       *Conn
	isFunction bool // whether it has one table, of its own name
}

// A Definition is what CREATE VIRTUAL TABLE said.
type Definition struct {
	Database, Name string
	Arguments      []string
	Creating       bool
	// Mark is how a scan of the table shows in a statement's program.
	Mark string
}

// A Table is a virtual one.
type Table interface {
	// Declaration returns the columns, and whether views and triggers may always use the table.
	Declaration() (columns []string, innocuous bool)
	Plan(*Request) Plan
	Open(since uint64) Cursor
}

// A Request is a query's conditions on a table, in one order of its joins.
type Request struct {
	Equalities []Equality
	Later      []Equality // those whose other side would be known in another order
	Bounds     []Bound
	OrderBy    []int // columns, all in one direction; nil if they differ in that
	Descending bool
	Limited    bool   // whether a LIMIT is known to end the scan early
	Rows       int    // that the LIMIT and its OFFSET take, as far as those are known
	Used       uint64 // a bit for each column that is read; the last stands for all from there on
}

// RowID is the number of the rowid among columns.
const RowID = -1

// An Equality is a condition with =, IS or IN.
type Equality struct {
	Column    int
	Collation string
	IS        bool
	// List marks an IN, whose Collation may be overruled by one in its subquery. Before SQLite 3.38,
	// and for a row value, an IN passes for an equality.
	List bool
	// Sure, in a plan, spares SQLite checking the condition again.
	Sure bool

	constraint int
}

// A Bound is a condition with <, <=, > or >=. As a key of a plan, it is its Equality.
type Bound struct {
	Equality
	Upper, Strict bool
}

// MaxKeys is the most keys in a plan.
const MaxKeys = C.BRIDGE_MAX_ARGS

// A Plan says how a table will answer a request.
type Plan struct {
	ID      int
	Keys    []Equality // those whose values Filter gets, one at a time if List is cleared
	Ordered bool
	Refused bool // whether the joins must be in another order
	Cost    float64
	Rows    int64
}

// CreateModule registers a module.
func (c *Conn) CreateModule(m Module) error {
	m.conn = c
	return c.check(withCString(m.Name, func(name *C.char) C.int {
		return C.bridge_create_module(c.c, name, flag(m.isFunction), c.own(&m))
	}))
}

type table struct {
	Table
	conn   *Conn
	c      *C.bridge_table
	name   string  // for messages, and to mark its scans in a statement's program
	opened *cursor // the one that was opened last, until it starts a scan
}

func tableOf(c *C.bridge_table) *table { return cgo.Handle(c.handle).Value().(*table) }

// try runs a method of the table, and reports its error to SQLite.
func (t *table) try(run func() error) C.int {
	err := guarded(run)
	if err == nil {
		return C.SQLITE_OK
	}
	code, message := t.conn.report(t.name, err)
	C.bridge_free(unsafe.Pointer(t.c.base.zErrMsg))
	t.c.base.zErrMsg = copyText(message)
	return code
}

//export goConnect
func goConnect(module C.uintptr_t, c *C.bridge_table, argc C.int, argv **C.char, creating C.int) C.int {
	m := cgo.Handle(module).Value().(*Module)
	var args []string
	for _, arg := range unsafe.Slice(argv, argc) {
		args = append(args, C.GoString(arg))
	}
	t := &table{conn: m.conn, c: c, name: m.Name}
	if !m.isFunction {
		t.name = fmt.Sprintf("%s table %q", m.Name, args[2])
	}
	return t.try(func() (err error) {
		if t.Table, err = m.Connect(Definition{args[1], args[2], args[3:], creating != 0, t.name}); err != nil {
			return err
		}
		columns, innocuous := t.Declaration()
		err = m.conn.check(withCString("CREATE TABLE x("+strings.Join(columns, ", ")+")", func(schema *C.char) C.int {
			return C.bridge_declare(m.conn.c, schema, flag(innocuous))
		}))
		if err == nil {
			c.handle, c.columns = C.uintptr_t(newHandle(t)), C.int(len(columns))
			m.conn.tables[t] = true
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
func goDisconnect(c *C.bridge_table) {
	t := tableOf(c)
	delete(t.conn.tables, t)
	deleteHandle(cgo.Handle(c.handle))
}

//export goPlan
func goPlan(c *C.bridge_table, info *C.sqlite3_index_info) C.int {
	t := tableOf(c)
	var plan Plan
	code := t.try(func() error {
		plan = t.Plan(requestOf(info))
		return nil
	})
	if code != C.SQLITE_OK || plan.Refused {
		return cmp.Or(code, C.SQLITE_CONSTRAINT)
	}
	usage := unsafe.Slice(info.aConstraintUsage, info.nConstraint)
	for i, key := range plan.Keys {
		usage[key.constraint].argvIndex, usage[key.constraint].omit = C.int(i+1), C.uchar(flag(key.Sure))
		C.bridge_constraint_is_list(info, C.int(key.constraint), flag(key.List))
	}
	info.idxStr, info.needToFreeIdxStr = copyText(t.name), 1
	info.idxNum, info.orderByConsumed = C.int(plan.ID), flag(plan.Ordered)
	info.estimatedCost, info.estimatedRows = C.double(plan.Cost), C.sqlite3_int64(plan.Rows)
	return C.SQLITE_OK
}

func requestOf(info *C.sqlite3_index_info) *Request {
	r := &Request{Used: uint64(info.colUsed)}
	for i, c := range unsafe.Slice(info.aConstraint, info.nConstraint) {
		e := Equality{Column: int(c.iColumn), IS: c.op == C.SQLITE_INDEX_CONSTRAINT_IS, constraint: i}
		switch c.op {
		case C.SQLITE_INDEX_CONSTRAINT_LIMIT:
			r.Limited = true
			fallthrough
		case C.SQLITE_INDEX_CONSTRAINT_OFFSET:
			r.Rows += int(max(0, min(C.bridge_constraint_integer(info, C.int(i)), math.MaxInt32/2)))
		case C.SQLITE_INDEX_CONSTRAINT_EQ, C.SQLITE_INDEX_CONSTRAINT_IS:
			if c.usable == 0 {
				r.Later = append(r.Later, e)
				continue
			}
			e.Collation = C.GoString(C.bridge_constraint_collation(info, C.int(i)))
			e.List = C.bridge_constraint_is_list(info, C.int(i), 0) != 0
			r.Equalities = append(r.Equalities, e)
		case C.SQLITE_INDEX_CONSTRAINT_LT, C.SQLITE_INDEX_CONSTRAINT_LE, C.SQLITE_INDEX_CONSTRAINT_GT,
			C.SQLITE_INDEX_CONSTRAINT_GE:
			if c.usable != 0 {
				e.Collation = C.GoString(C.bridge_constraint_collation(info, C.int(i)))
				r.Bounds = append(r.Bounds, Bound{e, c.op == C.SQLITE_INDEX_CONSTRAINT_LT || c.op == C.SQLITE_INDEX_CONSTRAINT_LE,
					c.op == C.SQLITE_INDEX_CONSTRAINT_LT || c.op == C.SQLITE_INDEX_CONSTRAINT_GT})
			}
		}
	}
	for i, term := range unsafe.Slice(info.aOrderBy, info.nOrderBy) {
		if i > 0 && r.Descending != (term.desc != 0) {
			r.OrderBy = nil
			break
		}
		r.OrderBy, r.Descending = append(r.OrderBy, int(term.iColumn)), term.desc != 0
	}
	return r
}
