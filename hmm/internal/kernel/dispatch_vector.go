//go:build (amd64 || arm64) && !purego

package kernel

// fewStates has the routines that keep a row in one register of up to four lanes, or in two of NEON's.
var fewStates = [...]routines{
	2: {0, sumOf2, bothOf2, maxOf2, nil, nil, nil, combine2, outer2, gather2, scatter2, quadratic2, normalize2, exp4,
		moments2},
	3: {0, sumOf3, bothOf3, maxOf3, nil, nil, nil, combine4, outer4, gather4, scatter4, quadratic4, normalize4, exp4,
		moments4},
	4: {0, sumOf4, bothOf4, maxOf4, nil, nil, nil, combine4, outer4, gather4, scatter4, quadratic4, normalize4, exp4,
		moments4},
}
