package decoded

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/bridge"
)

// A statement must not read the rows that it inserts. So where SQLite inserts this table's rows into the source
// as they come, all of the source is read before the first, and the cursors of that SELECT share the snapshot.

// A writer is a statement that writes. A trigger reads the table again and again under the same one.
type writer struct {
	sql, shape string
	feed       bridge.Feed
}

// Query implements [bridge.Derived].
func (t *table) Query() string { return "SELECT * " + t.from(condition{}) }

// shapeOf leaves out the values of a plain INSERT, which decide neither what it writes nor which triggers it fires.
func shapeOf(sql string) string {
	upper := strings.ToUpper(sql)
	values := max(strings.LastIndex(sql, "VALUES"), strings.LastIndex(sql, "values"))
	if values < 0 || strings.Contains(upper, "SELECT") || strings.Contains(upper, "CONFLICT") {
		return sql
	}
	return sql[:values]
}

// examine makes a statement the table's writer.
func (t *table) examine(sql string) (err error) {
	if sql == t.writer.sql {
		return nil
	}
	sql = strings.Clone(sql)
	next := writer{sql, shapeOf(sql), t.writer.feed}
	if next.shape != t.writer.shape {
		if next.feed, err = t.s.Conn.FeedOf(sql, t.mark); err != nil {
			return err
		}
	}
	t.writer = next
	return nil
}

// acquireReader returns one for a cursor, which must release it.
func (t *table) acquireReader(used, since uint64) (r *reader, err error) {
	if err := t.check(); err != nil {
		return nil, err
	}
	feed, rewritten := bridge.Feed{}, false
	for sql := range t.s.Conn.Writers() {
		if err := t.examine(sql); err != nil {
			return nil, err
		}
		if rewritten = rewritten || t.writer.feed.Rewrites; t.writer.feed.Exists {
			feed = t.writer.feed
		}
	}
	switch {
	case !feed.Exists:
		r, err = t.newReader(used, since)
	case feed.Late:
		return nil, errLateScan
	case feed.Interleaved:
		return nil, errInterleavedScan
	case t.snapshot != nil && (!feed.Others || t.snapshotAt == t.s.Conn.Changes()): // else its statement has ended
		r = t.snapshot
	default:
		r, err = t.newReader(math.MaxUint64, since)
		t.snapshot, t.snapshotAt = r, t.s.Conn.Changes()
	}
	if err != nil {
		return nil, err
	}
	r.cursors++
	r.rewritten, r.comesBack = rewritten, feed.Exists || rewritten
	return r, nil
}

var (
	errLateScan = errors.New("the statement may insert rows into the source before it first reads this table, which " +
		"would then show them; select into a temporary table first")
	errInterleavedScan = errors.New("the statement inserts this table's rows into the source, and reads the table " +
		"again on a conflict; select into a temporary table first")
)

// takeSnapshot reads the source for a first scan that itself asks for nothing, since a later one might.
func (r *reader) takeSnapshot() error {
	if r != r.snapshot || r.begun {
		return nil
	}
	_, _, err := r.find(&question{ordered: true})
	r.begun = true
	return err
}

func (r *reader) release() {
	if r.cursors--; r.cursors > 0 {
		return
	}
	if r == r.snapshot {
		r.snapshot = nil
	}
	r.close()
	r.s.Trim()
}

func (r *reader) errNoSnapshot() error {
	return fmt.Errorf("the statement inserts into the source, which must then fit in a quarter of the memory limit of "+
		"%d bytes; select into a temporary table first, or raise the limit with hmm_config('memory_limit', bytes)",
		r.s.Space.MemoryLimit)
}
