package decoded

import (
	"errors"
	"math/bits"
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
	want     selection

	// The sequences still to come for the question wait in queue, and any after those are read from stream.
	queue  []*sourceSequence
	stream *stream
	// Or they are walked.
	walkers walkerList
	walker  *walker
	spare   *sourceSequence // what stream or walker reads into
	merge   merge
	merging bool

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
	if c.merge.source != nil {
		c.merge.source.Free()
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
	c.walkers, c.walker, c.merging = nil, nil, p.merged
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
		if c.times, err = t.s.appendClasses(c.times[:0], &t.src.columns[t.timeColumns[0]], keys[len(p.by)]); err != nil {
			return err
		}
	}
	if err := c.choose(keys); err != nil {
		return err
	}
	if c.left = c.left && !c.want.none; p.merged {
		return c.beginMerge()
	}
	return nil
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
	if c.merging {
		return c.nextMerged(b)
	}
	for c.next == c.end {
		if c.isDone() {
			return c.r.takeSnapshot()
		}
		if err := c.advance(); err != nil {
			return err
		}
	}
	q, count := c.current, min(c.end-c.next, cap(b.Rows))
	b.Rows = b.Rows[:count]
	for i, entry := range c.nextEntries(count) {
		b.Rows[i] = int32(q.row(int(entry)))
	}
	if c.plan.step == allSteps {
		c.r.useful += count
	}
	rowid := len(c.t.src.columns)
	b.Source, b.Width, b.Places, b.RowID = q.buffer, q.rows.Width, c.r.places[:rowid], c.r.places[rowid]
	b.Last = c.next == c.end && c.isDone()
	for ready := q.computed; ready != 0 && count == 1; ready &= ready - 1 { // a join reads the same columns of each row
		b.Ready = append(b.Ready, len(c.t.src.columns)+bits.TrailingZeros64(ready))
	}
	return nil
}

// nextEntries moves on by so many of the current sequence, and returns them.
func (c *cursor) nextEntries(count int) []int32 {
	c.steps = slices.Grow(c.steps[:0], count)[:count]
	if c.all {
		for i := range c.steps {
			c.steps[i] = int32(c.next + i)
		}
	} else {
		copy(c.steps, c.picked[c.next:])
	}
	c.next += count
	return c.steps
}

func (c *cursor) isDone() bool {
	return len(c.queue) == 0 && c.stream == nil && c.walker == nil && c.walkers == nil && !c.left && len(c.rowids) == 0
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
	case c.walker != nil:
		more, err := c.readPiece(c.walker)
		if c.all, c.end = false, len(c.picked); !more {
			c.walker = nil
		}
		return err
	case c.walkers != nil:
		if c.walker, err = c.walkers(); c.walker == nil {
			c.walkers = nil
		}
		return err
	case c.left:
		return c.askNext()
	default:
		return c.findNextRowid()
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
		if c.end = q.entries(); c.want.tail > 0 {
			c.next, c.end = max(0, q.rows.Steps()-c.want.tail), q.rows.Steps()
		}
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

func (c *cursor) findNextRowid() (err error) {
	last := len(c.rowids) - 1
	id := c.rowids[last]
	c.walker, err = c.r.walkerOfRow(c.plan, id)
	if c.walker == nil && err == nil {
		var found rowStep
		if found, err = c.r.findRow(id); found.q != nil {
			c.current, c.picked, c.all, c.end = found.q, append(c.picked[:0], int32(found.step)), false, 1
		}
	}
	c.rowids, c.r.begun = c.rowids[:last], true
	return err
}

func (c *cursor) nextQuestion() {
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
}

func (c *cursor) askNext() error {
	r, q := c.r, &c.question
	c.nextQuestion()
	defer func() { r.begun = true }()
	canWalk, err := r.canWalk()
	var cost *tab
	if canWalk && err == nil {
		cost, err = r.shouldWalk(q, c.plan, &c.want)
	}
	switch {
	case err != nil:
	case cost != nil:
		c.walkers, err = r.walkers(q, c.want, cost, nil)
	default:
		if r.begun || r == r.snapshot { // a join may come back with other bounds, and then has the same answer
			q.bounds = nil
		}
		if q.mostBytes = 0; canWalk && r.mayCap() {
			q.mostBytes = r.capFor(q, c.plan, &c.want)
		}
		c.queue, c.stream, err = r.find(q)
	}
	return err
}

func (c *cursor) useSpare() *sourceSequence {
	if c.spare == nil {
		c.spare = c.r.newSequence()
	}
	c.current = c.spare
	return c.spare
}

func (c *cursor) readNext() (found bool, err error) {
	c.r.clear() // of a beginning that has been passed on
	if found, err = c.stream.next(c.useSpare(), false); !found {
		c.stream = nil
	}
	if long, ok := errors.AsType[*longSequence](err); ok {
		c.walkers, err = c.r.walkers(&c.question, c.want, new(tab), long.key)
	}
	return found, err
}

func (c *cursor) readPiece(w *walker) (more bool, err error) {
	if c.picked, more, err = w.next(c.useSpare(), c.picked); w.merged && err == nil {
		c.sortByTime(c.picked)
	}
	return more && err == nil, err
}

// Compute implements [bridge.Cursor].
func (c *cursor) Compute(number int, values []sqlite.Value) ([]sqlite.Value, error) {
	if number != bridge.RowID && !isUsed(c.r.used, number) { // the plan said that it would not be read
		return append(values[:0], sqlite.NullValue), nil
	}
	c.json.Bytes = c.json.Bytes[:0]
	return values, c.fill(number, c.steps, values)
}
