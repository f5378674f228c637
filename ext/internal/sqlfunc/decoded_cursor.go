package sqlfunc

import (
	"errors"
	"hash/maphash"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/jsontext"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
)

// A decodedCursor is one scan of a decoded table.
type decodedCursor struct {
	t     *decodedTable
	since uint64
	r     *sourceReader // nil until it is needed

	// The sequences still to come are either read from stream one at a time, or wait in queue.
	stream *sqlite.Scan
	queue  []*sourceSequence
	spare  *sourceSequence // what stream reads into

	current *sourceSequence
	next    int // step of current; -1 if it has no more
	lookup  stepLookup
	time    sqlite.Value // what stepsByTime wants
	steps   []int32      // of the latest batch
	json    jsontext.Writer
}

// Open implements [sqlite.Derived].
func (t *decodedTable) Open(since uint64) sqlite.Cursor {
	t.newest = &decodedCursor{t: t, since: since}
	return t.newest
}

// Close hands on what it has read if SQLite is replacing the cursor, as it does for each run of a correlated subquery.
func (c *decodedCursor) Close() {
	if c.spare != nil {
		c.spare.buffer.Free()
	}
	heir := c.t.newest
	c.t.newest = nil
	switch {
	case c.r == nil:
	case heir != nil && heir != c && heir.since == c.t.s.conn.Clock() && c.r.changes == c.t.s.conn.Changes():
		heir.r = c.r
	default:
		c.r.close()
		c.t.s.trim()
	}
}

var errSelfReference = errors.New("its source refers back to it; base it on other tables")

// Filter implements [sqlite.Cursor].
func (c *decodedCursor) Filter(id int, keys []sqlite.Value, bound uint) (err error) {
	if c.t.reading {
		return errSelfReference
	}
	p := c.t.plans[id]
	c.t.newest = nil
	c.stream, c.queue, c.current, c.next, c.lookup = nil, nil, nil, -1, p.step
	if err := c.prepare(p); err != nil {
		return err
	}
	if p.step == stepByRowid {
		c.current, c.next, err = c.r.findRow(keys[0])
		return err
	}
	// A key that is written in the statement is looked up once, and one from a join again and again.
	constant := p.literal | bound
	keep := p.step == stepsByTime && (len(p.by) == len(c.t.byColumns) || constant>>len(p.by) == 0)
	c.queue, c.stream, err = c.r.findSequences(selection{p.by, keys[:len(p.by)], constant, p.ordered}, keep)
	if c.stream != nil {
		c.lookup = allSteps // an index of times would serve one lookup
	}
	if c.lookup == stepsByTime && err == nil {
		c.time, err = c.t.s.numeric(keys[len(p.by)])
		c.time = c.time.Clone()
	}
	return err
}

// prepare sees that the reader has the columns of a plan.
func (c *decodedCursor) prepare(p *scanPlan) (err error) {
	used, withBy := p.used, p.step != allSteps
	if c.r != nil {
		if used&^c.r.used == 0 && (c.r.withBy || !withBy) {
			c.r.makeRoom()
			return nil
		}
		used, withBy = used|c.r.used, withBy || c.r.withBy
		c.r.close()
		c.r = nil
	}
	if err := c.t.check(); err != nil {
		return err
	}
	c.r, err = c.t.newReader(used, withBy, c.since)
	return err
}

// Next implements [sqlite.Cursor].
func (c *decodedCursor) Next(b *sqlite.Batch) error {
	for c.next < 0 {
		if found, err := c.nextSequence(); !found || err != nil {
			return err
		}
	}
	q, steps := c.current, c.steps[:0]
	switch c.lookup {
	case allSteps:
		end := min(c.next+cap(b.Rows), q.rows.Steps())
		for t := c.next; t < end; t++ {
			steps = append(steps, int32(t))
		}
		c.next = end
		if end == q.rows.Steps() {
			c.next = -1
		}
	case stepsByTime:
		for ; c.next >= 0 && len(steps) < cap(b.Rows); c.next = q.times.after(c.next) {
			steps = append(steps, int32(c.next))
		}
	case stepByRowid:
		steps, c.next = append(steps, int32(c.next)), -1
	}
	c.steps, b.Rows = steps, b.Rows[:len(steps)]
	for i, t := range steps {
		b.Rows[i] = int32(q.rows.Row(int(t)))
	}
	b.Source, b.Width, b.Places = q.buffer, q.rows.Width, c.r.places
	b.Last = c.next < 0 && c.stream == nil && len(c.queue) == 0
	return nil
}

func (c *decodedCursor) nextSequence() (found bool, err error) {
	switch {
	case c.stream != nil:
		if c.spare == nil {
			c.spare = &sourceSequence{buffer: sqlite.NewBuffer()}
		}
		if found, err = c.r.read(c.stream, c.spare); !found || err != nil {
			c.stream = nil
			return false, err
		}
		c.current = c.spare
	case len(c.queue) > 0:
		c.current, c.queue = c.queue[0], c.queue[1:]
	default:
		return false, nil
	}
	c.next = 0
	if err = c.r.sort(c.current); err == nil && c.lookup == stepsByTime {
		c.next, err = c.r.findTime(c.current, c.time)
	}
	return true, err
}

// Compute implements [sqlite.Cursor].
func (c *decodedCursor) Compute(number int, values []sqlite.Value) error {
	column, q := &decodedColumns[number], c.current
	if column.compute != nil {
		if err := c.r.compute(q, column.compute); err != nil {
			return err
		}
		if q.model == nil {
			for i := range values {
				values[i] = sqlite.NullValue
			}
			return nil
		}
	}
	c.json.Bytes = c.json.Bytes[:0]
	for i, t := range c.steps {
		values[i] = column.value(&q.decoding, int(t), &c.json)
	}
	return c.t.s.meter.AddValues(len(c.json.Bytes) / 20)
}

// Identify implements [sqlite.Cursor]. No two rows have the same by and time.
func (c *decodedCursor) Identify(i int) int64 {
	var hash maphash.Hash
	hash.SetSeed(hashSeed)
	rows := &c.current.rows
	for _, column := range slices.Concat(c.t.byColumns, c.t.timeColumns) {
		v := rows.At(rows.Row(int(c.steps[i])), c.r.places[column])
		maphash.WriteComparable(&hash, [...]int64{int64(v.Type), v.Int(), int64(len(v.Bytes()))})
		_, _ = hash.Write(v.Bytes()) // it cannot fail
	}
	return int64(hash.Sum64() >> 1)
}
