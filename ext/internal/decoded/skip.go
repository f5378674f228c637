package decoded

import (
	"cmp"
	"errors"
	"math"
	"regexp"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sequence"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/steps"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
)

// With errors='skip' a bad value counts as missing, and a row that cannot be a step is left out of its sequence.

// screen puts the rows in order, and leaves out those.
func (r *reader) screen(q *sourceSequence) error {
	p, err := r.anyPart(q)
	if err != nil {
		return err
	}
	var clock *sequence.Clock
	if p != nil {
		clock = p.Model.Layout.Clock
	}
	q.unscreened = p == nil || p.Model.Params.StartOn != nil || p.Model.Params.Ends != nil
	prefer := func(a, b int) int { return r.compareRows(q, a, b) }
	if q.leftOut, err = q.rows.Screen(r.times, clock, prefer, r.s.Meter); err == nil && p != nil {
		if err = r.screenInputs(q, p); err == nil {
			err = r.screenEnds(q, p)
		}
	}
	slices.SortFunc(q.leftOut, func(a, b sequence.RowError) int { return prefer(a.Row, b.Row) })
	return cmp.Or(err, r.hold(q, 4*q.rows.Len()+entryBytes*len(q.leftOut)))
}

// anyPart returns one for some model of the rows, since all agree on what makes a step. It is nil if they have none.
func (r *reader) anyPart(q *sourceSequence) (*part, error) {
	found := r.modelAt < 0
	for row := 0; row < q.rows.Len() && !found; row++ {
		name := q.rows.At(row, r.places[r.modelAt])
		if found = name.Type != sqlite.Null; found {
			if err := r.useModel(name); err != nil {
				return nil, &sequence.RowError{Row: row, Column: r.places[r.modelAt], Err: err}
			}
		}
	}
	if !found {
		return nil, nil
	}
	return &part{Decoding: steps.Decoding{Model: r.model}, values: r.values}, nil
}

// compareRows orders rows by rowid or, without one, by their values and then by all their columns.
func (r *reader) compareRows(q *sourceSequence, a, b int) (order int) {
	if r.src.rowid != "" {
		rowid := r.places[len(r.src.columns)]
		return compare(q.rows.At(a, rowid), q.rows.At(b, rowid))
	}
	if r.precedence == nil {
		r.precedence = append(r.decodedColumns(), r.src.all()...)
	}
	for i := 0; i < len(r.precedence) && order == 0; i++ {
		place := r.places[r.precedence[i]]
		order = compare(q.rows.At(a, place), q.rows.At(b, place))
	}
	return order
}

var errNoInput = errors.New("an input that the start or a transition depends on is missing")

// screenInputs leaves out the steps that lack an input to the start, or else to their transition.
func (r *reader) screenInputs(q *sourceSequence, p *part) error {
	params, inputs := &p.Model.Params, len(p.Model.Layout.Channels)
	if params.TransitionOn == nil && params.StartOn == nil || q.rows.Steps() == 0 {
		return nil
	}
	if err := r.readSteps(q, p, 0, q.rows.Steps()); err != nil {
		return err
	}
	kept, last, ended := q.rows.Order[:0], q.rows.Steps()-1, false
	for t, row := range q.rows.Order {
		inEnd := p.Seq.EndAt(t) != hmm.Missing
		needed := neededInputs(params, len(kept) == 0, inEnd || t == last && !q.open[upper])
		lacking := slices.IndexFunc(needed, func(input int) bool { return math.IsNaN(p.Seq[inputs+input].Values[t]) })
		if lacking < 0 || ended { // what follows an end is judged by that alone
			kept, ended = append(kept, row), ended || inEnd
			continue
		}
		// Only the rows beyond the window could tell whether this is the last valid one.
		q.unscreened = q.unscreened || t == last && q.open[upper] && params.Rates != nil
		problem, known := p.problems[int(row)]
		if place := p.placeOf(inputs + needed[lacking]); !known || problem.Column != place {
			problem = sequence.RowError{Row: int(row), Column: place, Err: errNoInput}
		}
		q.leftOut = append(q.leftOut, problem)
	}
	q.rows.Order = kept
	return nil
}

// neededInputs returns those of a step. In continuous time a transition has those of the step that it leaves.
func neededInputs(params *hmm.Params, first, last bool) (inputs []int) {
	if first {
		inputs = params.StartOn
	}
	if continuous := params.Rates != nil; continuous && last || !continuous && first {
		return inputs
	}
	if first {
		return slices.Concat(inputs, params.TransitionOn)
	}
	return params.TransitionOn
}

var (
	errAfterEnd   = errors.New("the row comes after an end")
	errInstantEnd = errors.New("no time leads up to this end")
)

// screenEnds leaves out the steps that follow an end but for its repeats, and those too if it cannot be entered.
func (r *reader) screenEnds(q *sourceSequence, p *part) error {
	params := &p.Model.Params
	if params.Ends == nil || q.rows.Steps() == 0 {
		return nil
	}
	if err := r.readSteps(q, p, 0, q.rows.Steps()); err != nil {
		return err
	}
	entry := p.Seq.Lifetime()
	kept := q.rows.Order[:entry]
	for t := entry; t < p.Seq.Len(); t++ {
		problem := sequence.RowError{Row: q.rows.Row(t), Column: p.placeOf(0), Err: errAfterEnd}
		switch instant := params.Timed() && p.Seq.Gaps()[entry] == 0 && (entry > 0 || !params.Stepped); {
		case p.Seq.EndAt(t) != p.Seq.EndAt(entry):
		case instant:
			problem.Err = errInstantEnd
		default:
			kept = append(kept, q.rows.Order[t])
			continue
		}
		q.leftOut = append(q.leftOut, problem)
	}
	q.rows.Order = kept
	return nil
}

// addProblem keeps the first of a row's.
func (p *part) addProblem(problem sequence.RowError) {
	if p.problems == nil {
		p.problems = map[int]sequence.RowError{}
	}
	if _, known := p.problems[problem.Row]; !known {
		p.problems[problem.Row] = problem
	}
}

// remedy ends a message, after any value that it quotes.
var remedy = regexp.MustCompile(`; [^"]*$`)

// problemAt says what is wrong with an entry, without the remedy that an error would give.
func (r *reader) problemAt(q *sourceSequence, entry int) sqlite.Value {
	var problem sequence.RowError
	if steps := q.rows.Steps(); entry >= steps {
		problem = q.leftOut[entry-steps]
	} else if p := q.partAt(entry); p != nil {
		problem = p.problems[q.rows.Row(entry)]
	}
	if problem.Err == nil {
		return sqlite.NullValue
	}
	text := remedy.ReplaceAllString(position.ReplaceAllString(problem.Error(), ""), "")
	return sqlite.TextValue("in column " + r.nameAt(problem.Column) + ", " + text)
}

// decodedColumns returns those that may decide a row's state, beginning with its values.
func (r *reader) decodedColumns() []int {
	columns := r.valueColumns
	if r.modelAt < 0 {
		columns, _ = r.valuesFor(r.model) // which useModel has found
	} else if r.value == nil {
		columns = r.src.all()
	}
	columns = slices.Concat(columns, r.byColumns, r.timeColumns, []int{r.modelAt, r.labelAt})
	return slices.DeleteFunc(columns, func(c int) bool { return c < 0 })
}
