package sqlite

// #include "bridge.h"
import "C"

import (
	"slices"
	"strings"
)

// CreateCollector registers the function through which a [Scan] reads.
func (c *Conn) CreateCollector(name string) error {
	c.collector = name
	return c.check(withCString(name, func(name *C.char) C.int { return C.bridge_create_collector(c.c, name) }))
}

// A Scan reads the rows of a query, a group at a time.
type Scan struct {
	conn     *Conn
	prepared *C.sqlite3_stmt
	cells    int // since it started
}

// NewScan prepares "SELECT columns rest". The columns must differ, and the scan must be closed.
func (c *Conn) NewScan(columns []string, rest string) (*Scan, error) {
	const mostArguments = 100
	var calls []string
	for part := range slices.Chunk(columns, mostArguments) {
		calls = append(calls, c.collector+"("+strings.Join(part, ", ")+")")
	}
	prepared, err := c.prepare("SELECT " + strings.Join(calls, ", ") + " " + rest)
	if err != nil {
		return nil, err
	}
	liveHandles.Add(1)
	return &Scan{conn: c, prepared: prepared}, nil
}

// Start runs the query from its beginning.
func (s *Scan) Start(args ...Value) error {
	C.bridge_done(s.prepared, 1)
	C.bridge_instructions(s.prepared) // sets the count to 0
	s.cells = 0
	return s.conn.bind(s.prepared, args)
}

// Next replaces a buffer's content with the next group, and reports false after the last.
// It stops with an error once the buffer is larger than limit.
func (s *Scan) Next(into *Buffer, limit int64) (bool, error) {
	for {
		switch code := C.bridge_collect(s.conn.c, s.prepared, (*C.bridge_buffer)(into), C.size_t(limit)); {
		case code == C.SQLITE_DONE:
			return false, nil
		case code != C.SQLITE_ROW:
			return false, s.conn.check(code)
		case into.cells > 0: // a query without GROUP BY gives a result even for no rows
			s.cells += int(into.cells)
			return true, nil
		}
	}
}

// Indexed reports whether the query has done no more work since it started than reading its rows takes.
func (s *Scan) Indexed() bool {
	const overhead, perCell = 2000, 30 // generous counts of SQLite's instructions
	return int(uint32(C.bridge_instructions(s.prepared))) < overhead+perCell*s.cells
}

// Close releases the statement.
func (s *Scan) Close() {
	liveHandles.Add(-1)
	C.bridge_finalize(s.conn.c, s.prepared)
}
