package hmm

import (
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
)

// excessOverGrid returns what to take from a fit's log-likelihood before it is compared with that of another family.
// A density is no probability. So a whole number gets the probability of its cell, from half below it to half above.
// Among other numbers, a mass at zero counts as a density over the spacing of the values.
func (w *Workspace) excessOverGrid(f fitted, sequences []Sequence) (excess float64, err error) {
	var whole []int
	for channel, shape := range byChannel(f.model.Shapes()) {
		if !slices.Contains(screened, shape.Family) || shape.Family.Describe().Whole {
			continue
		}
		values := channelOf(sequences, channel)
		if !slices.ContainsFunc(values, hasFraction) {
			whole = append(whole, channel)
		} else if shape.Zero {
			excess += zerosOverSpacing(values)
		}
	}
	if whole == nil {
		return excess + f.GridGain(), nil
	}
	parts := make([]float64, len(sequences))
	for i := 0; i < len(sequences) && err == nil; i++ {
		parts[i], err = w.excessOverCells(f.model, sequences[i], whole)
	}
	slices.Sort(parts) // so that the order of the sequences changes no bit
	return excess + vec.Sum(parts), err
}

func hasFraction(values []float64) bool {
	return slices.ContainsFunc(values, func(x float64) bool { return x > math.Floor(x) })
}

func zerosOverSpacing(values [][]float64) float64 {
	var resolution stats.Resolution
	zeros := 0.0
	for _, part := range values {
		resolution.AddValues(part)
		zeros += float64(len(part) - vec.Nonzeros(part))
	}
	return zeros * math.Log(2*math.Pi*resolution.Floor(true).Variance) / 2
}

const (
	// A density is the probability of a sliver about the value, over its width.
	sliver = 0.04
	// Across fewer deviations than this a density is as good as flat.
	flatCell = 0.2
)

// excessOverCells sums log(density / probability of the cell) under each step's forecast, over some channels.
func (w *Workspace) excessOverCells(m *Model, seq Sequence, channels []int) (excess float64, err error) {
	if seq.Len() == 0 {
		return 0, nil
	}
	moved, shapes := slices.Clone(seq), byChannel(m.Shapes())
	for _, c := range channels {
		moved[c].Values = slices.Clone(seq[c].Values)
	}
	residuals, checker := emit.NoResiduals(seq), m.compiled.Emissions.NewChecker(&w.begin().Meter, moved)
	// at sets the residuals that some channels' values would have, if they were higher by so much.
	at := func(dst []float64, predicted []float64, t int, by float64) {
		for _, c := range channels {
			moved[c].Values[t] += by
		}
		checker.Residuals(residuals, predicted, t)
		for i, c := range channels {
			dst[i], moved[c].Values[t] = residuals[c].Values[t], seq[c].Values[t]
		}
	}
	z := vec.Matrix(4, len(channels))
	low, high, sliverLow, sliverHigh := z[0], z[1], z[2], z[3]
	err = w.Follow(m, seq, func(t int, predicted, _ []float64) {
		if t == 0 {
			excess = 0
		}
		if predicted == nil {
			return
		}
		at(low, predicted, t, -0.5)
		at(high, predicted, t, 0.5)
		hasSlivers := false
		for i, c := range channels {
			if isMass := shapes[c].Zero && seq[c].Values[t] == 0; isMass || !(high[i]-low[i] > flatCell) {
				continue
			}
			if !hasSlivers {
				at(sliverLow, predicted, t, -sliver/2)
				at(sliverHigh, predicted, t, sliver/2)
				hasSlivers = true
			}
			if density := normalMass(sliverLow[i], sliverHigh[i]) / sliver; density > 0 {
				excess += math.Log(density / normalMass(low[i], high[i]))
			}
		}
	})
	return excess, err
}

// normalMass works from the nearer tail, which keeps its digits.
func normalMass(low, high float64) float64 {
	if low > 0 {
		return stats.NormalAbove(low) - stats.NormalAbove(high)
	}
	return stats.NormalAbove(-high) - stats.NormalAbove(-low)
}
