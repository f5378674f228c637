package transit

import (
	"fmt"
	"math"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/solve"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
	"gonum.org/v1/gonum/floats"
)

const (
	// mostStationaryStates bounds the work of an update, each round of which grows with their cube.
	mostStationaryStates = 256
	// The rounds end at leastGain in the log-likelihood, or once no step down to shortestStep gains anything.
	mostRounds, leastGain, shortestStep = 50, 1e-10, 1e-3
	// leastCountKept is the share of a move's count that stays, where the start would ask for a negative one.
	leastCountKept = 1e-3
	// leastPositive keeps a divisor from 0, and a possible move from becoming a structural zero.
	leastPositive = 1e-100
)

// ErrStationary refuses a chain that cannot have a stationary start.
var ErrStationary = fmt.Errorf("a stationary start needs a chain of at most %d states that has one long run, "+
	"so no stop and no two sets of states that never meet; leave out the option start", mostStationaryStates)

// Stationary returns the long-run shares of the states.
func (s Step) Stationary(m *work.Meter) (start []float64, err error) {
	if s.Stop == nil && len(s.Prob) <= mostStationaryStates {
		start = longRun(m, s.Prob)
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
// The second sum has the gradient π(i) h(j), where (I − A) h = γ / π up to a constant. Each round adds to ξ what that
// asks for, and goes as far toward the result as raises the sum.
type tie struct {
	meter     *work.Meter
	moves     [][]float64 // ξ
	smoothing float64
	ticks     bool // whether the matrix is of a clock, so that only where its jumps lead is smoothed
	frozen    func(from, to int) bool

	weights []float64 // γ
	balance stats.Balance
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
	for range mostRounds {
		if !t.balance.Factor(t.meter, current.transition, 1, 1) {
			break // the moves between some sets of states are too rare to have a gradient
		}
		from, target := current, t.target(current)
		stalled := solve.Backtrack(2, shortestStep, func(float64) bool {
			current = t.at(target)
			target = vec.Generate(len(target), func(i int) []float64 {
				return vec.Generate(len(target), func(j int) float64 { return (target[i][j] + from.transition[i][j]) / 2 })
			})
			return current.value > from.value
		})
		if stalled {
			return from.transition, from.start, nil
		}
		if current.value-from.value <= leastGain {
			break
		}
	}
	return current.transition, current.start, nil
}

func (t *tie) at(transition [][]float64) tied {
	at := tied{transition, longRun(t.meter, transition), 0}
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

// target needs the factors of from.
func (t *tie) target(from tied) [][]float64 {
	h := vec.Generate(len(t.weights), func(i int) float64 { return t.weights[i] / max(from.start[i], leastPositive) })
	t.balance.Solve(h)
	return vec.Generate(len(h), func(i int) []float64 {
		row, mean, room := from.transition[i], floats.Dot(from.transition[i], h), 1.0
		asked := make([]float64, len(row))
		for j, p := range row {
			if count := t.moves[i][j] + t.pseudocount(row, i, j); t.frozen(i, j) {
				room -= p
			} else if p > 0 {
				asked[j] = max(count+p*from.start[i]*(h[j]-mean), leastCountKept*math.Abs(count), leastPositive)
			}
		}
		total := vec.Sum(asked)
		return vec.Generate(len(row), func(j int) float64 {
			if t.frozen(i, j) || total == 0 {
				return row[j]
			}
			return asked[j] / total * max(0, room)
		})
	})
}
