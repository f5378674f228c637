package chart

import (
	"math"
	"time"

	"gonum.org/v1/plot"
)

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
