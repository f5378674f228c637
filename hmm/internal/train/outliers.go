package train

import (
	"cmp"
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/em"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
)

// An Outlier is a value that a fit took as missing.
type Outlier struct {
	Sequence, Position, Channel int
	Value                       float64
}

// A Screen is a channel that is searched for outliers. Zero says that its emission has a mass at 0.
type Screen struct {
	Channel int
	Zero    bool
	// Scale, if not nil, is a rising function on which the values are judged. Those it makes infinite are passed over.
	Scale func(float64) float64
	// ByRatios says that the values spread by ratios, so that a long gap above a wide core is to be expected.
	ByRatios bool
}

// ceiling returns how high values that spread by ratios may go: as far above a core, in logs, as its top lies above
// its median or, if that is nearer, above the middle of its range. Other values go no higher than their core.
func (f *fitter) ceiling(s Screen, low, high float64) float64 {
	if !s.ByRatios || low <= 0 {
		return high
	}
	median := typicalValue(f.sequencesOfSamples(), func(seq emit.Sequence, t int) (float64, bool) {
		x := seq[s.Channel].Values[t]
		return x, x >= low && x <= high
	})
	return high * (high / max(median, math.Sqrt(low)*math.Sqrt(high)))
}

const (
	// So many far values in a row, or at about one level, are a state.
	leastRecurrences = 3
	// So is one identical number that follows itself so often, as the 0 of a machine that is off does.
	leastCodeStays = 7
	// Values are at one level if they differ by no more than the core's span, or this share of their distance from it.
	levelShare = 0.1
	// An input is unusual if it lies beyond its range at the other steps, by this share of that range.
	inputMargin = 0.1
	// A state of the starting model explains a value that lies within so many of its deviations.
	explainedDeviations = 5
)

// A suspect is a value outside the core of its channel.
type suspect struct {
	*em.Sample
	t     int
	run   int // which those in a row share
	value float64
}

// FindOutliers returns those that a fit would drop.
func FindOutliers(sequences []emit.Sequence, labels [][]int32, o Options) ([]Outlier, error) {
	f, err := newFitter(sequences, labels, o)
	if err != nil {
		return nil, err
	}
	return f.outliers, nil
}

// findOutliers looks through the checked data, and returns them in the caller's order.
func (f *fitter) findOutliers() (outliers []Outlier) {
	for _, screen := range f.asked.Screens {
		for _, s := range f.outliersIn(screen) {
			outliers = append(outliers, Outlier{s.Index, s.t, screen.Channel, s.Sequence[screen.Channel].Values[s.t]})
		}
	}
	slices.SortFunc(outliers, func(a, b Outlier) int {
		return cmp.Or(a.Sequence-b.Sequence, a.Position-b.Position, a.Channel-b.Channel)
	})
	return slices.Compact(outliers)
}

// outliersIn widens the channel's core by each suspect that has an excuse, until none has.
func (f *fitter) outliersIn(screen Screen) []suspect {
	extremes := stats.FindExtremes(f.Steps, func(add func([]float64)) {
		f.eachChannel(screen, func(_ *em.Sample, values []float64) {
			for part := range slices.Chunk(values, 1<<14) {
				add(part)
				f.meter().AddNumbers(len(part))
			}
		})
	})
	low, high, found := extremes.Core()
	for found {
		suspects := f.suspects(screen, low, high)
		excused := append(lasting(suspects), recurring(suspects, low, high)...)
		unusual, ceiling := f.unusualInputs(screen, low, high), f.ceiling(screen, low, high)
		for _, s := range suspects {
			if s.Labels != nil && s.Labels[s.t] != emit.Missing || s.value > high && s.value < ceiling ||
				unusual(s) || f.initExplains(s, screen.Channel) {
				excused = append(excused, s.value)
			}
		}
		if excused == nil {
			return slices.DeleteFunc(suspects, func(s suspect) bool { return screen.Zero && s.value == 0 })
		}
		extremes.Include(slices.Min(excused))
		low, high, found = extremes.Include(slices.Max(excused))
	}
	return nil
}

// eachChannel visits each sequence's values on the screen's scale.
func (f *fitter) eachChannel(screen Screen, visit func(s *em.Sample, values []float64)) {
	var scaled []float64
	for i := range f.Samples {
		s := &f.Samples[i]
		if s.Len() == 0 {
			continue
		}
		values := s.Sequence[screen.Channel].Values
		if screen.Scale != nil {
			scaled = append(scaled[:0], values...)
			for t, x := range values {
				if scaled[t] = screen.Scale(x); math.IsInf(scaled[t], 0) {
					scaled[t] = math.NaN()
				}
			}
			values = scaled
		}
		visit(s, values)
	}
}

// suspects returns the values outside a range.
func (f *fitter) suspects(screen Screen, low, high float64) (suspects []suspect) {
	run := 0
	f.eachChannel(screen, func(s *em.Sample, values []float64) {
		run++
		for t, x := range values {
			if x < low || x > high {
				suspects = append(suspects, suspect{s, t, run, x})
			} else if !math.IsNaN(x) {
				run++
			}
		}
		f.meter().AddNumbers(len(values))
	})
	return suspects
}

// lasting returns the suspects that last too long for glitches. A number that repeats may be a code for a fault, and
// must last longer to be a state.
func lasting(suspects []suspect) (values []float64) {
	times, stays := map[float64]int{}, map[float64]int{}
	for i, s := range suspects {
		times[s.value]++
		if i == 0 || suspects[i-1].run != s.run || suspects[i-1].value != s.value {
			continue
		}
		if stays[s.value]++; stays[s.value] == leastCodeStays {
			values = append(values, s.value)
		}
	}
	single := slices.DeleteFunc(slices.Clone(suspects), func(s suspect) bool { return times[s.value] > 1 })
	for i := leastRecurrences; i <= len(single); i++ {
		if row := single[i-leastRecurrences : i]; row[0].run == row[len(row)-1].run {
			values = append(values, vec.Map(row, suspect.reading)...)
		}
	}
	return values
}

func (s suspect) reading() float64 { return s.value }

// recurring returns the suspects that recur at about one level. One identical number is a code for a fault.
func recurring(suspects []suspect, low, high float64) (values []float64) {
	sorted := vec.Map(suspects, suspect.reading)
	slices.Sort(sorted)
	for i := leastRecurrences; i <= len(sorted); i++ {
		first, last := sorted[i-leastRecurrences], sorted[i-1]
		if first < last && last-first <= max(high-low, levelShare*max(first-high, low-last)) {
			values = append(values, first, last)
		}
	}
	return values
}

// unusualInputs returns a test for whether some input, at a suspect's step, is as it never is in the channel's core.
func (f *fitter) unusualInputs(screen Screen, low, high float64) func(suspect) bool {
	first, inputs := f.Emissions.Channels, f.began.Inputs
	least, most := vec.Filled(inputs, math.Inf(1)), vec.Filled(inputs, math.Inf(-1))
	for i := range inputs {
		f.eachChannel(screen, func(s *em.Sample, values []float64) {
			for t, x := range s.Sequence[first+i].Values {
				if values[t] >= low && values[t] <= high && !math.IsNaN(x) {
					least[i], most[i] = min(least[i], x), max(most[i], x)
				}
			}
			f.meter().AddNumbers(len(values))
		})
	}
	return func(s suspect) bool {
		return slices.ContainsFunc(vec.Identity(inputs), func(i int) bool {
			x, margin := s.Sequence[first+i].Values[s.t], inputMargin*(most[i]-least[i])
			return x < least[i]-margin || x > most[i]+margin
		})
	}
}

// initExplains reports whether some state of the starting model might have emitted a suspect.
func (f *fitter) initExplains(s suspect, channel int) bool {
	if f.Init == nil {
		return false
	}
	step := s.Slice(s.t, s.t+1).Sequence
	checker, residuals := f.Init.Emissions.NewChecker(f.meter(), step), emit.NoResiduals(step)
	return slices.ContainsFunc(vec.Identity(f.Init.States), func(state int) bool {
		certain := make([]float64, f.Init.States)
		certain[state] = 1
		checker.Residuals(residuals, certain, 0)
		return math.Abs(residuals[channel].Values[0]) < explainedDeviations
	})
}

// Without returns sequences in which some outliers are missing. It copies only the channels that change.
func Without(sequences []emit.Sequence, outliers []Outlier) []emit.Sequence {
	sequences = slices.Clone(sequences)
	copied := map[[2]int]bool{}
	for _, o := range outliers {
		if key := [2]int{o.Sequence, o.Channel}; !copied[key] {
			seq := slices.Clone(sequences[o.Sequence])
			seq[o.Channel].Values = slices.Clone(seq[o.Channel].Values)
			sequences[o.Sequence], copied[key] = seq, true
		}
		sequences[o.Sequence][o.Channel].Values[o.Position] = math.NaN()
	}
	return sequences
}
