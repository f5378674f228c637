package emit

import (
	"math"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/kernel"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"gonum.org/v1/gonum/floats"
)

// A batch lays steps out with a row for each channel, so that the arithmetic of covariances and regressions runs
// along vectors. Its rows are padded to whole vectors, with steps that lack everything.
type batch struct {
	steps, pitch int
	gaps         bool      // whether any of the steps lacks a value
	complete     []float64 // per step: 1 if it lacks none, else 0
	channels     Sequence
	lo           int
	values       []float64 // where one is missing: 0, or what was imputed last
	// Scratch: two rows of steps, one for each channel, two of one step, and a matrix.
	weights, spare, deviations, step, shifts, products []float64
	points                                             Points // of a regression
}

// emptyBatch returns one with so many rows, in which every step is complete. It is valid until the next.
func (w *Workspace) emptyBatch(rows, steps int) *batch {
	length := (steps + kernel.MostLanes - 1) &^ (kernel.MostLanes - 1)
	pitch := length | kernel.MostLanes // rows that lie a power of two apart would evict each other from the cache
	tiled, tile := (rows+kernel.GramWidth-1)&^(kernel.GramWidth-1), kernel.GramWidth*kernel.GramWidth
	rest := w.batchRows.Resize((rows+tiled)*pitch + 8*length + tile + (2+rows)*rows)
	take := func(n int) []float64 {
		taken := rest[:n]
		rest = rest[n:]
		return taken
	}
	b := &w.batch
	*b = batch{
		steps: steps, pitch: pitch, complete: take(length), values: take(rows * pitch),
		weights: take(length), spare: take(length + tile)[:length], deviations: take(tiled * pitch),
		points: Points{X: take(length), Weight: take(length), Statistic: take(length),
			Spare: [2][]float64{take(length), take(length)}, Tables: &w.statistic},
		step: take(rows), shifts: take(rows), products: take(rows * rows),
	}
	kernel.Fill(b.complete, 1)
	clear(b.complete[steps:])
	return b
}

func newBatch(w *Workspace, channels Sequence, lo, steps int) *batch {
	b := w.emptyBatch(len(channels), steps)
	b.channels, b.lo = channels, lo
	for c := range channels {
		b.fill(b.row(b.values, c), channels[c].Values[lo:], 0)
	}
	return b
}

// fill sets a row to some values less their center, and notes the steps that lack one.
func (b *batch) fill(row, values []float64, center float64) {
	kernel.Affine(row[:b.steps], values, 1, -center)
	clear(row[b.steps:])
	if !math.IsNaN(kernel.Dot(row, row)) {
		return
	}
	for t, x := range row {
		if math.IsNaN(x) {
			row[t], b.complete[t], b.gaps = 0, 0, true
		}
	}
}

// column returns a copy of one step of some rows.
func (b *batch) column(rows []float64, t int) []float64 {
	for c := range b.step {
		b.step[c] = rows[c*b.pitch+t]
	}
	return b.step
}

func (b *batch) row(rows []float64, channel int) []float64 {
	return rows[channel*b.pitch:][:len(b.complete)]
}

// weigh sets the weights to one lane of some kernel rows.
func (b *batch) weigh(rows []float64, lane, stride int) {
	for t, at := 0, lane; at < len(rows); t, at = t+1, at+stride {
		b.weights[t] = rows[at]
	}
	clear(b.weights[b.steps:])
}

// addTo adds the logs of the complete steps to one lane of some kernel rows. It changes the logs.
func (b *batch) addTo(rows []float64, lane, stride int, logs []float64) {
	// The lower bound is also for what has overflowed, so that no value is impossible.
	kernel.Clamp(logs, logs, kernel.LeastTerm, math.MaxFloat64)
	kernel.Product(logs, logs, b.complete)
	for t, x := range logs[:b.steps] {
		rows[t*stride+lane] += x
	}
}

// excludePadding sets the lanes of some rows that are not states to -Inf.
func excludePadding(k kernel.Set, rows []float64) {
	for lane := k.States; lane < k.Stride; lane++ {
		for at := lane; at < len(rows); at += k.Stride {
			rows[at] = vec.NegInf
		}
	}
}

// distances leaves L⁻¹(x − mean) in deviations, with the mean for a missing value, and returns their squared lengths.
func (b *batch) distances(f *factor) []float64 {
	for c := 0; b.gaps && c < len(f.mean); c++ {
		for t, x := range b.channels[c].Values[b.lo:][:b.steps] {
			if math.IsNaN(x) {
				b.values[c*b.pitch+t] = f.mean[c]
			}
		}
	}
	kernel.Whiten(b.spare, b.deviations, b.values, f.mean, f.substitution, b.pitch)
	return b.spare
}

// count merges the steps into full moments, by their weights.
func (b *batch) count(m *stats.Moments) {
	total, mean, d := floats.Sum(b.weights), b.step, len(b.step)
	if total == 0 {
		return
	}
	// The deviations from a first mean give what that has lost to rounding, as data far from 0 need.
	kernel.Dots(mean, b.weights, b.values, b.pitch)
	vec.Divide(mean, total)
	for c, center := range mean {
		kernel.Affine(b.row(b.deviations, c), b.row(b.values, c), 1, -center)
	}
	kernel.Dots(b.shifts, b.weights, b.deviations, b.pitch)
	kernel.Gram(b.products, b.weights, b.deviations, b.spare, d, b.pitch)
	for c, sum := range b.shifts {
		shift, sums := sum/total, b.products[c*d:]
		mean[c] += shift
		for other, product := range sums[:c] {
			m.Scatter[c*d+other] += product - shift*b.shifts[other]
			m.Scatter[other*d+c] += product - shift*b.shifts[other]
		}
		m.Scatter[c*d+c] += max(0, sums[c]-shift*sum)
	}
	m.AddPoint(total, mean)
}
