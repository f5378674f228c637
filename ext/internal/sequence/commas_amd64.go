//go:build !purego

package sequence

import "golang.org/x/sys/cpu"

var hasVectors = cpu.X86.HasAVX2 && cpu.X86.HasBMI1 && cpu.X86.HasPOPCNT

func findCommas(c *chunk, size int) int {
	if !hasVectors {
		return findCommasGo(c, size)
	}
	return findCommasAVX2(&c.commas[0], &c.text[0], (size+63)/64)
}
