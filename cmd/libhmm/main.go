// Command libhmm is the loadable extension. Build it with -buildmode=c-shared, as make build does.
package main

// #cgo linux LDFLAGS: -ldl
// #include "process.h"
import "C"

import _ "github.com/sqlite-hmm/sqlite-hmm/ext"

func init() { C.process_after_init() }

func main() {}
