package decoded

import (
	"cmp"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/bridge"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
)

// A ranking gives rows in order of time where their sequences cannot each have a queue. It makes an ordinary scan and
// keeps the first rows that it has room for. If the query wants more than those, it scans again for the next ones.
type ranking struct {
	toward side
	rows   []rankedRow
	room   int   // in bytes
	served *rank // the last of the earlier scans
	cutoff *rank // the last of this scan, if it has dropped any rows
}

type rank struct {
	time  sqlite.Value
	rowid int64
}

type rankedRow struct {
	rank
	cells []sqlite.Value
	bytes int
}

const (
	firstRoom      = 1 << 18 // which does for most LIMITs, and is quick to sort
	rankedAtOnce   = 256     // rows
	rankedRowBytes = 64
)

func (k *ranking) compare(a, b rank) int {
	return cmp.Or(k.toward.beyond(a.time, b.time), cmp.Compare(a.rowid, b.rowid))
}

func (k *ranking) admits(row rank) bool {
	return (k.cutoff == nil || k.compare(row, *k.cutoff) <= 0) && (k.served == nil || k.compare(row, *k.served) > 0)
}

func (k *ranking) sort() {
	slices.SortFunc(k.rows, func(a, b rankedRow) int { return k.compare(a.rank, b.rank) })
}

// halve drops the rows beyond half the room, and returns the bytes of the others.
func (k *ranking) halve() (bytes int) {
	k.sort()
	kept := 0
	for ; kept == 0 || kept < len(k.rows) && bytes < k.room/2; kept++ {
		bytes += k.rows[kept].bytes
	}
	last := k.rows[kept-1].rank
	k.rows, k.cutoff = slices.Delete(k.rows, kept, len(k.rows)), &last
	return bytes
}

// rankRows makes the next scan.
func (c *cursor) rankRows() error {
	m := &c.merge
	k := &ranking{toward: m.toward, room: c.mergeBudget()}
	if m.ranking != nil {
		k.served = m.ranking.cutoff
	} else {
		k.room = min(k.room, firstRoom)
	}
	m.ranking, m.bytes, c.left = k, 0, m.asks
	clear(c.choice)
	for !c.isDone() {
		if err := c.advance(); err != nil {
			return err
		}
		entries := c.nextEntries(c.end - c.next)
		if k.toward == lower { // so that the cutoff soon spares the others
			slices.Reverse(entries)
		}
		for some := range slices.Chunk(entries, rankedAtOnce) {
			if err := c.rankEntries(some); err != nil {
				return err
			}
		}
	}
	k.sort()
	return c.r.takeSnapshot()
}

// mayRank reports whether an entry of the current sequence may be among this scan's rows.
func (c *cursor) mayRank(entry int) bool {
	r, q := c.r, c.current
	row := q.row(entry)
	time := q.rows.At(row, r.times[0])
	switch {
	case !c.want.times.contains(time) && (time.IsNumber() || time.IsText() && beginsWithMonth(time.Text())):
		return false // whereas SQLite may take other text for a number
	case r.src.rowid == "":
		return c.merge.ranking.admits(rank{time, r.hashOf(q, entry)})
	}
	return c.merge.ranking.admits(rank{time, q.rows.At(row, c.merge.rowid).Int()})
}

func (c *cursor) rankEntries(entries []int32) error {
	r, m, k := c.r, &c.merge, c.merge.ranking
	entries = slices.DeleteFunc(entries, func(entry int32) bool { return !c.mayRank(int(entry)) })
	if len(entries) == 0 {
		return r.s.Meter.AddValues(1)
	}
	all, err := c.copyRows(entries)
	if err != nil {
		return err
	}
	for cells := range slices.Chunk(all, m.width) {
		cells = slices.Clone(cells) // or one row would hold the memory of all
		bytes := rankedRowBytes + own(cells)
		k.rows = append(k.rows, rankedRow{rank{cells[r.times[0]], cells[m.rowid].Int()}, cells, bytes})
		m.bytes += bytes
	}
	if m.bytes > k.room {
		m.bytes = k.halve()
	}
	return r.s.Meter.AddValues(len(all))
}

func (c *cursor) takeRanked(b *bridge.Batch) error {
	m := &c.merge
	if len(m.ranking.rows) == 0 && m.ranking.cutoff != nil {
		if err := c.rankRows(); err != nil {
			return err
		}
	}
	k := m.ranking
	for ; len(k.rows) > 0 && len(b.Rows) < cap(b.Rows); k.rows = k.rows[1:] {
		m.cells, b.Rows = append(m.cells, k.rows[0].cells...), append(b.Rows, int32(len(b.Rows)))
	}
	b.Last = len(k.rows) == 0 && k.cutoff == nil
	return nil
}
