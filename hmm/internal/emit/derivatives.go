package emit

import (
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/param"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// The score of each kind of emitter, as [Learner.Score] asks.

func (e *categorical) Score(counts *Counts, add param.Score) {
	for i, row := range e.Prob {
		for symbol, p := range row {
			add.OfShare(param.Key{Name: param.Symbol, State: i, Other: symbol}, counts.Symbols[symbol][i], p)
		}
	}
}

func (e *multinomial) Score(counts *Counts, add param.Score) {
	for i, row := range e.Probs {
		for c, p := range row {
			add.OfShare(param.Key{Name: param.Probs, State: i, Channel: c}, counts.Symbols[c][i], p)
		}
	}
}

func (e *gaussian) Score(counts *Counts, add param.Score) {
	for i, mixture := range e.States {
		for j, normal := range mixture.Components {
			moments := &counts.Moments[j*e.k.States+i]
			add.OfShare(param.Key{Name: param.Weight, State: i, Component: j}, moments.Weight, vec.AtOr(mixture.Weights, j, 0))
			own := func(key param.Key, derivative float64) {
				key.State, key.Component = i, j
				add(key, derivative)
			}
			if e.joint != nil {
				e.joint.factors[i][j].score(moments, own)
				continue
			}
			for c, count := range moments.Count {
				miss, variance := moments.Mean[c]-normal.Mean[c], normal.covariance(c, c)
				own(param.Key{Name: param.Mean, Channel: c}, count*miss/variance)
				own(param.Key{Name: param.Variance, Channel: c}, ((moments.Scatter[c]+count*miss*miss)/variance-count)/(2*variance))
			}
		}
	}
}

// score is n P miss for the mean and (P S P − n P) / 2 for the covariance, where P is the precision and S the scatter
// about the normal's own mean.
func (f *factor) score(m *stats.Moments, add param.Score) {
	d, count := len(f.mean), m.Count[0]
	var precision, spread mat.Dense
	var pull mat.VecDense
	inverse := mat.NewDense(d, d, f.inverse)
	precision.Mul(inverse, inverse.T())
	pull.MulVec(&precision, mat.NewVecDense(d, floats.SubTo(make([]float64, d), m.Mean, f.mean)))
	spread.Product(&precision, mat.NewDense(d, d, m.Scatter), &precision)
	for a := range d {
		entry := func(b int) float64 { return spread.At(a, b) + count*(pull.AtVec(a)*pull.AtVec(b)-precision.At(a, b)) }
		add(param.Key{Name: param.Mean, Channel: a}, count*pull.AtVec(a))
		add(param.Key{Name: param.Variance, Channel: a}, entry(a)/2)
		for b := a + 1; b < d; b++ {
			add(param.Key{Name: param.Covariance, Channel: a, Other: b}, entry(b))
		}
	}
}

func (e *scalar) Score(counts *Counts, add param.Score) {
	n := e.k.States
	for i, params := range e.states {
		steps, each := counts.Moments[i].Count[0], make([]float64, len(params))
		if e.regressible != nil {
			steps = counts.Moments[n+i].Count[0]
			e.scoreLine(counts, i, each, add)
		} else if steps >= stats.LeastCount {
			e.Family.(Summarized).Score(each, params, &counts.Moments[i])
		}
		for j, parameter := range e.Parameters {
			add(param.Key{Name: parameter.Name, State: i}, steps*each[j])
		}
		if p := vec.AtOr(e.Zero, i, 0); p > 0 && p < 1 {
			zeros := &counts.Moments[len(counts.Moments)-n+i]
			add(param.Key{Name: param.Zero, State: i}, zeros.Count[0]*(zeros.Mean[0]-p)/(p*(1-p)))
		}
	}
}

// scoreLine gives the score that comes by way of η, and sets each to the rest for one step.
func (e *scalar) scoreLine(counts *Counts, state int, each []float64, add param.Score) {
	params, spread := e.states[state], &counts.Moments[e.k.States+state]
	if spread.Count[0] < stats.LeastCount {
		return
	}
	line := e.line(counts, state, e.Slopes)
	intercept, slopes := line.Gradient()
	if e.LogLink {
		intercept /= params[0]
	}
	add(param.Key{Name: e.Parameters[0].Name, State: state}, intercept)
	for j, derivative := range slopes {
		add(e.key(state, 0, j), derivative)
	}
	e.regressible.ScoreSpread(each, params, Residuals{Variance: line.Squares() / spread.Count[0], Mean: spread.Mean[0]})
}

// Pivots lists the slopes of lags, given the counts of each emitter.
func (s *Set) Pivots(counts []Counts) (pivots []param.Pivot) {
	for at, placed := range s.Emitters {
		var own []param.Pivot
		switch e := placed.Emitter.(type) {
		case *scalar:
			own = e.pivots(&counts[at], e.k.States, e.Parameters[0].Name)
		case *vector:
			own = e.pivots(&counts[at], len(e.Slopes), param.Mean)
		}
		for _, pivot := range own {
			pivot.Slope.Channel += placed.First
			pivot.Intercept.Channel += placed.First
			pivots = append(pivots, pivot)
		}
	}
	return pivots
}
