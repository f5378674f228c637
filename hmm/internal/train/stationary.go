package train

import (
	"fmt"
	"math"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/model"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/tally"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
	"gonum.org/v1/gonum/floats"
)

const mostStationaryStates = 256

var errStationary = fmt.Errorf("a stationary start needs a chain of at most %d states that has one long run, "+
	"so no stop "+
	"and no two sets of states that never meet; leave out the option start", mostStationaryStates)

// tieStart makes the start the stationary distribution π of the transitions A, and moves those to maximise
//
//	Σ ξ(i, j) log A(i, j) + Σ γ(i) log π(i)
//
// The second sum has the gradient π(i) h(j), where (I − A) h = γ / π up to a constant. Each round adds to ξ what that
// asks for, and goes as far toward the result as raises the sum.
func tieStart(meter *work.Meter, next *model.Params, old [][]float64, counts *tally.Counts, o *UpdateOptions) error {
	if next.Stop != nil || len(old) > mostStationaryStates {
		return errStationary
	}
	t := tie{meter: meter, counts: counts, o: o,
		weights: vec.Map(counts.Start, func(x float64) float64 { return x + o.Smoothing })}
	current := t.at(old)
	if plain := t.at(next.Transition); plain.value >= current.value {
		current = plain
	} else {
		current = t.at(current.transition) // for its factors
	}
	if current.start == nil {
		return errStationary
	}
	for round, gain := 0, math.Inf(1); round < 50 && gain > 1e-10 && !o.FreezeTransition; round++ {
		target, better := t.target(current), current
		for halving := 0; halving < 10 && !(better.value > current.value); halving++ {
			better = t.at(target)
			target = vec.Generate(len(target), func(i int) []float64 {
				return vec.Generate(len(target), func(j int) float64 { return (target[i][j] + current.transition[i][j]) / 2 })
			})
		}
		gain = better.value - current.value
		if gain > 0 {
			current = better
		}
	}
	next.Start, next.Transition = current.start, current.transition
	return nil
}

type tie struct {
	meter   *work.Meter
	counts  *tally.Counts
	o       *UpdateOptions
	weights []float64     // γ
	balance stats.Balance // of the latest matrix
}

type tied struct {
	transition [][]float64
	start      []float64
	value      float64
}

func (t *tie) at(transition [][]float64) tied {
	at := tied{transition, t.balance.Stationary(t.meter, transition), 0}
	if at.start == nil {
		return tied{transition, nil, vec.NegInf}
	}
	for i, row := range transition {
		if t.weights[i] > 0 {
			at.value += t.weights[i] * math.Log(max(at.start[i], stats.LeastFloor))
		}
		for j, p := range row {
			if p > 0 {
				at.value += (t.counts.Transition[i][j] + t.o.Smoothing) * math.Log(p)
			}
		}
	}
	return at
}

// target needs the factors of from.
func (t *tie) target(from tied) [][]float64 {
	h := vec.Generate(len(t.weights), func(i int) float64 { return t.weights[i] / max(from.start[i], 1e-100) })
	t.balance.Solve(h)
	return vec.Generate(len(h), func(i int) []float64 {
		row, mean, room := from.transition[i], floats.Dot(from.transition[i], h), 1.0
		held := func(j int) bool { return t.o.Held[emit.Key{Name: model.TransitionName, State: i, Other: j}] }
		asked := make([]float64, len(row))
		for j, p := range row {
			if count := t.counts.Transition[i][j] + t.o.Smoothing; held(j) {
				room -= p
			} else if p > 0 {
				asked[j] = max(count+p*from.start[i]*(h[j]-mean), 1e-3*count, 1e-100)
			}
		}
		total := vec.Sum(asked)
		return vec.Generate(len(row), func(j int) float64 {
			if held(j) || total == 0 {
				return row[j]
			}
			return asked[j] / total * max(0, room)
		})
	})
}
