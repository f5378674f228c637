//go:build !purego

package sequence

import "golang.org/x/sys/cpu"

var hasVectors = cpu.X86.HasAVX2 && cpu.X86.HasBMI1 && cpu.X86.HasBMI2 && cpu.X86.HasPOPCNT

func findCommas(c *chunk, size int) int {
	if !hasVectors {
		return findCommasGo(c, size)
	}
	return findCommasAVX2(&c.commas[0], &c.text[0], (size+63)/64)
}

func (t *tokenTable) match(symbols []int32, text *chunk, start uint, commas []uint16) int {
	if !hasVectors {
		return t.matchGo(symbols, text, start, commas)
	}
	return matchBMI2(symbols[:len(commas)], commas, &text.text[0], start, &tokenMasks[0][0], &t.slots[0].a, t.multiplier,
		t.shift)
}
