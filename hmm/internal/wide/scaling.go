package wide

import "math"

// Rabiner's scaling holds each state's share in a float64, and rescales all the shares together.
// A share that underflows can matter later, so scaling is trusted in two cases only, and
// everything else runs on numbers of extended range.
//
// In a mixing model every transition is at least LeastMixing. Each state is refilled at every
// step, and what underflows never matters.
//
// In any other model, nonzero parameters and emissions are raised to RaisedFloor so that no
// product can vanish unseen, and the result stands if no nonzero share fell below LeastShare.
// A raised number either trips that guard or changes its sum by less than 2^-88.
const (
	LeastMixing = 0x1p-100
	LeastShare  = 0x1p-250
	RaisedFloor = 0x1p-350

	LogRaisedFloor = -350 * math.Ln2
	// LogNegligible is where an emission of a mixing model becomes 0, relative to the step's likeliest.
	LogNegligible = -500
)

// Raiser returns what prepares a model's probabilities for scaling.
func Raiser(mixing bool) func(p float64) float64 {
	if mixing {
		return func(p float64) float64 { return p }
	}
	return func(p float64) float64 {
		if p > 0 && p < RaisedFloor {
			return RaisedFloor
		}
		return p
	}
}
