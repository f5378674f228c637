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

// [Logit.Update] moves each outcome as if the others stayed, which is slow wherever the baseline is unlikely. The whole
// Newton step is a least squares too, over pairs of outcomes. With y for the one that was seen, the log odds of j against
// k have the weight pⱼpₖ, and the residual (yⱼpₖ − yₖpⱼ) / pⱼpₖ.

// Pairs returns how many least squares a [Paired] logit has.
func Pairs(outcomes int) int { return outcomes + (outcomes-1)*(outcomes-2)/2 }

// EachPair visits the pairs of possible outcomes. That of j and the baseline is number j, and the others follow.
func (l Logit) EachPair(visit func(number, j, k int)) {
	later := len(l.Prob)
	for j := range l.Prob {
		for k := 0; k < len(l.Prob) && j != l.Baseline; k++ {
			number := j
			if k != l.Baseline && k >= j {
				continue
			} else if k != l.Baseline {
				number, later = later, later+1
			}
			if l.Prob[j] > 0 && l.Prob[k] > 0 {
				visit(number, j, k)
			}
		}
	}
}

// A Paired logit has its names, and the least squares of each pair.
type Paired struct {
	Logit
	Keys    Keys
	Squares []stats.Moments
}

// lines returns the log odds of each outcome against the baseline, all with the moments of every pair together.
func (p Paired) lines(m *work.Meter) []Line {
	pooled := &stats.NewMoments(m, 1, len(p.Keys.On)+1, true)[0]
	p.EachPair(func(number, _, _ int) { pooled.Add(&p.Squares[number]) })
	return vec.Generate(len(p.Prob), func(j int) Line {
		return Line{Moments: pooled, Intercept: vec.Log(p.Prob[j]) - vec.Log(p.Prob[p.Baseline]),
			Slopes: floats.SubTo(make([]float64, len(p.Keys.On)), p.Coef[j], p.Coef[p.Baseline])}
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
	normal, gradient := m.Matrix(count, count), make([]float64, count)
	for _, s := range steps {
		s.EachPair(func(number, j, k int) { s.addPair(m, normal, gradient, number, j, k) })
	}
	solution, size := semidefinite(m, normal, gradient), o.StepSize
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
				if unknown != Frozen && !s.constant[a] {
					s.unknowns[j][1+a], count = first+unknown, max(count, first+unknown+1)
				}
			}
		}
	}
	return steps, count
}

// addPair adds to the normal equations, in which the change of outcome k counts against that of j.
func (s *pairedStep) addPair(m *work.Meter, normal [][]float64, gradient []float64, number, j, k int) {
	line, width := s.between(s.lines, number, j, k), 1+len(s.origin)
	mean := vec.Filled(width, 1)
	floats.SubTo(mean[1:], line.Mean[:width-1], s.origin)
	unknowns, signs := slices.Concat(s.unknowns[j], s.unknowns[k]), [...]float64{1, -1}
	for first, row := range unknowns {
		a, sign := first%width, signs[first/width]
		if row == Frozen {
			continue
		}
		if gradient[row] += sign * line.Count[0] * line.miss() * mean[a]; a > 0 {
			gradient[row] += sign * line.leftover(a-1)
		}
		for second, column := range unknowns {
			b := second % width
			product := line.Count[0] * mean[a] * mean[b]
			if a > 0 && b > 0 {
				product += line.scatter(a - 1)[b-1]
			}
			if column != Frozen {
				normal[row][column] += sign * signs[second/width] * product
			}
		}
	}
	m.AddNumbers(4 * len(unknowns) * len(unknowns))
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
