package transit

import (
	"math"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack/lapack64"
)

// A change dA of the transitions changes each log π(k) by v(k) = π dA Hₖ. A Gauss-Newton step maximises
//
//	Σ (g dA − dA² / 2w) + Σ γ (v − v² / 2)
//
// where g and 1 / w are the slope and the curvature of each move's term. Where the starts far outweigh the moves, the
// second sum is stiff, but only in those n directions. So the step is the one that the moves alone would take, if the
// start added π(i) h(j) to each g. There h = Σ y(k) Hₖ, and y = γ (1 − v) is the solution of n linear equations.

const (
	// leastKept is the share of a move or of a state that stays, where a step would take it all.
	leastKept = 1e-3
	// leastPrice keeps a move without counts from having no curvature, as a share of its state's counts.
	leastPrice = 1e-6
)

// A tieStep leads on from some transitions.
type tieStep struct {
	from    tied
	changes [][]float64 // dA
	growths []float64   // v
	slope   float64     // of the objective along it
	// prices has what each move's probability costs its row and the start. At the optimum that is its g, and it stands
	// in for the curvature where the move's own count is too small to keep it from 0.
	prices [][]float64
}

// step returns nil if the moves between some sets of states are too rare for one. The prices are those of the step
// before, if any.
func (t *tie) step(from tied, prices [][]float64) *tieStep {
	n, shares := len(from.start), from.start
	slopes, leeways := t.expand(from.transition, prices)
	sensitivities := t.sensitivities(from)
	s := &tieStep{from: from, changes: vec.Matrix(n, n), growths: make([]float64, n), prices: vec.Matrix(n, n)}
	s.answer(slopes, leeways, sensitivities, make([]float64, n))
	pulls := t.pulls(s.growths, coupling(shares, leeways), sensitivities)
	if t.meter.Add(8 * n * n * n); pulls == nil {
		return nil
	}
	s.answer(slopes, leeways, sensitivities, pulls)
	s.slope = floats.Dot(t.weights, s.growths)
	for i, row := range s.changes {
		s.slope += floats.Dot(slopes[i], row)
	}
	return s
}

// expand returns g and w, which are 0 for a move that cannot change.
func (t *tie) expand(transition, prices [][]float64) (slopes, leeways [][]float64) {
	slopes, leeways = vec.Matrix(len(transition), len(transition)), vec.Matrix(len(transition), len(transition))
	for i, row := range transition {
		total := vec.Sum(t.moves[i]) + t.smoothing
		for j, p := range row {
			if p == 0 || t.frozen(i, j) {
				continue
			}
			price := total
			if prices != nil {
				price = prices[i][j]
			}
			count, smoothing := t.moves[i][j], t.pseudocount(row, i, j)
			slopes[i][j] = (count + smoothing) / p
			curvature := (count + t.smoothingCurvature(row, i, j)) / p
			leeways[i][j] = p / max(curvature, price, leastPrice*(total+t.weights[i]), leastPositive)
		}
	}
	return slopes, leeways
}

// sensitivities returns each Hₖ, which is 0 for a state that the long run lacks.
func (t *tie) sensitivities(at tied) [][]float64 {
	all, solve := vec.Matrix(len(at.start), len(at.start)), stats.LongRunSlopes(t.meter, at.transition, at.start)
	for k, share := range at.start {
		if share > leastPositive {
			all[k][k] = 1 / share
			solve(all[k])
		}
	}
	return all
}

// answer makes s the step that the moves take under some y.
func (s *tieStep) answer(slopes, leeways, sensitivities [][]float64, pulls []float64) {
	h, inflows := make([]float64, len(pulls)), make([]float64, len(pulls))
	for k, pull := range pulls {
		floats.AddScaled(h, pull, sensitivities[k])
	}
	for i, share := range s.from.start {
		change, total := s.changes[i], vec.Sum(leeways[i])
		if total == 0 {
			continue
		}
		floats.AddScaledTo(change, slopes[i], share, h)
		// From the freest move, whose change would otherwise be the small difference of two large numbers.
		floats.AddConst(-change[vec.Argmax(leeways[i])], change)
		floats.AddConst(-floats.Dot(leeways[i], change)/total, change)
		floats.SubTo(s.prices[i], slopes[i], change)
		floats.Mul(change, leeways[i])
		floats.AddScaled(inflows, share, change)
	}
	for k, own := range sensitivities {
		s.growths[k] = floats.Dot(inflows, own)
	}
}

// coupling returns the c for which h adds Σₗ c(j, l) (h(j) − h(l)) to the step's π dA in each state j.
func coupling(shares []float64, leeways [][]float64) [][]float64 {
	c := vec.Matrix(len(shares), len(shares))
	for i, row := range leeways {
		total := vec.Sum(row)
		for j, w := range row {
			if w > 0 {
				floats.AddScaled(c[j], shares[i]*shares[i]*(w/total), row)
			}
		}
	}
	return c
}

// pulls returns y, given the v of a step without any. It solves (I + √γ K √γ) z = √γ (1 − v) for z = y / √γ, where
// K(k, l) is what y(l) adds to v(k).
func (t *tie) pulls(growths []float64, coupling, sensitivities [][]float64) []float64 {
	n, roots := len(growths), vec.Map(t.weights, math.Sqrt)
	system := blas64.Symmetric{Uplo: blas.Upper, N: n, Stride: n, Data: make([]float64, n*n)}
	z, inflows := make([]float64, n), make([]float64, n)
	for k, h := range sensitivities {
		clear(inflows)
		for j, row := range coupling {
			for l, c := range row {
				inflows[j] += c * (h[j] - h[l])
			}
		}
		for l := k; l < n; l++ {
			system.Data[k*n+l] = roots[k] * roots[l] * floats.Dot(inflows, sensitivities[l])
		}
		system.Data[k*n+k]++
		z[k] = roots[k] * (1 - growths[k])
	}
	factor, ok := lapack64.Potrf(system)
	if !ok {
		return nil
	}
	lapack64.Potrs(factor, blas64.General{Rows: n, Cols: 1, Stride: 1, Data: z})
	return floats.MulTo(z, z, roots)
}

// along returns the transitions after a share of a step. It is straight in the flows π(i) A(i, j), and so in π. One
// that was straight in A would bend away from the starts.
func (t *tie) along(s *tieStep, size float64) [][]float64 {
	next := vec.Matrix(len(s.changes), len(s.changes))
	for i, row := range s.from.transition {
		scale, room, total := size/max(1+size*s.growths[i], leastKept), 1.0, 0.0
		for j, p := range row {
			if t.frozen(i, j) {
				room -= p
			} else if p > 0 {
				next[i][j] = max(p+scale*s.changes[i][j], leastKept*p, leastPositive)
				total += next[i][j]
			}
		}
		for j, p := range row {
			if t.frozen(i, j) || total == 0 {
				next[i][j] = p
			} else {
				next[i][j] *= max(0, room) / total
			}
		}
	}
	return next
}
