package em

import (
	"errors"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/chain"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/fault"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/infer"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/model"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/tally"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/wide"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// Without smoothing, EM drives unused transitions toward 0, and Gaussian shares then underflow at
// every step. Rather than take the whole E-step in extended range, a fit first tries it with no
// transition below [wide.LeastMixing]. Those counts say how much weight went through the raised
// transitions. If it is below the rounding of a float64, they are the true model's counts too.
// A whole sequence answers for itself, and is counted by the true model if it fails. Those that are cut answer
// together.
const (
	negligibleCount = 1e-16
	// Beside so few visits even a negligible count could move a state's parameters.
	leastSoundVisits = 1e-3
	// Where a larger share of the steps has to be counted again, the floor costs more than it saves.
	mostRecounted = 0.75
)

var errFloor = errors.New("the transition floor has changed the counts")

// A transitionFloor is a model with its rarest transitions raised.
type transitionFloor struct {
	*model.Model
	exact  *model.Model
	raised [][2]int // from and to
}

// newTransitionFloor returns nil where it would gain nothing.
func newTransitionFloor(meter *work.Meter, m *model.Model) *transitionFloor {
	if m.Mixing || m.Sparse || !m.IsPlain() {
		return nil
	}
	f, rows := &transitionFloor{exact: m}, meter.MapRows(m.Step.Prob, slices.Clone)
	for i, row := range meter.Rows(rows) {
		for j, p := range row {
			if p < wide.LeastMixing {
				row[j], f.raised = wide.LeastMixing, append(f.raised, [2]int{i, j})
			}
		}
	}
	f.Model = m.WithStep(meter, rows)
	return f
}

// matters takes the sums that give the expected transitions when multiplied by the matrix, as they lie down and
// across some floats. It reports whether any weight went through those that were raised.
func (f *transitionFloor) matters(outer []float64, down, across int) bool {
	total := 0.0
	for _, move := range f.raised {
		total += outer[move[0]*down+move[1]*across]
	}
	return !(total*wide.LeastMixing < negligibleCount)
}

// undo makes the moves that were counted under the floor the true model's. It returns their weight before that.
func (f *transitionFloor) undo(counts *tally.Counts) (raised float64) {
	for _, move := range f.raised {
		count := &counts.Transition[move[0]][move[1]]
		raised += *count
		*count *= f.exact.Step.Prob[move[0]][move[1]] / wide.LeastMixing
	}
	return raised
}

// answersForItself reports whether a piece is under a floor, and is smoothed whole and at once.
func (c *Counter) answersForItself(p *piece) bool {
	return c.floor != nil && p.opens && p.closes && c.m.Mixing &&
		infer.SmoothingBlock(p.Len(), c.m.Kernels.Stride) == p.Len()
}

// addUnderFloor counts such a piece, or sets it aside.
func (c *Counter) addUnderFloor(p *piece) error {
	n, stride, stands := c.m.States, c.m.Kernels.Stride, false
	logLikelihood, err := c.w.Smooth(&c.m.Model, &p.Source, func(_ int, block *chain.Smoothed) {
		if block.Extended {
			return
		}
		block.Weigh(p.weight, stride)
		outer := c.outer.Resize(stride * stride)
		clear(outer)
		for lo := 0; lo < p.Len()-1; lo += c.m.SliceSteps {
			hi := min(lo+c.m.SliceSteps, p.Len()-1)
			c.m.Kernels.Outer(outer, block.Alpha[lo*stride:hi*stride], block.Beta[(lo+1)*stride:])
			c.w.Add((hi - lo) * c.m.StepCost)
		}
		if stands = !c.floor.matters(outer, stride, 1); stands {
			for i := range n {
				copy(outer[i*n:][:n], outer[i*stride:])
			}
			c.transitions.(chain.SteadyCounter).AddOuter(&c.w.Meter, c.counts, outer, 0)
			c.countStates(&p.Source, 0, block.Gamma)
		}
	})
	if stands {
		c.counts.LogLikelihood += p.weight * logLikelihood
	} else {
		c.setAside = append(c.setAside, p)
	}
	return err
}

// A flooredPart is what a chunk says of the floor.
type flooredPart struct {
	raised    float64 // the weight that went through it
	recounted int     // steps
}

// finishFloor makes the counts the true model's, with the pieces that were set aside.
func (f *Fitter) finishFloor(c *Counter, counts *tally.Counts) (part flooredPart, err error) {
	if part.raised = c.floor.undo(counts); c.setAside == nil {
		return part, nil
	}
	exact := f.NewCounter(c.w, c.floor.exact)
	for _, p := range c.setAside {
		if err := exact.addPiece(p, new(borders)); err != nil {
			return part, &fault.Sequence{Sequence: p.index, Err: err}
		}
		part.recounted += p.Len() * int(p.weight)
	}
	counts.Merge(&c.w.Meter, exact.Counts())
	return part, nil
}

// judgeFloor returns errFloor unless the counts can stand, and says whether the floor is worth another try.
func (f *Fitter) judgeFloor(counts *tally.Counts, parts []flooredPart) (pays bool, err error) {
	var all flooredPart
	for _, part := range parts {
		all.raised, all.recounted = all.raised+part.raised, all.recounted+part.recounted
	}
	for i := range counts.Transition {
		if counts.Visits(i) < leastSoundVisits {
			return false, errFloor
		}
	}
	if !(all.raised < negligibleCount*float64(len(f.Samples))) {
		return false, errFloor
	}
	return float64(all.recounted) <= mostRecounted*float64(f.Steps), nil
}
