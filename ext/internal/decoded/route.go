package decoded

import (
	"hash/maphash"
	"math"

	"github.com/sqlite-hmm/sqlite-hmm/ext/instant"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/store"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
)

// A question is answered by walking its sequences a window at a time, or by reading each whole. The rows are the same.
// Walking takes several probes for each sequence and keeps nothing, so whole sequences are quicker where they are
// short, or where a join will come to most of their rows.
const (
	// A sequence is short up to so many rows, and a window costs as much again as reading them.
	shortRows = 128
	// Sequences are read whole if so many at the beginning are short, until one has several times a short one's rows.
	sampledSequences, severalTimes = 8, 4
	// A plain scan walks if its first sequence has more rows, or from the first one that takes more bytes.
	longRows, longBytes = 1 << 17, 24 << 20
	// The rows of a sequence may take one of so many parts of the memory limit. The rest is for their decoding.
	limitParts = 8
	// A join reads sequences whole once that would take no more than so many times what it has taken so far.
	patience = 16
	// About what a row takes in a cache, once it is decoded and indexed.
	cachedRowBytes = 150
	// What a proof takes for each row and state.
	proofBytes = 24
)

// A tab is what the windows for one question have cost so far, in rows.
type tab struct {
	asks, rows int
	whole      bool // whether its sequences are read whole from now on
}

// spending is what all of a reader's questions have cost so far, in rows.
type spending struct {
	tabs            map[uint64]*tab // by the hash of a question's name
	spent, nextLook int
	allWhole        bool // whether all sequences are read whole from now on
}

// canWalk reports whether a reader's questions may be answered by walking.
func (r *reader) canWalk() (bool, error) {
	if r.isWritten() || r.allWhole || r.needsWhole() {
		return false, nil
	}
	err := r.learnOrder()
	return err == nil && r.order.byTime, err
}

func (r *reader) learnOrder() (err error) {
	if r.order == nil {
		r.order, err = r.ordering()
	}
	return err
}

// cacheableRows returns how many fit in a cache.
func (r *reader) cacheableRows() int { return int(r.s.Space.MemoryLimit / 2 / cachedRowBytes) }

// wantsOnlyPath reports whether proofs would be much of a scan's time, as they are beside Viterbi alone.
func (r *reader) wantsOnlyPath() bool { return r.results == hmm.PathResult }

// mostWholeRows returns the length up to which a scan of all of a sequence is better not cut into pieces.
func (r *reader) mostWholeRows() int {
	if r.wantsOnlyPath() {
		return r.cacheableRows()
	}
	return min(longRows, r.cacheableRows())
}

// mostPieceRows returns how many leave room for a proof, as far as the model is known.
func (r *reader) mostPieceRows() int {
	states := 1
	if r.model != nil {
		states = r.model.States.Len()
	}
	return max(shortRows, int(r.s.Space.MemoryLimit/2)/(proofBytes*states))
}

// mayCap reports whether a stream of whole sequences can give way to walking.
func (r *reader) mayCap() bool { return r.order.byKey && !r.comesBack }

// capFor returns the bytes of a sequence at which it does.
func (r *reader) capFor(q *question, p *scanPlan, want *selection) int64 {
	most := r.s.Space.MemoryLimit / limitParts
	switch {
	case !r.begun && len(q.by) < len(r.byColumns) && (!want.isAll() || p.mayEndEarly):
		return min(most, int64(severalTimes*shortRows*valueBytes*len(r.columns)))
	case r.wantsOnlyPath():
		return most
	}
	return min(most, longBytes)
}

// isWritten reports whether the statement changes the rows, and so must keep what it has read.
func (r *reader) isWritten() bool { return r == r.snapshot || r.rewritten }

// needsWhole reports whether it is known beforehand that no window will do.
func (r *reader) needsWhole() bool {
	return r.needs&needsStart != 0 || r.results != 0 && r.modelAt < 0 && !r.forgets(r.model)
}

// forgets reports whether a window can ever stand for a whole sequence under a model. A time of several parts allows
// two rows at one instant, whose labels could then make the sequence impossible.
func (t *table) forgets(model *store.Entry) bool {
	if t.labelAt < 0 {
		return model.Forgets()
	}
	return model.ForgetsWithLabels() && (len(t.timeColumns) == 1 || !model.Params.Timed())
}

// shouldWalk returns the tab to charge the windows to, or nil if the sequences are to be read whole.
func (r *reader) shouldWalk(q *question, p *scanPlan, want *selection) (*tab, error) {
	if err := r.reviewSpending(p); r.allWhole || err != nil {
		return nil, err
	}
	r.name = q.appendName(r.name[:0])
	if r.answers[string(r.name)] != nil || q.ordered && !r.order.byKey {
		return nil, nil
	}
	if want.isAll() && !p.mayEndEarly {
		if long, err := r.beginsLong(q); !long {
			return nil, err
		}
		return new(tab), nil
	}
	t := r.tabOf(r.name)
	var err error
	switch t.asks++; {
	case t.whole, t.asks&(t.asks-1) != 0: // a look at each doubling costs no more than the windows did
	case r.begun:
		t.whole, err = r.isCheaperWhole(q, p, t)
		r.comesBack = r.comesBack || t.whole && t.asks > 1 // the cache has not seen the asks that were walked
	case len(q.by) < len(r.byColumns):
		if short, err := r.beginShort(q, want); short || err != nil {
			return nil, err
		}
	}
	if t.whole {
		return nil, err
	}
	return t, err
}

// tabOf forgets all tabs when they take too much memory, which costs only some more windows.
func (r *reader) tabOf(name []byte) *tab {
	hash := maphash.Bytes(hashSeed, name)
	if r.tabs[hash] == nil {
		if r.tabs == nil || int64(len(r.tabs)*entryBytes) > r.s.Space.MemoryLimit/limitParts {
			r.tabs = map[uint64]*tab{}
		}
		r.tabs[hash] = new(tab)
	}
	return r.tabs[hash]
}

// reviewSpending ends the probes of a join that looks rows up, once it has cost a good part of the whole source.
func (r *reader) reviewSpending(p *scanPlan) error {
	if p.step == allSteps || r.spent <= r.nextLook {
		return nil
	}
	larger, err := r.isLargerThan(min(patience*r.spent, r.cacheableRows()))
	r.allWhole, r.nextLook = !larger && err == nil, 2*r.spent
	return err
}

// isCheaperWhole weighs a question's sequences against its windows. With a range of times each later ask must go
// through all their rows again, and with an equality none need.
func (r *reader) isCheaperWhole(q *question, p *scanPlan, t *tab) (bool, error) {
	rows := patience * t.rows
	if p.step == allSteps {
		rows /= t.asks
	}
	where, err := r.where(q)
	if err != nil {
		return false, err
	}
	longer, err := r.hasRows(where, max(shortRows, min(rows, r.cacheableRows())))
	return !longer, err
}

// beginShort reports whether the first sequences are short, and any long one after them would still be walked.
func (r *reader) beginShort(q *question, want *selection) (bool, error) {
	if few, err := r.areFew(want.rowids); few || err != nil {
		return false, err
	}
	keys := r.newKeyWalk(q)
	for range sampledSequences {
		if key, err := keys.next(); key == nil {
			return true, err
		}
		if longer, err := r.hasRows(keys.condition(), shortRows); longer || err != nil {
			return false, err
		}
	}
	return r.mayCap(), nil
}

func (r *reader) beginsLong(q *question) (bool, error) {
	if r.begun {
		return false, nil
	}
	if r.src.rowid != "" {
		if spread, err := r.rowidSpread(interval{}); spread < float64(r.mostWholeRows()) {
			return false, err
		}
	}
	keys := r.newKeyWalk(q)
	if key, err := keys.next(); key == nil {
		return false, err
	}
	return r.hasRows(keys.condition(), r.mostWholeRows())
}

// wantsNearlyAll reports whether a range of times is quicker to take from the whole sequence, and that fits in memory.
func (w *walker) wantsNearlyAll() (bool, error) {
	const leastShare, fewRows, manyRows = 0.75, 2048, 4096
	r, span := w.r, w.times.span
	times := span.and(w.want.times)
	if w.merged || w.want.mayEndEarly || w.want.listed != nil || w.want.tail > 0 || w.want.times.isAll() ||
		r.results == 0 || !(lengthOf(times) >= leastShare*lengthOf(span)) {
		return false, nil
	}
	// One stray time can stretch a range, so the rows are counted too.
	if _, many, err := w.seek(times, upper, manyRows); !many {
		return false, err
	}
	for _, end := range [...]side{lower, upper} {
		if _, many, err := w.seek(interval{}.past(end, times[end].value), end, fewRows); many || err != nil {
			return false, err
		}
	}
	long, err := r.isLargerThan(r.mostWholeRows())
	if long && err == nil {
		long, err = r.hasRows(w.where, r.mostWholeRows())
	}
	return !long, err
}

// lengthOf returns the time between two bounds, or NaN if one is neither a number nor a date.
func lengthOf(times interval) float64 {
	place := func(v sqlite.Value) float64 {
		if v.IsNumber() {
			return v.Float()
		}
		if at, ok := instant.Parse(v.Text()); ok {
			return float64(at.Seconds)
		}
		return math.NaN()
	}
	return place(times[upper].value) - place(times[lower].value)
}
