package emit

import (
	"math"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
)

// A tailCurve gives the tails of one state of a continuous family at standardized values, and the reverse. Those take
// hundreds of nanoseconds to work out, and a p-value needs dozens. So it interpolates, piece by piece.
type tailCurve struct {
	family Scalar
	params []float64
	key    memoKey
	normal bool
	exact  bool // whether it does without the pieces
	near   [curves][nearPieces]*piece
}

// The functions of a number from 0 that a tailCurve interpolates. Each has a lower side and an upper one.
const (
	logTails  = 0 // of a distance
	quantiles = 2 // of −log(2 × tail)
	curves    = 4
)

// A piece is a Chebyshev series for a function of x, over a quarter of an octave of 1 + x.
type piece struct {
	series        [pieceTerms]float64
	middle, scale float64 // that take x to the range from -1 to 1
	sound         bool    // whether the series has converged
}

const (
	pieceTerms, pieceBits = 12, 2
	// nearPieces is how many from 0 a tailCurve holds itself, to spare it the memo.
	nearPieces = 5 << pieceBits
	// pieceTolerance bounds the last terms of a sound series, beside its first.
	pieceTolerance = 1e-11
	// leastLogTail stands for the log of a tail that has underflowed.
	leastLogTail = -750
	// mostInterpolatedStates keeps the pieces in use within the memo.
	mostInterpolatedStates = 128
)

var pieces memo[piece]

func (e *scalar) tailCurve(state int) tailCurve {
	c := tailCurve{family: e.Family, params: e.states[state], key: memoKey{family: e.Description}, normal: e.Normal,
		exact: e.Normal || e.k.States > mostInterpolatedStates}
	copy(c.key.params[:], c.params)
	return c
}

// exactBeyond returns the probability of lying further than a distance, on the lower (-1) or the upper side (+1).
func (c *tailCurve) exactBeyond(side, distance float64) float64 {
	below, _, above := c.family.Tails(c.params, side*distance)
	if side < 0 {
		return below
	}
	return above
}

func (c *tailCurve) exactLog(side, distance float64) float64 {
	return max(vec.Log(c.exactBeyond(side, distance)), leastLogTail)
}

// at returns one of the curves, which exact works out.
func (c *tailCurve) at(curve int, side, x float64, exact func(c *tailCurve, side, x float64) float64) float64 {
	const shift = 52 - pieceBits
	if side > 0 {
		curve++
	}
	number := (math.Float64bits(1+x) - math.Float64bits(1)) >> shift
	var p *piece
	if number < nearPieces {
		p = c.near[curve][number]
	}
	if p == nil && !c.exact && x < stats.LargestFitted {
		key := c.key
		key.at = float64(number*curves) + float64(curve)
		p = &pieces.get(key, func() piece {
			end := func(number uint64) float64 { return math.Float64frombits(number<<shift+math.Float64bits(1)) - 1 }
			return newPiece(end(number), end(number+1), func(x float64) float64 { return exact(c, side, x) })
		}).value
		if number < nearPieces {
			c.near[curve][number] = p
		}
	}
	if p == nil || !p.sound {
		return exact(c, side, x)
	}
	return p.at(x)
}

// logBeyond is the log of exactBeyond.
func (c *tailCurve) logBeyond(side, distance float64) float64 {
	return min(0, c.at(logTails, side, distance, (*tailCurve).exactLog))
}

func (c *tailCurve) tails(u float64) (below, at, above float64) {
	switch {
	case c.exact:
		return c.family.Tails(c.params, u)
	case u < 0:
		below = quickExp(c.logBeyond(-1, -u))
		return below, 0, 1 - below
	}
	above = quickExp(c.logBeyond(+1, u))
	return 1 - above, 0, above
}

// quantile returns the standardized value that has so much beyond it on one side.
func (c *tailCurve) quantile(side, tail float64) float64 {
	if tail > 0.5 {
		side, tail = -side, 1-tail
	}
	if c.normal {
		return side * stats.NormalQuantile(1, tail)
	}
	return c.at(quantiles, side, -vec.Log(2*tail), (*tailCurve).solve)
}

func (c *tailCurve) solve(side, rarity float64) float64 {
	const nearest = 1e-13 // a distance that moves no tail
	target := -rarity - math.Ln2
	if target > c.logBeyond(side, 0) {
		side, target = -side, math.Log1p(-math.Exp(target))
	}
	return side * stats.PositiveRoot(func(distance float64) float64 { return c.logBeyond(side, distance) - target },
		0.1+math.Sqrt(2*rarity), nearest, math.MaxFloat64)
}

func newPiece(low, high float64, f func(x float64) float64) piece {
	p := piece{middle: (low + high) / 2, scale: 2 / (high - low)}
	for node := range pieceTerms {
		x := math.Cos(math.Pi * (float64(node) + 0.5) / pieceTerms)
		y, previous, term := f(p.middle+x/p.scale)*2/pieceTerms, x, 1.0
		for i := range p.series {
			p.series[i] += y * term
			previous, term = term, 2*x*term-previous
		}
	}
	p.series[0] /= 2
	last := math.Abs(p.series[pieceTerms-1]) + math.Abs(p.series[pieceTerms-2])
	p.sound = last/(1+math.Abs(p.series[0])) <= pieceTolerance
	return p
}

// at is Clenshaw's recurrence for the even and for the odd terms side by side, each of which waits half as long.
func (p *piece) at(x float64) float64 {
	x = (x - p.middle) * p.scale
	y := 4*x*x - 2
	var even, odd, laterEven, laterOdd float64
	for i := pieceTerms - 2; i >= 0; i -= 2 {
		even, laterEven = y*even+(p.series[i]-laterEven), even
		odd, laterOdd = y*odd+(p.series[i+1]-laterOdd), odd
	}
	return even - y/2*laterEven + x*(odd-laterOdd)
}

const expBits, expSteps = 6, 1 << 6

var expTable = vec.Generate(expSteps, func(i int) float64 { return math.Exp2(float64(i) / expSteps) })

// quickExp gives 13 digits for a number up to 0, in a quarter of the time of math.Exp, which took half of a p-value's.
func quickExp(x float64) float64 {
	if x < -700 {
		return math.Exp(x)
	}
	k := int64(x*(expSteps/math.Ln2) - 0.5)
	r := x - float64(k)*(math.Ln2/expSteps)
	power := math.Float64frombits(math.Float64bits(expTable[k&(expSteps-1)]) + uint64(k>>expBits)<<52)
	return power * (1 + r + r*r*(1.0/2+r*(1.0/6)+r*r*(1.0/24)))
}
