package emit

import (
	"fmt"
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/fault"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/kernel"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/param"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
)

// A classifier scores a state by P(state | row) / P(state), which by Bayes' rule is P(row | state) but for a factor
// that all states share.
type classifier struct {
	scored
	prior []float64 // rescaled
}

// leastProbability is what any smaller one counts as, so that one confident mistake does not rule out a path.
const leastProbability = 1e-12

func newClassifier(s scored) (_ Emitter, err error) {
	e := &classifier{scored: s}
	if i := slices.IndexFunc(s.Prior, func(p float64) bool { return p < leastProbability }); i >= 0 {
		return nil, fault.BadParam(param.Prior, i, "is %v; probabilities are divided by it, so it must be at least %v",
			s.Prior[i], leastProbability)
	}
	e.prior, _, err = stats.Distribution{Part: param.Prior, Size: s.k.States}.Rescale(-1, s.Prior, 0)
	return e, err
}

const (
	// A step's probabilities may miss 1 by this much, and by what rounding them to hundredths, or to tenths if that is
	// what they are, can explain. A third is too much for any rounding.
	leastSlack, mostSlack = 0.05, 1.0 / 3
	// A probability may be so far below 0, as 1 - p - q can be in single precision.
	roundedZero = 1e-6
)

func slack(classes int, unit float64) float64 {
	return min(max(leastSlack, float64(classes)*unit/2), mostSlack) + roundedZero
}

func (e *classifier) Check(channels Sequence, steps int) (bool, error) {
	usual := slack(len(channels), 0.01)
	isPlain := func(sum float64, signed bool) bool { return !signed && math.Abs(sum-1) <= usual }
	return false, checkSteps(channels, steps, isPlain, func(t int) error {
		allowed := slack(len(channels), 0.1)
		for c := range channels {
			x := channels[c].Values[t]
			if x < -roundedZero || x > 1+leastSlack {
				return &fault.Value{Position: t, Value: x, Problem: "is not a probability; pass logits through softmax " +
					"and divide percentages by 100, or give logs to the scores family"}
			}
			if math.Abs(10*x-math.Round(10*x)) > roundedZero {
				allowed = usual
			}
		}
		if sum, complete := total(channels, t); sum > 1+allowed || complete && sum < 1-allowed {
			return &fault.Value{Position: t, Value: math.NaN(), Problem: fmt.Sprintf("has probabilities that sum to %.4g, "+
				"not 1; give one for every class, and pass logits through softmax or divide votes by their sum", sum)}
		}
		return nil
	})
}

func (e *classifier) AddLogs(w *Workspace, rows, offsets []float64, channels Sequence, lo int) {
	steps := len(offsets)
	logs := w.shares.Resize(steps)
	for i, c := range e.Channel {
		kernel.Clamp(logs, channels[c].Values[lo:][:steps], leastProbability, math.MaxFloat64)
		at, logPrior := i, math.Log(e.prior[i])
		for _, x := range kernel.Log(logs, logs) {
			rows[at] = x - logPrior // it is the model's only emission
			at += e.k.Stride
		}
	}
	excludePadding(e.k, rows)
	sums, complete := totals(w, channels, lo, steps)
	for t := 0; t < steps && !complete; t++ {
		if math.IsNaN(sums[t]) {
			e.scoreMissing(rows[t*e.k.Stride:], channels, lo+t)
		}
	}
}

// scoreMissing lets the classes that a step lacks share what the others leave of 1, in proportion to their priors.
// So they all get one score, which is 0 if the whole step is missing.
func (e *classifier) scoreMissing(row []float64, channels Sequence, t int) {
	missing := func(state int) bool { return math.IsNaN(channels[e.Channel[state]].Values[t]) }
	given, _ := total(channels, t)
	var priors, all float64
	for i, prior := range e.prior {
		if all += prior; missing(i) {
			priors += prior
		}
	}
	for i, prior := range e.prior {
		if missing(i) {
			row[i] = vec.Log(max((1-given)*all/priors, leastProbability/prior))
		}
	}
}
