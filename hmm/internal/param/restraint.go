package param

import (
	"math"
	"slices"
)

// A Restraint is a prior on the slopes of log odds and log rates. A few steps often lie so that an input decides a move
// or a symbol outright, and the likelihood alone would then let its slope grow without end.
//
// It is flat up to [steepChange] over the spread of an input, so ordinary slopes keep their
// maximum-likelihood estimates. At u times that slope its log is −tailPower (log u + 1/u − 1). That tail is heavy:
// a slope which lies t standard errors from 0 is moved by less than tailPower / t of one.
type Restraint struct {
	Spreads      []float64 // of each input
	SharedInputs []int     // whose slopes count once, in the first state
}

const (
	steepChange = 3 // twenty times the odds
	tailPower   = 2
	waveSpread  = math.Sqrt2 / 2 // the median size of a sine
)

// Steepness returns a slope's size as a multiple of the largest that is left alone. It is 0 without a restraint.
func (r *Restraint) Steepness(key Key, slope float64) float64 {
	var spread float64
	switch {
	case r == nil, key.Name == Coef && key.State > 0 && slices.Contains(r.SharedInputs, key.Other):
	case key.Name == CycleCoef:
		spread = waveSpread
	case key.Name == Coef:
		spread = r.Spreads[key.Other]
	default:
		spread = r.Spreads[key.Component]
	}
	return math.Abs(slope) * spread / steepChange
}

// LogPrior returns that of one slope.
func (r *Restraint) LogPrior(key Key, slope float64) float64 {
	u := max(1, r.Steepness(key, slope))
	return -tailPower * (math.Log(u) + 1/u - 1)
}

// A Pull is what a prior adds to the Newton step of one slope.
type Pull struct{ Gradient, Curvature float64 }

// Pull has a curvature that takes a slope back to where the prior is flat in one step, if the data say nothing of it.
func (r *Restraint) Pull(key Key, slope float64) Pull {
	u := r.Steepness(key, slope)
	if u <= 1 {
		return Pull{}
	}
	return Pull{-tailPower * (1 - 1/u) / slope, tailPower / (slope * slope)}
}
