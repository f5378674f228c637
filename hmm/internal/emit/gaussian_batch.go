package emit

import (
	"math"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
)

// A batch takes the steps in which no channel is missing all at once, with a
// row for each channel, so that the arithmetic of covariances runs along vectors.
type batch struct {
	steps    int
	complete []float64 // per step: 1 if the batch takes it, else 0
	values   []float64 // 0 at the other steps
	// Scratch: two rows of steps, and one for each channel.
	first, second, deviations []float64
	x, z                      []float64 // one step's, for the steps that are left
}

// leastBatch is the number of steps below which it is quicker to take each alone.
const leastBatch = 8

func newBatch(w *Workspace, channels Sequence, lo, steps int) (b batch, worthwhile bool) {
	d, rest := len(channels), w.batch.Resize((2*len(channels)+3)*steps+2*len(channels))
	take := func(n int) []float64 {
		taken := rest[:n]
		rest = rest[n:]
		return taken
	}
	b = batch{steps, take(steps), take(d * steps), take(steps), take(steps), take(d * steps), take(d), take(d)}
	vec.Fill(b.complete, 1)
	for c := range channels {
		values := b.row(b.values, c)
		copy(values, channels[c].Values[lo:])
		for t, x := range values {
			if math.IsNaN(x) {
				values[t], b.complete[t] = 0, 0
			}
		}
	}
	if vec.Sum(b.complete) < max(leastBatch, float64(steps)/4) {
		clear(b.complete)
		return b, false
	}
	return b, true
}

func (b *batch) row(rows []float64, channel int) []float64 { return rows[channel*b.steps:][:b.steps] }

func (b *batch) deviate(mean []float64) {
	for c, center := range mean {
		deviations := b.row(b.deviations, c)
		for t, x := range b.row(b.values, c)[:len(deviations)] {
			deviations[t] = x - center
		}
	}
}

// distances is [pattern.whiten] for every step.
func (b *batch) distances(mean, lower []float64) []float64 {
	d := len(mean)
	b.deviate(mean)
	blas64.Trsm(blas.Left, blas.NoTrans, 1, blas64.Triangular{Uplo: blas.Lower, Diag: blas.NonUnit, N: d, Stride: d,
		Data: lower},
		blas64.General{Rows: d, Cols: b.steps, Stride: b.steps, Data: b.deviations})
	distances := b.first
	clear(distances)
	for c := range d {
		for t, z := range b.row(b.deviations, c)[:len(distances)] {
			distances[t] += z * z
		}
	}
	return distances
}

// count merges the steps into full moments. Their weights lie stride apart.
func (b *batch) count(m *stats.Moments, weights []float64, stride int) {
	total, heaviest, kept, weighted, mean := 0.0, 0, b.first, b.second, b.x
	for t, complete := range b.complete {
		kept[t] = complete * weights[t*stride]
		total += kept[t]
		if kept[t] > kept[heaviest] {
			heaviest = t
		}
	}
	if total == 0 {
		return
	}
	// Starting from a step that counts keeps the precision of data far from 0.
	for c := range mean {
		mean[c] = b.row(b.values, c)[heaviest]
	}
	b.deviate(mean)
	for c := range mean {
		deviations := b.row(b.deviations, c)
		shift := floats.Dot(kept, deviations) / total
		floats.AddConst(-shift, deviations)
		mean[c] += shift
		floats.MulTo(weighted, kept, deviations)
		for other := range c + 1 {
			scatter := floats.Dot(weighted, b.row(b.deviations, other))
			m.Scatter[c*len(mean)+other] += scatter
			if other < c {
				m.Scatter[other*len(mean)+c] += scatter
			}
		}
	}
	m.AddPoint(total, mean)
}
