package lattice

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/jsontext"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sequence"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// The columns of a row.
const (
	timeColumn = iota
	previousColumn
	stateColumn
	scoreColumn
	columns
)

// A Result is the best path. Its values last as long as the rows that they came from.
type Result struct {
	Steps int
	// Reached is how many of the steps some path reaches. There is a path only if that is all of them.
	Reached int
	Score   float64

	times, path []int32
	states      *numbering
}

// Time returns that of a step.
func (r *Result) Time(step int) sqlite.Value { return r.states.rows.At(int(r.times[step]), timeColumn) }

// State returns that of the path at a step.
func (r *Result) State(step int) sqlite.Value { return r.states.value(r.path[step]) }

// A lattice is the moves of some rows, step by step.
type lattice struct {
	rows  sqlite.Rows
	meter *work.Meter
	limit int64
	held  float64 // bytes

	moves  []move
	ends   []int32 // of each step's moves
	times  []int32 // the row that spells each step's time
	states *numbering
}

const (
	// rowBytes is what a row takes besides its values: the number of its time, its move, and perhaps a node.
	rowBytes = 4 + 16 + 8
	// stepBytes is what a step keeps: its end, its time and its state on the path.
	stepBytes = 4 + 4 + 4
)

// BestPath takes at least one row of (t, previous, state, score), in any order.
func BestPath(rows sqlite.Rows, memoryLimit int64, meter *work.Meter) (_ *Result, err error) {
	defer work.Catch(&err)
	l := &lattice{rows: rows, meter: meter, limit: memoryLimit, held: float64(rows.Size() + rowBytes*rows.Len())}
	if err := l.afford(0); err != nil {
		return nil, err
	}
	l.states = newNumbering(&l.rows, meter)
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
	times, counts := newNumbering(&l.rows, l.meter), []int32{none: 0}
	firsts := &sequence.Rows{Rows: l.rows}
	timeOf = work.Grow[int32](nil, l.rows.Len())[:l.rows.Len()]
	for lo := 0; lo < len(timeOf) && err == nil; lo += movesPerPoll {
		part := timeOf[lo:min(lo+movesPerPoll, len(timeOf))]
		times.read(part, lo, timeColumn)
		counts = append(counts, make([]int32, len(times.cells)-len(counts))...)
		for i, number := range part {
			if counts[number] == 0 {
				firsts.Order = append(firsts.Order, int32(lo+i))
			}
			counts[number]++
		}
		err = l.afford(valueBytes * len(counts))
	}
	if err != nil {
		return nil, nil, err
	}
	cells := times.cells // the rest of the numbering makes room for the sort
	l.held += float64(stepBytes * len(counts))
	l.times, l.ends = make([]int32, 0, len(counts)), make([]int32, 0, len(counts))
	stepOf, moves := make([]int32, len(counts)), int32(0)
	timeAt := func(row int32) sqlite.Value { return l.rows.At(int(row), timeColumn) }
	return timeOf, stepOf, firsts.InOrder([]int{timeColumn}, l.meter, func(row int, later bool) {
		number := timeOf[row]
		if later {
			l.times, l.ends = append(l.times, cells[number].row()), append(l.ends, moves)
		} else if last := &l.times[len(l.times)-1]; spelledFirst(cells[number].in(&l.rows), timeAt(*last)) {
			*last = cells[number].row()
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
	size := min(movesPerPoll, len(timeOf))
	from, to, places, read := make([]int32, size), make([]int32, size), make([]int32, size), make([]move, size)
	for lo := 0; lo < len(timeOf); lo += size {
		part := timeOf[lo:min(lo+size, len(timeOf))]
		l.states.read(from[:len(part)], lo, previousColumn)
		l.states.read(to[:len(part)], lo, stateColumn)
		for i := range part {
			score := l.rows.At(lo+i, scoreColumn)
			read[i] = move{from[i], to[i], score.Float()}
			if score.IsNumber() && math.Abs(read[i].score) <= largestScore && to[i] != none {
				continue
			}
			if err := read[i].review(score); err != nil {
				return fmt.Errorf("at t %s, %w", sequence.Shown(l.rows.At(lo+i, timeColumn)), err)
			}
		}
		for i, number := range part {
			end := &l.ends[stepOf[number]]
			places[i] = *end
			*end++
		}
		for i, place := range places[:len(part)] {
			l.moves[place] = read[i]
		}
		if err := l.afford(valueBytes * len(l.states.keys)); err != nil {
			return err
		}
	}
	l.held += float64(valueBytes * len(l.states.keys))
	if slices.Contains(l.states.keys, key{0, blobMark}) {
		return errors.New("a state is a blob, which JSON cannot hold; use hex(state) or CAST(state AS TEXT)")
	}
	return nil
}

// review settles a move whose score or state is not as usual. A NULL score, which is what SQLite makes of ln(0), is
// like -Inf, and so is the -1e308 that stands for that in JSON.
func (m *move) review(given sqlite.Value) error {
	score, ok := given.Float(), given.IsNumber()
	if given.IsText() {
		score, ok = jsontext.ParseDecimal(given.Bytes())
	}
	switch {
	case given.Type == sqlite.Null || ok && score <= -hmm.Infinite:
		*m = move{}
	case !ok || score > largestScore:
		return fmt.Errorf("a score is %s; it must be a number up to 1e298, such as the log of a probability, "+
			"or NULL for a move that is not allowed", sequence.Shown(given))
	case m.to == none:
		return errors.New("a state is NULL; only previous may be, at the first step")
	default:
		m.score = score
	}
	return nil
}

// decode checks every step, also those that no path reaches.
func (l *lattice) decode() (*Result, error) {
	const stepMoveBytes = 6*8 + 2*16 // in the set of a step's moves, and in the growing scores of two steps
	r := &Result{Steps: len(l.times), times: l.times, states: l.states}
	v := newViterbi(l.meter, len(l.states.keys), l.states.precedes)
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
				sequence.Shown(l.states.value(m.from)), sequence.Shown(l.states.value(m.to)), sequence.Shown(r.Time(step)))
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
