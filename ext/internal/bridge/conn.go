// Package bridge binds Go functions to a host's SQLite through its table of API
// routines, which serves a loadable library and a Go program alike. It knows
// nothing of HMMs.
//
// sqlite3.h and sqlite3ext.h are SQLite's own, and in the public domain.
package bridge

// #cgo CFLAGS: -Wall -fvisibility=hidden
// #include "bridge.h"
import "C"

import (
	"errors"
	"fmt"
	"runtime"
	"runtime/cgo"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
)

// A Conn is a host's connection. It may be used only during a call from SQLite, on that call's goroutine.
type Conn struct {
	// OnRunEnd, if not nil, is called when a statement that called a function ends.
	OnRunEnd func()
	// Explain, if not nil, may reword each error before SQLite gets it.
	Explain func(function string, err error) error

	c          *C.bridge_conn
	handles    []cgo.Handle
	keeper     string
	collector  string
	statements map[string]*statement
	tables     map[*table]bool // the connected ones
	static     staticTexts
	progressAt time.Time // when the progress handler last had its turn
	databases  []string
}

// A Setup registers functions on a new connection.
type Setup func(*Conn) error

// OnLoad is the setup for connections that load the library.
var OnLoad Setup

var (
	served      sync.Map // the connections that have been set up, by their sqlite3 pointer
	liveHandles atomic.Int64
)

// LiveHandles counts the Go objects that C refers to, and the reverse, so that tests can find leaks.
func LiveHandles() int64 { return liveHandles.Load() }

func newHandle(object any) cgo.Handle {
	liveHandles.Add(1)
	return cgo.NewHandle(object)
}

func deleteHandle(handle cgo.Handle) {
	liveHandles.Add(-1)
	handle.Delete()
}

// own returns a handle that lasts as long as the connection.
func (c *Conn) own(object any) C.uintptr_t {
	handle := newHandle(object)
	c.handles = append(c.handles, handle)
	return C.uintptr_t(handle)
}

func connOf(c *C.bridge_conn) *Conn { return cgo.Handle(c.handle).Value().(*Conn) }

// GatedEntry returns an entry point for sqlite3_auto_extension that acts only within [Gate].
func GatedEntry() unsafe.Pointer { return C.bridge_load_if_gated }

// Gate applies setup to the connections that open opens on this goroutine.
func Gate(setup Setup, open func()) {
	handle := newHandle(setup)
	runtime.LockOSThread()
	C.bridge_set_gate(C.uintptr_t(handle))
	defer func() {
		C.bridge_set_gate(0)
		runtime.UnlockOSThread()
		deleteHandle(handle)
	}()
	open()
}

//export goLoad
func goLoad(c *C.bridge_conn, gate C.uintptr_t) *C.char {
	// Loading twice changes nothing; SQLite would refuse to replace functions in use.
	if _, again := served.LoadOrStore(c.db, true); again {
		return nil
	}
	conn, setup := &Conn{c: c, statements: map[string]*statement{}, tables: map[*table]bool{}}, OnLoad
	c.handle = conn.own(conn)
	if gate != 0 {
		setup = cgo.Handle(gate).Value().(Setup)
	}
	if err := guarded(func() error { return setup(conn) }); err != nil {
		return C.CString(err.Error())
	}
	return nil
}

//export goClose
func goClose(c *C.bridge_conn) {
	if c.handle != 0 {
		served.Delete(c.db)
		for _, handle := range connOf(c).handles {
			deleteHandle(handle)
		}
	}
}

//export goEndRun
func goEndRun(run *C.bridge_run) {
	conn := connOf(run.conn)
	conn.static.release(run)
	if conn.OnRunEnd != nil {
		conn.OnRunEnd()
	}
}

// guarded turns a panic, which would end the host's process, into an error.
func guarded(run func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error: %v; please report it", cause)
		}
	}()
	return run()
}

// Renamed is an error that is reported under another name than that of the function which returns it.
type Renamed struct {
	Function string
	Err      error
}

func (e *Renamed) Error() string { return e.Err.Error() }

// report returns the code and the message with which a function fails.
func (c *Conn) report(function string, err error) (C.int, string) {
	if renamed, ok := errors.AsType[*Renamed](err); ok {
		function, err = renamed.Function, renamed.Err
	}
	if c.Explain != nil {
		err = c.Explain(function, err)
	}
	code := C.SQLITE_ERROR
	// SQLite would answer SQLITE_SCHEMA by running the user's statement again.
	if e, ok := errors.AsType[*sqlite.Error](err); ok && e.Code&0xff != C.SQLITE_SCHEMA {
		code = e.Code
	}
	if code == C.SQLITE_INTERRUPT {
		return C.int(code), errInterrupted.Message // hosts such as Datasette know it by SQLite's own word
	}
	return C.int(code), function + ": " + err.Error()
}

func (c *Conn) check(code C.int) error {
	if code == C.SQLITE_OK {
		return nil
	}
	return &sqlite.Error{Code: int(code), Message: C.GoString(C.bridge_message(c.c))}
}

// Clock returns a time that can be compared with the Since of a call or a query:
// what was read at a time no earlier than that is current for it.
func (c *Conn) Clock() uint64 { return uint64(c.c.clock) }

// Version returns the version of the host's SQLite.
func Version() string { return C.GoString(C.bridge_version()) }

func withCString[T any](text string, use func(*C.char) T) T {
	copied := C.CString(text)
	defer C.free(unsafe.Pointer(copied))
	return use(copied)
}
