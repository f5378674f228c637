package reach

import (
	"fmt"
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/chain"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
	"gonum.org/v1/gonum/floats"
)

const (
	// mostFollowed bounds the steps that a chain with stays is followed for, before its risk must have become steady.
	mostFollowed = 1 << 21
	// A risk is steady once taking it for so would move the result by less than this share.
	steadiness = 1e-10
)

// A renewal follows the chance of first entering the target at each step, from a stay that begins at step 0:
//
//	p(i, t) = Σ_d P(the stay lasts d) × onward(i, t − d),  onward(i, t) = Σⱼ A(i, j) p(j, t)
type renewal struct {
	*course
	lengths, firstLengths [][]float64 // the chances of each, from the longest down to 1
	onward                [][]float64
	entering              []float64 // p at the latest step, by the columns of the moves
}

// withinStays follows the chain until, for every state, the risk of entering the target no longer changes.
// From there on the time is geometric. ever has the chances without a limit.
func (c *course) withinStays(m *work.Meter, ever []float64, steps float64) ([]float64, error) {
	r, err := c.newRenewal(m, steps)
	if err != nil {
		return nil, err
	}
	rows := vec.Matrix(5, len(c.open))
	// The least and the most risk are of all steps since the last power of two, since a risk may be periodic.
	probs, entering, risks, least, most := rows[0], rows[1], rows[2], rows[3], rows[4]
	for t := 1; float64(t) <= steps; t++ {
		r.advance(m, entering)
		floats.Add(probs, entering)
		steady := true
		for i, p := range entering {
			left := max(0, ever[i]-probs[i])
			risks[i] = min(1, p/(p+left+math.SmallestNonzeroFloat64))
			least[i], most[i] = min(least[i], risks[i]), max(most[i], risks[i])
			steady = steady && (left <= steadiness*ever[i] ||
				(most[i]-least[i])*left < steadiness*ever[i]*least[i] && most[i] < 1)
		}
		if t&(t-1) != 0 {
			continue
		}
		for i := 0; steady && float64(t) < steps && i < len(probs); i++ {
			probs[i] -= max(0, ever[i]-probs[i]) * math.Expm1((steps-float64(t))*math.Log1p(-risks[i]))
		}
		if steady {
			break
		}
		copy(least, risks)
		copy(most, risks)
		if t == mostFollowed && steps > mostFollowed {
			return nil, errTooFar(mostFollowed)
		}
		if err := m.Reserve(4 * 8 * float64(t) * float64(len(probs))); err != nil {
			return nil, err
		}
	}
	return probs, nil
}

func errTooFar(most int) error {
	return fmt.Errorf("these durations can be followed for at most %d steps; give a smaller within, or none", most)
}

func (c *course) newRenewal(m *work.Meter, steps float64) (*renewal, error) {
	r := &renewal{course: c, entering: make([]float64, len(c.open)+2)}
	for i, stay := range c.Stays {
		lengths, whole := stay.Lengths(m, steps, false)
		if !whole {
			return nil, errTooFar(chain.MostLengths)
		}
		slices.Reverse(lengths)
		r.lengths, r.onward = append(r.lengths, lengths), append(r.onward, []float64{c.Moves[i][c.target()]})
		if c.Ongoing {
			lengths, _ = stay.Lengths(m, steps, true)
			slices.Reverse(lengths)
			r.firstLengths = append(r.firstLengths, lengths)
		}
	}
	return r, nil
}

// advance takes one more step, and sets first to the chance of entering the target at it from each first stay.
func (r *renewal) advance(m *work.Meter, first []float64) {
	for i, onward := range r.onward {
		convolved := func(lengths []float64) float64 {
			terms := min(len(lengths), len(onward))
			m.Add(terms)
			return floats.Dot(lengths[len(lengths)-terms:], onward[len(onward)-terms:])
		}
		r.entering[i] = convolved(r.lengths[i])
		if first[i] = r.entering[i]; r.Ongoing {
			first[i] = convolved(r.firstLengths[i])
		}
	}
	for i, row := range m.Rows(r.Moves) {
		r.onward[i] = append(r.onward[i], floats.Dot(row, r.entering))
	}
}
