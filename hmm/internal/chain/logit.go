package chain

import (
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/fault"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/tally"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/wide"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
	"gonum.org/v1/gonum/floats"
)

// A Logit is the law of transitions that depend on inputs: P(i → j) ∝ A(i, j) exp(Σₖ Coef(i, j, k) xₖ),
// where x is measured from its center.
type Logit struct {
	On         []int
	Center     []float64 // of each of those
	Transition [][]float64
	Coef       [][][]float64
}

// Baseline returns the transition that the others out of a state are compared with: staying or, if
// that is impossible, the first that is not.
func Baseline(transition [][]float64, from int) int {
	if transition[from][from] > 0 {
		return from
	}
	return slices.IndexFunc(transition[from], func(p float64) bool { return p > 0 })
}

// Drivers implements [Law].
func (l *Logit) Drivers() []int { return l.On }

// Check implements [Law].
func (l *Logit) Check(drivers [][]float64, from int) error {
	for _, values := range drivers {
		if t := slices.IndexFunc(values[from:], math.IsNaN); t >= 0 {
			return &fault.Value{Position: from + t, Value: math.NaN(),
				Problem: "is a missing input, which the transitions depend on; fill it in, or leave out its row"}
		}
	}
	return nil
}

func (l *Logit) mayMix() bool {
	return !slices.ContainsFunc(l.Transition, func(row []float64) bool { return slices.Min(row) == 0 })
}

func (l *Logit) prepare(m *work.Meter, counts *tally.Counts) {
	counts.Logits = stats.NewMoments(m, len(l.Coef)*len(l.Coef), len(l.On)+1, true)
}

func (l *Logit) open() generator {
	n := len(l.Transition)
	return &logitTables{Logit: l, n: n, intercepts: vec.Map(slices.Concat(l.Transition...), vec.Log),
		logits: make([]float64, n*n), matrix: make([]float64, n*n), point: make([]float64, len(l.On)+1)}
}

type logitTables struct {
	*Logit
	n                  int
	intercepts, logits []float64
	matrix, point      []float64

	counted []float64
	squares []stats.Moments
}

// mostTerm keeps a sum of terms finite.
const mostTerm = 1e300

func (l *logitTables) fill(m *work.Meter, matrix, drivers []float64) {
	for i, coefs := range l.Coef {
		row, logits := matrix[i*l.n:][:l.n], l.logits[i*l.n:][:l.n]
		for j := range logits {
			logits[j] = l.intercepts[i*l.n+j]
			for k, c := range coefs[j] {
				logits[j] += min(max(c*(drivers[k]-l.Center[k]), -mostTerm), mostTerm)
			}
		}
		top, total := vec.Argmax(logits), 1.0
		row[top] = 1
		for j, logit := range logits {
			if j != top {
				row[j] = math.Exp(logit - logits[top])
				total += row[j]
			}
		}
		for j := range row {
			row[j] /= total
			if row[j] < LeastProb && logits[j] != vec.NegInf {
				row[j] = LeastProb
			}
		}
	}
	m.AddNumbers((4 + len(drivers)) * len(matrix))
}

// mixes bounds each logit over the box that holds the inputs.
func (l *logitTables) mixes(m *work.Meter, drivers [][]float64) bool {
	if len(drivers[0]) == 1 {
		return true
	}
	lows, highs := l.point[:0], make([]float64, 0, 8)
	for k, values := range drivers {
		lows, highs = append(lows, slices.Min(values[1:])-l.Center[k]), append(highs, slices.Max(values[1:])-l.Center[k])
		m.AddNumbers(len(values))
	}
	for i, coefs := range l.Coef {
		least, most := math.Inf(1), vec.NegInf
		for j, own := range coefs {
			low, high := l.intercepts[i*l.n+j], l.intercepts[i*l.n+j]
			for k, c := range own {
				low += min(c*lows[k], c*highs[k])
				high += max(c*lows[k], c*highs[k])
			}
			least, most = min(least, low), max(most, high)
		}
		if !(math.Exp(least-most)/float64(l.n) >= wide.LeastMixing) {
			return false
		}
	}
	return true
}

// leastCurvature keeps the response of a step finite where its transition is all but certain.
const leastCurvature = 1e-8

// count sets up a step of iteratively reweighted least squares for each logit against its baseline: the
// response is that logit plus (ξ − γp) / w, and its weight is w = γp(1 − p).
func (l *logitTables) count(m *work.Meter, weights, drivers []float64) {
	if l.counted == nil {
		l.counted, l.squares = make([]float64, l.n*l.n), stats.NewMoments(m, l.n*l.n, len(l.point), true)
	}
	l.fill(m, l.matrix, drivers)
	floats.SubTo(l.point[:len(drivers)], drivers, l.Center)
	for i := range l.n {
		at, gamma, baseline := i*l.n, 0.0, Baseline(l.Transition, i)
		for j, p := range l.matrix[at:][:l.n] {
			gamma += weights[at+j] * p
		}
		for j, p := range l.matrix[at:][:l.n] {
			xi := weights[at+j] * p
			l.counted[at+j] += xi
			if j != baseline && p > 0 && gamma > stats.LeastCount {
				weight := gamma * max(p*(1-p), leastCurvature)
				logit := min(max(l.logits[at+j]-l.logits[at+baseline], -stats.LargestFitted), stats.LargestFitted)
				l.point[len(drivers)] = logit + (xi-gamma*p)/weight
				l.squares[at+j].AddPoint(weight, l.point)
			}
		}
	}
	m.AddNumbers(len(l.point) * len(l.point) * len(weights))
}

func (l *logitTables) flush(_ *work.Meter, counts *tally.Counts) {
	for at, xi := range l.counted {
		counts.Transition[at/l.n][at%l.n] += xi
		counts.Logits[at].Add(&l.squares[at])
	}
	l.counted, l.squares = nil, nil
}
