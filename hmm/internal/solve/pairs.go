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

// The Newton step of a logit is a least squares over pairs of outcomes. With y for the one that was seen, the log odds
// of j against k have the weight pⱼpₖ, and the residual (yⱼpₖ − yₖpⱼ) / pⱼpₖ. [Logit.Update] keeps only the pairs with
// the baseline, and so moves each outcome as if the others stayed. That suits a chain, whose baseline is mostly its
// likeliest move, and which cannot afford sums for each pair of moves at each step. Symbols have no such baseline.

// Pairs returns how many least squares a [Paired] logit has.
func Pairs(outcomes int) int { return outcomes + (outcomes-1)*(outcomes-2)/2 }

// A Paired logit has its names, and the least squares of all pairs, or only of those with the baseline.
type Paired struct {
	Logit
	Keys    Keys
	Squares []stats.Moments
}

// EachPair visits the pairs of possible outcomes that have squares. That of j and the baseline is number j, and the
// others follow.
func (p Paired) EachPair(visit func(number, j, k int)) {
	possible := func(number, j, k int) {
		if p.Prob[j] > 0 && p.Prob[k] > 0 {
			visit(number, j, k)
		}
	}
	later := len(p.Prob)
	for j := range p.Prob {
		if j == p.Baseline {
			continue
		}
		possible(j, j, p.Baseline)
		for k := 0; k < j && later < len(p.Squares); k++ {
			if k != p.Baseline {
				possible(later, j, k)
				later++
			}
		}
	}
}

// lines returns the log odds of each outcome against the baseline, all with the moments of every pair together.
func (p Paired) lines(m *work.Meter) []Line {
	pooled := &stats.NewMoments(m, 1, len(p.Keys.On)+1, true)[0]
	p.EachPair(func(number, _, _ int) { pooled.Add(&p.Squares[number]) })
	return vec.Generate(len(p.Prob), func(j int) Line {
		line := p.LogOdds(j, p.Baseline)
		line.Moments = pooled
		return line
	})
}

// between returns the difference of two lines, with the least squares of their pair.
func (p Paired) between(lines []Line, number, j, k int) *Line {
	return &Line{Moments: &p.Squares[number], Intercept: lines[j].Intercept - lines[k].Intercept, Precision: 1,
		Slopes: floats.SubTo(make([]float64, len(p.Keys.On)), lines[j].Slopes, lines[k].Slopes)}
}

// Score gives that of each probability and coefficient.
func (p Paired) Score(add param.Score) {
	lines, sums := p.lines(new(work.Meter)), vec.Matrix(len(p.Prob), 1+len(p.Keys.On))
	p.EachPair(func(number, j, k int) {
		intercept, slopes := p.between(lines, number, j, k).Gradient()
		gradient := append(slopes, intercept)
		floats.Add(sums[j], gradient)
		floats.Sub(sums[k], gradient)
	})
	for j, gradient := range sums {
		add.OfShare(p.Keys.Prob(j), gradient[len(p.Keys.On)], p.Prob[j])
		for a, input := range p.Keys.On {
			add(p.Keys.Coef(j, input), gradient[a])
		}
	}
}

// A pairedStep is one logit's part in a Newton step.
type pairedStep struct {
	Paired
	lines    []Line
	origin   []float64 // where the changes of its intercepts hold
	constant []bool    // of each input
	unknowns [][]int   // for each outcome: that of its intercept, and then those of its slopes
}

// UpdatePaired returns some logits after a Newton step. If they share slopes they must have one baseline.
func UpdatePaired(m *work.Meter, logits []Paired, o *param.Options) []Logit {
	steps, count := numberPaired(m, logits, &o.Mask)
	normal := newEquations(m, count)
	for _, s := range steps {
		s.EachPair(func(number, j, k int) { s.addPair(m, normal, o.Restraint, number, j, k) })
	}
	solution, size := normal.solve(m), o.StepSize
	if !(floats.Norm(solution, 1) < mostChange) {
		clear(solution)
	}
	changes := vec.Map(steps, func(s pairedStep) []Line { return s.changes(solution) })
	for i, s := range steps {
		size = min(size, o.StepSize*s.trusted(changes[i]))
	}
	return vec.Generate(len(steps), func(i int) Logit { return steps[i].moved(changes[i], size) })
}

// numberPaired numbers the intercepts first, so that it is a slope that stays where the two cannot be told apart.
func numberPaired(m *work.Meter, logits []Paired, mask *param.Mask) (steps []pairedStep, count int) {
	for _, p := range logits {
		s := pairedStep{Paired: p, lines: p.lines(m), origin: make([]float64, len(p.Keys.On)),
			constant: make([]bool, len(p.Keys.On))}
		anchored, pooled := mask.Frozen(p.Keys.Prob(p.Baseline), p.Keys.Role), &s.lines[0]
		for a := 0; a < len(s.origin) && !anchored; a++ {
			s.origin[a], s.constant[a] = pooled.Mean[a], pooled.isConstant(a)
		}
		for j := range s.lines {
			s.lines[j].Anchored = anchored
			s.unknowns = append(s.unknowns, slices.Repeat([]int{Frozen}, 1+len(s.origin)))
			if !anchored && j != p.Baseline && p.Prob[j] > 0 {
				s.unknowns[j][0], count = count, count+1
			}
		}
		steps = append(steps, s)
	}
	for j := range logits[0].Prob {
		moving := slices.DeleteFunc(slices.Clone(steps), func(s pairedStep) bool { return j == s.Baseline || s.Prob[j] == 0 })
		if len(moving) == 0 {
			continue
		}
		first, keys := count, logits[0].Keys
		Number(vec.Map(moving, func(s pairedStep) *Line { return &s.lines[j] }),
			func(i, a int) param.Key { return moving[i].Keys.Coef(j, keys.On[a]) }, keys.Role, mask)
		for _, s := range moving {
			for a, unknown := range s.lines[j].Unknowns {
				if unknown != Frozen {
					s.unknowns[j][1+a], count = first+unknown, max(count, first+unknown+1)
				}
			}
		}
	}
	return steps, count
}

// addPair adds to the normal equations, in which the change of outcome k counts against that of j.
func (s *pairedStep) addPair(m *work.Meter, normal equations, r *param.Restraint, number, j, k int) {
	line, terms := s.between(s.lines, number, j, k), make([]term, 0, 2*len(s.unknowns[j]))
	if k == s.Baseline {
		line.restrain(r, s.Keys, j)
	}
	add := func(outcome int, sign float64) {
		intercept, slopes := s.unknowns[outcome][0], s.unknowns[outcome][1:]
		if intercept != Frozen {
			terms = append(terms, term{unknown: intercept, covariate: constantTerm, sign: sign, mean: 1})
		}
		for a, unknown := range slopes {
			// A constant input says nothing of its slope, which still moves if other states share it.
			if unknown != Frozen && (!s.constant[a] || line.isPulled(a)) {
				terms = append(terms, term{unknown: unknown, covariate: a, sign: sign, mean: line.Mean[a] - s.origin[a]})
			}
		}
	}
	add(j, +1)
	add(k, -1)
	normal.add(line, terms, line.Count[0], line.miss())
	m.AddNumbers(4 * len(terms) * len(terms))
}

func (s *pairedStep) changes(solution []float64) []Line {
	return vec.Map(s.unknowns, func(unknowns []int) Line {
		change := make([]float64, len(unknowns))
		for a, unknown := range unknowns {
			if unknown != Frozen {
				change[a] = solution[unknown]
			}
		}
		return Line{Intercept: change[0] - floats.Dot(change[1:], s.origin), Slopes: change[1:]}
	})
}

// leastTellingWeight is that of the pairs of an outcome which is too unlikely for any change of it to matter.
const leastTellingWeight = 1e-20

// trusted returns the share of some changes that moves no outcome by more than [mostLogitStep] against the others.
func (s *pairedStep) trusted(changes []Line) float64 {
	weights, squares := make([]float64, len(changes)), make([]float64, len(changes))
	s.EachPair(func(number, j, k int) {
		if change := s.between(changes, number, j, k); change.Count[0] >= stats.LeastCount {
			for _, outcome := range []int{j, k} {
				weights[outcome] += change.Count[0]
				squares[outcome] += change.Count[0] * (change.Typical()*change.Typical() + change.Variance())
			}
		}
	})
	longest := float64(mostLogitStep)
	for j, weight := range weights {
		longest = max(longest, math.Sqrt(squares[j]/max(weight, leastTellingWeight)))
	}
	return mostLogitStep / longest
}

func (s *pairedStep) moved(changes []Line, size float64) Logit {
	next := Logit{make([]float64, len(s.Prob)), vec.Map(s.Coef, slices.Clone), s.Baseline}
	for j, line := range s.lines {
		if s.Prob[j] > 0 {
			next.Prob[j] = math.Exp(min(max(line.Intercept+size*changes[j].Intercept, -MostLogOdds), MostLogOdds))
			floats.Add(floats.AddScaledTo(next.Coef[j], line.Slopes, size, changes[j].Slopes), s.Coef[s.Baseline])
		}
	}
	vec.Divide(next.Prob, vec.Sum(next.Prob))
	return next
}
