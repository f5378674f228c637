package database

// #include <stdlib.h>
// int sqlite3_complete(const char *sql);
import "C"
import (
	"regexp"
	"strings"
	"unsafe"
)

var onlyComments = regexp.MustCompile(`^(\s|;|\x{feff}|--[^\n]*(\n|$)|/\*([^*]|\*+[^*/])*\*+/)*$`)

// Statements splits a script where SQLite says that a statement is complete.
func Statements(script string) (list []string) {
	pending := ""
	for piece := range strings.SplitAfterSeq(script, ";") {
		pending += piece
		text := C.CString(pending)
		if C.sqlite3_complete(text) != 0 || !strings.HasSuffix(piece, ";") {
			if !onlyComments.MatchString(pending) {
				list = append(list, pending)
			}
			pending = ""
		}
		C.free(unsafe.Pointer(text))
	}
	return list
}
