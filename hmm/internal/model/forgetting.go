package model

import (
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/param"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
)

// The proof that a chain has forgotten takes a run for each state, which beyond these costs more than it saves.
const mostForgettingStates = 64

// Forgets reports whether a window of a sequence can stand for the whole. With cells it cannot, since the oldest
// ages remember where the window began.
func (m *Model) Forgets() bool {
	if m.States > mostForgettingStates || m.HasCells() {
		return false
	}
	moves := m.moves()
	return isPrimitive(moves) && m.isAlwaysPossible(moves)
}

// moves returns for each state a bit for each that can follow it.
func (m *Model) moves() []uint64 {
	traits := m.Given.Transitions.Traits()
	return vec.Generate(m.States, func(i int) (bits uint64) {
		for j, p := range m.Step.Prob[i] {
			if p > 0 || i == j && traits.Timed && !traits.Stepped { // in continuous time any state can stay
				bits |= 1 << j
			}
		}
		return bits
	})
}

// isPrimitive reports whether some power of a matrix has no zeros. If any does, so do all from (n-1)² + 1 on
// (Wielandt, 1950).
func isPrimitive(pattern []uint64) bool {
	n := len(pattern)
	for power := 1; power <= (n-1)*(n-1); power *= 2 {
		pattern = vec.Map(pattern, func(row uint64) (squared uint64) {
			for j, onward := range pattern {
				squared |= onward * (row >> j & 1)
			}
			return squared
		})
	}
	return slices.Min(pattern) == 1<<n-1
}

// isAlwaysPossible reports whether no step, however far from a window, can rule out the whole sequence.
// That is so if every state can emit anything and stop, or if one can that a path may also start and stay in.
func (m *Model) isAlwaysPossible(moves []uint64) bool {
	limited := vec.Generate(m.States, func(i int) bool { return vec.AtOr(m.Step.Stop, i, 1) == 0 })
	for _, e := range m.Given.Emissions {
		if e.Shape().RulesOut {
			return false
		}
		e.EachSlot(func(s param.Slot) {
			if s.State >= 0 && (s.Range != param.Real && *s.Value == 0 || s.Range == param.Unit && *s.Value == 1) {
				limited[s.State] = true
			}
		})
	}
	for i := range limited {
		if !limited[i] && m.StartProbs[i] > 0 && moves[i]>>i&1 != 0 {
			return true
		}
	}
	return !slices.Contains(limited, true)
}
