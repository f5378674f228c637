// Command libhmm is the loadable extension. Build it with -buildmode=c-shared, as make build does.
package main

import "C"

import _ "github.com/sqlite-hmm/sqlite-hmm/ext"

func main() {}
