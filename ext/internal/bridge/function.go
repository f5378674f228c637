package bridge

// #include "bridge.h"
import "C"

import (
	"fmt"
	"math"
	"runtime/cgo"
	"unsafe"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
)

// Flags describe a function to SQLite.
type Flags int

// The flags.
const (
	Deterministic Flags = C.SQLITE_DETERMINISTIC
	Innocuous     Flags = C.SQLITE_INNOCUOUS
	DirectOnly    Flags = C.SQLITE_DIRECTONLY
	ReadsJSON     Flags = C.SQLITE_SUBTYPE
	ReturnsJSON   Flags = C.SQLITE_RESULT_SUBTYPE
)

// A Call is one call of a function, or one row of an aggregate.
type Call C.bridge_call

// Args returns the arguments.
func (c *Call) Args() []sqlite.Value { return values(&c.args[0], c.argc) }

// Frame returns the rows so far of an aggregate that takes [Function.Rows].
func (c *Call) Frame() Frame {
	if c.frame == nil {
		return Frame{}
	}
	width, dropped := int(c.frame.width), int(c.frame.dropped)
	rows := (*Buffer)(&c.frame.buffer).Rows(width)
	return Frame{rows.From(int(c.frame.first) / max(1, width)), dropped}
}

// A Frame is the rows of a group, or of a window, in the order that they came.
type Frame struct {
	sqlite.Rows
	Dropped int // how many have left the window
}

// Since returns the [Conn.Clock] at which the statement began.
func (c *Call) Since() uint64 { return uint64(c.since) }

// Pin attaches a nonzero token to a scalar's first argument. While that is the same constant, Pinned returns it.
func (c *Call) Pin(token uintptr) { C.bridge_pin(c.context, C.uintptr_t(token)) }

// Pinned returns the token from [Call.Pin], or 0.
func (c *Call) Pinned() uintptr { return uintptr(c.pinned) }

// An Aggregate accumulates one group. Final is not called once any of our functions has failed in the statement.
type Aggregate interface {
	Step(*Call) error
	Final(Frame) (sqlite.Value, error)
}

// A RowForm lets C keep an aggregate's rows. Step is then called only for the first row, when the constant
// argument changes, and as the frame grows, and its one argument is that constant.
type RowForm struct {
	Constant Constant
	Window   bool // whether it works with OVER, when Final is called for each frame
}

// A Constant says which argument is the same in all rows, and is left out of them.
type Constant int

// The places of the constant.
const (
	NoConstant    Constant = 0
	FirstConstant Constant = 1
	LastConstant  Constant = -1
)

// AnyArity is the arity of an aggregate of rows that takes any number of arguments.
const AnyArity = -1

// A Function is a scalar function, or an aggregate one.
type Function struct {
	Name      string
	Arity     int
	Flags     Flags
	Scalar    func(*Call) (sqlite.Value, error)
	Aggregate func() Aggregate
	Rows      *RowForm
	// Static lets an aggregate's large JSON results be shared rather than copied; see [Conn.StaticID].
	Static bool

	conn *Conn
}

// CreateFunction registers a function.
func (c *Conn) CreateFunction(f Function) error {
	if f.Arity > C.BRIDGE_MAX_ARGS {
		return fmt.Errorf("%s takes %d arguments, but a call has room for %d", f.Name, f.Arity, C.BRIDGE_MAX_ARGS)
	}
	f.conn = c
	kind, constant := C.int(C.BRIDGE_SCALAR), NoConstant
	switch {
	case f.Rows != nil && f.Rows.Window:
		kind, constant = C.BRIDGE_WINDOW, f.Rows.Constant
	case f.Rows != nil:
		kind, constant = C.BRIDGE_ROWS, f.Rows.Constant
	case f.Aggregate != nil:
		kind = C.BRIDGE_AGGREGATE
	}
	return c.check(withCString(f.Name, func(name *C.char) C.int {
		return C.bridge_create_function(c.c, name, C.int(f.Arity), C.int(f.Flags), kind, C.int(constant), c.own(&f))
	}))
}

func (c *Call) target() *Function { return cgo.Handle(c.function).Value().(*Function) }

// finish hands over a result. A short one goes back in the call, which saves a crossing into C.
func (c *Call) finish(f *Function, result sqlite.Value, err error) {
	switch size := len(result.Bytes()); {
	case err != nil:
		if c.run != nil {
			c.run.failed = 1
		}
		code, message := f.conn.report(f.Name, err)
		text, length := content(sqlite.TextValue(message))
		C.bridge_error(c.context, code, text, length)
	case size == math.MaxInt32: // cut short; SQLite itself refuses what is merely over its limit
		c.finish(f, result, errTooBig)
	case result.Type == sqlite.JSON && size > copiedAtOnce:
		if err := f.conn.deliverInParts(c.context, result.Bytes()); err != nil {
			c.finish(f, result, err)
		}
	case size > C.BRIDGE_INLINE_TEXT:
		setResult(c.context, result)
	default:
		copy(unsafe.Slice((*byte)(unsafe.Pointer(&c.text[0])), len(c.text)), result.Bytes())
		c.result._type, c.result.size = C.int32_t(result.Type), C.int32_t(size)
		c.result.number = C.uint64_t(result.Int())
	}
}

var errTooBig = &sqlite.Error{
	Code: C.SQLITE_TOOBIG, Message: "the result is too big for SQLite; work on less at a time",
}

const copiedAtOnce = 1 << 20

// deliverInParts makes SQLite's copy of a long result, since nothing interrupts SQLite when it makes its own.
func (c *Conn) deliverInParts(context *C.sqlite3_context, json []byte) error {
	memory := C.bridge_allocate(C.int64_t(len(json) + 1))
	if memory == nil {
		return errNoMemory
	}
	copied := unsafe.Slice((*byte)(memory), len(json)+1)
	for at := 0; at < len(json); at += copiedAtOnce {
		if err := c.Interrupted(); err != nil {
			C.bridge_free(memory)
			return err
		}
		copy(copied[at:], json[at:min(at+copiedAtOnce, len(json))])
	}
	copied[len(json)] = 0
	C.bridge_result(context, C.BRIDGE_OWNED_JSON, 0, (*C.char)(memory), 0)
	return nil
}

//export goScalar
func goScalar(c *C.bridge_call) {
	call := (*Call)(c)
	f := call.target()
	var result sqlite.Value
	err := guarded(func() (err error) {
		result, err = f.Scalar(call)
		return err
	})
	call.finish(f, result, err)
}

type group struct {
	Aggregate
	failed bool
}

//export goStep
func goStep(c *C.bridge_call) {
	call := (*Call)(c)
	if c.aggregate == 0 {
		c.aggregate = C.uintptr_t(newHandle(&group{Aggregate: call.target().Aggregate()}))
	}
	g := cgo.Handle(c.aggregate).Value().(*group)
	if err := guarded(func() error { return g.Step(call) }); err != nil {
		g.failed = true
		call.finish(call.target(), sqlite.Value{}, err)
	}
}

//export goFinal
func goFinal(c *C.bridge_call, last C.int) {
	call := (*Call)(c)
	f := call.target()
	var g *group
	if handle := cgo.Handle(c.aggregate); handle != 0 {
		g = handle.Value().(*group)
		if last != 0 {
			deleteHandle(handle)
		}
	} else {
		g = &group{Aggregate: f.Aggregate()}
	}
	if g.failed || c.run != nil && c.run.failed != 0 {
		return
	}
	var result sqlite.Value
	err := guarded(func() (err error) {
		result, err = g.Final(call.Frame())
		return err
	})
	if err != nil || !f.Static || last == 0 || c.run == nil || !f.conn.static.deliver(c, result) {
		call.finish(f, result, err)
	}
}
