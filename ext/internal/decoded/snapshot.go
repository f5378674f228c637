package decoded

import (
	"fmt"
	"math"
	"strings"
)

// A statement must not read the rows that it inserts. So one that inserts into the source reads all
// of it before its first row, and all its cursors share that snapshot.

// A writer is a statement that writes. A trigger reads the table again and again under the same one.
type writer struct {
	sql, shape string
	feeds      bool // whether it inserts this table's rows into the source
}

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
	next := writer{sql, shapeOf(sql), t.writer.feeds}
	if next.shape != t.writer.shape {
		if next.feeds, err = t.s.Conn.Feeds(sql, t.mark, "SELECT * "+t.from(condition{})); err != nil {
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
	feeds := false
	for sql := range t.s.Conn.Writers() {
		if err := t.examine(sql); err != nil {
			return nil, err
		}
		feeds = feeds || t.writer.feeds
	}
	switch {
	case !feeds:
		r, err = t.newReader(used, since)
	case t.snapshot != nil:
		r = t.snapshot
	default:
		r, err = t.newReader(math.MaxUint64, since)
		t.snapshot = r
	}
	if err != nil {
		return nil, err
	}
	r.cursors++
	r.comesBack = feeds
	return r, nil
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
