package solve

import (
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/param"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
	"gonum.org/v1/gonum/floats"
)

// A Logit is a multinomial logit: P(j) ∝ Prob(j) exp(Σₖ Coef(j, k) xₖ), where x is measured from its center.
// A fit compares each outcome with a baseline, whose coefficients it leaves as they are.
type Logit struct {
	Prob     []float64
	Coef     [][]float64
	Baseline int
}

// NewLogit takes the preferred outcome as the baseline or, if that is impossible, the first that is not.
func NewLogit(prob []float64, coef [][]float64, preferred int) Logit {
	if prob[preferred] == 0 {
		preferred = slices.IndexFunc(prob, func(p float64) bool { return p > 0 })
	}
	return Logit{prob, coef, preferred}
}

// LogOdds returns those of outcome j against k, as a line without squares.
func (l Logit) LogOdds(j, k int) Line {
	return Line{Intercept: vec.Log(l.Prob[j]) - vec.Log(l.Prob[k]),
		Slopes: floats.SubTo(make([]float64, len(l.Coef[j])), l.Coef[j], l.Coef[k])}
}

const (
	// LeastProb is the least that a possible outcome gets. Products of two cannot underflow.
	LeastProb = 1e-150
	// MostLogOdds keeps every outcome at the center within the range of a float, whichever is the likeliest.
	MostLogOdds = 340
	// mostLogitStep bounds how far an update moves a logit, in the root mean square over the steps that bear on it.
	mostLogitStep = 3
	// Under a restraint, an outcome that is never seen keeps about this count, as smoothing gives a plain one.
	traceCount = 1e-3
	// MostTerm keeps a sum of terms finite.
	MostTerm = 1e300
	// LeastCurvature keeps the response of a step finite where its outcome is all but certain.
	LeastCurvature = 1e-8
)

// ValidCoefs reports whether there is a finite coefficient for each outcome and input.
func ValidCoefs(coef [][]float64, outcomes, inputs int) bool {
	return len(coef) == outcomes && !slices.ContainsFunc(coef, func(own []float64) bool {
		return len(own) != inputs || !(floats.Norm(own, 1) <= math.MaxFloat64)
	})
}

// Odds is a logit that is ready to run. It serves one goroutine.
type Odds struct {
	Logit
	intercepts, logits, point []float64
}

// Open returns the logit's odds.
func (l Logit) Open() Odds {
	return Odds{l, vec.Map(l.Prob, vec.Log), make([]float64, len(l.Prob)), make([]float64, len(l.Coef[0])+1)}
}

// Fill sets probs to those at some inputs.
func (o *Odds) Fill(probs, x []float64) {
	logits := o.logits
	for j := range logits {
		logits[j] = o.intercepts[j]
		for k, c := range o.Coef[j] {
			logits[j] += min(max(c*x[k], -MostTerm), MostTerm)
		}
	}
	top, total := vec.Argmax(logits), 1.0
	probs[top] = 1
	for j, logit := range logits {
		if j != top {
			probs[j] = math.Exp(logit - logits[top])
			total += probs[j]
		}
	}
	for j := range probs {
		probs[j] /= total
		if probs[j] < LeastProb && logits[j] != vec.NegInf {
			probs[j] = LeastProb
		}
	}
}

// Least bounds the probabilities from below, over a box of inputs.
func (o *Odds) Least(lows, highs []float64) float64 {
	least, most := math.Inf(1), vec.NegInf
	for j, own := range o.Coef {
		low, high := o.intercepts[j], o.intercepts[j]
		for k, c := range own {
			low += min(c*lows[k], c*highs[k])
			high += max(c*lows[k], c*highs[k])
		}
		least, most = min(least, low), max(most, high)
	}
	return math.Exp(least-most) / float64(len(o.Coef))
}

// Count follows Fill. It sets up a step of iteratively reweighted least squares for each logit against the baseline.
// Of γ trials, ξ had the outcome, so the response is the logit plus (ξ − γp) / w, with the weight w = γp(1 − p).
func (o *Odds) Count(squares []stats.Moments, outcomes, probs, x []float64) {
	gamma := vec.Sum(outcomes)
	copy(o.point, x)
	for j, p := range probs {
		if j != o.Baseline && p > 0 && gamma > stats.LeastCount {
			weight := gamma * max(p*(1-p), LeastCurvature)
			logit := min(max(o.logits[j]-o.logits[o.Baseline], -stats.LargestFitted), stats.LargestFitted)
			o.point[len(x)] = logit + (outcomes[j]-gamma*p)/weight
			squares[j].AddPoint(weight, o.point)
		}
	}
}

// AddLogit takes the moments of some inputs and, last, of (ξ − γp) / w. It adds an outcome's logit to that, which
// makes it the response of [Odds.Count].
func (o *Odds) AddLogit(squares *stats.Moments, outcome int) {
	last := len(squares.Mean) - 1
	slopes, response := floats.SubTo(o.point[:last], o.Coef[outcome], o.Coef[o.Baseline]), squares.Scatter[last*(last+1):]
	squares.Mean[last] += o.intercepts[outcome] - o.intercepts[o.Baseline] + floats.Dot(slopes, squares.Mean[:last])
	for a, slope := range slopes {
		row := squares.Scatter[a*(last+1):]
		withLogit := floats.Dot(slopes, row[:last])
		response[last] += slope * (2*row[last] + withLogit)
		row[last] += withLogit
		response[a] = row[last]
	}
	response[last] = max(0, response[last])
}

// Keys names a logit's parameters.
type Keys struct {
	Role param.Freeze
	On   []int // the model's inputs that it reads
	// Prob and Coef give the key of an outcome's probability, and of its coefficient for one of those inputs.
	Prob func(outcome int) param.Key
	Coef func(outcome, input int) param.Key
}

func (keys Keys) eachSlope(levels func() []param.Level) func(visit func(param.Key, float64)) {
	return func(visit func(param.Key, float64)) {
		for _, level := range levels() {
			for k, input := range keys.On {
				visit(keys.Coef(level.Outcome, input), level.Slopes[k])
			}
		}
	}
}

// restrain gives the line of an outcome the pull of a prior, if there is one.
func (l *Line) restrain(r *param.Restraint, keys Keys, outcome int) {
	if r != nil {
		l.pulls = vec.Generate(len(keys.On), func(k int) param.Pull {
			return r.Pull(keys.Coef(outcome, keys.On[k]), l.Slopes[k])
		})
	}
}

// Update returns the logit after a Newton step for each outcome.
func (l Logit) Update(m *work.Meter, squares []stats.Moments, keys Keys, o *param.Options) Logit {
	next := Logit{make([]float64, len(l.Prob)), m.MapRows(l.Coef, slices.Clone), l.Baseline}
	next.Prob[l.Baseline] = 1
	for j, p := range l.Prob {
		if j == l.Baseline || p == 0 {
			continue
		}
		line := l.LogOdds(j, l.Baseline)
		line.Moments = &squares[j]
		next.Prob[j] = line.stepOnLogs(m, j, keys, o, line.miss()*line.Typical() > 0)
		floats.AddTo(next.Coef[j], line.Slopes, l.Coef[l.Baseline])
	}
	vec.Divide(next.Prob, vec.Sum(next.Prob))
	return next
}

// stepOnLogs takes a Newton step for the log of an outcome's odds or rate, and returns those at the center.
// fading says that the step would make the rarer side rarer still.
func (l *Line) stepOnLogs(m *work.Meter, outcome int, keys Keys, o *param.Options, fading bool) float64 {
	l.Precision, l.Anchored, l.Unknowns = 1, o.Frozen(keys.Prob(outcome), keys.Role), vec.Identity(len(keys.On))
	for k, input := range keys.On {
		if o.Frozen(keys.Coef(outcome, input), keys.Role) {
			l.Unknowns[k] = Frozen
		}
	}
	if l.restrain(o.Restraint, keys, outcome); l.pulls != nil && l.Count[0] < traceCount && fading {
		l.Moments = &stats.NewMoments(m, 1, len(l.Mean), true)[0]
	}
	Step(m, []*Line{l}, Limits{o.StepSize, MostLogOdds, func(change *Line) float64 {
		return o.StepSize * mostLogitStep / max(mostLogitStep, math.Hypot(change.Typical(), math.Sqrt(change.Variance())))
	}})
	return math.Exp(min(max(l.Intercept, -MostLogOdds), MostLogOdds))
}

// Score gives that of each probability and coefficient.
func (l Logit) Score(squares []stats.Moments, keys Keys, add param.Score) {
	Paired{l, keys, squares[:len(l.Prob)]}.Score(add)
}

// Line returns the logit's slots.
func (l Logit) Line(keys Keys) param.Line {
	line := param.Line{On: keys.On, Levels: l.levels, EachOddsSlope: keys.eachSlope(l.levels),
		Recenter: func(by []float64) bool { return l.recenter(vec.Pick(by, keys.On)) }}
	for j, coefs := range l.Coef {
		line.Anchors = append(line.Anchors, param.ShareSlot(keys.Prob(j), keys.Prob(0), keys.Role, &l.Prob[j]))
		for k, input := range keys.On {
			line.Slopes = append(line.Slopes, param.Slot{
				Key: keys.Coef(j, input), Value: &coefs[k], Role: keys.Role, Fixed: j == l.Baseline || l.Prob[j] == 0})
		}
	}
	return line
}

func (l Logit) levels() (levels []param.Level) {
	for j, p := range l.Prob {
		if j != l.Baseline && p > 0 {
			line := l.LogOdds(j, l.Baseline)
			levels = append(levels, param.Level{Outcome: j, Log: line.Intercept, Most: MostLogOdds, Slopes: line.Slopes})
		}
	}
	return levels
}

func (l Logit) recenter(by []float64) (sound bool) {
	logs := vec.Map(l.Coef, func(own []float64) float64 { return floats.Dot(own, by) })
	if vec.Nonzeros(logs) == 0 {
		return true
	}
	floats.Add(logs, vec.Map(l.Prob, vec.Log))
	vec.SubtractMax(logs)
	sound = true
	for j, p := range l.Prob {
		if p > 0 {
			l.Prob[j], sound = math.Exp(max(logs[j], -2*MostLogOdds)), sound && logs[j] >= -param.MostReadableLog
		}
	}
	vec.Divide(l.Prob, vec.Sum(l.Prob))
	return sound
}
