package bridge

// #include "bridge.h"
import "C"

import (
	"unsafe"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
)

// A join evaluates a table-valued function's arguments once per outer row, and
// SQLite copies a subquery's result each time, unless that is static text. So
// large results are kept until the statement ends, as its own literals are. That
// also lets the function recognise them without reading them.
const (
	leastStaticBytes = 4 << 10
	// A GROUP BY may give any number of results. So past these bytes on a connection, one is kept
	// only if it is large beside all the others, as the few results of a join's subqueries are.
	mostStaticBytes = 64 << 20
	mostStaticPeers = 16
)

type staticTexts struct {
	ids    map[*byte]uint64
	byRun  map[*C.bridge_run][][]byte
	bytes  int
	lastID uint64
}

func (s *staticTexts) deliver(call *C.bridge_call, result sqlite.Value) bool {
	size := len(result.Bytes())
	if result.Type != sqlite.JSON || size < leastStaticBytes || s.bytes > max(mostStaticBytes, mostStaticPeers*size) {
		return false
	}
	if s.ids == nil {
		s.ids, s.byRun = map[*byte]uint64{}, map[*C.bridge_run][][]byte{}
	}
	copied := unsafe.Slice((*byte)(C.malloc(C.size_t(size+1))), size+1)
	copied[copy(copied, result.Bytes())] = 0
	s.lastID++
	s.ids[&copied[0]], s.byRun[call.run], s.bytes = s.lastID, append(s.byRun[call.run], copied[:size]), s.bytes+size
	C.bridge_result(call.context, C.BRIDGE_STATIC_JSON, 0, (*C.char)(unsafe.Pointer(&copied[0])), 0)
	return true
}

func (s *staticTexts) release(run *C.bridge_run) {
	for _, kept := range s.byRun[run] {
		delete(s.ids, &kept[0])
		s.bytes -= len(kept)
		C.free(unsafe.Pointer(&kept[0]))
	}
	delete(s.byRun, run)
}

// StaticID returns a number that identifies the content of a static result, or 0 for any other value.
func (c *Conn) StaticID(v sqlite.Value) uint64 {
	if len(v.Bytes()) < leastStaticBytes {
		return 0
	}
	return c.static.ids[&v.Bytes()[0]]
}
