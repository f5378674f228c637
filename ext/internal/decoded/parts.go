package decoded

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/document"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sequence"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/steps"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
)

// A part is one model's decoding of the steps that have it, with as many others around them as can matter.
type part struct {
	steps.Decoding
	values   []int                     // the places of its channels and inputs
	lo, hi   int                       // the first of its own steps, and the end of them
	first    int                       // the step at which the decoding begins
	problems map[int]sequence.RowError // by row, where bad values count as missing
}

func (p *part) placeOf(channel int) int { return p.values[min(max(channel, 0), len(p.values)-1)] }

// partAt returns that of an entry, or nil if it has no model or is left out.
func (q *sourceSequence) partAt(entry int) *part {
	switch {
	case entry >= q.hi || len(q.parts) == 0:
		return nil
	case q.partOf != nil:
		return q.partOf[entry]
	}
	return q.parts[0]
}

// prove returns why the wanted steps of a window may not come out as they do in the whole sequence.
func (r *reader) prove(q *sourceSequence) (doubt hmm.Doubt, err error) {
	if r.results == 0 || q.lo == q.hi {
		return 0, nil
	}
	wanted := q.lo
	if r.needs&needsRun != 0 { // which may begin in the nearer half of the margin
		q.lo = wanted / 2 * int(bit(q.open[lower]))
	}
	if doubt, err = r.parse(q); doubt != 0 || err != nil || r.needs&needsRun == 0 || !q.open[lower] {
		return doubt, err
	}
	if err := r.findRuns(q); err != nil || q.partAt(wanted) == nil || int(q.runs[wanted].First) > q.lo {
		return 0, err
	}
	return hmm.DoubtEarlier, nil
}

// parse reads the steps for each model of the wanted ones. There is no doubt of a whole sequence.
func (r *reader) parse(q *sourceSequence) (doubt hmm.Doubt, err error) {
	if q.parsed {
		return 0, nil
	}
	if err := r.findParts(q); err != nil {
		return 0, r.inRow(q, nil, err)
	}
	for _, p := range q.parts {
		more, err := r.readPart(q, p)
		if doubt |= more; err != nil {
			return 0, r.inRow(q, p, err)
		}
		if err := r.hold(q, p.Bytes); err != nil {
			return 0, err
		}
	}
	q.parsed = true
	return doubt, nil
}

func (r *reader) findParts(q *sourceSequence) error {
	q.parts, q.partOf = nil, nil
	if r.modelAt < 0 && q.lo < q.hi {
		q.parts = []*part{{Decoding: steps.Decoding{Model: r.model, Level: r.level}, values: r.values, lo: q.lo, hi: q.hi}}
		return nil
	}
	for lo := q.lo; lo < q.hi; {
		place, hi := r.places[r.modelAt], lo+1
		name := q.rows.At(q.rows.Row(lo), place)
		for hi < q.hi && q.rows.At(q.rows.Row(hi), place).Equal(name) {
			hi++
		}
		p, err := r.partFor(q, name, lo)
		if err != nil {
			return &sequence.RowError{Row: q.rows.Row(lo), Column: place, Err: err}
		}
		if p != nil {
			p.hi = hi
		}
		if q.partOf == nil && hi < q.hi {
			q.partOf = make([]*part, q.hi)
		}
		for t := lo; t < hi && q.partOf != nil; t++ {
			q.partOf[t] = p
		}
		if err := r.s.Meter.AddValues(hi - lo + len(q.parts)); err != nil {
			return err
		}
		lo = hi
	}
	return r.hold(q, 8*len(q.partOf))
}

// partFor returns that of a model column's value, which is new if no step before this one has it.
func (r *reader) partFor(q *sourceSequence, name sqlite.Value, step int) (*part, error) {
	if name.Type == sqlite.Null {
		return nil, nil
	}
	if err := r.useModel(name); err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(q.parts, func(p *part) bool { return p.Model == r.model }); i >= 0 {
		return q.parts[i], nil
	}
	p := &part{Decoding: steps.Decoding{Model: r.model, Level: r.level}, values: r.values, lo: step}
	q.parts = append(q.parts, p)
	return p, r.checkAlike(q.parts[0], p)
}

func (r *reader) checkAlike(first, other *part) error {
	a, b, shared := first.Model, other.Model, "channels and inputs"
	switch same := slices.Equal(first.values, other.values) && a.Layout.Inputs.Len() == b.Layout.Inputs.Len(); {
	case !same:
	case !r.skips || a.Layout.Clock.Same(b.Layout.Clock) && slices.Equal(a.Params.TransitionOn, b.Params.TransitionOn) &&
		slices.Equal(a.Params.StartOn, b.Params.StartOn) && document.SameNames(a.Layout.Ends, b.Layout.Ends):
		return nil
	default:
		shared = "step and the inputs to their transitions, and their ends, which decide the rows that errors='skip' " +
			"leaves out"
	}
	return fmt.Errorf("the model changes within a sequence from %s to %s, but they must share their %s; "+
		"refit one, or add that column to by", a.Layout.Owner, b.Layout.Owner, shared)
}

// readPart widens the margins of a part within the steps that have been read. Those reach further than its margins
// where times are dates, or where other models have them.
func (r *reader) readPart(q *sourceSequence, p *part) (hmm.Doubt, error) {
	length, margins, affords := q.rows.Steps(), q.margins, q.affords
	switch isWindow := q.open != [2]bool{}; {
	case !isWindow && (p.hi-p.lo == length || !r.forgets(p.Model)):
		margins = [2]int{length, length}
	case !isWindow:
		spent := 0.0
		margins = [2]int{firstMargin, firstMargin}
		affords = func(steps float64) bool {
			spent += steps
			return wholeProofs*spent < float64(length)
		}
	case r.results != 0 && !r.forgets(p.Model):
		return hmm.DoubtAlways, nil
	}
	for {
		first, end := max(0, p.lo-margins[lower]), min(length, p.hi+margins[upper])
		window := hmm.Window{First: first == 0 && !q.open[lower], Last: end == length && !q.open[upper],
			Lo: p.lo - first, Hi: p.hi - first, Affords: affords, Level: r.level}
		if err := r.readSteps(q, p, first, end); err != nil {
			return 0, err
		}
		if p.Margins = [2]int{window.Lo, end - p.hi}; !window.First {
			fillStartInputs(p)
		}
		doubt, err := r.s.Space.Doubt(p.Model.Model.Model, p.Seq, window, r.results)
		widened := false
		for s, room := range [...]bool{lower: first > 0, upper: end < length} {
			if room && doubt&hmm.DoubtAlways != 0 {
				margins[s], widened = length, true
			} else if room && doubt&doubtOn[s] != 0 {
				margins[s], widened = wider(margins[s]), true
			}
		}
		if !widened || err != nil {
			return doubt, err
		}
	}
}

// fillStartInputs lets a window begin at a step that lacks them. What it begins with is proven not to matter.
func fillStartInputs(p *part) {
	for _, input := range p.Model.Params.StartOn {
		if x := &p.Seq[len(p.Model.Layout.Channels)+input].Values[0]; math.IsNaN(*x) {
			*x = 0
		}
	}
}

// readSteps sets a part's sequence to the steps from first up to end.
func (r *reader) readSteps(q *sourceSequence, p *part, first, end int) error {
	rows := q.rows.Slice(first, end)
	rows.Values, rows.Nested, p.first, p.problems = p.values, p.Model.Layout.MayNest(), first, nil
	if r.skips {
		rows.Skip = p.addProblem
	}
	if _, err := r.s.Reader.ReadRows(&p.Model.Layout, &rows); err != nil {
		return err
	}
	p.Seq = r.s.Reader.Keep()
	p.Bytes = 8 * len(p.Seq) * p.Seq.Len()
	if r.skips {
		err := p.Model.DropInvalid(p.Seq, func(channel int, bad *hmm.ValueError) {
			p.addProblem(sequence.RowError{Row: rows.Row(bad.Position), Column: p.placeOf(channel), Err: bad})
		})
		if err != nil {
			return err
		}
	}
	if r.labelAt < 0 {
		return nil
	}
	return r.readLabels(p, &rows)
}

// compute works out a step column under each model.
func (r *reader) compute(q *sourceSequence, compute func(*steps.Decoder, *steps.Decoding) error) error {
	_, err := r.parse(q)
	for i := 0; i < len(q.parts) && err == nil; i++ {
		p := q.parts[i]
		before := p.Bytes
		err = r.inRow(q, p, compute(r.s.Decoder, &p.Decoding))
		err = cmp.Or(err, r.hold(q, p.Bytes-before))
	}
	return err
}
