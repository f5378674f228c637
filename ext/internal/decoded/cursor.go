package decoded

import (
	"errors"
	"hash/fnv"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/bridge"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/jsontext"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
)

// A cursor is one scan of a decoded table.
type cursor struct {
	t     *table
	since uint64
	r     *reader // nil until it is needed

	plan *scanPlan

	// A scan asks a question for each choice of one class for each key.
	classes  [][]class
	choice   []int // for the next question
	left     bool  // whether there is a next question
	question question
	text     []byte // of the keys
	times    []class
	rowids   []int64 // those still to be found, last first

	// The sequences still to come for the question wait in queue, and any after those are read from stream.
	queue  []*sourceSequence
	stream *stream
	spare  *sourceSequence // what stream reads into

	current   *sourceSequence
	picked    []int32 // the steps of current that a lookup wants
	all       bool    // whether it wants all instead
	next, end int     // among those
	steps     []int32 // of the latest batch
	json      jsontext.Writer
}

// Open implements [bridge.Table].
func (t *table) Open(since uint64) bridge.Cursor { return &cursor{t: t, since: since} }

// Close implements [bridge.Cursor].
func (c *cursor) Close() {
	if c.spare != nil {
		c.spare.buffer.Free()
	}
	if c.r != nil {
		c.r.release()
	}
}

var errSelfReference = errors.New("its source refers back to it; base it on other tables")

// Filter implements [bridge.Cursor].
func (c *cursor) Filter(id int, keys [][]sqlite.Value) (err error) {
	t, p := c.t, c.t.plans[id]
	if t.reading {
		return errSelfReference
	}
	c.plan, c.queue, c.stream, c.rowids, c.next, c.end = p, nil, nil, c.rowids[:0], 0, 0
	if c.r != nil && p.used&^c.r.used != 0 {
		c.r.release()
		c.r = nil
	}
	if c.r == nil {
		if c.r, err = t.acquireReader(p.used, c.since); err != nil {
			return err
		}
	}
	c.r.comesBack = c.r.comesBack || p.step == stepByRowid || p.step == stepsByTime && len(p.by) == len(t.byColumns)
	if c.left = p.step != stepByRowid; !c.left {
		return c.wantRowids(keys[0])
	}
	c.keepKeys(keys)
	c.classes, c.choice = slices.Grow(c.classes[:0], len(p.by))[:len(p.by)], c.choice[:0]
	for i, l := range p.by {
		if c.classes[i], err = t.s.appendClasses(c.classes[i][:0], t.byColumn(l.place), keys[i]); err != nil {
			return err
		}
		c.choice, c.left = append(c.choice, 0), c.left && len(keys[i]) > 0
	}
	if p.step == stepsByTime {
		c.times, err = t.s.appendClasses(c.times[:0], &t.src.columns[t.timeColumns[0]], keys[len(p.by)])
	}
	return err
}

// keepKeys gives the keys bytes that last as long as the scan.
func (c *cursor) keepKeys(keys [][]sqlite.Value) {
	c.text = c.text[:0]
	for _, key := range keys {
		for i, v := range key {
			if v.HasBytes() {
				c.text = append(c.text, v.Bytes()...)
				key[i] = v.WithBytes(c.text[len(c.text)-len(v.Bytes()):])
			}
		}
	}
}

// wantRowids keeps the whole numbers among some values, each once.
func (c *cursor) wantRowids(values []sqlite.Value) error {
	for _, v := range values {
		v, err := c.t.s.Conn.Numeric(v)
		if err != nil {
			return err
		}
		if id, whole := v.Whole(); whole {
			c.rowids = append(c.rowids, id)
		}
	}
	slices.Sort(c.rowids)
	c.rowids = slices.Compact(c.rowids)
	slices.Reverse(c.rowids)
	return nil
}

// Next implements [bridge.Cursor].
func (c *cursor) Next(b *bridge.Batch) error {
	for c.next == c.end {
		if c.isDone() {
			return nil
		}
		if err := c.advance(); err != nil {
			return err
		}
	}
	q, count := c.current, min(c.end-c.next, cap(b.Rows))
	c.steps, b.Rows = slices.Grow(c.steps[:0], count)[:count], b.Rows[:count]
	for i := range c.steps {
		t := c.next + i
		if !c.all {
			t = int(c.picked[t])
		}
		c.steps[i], b.Rows[i] = int32(t), int32(q.rows.Row(t))
	}
	if c.next += count; c.plan.step == allSteps {
		c.r.useful += count
	}
	rowid := len(c.t.src.columns)
	b.Source, b.Width, b.Places, b.RowID = q.buffer, q.rows.Width, c.r.places[:rowid], c.r.places[rowid]
	b.Last = c.next == c.end && c.isDone()
	return nil
}

func (c *cursor) isDone() bool {
	return len(c.queue) == 0 && c.stream == nil && !c.left && len(c.rowids) == 0
}

// advance moves on to the next sequence, or else to the next question.
func (c *cursor) advance() (err error) {
	c.next, c.end = 0, 0
	switch {
	case len(c.queue) > 0:
		c.current, c.queue = c.queue[0], c.queue[1:]
	case c.stream != nil:
		if found, err := c.readNext(); !found {
			return err
		}
	case c.left:
		return c.askNext()
	default:
		last := len(c.rowids) - 1
		found, err := c.r.findRow(c.rowids[last])
		if c.rowids, c.r.begun = c.rowids[:last], true; found.q != nil {
			c.current, c.picked, c.all, c.end = found.q, append(c.picked[:0], int32(found.step)), false, 1
		}
		return err
	}
	q := c.current
	if err := c.t.checkTyped(&c.question, q); err != nil {
		return err
	}
	if err := c.r.sort(q); err != nil {
		return err
	}
	// An index of times would serve just one lookup in a sequence that is not kept.
	if c.all = c.plan.step == allSteps || !q.kept; c.all {
		c.end = q.rows.Steps()
		return nil
	}
	c.picked = c.picked[:0]
	for i := 0; i < len(c.times) && err == nil; i++ {
		c.picked, err = c.r.appendStepsAt(c.picked, q, c.times[i][0])
	}
	if len(c.times) > 1 { // the index does not tell NULL from 0, or a blob from text
		slices.Sort(c.picked)
		c.picked = slices.Compact(c.picked)
	}
	c.end = len(c.picked)
	return err
}

func (c *cursor) askNext() (err error) {
	q := &c.question
	q.by, q.classes, q.ordered = c.plan.by, q.classes[:0], c.plan.ordered || c.r == c.t.snapshot
	for i, chosen := range c.choice {
		q.classes = append(q.classes, c.classes[i][chosen])
	}
	c.left = false
	for i := len(c.choice) - 1; i >= 0 && !c.left; i-- {
		c.choice[i]++
		if c.left = c.choice[i] < len(c.classes[i]); !c.left {
			c.choice[i] = 0
		}
	}
	c.queue, c.stream, err = c.r.find(q)
	c.r.begun = true
	return err
}

func (c *cursor) readNext() (found bool, err error) {
	c.r.clear() // of a beginning that has been passed on
	if c.spare == nil {
		c.spare = c.r.newSequence()
	}
	c.current = c.spare
	if found, err = c.stream.next(c.spare, false); !found {
		c.stream = nil
	}
	return found, err
}

// Compute implements [bridge.Cursor].
func (c *cursor) Compute(number int, values []sqlite.Value) ([]sqlite.Value, error) {
	switch {
	case number == bridge.RowID:
		for i, t := range c.steps {
			values[i] = sqlite.IntValue(c.hashOf(int(t)))
		}
		return values, nil
	case number < len(c.t.src.columns): // one that the plan said would not be read
		return append(values[:0], sqlite.NullValue), nil
	}
	column, q := &addedColumns[number-len(c.t.src.columns)], c.current
	if column.Compute != nil {
		if err := c.r.compute(q, column.Compute); err != nil || q.Model == nil {
			return append(values[:0], sqlite.NullValue), err
		}
	}
	c.json.Bytes = c.json.Bytes[:0]
	for i, t := range c.steps {
		values[i] = column.Value(&q.Decoding, int(t), &c.json)
	}
	return values, c.t.s.Meter.AddValues(len(c.json.Bytes) / 20)
}

// hashOf stands in for a rowid where the source has none. No two rows have the same by and time.
func (c *cursor) hashOf(step int) int64 {
	rows, name := &c.current.rows, c.r.name[:0]
	for _, columns := range [...][]int{c.t.byColumns, c.t.timeColumns} {
		for _, column := range columns {
			name = appendValue(name, rows.At(rows.Row(step), c.r.places[column]))
		}
	}
	c.r.name = name
	hash := fnv.New64a()
	_, _ = hash.Write(name) // it cannot fail
	return int64(hash.Sum64() >> 1)
}
