//go:build !purego

package kernel

import "golang.org/x/sys/cpu"

// Levels lists those that this processor runs, from slowest to fastest.
// GODEBUG=cpu.avx512f=off or cpu.avx2=off shortens it.
var Levels = func() []Level {
	switch {
	case !cpu.X86.HasAVX2 || !cpu.X86.HasFMA || !cpu.X86.HasBMI1:
		return []Level{Portable}
	case cpu.X86.HasAVX512F && cpu.X86.HasAVX512DQ:
		return []Level{Portable, AVX2, AVX512}
	}
	return []Level{Portable, AVX2}
}()

// A routine's suffix is its number of lanes or, after Of, of states.
var (
	lanes4 = routines{32, sumTiled4, nil, maxTiled4, trace4, band4, flow4, combine4, outerTiled4, gather4, scatter4,
		quadratic4,
		normalize4, exp4, moments4}
	lanes8 = routines{64, sumTiled8, nil, maxTiled8, trace8, band8, flow8, combine8, outer8, gather8, scatter8, quadratic8,
		normalize8, exp8, moments8}

	oneRegister = [...]routines{
		2: fewStates[2], 3: fewStates[3], 4: fewStates[4],
		5: {0, sumOf5, bothOf5, maxOf5, nil, band8, flow8, combine8, outer8, gather8, scatter8, quadratic8, normalize8, exp8,
			moments8},
		6: {0, sumOf6, bothOf6, maxOf6, nil, band8, flow8, combine8, outer8, gather8, scatter8, quadratic8, normalize8, exp8,
			moments8},
		7: {0, sumOf7, bothOf7, maxOf7, nil, band8, flow8, combine8, outer8, gather8, scatter8, quadratic8, normalize8, exp8,
			moments8},
		8: {0, sumOf8, bothOf8, maxOf8, nil, band8, flow8, combine8, outer8, gather8, scatter8, quadratic8, normalize8, exp8,
			moments8},
	}

	// Exp pays no heed to rows, so it takes the widest vectors however few the states.
	oneRegister512 = func() [len(oneRegister)]routines {
		widened := oneRegister
		for states := range widened {
			widened[states].exp = exp8
		}
		return widened
	}()
)

func routinesFor(level Level, states int) *routines {
	switch {
	case level == Portable:
		return &portable
	case states <= 4 && level == AVX2:
		return &oneRegister[max(2, states)]
	case states <= 8 && level == AVX512:
		return &oneRegister512[max(2, states)]
	case level == AVX2:
		return &lanes4
	}
	return &lanes8
}

// Peak runs the arithmetic of Sum, or of Max, on registers alone, and returns
// how many matrix entries that stands for. Benchmarks measure the processor's limit with it.
func Peak(viterbi bool, rounds int) (entries int) {
	const vectors = 12
	switch level := Best(); {
	case level == Portable:
		return 0
	case level == AVX2 && viterbi:
		peakMax4(rounds)
	case level == AVX2:
		peakSum4(rounds)
	case viterbi:
		peakMax8(rounds)
	default:
		peakSum8(rounds)
	}
	return rounds * vectors * 4 * int(Best())
}

var laneTable = [...][MostLanes + 1]laneRoutines{
	AVX2: {
		2: {laneForward4Of2, laneBackward4Of2, laneNormals4Of2, laneNormalize4Of2, laneMoments4Of2},
		3: {laneForward4Of3, laneBackward4Of3, laneNormals4Of3, laneNormalize4Of3, laneMoments4Of3},
		4: {laneForward4Of4, laneBackward4Of4, laneNormals4Of4, laneNormalize4Of4, laneMoments4Of4},
		5: {laneForward4Of5, laneBackward4Of5, laneNormals4Of5, laneNormalize4Of5, laneMoments4Of5},
		6: {laneForward4Of6, laneBackward4Of6, laneNormals4Of6, laneNormalize4Of6, laneMoments4Of6},
		7: {laneForward4Of7, laneBackward4Of7, laneNormals4Of7, laneNormalize4Of7, laneMoments4Of7},
		8: {laneForward4Of8, laneBackward4Of8, laneNormals4Of8, laneNormalize4Of8, laneMoments4Of8},
	},
	AVX512: {
		2: {laneForward8Of2, laneBackward8Of2, laneNormals8Of2, laneNormalize8Of2, laneMoments8Of2},
		3: {laneForward8Of3, laneBackward8Of3, laneNormals8Of3, laneNormalize8Of3, laneMoments8Of3},
		4: {laneForward8Of4, laneBackward8Of4, laneNormals8Of4, laneNormalize8Of4, laneMoments8Of4},
		5: {laneForward8Of5, laneBackward8Of5, laneNormals8Of5, laneNormalize8Of5, laneMoments8Of5},
		6: {laneForward8Of6, laneBackward8Of6, laneNormals8Of6, laneNormalize8Of6, laneMoments8Of6},
		7: {laneForward8Of7, laneBackward8Of7, laneNormals8Of7, laneNormalize8Of7, laneMoments8Of7},
		8: {laneForward8Of8, laneBackward8Of8, laneNormals8Of8, laneNormalize8Of8, laneMoments8Of8},
	},
}

func laneRoutinesFor(level Level, states int) *laneRoutines { return &laneTable[level][states] }

var flatTable = [...]Flat{Portable: portableFlat, AVX2: {dot4, credit4}, AVX512: {dot8, credit8}}

func flatFor(level Level) *Flat { return &flatTable[level] }

var seriesTable = [...]seriesRoutines{
	AVX2: {
		affine4, addScaled4, product4, addProduct4, quotient4, larger4, clamp4, cos4, sin4, exp4, log4, combination4, dots4,
		whiten4, gram4, 2, digits4,
	},
	AVX512: {
		affine8, addScaled8, product8, addProduct8, quotient8, larger8, clamp8, cos8, sin8, exp8, log8, combination8, dots8,
		whiten8, gram8, 4, digits8,
	},
}

var varyingTable = [...]varyingRoutines{
	2: {varyingForwardOf2, varyingBackwardOf2, varyingBothOf2, varyingSeriesOf2, varyingAdjointOf2,
		varyingResidualsOf2, nil},
	3: {varyingForwardOf3, varyingBackwardOf3, varyingBothOf3, varyingSeriesOf3, varyingAdjointOf3,
		varyingResidualsOf3, nil},
	4: {varyingForwardOf4, varyingBackwardOf4, varyingBothOf4, varyingSeriesOf4, varyingAdjointOf4,
		varyingResidualsOf4, nil},
	5: {varyingForwardOf5, varyingBackwardOf5, varyingBothOf5, varyingSeriesOf5, varyingAdjointOf5,
		varyingResidualsOf5, nil},
	6: {varyingForwardOf6, varyingBackwardOf6, varyingBothOf6, varyingSeriesOf6, varyingAdjointOf6,
		varyingResidualsOf6, nil},
	7: {varyingForwardOf7, varyingBackwardOf7, varyingBothOf7, varyingSeriesOf7, varyingAdjointOf7,
		varyingResidualsOf7, nil},
	8: {varyingForwardOf8, varyingBackwardOf8, varyingBothOf8, varyingSeriesOf8, varyingAdjointOf8,
		varyingResidualsOf8, nil},
}

// varyingPaired takes two terms of a series in each register.
var varyingPaired = func() [len(varyingTable)]varyingRoutines {
	paired := varyingTable
	paired[3].series, paired[3].pairedAdjoint = varyingSeriesPairedOf3, varyingAdjointPairedOf3
	paired[4].series, paired[4].pairedAdjoint = varyingSeriesPairedOf4, varyingAdjointPairedOf4
	return paired
}()

func varyingFor(level Level, states int) *varyingRoutines {
	if states < 2 || states > level.Lanes() {
		return nil
	}
	if level == AVX512 && Stride(states) == 4 {
		return &varyingPaired[states]
	}
	return &varyingTable[states]
}
