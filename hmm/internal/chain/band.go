package chain

import (
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/kernel"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/wide"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// A band holds transitions by diagonal, counting around the corner, so that numbers of extended
// range can be multiplied as vectors. Left-to-right models, which nearly always need those, are banded.
type band struct {
	k       kernel.Set
	halo    int       // the farthest that a diagonal lies from the main one
	offsets []int     // of each diagonal's sources, in a row that begins with the halo
	weights []float64 // a row of extended numbers for each diagonal
	slots   []int32   // the place of each edge among those
}

// newBand returns nil where a band would not pay.
func newBand(e *Edges, k kernel.Set) *band {
	const leastStates, mostPadding, mostWeights = 16, 4, 1 << 20
	n := k.States
	if n < leastStates || !k.HasBand() || len(e.from) == 0 || len(e.from) > mostWeights {
		return nil
	}
	diagonalOf := func(edge int) int { return (int(e.from[edge]-e.to[edge])+n+n/2)%n - n/2 }
	used := make([]bool, n)
	for edge := range e.from {
		used[diagonalOf(edge)+n/2] = true
	}
	b := &band{k: k}
	for at, isUsed := range used {
		if isUsed {
			diagonal := at - n/2
			b.offsets = append(b.offsets, diagonal)
			b.halo = max(b.halo, diagonal, -diagonal)
		}
	}
	if len(b.offsets)*n > min(mostPadding*len(e.from), mostWeights) {
		return nil
	}
	b.weights = work.Floats(2 * len(b.offsets) * k.Stride)
	b.slots = make([]int32, len(e.probs))
	weights := wide.View(b.weights)
	vec.Fill(weights, wide.Zero)
	for edge, p := range e.probs {
		d, _ := slices.BinarySearch(b.offsets, diagonalOf(edge))
		b.slots[edge] = int32(d*k.Stride) + e.to[edge]
		weights[b.slots[edge]] = wide.New(p)
	}
	for d := range b.offsets {
		b.offsets[d] += b.halo
	}
	return b
}

// layOut returns a spare row as the kernels pad it, and a copy of x with its halo on both sides.
func (b *band) layOut(x []wide.Number, buffer *work.Buffer) (spare, haloed []float64) {
	rows := buffer.Resize(4 * (b.k.Stride + b.halo))
	spare, haloed = rows[:2*b.k.Stride], rows[2*b.k.Stride:]
	rest := wide.View(haloed)
	for _, part := range [...][]wide.Number{x[len(x)-b.halo:], x, x[:b.halo]} {
		rest = rest[copy(rest, part):]
	}
	clear(rest)
	clear(spare[2*len(x):])
	return spare, haloed
}

func (b *band) propagate(next, x []wide.Number, buffer *work.Buffer) {
	product, haloed := b.layOut(x, buffer)
	b.k.Band(product, haloed, b.weights, b.offsets)
	copy(next, wide.View(product))
}

func (b *band) count(counts, gamma []float64, alpha, beta []wide.Number, buffer *work.Buffer) {
	padded, haloed := b.layOut(beta, buffer)
	copy(wide.View(padded), alpha)
	b.k.BandCounts(counts, gamma, padded, haloed, b.weights, b.offsets)
}
