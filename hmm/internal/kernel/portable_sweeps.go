package kernel

import (
	"math"
	"unsafe"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
)

// The portable recursions take four columns at a time, which hides the latency of each one's chain of operations.
const quad = 4

// quads returns floats in fours, which the compiler then reads without checking bounds.
func quads(floats []float64) [][quad]float64 {
	return unsafe.Slice((*[quad]float64)(unsafe.Pointer(unsafe.SliceData(floats))), len(floats)/quad)
}

func sumGo(
	matrix, table []float64, rows []int32, before, after, scales []float64, states, stride, advance int, reverse bool,
) (exponent int, least float64) {
	leastBits := math.Float64bits(math.Inf(1)) - 1 // less 1, so that 0 is the greatest
	for step := range rows {
		t, from, to := step, step, step+1
		if reverse {
			t = len(rows) - 1 - step
			from, to = t+1, t
		}
		x := after[t*advance:][:stride]
		entry, emission := before[from*advance:][:len(x)], table[int(rows[t]+1)*stride:][:len(x)]
		var top uint64
		for i := range x {
			product := entry[i] * emission[i]
			x[i], top, leastBits = product, max(top, math.Float64bits(product)), min(leastBits, math.Float64bits(product)-1)
		}
		scales[t] = math.Float64frombits((2046 - top>>52) << 52)
		exponent += int(top>>52) - 1023

		multiplyGo(before[to*advance:][:stride], x[:states], matrix, scales[t])
	}
	return exponent, math.Float64frombits(leastBits + 1)
}

func multiplyGo(next, x, matrix []float64, scale float64) {
	if len(next) == 2 {
		first, second := x[0], x[len(x)-1] // with one state, the second row is 0
		next[0], next[1] = (first*matrix[0]+second*matrix[2])*scale, (first*matrix[1]+second*matrix[3])*scale
		return
	}
	panels, out := quads(matrix), quads(next)
	for j := range out {
		var a, b, c, d float64
		if j*quad < len(x) {
			panel := panels[j*len(x):][:len(x)]
			for i, share := range x {
				row := &panel[i]
				a, b, c, d = a+share*row[0], b+share*row[1], c+share*row[2], d+share*row[3]
			}
		}
		into := &out[j]
		into[0], into[1], into[2], into[3] = a*scale, b*scale, c*scale, d*scale
	}
}

func maxGo(matrix, table []float64, rows []int32, before, after []float64, states, stride int) {
	if stride == 2 {
		maxOfTwoGo((*[4]float64)(matrix), table, rows, before, after)
		return
	}
	panels, entry := quads(matrix), before[:stride]
	for t, row := range rows {
		x, next := after[t*stride:][:len(entry)], before[(t+1)*stride:][:len(entry)]
		emission := table[int(row+1)*stride:][:len(entry)]
		for i := range x {
			x[i] = entry[i] + emission[i]
		}
		relaxGo(quads(next), panels, x[:states])
		entry = next
	}
}

// better compares bits, which takes no branch: no score is positive, so the best has the lowest.
func better(best uint64, score float64) uint64 { return min(best, math.Float64bits(score)) }

const noScore uint64 = 0xfff << 52 // the bits of -Inf

func relaxGo(next, panels [][quad]float64, scores []float64) {
	for j := range next {
		into := &next[j]
		left := len(scores) - j*quad
		if left > 1 {
			relaxQuad(into, panels[j*len(scores):], scores)
			continue
		}
		best := noScore
		if left == 1 {
			panel := panels[j*len(scores):][:len(scores)]
			for i, score := range scores {
				best = better(best, score+panel[i][0])
			}
		}
		into[0], into[1], into[2], into[3] = math.Float64frombits(best), vec.NegInf, vec.NegInf, vec.NegInf
	}
}

// relaxQuad is a function of its own so that its loop has all the registers.
func relaxQuad(into *[quad]float64, panel [][quad]float64, scores []float64) {
	a, b, c, d := noScore, noScore, noScore, noScore
	panel = panel[:len(scores)]
	for i, score := range scores {
		row := &panel[i]
		a, b, c, d = better(a, score+row[0]), better(b, score+row[1]), better(c, score+row[2]), better(d, score+row[3])
	}
	into[0], into[1] = math.Float64frombits(a), math.Float64frombits(b)
	into[2], into[3] = math.Float64frombits(c), math.Float64frombits(d)
}

// maxOfTwoGo keeps the scores in registers, since with two states a step is no longer than a load after a store.
func maxOfTwoGo(matrix *[4]float64, table []float64, rows []int32, before, after []float64) {
	first, second := before[0], before[1]
	for t, row := range rows {
		emission, x, next := table[2*int(row+1):][:2], after[2*t:][:2], before[2*t+2:][:2]
		a, b := first+emission[0], second+emission[1]
		// Go's min of floats is much quicker than its max.
		first, second = -min(-matrix[0]-a, -matrix[2]-b), -min(-matrix[1]-a, -matrix[3]-b)
		x[0], x[1], next[0], next[1] = a, b, first, second
	}
}

// SumWith is [Set.Sum] for any kind of matrix. multiply sets next to x times that of step t, and times its scale.
func (k Set) SumWith(s *Sweep, multiply func(next, x []float64, t int)) {
	states, stride, advance := k.States, k.Stride, k.Stride
	if s.InPlace {
		advance = 0
	}
	// Shares are not negative, so their bits compare as they do, and without a branch.
	leastBits := math.Float64bits(math.MaxFloat64)
	s.Exponent = 0
	for step := range s.Rows {
		t, from, to := step, step, step+1
		if s.Reverse {
			t = len(s.Rows) - 1 - step
			from, to = t+1, t
		}
		x := s.After[t*advance:][:stride]
		entry, emission := s.Before[from*advance:][:len(x)], s.Table[int(s.Rows[t]+1)*stride:][:len(x)]
		var top uint64
		for i := range x {
			x[i] = entry[i] * emission[i]
			top = max(top, math.Float64bits(x[i]))
			leastBits = min(leastBits, math.Float64bits(x[i])-1)
		}
		s.Scales[t] = math.Float64frombits((2046 - top>>52) << 52)
		s.Exponent += int(top>>52) - 1023
		next := s.Before[to*advance:][:stride]
		multiply(next[:states], x, t)
		clear(next[states:])
	}
	s.Least = math.Float64frombits(leastBits)
}
