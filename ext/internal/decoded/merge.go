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
	queues []*rowQueue // a heap
	toward side
	places []int // of the table's columns in a row
	rowid  int
	width  int
	bytes  int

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
	for i := range addedColumns {
		if m.places = append(m.places, -1); r.uses(len(r.src.columns) + i) {
			m.places[len(m.places)-1] = m.width
			m.width++
		}
	}
	if m.rowid < 0 {
		m.rowid = m.width
		m.width++
	}
	if r.isWritten() {
		return c.mergeWhole()
	}
	if r.order == nil {
		if r.order, err = r.findOrdering(); err != nil {
			return err
		}
	}
	for c.left && err == nil {
		c.nextQuestion()
		err = c.mergeQuestion()
	}
	r.begun = true
	return err
}

func (c *cursor) mergeQuestion() error {
	m := &c.merge
	walkers, err := c.r.walkers(&c.question, c.want, new(tab), nil)
	for err == nil {
		var w *walker
		if w, err = walkers(); w == nil {
			break
		}
		if w.toward, w.merged = m.toward, true; len(c.plan.by) < len(c.t.byColumns) {
			w.size = firstMergedPiece
		}
		q, found := &rowQueue{walker: w}, false
		if q.time, found, err = w.seek(interval{}, m.toward, 0); found {
			heap.Push(m, q)
			err = c.holdMerged(walkerBytes)
		}
	}
	return err
}

// mergeWhole copies all the rows that a scan of whole sequences gives.
func (c *cursor) mergeWhole() error {
	for !c.isDone() {
		if err := c.advance(); err != nil {
			return err
		}
		if c.next == c.end {
			continue
		}
		q, entries := &rowQueue{walker: &walker{surveyed: true}}, c.nextEntries(c.end-c.next)
		c.sortByTime(entries)
		if err := c.enqueue(q, entries); err != nil {
			return err
		}
		q.time = q.cells[c.r.times[0]]
		heap.Push(&c.merge, q)
	}
	return nil
}

func (c *cursor) holdMerged(bytes int) error {
	c.merge.bytes += bytes
	return hmm.CheckMemory(float64(c.merge.bytes), c.t.s.Space.MemoryLimit)
}

// nextMerged ends a batch before it would read more, since the query may have all its rows by then.
func (c *cursor) nextMerged(b *bridge.Batch) error {
	m, time := &c.merge, c.r.times[0]
	for m.cells = m.cells[:0]; len(m.queues) > 0 && len(b.Rows) < cap(b.Rows); {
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
	if m.source == nil {
		m.source = bridge.NewBuffer()
	}
	b.Source, b.Width, b.Places, b.RowID, b.Last = m.source, m.width, m.places, m.rowid, len(m.queues) == 0
	return m.source.Set(m.cells)
}

// A whole sequence is read again for each piece, so it is cut into few.
const wholePieces = 8

// refill copies the rows of a queue's next piece.
func (c *cursor) refill(q *rowQueue) (more bool, err error) {
	if err := q.begin(); err != nil {
		return false, err
	}
	stages := q.stages
	whole := len(stages) > 0 && stages[0].kind == inWhole
	if more, err = c.readPiece(q.walker); !more {
		return false, err
	}
	entries := c.picked
	c.sortByTime(entries)
	if whole {
		size := max(largestPiece/wholePieces, len(entries)/wholePieces)
		if entries = entries[min(q.served, len(entries)):]; len(entries) > size {
			entries, q.stages, q.served = entries[:size], stages, q.served+size
		}
	}
	return true, c.enqueue(q, entries)
}

func (c *cursor) sortByTime(entries []int32) {
	timeOf := func(entry int32) sqlite.Value { return c.current.rows.At(c.current.row(int(entry)), c.r.times[0]) }
	slices.SortStableFunc(entries, func(a, b int32) int { return c.merge.toward.beyond(timeOf(a), timeOf(b)) })
}

// enqueue replaces a queue's rows with some entries of the current sequence.
func (c *cursor) enqueue(q *rowQueue, entries []int32) (err error) {
	c.merge.bytes -= q.bytes
	if q.cells, err = c.copyRows(entries); err != nil {
		return err
	}
	q.bytes = valueBytes * len(q.cells)
	for i, v := range q.cells {
		if v.HasBytes() {
			q.cells[i], q.bytes = v.Clone(), q.bytes+len(v.Bytes())
		}
	}
	return c.holdMerged(q.bytes)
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
