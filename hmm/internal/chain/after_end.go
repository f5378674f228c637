package chain

import (
	"math"
	"slices"
)

// No move leads out of an end, so the transitions that follow a step in one need no inputs.

// A centered law depends on inputs, which are its first drivers. It can make a matrix at their center.
type centered interface{ inputCenter() []float64 }

func (l *Logit) inputCenter() []float64        { return l.Center }
func (l *SteppedLogit) inputCenter() []float64 { return l.Step.Center[:l.inputs()] }
func (h *Hazards) inputCenter() []float64      { return h.Center }

// withIdleInputs returns a span in which any such inputs that are missing lie at the center. It changes only copies.
func (c *Markov) withIdleInputs(s Span) Span {
	if !s.Ends && !s.HasEnded {
		return s
	}
	law, ok := c.law.(centered)
	if !ok {
		return s
	}
	for k, center := range law.inputCenter() {
		input, from := c.law.Drivers()[k], s.Lifetime+1
		if s.HasEnded {
			from = 0
		} else if k < c.Earlier {
			from = s.Lifetime
		}
		if values := s.Inputs[input].Values; slices.ContainsFunc(values[from:], math.IsNaN) {
			s.Inputs = slices.Clone(s.Inputs)
			s.Inputs[input].Values = append(values[:from:from], slices.Repeat([]float64{center}, len(values)-from)...)
		}
		if s.HasEnded && input < len(s.Previous.Inputs) && math.IsNaN(s.Previous.Inputs[input]) {
			s.Previous = new(*s.Previous)
			s.Previous.Inputs = slices.Clone(s.Previous.Inputs)
			s.Previous.Inputs[input] = center
		}
	}
	return s
}
