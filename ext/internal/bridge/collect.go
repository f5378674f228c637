package bridge

// #include "bridge.h"
import "C"

import (
	"errors"
	"slices"
	"strings"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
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
	slot     int // where it is kept afterward
	calls    int // of the collector, which are the first results
}

// NewScan prepares "SELECT columns, keys rest". The columns are read from each row, and must differ.
// The keys are read once for a group. The scan must be closed.
func (c *Conn) NewScan(columns, keys []string, rest string) (_ *Scan, err error) {
	const mostArguments = 100
	var calls []string
	for part := range slices.Chunk(columns, mostArguments) {
		calls = append(calls, c.collector+"("+strings.Join(part, ", ")+")")
	}
	s := &Scan{conn: c, calls: len(calls)}
	sql := "SELECT " + strings.Join(append(calls, keys...), ", ") + " " + rest
	if s.prepared, s.slot, err = c.borrow(sql); err != nil {
		return nil, err
	}
	liveHandles.Add(1)
	return s, nil
}

// Start runs the query from its beginning.
func (s *Scan) Start(args ...sqlite.Value) error {
	C.bridge_done(s.prepared, 1)
	return s.conn.bind(s.prepared, args)
}

// ErrGroupsHeldBack means that SQLite went on to a second group before it gave the first, as it does to sort them.
var ErrGroupsHeldBack = errors.New("SQLite does not give the groups of the source one at a time; please report it")

// Next replaces a buffer's content with the next group, and reports false after the last.
// It stops with an error once the buffer is larger than limit.
func (s *Scan) Next(into *Buffer, limit int64) (bool, error) {
	for {
		switch code := C.bridge_collect(s.conn.c, s.prepared, (*C.bridge_buffer)(into), C.size_t(limit)); {
		case code == C.SQLITE_DONE:
			return false, nil
		case code == C.BRIDGE_OVERRAN:
			return false, ErrGroupsHeldBack
		case code != C.SQLITE_ROW:
			return false, s.conn.check(code)
		case into.cells > 0 || s.calls == 0: // an aggregate without GROUP BY gives a result even for no rows
			return true, nil
		}
	}
}

// Key returns a copy of one of the latest group's keys.
func (s *Scan) Key(index int) (sqlite.Value, error) {
	var key C.bridge_value
	if C.bridge_column(s.prepared, C.int(s.calls+index), &key) != C.SQLITE_OK {
		return sqlite.NullValue, errNoMemory
	}
	return values(&key, 1)[0].Clone(), nil
}

// Close releases the statement.
func (s *Scan) Close() {
	liveHandles.Add(-1)
	C.bridge_give_back(s.conn.c, s.prepared, C.int(s.slot))
}
