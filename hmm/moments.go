package hmm

import (
	"math"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/kernel"
)

// Moments summarise weighted observations. They are kept about their own mean,
// so that data far from 0 lose no precision.
type Moments struct {
	Weight  float64   // of the steps given to a mixture's component
	Count   []float64 // the weight observed in each channel
	Mean    []float64
	Scatter []float64 // sums of squared deviations for each channel, or their products as a full matrix
}

func (w *Workspace) newMoments(n, channels int, full bool) []Moments {
	scatter := channels
	if full {
		scatter *= channels
	}
	rows, moments := w.matrix(n, 2*channels+scatter), make([]Moments, n)
	for i, row := range rows {
		moments[i] = Moments{Count: row[:channels], Mean: row[channels : 2*channels], Scatter: row[2*channels:]}
	}
	return moments
}

func (m *Moments) full() bool { return len(m.Scatter) > len(m.Mean) }

// addChannel merges a summary of one channel, by the formula of Chan, Golub and LeVeque.
func (m *Moments) addChannel(c int, count, mean, scatter float64) {
	if count > 0 {
		share, d := count/(m.Count[c]+count), mean-m.Mean[c]
		m.Scatter[c] += scatter + m.Count[c]*share*d*d
		m.Mean[c] = towards(m.Mean[c], mean, share)
		m.Count[c] += count
	}
}

// towards moves from a to b by a share of the way, starting from the nearer end for precision.
func towards(a, b, share float64) float64 {
	if share > 0.5 {
		return b + (a-b)*(1-share)
	}
	return a + (b-a)*share
}

// addPoint merges one complete observation into full moments.
func (m *Moments) addPoint(weight float64, x []float64) {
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
		m.Count[a], m.Mean[a] = total, towards(m.Mean[a], x[a], share)
	}
}

func (m *Moments) add(other *Moments) {
	m.Weight += other.Weight
	if !m.full() {
		for c := range m.Mean {
			m.addChannel(c, other.Count[c], other.Mean[c], other.Scatter[c])
		}
	} else if other.Count[0] > 0 {
		m.addPoint(other.Count[0], other.Mean)
		for i, x := range other.Scatter {
			m.Scatter[i] += x
		}
	}
}

// addValues merges the unweighted values of channel c.
func (m *Moments) addValues(c int, values []float64) {
	var origin, count, total, squares float64
	for _, x := range values {
		if math.IsNaN(x) {
			continue
		}
		if count == 0 {
			origin = x
		}
		count, total, squares = count+1, total+(x-origin), squares+(x-origin)*(x-origin)
	}
	m.addChannel(c, count, origin+total/count, max(0, squares-total*(total/count)))
}

// tallyChannel merges the values of channel c, weighted by the rows of gamma,
// into each state's moments. centers, which it may change, guesses their means.
func (w *Workspace) tallyChannel(k kernel.Set, moments []Moments, c int, gamma, values, centers []float64) {
	sums := sized(&w.scratch[2], 3*k.Stride)
	counts, shifts, squares := sums[:k.States], sums[k.Stride:], sums[2*k.Stride:]
	for attempt := 0; ; attempt++ {
		k.Moments(sums, gamma, values, centers)
		// About a poor center the scatter cancels, so go again about the true mean.
		cancelled := false
		for i, count := range counts {
			if count > 0 {
				shift := shifts[i] / count
				cancelled = cancelled || shift*shifts[i] > 0.9999*squares[i] && count > 1e-9
				centers[i], squares[i] = centers[i]+shift, max(0, squares[i]-shift*shifts[i])
			}
		}
		if !cancelled || attempt == 2 {
			break
		}
	}
	for i, count := range counts {
		moments[i].addChannel(c, count, centers[i], squares[i])
	}
}
