package emit

import (
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/param"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/solve"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// A Separation finds the states of a fitted logit in which the inputs tell some symbols from the others without
// fail. The likelihood then has no maximum, and the slopes are only as large as the fit happened to leave them.
//
// Two symbols overlap if the steps that have either leave doubt between them in every direction of the inputs.
// With ℓ for the log odds of the two and x for a step's place along a direction, that asks for
//
//	Σ p(1 − p) x² ≥ leastOverlap × Σ x² / (1 + ℓ²)
//
// where the divisor keeps one wild input from outweighing all other steps. The maximum exists if overlaps link
// all the symbols that a state emits.
type Separation struct {
	e     *logitEmitter
	meter *work.Meter
	steps [][]float64     // [state][symbol]
	sums  map[pair]*sides // of each pair that has had a step
	x     *mat.VecDense   // the inputs, and 1
}

type pair struct{ state, first, second int }

// sides are the two sums of a pair, as matrices over the inputs. Neither depends on the sign of its log odds.
type sides struct {
	logOdds              solve.Line
	information, scatter *mat.SymDense
}

const (
	// Log odds that vary by a hundred over the steps still leave so much doubt.
	leastOverlap = 0.01
	// leastSeen is how many steps of a symbol a state must have for it to count.
	leastSeen = 0.5
)

// NewSeparation returns nil for an emitter that has no logit.
func NewSeparation(m *work.Meter, emitter Emitter) *Separation {
	e, ok := emitter.(*logitEmitter)
	if !ok {
		return nil
	}
	return &Separation{e, m, vec.Matrix(e.k.States, e.symbols), map[pair]*sides{},
		mat.NewVecDense(len(e.on)+1, vec.Filled(len(e.on)+1, 1))}
}

// Add takes a step, with the probability of each state.
func (s *Separation) Add(channels Sequence, t int, states []float64) {
	symbol, x := int(channels[0].Symbols[t]), s.x.RawVector().Data[:len(s.e.on)]
	if !s.e.read(x, channels, t) {
		return
	}
	for i, share := range states {
		if !s.e.moves(i, int32(symbol)) {
			continue
		}
		s.steps[i][symbol] += share
		for other, p := range s.e.Prob[i] {
			if other == symbol || p == 0 {
				continue
			}
			own := s.of(i, symbol, other)
			logOdds := own.logOdds.Intercept + floats.Dot(own.logOdds.Slopes, x)
			own.information.SymRankOne(own.information, share/(2+2*math.Cosh(logOdds)), s.x)
			own.scatter.SymRankOne(own.scatter, share/(1+logOdds*logOdds), s.x)
		}
		s.meter.AddNumbers(s.e.symbols * (50 + len(x)*len(x)))
	}
}

func (s *Separation) of(state, a, b int) *sides {
	key := pair{state, min(a, b), max(a, b)}
	if s.sums[key] == nil {
		s.sums[key] = &sides{s.e.logits[state].LogOdds(a, b), mat.NewSymDense(s.x.Len(), nil),
			mat.NewSymDense(s.x.Len(), nil)}
	}
	return s.sums[key]
}

// States returns those that are separated along the slopes which a fit chooses. A shared slope grows without end
// only if no state holds it back.
func (s *Separation) States(mask *param.Mask) []int {
	find := func(mayShare bool) []int {
		return slices.DeleteFunc(vec.Identity(len(s.steps)), func(state int) bool { return s.linked(state, mask, mayShare) })
	}
	if all := find(true); len(all) == len(s.steps) {
		return all
	}
	return find(false)
}

// LacksBaseline reports whether a state has slopes of its own against a symbol that it all but never emits.
func (s *Separation) LacksBaseline(state int, mask *param.Mask) bool {
	seen := slices.ContainsFunc(s.steps[state], func(steps float64) bool { return steps >= leastSeen })
	return seen && s.steps[state][s.e.logits[state].Baseline] < leastSeen && s.e.isOwn(state, mask)
}

func (s *Separation) linked(state int, mask *param.Mask, mayShare bool) bool {
	keys := s.e.keys(state)
	overlap := func(a, b int) bool {
		held := func(key func(symbol int) param.Key) bool {
			stays := func(symbol int) bool {
				return symbol == s.e.logits[state].Baseline || mask.Frozen(key(symbol), keys.Role)
			}
			return stays(a) && stays(b) || !mayShare && mask.Shared(key(a), keys.Role)
		}
		return s.overlap(state, a, b, slices.DeleteFunc(vec.Identity(s.x.Len()), func(k int) bool {
			if k == len(keys.On) {
				return held(keys.Prob)
			}
			return held(func(symbol int) param.Key { return keys.Coef(symbol, keys.On[k]) })
		}))
	}
	seen := slices.DeleteFunc(vec.Identity(s.e.symbols), func(j int) bool { return s.steps[state][j] < leastSeen })
	reached := min(1, len(seen)) // those come first
	for at := 0; at < reached; at++ {
		for other := reached; other < len(seen); other++ {
			if overlap(seen[at], seen[other]) {
				seen[reached], seen[other] = seen[other], seen[reached]
				reached++
			}
		}
	}
	return reached == len(seen)
}

// overlap looks along some of the inputs, of which the intercept is the last.
func (s *Separation) overlap(state, a, b int, free []int) bool {
	if len(free) == 0 {
		return true
	}
	// An input that is constant, or that others determine, gives a direction in which both sums are 0.
	const rounding = 1e-9
	share := s.steps[state][a] / (s.steps[state][a] + s.steps[state][b])
	least := leastOverlap * 4 * share * (1 - share) // a rare symbol leaves less doubt, whatever the inputs
	own, excess := s.of(state, a, b), mat.NewSymDense(len(free), nil)
	for i, k := range free {
		for j, l := range free {
			excess.SetSym(i, j, own.information.At(k, l)-least*own.scatter.At(k, l))
		}
		excess.SetSym(i, i, excess.At(i, i)+max(rounding*own.scatter.At(k, k), math.SmallestNonzeroFloat64))
	}
	s.meter.AddNumbers(len(free) * len(free) * len(free))
	return new(mat.Cholesky).Factorize(excess)
}
