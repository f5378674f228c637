package hmm

import (
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
)

// A grid says what to take from a log-likelihood before it is compared with that of another family. A density is no
// probability. So a whole number gets the probability of its cell, from half below it to half above. Among other
// numbers, a mass at zero counts as a density over the spacing of the values. The zero value takes nothing.
type grid struct {
	whole   []int     // the channels of whole numbers that have densities
	perZero []float64 // for each channel
}

func gridOf(m *Model, sequences []Sequence) (g grid) {
	shapes := byChannel(m.Shapes())
	g.perZero = make([]float64, len(shapes))
	for channel, shape := range shapes {
		if !slices.Contains(screened, shape.Family) || shape.Family.Describe().Whole {
			continue
		}
		values := channelOf(sequences, channel)
		if !slices.ContainsFunc(values, hasFraction) {
			g.whole = append(g.whole, channel)
		} else if shape.Zero {
			g.perZero[channel] = logSpacing(values)
		}
	}
	return g
}

// excess returns what to take from the log-likelihood of one sequence.
func (g grid) excess(w *Workspace, m *Model, seq Sequence) (excess float64, err error) {
	if g.whole != nil {
		excess, err = w.excessOverCells(m, seq, g.whole)
	}
	for channel, each := range g.perZero {
		if each != 0 && seq.Len() > 0 {
			excess += each * float64(seq.Len()-vec.Nonzeros(seq[channel].Values))
		}
	}
	return excess, err
}

// excessOverGrid returns that of a fit to some sequences.
func (w *Workspace) excessOverGrid(f fitted, sequences []Sequence) (excess float64, err error) {
	g, parts := gridOf(f.model, sequences), make([]float64, len(sequences))
	for i := 0; i < len(sequences) && err == nil; i++ {
		parts[i], err = g.excess(w, f.model, sequences[i])
	}
	if g.whole == nil {
		excess = f.Spurious.Grid
	}
	slices.Sort(parts) // so that the order of the sequences changes no bit
	return excess + vec.Sum(parts), err
}

func hasFraction(values []float64) bool {
	return slices.ContainsFunc(values, func(x float64) bool { return x > math.Floor(x) })
}

func logSpacing(values [][]float64) float64 {
	var resolution stats.Resolution
	for _, part := range values {
		resolution.AddValues(part)
	}
	return math.Log(2*math.Pi*resolution.Floor(true).Variance) / 2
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
