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
	weights []float64 // for each diagonal, a row of mantissas and one of levels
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
	b.weights = kernel.Floats(2 * len(b.offsets) * k.Stride)
	for d := range b.offsets {
		fill(b.weights[(2*d+1)*k.Stride:][:k.Stride], negInf)
	}
	for edge, p := range e.probs {
		d, _ := slices.BinarySearch(b.offsets, diagonalOf(edge))
		at, weight := 2*d*k.Stride+int(e.to[edge]), widen(p)
		b.weights[at], b.weights[at+k.Stride] = weight.mantissa, weight.level
	}
	for d := range b.offsets {
		b.offsets[d] += b.halo
	}
	return b
}

func (b *band) propagate(next, x []wide, scratch *[]float64) {
	n, stride := len(x), b.k.Stride
	width := stride + 2*b.halo
	rows := sized(scratch, 2*stride+2*width)
	out, in := rows[:2*stride], rows[2*stride:]
	mantissas, levels := in[b.halo:][:n], in[width+b.halo:][:n]
	for i, source := range x {
		mantissas[i], levels[i] = source.mantissa, source.level
	}
	for row := range slices.Chunk(in, width) {
		copy(row[:b.halo], row[n:])
		clear(row[b.halo+n+copy(row[b.halo+n:], row[b.halo:2*b.halo]):])
	}
	b.k.Band(out, in, b.weights, b.offsets)
	mantissas, levels = out[:len(next)], out[stride:][:len(next)]
	for j := range next {
		if next[j] = (wide{mantissas[j], levels[j]}); !isMantissa(mantissas[j]) {
			next[j] = next[j].normal()
		}
	}
}
