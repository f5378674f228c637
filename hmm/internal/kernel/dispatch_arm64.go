//go:build !purego

package kernel

// Levels lists those that this processor runs, from slowest to fastest. Every arm64 has NEON.
var Levels = []Level{Portable, NEON}

// The routines are those of AVX2, translated.
var manyStates = routines{
	32, sumTiled4, nil, maxTiled4, trace4, nil, nil, combine4, outerTiled4, gather4, scatter4, quadratic4, normalize4, exp4,
	moments4,
}

func routinesFor(level Level, states int) *routines {
	switch {
	case level == Portable:
		return &portable
	case states < len(fewStates):
		return &fewStates[max(2, states)]
	}
	return &manyStates
}

var seriesTable = [...]seriesRoutines{NEON: {
	affine4, addScaled4, product4, addProduct4, quotient4, larger4, clamp4, cos4, sin4, exp4, log4, combination4, dots4,
	whiten4, gram4, 2, nil,
}}
