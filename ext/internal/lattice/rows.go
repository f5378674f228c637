package lattice

import (
	"errors"
	"fmt"
	"math"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/jsontext"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sequence"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// The columns of a row.
const (
	timeColumn = iota
	previousColumn
	stateColumn
	scoreColumn
)

// A Result is the best path. Its values last as long as the rows that they came from.
type Result struct {
	Times []sqlite.Value // of the steps, in order
	// Reached is how many of the steps some path reaches. There is a path only if that is all of them.
	Reached int
	Score   float64

	path   []int32
	states []sqlite.Value
}

// State returns that of the path at a step.
func (r *Result) State(step int) sqlite.Value { return r.states[r.path[step]] }

// A lattice is the moves of some rows, step by step.
type lattice struct {
	rows  sqlite.Rows
	meter *work.Meter
	limit int64
	held  float64 // bytes

	times  []sqlite.Value
	moves  []move
	ends   []int32 // of each step's moves
	states *numbering
}

// rowBytes is what a row takes besides its values: the number of its time, its move, and perhaps a node in a list
// that is growing.
const rowBytes = 4 + 16 + 16

// BestPath takes at least one row of (t, previous, state, score), in any order.
func BestPath(rows sqlite.Rows, memoryLimit int64, meter *work.Meter) (_ *Result, err error) {
	defer work.Catch(&err)
	l := &lattice{rows: rows, meter: meter, limit: memoryLimit, states: newNumbering(meter)}
	l.held = float64(rows.Size() + rowBytes*rows.Len())
	if err := l.afford(0); err != nil {
		return nil, err
	}
	timeOf, stepOf, err := l.findSteps()
	if err == nil {
		err = l.readMoves(timeOf, stepOf)
	}
	if err != nil {
		return nil, err
	}
	return l.decode()
}

func (l *lattice) afford(bytes int) error { return work.CheckMemory(l.held+float64(bytes), l.limit) }

// findSteps numbers each row's spelling of its time, and returns the step of each number. Only one row of each
// spelling is then parsed and sorted. It leaves ends at the beginning of each step.
func (l *lattice) findSteps() (timeOf, stepOf []int32, err error) {
	times, counts := newNumbering(l.meter), []int32{none: 0}
	firsts := &sequence.Rows{Rows: l.rows}
	timeOf = work.Grow[int32](nil, l.rows.Len())[:l.rows.Len()]
	for lo := 0; lo < len(timeOf) && err == nil; lo += movesPerPoll {
		for row := lo; row < min(lo+movesPerPoll, len(timeOf)); row++ {
			number := times.of(l.rows.At(row, timeColumn))
			if int(number) == len(counts) {
				counts = append(counts, 0)
			}
			if timeOf[row] = number; counts[number] == 0 {
				firsts.Order = append(firsts.Order, int32(row))
			}
			counts[number]++
		}
		l.meter.AddNumbers(10 * movesPerPoll)
		err = l.afford(valueBytes * len(counts))
	}
	if err != nil {
		return nil, nil, err
	}
	l.held += float64(valueBytes * len(counts) / 2) // the rest was the numbering's
	l.times, l.ends = make([]sqlite.Value, 0, len(counts)), make([]int32, 0, len(counts))
	stepOf, moves := make([]int32, len(counts)), int32(0)
	return timeOf, stepOf, firsts.InOrder([]int{timeColumn}, l.meter, func(row int, later bool) {
		number := timeOf[row]
		if later {
			l.times, l.ends = append(l.times, times.values[number]), append(l.ends, moves)
		} else if last := len(l.times) - 1; spelledFirst(times.values[number], l.times[last]) {
			l.times[last] = times.values[number]
		}
		stepOf[number], moves = int32(len(l.times)-1), moves+counts[number]
	})
}

// spelledFirst chooses among the spellings of one time, whatever the order of their rows.
func spelledFirst(a, b sqlite.Value) bool {
	if a.IsText() && b.IsText() {
		return a.Text() < b.Text()
	}
	return a.IsNumber()
}

// readMoves puts each row's move among those of its step.
func (l *lattice) readMoves(timeOf, stepOf []int32) error {
	l.moves = work.Zeros[move](l.meter, len(timeOf))
	for lo := 0; lo < len(timeOf); lo += movesPerPoll {
		// The moves are placed in a loop of their own, in which the processor can wait for many places at once.
		var read [movesPerPoll]move
		times := timeOf[lo:min(lo+movesPerPoll, len(timeOf))]
		for i := range times {
			if err := l.readMove(&read[i], lo+i); err != nil {
				return fmt.Errorf("at t %s, %w", sequence.Shown(l.rows.At(lo+i, timeColumn)), err)
			}
		}
		for i, number := range times {
			end := &l.ends[stepOf[number]]
			l.moves[*end] = read[i]
			*end++
		}
		l.meter.AddNumbers(30 * len(times))
		if err := l.afford(valueBytes * len(l.states.values)); err != nil {
			return err
		}
	}
	l.held += float64(valueBytes * len(l.states.values))
	return nil
}

var errBlob = errors.New("a state is a blob, which JSON cannot hold; use hex(state) or CAST(state AS TEXT)")

// readMove leaves m as it is if the row allows none.
func (l *lattice) readMove(m *move, row int) (err error) {
	given := l.rows.At(row, scoreColumn)
	score := given.Float()
	if !given.IsNumber() || math.Abs(score) > largestScore {
		if score, err = unusualScore(given); err != nil || math.IsInf(score, -1) {
			return err
		}
	}
	previous, state := l.rows.At(row, previousColumn), l.rows.At(row, stateColumn)
	switch {
	case state.Type == sqlite.Null:
		return errors.New("a state is NULL; only previous may be, at the first step")
	case state.Type == sqlite.Blob || previous.Type == sqlite.Blob:
		return errBlob
	}
	*m = move{l.states.of(previous), l.states.of(state), score}
	return nil
}

// unusualScore returns -Inf for NULL, which is what SQLite makes of ln(0).
func unusualScore(v sqlite.Value) (float64, error) {
	score, ok := v.Float(), v.IsNumber()
	if v.IsText() {
		score, ok = jsontext.ParseDecimal(v.Bytes())
	}
	switch {
	case v.Type == sqlite.Null || ok && math.IsInf(score, -1):
		return math.Inf(-1), nil
	case !ok || score > largestScore:
		return 0, fmt.Errorf("a score is %s; it must be a finite number, such as the log of a probability, "+
			"or NULL for a move that is not allowed", sequence.Shown(v))
	}
	return max(score, -largestScore), nil
}

// decode checks every step, also those that no path reaches.
func (l *lattice) decode() (*Result, error) {
	const stepMoveBytes = 6*8 + 2*16 // in the set of a step's moves, and in the growing scores of two steps
	r := &Result{Times: l.times, states: l.states.values}
	v := newViterbi(l.meter, len(r.states), l.states.precedes)
	var set moveSet
	first := int32(0)
	for step, end := range l.ends {
		moves := l.moves[first:end]
		if err := l.afford(stepMoveBytes * len(moves)); err != nil {
			return nil, err
		}
		if m, found := set.findRepeat(l.meter, moves); found {
			return nil, fmt.Errorf("the move from %s to %s at t %s is given twice; keep one, as max(score) does with "+
				"GROUP BY t, previous, state, and group by what tells the sequences apart",
				sequence.Shown(r.states[m.from]), sequence.Shown(r.states[m.to]), sequence.Shown(l.times[step]))
		}
		if first = end; r.Reached == step && v.advance(moves) {
			r.Reached++
		}
		l.meter.AddNumbers(4)
	}
	if r.Reached == len(l.ends) {
		r.path, r.Score = v.trace(r.Reached), v.total
	}
	return r, nil
}
