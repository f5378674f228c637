package model

import (
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/chain"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/initial"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/param"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/transit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
)

// Forgetting says whether a window of a sequence can stand for the whole.
type Forgetting struct{ Unlabeled, Labeled bool }

// Forgetting returns that of the model.
func (m *Model) Forgetting() Forgetting {
	if !m.isLocal() {
		return Forgetting{}
	}
	moves, limited := m.moves(), m.limitedStates()
	if !isPrimitive(m.States, moves) {
		return Forgetting{}
	}
	// No step, however far from a window, may rule out the whole sequence. None can if every state is unlimited, or if
	// one is that a path may start and stay in. With labels, every path must be possible.
	f := Forgetting{Unlabeled: !slices.Contains(limited, true)}
	f.Labeled = f.Unlabeled && !slices.Contains(m.StartProbs, 0)
	for i := range limited {
		f.Unlabeled = f.Unlabeled || !limited[i] && m.StartProbs[i] > 0 && moves(i, i)
		for j := range limited {
			f.Labeled = f.Labeled && (moves(i, j) || m.Given.isContinuous())
		}
	}
	return f
}

// isLocal reports whether each part is of a kind that the proofs of package infer cover: a step's emission depends on
// nothing before its lags, and a move on nothing but its two steps or the age of a stay. Any other is read whole.
func (m *Model) isLocal() bool {
	switch m.Given.Start.(type) {
	case initial.Fixed, initial.Logit:
	default:
		return false
	}
	for _, e := range m.Given.Emissions {
		switch e.(type) {
		case emit.Categorical, emit.Gaussian, emit.Scalars, emit.VectorRegression, emit.Multinomial, emit.Scores:
		default:
			return false
		}
	}
	switch p := m.Given.Transitions.(type) {
	case transit.Matrix, transit.Rates, transit.Logit, transit.Hazards:
		return true
	case transit.Durations:
		return !slices.ContainsFunc(p.Stays, func(d chain.Duration) bool { return !d.HasHeadStart() })
	}
	return false
}

// moves returns what tells whether one state can follow another.
func (m *Model) moves() func(from, to int) bool {
	continuous := m.Given.isContinuous()
	return func(from, to int) bool {
		return m.Step.Prob[from][to] > 0 || from == to && (continuous || m.HasCells() && m.MeanStay(from) > 1)
	}
}

// isPrimitive reports whether each state leads to all others, and the lengths of the cycles have no common factor.
func isPrimitive(states int, moves func(from, to int) bool) bool {
	onward, back := distances(states, moves), distances(states, func(from, to int) bool { return moves(to, from) })
	if slices.Contains(onward, unreached) || slices.Contains(back, unreached) {
		return false
	}
	period := 0
	for i := 0; i < states && period != 1; i++ {
		for j := range states {
			for detour := onward[i] + 1 - onward[j]; detour != 0 && moves(i, j); {
				period, detour = detour, period%detour
			}
		}
	}
	return period == 1
}

const unreached = -1

// distances returns the fewest moves from the first state to each.
func distances(states int, moves func(from, to int) bool) []int {
	distance := slices.Repeat([]int{unreached}, states)
	distance[0] = 0
	for queue := []int{0}; len(queue) > 0; queue = queue[1:] {
		for j := range distance {
			if distance[j] == unreached && moves(queue[0], j) {
				distance[j], queue = distance[queue[0]]+1, append(queue, j)
			}
		}
	}
	return distance
}

// limitedStates marks those that cannot emit everything, or cannot stop.
func (m *Model) limitedStates() []bool {
	limited := vec.Generate(m.States, func(i int) bool { return vec.AtOr(m.Step.Stop, i, 1) == 0 })
	for _, e := range m.Given.Emissions {
		if e.Shape().RulesOut {
			vec.Fill(limited, true)
		}
		e.EachSlot(func(s param.Slot) {
			if s.State >= 0 && (s.Range != param.Real && *s.Value == 0 || s.Range == param.Unit && *s.Value == 1) {
				limited[s.State] = true
			}
		})
	}
	return limited
}
