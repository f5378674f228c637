package emit

import (
	"math"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
)

// A batch lays steps out with a row for each channel, so that the arithmetic of covariances runs along vectors.
type batch struct {
	steps    int
	gaps     bool      // whether any value is missing
	complete []float64 // per step: 1 if none is, else 0
	channels Sequence
	lo       int
	values   []float64 // where one is missing: 0, or what was imputed last
	// Scratch: two rows of steps, one for each channel, and one step.
	weights, spare, deviations, step []float64
}

// emptyBatch returns one with so many rows, in which every step is complete.
func (w *Workspace) emptyBatch(rows, steps int) batch {
	rest := w.batch.Resize((2*rows+3)*steps + rows)
	take := func(n int) []float64 {
		taken := rest[:n]
		rest = rest[n:]
		return taken
	}
	b := batch{
		steps: steps, complete: take(steps), values: take(rows * steps),
		weights: take(steps), spare: take(steps), deviations: take(rows * steps), step: take(rows),
	}
	vec.Fill(b.complete, 1)
	return b
}

func newBatch(w *Workspace, channels Sequence, lo, steps int) batch {
	b := w.emptyBatch(len(channels), steps)
	b.channels, b.lo = channels, lo
	for c := range channels {
		values := b.row(b.values, c)
		copy(values, channels[c].Values[lo:])
		for t, x := range values {
			if math.IsNaN(x) {
				values[t], b.complete[t], b.gaps = 0, 0, true
			}
		}
	}
	return b
}

// column returns a copy of one step of some rows.
func (b *batch) column(rows []float64, t int) []float64 {
	for c := range b.step {
		b.step[c] = rows[c*b.steps+t]
	}
	return b.step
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

// distances leaves L⁻¹(x − mean) in deviations, with the mean for a missing value, and returns their squared lengths.
func (b *batch) distances(f *factor) []float64 {
	d, lower := len(f.mean), f.lower
	b.deviate(f.mean)
	for c := 0; c < d && b.gaps; c++ {
		deviations := b.row(b.deviations, c)
		for t, x := range b.channels[c].Values[b.lo:][:b.steps] {
			if math.IsNaN(x) {
				deviations[t] = 0
			}
		}
	}
	blas64.Trsm(blas.Left, blas.NoTrans, 1, blas64.Triangular{Uplo: blas.Lower, Diag: blas.NonUnit, N: d, Stride: d,
		Data: lower},
		blas64.General{Rows: d, Cols: b.steps, Stride: b.steps, Data: b.deviations})
	distances := b.spare
	clear(distances)
	for c := range d {
		for t, z := range b.row(b.deviations, c)[:len(distances)] {
			distances[t] += z * z
		}
	}
	return distances
}

// count merges the steps into full moments, by their weights.
func (b *batch) count(m *stats.Moments) {
	total, heaviest, kept, weighted, mean := 0.0, 0, b.weights, b.spare, b.step
	for t := range kept {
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
