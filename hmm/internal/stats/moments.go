package stats

import (
	"math"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// Moments summarise weighted observations. They are kept about their own mean,
// so that data far from 0 lose no precision.
type Moments struct {
	Weight  float64   // of the steps given to a mixture's component
	Count   []float64 // the weight observed in each channel
	Mean    []float64
	Scatter []float64 // sums of squared deviations for each channel, or their products as a full matrix
}

// NewMoments returns n summaries of no data.
func NewMoments(m *work.Meter, n, channels int, full bool) []Moments {
	scatter := channels
	if full {
		scatter *= channels
	}
	width := 2*channels + scatter
	block := m.Floats(n * width)
	moments := make([]Moments, n)
	for i := range moments {
		row := block[i*width:][:width:width]
		moments[i] = Moments{Count: row[:channels], Mean: row[channels : 2*channels], Scatter: row[2*channels:]}
	}
	return moments
}

// Full reports whether the scatter is a matrix.
func (m *Moments) Full() bool { return len(m.Scatter) > len(m.Mean) }

// AddChannel merges a summary of one channel, by the formula of Chan, Golub and LeVeque:
//
//	S = S₁ + S₂ + (mean₂ − mean₁)² n₁n₂ / (n₁ + n₂)
func (m *Moments) AddChannel(c int, count, mean, scatter float64) {
	if count > 0 {
		share, d := count/(m.Count[c]+count), mean-m.Mean[c]
		m.Scatter[c] += scatter + m.Count[c]*share*d*d
		m.Mean[c] = interpolate(m.Mean[c], mean, share)
		m.Count[c] += count
	}
}

// interpolate moves from a to b by a share of the way, starting from the nearer end for precision.
func interpolate(a, b, share float64) float64 {
	if share > 0.5 {
		return b + (a-b)*(1-share)
	}
	return a + (b-a)*share
}

// AddPoint merges one complete observation into full moments.
func (m *Moments) AddPoint(weight float64, x []float64) {
	total := m.Count[0] + weight
	share := weight / total
	for a := range x {
		scaled := m.Count[0] * share * (x[a] - m.Mean[a])
		row := m.Scatter[a*len(x):][:len(x)]
		for b := range row {
			row[b] += scaled * (x[b] - m.Mean[b])
		}
	}
	for a := range x {
		m.Count[a] = total
		m.Mean[a] = interpolate(m.Mean[a], x[a], share)
	}
}

// Add merges moments of the same shape.
func (m *Moments) Add(other *Moments) {
	m.Weight += other.Weight
	if !m.Full() {
		for c := range m.Mean {
			m.AddChannel(c, other.Count[c], other.Mean[c], other.Scatter[c])
		}
	} else if other.Count[0] > 0 {
		m.AddPoint(other.Count[0], other.Mean)
		for i, x := range other.Scatter {
			m.Scatter[i] += x
		}
	}
}

// AddValues merges the unweighted values of channel c, and skips NaN.
func (m *Moments) AddValues(c int, values []float64) {
	var origin, count, total, squares float64
	for _, x := range values {
		if math.IsNaN(x) {
			continue
		}
		if count == 0 {
			origin = x
		}
		count++
		total += x - origin
		squares += (x - origin) * (x - origin)
	}
	m.AddChannel(c, count, origin+total/count, max(0, squares-total*(total/count)))
}
