package emit

import (
	"errors"
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/fault"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/kernel"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/param"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/solve"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
	"gonum.org/v1/gonum/floats"
)

// MaxRegressingSymbols is the largest alphabet that may depend on inputs. A fit takes time for each pair of symbols.
const MaxRegressingSymbols = 32

// logits returns that of each state. They compare the symbols with the first that has no slope in any.
func (c Categorical) logits() []solve.Logit {
	baseline := slices.IndexFunc(vec.Identity(len(c.Prob[0])), func(symbol int) bool {
		return !slices.ContainsFunc(c.Coef, func(coef [][]float64) bool { return vec.Nonzeros(coef[symbol]) > 0 })
	})
	return vec.Generate(len(c.Prob), func(i int) solve.Logit {
		return solve.NewLogit(c.Prob[i], c.Coef[i], max(0, baseline))
	})
}

func (c Categorical) keys(state int) solve.Keys {
	return solve.Keys{Role: param.OtherRole, On: c.On,
		Prob: func(symbol int) param.Key { return param.Key{Name: param.Symbol, State: state, Other: symbol} },
		Coef: func(symbol, input int) param.Key {
			return param.Key{Name: param.Coef, State: state, Component: symbol, Other: input}
		}}
}

// Lines implements [param.Regression], with one for each state if there are inputs.
func (c Categorical) Lines() (lines []param.Line) {
	if len(c.On) == 0 {
		return nil
	}
	for i, logit := range c.logits() {
		line := logit.Line(c.keys(i))
		recenter := line.Recenter
		line.Recenter = func(by []float64) bool { // the unknown share stays as it is
			known := vec.Sum(logit.Prob)
			sound := recenter(by)
			floats.Scale(known/vec.Sum(logit.Prob), logit.Prob)
			return sound
		}
		lines = append(lines, line)
	}
	return lines
}

// A logitEmitter is a categorical one whose inputs move probability among the symbols that a state can emit.
type logitEmitter struct {
	*categorical
	regressors
	logits     []solve.Logit
	intercepts [][]float64 // [state][symbol]
}

func newLogitEmitter(base *categorical, inputs param.Inputs) (*logitEmitter, error) {
	e := &logitEmitter{categorical: base, regressors: regressors{on: base.On, width: 1, inputs: inputs}}
	switch {
	case e.symbols > MaxRegressingSymbols:
		return nil, fault.BadParam(param.Coef, -1, "is for %d symbols, but at most %d can regress on inputs; "+
			"merge the rare ones", e.symbols, MaxRegressingSymbols)
	case e.Spelling != nil || len(e.On) == 0 || len(e.Coef) != e.k.States:
		return nil, fault.BadParam(param.Coef, -1, "needs inputs, slopes for each state, and no rare words")
	}
	for i, coef := range e.Coef {
		if !solve.ValidCoefs(coef, e.symbols, len(e.On)) || vec.Nonzeros(e.Prob[i]) == 0 {
			return nil, fault.BadParam(param.Coef, i,
				"needs a finite number for each symbol and input, and a symbol that is possible")
		}
	}
	e.logits = e.Categorical.logits()
	e.intercepts = vec.Map(e.Prob, func(probs []float64) []float64 { return vec.Map(probs, vec.Log) })
	return e, e.check()
}

func (e *logitEmitter) worksInLanes() bool { return false }

func (e *logitEmitter) StepCost() int {
	return (30 + len(e.on)*len(e.on)) * solve.Pairs(e.symbols) * e.k.States
}

// design returns a batch with a row for each input and one for a response, and the symbols of its steps. Those are
// missing where an input is.
func (e *logitEmitter) design(w *Workspace, channels Sequence, lo, steps int) (*batch, []int32) {
	b, symbols := e.newBatch(w, 1, channels, lo, steps), w.placesFor(steps)
	for t, symbol := range channels[0].Symbols[lo:][:steps] {
		if symbols[t] = min(symbol, int32(e.symbols)); b.complete[t] == 0 {
			symbols[t] = Missing
		}
	}
	return b, symbols
}

// A softmax is a state's logit at each step of a batch. It has a row for each symbol.
type softmax struct {
	logits []float64 // less their largest
	odds   []float64 // their exponentials
	totals []float64 // of the odds
}

var leastLogOdds = math.Log(solve.LeastProb)

// softmax is [solve.Odds.Fill] on a batch, with the same bounds.
func (e *logitEmitter) softmax(w *Workspace, b *batch, state int) softmax {
	size, logit, tops := e.symbols*b.pitch, e.logits[state], b.points.X
	rows := w.shares.Resize(2 * size)
	s := softmax{rows[:size], rows[size:], b.points.Weight}
	kernel.Fill(tops, -solve.MostTerm)
	for j, coef := range logit.Coef {
		own := b.row(s.logits, j)
		if intercept := max(e.intercepts[state][j], -solve.MostTerm); vec.Nonzeros(coef) == 0 {
			kernel.Fill(own, intercept)
		} else {
			kernel.Combination(own, b.values, coef, b.pitch)
			kernel.Affine(own, own, 1, intercept)
			kernel.Clamp(own, own, -solve.MostTerm, solve.MostTerm)
		}
		kernel.Larger(tops, tops, own)
	}
	clear(s.totals)
	for j, p := range logit.Prob {
		own, odds := b.row(s.logits, j), b.row(s.odds, j)
		kernel.AddScaled(own, own, -1, tops)
		if kernel.Clamp(own, own, -stats.LargestFitted, 0); p == 0 { // so that its square is finite
			clear(odds)
			continue
		}
		kernel.Clamp(odds, own, leastLogOdds, 0)
		kernel.Exp(odds, odds)
		kernel.AddScaled(s.totals, s.totals, 1, odds)
	}
	return s
}

// moves reports whether the inputs bear on a state's probability of a symbol.
func (e *logitEmitter) moves(state int, symbol int32) bool {
	return uint32(symbol) < uint32(e.symbols) && e.Prob[state][symbol] > 0
}

func (e *logitEmitter) AddLogs(w *Workspace, rows, offsets []float64, channels Sequence, lo int) {
	b, symbols := e.design(w, channels, lo, len(offsets))
	fixed, stride := e.logs.Get(&w.Meter), e.k.Stride
	for i, probs := range e.Prob {
		s, logKnown := e.softmax(w, b, i), vec.LogProb(vec.Sum(probs))
		logTotals := kernel.Log(s.totals, s.totals)
		for t, symbol := range symbols {
			if uint(symbol) < uint(len(probs)) && probs[symbol] > 0 {
				rows[t*stride+i] += logKnown + s.logits[int(symbol)*b.pitch+t] - logTotals[t]
			} else {
				rows[t*stride+i] += fixed[int(symbol+1)*stride+i]
			}
		}
	}
	excludePadding(e.k, rows)
}

// NewCounts has the least squares of each state's pairs of symbols, beside the plain counts.
func (e *logitEmitter) NewCounts(m *work.Meter) Counts {
	counts := e.categorical.NewCounts(m)
	counts.Moments = stats.NewMoments(m, e.k.States*solve.Pairs(e.symbols), len(e.on)+1, true)
	return counts
}

// leastWeight is that of a step whose symbol is certain. It slows the fall of a symbol that a state never emits, far
// above the least that a float can hold.
const leastWeight = 1e-30

func (e *logitEmitter) paired(counts *Counts, state int) solve.Paired {
	pairs := solve.Pairs(e.symbols)
	return solve.Paired{Logit: e.logits[state], Keys: e.keys(state), Squares: counts.Moments[state*pairs:][:pairs]}
}

func (e *logitEmitter) Count(w *Workspace, counts *Counts, gamma []float64, channels Sequence, lo int) {
	b, symbols := e.design(w, channels, lo, len(gamma)/e.k.Stride)
	e.k.Scatter(counts.table, symbols, gamma)
	shares, seen := b.points.Statistic, w.table.Resize(e.symbols*b.pitch)
	clear(seen)
	for t, symbol := range symbols {
		if uint32(symbol) < uint32(e.symbols) {
			seen[int(symbol)*b.pitch+t] = 1
		}
	}
	for i, logit := range e.logits {
		s := e.softmax(w, b, i)
		clear(shares)
		for j, p := range logit.Prob {
			if kernel.Quotient(b.row(s.odds, j), b.row(s.odds, j), s.totals); p > 0 {
				kernel.AddScaled(shares, shares, 1, b.row(seen, j))
			}
		}
		b.weigh(gamma, i, e.k.Stride)
		kernel.Product(shares, shares, b.weights)
		paired := e.paired(counts, i)
		paired.EachPair(func(number, j, k int) {
			s.linearize(b, seen, j, k)
			kernel.Product(b.weights, b.weights, shares)
			b.count(&paired.Squares[number])
			w.AddNumbers(len(b.values))
		})
	}
}

// linearize sets the batch's weights and responses to those of a pair of symbols, once the odds sum to 1.
func (s softmax) linearize(b *batch, seen []float64, j, k int) {
	toward, away, responses := b.points.Spare[0], b.points.Spare[1], b.row(b.values, len(b.step)-1)
	kernel.Product(toward, b.row(seen, j), b.row(s.odds, k))
	kernel.Product(away, b.row(seen, k), b.row(s.odds, j))
	kernel.AddScaled(responses, toward, -1, away)
	// A step whose symbol was all but ruled out needs more weight, to keep its response finite.
	kernel.Larger(toward, toward, away)
	kernel.Affine(toward, toward, solve.LeastCurvature, leastWeight)
	kernel.Product(b.weights, b.row(s.odds, j), b.row(s.odds, k))
	kernel.Larger(b.weights, b.weights, toward)
	kernel.Quotient(responses, responses, b.weights)
	kernel.AddScaled(away, b.row(s.logits, j), -1, b.row(s.logits, k))
	kernel.AddScaled(responses, responses, 1, away)
}

var errBaselinesDiffer = errors.New("the slopes of symbols can be shared only if all states can emit the symbol " +
	"that the others are compared with; leave them out of shared")

func (e *logitEmitter) Update(m *work.Meter, counts *Counts, o *param.Options) (Params, error) {
	if o.Freezes(param.FreezeEmission) {
		return e.given, nil
	}
	n, together := e.k.States, 1
	if slices.ContainsFunc(e.on, func(input int) bool { return slices.Contains(o.SharedInputs, input) }) {
		together = n
		if slices.ContainsFunc(e.logits, func(l solve.Logit) bool { return l.Baseline != e.logits[0].Baseline }) {
			return nil, errBaselinesDiffer
		}
	}
	next := Categorical{On: e.On, Backoff: e.Backoff, Unknown: vec.Generate(n, func(i int) float64 {
		return e.unknownShare(counts, i, o.Smoothing)
	})}
	for first := 0; first < n; first += together {
		logits := vec.Generate(together, func(i int) solve.Paired { return e.paired(counts, first+i) })
		for i, logit := range solve.UpdatePaired(m, logits, o) {
			floats.Scale(1-next.Unknown[first+i], logit.Prob)
			next.Prob, next.Coef = append(next.Prob, logit.Prob), append(next.Coef, logit.Coef)
		}
	}
	if vec.Nonzeros(next.Unknown) == 0 {
		next.Unknown, next.Backoff = nil, false
	}
	return next, nil
}

func (e *logitEmitter) unknownShare(counts *Counts, state int, smoothing float64) float64 {
	const most = 1 - 1e-12 // which leaves the logit a share to divide
	known, unknown := 0.0, smoothing
	for symbol, row := range counts.Symbols {
		if e.moves(state, int32(symbol)) {
			known += row[state]
		} else {
			unknown += row[state]
		}
	}
	if known < stats.LeastCount {
		return vec.AtOr(e.Unknown, state, 0)
	}
	return min(unknown/(known+unknown), most)
}

func (e *logitEmitter) Score(counts *Counts, add param.Score) {
	for i := range e.logits {
		e.paired(counts, i).Score(add)
	}
}
