package decoded

import (
	"cmp"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
)

// appendName appends bytes that tell a question from all others.
func (q *question) appendName(name []byte) []byte {
	for i, l := range q.by {
		for _, v := range q.classes[i] {
			name = appendValue(append(name, byte(l.place), bit(l.anyCollation)), v)
		}
	}
	for _, in := range q.bounds {
		for _, b := range in {
			name = appendValue(append(name, bit(b.strict)), b.value)
		}
	}
	return append(name, bit(q.ordered))
}

func bit(on bool) byte {
	if on {
		return 1
	}
	return 0
}

// find returns the first sequences that a question asks for and, unless those are all, a stream of the rest.
func (r *reader) find(q *question) ([]*sourceSequence, *stream, error) {
	if err := r.makeRoom(); err != nil {
		return nil, nil, err
	}
	r.name = q.appendName(r.name[:0])
	if a := r.answers[string(r.name)]; a != nil {
		r.served = true
		return a.sequences, nil, nil
	}
	wider, err := r.widen(q)
	if err != nil {
		return nil, nil, err
	}
	if wider != nil {
		r.comesBack = true
		a, rest, err := r.answer(wider)
		if err != nil {
			return nil, nil, err
		}
		if rest == nil {
			found, err := r.narrow(a, q)
			return found, nil, err
		}
		r.tooWide = true
		r.clear()
	}
	a, rest, err := r.answer(q)
	if err != nil {
		return nil, nil, err
	}
	return a.sequences, rest, nil
}

// A lookup that no index serves reads all that the indexed ones leave. So after a few, all that is kept.
const mostUnindexedLookups = 2

// widen returns a question whose answer will serve this one and others, or nil.
func (r *reader) widen(q *question) (*question, error) {
	switch {
	case len(q.by) == 0 || r.tooWide:
		return nil, nil
	case r == r.snapshot:
		return &question{ordered: true}, nil
	case len(r.asked) < mostUnindexedLookups:
		return nil, nil
	}
	indexed, err := r.indexedLookups(q.by)
	if err != nil || len(indexed) == len(q.by) {
		return nil, err
	}
	wider := &question{ordered: q.ordered}
	for _, i := range indexed {
		wider.by, wider.classes = append(wider.by, q.by[i]), append(wider.classes, q.classes[i])
	}
	return wider, nil
}

// narrow picks the sequences that a question asks for from the answer to a wider one.
func (r *reader) narrow(a *answer, q *question) ([]*sourceSequence, error) {
	samePlace := func(a, b lookup) bool { return a.place == b.place }
	if !slices.ContainsFunc(a.folded, func(by []lookup) bool { return slices.EqualFunc(by, q.by, samePlace) }) {
		if a.folded = append(a.folded, q.by); a.byFolds == nil {
			a.byFolds = map[string][]*sourceSequence{}
		}
		for _, found := range a.sequences {
			folds, err := r.foldsOf(found, q.by)
			if err = cmp.Or(err, r.s.Meter.AddValues(len(q.by))); err != nil {
				return nil, err
			}
			a.byFolds[folds] = append(a.byFolds[folds], found)
		}
		r.bytes += entryBytes * len(a.sequences)
	}
	folds, err := r.folds(q.by, func(i int) sqlite.Value { return q.classes[i][0] })
	return a.byFolds[folds], err
}

// answer takes one from the cache, or reads it. Where it does not fit, it returns a beginning and a stream.
func (r *reader) answer(q *question) (*answer, *stream, error) {
	r.name = q.appendName(r.name[:0])
	if a := r.answers[string(r.name)]; a != nil {
		return a, nil, nil
	}
	if r == r.snapshot && r.begun {
		return nil, nil, r.errNoSnapshot()
	}
	if r.bytes > r.budget() { // the one sequence that makeRoom has spared
		r.clear()
	}
	a, again := &answer{}, r.ask(r.name)
	st, err := r.newStream(q)
	if err != nil {
		return nil, nil, err
	}
	if st.again = again; !r.isWorthKeeping(q) {
		return a, st, nil
	}
	// The other half of the budget is for what will be worked out from the rows.
	for bytes := 0; len(a.sequences) < 2 || bytes <= r.budget()/2; {
		next := r.newSequence()
		if found, err := st.next(next, true); err != nil {
			if r.recycle(next.buffer); st.long != nil {
				break
			}
			return nil, nil, err
		} else if !found {
			r.recycle(next.buffer)
			r.keepAnswer(r.name, a)
			return a, nil, nil
		}
		bytes += next.bytes
		a.sequences = append(a.sequences, r.keep(next))
	}
	return a, st, nil
}

// appendStepsAt appends the steps of a sorted sequence whose time may equal a value.
func (r *reader) appendStepsAt(steps []int32, q *sourceSequence, time sqlite.Value) (_ []int32, err error) {
	if q.times.Keys == nil {
		if err := r.indexTimes(q); err != nil {
			return nil, err
		}
	}
	if time, err = r.s.fold(time); err != nil {
		return nil, err
	}
	for t := q.times.Find(time); t >= 0; t = q.times.After(t) {
		steps = append(steps, int32(t))
	}
	return steps, nil
}

func (r *reader) indexTimes(q *sourceSequence) error {
	before := q.bytes
	if err := r.s.Reserve(&q.bytes, 24*q.entries()); err != nil {
		return err
	}
	keys := make([]sqlite.Value, q.entries())
	for t := range keys {
		var err error
		keys[t], err = r.s.fold(q.rows.At(q.row(t), r.times[0]))
		if err = cmp.Or(err, r.s.Meter.AddValues(1)); err != nil {
			return err
		}
	}
	q.times.Keys = keys
	err := r.s.BuildIndex(&q.bytes, &q.times)
	r.bytes += q.bytes - before
	return err
}

// findRow returns the sequence and the step of a rowid. The sequence is nil if there is no such row.
func (r *reader) findRow(id int64) (rowStep, error) {
	err := r.makeRoom()
	if found, known := r.byRowid[id]; known || err != nil {
		return found, err
	}
	sequences, err := r.sequencesWith(id)
	for i := 0; i < len(sequences) && err == nil; i++ {
		err = r.addRowids(sequences[i])
	}
	return r.byRowid[id], err
}

// sequencesWith returns some sequences, of which one has a rowid if any does.
func (r *reader) sequencesWith(id int64) ([]*sourceSequence, error) {
	q := &question{ordered: r == r.snapshot}
	if r != r.snapshot && len(r.byColumns) > 0 {
		key, _, err := r.locate(sqlite.IntValue(id))
		if key == nil {
			return nil, err
		}
		q = questionOf(key)
	}
	found, rest, err := r.find(q)
	for rest != nil && err == nil && r != r.snapshot { // other spellings of the key have filled the cache
		next, more := r.newSequence(), false
		if more, err = rest.next(next, true); !more {
			r.recycle(next.buffer)
			return found, err
		}
		found = append(found, r.keep(next))
	}
	if rest != nil && err == nil {
		return nil, r.errNoSnapshot()
	}
	return found, err
}

func (r *reader) addRowids(q *sourceSequence) error {
	if err := r.sort(q); err != nil || q.inRowids {
		return err
	}
	const rowidBytes = 48
	r.bytes += rowidBytes * q.entries()
	if err := r.s.Reserve(&q.bytes, rowidBytes*q.entries()); err != nil {
		return err
	}
	if r.byRowid == nil {
		r.byRowid = make(map[int64]rowStep, q.entries())
	}
	q.inRowids = true
	for t := range q.entries() {
		r.byRowid[q.rows.At(q.row(t), r.places[len(r.src.columns)]).Int()] = rowStep{q, t}
		if err := r.s.Meter.AddValues(1); err != nil {
			return err
		}
	}
	return nil
}
