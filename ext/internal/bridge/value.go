package bridge

// #include "bridge.h"
import "C"

import (
	"strconv"
	"strings"
	"unsafe"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/jsontext"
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

// Numeric applies NUMERIC affinity to a value.
func (c *Conn) Numeric(v sqlite.Value) (sqlite.Value, error) {
	if !v.IsText() {
		return v, nil
	}
	if _, ok := jsontext.ParseDecimal(v.Bytes()); !ok {
		return v, nil
	}
	if n, err := strconv.ParseInt(strings.TrimSpace(jsontext.Borrow(v.Bytes())), 10, 64); err == nil {
		return sqlite.IntValue(n), nil
	}
	// SQLite may round the last bit otherwise than Go does, and a join must find its own text equal.
	err := c.Query("SELECT CAST(?1 AS NUMERIC)", func(row []sqlite.Value) error {
		v = row[0]
		return nil
	}, v)
	return v, err
}
