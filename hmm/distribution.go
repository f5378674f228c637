package hmm

import (
	"math"
	"slices"
)

const (
	exactSum    = 1e-9        // a distribution this close to 1 is used as it is
	roundedSum  = 0.01 + 1e-9 // and one this close is rescaled: 0.33, 0.33, 0.33
	needsNumber = "has %d values where %d are needed"
)

// distribution checks that probs and one more probability, extra, sum to 1, and
// returns them rescaled. It shares probs if nothing changes.
func distribution(part string, state int, probs []float64, size int, extraName string, extra float64) ([]float64, float64, error) {
	if len(probs) != size {
		return nil, 0, badParam(part, state, needsNumber, len(probs), size)
	}
	total := extra
	for _, p := range probs {
		if !(p >= 0) {
			return nil, 0, badParam(part, state, "holds %v; probabilities lie between 0 and 1", p)
		}
		total += p
	}
	if !(extra >= 0) {
		return nil, 0, badParam(extraName, state, "is %v; probabilities lie between 0 and 1", extra)
	}
	switch miss := math.Abs(total - 1); {
	case miss <= exactSum:
		return probs, extra, nil
	case miss <= roundedSum:
		return divided(probs, total), extra / total, nil
	case extra > 0:
		return nil, 0, badParam(part, state, "sums to %.10g with its %s of %v; together they must sum to 1", total, extraName, extra)
	}
	return nil, 0, badParam(part, state, "sums to %.10g; it must sum to 1", total)
}

// distributions applies distribution to one row per state. extras may be nil.
func (w *Workspace) distributions(part string, rows [][]float64, states, size int, extraName string, extras []float64) ([][]float64, []float64, error) {
	if len(rows) != states {
		return nil, nil, badParam(part, -1, "has %d rows for %d states", len(rows), states)
	}
	if extras != nil && len(extras) != states {
		return nil, nil, badParam(extraName, -1, needsNumber, len(extras), states)
	}
	rows, extras = slices.Clone(rows), slices.Clone(extras)
	for i, given := range w.rows(rows) {
		row, extra, err := distribution(part, i, given, size, extraName, valueOr(extras, i, 0))
		if err != nil {
			return nil, nil, err
		}
		if rows[i] = row; extras != nil {
			extras[i] = extra
		}
	}
	return rows, extras, nil
}

func valueOr(values []float64, i int, otherwise float64) float64 {
	if values == nil {
		return otherwise
	}
	return values[i]
}

func sum(values []float64) (total float64) {
	for _, x := range values {
		total += x
	}
	return total
}

func divide(values []float64, by float64) {
	for i := range values {
		values[i] /= by
	}
}

func divided(values []float64, by float64) []float64 {
	quotients := slices.Clone(values)
	divide(quotients, by)
	return quotients
}

func filled(n int, x float64) []float64 { return slices.Repeat([]float64{x}, n) }

func fill[T any](values []T, x T) {
	for i := range values {
		values[i] = x
	}
}

func nonzeros(values []float64) (count int) {
	for _, x := range values {
		if x != 0 {
			count++
		}
	}
	return count
}

// Argmax returns the index of the first largest value.
func Argmax(values []float64) (best int) {
	for i, x := range values {
		if x > values[best] {
			best = i
		}
	}
	return best
}

// matrix returns zeros as rows of one block.
func matrix(rows, columns int) [][]float64 {
	return rowsOf(make([]float64, rows*columns), rows, columns)
}

func rowsOf(block []float64, rows, columns int) [][]float64 {
	views := make([][]float64, rows)
	for i := range views {
		views[i] = block[i*columns:][:columns:columns]
	}
	return views
}

// mapped returns f of each value. A nil slice stays nil.
func mapped[T, U any](values []T, f func(T) U) []U {
	if values == nil {
		return nil
	}
	results := make([]U, len(values))
	for i, x := range values {
		results[i] = f(x)
	}
	return results
}

// picked returns values[order[0]], values[order[1]]... A nil slice stays nil.
func picked[T any](values []T, order []int) []T {
	if values == nil {
		return nil
	}
	return mapped(order, func(i int) T { return values[i] })
}

func identity(n int) []int {
	order := make([]int, n)
	for i := range order {
		order[i] = i
	}
	return order
}
