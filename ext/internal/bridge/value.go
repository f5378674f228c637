package bridge

// #include "bridge.h"
import "C"

import (
	"unsafe"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
)

// These fail to compile unless package sqlite and C agree.
var (
	_ [C.sizeof_bridge_value]byte = [unsafe.Sizeof(sqlite.NullValue)]byte{}
	_ [C.BRIDGE_JSON]byte         = [sqlite.JSON]byte{}
	_ [C.BRIDGE_TEXT_SLACK]byte   = [sqlite.TextSlack]byte{}
)

func values(first *C.bridge_value, count C.int) []sqlite.Value {
	return unsafe.Slice((*sqlite.Value)(unsafe.Pointer(first)), count)
}

// content returns the bytes of text or a blob as C takes them.
func content(v sqlite.Value) (*C.char, C.int) {
	return (*C.char)(unsafe.Pointer(unsafe.SliceData(v.Bytes()))), C.int(len(v.Bytes()))
}

func setResult(context *C.sqlite3_context, v sqlite.Value) {
	bytes, size := content(v)
	C.bridge_result(context, C.int(v.Type), C.uint64_t(v.Int()), bytes, C.int64_t(size))
}

// copyText returns text in memory that SQLite will free.
func copyText(text string) *C.char {
	bytes, size := content(sqlite.TextValue(text))
	return C.bridge_copy_text(bytes, size)
}
