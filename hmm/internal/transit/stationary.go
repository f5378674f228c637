package transit

import (
	"fmt"
	"math"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/solve"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

const (
	// mostStationaryStates bounds the work of an update, each round of which grows with their cube.
	mostStationaryStates = 256
	// The rounds end once a step promises no more than leastGain in the log-likelihood, or gains nothing however it is
	// shortened.
	mostRounds, leastGain, rounding = 100, 1e-10, 1e-14
	shorter, shortestStep           = 2, 1e-6
	// enoughRise is the share of its slope that a step must gain. One that overshoots gains less, and would zigzag.
	// One that gains steadyRise has met less curvature than it expected, and is lengthened.
	enoughRise, steadyRise = 0.25, 0.75
	// leastPositive keeps a divisor from 0, and a possible move from becoming a structural zero.
	leastPositive = 1e-100
)

// ErrStationary refuses a chain that cannot have a stationary start.
var ErrStationary = fmt.Errorf("a stationary start needs a chain of at most %d states that has one long run, "+
	"so no stop and no two sets of states that never meet; leave out the option start", mostStationaryStates)

// Stationary returns the long-run shares of the states.
func (s Step) Stationary(m *work.Meter) (start []float64, err error) {
	if s.Stop == nil && len(s.Prob) <= mostStationaryStates {
		start = stats.LongRun(m, s.Prob)
	}
	if start == nil {
		return nil, ErrStationary
	}
	return start, nil
}

// A tie makes the start the stationary distribution π of the transitions A, and moves those to maximise
//
//	Σ ξ(i, j) log A(i, j) + Σ γ(i) log π(i)
//
// Each round takes a [tieStep], and goes as far along it as raises the sum.
type tie struct {
	meter     *work.Meter
	moves     [][]float64 // ξ
	smoothing float64
	ticks     bool // whether the matrix is of a clock, so that only where its jumps lead is smoothed
	frozen    func(from, to int) bool

	weights []float64 // γ
}

type tied struct {
	transition [][]float64
	start      []float64
	value      float64
}

// maximize begins from the better of the old matrix and the one that takes no account of the start.
func (t *tie) maximize(old, plain [][]float64, starts []float64) (transition [][]float64, start []float64, err error) {
	if len(old) > mostStationaryStates {
		return nil, nil, ErrStationary
	}
	t.weights = vec.Map(starts, func(x float64) float64 { return x + t.smoothing })
	current := t.at(old)
	if plain := t.at(plain); plain.value >= current.value {
		current = plain
	}
	if current.start == nil {
		return nil, nil, ErrStationary
	}
	var prices [][]float64
	for range mostRounds {
		step := t.step(current, prices)
		if step == nil || !(step.slope > leastGain+rounding*math.Abs(current.value)) {
			break
		}
		stalled := solve.Backtrack(shorter, shortestStep, func(size float64) bool {
			current = t.at(t.along(step, size))
			return current.value-step.from.value > enoughRise*size*step.slope
		})
		if prices = step.prices; stalled {
			return step.from.transition, step.from.start, nil
		}
		for size := 1.0; current.value-step.from.value > steadyRise*size*step.slope; size *= shorter {
			further := t.at(t.along(step, shorter*size))
			if !(further.value > current.value) {
				break
			}
			current = further
		}
	}
	return current.transition, current.start, nil
}

func (t *tie) at(transition [][]float64) tied {
	at := tied{transition, stats.LongRun(t.meter, transition), 0}
	if at.start == nil {
		return tied{transition, nil, vec.NegInf}
	}
	for i, row := range transition {
		if t.weights[i] > 0 {
			at.value += t.weights[i] * math.Log(max(at.start[i], stats.LeastFloor))
		}
		for j, p := range row {
			if p == 0 {
				continue
			}
			if !t.ticks {
				at.value += (t.moves[i][j] + t.smoothing) * math.Log(p)
				continue
			}
			if at.value += t.moves[i][j] * math.Log(p); j != i {
				at.value += t.smoothing * math.Log(p/leavingSum(row, i))
			}
		}
	}
	return at
}

func leavingSum(row []float64, state int) float64 {
	return vec.Sum(row[:state]) + vec.Sum(row[state+1:])
}

// pseudocount returns the gradient of the smoothing in log A(i, j).
func (t *tie) pseudocount(row []float64, i, j int) float64 {
	switch {
	case !t.ticks:
		return t.smoothing
	case i == j || row[j] == 0:
		return 0
	}
	jumps := vec.Nonzeros(row) - vec.Nonzeros(row[i:i+1])
	return t.smoothing * (1 - float64(jumps)*row[j]/leavingSum(row, i))
}

// smoothingCurvature returns that of the smoothing in A(i, j), times A(i, j)².
func (t *tie) smoothingCurvature(row []float64, i, j int) float64 {
	switch {
	case !t.ticks:
		return t.smoothing
	case i == j:
		return 0
	}
	return t.smoothing * (1 - row[j]/leavingSum(row, i))
}
