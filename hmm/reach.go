package hmm

import (
	"errors"
	"fmt"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/reach"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// A Passage is the way from one state to a target: its Prob, and its MeanTime given that it ever happens.
// See [reach.Passage].
type Passage = reach.Passage

// ErrVaryingMoves is returned where transitions must be the same at all times, and depend on inputs or on a cycle.
var ErrVaryingMoves = errors.New("the transitions depend on inputs or on a cycle")

// Reach returns for each state the chance of entering any state of a target within so many steps, or units of
// continuous time, and the mean time until then. within may be infinite. A state of the target has the chance 1 and
// the time 0. With durations, the stay in the first state is as that of a sequence's first step.
func (w *Workspace) Reach(m *Model, target []int, within float64) (_ []Passage, err error) {
	defer work.Catch(&err)
	p := &m.given
	switch target = slices.Compact(slices.Sorted(slices.Values(target))); {
	case len(target) == 0 || target[0] < 0 || target[len(target)-1] >= m.States():
		return nil, fmt.Errorf("the target must be one or more of the %d states", m.States())
	case !(within >= 0):
		return nil, fmt.Errorf("within is %v; it must be 0 or more", within)
	case p.hasSlopes():
		return nil, ErrVaryingMoves
	}
	c := reach.Chain{Moves: m.compiled.Step.Prob, Stop: m.compiled.Step.Stop, Stays: p.Durations, Ongoing: p.Ongoing}
	if p.Rates != nil {
		c.Moves, c.Continuous = p.Rates, true
	}
	return c.Passages(&w.begin().Meter, target, within)
}
