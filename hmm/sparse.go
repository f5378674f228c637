package hmm

import (
	"math"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/kernel"
	"gonum.org/v1/gonum/floats"
)

// These stand in for the kernels where few transitions are nonzero.

// sum is the twin of [kernel.Set.Sum].
func (e *edges) sum(s *kernel.Sweep, stride int) {
	states, advance := len(e.starts)-1, stride
	if s.InPlace {
		advance = 0
	}
	// Shares are not negative, so their bits compare as they do, and without a branch.
	leastBits := math.Float64bits(math.MaxFloat64)
	for step := range s.Rows {
		t, from, to := step, step, step+1
		if s.Reverse {
			t = len(s.Rows) - 1 - step
			from, to = t+1, t
		}
		x := s.After[t*advance:][:stride]
		entry, emission := s.Before[from*advance:][:len(x)], s.Table[int(s.Rows[t]+1)*stride:][:len(x)]
		var top uint64
		for i := range x {
			x[i] = entry[i] * emission[i]
			top, leastBits = max(top, math.Float64bits(x[i])), min(leastBits, math.Float64bits(x[i])-1)
		}
		s.Scales[t], s.Exponent = math.Float64frombits((2046-top>>52)<<52), s.Exponent+int(top>>52)-1023
		next := s.Before[to*advance:][:stride]
		e.multiply(next[:states], x, s.Scales[t])
		clear(next[states:])
	}
	s.Least = math.Float64frombits(leastBits)
}

func (e *edges) multiply(next, x []float64, scale float64) {
	from, probs := e.from, e.raised[:len(e.from)]
	for _, s := range e.spans {
		total := 0.0
		for edge, upTo := uint(s.first), from[:s.end]; edge < uint(len(upTo)); edge++ {
			total += x[upTo[edge]] * probs[edge]
		}
		next[s.state] = total * scale
	}
}

// addScaledFlow is [edges.addFlow] for rows of floats, on which no band runs.
func (e *edges) addScaledFlow(flow, alpha, beta []float64) {
	sources, targets, probs := e.to[:len(flow)], e.from[:len(flow)], e.probs[:len(flow)]
	for edge := range flow {
		flow[edge] += alpha[sources[edge]] * probs[edge] * beta[targets[edge]]
	}
}

// max is the twin of [kernel.Set.Max].
func (e *edges) max(s *kernel.Sweep, stride int) {
	for t, row := range s.Rows {
		scores := s.After[t*stride:][:len(e.starts)-1]
		floats.AddTo(scores, s.Before[t*stride:][:len(scores)], s.Table[int(row+1)*stride:][:len(scores)])
		e.relax(s.Before[(t+1)*stride:][:len(scores)], scores)
	}
}

func (e *edges) relax(next, scores []float64) {
	from, logs := e.from, e.logs[:len(e.from)]
	for _, s := range e.spans {
		// No score is positive, so the best has the lowest bits, and integers compare without a branch.
		best := math.Float64bits(negInf)
		for edge, upTo := uint(s.first), from[:s.end]; edge < uint(len(upTo)); edge++ {
			best = min(best, math.Float64bits(scores[upTo[edge]]+logs[edge]))
		}
		next[s.state] = math.Float64frombits(best)
	}
}

// trace is the twin of [kernel.Set.Trace].
func (e *edges) trace(path []int32, s *kernel.Sweep, stride, state int) {
	for t := len(path) - 1; t >= 0; t-- {
		state = e.bestInto(state, s.After[t*stride:])
		path[t] = int32(state)
	}
}
