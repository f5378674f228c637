package sequence

import (
	"fmt"
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

const (
	sampledGaps = 2000
	// Times are irregular if one gap is so many times the median, or this share of the gaps are far from it.
	// Working days and calendar months are neither.
	outageGaps, irregularShare = 10, 0.3
)

// Irregularity describes how the times of some sequences go against a fit's clock, which may be nil.
// It is empty if they do not.
func Irregularity(all []Data, clock *Clock, meter *work.Meter) (problem string, err error) {
	if clock != nil && clock.Continuous {
		return "", nil
	}
	gaps, longest, err := sampleGaps(all, meter)
	if len(gaps) == 0 || err != nil {
		return "", err
	}
	slices.Sort(gaps)
	median, uneven := gaps[len(gaps)/2], 0
	for _, gap := range gaps {
		if clock == nil && math.Abs(gap-median) > median/2 ||
			clock != nil && math.Abs(math.Remainder(gap, clock.size)) > clock.size/4 {
			uneven++
		}
	}
	share, unit := float64(uneven)/float64(len(gaps)), ""
	if IsDated(FirstTime(all)) {
		unit = " s"
	}
	switch {
	case clock != nil && share > irregularShare:
		return fmt.Sprintf(`%.0f%% of the gaps between rows are far from a whole number of steps, and were rounded; `+
			`give a step of about the usual gap, %.6g%s, or use "time": "continuous"`, 100*share, median, unit), nil
	case clock == nil && median > 0 && (share > irregularShare || longest >= outageGaps*median):
		return fmt.Sprintf(`t is irregular, with a usual gap of %.6g%s and a longest of %.6g%[2]s, but each row counts as `+
			`one step; if the time between rows matters, give "step" or "time": "continuous"`, median, unit, longest), nil
	}
	return "", nil
}

// sampleGaps returns evenly spaced ones from each sequence, and the longest of all.
func sampleGaps(all []Data, meter *work.Meter) (gaps []float64, longest float64, err error) {
	total := 0
	for _, data := range all {
		total += data.timeCount()
	}
	every := total/sampledGaps | 1
	for _, data := range all {
		var last moment
		for t, steps := 0, data.timeCount(); t < steps && err == nil; t++ {
			next := momentOf(data.timeOf(t))
			if gap := next.since(last); t > 0 && gap >= 0 {
				longest = max(longest, gap)
				if t%every == min(every, steps)/2 {
					gaps = append(gaps, gap)
				}
			}
			last, err = next, meter.AddValues(1)
		}
	}
	return gaps, longest, err
}
