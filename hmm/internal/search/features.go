package search

import (
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/em"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
	"gonum.org/v1/gonum/floats"
)

// features are what guesses at the states are made from: the steps of all sequences in one row, without units.
type features struct {
	steps   int
	numbers []number
	symbols [][]int32
	// unlagged has the channels with lags as if they had none, since those explain the level of a lasting state away.
	unlagged []number
}

// A number is a numeric channel, less what its covariates explain. All are standardised, and NaN is missing.
type number struct {
	values     []float64
	covariates [][]float64
}

func (f *Searcher) features(meter *work.Meter) *features {
	x, c := &features{steps: f.Steps}, 0
	column := func(c, lag int) []float64 {
		meter.AddNumbers(4 * f.Steps)
		return joined(f.Samples, f.Steps, func(s *em.Sample) []float64 { return s.Sequence[c].Lagged(lag) })
	}
	for _, shape := range f.Like.Shapes() {
		for end := c + shape.Channels; c < end; c++ {
			if shape.Symbols > 0 {
				x.symbols = append(x.symbols,
					joined(f.Samples, f.Steps, func(s *em.Sample) []int32 { return s.Sequence[c].Symbols }))
				continue
			}
			var n number
			for _, input := range shape.On {
				n.covariates = append(n.covariates, residuals(column(f.Emissions.Channels+input, 0), n.covariates))
			}
			if shape.Lags > 0 {
				x.unlagged = append(x.unlagged, number{values: residuals(column(c, 0), n.covariates)})
			}
			for lag := range min(shape.Lags, mostLags) {
				n.covariates = append(n.covariates, residuals(column(c, lag+1), n.covariates))
			}
			n.values = residuals(column(c, 0), n.covariates)
			x.numbers = append(x.numbers, n)
		}
	}
	return x
}

// Later lags add little to a guess, and would cost their square.
const mostLags = 8

func joined[T any](samples []em.Sample, steps int, of func(*em.Sample) []T) []T {
	all := make([]T, 0, steps)
	for i := range samples {
		if s := &samples[i]; s.Len() > 0 {
			all = append(all, of(s)...)
		}
	}
	return all
}

// residuals standardises values in place, after taking out their least squares on standard and orthogonal covariates.
func residuals(values []float64, covariates [][]float64) []float64 {
	for _, x := range covariates {
		standardize(values)
		slope := mean(len(x), func(t int) float64 { return x[t] * values[t] })
		floats.AddScaled(values, -slope, x)
	}
	standardize(values)
	return values
}

func standardize(values []float64) {
	floats.AddConst(-mean(len(values), func(t int) float64 { return values[t] }), values)
	if variance := mean(len(values), func(t int) float64 { return values[t] * values[t] }); variance > 0 {
		floats.Scale(1/math.Sqrt(variance), values)
	}
}

// mean returns that of the terms that are not NaN, or 0.
func mean(n int, term func(t int) float64) float64 {
	var total, count float64
	for t := range n {
		if x := term(t); !math.IsNaN(x) {
			total, count = total+x, count+1
		}
	}
	return total / max(1, count)
}

// Blocks are features as means over so many steps: a column for each feature, about its mean.
type blocks struct {
	size, steps int
	// The first columns are levels, of numbers or of the frequency of symbols. The others are spreads and slopes.
	columns [][]float64
	levels  int
}

const (
	symbolBuckets = 32      // a larger alphabet is folded into these
	mostCells     = 1 << 20 // of blocks, which are made longer where they would need more
)

// inBlocks counts a value for no more than so many deviations.
func (x *features) inBlocks(meter *work.Meter, size int, farthest float64) blocks {
	clip := func(z float64) float64 { return max(-farthest, min(z, farthest)) }
	columns := symbolBuckets * len(x.symbols)
	for _, n := range x.numbers {
		columns += 2 + len(n.covariates)
	}
	size = max(size, 1+x.steps*columns/mostCells)
	b, count := blocks{size: size, steps: x.steps}, (x.steps+size-1)/size
	add := func(term func(t int) float64) {
		b.columns = append(b.columns, vec.Generate(count, func(i int) float64 {
			return mean(min(size, x.steps-i*size), func(t int) float64 { return term(i*size + t) })
		}))
		meter.AddNumbers(4 * x.steps)
	}
	for _, symbols := range x.symbols {
		frequencies := meter.Matrix(min(symbolBuckets, int(slices.Max(symbols))+1), count)
		for t, symbol := range symbols {
			if symbol != emit.Missing {
				frequencies[symbol%symbolBuckets][t/size] += 1 / float64(size)
			}
		}
		for _, column := range frequencies {
			if total := vec.Sum(column); total > 0 {
				b.columns = append(b.columns, vec.Divided(column, math.Sqrt(total/float64(count))))
			}
		}
	}
	for _, n := range x.numbers {
		add(func(t int) float64 { return clip(n.values[t]) })
	}
	b.levels = len(b.columns)
	for _, n := range x.numbers {
		// The absolute value of a standard normal has this mean and deviation.
		add(func(t int) float64 { return (math.Abs(clip(n.values[t])) - 0.8) / 0.6 })
		for _, covariate := range n.covariates {
			add(func(t int) float64 { return clip(n.values[t]) * clip(covariate[t]) })
		}
	}
	for _, column := range b.columns {
		floats.AddConst(-vec.Sum(column)/float64(count), column)
	}
	return b
}

// doubled returns blocks that are twice as long.
func (b blocks) doubled() blocks {
	b.size *= 2
	b.columns = vec.Map(b.columns, func(column []float64) []float64 {
		return vec.Generate((len(column)+1)/2, func(i int) float64 {
			return vec.Sum(column[2*i:min(2*i+2, len(column))]) / 2
		})
	})
	return b
}

// labels gives each step the label of its block.
func (b blocks) labels(of func(block int) int32) []int32 {
	labels := make([]int32, b.steps)
	for lo := 0; lo < b.steps; lo += b.size {
		vec.Fill(labels[lo:min(lo+b.size, b.steps)], of(lo/b.size))
	}
	return labels
}
