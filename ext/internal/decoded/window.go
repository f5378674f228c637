package decoded

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
	"sort"

	"github.com/sqlite-hmm/sqlite-hmm/ext/instant"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sequence"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
)

// An extent says how far some rows of a sequence go. The zero value is all the way.
type extent struct {
	open [2]bool // whether there may be other steps before them, and after them
	// On an open side, every row up to this instant is there. Beyond it some are, and others are not.
	complete [2]float64
}

var doubtOn = [...]hmm.Doubt{lower: hmm.DoubtEarlier, upper: hmm.DoubtLater}

// A margin beyond trustedMargin is tried only in a sequence that has wholeMargins times its rows. Likewise for the
// rows that could be decoded in the time of a piece's proofs. So a chain that is slow to forget, or whose proofs are
// costly, takes little longer than the whole sequence would.
const (
	trustedMargin, wholeMargins = 512, 16
	trustedProofs, wholeProofs  = 2048, 3
)

// isLongerThan reports whether the sequence has more than so many rows.
func (w *walker) isLongerThan(rows int) (bool, error) {
	if rows <= w.leastRows {
		return true, nil
	}
	longer, err := w.r.hasRows(w.where, rows)
	if longer {
		w.leastRows = rows
	}
	return longer, err
}

// affords is that of an [hmm.Window]. It looks at each doubling.
func (w *walker) affords(rows float64) (longer bool) {
	w.spend(int(rows))
	proofs := 0
	if w.proofRows += rows; w.proofRows > trustedProofs {
		proofs = 1 << (bits.Len(uint(w.proofRows)) - 1)
	}
	rest, err := w.costOfRest(proofs)
	least := max(wholeProofs*proofs, min(rest, w.r.mostWholeRows()))
	if longer = least <= trustedProofs; !longer && err == nil {
		longer, err = w.isLongerThan(least)
	}
	w.failure = cmp.Or(w.failure, err)
	return longer && err == nil
}

// costOfRest returns that of the windows still to come, in rows, if each one's margins take so many to prove.
// It is 0 if they cost little more than their rows, or if the walk may never come to them.
func (w *walker) costOfRest(proofs int) (rows int, err error) {
	perRow := w.r.model.WindowCost(w.r.results)
	if proofs == 0 && perRow == 1 || w.merged || w.want.mayEndEarly || w.want.listed != nil || w.want.tail > 0 {
		return 0, nil
	}
	if w.rowsLeft <= 0 {
		w.rowsLeft, err = w.r.countRows(w.where.within(w.r.time, w.stages[0].times), w.r.mostWholeRows())
	}
	laterSize := max(w.size, wholeProofs*proofs)
	laterPieces := (max(0, w.rowsLeft-w.size) + laterSize - 1) / laterSize
	return perRow*w.rowsLeft + (1+laterPieces)*proofs, err
}

// readProven reads a piece with margins, and widens those until nothing beyond them can matter.
// It reports false if the whole sequence must be read.
func (w *walker) readProven(q *sourceSequence, piece interval, picked []int32) (_ []int32, proven bool, err error) {
	for w.proofRows = 0; ; {
		var doubt hmm.Doubt
		if picked, doubt, err = w.readWindow(q, piece, picked); err != nil || doubt&hmm.DoubtAlways != 0 {
			return picked, false, err
		}
		if w.r.learnMargin(doubt == 0); doubt == 0 {
			w.rowsLeft -= len(picked)
			return picked, true, nil
		}
		for end := range w.margins {
			if doubt&doubtOn[end] != 0 {
				w.margins[end] = wider(w.margins[end])
			}
		}
		if margin := max(w.margins[lower], w.margins[upper]); margin > trustedMargin {
			if long, err := w.isLongerThan(wholeMargins * margin); !long {
				return picked, false, err
			}
		}
	}
}

func (w *walker) readWindow(q *sourceSequence, piece interval, picked []int32) (_ []int32, _ hmm.Doubt, err error) {
	r, window, reach := w.r, w.times.span, extent{}
	for _, end := range [...]side{lower, upper} {
		var b bound
		var ok bool
		if b, reach.complete[end], ok, err = w.edge(piece, end); !ok {
			return picked, doubtOn[end], err
		}
		if own := (interval{}.narrowed(end, b)); !own.reaches(end, window[end].value) {
			window[end], reach.open[end] = b, true
		}
	}
	if err := w.read(q, w.where.within(r.time, window), reach); err != nil {
		return nil, 0, err
	}
	if doubt := w.trim(q, piece); doubt != 0 {
		return picked, doubt, nil
	}
	picked = w.pick(q, piece, picked)
	steps := picked[:sort.Search(len(picked), func(i int) bool { return int(picked[i]) >= q.rows.Steps() })]
	if q.lo, q.hi = 0, 0; len(steps) > 0 {
		q.lo, q.hi = int(steps[0]), int(steps[len(steps)-1])+1
	}
	q.margins, q.affords = w.margins, w.affords
	doubt, err := r.prove(q)
	if doubt == 0 && r.results != 0 && q.lo < q.hi && q.open != [2]bool{} {
		r.s.Windows++
	}
	return picked, doubt, cmp.Or(w.failure, err)
}

// spend charges as much as reading some rows costs.
func (w *walker) spend(rows int) {
	w.cost.rows += rows
	w.r.spent += rows
}

// edge returns the bound of the window on one side of a piece, which is none if the margin reaches the sequence's end.
// It reports false if the margin ends at a row whose time is invalid.
func (w *walker) edge(piece interval, end side) (_ bound, complete float64, ok bool, err error) {
	span, margin, from := w.times.span, w.margins[end], piece[end].value
	switch tail := w.want.tail; {
	case end == upper && (tail > 0 || w.r.needs&needsEnd != 0):
		return bound{}, 0, true, nil
	case tail > 0:
		margin, from = margin+tail-1, span[upper].value
	case compare(from, span[end].value) == 0:
		return bound{}, 0, true, nil
	}
	v, found, err := w.seek(span.narrowed(end.other(), bound{value: from}), end, margin)
	if !found || w.times.kind == numbers {
		if !found {
			v = sqlite.Value{}
		}
		return bound{value: v}, math.Inf(int(2*end - 1)), err == nil, err
	}
	at, ok := instant.Parse(v.Text())
	b, complete := dateBound(end, at.Seconds)
	return b, complete, ok, nil
}

// read replaces q with the rows where a condition holds, in order.
func (w *walker) read(q *sourceSequence, where condition, reach extent) error {
	r := w.r
	scan, err := r.start(r.columns, nil, r.from(where), where.args)
	if err != nil {
		return err
	}
	_, err = r.step(scan, q.buffer, r.s.Space.MemoryLimit)
	*q = sourceSequence{buffer: q.buffer, rows: sequence.Rows{Rows: q.buffer.Rows(len(r.columns))}, extent: reach}
	if err = cmp.Or(r.s.Reserve(&q.bytes, sequenceBytes+q.buffer.Size()), err); err != nil {
		return err
	}
	w.spend(shortRows + q.rows.Len())
	return r.sort(q)
}

// trim drops the rows of a window that may have unread ones among them, and doubts it if any of those is wanted.
func (w *walker) trim(q *sourceSequence, piece interval) (doubt hmm.Doubt) {
	r, rows := w.r, &q.rows
	if q.open == [2]bool{} {
		return 0
	}
	// Unless the second part of time is the rowid, some other row may have a time of day in it, and these then lack one.
	if q.unscreened || r.skips && w.times.kind == dates && !rows.HasJoinedTimes() &&
		len(r.times) > 1 && r.times[1] != r.places[len(r.src.columns)] {
		return hmm.DoubtAlways
	}
	instantOf := func(t int) float64 {
		seconds, _ := rows.Instant(rows.Row(t))
		return seconds
	}
	from, to, steps := math.Inf(-1), math.Inf(1), rows.Steps()
	if q.open[lower] {
		from = q.complete[lower]
	}
	if q.open[upper] {
		to = q.complete[upper]
	}
	lo := sort.Search(steps, func(t int) bool { return instantOf(t) >= from })
	if q.open[lower] && r.skips { // whether the first row is kept depends on the one before it
		if lo == steps {
			return hmm.DoubtEarlier
		}
		from = math.Nextafter(instantOf(lo), math.Inf(1))
		lo = sort.Search(steps, func(t int) bool { return instantOf(t) >= from })
	}
	hi := max(lo, sort.Search(steps, func(t int) bool { return instantOf(t) > to }))
	drop := func(row int) bool {
		seconds, valid := rows.Instant(row)
		outside := valid && (seconds < from || seconds > to)
		if outside && w.want.tail == 0 && piece.contains(rows.At(row, r.times[0])) {
			doubt |= doubtOn[bit(seconds > to)]
		}
		return outside
	}
	for _, dropped := range [...][2]int{{0, lo}, {hi, steps}} {
		for t := dropped[0]; t < dropped[1]; t++ {
			drop(rows.Row(t))
		}
	}
	q.leftOut = slices.DeleteFunc(q.leftOut, func(e sequence.RowError) bool { return drop(e.Row) })
	if q.rows = rows.Slice(lo, hi); q.open[lower] && hi-lo < w.want.tail {
		doubt |= hmm.DoubtEarlier
	}
	return doubt
}
