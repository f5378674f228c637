package sqlite

import "strings"

// Quote returns a name as an SQL identifier.
func Quote(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }

// Binary is the default collation.
const Binary = "BINARY"
