package decoded

import (
	"slices"
	"sort"
	"time"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
)

// A walker goes through the wanted rows of one sequence in the order of the index, a piece at a time. It reads each
// piece within a window that is proven to decode as the whole sequence does, or else it reads the whole.
type walker struct {
	r      *reader
	where  condition
	want   selection
	toward side
	merged bool // whether its rows are wanted in the order of the index, and not in that of time
	cost   *tab

	surveyed bool
	times    survey
	stages   []stage // those still to come
	size     int     // the rows of the next piece
	margins  [2]int  // the rows on each side of it

	proofRows float64 // that could have been decoded in the time of the latest piece's proofs
	leastRows int     // that the sequence is known to have
	rowsLeft  int     // that are known to be wanted still; they are counted only where windows are costly
	failure   error   // of a probe during a proof
}

// A stage is some of a sequence's rows, by their first column of time.
type stage struct {
	kind  stageKind
	times interval
}

type stageKind int

const (
	inWindows    stageKind = iota
	inWhole                // the rows of the whole sequence that have those times
	strayTimes             // which are all invalid
	missingTimes           // NULL
)

// Under a LIMIT pieces begin small and double, until their probes and margins cost next to nothing.
// A merge of many sequences takes few rows from each.
const firstPiece, firstMergedPiece, largestPiece = 64, 4, 1 << 14

// Most chains forget within the first margin, and nearly all the others within a few times that.
// Viterbi's scores come to be equal, while probabilities only draw near to each other, and so take longer.
const firstPathMargin, firstMargin, marginGrowth = 32, 56, 3

func wider(margin int) int { return max(firstMargin, marginGrowth*margin) }

func (r *reader) newWalker(where condition, want selection, cost *tab) *walker {
	w := &walker{r: r, where: where, want: want, toward: upper, cost: cost, size: largestPiece}
	if want.mayEndEarly || want.listed != nil {
		w.size = max(firstPiece, want.rows)
	}
	margin := firstMargin + r.moreMargin
	if r.results&^hmm.PathResult == 0 {
		margin = firstPathMargin + r.moreMargin
	}
	if r.results != 0 || r.skips {
		w.margins[lower] = margin
	}
	if r.results&seesLater != 0 {
		w.margins[upper] = margin
	}
	return w
}

// learnMargin moves the first margin of later walks toward one that does for all but a few in a hundred.
func (r *reader) learnMargin(enough bool) {
	const growth, most = 16, trustedMargin / 2
	if enough {
		r.moreMargin = max(0, r.moreMargin-1)
	} else {
		r.moreMargin = min(most, r.moreMargin+growth)
	}
}

// seek returns a time of the sequence, as [reader.seek] does.
func (w *walker) seek(in interval, toward side, skip int) (sqlite.Value, bool, error) {
	return w.r.seek(w.r.time, w.where.within(w.r.time, in), toward, skip)
}

// begin surveys the sequence and lists its stages, unless it has.
func (w *walker) begin() (err error) {
	if w.surveyed {
		return nil
	}
	w.surveyed = true
	if w.times, err = w.survey(); err != nil || w.times.all.isAll() {
		return err
	}
	s, wanted := &w.times, w.want.times
	if s.kind == unordered || w.r.needsWhole() {
		w.stages = []stage{{kind: inWhole}}
		return nil
	}
	add := func(kind stageKind, times interval) {
		if times = times.and(wanted); !times.isEmpty() && (w.want.tail == 0 || kind == inWindows) {
			w.stages = append(w.stages, stage{kind, times})
		}
	}
	if s.all[lower].value.Type == sqlite.Null && wanted.isAll() {
		add(missingTimes, interval{})
	}
	if s.hasStrays(lower) {
		add(strayTimes, interval{}.past(lower, s.span[lower].value))
	}
	kind := inWindows
	if whole, err := w.wantsNearlyAll(); err != nil {
		return err
	} else if whole {
		kind = inWhole
	}
	add(kind, s.span)
	if s.hasStrays(upper) {
		add(strayTimes, interval{}.past(upper, s.span[upper].value))
	}
	if w.toward == lower {
		slices.Reverse(w.stages)
	}
	return nil
}

// next reads the next piece into q, and returns its wanted entries. There may be none, even before the end.
func (w *walker) next(q *sourceSequence, picked []int32) (_ []int32, more bool, err error) {
	if err := w.begin(); err != nil || len(w.stages) == 0 {
		return picked[:0], false, err
	}
	now, where := w.stages[0], w.where
	switch now.kind {
	case inWindows:
		return w.nextWindow(q, picked)
	case missingTimes:
		where = where.and(w.r.time + " IS NULL")
	case strayTimes:
		where = where.within(w.r.time, now.times)
	}
	w.stages = w.stages[1:]
	if err := w.read(q, where, extent{}); err != nil {
		return nil, false, err
	}
	return w.pick(q, now.times, picked), true, nil
}

func (w *walker) nextWindow(q *sourceSequence, picked []int32) (_ []int32, more bool, err error) {
	rest := &w.stages[0].times
	piece, last, err := w.cut(*rest)
	if err != nil {
		return nil, false, err
	}
	picked, proven, err := w.readProven(q, piece, picked)
	if w.times.kind == dates { // whose margins are whole days
		w.size = max(w.size, q.rows.Len()-len(picked))
	}
	switch {
	case err != nil:
		return nil, false, err
	case !proven:
		w.stages[0].kind = inWhole
		return picked[:0], true, nil
	case !last && w.isOvertaken(q, piece):
		w.size *= 2
		return picked[:0], true, nil
	case last:
		w.stages = w.stages[1:]
	default:
		*rest = rest.past(w.toward, piece[w.toward].value)
	}
	return picked, true, nil
}

// isOvertaken reports whether a row of a later piece comes earlier in time than one of this piece, as zones allow.
func (w *walker) isOvertaken(q *sourceSequence, piece interval) bool {
	if w.times.kind != dates || w.merged || w.want.listed != nil {
		return false
	}
	later := w.stages[0].times.past(upper, piece[upper].value)
	for t := range q.hi {
		if later.contains(q.rows.At(q.rows.Row(t), w.r.times[0])) {
			return true
		}
	}
	return false
}

// cut returns the next piece of the times that are left, and whether it is the last.
func (w *walker) cut(rest interval) (piece interval, last bool, err error) {
	near, far := w.toward.other(), w.toward
	listed := valuesIn(w.want.listed, rest)
	if len(listed) > 0 {
		rest = closed(listed[0], listed[len(listed)-1])
	}
	// A window that must reach the end would otherwise be read again for each piece.
	if w.want.tail > 0 || w.r.needs&needsEnd != 0 && far == upper || compare(rest[near].value, rest[far].value) == 0 {
		return rest, true, nil
	}
	size := max(w.size, w.margins[lower], w.margins[upper], min(wholeProofs*int(w.proofRows), w.r.mostWholeRows()))
	edge, found, err := w.seek(rest, far, min(size, w.r.mostPieceRows()))
	if !found {
		return rest, true, err
	}
	if w.times.kind == dates && !w.merged { // no way of spelling a time of day reaches across the end of its date
		edge = sqlite.TextValue(edge.Text()[:min(len(edge.Text()), len(time.DateOnly))] + "~")
	}
	piece = rest.narrowed(far, bound{value: edge})
	if listed = valuesIn(listed, piece); len(listed) > 0 {
		piece = closed(listed[0], listed[len(listed)-1])
	}
	if len(listed) != 1 && (w.size < largestPiece || w.r.needs&needsEnd != 0) {
		w.size *= 2
	}
	return piece, compare(piece[far].value, rest[far].value) == 0, nil
}

// valuesIn returns those of some sorted values that are in an interval.
func valuesIn(values []sqlite.Value, in interval) []sqlite.Value {
	values = values[sort.Search(len(values), func(i int) bool { return in.reaches(lower, values[i]) }):]
	return values[:sort.Search(len(values), func(i int) bool { return !in.reaches(upper, values[i]) })]
}

// pick returns the wanted entries among those with some times.
func (w *walker) pick(q *sourceSequence, times interval, picked []int32) []int32 {
	r, first, end := w.r, 0, q.entries()
	if w.want.tail > 0 {
		first, end = max(0, q.rows.Steps()-w.want.tail), q.rows.Steps()
	}
	timeOf := func(entry int) sqlite.Value { return q.rows.At(q.row(entry), r.times[0]) }
	if w.times.kind == numbers && end == q.rows.Steps() { // which are in order
		first = max(first, sort.Search(end, func(t int) bool { return times.reaches(lower, timeOf(t)) }))
		end, times = sort.Search(end, func(t int) bool { return !times.reaches(upper, timeOf(t)) }), interval{}
	}
	picked = slices.Grow(picked[:0], max(0, end-first))
	anyTime, anyRowid, rowid := times.isAll(), w.want.rowids.isAll(), r.places[len(r.src.columns)]
	for entry := first; entry < end; entry++ {
		if (anyTime || times.contains(timeOf(entry))) &&
			(anyRowid || w.want.rowids.contains(q.rows.At(q.row(entry), rowid))) {
			picked = append(picked, int32(entry))
		}
	}
	return picked
}
