package hmm

import (
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/kernel"
)

// A band holds transitions by diagonal, counting around the corner, so that wide
// numbers can be multiplied as vectors. Left-to-right models, which nearly always
// need wide numbers, are banded.
type band struct {
	k       kernel.Set
	halo    int       // the farthest that a diagonal lies from the main one
	offsets []int     // of each diagonal's sources, in a row that begins with the halo
	weights []float64 // a row of wide numbers for each diagonal
	slots   []int32   // the place of each edge among those
}

func newBand(e *edges, k kernel.Set) *band {
	const leastStates, mostPadding, mostWeights = 16, 4, 1 << 20
	n := k.States
	if n < leastStates || !k.Vectorized() || len(e.from) == 0 || len(e.from) > mostWeights {
		return nil
	}
	diagonalOf := func(edge int) int { return (int(e.from[edge]-e.to[edge])+n+n/2)%n - n/2 }
	used := make([]bool, n)
	for edge := range e.from {
		used[diagonalOf(edge)+n/2] = true
	}
	b := &band{k: k}
	for at, isUsed := range used {
		if diagonal := at - n/2; isUsed {
			b.offsets, b.halo = append(b.offsets, diagonal), max(b.halo, diagonal, -diagonal)
		}
	}
	if len(b.offsets)*n > min(mostPadding*len(e.from), mostWeights) {
		return nil
	}
	b.weights, b.slots = kernel.Floats(2*len(b.offsets)*k.Stride), make([]int32, len(e.probs))
	weights := wides(b.weights)
	fill(weights, wideZero)
	for edge, p := range e.probs {
		d, _ := slices.BinarySearch(b.offsets, diagonalOf(edge))
		b.slots[edge] = int32(d*k.Stride) + e.to[edge]
		weights[b.slots[edge]] = widen(p)
	}
	for d := range b.offsets {
		b.offsets[d] += b.halo
	}
	return b
}

// layOut returns a spare row as the kernels pad it, and a copy of x with its halo on both sides.
func (b *band) layOut(x []wide, scratch *[]float64) (spare, haloed []float64) {
	rows := sized(scratch, 4*(b.k.Stride+b.halo))
	spare, haloed = rows[:2*b.k.Stride], rows[2*b.k.Stride:]
	rest := wides(haloed)
	for _, part := range [...][]wide{x[len(x)-b.halo:], x, x[:b.halo]} {
		rest = rest[copy(rest, part):]
	}
	clear(rest)
	clear(spare[2*len(x):])
	return spare, haloed
}

func (b *band) propagate(next, x []wide, scratch *[]float64) {
	product, haloed := b.layOut(x, scratch)
	b.k.Band(product, haloed, b.weights, b.offsets)
	copy(next, wides(product))
}

func (b *band) addFlow(flow, posterior []float64, alpha, beta []wide, scratch *[]float64) {
	padded, haloed := b.layOut(beta, scratch)
	copy(wides(padded), alpha)
	b.k.Flow(flow, posterior, padded, haloed, b.weights, b.offsets)
}
