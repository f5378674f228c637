package infer

import "iter"

// A Path is a sequence of states with its joint probability with the observations.
type Path struct {
	States  []int32 // nil if the observations are impossible
	LogProb float64
}

// A Run is a longest stretch of steps in one state, from First to Last inclusive.
type Run struct {
	State       int32
	First, Last int
}

// Runs returns the path as segments.
func (p Path) Runs() iter.Seq[Run] {
	return func(yield func(Run) bool) {
		first := 0
		for t, state := range p.States {
			if t+1 == len(p.States) || p.States[t+1] != state {
				if !yield(Run{state, first, t}) {
					return
				}
				first = t + 1
			}
		}
	}
}
