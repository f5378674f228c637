package hmm

import (
	"math"
	"slices"
	"sync"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/kernel"
	"gonum.org/v1/gonum/stat/distuv"
)

// Poisson emits one count: a whole number from 0 to 2^53.
type Poisson struct {
	Rate []float64 // each state's mean
}

// Shape implements [Emission].
func (Poisson) Shape() Shape { return Shape{Family: PoissonFamily, Channels: 1} }

func (p Poisson) reordered(_ *Workspace, order []int) Emission { return Poisson{picked(p.Rate, order)} }

const (
	largestCount = 1 << 53
	// leastSmoothedRate keeps every count possible in a model fitted with smoothing.
	leastSmoothedRate = 1e-6
	// Above this count, the terms of the plain formula cancel and lose too many digits.
	largestPlainCount = 1 << 16
)

type poisson struct {
	Poisson
	k       kernel.Set
	terms   []float64 // for kernel.Quadratic: x log(rate) - rate
	hasZero bool
}

func (p Poisson) compile(_ *Workspace, k kernel.Set) (emitter, error) {
	if len(p.Rate) != k.States {
		return nil, badParam("rate", -1, needsNumber, len(p.Rate), k.States)
	}
	e := &poisson{p, k, newTerms(k), slices.Contains(p.Rate, 0)}
	for i, rate := range p.Rate {
		if !(rate >= 0 && rate <= largestCount) {
			return nil, badParam("rate", i, "is %v; it must be from 0 to 2^53", rate)
		}
		e.terms[2*k.Stride+i], e.terms[3*k.Stride+i] = logOf(rate), -rate
	}
	return e, nil
}

// newTerms returns the rows m, h, g and c of a quadratic that is 0 in every state and -Inf in the padding.
func newTerms(k kernel.Set) []float64 {
	terms := kernel.Floats(4 * k.Stride)
	fill(terms[3*k.Stride+k.States:], negInf)
	return terms
}

func isCount(x float64) bool { return x >= 0 && x <= largestCount && x == math.Floor(x) }

func (e *poisson) check(channels []Channel, steps int) (bool, error) {
	return false, checkValues(channels, steps, isCount, "is not a count; the poisson family takes whole numbers from 0")
}

func (e *poisson) cost() int { return 8 * e.k.Stride }

var logFactorials = sync.OnceValue(func() []float64 {
	return mapped(identity(4096), func(x int) float64 { return logFactorial(float64(x)) })
})

func logFactorial(x float64) float64 {
	result, _ := math.Lgamma(x + 1)
	return result
}

func (e *poisson) addLogs(_ *Workspace, rows, offsets []float64, channels []Channel, lo int) {
	values := channels[0].Values[lo:][:len(offsets)]
	if e.hasZero || slices.ContainsFunc(values, func(x float64) bool { return x > largestPlainCount }) {
		e.addLogsWithCare(rows, values)
		return
	}
	e.k.Quadratic(rows, values, e.terms)
	table := logFactorials()
	for t, x := range values {
		if x < float64(len(table)) {
			offsets[t] -= table[int(x)]
		} else if !math.IsNaN(x) {
			offsets[t] -= logFactorial(x)
		}
	}
}

func (e *poisson) addLogsWithCare(rows, values []float64) {
	for t, x := range values {
		if math.IsNaN(x) {
			continue
		}
		row := rows[t*e.k.Stride:][:e.k.Stride]
		fill(row[e.k.States:], negInf)
		for i, rate := range e.Rate {
			switch {
			case x == 0:
				row[i] -= rate
			case rate == 0:
				row[i] = negInf
			case x <= largestPlainCount || math.Abs(rate-x) > x/2:
				row[i] += distuv.Poisson{Lambda: rate}.LogProb(x)
			default: // Stirling's series, with the large terms cancelled by hand
				excess := (rate - x) / x
				row[i] += x*(math.Log1p(excess)-excess) - math.Log(2*math.Pi*x)/2 - 1/(12*x)
			}
		}
	}
}

func (e *poisson) newCounts(w *Workspace) EmissionCounts {
	return EmissionCounts{Moments: w.newMoments(e.k.States, 1, false)}
}

func (e *poisson) tally(w *Workspace, counts *EmissionCounts, gamma []float64, channels []Channel, lo int) {
	centers := sized(&w.scratch[1], e.k.Stride)
	clear(centers[copy(centers, e.Rate):])
	w.tallyChannel(e.k, counts.Moments, 0, gamma, channels[0].Values[lo:][:len(gamma)/e.k.Stride], centers)
}

func (e *poisson) update(_ *Workspace, counts *EmissionCounts, o *Options) (Emission, error) {
	rates := slices.Clone(e.Rate)
	for i, moments := range counts.Moments {
		if o.Freeze&(FreezeEmission|FreezeMean) == 0 && moments.Count[0] >= leastCount && rates[i] > 0 {
			if rates[i] = max(0, moments.Mean[0]); o.Smoothing > 0 {
				rates[i] = max(rates[i], leastSmoothedRate)
			}
		}
	}
	return Poisson{rates}, nil
}

func (e *poisson) parameters(_ *Workspace, o *Options) int {
	if o.Freeze&(FreezeEmission|FreezeMean) != 0 {
		return 0
	}
	return nonzeros(e.Rate)
}

func (e *poisson) expect(_ *Workspace, states []float64) []Expectation {
	return []Expectation{mixed(states, e.Rate, e.Rate)}
}

func (e *poisson) sampler(_ *Workspace, rng *random) func(state int, channels []Channel) {
	return func(state int, channels []Channel) {
		channels[0].Values = append(channels[0].Values, min(largestCount, rng.poisson(e.Rate[state])))
	}
}
