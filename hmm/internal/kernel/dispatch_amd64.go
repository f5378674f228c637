//go:build !purego

package kernel

import "golang.org/x/sys/cpu"

// Best returns the fastest level that this processor runs.
// GODEBUG=cpu.avx512f=off or cpu.avx2=off lowers it.
func Best() Level {
	switch {
	case !cpu.X86.HasAVX2 || !cpu.X86.HasFMA:
		return Portable
	case cpu.X86.HasAVX512F && cpu.X86.HasAVX512DQ:
		return AVX512
	}
	return AVX2
}

// A routine's suffix is its number of lanes. Those named Small keep a whole row in one register.
var (
	small2 = routines{0, true, sumSmall2, maxSmall2, combine2, outer2, scatter2, quadratic2, normalize2, exp4, moments2}
	small4 = routines{0, true, sumSmall4, maxSmall4, combine4, outer4, scatter4, quadratic4, normalize4, exp4, moments4}
	small8 = routines{0, true, sumSmall8, maxSmall8, combine8, outer8, scatter8, quadratic8, normalize8, exp8, moments8}
	tiled4 = routines{32, false, sumTiled4, maxTiled4, combine4, outerTiled4, scatter4, quadratic4, normalize4, exp4, moments4}
	tiled8 = routines{64, false, sumTiled8, maxTiled8, combine8, outer8, scatter8, quadratic8, normalize8, exp8, moments8}
)

func routinesFor(level Level, stride int) *routines {
	switch {
	case level == Portable:
		return &portable
	case stride == 2:
		return &small2
	case stride == 4:
		return &small4
	case level == AVX2:
		return &tiled4
	case stride == 8:
		return &small8
	}
	return &tiled8
}
