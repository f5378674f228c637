package decoded

import (
	"container/heap"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/bridge"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
)

// A merge gives the rows of several sequences as ORDER BY time would. It reads a piece of a sequence only when
// that may have the next row, and then keeps just a copy of its wanted rows.
type merge struct {
	queues  []*rowQueue // a heap
	toward  side
	places  []int // of the table's columns in a row
	rowid   int
	width   int
	bytes   int
	latest  *rowQueue // the one whose whole sequence the cursor still has
	asks    bool      // whether the scan has any question
	ranking *ranking  // which takes the place of the queues, if not nil

	cells  []sqlite.Value // of a batch
	source *bridge.Buffer
}

type rowQueue struct {
	*walker
	time   sqlite.Value   // that of its next row, or one no later in the merge's order
	cells  []sqlite.Value // rows that have been read
	bytes  int
	served int // of the whole sequence's wanted rows, while it is read again for each piece
}

func (m *merge) Len() int { return len(m.queues) }

func (m *merge) Less(i, j int) bool { return m.toward.beyond(m.queues[i].time, m.queues[j].time) < 0 }

func (m *merge) Swap(i, j int) { m.queues[i], m.queues[j] = m.queues[j], m.queues[i] }

func (m *merge) Push(q any) { m.queues = append(m.queues, q.(*rowQueue)) }

func (m *merge) Pop() any {
	m.queues = m.queues[:len(m.queues)-1]
	return nil
}

// About what a walker takes, and a value.
const walkerBytes, valueBytes = 1024, 24

// beginMerge finds the first time of all the sequences of the cursor's questions.
func (c *cursor) beginMerge() (err error) {
	r, m := c.r, &c.merge
	*m = merge{source: m.source, toward: c.plan.toward, places: slices.Clone(r.places[:len(r.src.columns)]),
		rowid: r.places[len(r.src.columns)], width: len(r.columns)}
	for i := range addedColumns { // the plan says which are read, since the reader of a snapshot selects them all
		if m.places = append(m.places, -1); isUsed(c.plan.used, len(r.src.columns)+i) {
			m.places[len(m.places)-1] = m.width
			m.width++
		}
	}
	if m.rowid < 0 {
		m.rowid = m.width
		m.width++
	}
	if m.asks = c.left; r.isWritten() {
		return c.rankRows()
	}
	err = r.learnOrder()
	for c.left && err == nil {
		c.nextQuestion()
		var fits bool
		if fits, err = c.mergeQuestion(); !fits && err == nil {
			m.queues, m.bytes = nil, 0
			return c.rankRows()
		}
	}
	r.begun = true
	if m.Len() == 1 { // whose pieces need no copy
		c.walker, c.merging = m.queues[0].walker, false
	}
	return err
}

// mergeQuestion reports false if the sequences are too many or too short to have a queue each.
func (c *cursor) mergeQuestion() (fits bool, err error) {
	m := &c.merge
	look := max(firstLook, 2*m.Len())
	walkers, err := c.r.walkers(&c.question, c.want, new(tab), nil)
	for fits = true; fits && err == nil; {
		var w *walker
		if w, err = walkers(); w == nil {
			break
		}
		if w.toward, w.merged = m.toward, true; len(c.plan.by) < len(c.t.byColumns) {
			w.size = firstMergedPiece
		}
		q, found := &rowQueue{walker: w}, false
		if q.time, found, err = w.seek(interval{}, m.toward, 0); !found {
			continue
		}
		heap.Push(m, q)
		m.bytes += walkerBytes
		if fits = m.bytes <= c.mergeBudget(); fits && m.Len() == look {
			fits, err = c.r.isLargerThan(shortRows * look)
			look *= 2
		}
	}
	return fits, err
}

// A merge looks whether its sequences are short when it has so many, and at each doubling.
const firstLook = 256

// mergeBudget leaves half the memory limit to the cache, and a quarter to the current sequence.
func (c *cursor) mergeBudget() int { return int(c.t.s.Space.MemoryLimit / 4) }

func (c *cursor) holdMerged(bytes int) error {
	c.merge.bytes += bytes
	return hmm.CheckMemory(float64(c.merge.bytes), c.t.s.Space.MemoryLimit)
}

func (c *cursor) nextMerged(b *bridge.Batch) (err error) {
	m := &c.merge
	if m.cells = m.cells[:0]; m.ranking != nil {
		err = c.takeRanked(b)
	} else {
		err = c.takeQueued(b)
	}
	if err != nil {
		return err
	}
	if m.source == nil {
		m.source = bridge.NewBuffer()
	}
	b.Source, b.Width, b.Places, b.RowID = m.source, m.width, m.places, m.rowid
	return m.source.Set(m.cells)
}

// takeQueued ends a batch before it would read more, since the query may have all its rows by then.
func (c *cursor) takeQueued(b *bridge.Batch) error {
	m, time := &c.merge, c.r.times[0]
	for len(m.queues) > 0 && len(b.Rows) < cap(b.Rows) {
		q, more := m.queues[0], true
		if len(q.cells) > 0 {
			m.cells, q.cells = append(m.cells, q.cells[:m.width]...), q.cells[m.width:]
			b.Rows = append(b.Rows, int32(len(b.Rows)))
		} else if len(b.Rows) > 0 {
			break
		} else {
			var err error
			if more, err = c.refill(q); err != nil {
				return err
			}
		}
		if !more {
			heap.Pop(m)
		} else if len(q.cells) > 0 {
			q.time = q.cells[time]
			heap.Fix(m, 0)
		}
	}
	b.Last = len(m.queues) == 0
	return nil
}

// refill copies the rows of a queue's next piece.
func (c *cursor) refill(q *rowQueue) (more bool, err error) {
	if err := q.begin(); err != nil {
		return false, err
	}
	m := &c.merge
	share := c.mergeBudget() / m.Len() / (m.width * valueBytes) // in rows
	if len(q.stages) > 0 && q.stages[0].kind == inWhole {
		return true, c.refillFromWhole(q, share)
	}
	q.size, m.latest = min(q.size, max(firstMergedPiece, share)), nil
	if more, err = c.readPiece(q.walker); !more {
		return false, err
	}
	return true, c.enqueue(q, c.picked)
}

// refillFromWhole copies few rows unless it has had to read the sequence again, and then as many as may be.
func (c *cursor) refillFromWhole(q *rowQueue, share int) error {
	const fewRows, mostReadings = 2048, 8
	size, stages := fewRows, q.stages
	if c.merge.latest != q {
		if _, err := c.readPiece(q.walker); err != nil {
			return err
		}
		if c.merge.latest = q; q.served > 0 {
			size = max(size, share, len(c.picked)/mostReadings)
		}
	}
	entries := c.picked[min(q.served, len(c.picked)):]
	if q.stages = stages[1:]; len(entries) > size {
		entries, q.stages, q.served = entries[:size], stages, q.served+size
	}
	return c.enqueue(q, entries)
}

func (c *cursor) sortByTime(entries []int32) {
	timeOf := func(entry int32) sqlite.Value { return c.current.rows.At(c.current.row(int(entry)), c.r.times[0]) }
	if c.merge.toward == lower { // they are then all but sorted
		slices.Reverse(entries)
	}
	slices.SortStableFunc(entries, func(a, b int32) int { return c.merge.toward.beyond(timeOf(a), timeOf(b)) })
}

// enqueue replaces a queue's rows with some entries of the current sequence.
func (c *cursor) enqueue(q *rowQueue, entries []int32) (err error) {
	c.merge.bytes -= q.bytes
	if q.cells, err = c.copyRows(entries); err != nil {
		return err
	}
	q.bytes = own(q.cells)
	return c.holdMerged(q.bytes)
}

// own gives values bytes of their own, and returns the memory that they take.
func own(cells []sqlite.Value) (bytes int) {
	for i, v := range cells {
		if v.HasBytes() {
			cells[i], bytes = v.Clone(), bytes+len(v.Bytes())
		}
	}
	return bytes + valueBytes*len(cells)
}

// copyRows returns all that the query reads of some entries of the current sequence.
func (c *cursor) copyRows(entries []int32) ([]sqlite.Value, error) {
	m, q, read := &c.merge, c.current, len(c.r.columns)
	cells, values := make([]sqlite.Value, len(entries)*m.width), make([]sqlite.Value, len(entries))
	for i, entry := range entries {
		for place := range read {
			cells[i*m.width+place] = q.rows.At(q.row(int(entry)), place)
		}
	}
	c.json.Bytes = c.json.Bytes[:0]
	for number, place := range append(slices.Clip(m.places), m.rowid) {
		if place < read || len(entries) == 0 {
			continue
		}
		if number == len(m.places) {
			number = bridge.RowID
		}
		if err := c.fill(number, entries, values); err != nil {
			return nil, err
		}
		for i, v := range values {
			cells[i*m.width+place] = v
		}
	}
	return cells, nil
}
