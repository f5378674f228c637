// Package stats has the statistics that emissions and fits are made from: distributions over
// states, weighted moments, the resolution of readings, random numbers and k-means.
package stats

import (
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/fault"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

const (
	// ExactSum is how close to 1 a distribution must sum to be used as it is.
	ExactSum = 1e-9
	// roundedSum is how close it must sum to be rescaled, as three times 0.33 is.
	roundedSum = 0.01 + 1e-9

	// LeastCount is the weight below which a state counts as unseen, and keeps its parameters.
	LeastCount = 1e-200
)

// A Distribution names probabilities for messages. Extra names one more that sums to 1 with them, such as "stop".
type Distribution struct {
	Part, Extra string
	Size        int
}

// Rescale checks that probs and extra sum to 1, and returns them rescaled. It shares probs if nothing changes.
func (d Distribution) Rescale(state int, probs []float64, extra float64) ([]float64, float64, error) {
	if len(probs) != d.Size {
		return nil, 0, fault.WrongLength(d.Part, state, len(probs), d.Size)
	}
	total := extra
	for _, p := range probs {
		if !(p >= 0) {
			return nil, 0, fault.BadParam(d.Part, state, "holds %v; probabilities lie between 0 and 1", p)
		}
		total += p
	}
	if !(extra >= 0) {
		return nil, 0, fault.BadParam(d.Extra, state, "is %v; probabilities lie between 0 and 1", extra)
	}
	switch miss := math.Abs(total - 1); {
	case miss <= ExactSum:
		return probs, extra, nil
	case miss <= roundedSum:
		return vec.Divided(probs, total), extra / total, nil
	case extra > 0:
		return nil, 0, fault.BadParam(d.Part, state, "sums to %.10g with its %s of %v; together they must sum to 1",
			total, d.Extra, extra)
	}
	return nil, 0, fault.BadParam(d.Part, state, "sums to %.10g; it must sum to 1%s", total, d.howToRescale(total))
}

// howToRescale is for those who bring weights from another program, and want its paths.
// Scaling all the rows alike scales every path alike, but scaling each by its own sum does not.
func (d Distribution) howToRescale(total float64) string {
	const divideAlike = ". Dividing each state's row by its own sum changes the paths, unless the sums are equal. " +
		"To keep the paths, divide every row by the largest sum, and give what a row then lacks to "
	switch {
	case total == 0:
	case d.Part == "start":
		return ". Dividing it by that sum changes no path"
	case d.Part == "emission":
		return divideAlike + "its state's unknown share"
	case d.Part == "transition":
		return divideAlike + "one more state, which emits only what is never observed"
	}
	return ""
}

// RescaleRows is [Distribution.Rescale] for each state. extras may be nil.
func (d Distribution) RescaleRows(
	m *work.Meter, states int, rows [][]float64, extras []float64,
) ([][]float64, []float64, error) {
	if len(rows) != states {
		return nil, nil, fault.BadParam(d.Part, -1, "has %d rows for %d states", len(rows), states)
	}
	if extras != nil && len(extras) != states {
		return nil, nil, fault.WrongLength(d.Extra, -1, len(extras), states)
	}
	rows, extras = slices.Clone(rows), slices.Clone(extras)
	for i, given := range m.Rows(rows) {
		row, extra, err := d.Rescale(i, given, vec.AtOr(extras, i, 0))
		if err != nil {
			return nil, nil, err
		}
		rows[i] = row
		if extras != nil {
			extras[i] = extra
		}
	}
	return rows, extras, nil
}

// Estimate returns (counts + pseudocount) / their total, over the entries where old is not 0.
// Without any counts it returns old.
func Estimate(counts, old []float64, pseudocount float64) []float64 {
	next := make([]float64, len(old))
	for i, p := range old {
		if p > 0 {
			next[i] = counts[i] + pseudocount
		}
	}
	total := vec.Sum(next)
	if total < LeastCount {
		return old
	}
	vec.Divide(next, total)
	return next
}

// Mix returns the mean and variance of a mixture, by the law of total variance.
func Mix(weights, means, variances []float64) (mean, variance float64) {
	for i, weight := range weights {
		if weight > 0 {
			mean += weight * means[i]
		}
	}
	for i, weight := range weights {
		if weight > 0 {
			d := means[i] - mean
			variance += weight * (variances[i] + d*d)
		}
	}
	return mean, variance
}
