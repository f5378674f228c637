package modeltest

import "math"

// A link says how a regression moves a family's mean.
type link int

const (
	noRegression link = iota
	adds
	multiplies
	addsToLog
	movesOdds
)

type family struct {
	name string
	// emission gives that of a state. Levels run from 0 to about 20, in units of roughly a standard deviation.
	emission func(level float64) object
	link     link
	// What a channel of the family allows.
	shifts, scales, zero bool
	// ordered says that the mean rises with the level, and continuous that no value recurs.
	ordered, continuous bool
}

var families = []family{
	{name: "gaussian", link: adds, shifts: true, scales: true, ordered: true, continuous: true,
		emission: func(l float64) object { return object{"mean": l, "variance": 1.0} }},
	{name: "student", link: adds, shifts: true, scales: true, ordered: true, continuous: true,
		emission: func(l float64) object { return object{"location": l, "scale": 0.8, "df": 5.0} }},
	{name: "gamma", link: multiplies, scales: true, zero: true, ordered: true, continuous: true,
		emission: func(l float64) object { return object{"mean": 3 * math.Exp(l/4), "sd": 0.75 * math.Exp(l/4)} }},
	{name: "lognormal", link: addsToLog, scales: true, zero: true, ordered: true, continuous: true,
		emission: func(l float64) object { return object{"log_mean": l / 4, "log_sd": 0.25} }},
	{name: "beta", zero: true, ordered: true, continuous: true,
		emission: func(l float64) object { return object{"mean": 1 / (1 + math.Exp(2-l/5)), "precision": 150.0} }},
	{name: "vonmises", continuous: true,
		emission: func(l float64) object { return object{"mean": l/5 - 2.5, "concentration": 25.0} }},
	{name: "poisson", link: multiplies, zero: true, ordered: true,
		emission: func(l float64) object { return object{"rate": (2 + l/2) * (2 + l/2)} }},
	{name: "negbin", link: multiplies, zero: true, ordered: true,
		emission: func(l float64) object { return object{"mean": 4 * math.Exp(l/3), "size": 12.0} }},
	{name: "categorical", link: movesOdds,
		emission: func(l float64) object { return object{"p": falling(l), "q": 1 - falling(l)} }},
	{name: "multinomial", // the first channel of a pair
		emission: func(l float64) object { return object{"probs": falling(l)} }},
}

// falling goes from 0.9 at level 0 through 0.1 at the level of a second, distant state.
func falling(level float64) float64 { return 1 / (1 + math.Pow(9, 2*level/distant-1)) }
