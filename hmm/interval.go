package hmm

import (
	"fmt"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
)

// DefaultLevel is the share of a forecast that an interval usually encloses.
const DefaultLevel = 0.95

// An Interval is the central part of the forecast of one channel. At most half of the share that it leaves out lies
// below Low, and as much above High. All three are NaN for symbols and angles, and where an input or a lag is missing.
// So is any that lies beyond the largest value of its family.
type Interval struct{ Low, Median, High float64 }

// CheckLevel returns an error unless an interval can enclose such a share.
func CheckLevel(level float64) error {
	if !(level > 0 && level < 1) {
		return fmt.Errorf("level is %v; it must be a share between 0 and 1, such as 0.95", level)
	}
	return nil
}

// tailsOf returns those at the ends of an interval.
func tailsOf(level float64) (low, high emit.Tail) {
	return emit.Tail{Side: -1, Share: (1 - level) / 2}, emit.Tail{Side: +1, Share: (1 - level) / 2}
}

// Intervals returns the ends of the [Interval] that the earlier steps foretold for each step, or missing values.
// The counts of a [Multinomial] are those of the step's own total.
func (w *Workspace) Intervals(m *Model, seq Sequence, level float64) (low, high Sequence, err error) {
	return w.IntervalsOf(m, seq, level, 0, seq.Len())
}

// IntervalsOf is [Workspace.Intervals] for the steps from lo up to hi. It spares the others, and leaves them missing.
func (w *Workspace) IntervalsOf(m *Model, seq Sequence, level float64, lo, hi int) (low, high Sequence, err error) {
	if err := CheckLevel(level); err != nil {
		return nil, nil, err
	}
	channels := min(len(seq), m.compiled.Emissions.Channels)
	lower, upper := tailsOf(level)
	both, err := w.compare(m, seq, slices.Repeat(seq[:channels], 2),
		func(c *emit.SetChecker, dst emit.Sequence, states []float64, t int) {
			for channel := 0; channel < channels && t >= lo && t < hi; channel++ {
				if len(dst[channel].Values) > 0 {
					dst[channel].Values[t] = c.Quantile(channel, states, t, lower)
					dst[channels+channel].Values[t] = c.Quantile(channel, states, t, upper)
				}
			}
		})
	if err != nil {
		return nil, nil, err
	}
	return both[:channels:channels], both[channels:], nil
}

// ForecastIntervals is [Workspace.ForecastWith] with an [Interval] for each channel that a forecast has. An
// autoregression has one only at the first step, since the later ones are mixtures over all the paths that lead there.
func (w *Workspace) ForecastIntervals(
	m *Model, b Belief, steps int, inputs Sequence, level float64, visit func(Forecast, []Interval) error,
) error {
	if err := CheckLevel(level); err != nil {
		return err
	}
	var checker *emit.SetChecker
	lower, upper := tailsOf(level)
	t := -1
	return w.ForecastWith(m, b, steps, inputs, func(f Forecast) error {
		if t++; t == 0 {
			checker = m.compiled.Emissions.NewChecker(&w.inner.Meter, m.future(b, inputs))
		}
		intervals := make([]Interval, len(f.Channels))
		for c := range intervals {
			at := func(tail emit.Tail) float64 { return checker.Quantile(c, f.States, t, tail) }
			low, median, high := at(lower), at(emit.Tail{Side: -1, Share: 0.5}), at(upper)
			if median < low { // rounding must not put it outside a narrow interval
				median = low
			} else if median > high {
				median = high
			}
			intervals[c] = Interval{low, median, high}
		}
		return visit(f, intervals)
	})
}
