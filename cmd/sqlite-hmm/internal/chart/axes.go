package chart

import (
	"math"
	"slices"
	"strconv"
	"time"

	"gonum.org/v1/plot"
)

// An Axis is one of time.
type Axis struct {
	Label    string
	Calendar bool // whether it counts Unix seconds
}

func (a Axis) ticks() plot.Ticker {
	if a.Calendar {
		return plot.TickerFunc(calendarTicks)
	}
	return plainTicks
}

// plainTicks writes large numbers out, where the library would give them exponents.
var plainTicks = plot.TickerFunc(func(low, high float64) []plot.Tick {
	ticks := plot.DefaultTicks{}.Ticks(low, high)
	for i, tick := range ticks {
		if !tick.IsMinor() && high-low >= 50 && max(-low, high) < 1e12 {
			ticks[i].Label = strconv.FormatFloat(math.Round(tick.Value*10)/10, 'f', -1, 64)
		}
	}
	return ticks
})

// sorted returns an even sample of the values that are not NaN, in rising order.
func sorted(values []float64) (sample []float64) {
	const enough = 20_000
	for i := 0; i < len(values); i += 1 + len(values)/enough {
		if !math.IsNaN(values[i]) {
			sample = append(sample, values[i])
		}
	}
	slices.Sort(sample)
	return sample
}

// extent returns the range of the values that lie within some limits.
func extent(values []float64, floor, ceiling float64) (low, high float64) {
	low, high = math.Inf(1), math.Inf(-1)
	for _, x := range values {
		if x >= floor && x <= ceiling {
			low, high = min(low, x), max(high, x)
		}
	}
	return low, high
}

// usualExtent returns the range of the values, less any glitches that would flatten the rest.
// Those lie more than reach times the range of the middle 98% beyond it.
func usualExtent(values []float64, reach float64) (low, high float64, clipped bool) {
	low, high = extent(values, -math.MaxFloat64, math.MaxFloat64)
	sample := sorted(values)
	if len(sample) < 50 {
		return low, high, false
	}
	tail := 1 + len(sample)/100
	from, to := sample[tail], sample[len(sample)-1-tail]
	if from == to {
		return low, high, false
	}
	from, to = extent(values, from-reach*(to-from), to+reach*(to-from))
	return from, to, from > low || to < high
}

// padded widens a range a little, and an empty one to something.
func padded(low, high float64) (float64, float64) {
	if low > high {
		return 0, 1
	}
	pad := (high - low) / 20
	if pad <= 1e-12*math.Abs(high) {
		pad = max(1, math.Abs(high)*1e-6)
	}
	return low - pad, high + pad
}

// calendarTicks falls on whole years, months, days or times of day. Its values are Unix seconds.
func calendarTicks(low, high float64) (ticks []plot.Tick) {
	const parts, day = 8, 24 * time.Hour
	start, span := time.Unix(int64(low), 0).UTC(), high-low
	add := func(at time.Time, layout string) bool {
		if seconds := float64(at.Unix()); seconds >= low && seconds <= high {
			ticks = append(ticks, plot.Tick{Value: seconds, Label: at.Format(layout)})
		}
		return float64(at.Unix()) < high
	}
	for _, step := range []time.Duration{time.Second, 10 * time.Second, time.Minute, 10 * time.Minute, time.Hour,
		3 * time.Hour, 12 * time.Hour, day, 2 * day, 7 * day, 14 * day} {
		if layout := time.DateOnly; step.Seconds()*parts >= span {
			if step < time.Minute {
				layout = time.TimeOnly
			} else if step < day {
				layout = "Jan 2 15:04"
			}
			for at := start.Truncate(step); add(at, layout); {
				at = at.Add(step)
			}
			return ticks
		}
	}
	months, layout := 1, "2006-01"
	for _, months = range []int{1, 3, 6, 12, 24, 60, 120, 240, 600, 1200, 6000, 24000} {
		if float64(months)*31*day.Seconds()*parts >= span {
			break
		}
	}
	year := start.Year()
	if months >= 12 {
		layout, year = "2006", year-year%(months/12)
	}
	for at := time.Date(year, 1, 1, 0, 0, 0, 0, time.UTC); add(at, layout); {
		at = at.AddDate(0, months, 0)
	}
	return ticks
}
