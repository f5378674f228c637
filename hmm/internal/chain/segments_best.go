package chain

import (
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
	"gonum.org/v1/gonum/floats"
)

// BestSegments is the Viterbi algorithm in the terms of [Segments]. It drops a stay as soon as a younger one of its
// state is sure to end better, and gives up on one that is longer than [MostAges].
type BestSegments struct {
	stays  *stays
	states []bestStays
	into   [][]float64 // the logs of the transitions, by destination

	stride, length    int
	entering, leaving []float64
	logScale          float64      // what has been taken out of all scores
	choices           []stayChoice // for each step and state
}

// A stayChoice has the length of the best stay that ends at a step, and the best state before one that begins there.
type stayChoice struct{ length, previous int32 }

// bestStays has the scores of one state's stays that may still be going on.
type bestStays struct {
	lengths stayLengths
	window  []float64 // oldest first, and yet to get gained
	gained  float64
	first   float64 // of an ongoing first stay
}

// BestSegments readies a pass over a sequence of one step or more. It returns nil if the plan has no stays, or
// if there is too little memory for a choice at each step.
func (b *Binding) BestSegments(m *work.Meter, plan *Markov, s Span) (*BestSegments, error) {
	if plan.stays == nil || plan.Cells != nil || !m.Affords(float64(s.Steps)*float64(4+8*plan.States)) {
		return nil, nil
	}
	plan, err := b.enter(plan, s)
	if err != nil {
		return nil, err
	}
	c, n := &b.bestSegments, plan.States
	if c.stays != plan.stays {
		c.stays, c.stride, c.entering, c.leaving = plan.stays, plan.Kernels.Stride, make([]float64, n), make([]float64, n)
		c.states = vec.Generate(n, func(i int) bestStays {
			return bestStays{lengths: stayLengths{stays: plan.stays, state: i}}
		})
		c.into = vec.Generate(n, func(j int) []float64 {
			return vec.Map(plan.rows, func(row []float64) float64 { return vec.LogProb(row[j]) })
		})
	}
	if cap(c.choices) < s.Steps*n {
		c.choices = work.Zeros[stayChoice](m, s.Steps*n)
	}
	c.length, c.logScale, c.choices = s.Steps, 0, c.choices[:s.Steps*n]
	for i := range c.states {
		own := &c.states[i]
		own.window, own.gained, own.first, c.entering[i] = own.window[:0], 0, vec.NegInf, plan.LogStart[i]
		if plan.stays.ongoing {
			own.first, c.entering[i] = c.entering[i], vec.NegInf
		}
	}
	return c, nil
}

// Forward takes the next block of steps, which has the logs of its emissions. It reports false if it gives up.
func (c *BestSegments) Forward(m *work.Meter, b *emit.Block) bool {
	n := len(c.states)
	for k := range b.Rows {
		t, emissions, top := b.First+k, b.LogRow(k, c.stride)[:n], vec.NegInf
		// Scores stay near 0, and so keep their digits, even past an outlier that only an unreachable state explains.
		for i, emission := range emissions {
			if s := &c.states[i]; emission > top && (len(s.window) > 0 || c.entering[i] > vec.NegInf || s.first > vec.NegInf) {
				top = emission
			}
		}
		if top == vec.NegInf {
			return false
		}
		shift := max(slices.Max(c.entering), leastShift)
		if t == 0 || shift == leastShift {
			shift = 0
		}
		c.logScale += top + shift
		for i := range c.states {
			s := &c.states[i]
			if len(s.window) == MostAges {
				return false
			}
			c.leaving[i], c.choices[t*n+i].length = s.step(m, t, c.entering[i], emissions[i]-top-shift, t == c.length-1)
			m.Add(100 + 4*len(s.window) + 4*n)
		}
		for j := 0; j < n && t < c.length-1; j++ {
			best, previous := vec.NegInf, 0
			for i, logProb := range c.into[j] {
				if score := c.leaving[i] + logProb; score > best {
					best, previous = score, i
				}
			}
			c.entering[j], c.choices[(t+1)*n+j].previous = best, int32(previous)
		}
	}
	return true
}

const (
	// leastShift stands for no way to enter any state.
	leastShift = -1e300
	// mostGained bounds what a window is yet to get, since its scores lose as many digits.
	mostGained = 1024
)

// step returns the best score of leaving after step t or, if that is the last, of being in the state, and
// the length of that stay.
func (s *bestStays) step(m *work.Meter, t int, entering, emission float64, last bool) (best float64, length int32) {
	if len(s.window) > 0 || entering > vec.NegInf {
		s.window = append(s.window, entering-s.gained)
	}
	if s.gained += emission; !(s.gained > -mostGained && s.gained < mostGained) {
		floats.AddConst(s.gained, s.window)
		s.gained = 0
	}
	s.lengths.reachLogs(m, len(s.window))
	logs, at := s.lengths.logWindow(len(s.window), last), 0
	best = vec.NegInf
	for k, score := range s.window {
		if score += logs[k]; score > best {
			best, at = score, k
		}
	}
	length = int32(len(s.window) - at)
	for ; len(s.window) > 0; s.window = s.window[1:] {
		if oldest := s.window[0]; oldest > vec.NegInf && oldest+s.lengths.logBounds[len(s.window)-1] >= best-tieMargin {
			break
		}
	}
	if best += s.gained; s.first == vec.NegInf {
		return best, length
	}
	ending, lasting := s.lengths.firstHazards(m, t)
	score := s.first + emission
	if s.first = score + vec.Log(lasting); !last {
		score += vec.Log(ending)
	}
	if score >= best {
		return score, int32(t + 1)
	}
	return best, length
}

// tieMargin keeps rounding from dropping the best stay itself.
const tieMargin = 1e-6

// Trace follows the last block. It fills the best path, and returns its score without the offsets of the emissions.
func (c *BestSegments) Trace(path []int32) float64 {
	n, state := len(c.states), int32(vec.Argmax(c.leaving))
	score := c.leaving[state] + c.logScale
	for end := c.length; end > 0 && score > vec.NegInf; {
		begin := end - int(c.choices[(end-1)*n+int(state)].length)
		vec.Fill(path[begin:end], state)
		end, state = begin, c.choices[begin*n+int(state)].previous
	}
	return score
}
