package emit

import (
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/kernel"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/param"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
	"gonum.org/v1/gonum/floats"
)

// Counts are the sufficient statistics of one emission.
type Counts struct {
	Symbols [][]float64     // categorical: [symbol][state], with the unknown symbols as one last row
	Moments []stats.Moments // numeric: component j of state i is at j × states + i
	Data    []stats.Moments // continuous: one summary of all the data
	// Continuous: one for each channel, for the variance floor. Counts without any get a floor from Data.
	Resolution []stats.Resolution

	// Floors holds each channel's least variance, once [Counts.FindFloors] or a fit has set it.
	Floors []stats.Floor

	table []float64 // the kernel rows under Symbols, or those of small counts that are yet to be flushed
}

// withSummary adds what the floors of some continuous channels are found from.
func (c Counts) withSummary(m *work.Meter, channels int) Counts {
	c.Data = stats.NewMoments(m, 1, channels, false)
	c.Resolution = make([]stats.Resolution, channels)
	return c
}

// Summarize adds a sequence to what the floors are found from.
func (c *Counts) Summarize(m *work.Meter, channels Sequence) {
	for i := range c.Resolution {
		for part := range slices.Chunk(channels[i].Values, 1<<14) {
			c.Data[0].AddValues(i, part)
			c.Resolution[i].AddValues(part)
			m.AddNumbers(4 * len(part))
		}
	}
}

// FindFloors sets Floors, unless they are set or not needed. alone says that the model has just one channel.
func (c *Counts) FindFloors(o *param.Options, alone bool) {
	if c.Floors != nil || c.Data == nil {
		return
	}
	data := &c.Data[0]
	c.Floors = vec.Generate(len(data.Mean), func(i int) stats.Floor {
		switch {
		case o.MinVariance > 0:
			return stats.Floor{Variance: o.MinVariance}
		case c.Resolution != nil && len(c.Resolution[i].Values) > 0:
			return c.Resolution[i].Floor(alone)
		case data.Scatter[i] > 0: // counts stored in format 1 have nothing else
			return stats.Floor{Variance: max(1e-6*data.Scatter[i]/data.Count[i], stats.LeastFloor)}
		}
		return stats.ConstantFloor(data.Mean[i])
	})
}

// Add merges counts that c [Counts.Accepts].
func (c *Counts) Add(m *work.Meter, other *Counts) {
	for symbol, row := range m.Rows(other.Symbols) {
		floats.Add(c.Symbols[symbol], row)
	}
	for i := range other.Moments {
		c.Moments[i].Add(&other.Moments[i])
		m.AddNumbers(4 * len(other.Moments[i].Scatter))
	}
	for i := range other.Data {
		c.Data[i].Add(&other.Data[i])
	}
	for i := 0; i < len(other.Resolution) && c.Resolution != nil; i++ {
		c.Resolution[i].Add(&other.Resolution[i])
		m.AddNumbers(10 * len(other.Resolution[i].Values))
	}
}

// Accepts reports whether other has the shape of c, and holds only numbers that counts can be.
func (c *Counts) Accepts(m *work.Meter, other *Counts) bool {
	counts := func(a, b []float64) bool { return AreCounts(m, a, b) }
	resolved := other.Resolution == nil ||
		len(other.Resolution) == len(c.Resolution) || c.Resolution == nil && c.Data != nil
	for i := range other.Resolution {
		resolved = resolved && other.Resolution[i].Valid()
	}
	return resolved && slices.EqualFunc(c.Symbols, other.Symbols, counts) &&
		AreMoments(m, c.Moments, other.Moments) && AreMoments(m, c.Data, other.Data)
}

// AreMoments reports whether moments have the shape of like, and hold only numbers that moments can be.
func AreMoments(m *work.Meter, like, moments []stats.Moments) bool {
	return slices.EqualFunc(like, moments, func(a, b stats.Moments) bool {
		return b.Weight >= 0 && AreCounts(m, a.Count, b.Count) &&
			areFinite(m, a.Mean, b.Mean) && areFinite(m, a.Scatter, b.Scatter)
	})
}

// AreCounts reports whether values are as many as like, finite and not negative.
func AreCounts(m *work.Meter, like, values []float64) bool {
	return areFinite(m, like, values) && (len(values) == 0 || slices.Min(values) >= 0)
}

func areFinite(m *work.Meter, like, values []float64) bool {
	m.AddNumbers(len(values))
	return len(like) == len(values) &&
		!slices.ContainsFunc(values, func(x float64) bool { return math.IsNaN(x) || math.IsInf(x, 0) })
}

// Count is [Learner.Count] for all emitters, each with its own counts. [Set.Flush] must follow the last call.
func (s *Set) Count(w *Workspace, counts []Counts, gamma []float64, seq Sequence, lo int) {
	for i := 0; i < len(s.Emitters); i++ {
		if g, numbers := s.groupAt(w, i, seq, lo, len(gamma)/s.Kernels.Stride); g != nil {
			g.count(w, counts[i:], gamma, numbers)
			i += len(g.members) - 1
		} else {
			s.Emitters[i].Count(w, &counts[i], gamma, s.Emitters[i].Of(seq), lo)
		}
	}
}

// CountSymbols is [Set.Count] for the channels of symbols alone.
func (s *Set) CountSymbols(w *Workspace, counts []Counts, gamma []float64, seq Sequence, lo int) {
	for i, e := range s.Emitters {
		if len(seq[e.First].Symbols) > 0 {
			e.Count(w, &counts[i], gamma, e.Of(seq), lo)
		}
	}
}

// weightedSums returns two kernel rows: the sums of gamma over the values that are not NaN, and of gamma × value.
func (w *Workspace) weightedSums(k kernel.Set, gamma, values []float64) (counts, sums []float64) {
	centers, powers := w.centers.Resize(k.Stride), w.weightedPower.Resize(3*k.Stride)
	clear(centers)
	k.Moments(powers, gamma, values, centers)
	return powers[:k.States], powers[k.Stride:][:k.States]
}

// laneSums returns the sum of some kernel rows, none of which holds NaN.
func (w *Workspace) laneSums(k kernel.Set, rows []float64) []float64 {
	sums, _ := w.weightedSums(k, rows, rows[:len(rows)/k.Stride]) // any values will do
	return sums
}

// countChannel merges values, weighted by the rows of gamma, into channel c of each state's
// moments. w.centers holds a guess at their means, and is changed.
func (w *Workspace) countChannel(k kernel.Set, moments []stats.Moments, c int, gamma, values []float64) {
	centers, sums := w.centers, w.weightedPower.Resize(3*k.Stride)
	addAbout(moments[:k.States], c, centers, sums, func() { k.Moments(sums, gamma, values, centers) })
}

// addAbout has sum set three rows of sums, as long as centers, to the weighted powers 0 to 2 of deviations from those.
func addAbout(moments []stats.Moments, c int, centers, sums []float64, sum func()) {
	counts, shifts, squares := sums[:len(moments)], sums[len(centers):], sums[2*len(centers):]
	for attempt := 0; ; attempt++ {
		sum()
		// About a poor center the scatter cancels, so go again about the true mean.
		cancelled := false
		for i, count := range counts {
			if count > 0 {
				shift := shifts[i] / count
				cancelled = cancelled || shift*shifts[i] > 0.9999*squares[i] && count > 1e-9
				centers[i] += shift
				squares[i] = max(0, squares[i]-shift*shifts[i])
			}
		}
		if !cancelled || attempt == 2 {
			break
		}
	}
	for i, count := range counts {
		moments[i].AddChannel(c, count, centers[i], squares[i])
	}
}
