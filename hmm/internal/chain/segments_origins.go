package chain

import (
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/kernel"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"gonum.org/v1/gonum/floats"
)

// The sum of many runs is one run, in which each weight has a share from each of those origins. The shares of a new
// weight are an average of earlier ones, so they need no logs, and one set of exponentials serves all origins.
// What is dropped is negligible only beside the sum, so each origin must be given a fair share of that.
type origins struct {
	count, added      int
	entering, leaving [][]float64   // by state
	stays             [][][]float64 // as in a [StayRun]
}

// Shares are averaged from weights down to leastWeight of the greatest, and a sum of origins keeps its stays for
// originsReserve more nats than a single run does. Both leave room for a thousand origins and as many steps.
const leastWeight, originsReserve = 1e-20, 14

// BeginSum returns a run without weight, to which so many origins can be added.
func (r *StayRuns) BeginSum(count int) *StayRun {
	n := len(r.into)
	return &StayRun{entering: vec.Filled(n, vec.NegInf), stays: make([][]float64, n), origins: &origins{
		count: count, entering: vec.Matrix(n, count), leaving: make([][]float64, n), stays: make([][][]float64, n),
	}}
}

// AddOrigin adds to a sum the run whose first stay begins with the next step, and has the log of a weight.
func (run *StayRun) AddOrigin(state int, logWeight float64) {
	o, before := run.origins, run.entering[state]
	logWeight -= run.logScale
	run.entering[state] = floats.LogSumExp([]float64{before, logWeight})
	floats.Scale(math.Exp(before-run.entering[state]), o.entering[state])
	o.entering[state][o.added] = math.Exp(logWeight - run.entering[state])
	o.added++
}

// average returns that of some shares, by weights of which the greatest is 1.
func (o *origins) average(weights []float64, shares [][]float64) []float64 {
	mean, total := make([]float64, o.count), 0.0
	for k, weight := range weights {
		if weight > leastWeight {
			kernel.AddScaled(mean, mean, weight, shares[k])
			total += weight
		}
	}
	if total > 0 {
		kernel.Affine(mean, mean, 1/total, 0)
	}
	return mean
}

// OriginsAgree reports whether each origin has a fair share of a sum, and the same one of all its weights, to within
// a ratio. The runs from those origins are then in proportion.
func (run *StayRun) OriginsAgree(ratio float64) bool {
	o := run.origins
	first := o.entering[vec.Argmax(run.entering)][:o.added]
	agree := func(logs []float64, shares [][]float64) bool {
		for k, logWeight := range logs {
			if logWeight > vec.NegInf && !slices.EqualFunc(first, shares[k][:o.added], func(a, b float64) bool {
				return a > 0.5/float64(o.added) && math.Abs(a-b) <= ratio*a
			}) {
				return false
			}
		}
		return true
	}
	for state, stays := range run.stays {
		if !agree(stays, o.stays[state]) {
			return false
		}
	}
	return agree(run.entering, o.entering)
}
