package kernel

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
)

const (
	steps   = 37
	symbols = 5
	guard   = 12345.678
)

// inputs makes the same random data for a kernel and its twin, each buffer between guard values.
type inputs struct {
	Set
	rng     *rand.Rand
	buffers [][]float64
}

func (in *inputs) rows(count int, padding float64, draw func() float64) []float64 {
	size := count * in.Stride
	buffer := slices.Repeat([]float64{guard}, 8+(size+7)&^7+8)
	for i := range (size + 7) &^ 7 {
		buffer[8+i] = padding
		if i < size && i%in.Stride < in.States {
			buffer[8+i] = draw()
		}
	}
	in.buffers = append(in.buffers, buffer)
	return buffer[8 : 8+size]
}

func (in *inputs) prob() float64 {
	if in.States > 2 && in.rng.IntN(8) == 0 {
		return 0
	}
	return in.rng.Float64()
}

// tiedLog draws from few values, so that ties are common.
func (in *inputs) tiedLog() float64 { return -float64(in.rng.IntN(4)) }

func (in *inputs) logProb() float64 { return math.Log(in.prob()) }

// pairs draws rows of mantissas and levels, with zeros, and with mantissas at both ends of their range.
func (in *inputs) pairs(count int) []float64 {
	var pairs []float64
	for _, p := range in.rows(count, 0, in.prob) {
		pairs = append(pairs, math.Ldexp(math.Ceil(p)*(1+p)/2, -255*in.rng.IntN(2)), math.Ceil(math.Log(p)))
	}
	return pairs
}

func (in *inputs) indexes() []int32 {
	rows := make([]int32, steps)
	for t := range rows {
		rows[t] = in.rng.Int32N(symbols) - 1
	}
	return rows
}

func (in *inputs) values() []float64 {
	values := make([]float64, steps)
	for t := range values {
		values[t] = in.rng.NormFloat64()
	}
	values[3] = math.NaN()
	return values
}

func (in *inputs) sweep(reverse, inPlace bool) *Sweep {
	return &Sweep{
		Matrix: in.Pack(in.matrix(in.prob), 0), Table: in.rows(symbols, 0, in.prob), Rows: in.indexes(),
		Before: in.rows(steps+1, 0, in.rng.Float64), After: in.rows(steps, 0, in.prob), Scales: in.values(),
		Reverse: reverse, InPlace: inPlace,
	}
}

func outputs(s *Sweep) []float64 {
	return slices.Concat(s.Before, s.After, s.Scales, []float64{float64(s.Exponent), s.Least})
}

func (in *inputs) sum(reverse, inPlace bool) []float64 {
	s := in.sweep(reverse, inPlace)
	in.Sum(s)
	return outputs(s)
}

func (in *inputs) matrix(draw func() float64) func(i, j int) float64 {
	entries := in.rows(in.States, 0, draw)
	return func(i, j int) float64 { return entries[i*in.Stride+j] }
}

func (in *inputs) viterbi(draw func() float64) []float64 {
	none, entry := math.Inf(-1), in.matrix(draw)
	s := Sweep{
		Matrix: in.Pack(entry, none), Table: in.rows(symbols, none, in.tiedLog), Rows: in.indexes(),
		Before: in.rows(steps+1, none, in.tiedLog), After: in.rows(steps, 0, in.prob),
	}
	in.Max(&s)
	into := in.Rows().Pack(func(j, i int) float64 { return entry(i, j) }, none)
	last := s.Before[steps*in.Stride:]
	path := make([]int32, steps)
	in.Trace(path, &s, into, slices.Index(last, slices.Max(last)))
	result := slices.Clone(s.Before)
	for _, state := range path {
		result = append(result, float64(state))
	}
	return result
}

var kernelRuns = map[string]func(in *inputs) []float64{
	"forward":          func(in *inputs) []float64 { return in.sum(false, false) },
	"forward in place": func(in *inputs) []float64 { return in.sum(false, true) },
	"backward":         func(in *inputs) []float64 { return in.sum(true, false) },
	"backward inplace": func(in *inputs) []float64 { return in.sum(true, true) },
	"viterbi":          func(in *inputs) []float64 { return in.viterbi(in.logProb) },
	"viterbi ties":     func(in *inputs) []float64 { return in.viterbi(in.tiedLog) },
	"both ways": func(in *inputs) []float64 {
		forward, backward := in.sweep(false, false), in.sweep(true, false)
		backward.Table = forward.Table
		in.SumBoth(forward, backward)
		return slices.Concat(outputs(forward), outputs(backward))
	},
	"band": func(in *inputs) []float64 {
		if in.States <= 4 || in.run.band == nil {
			return nil
		}
		dst := in.rows(2, 0, in.prob)
		in.Band(dst, in.pairs(2), in.pairs(3), []int{0, 1, 5})
		return dst
	},
	"flow": func(in *inputs) []float64 {
		if in.States <= 4 || in.run.band == nil {
			return nil
		}
		dst, posterior, own := in.rows(3, 0, func() float64 { return 0 }), in.rows(1, 0, in.rng.Float64), in.pairs(1)
		for j := range in.States {
			own[2*j+1] += 3
			if j%24 >= 7 && j%24 < 17 {
				posterior[j], own[2*j] = 0, 0
			}
		}
		for range 2 {
			in.BandCounts(dst, posterior, own, in.pairs(2), in.pairs(3), []int{0, 1, 5})
		}
		// Subnormal products have too few digits to compare.
		for i := range dst {
			dst[i] += 0x1p-1000
		}
		return dst
	},
	"combine": func(in *inputs) []float64 {
		alpha, beta := in.rows(steps, 0, in.rng.Float64), in.rows(steps, 0, in.rng.Float64)
		in.Combine(alpha, beta, slices.Repeat([]float64{0.25}, steps))
		return slices.Concat(alpha, beta)
	},
	"outer": func(in *inputs) []float64 {
		dst := in.rows(in.Stride, 0, in.prob)
		in.Outer(dst, in.rows(4*steps, 0, in.prob), in.rows(4*steps, 0, in.prob))
		return dst
	},
	"gather": func(in *inputs) []float64 {
		dst := in.rows(steps, 0, in.prob)
		in.Gather(dst, in.indexes(), in.rows(symbols, 0, in.prob))
		return dst
	},
	"scatter": func(in *inputs) []float64 {
		table := in.rows(symbols, 0, in.prob)
		in.Scatter(table, in.indexes(), in.rows(steps, 0, in.prob))
		return table
	},
	"quadratic": func(in *inputs) []float64 {
		dst, values := in.rows(steps, 0, in.prob), in.values()
		values[5] = 1e200
		in.Quadratic(dst, values, in.rows(4, 0, func() float64 { return -in.rng.Float64() }))
		return dst
	},
	"normalize": func(in *inputs) []float64 {
		logs, offsets := in.rows(steps, math.Inf(-1), in.logProb), make([]float64, steps)
		copy(logs, slices.Repeat([]float64{math.Inf(-1)}, in.Stride))
		in.Normalize(logs, offsets)
		return slices.Concat(logs, offsets)
	},
	"exp": func(in *inputs) []float64 {
		dst := in.rows(steps, 0, in.prob)
		in.Exp(dst, in.rows(steps, math.Inf(-1), func() float64 { return 300 * in.logProb() }), -600, -650)
		return dst
	},
	"moments": func(in *inputs) []float64 {
		dst := in.rows(3, 0, in.prob)
		in.Moments(dst, in.rows(steps, 0, in.prob), in.values(), in.rows(1, 0, func() float64 { return 5 + in.prob() }))
		return dst
	},
}

func TestKernelsMatchTheirTwins(t *testing.T) {
	if Best() == Portable {
		t.Skip("no vector kernels in this build")
	}
	sizes := []int{127, 128, 129, 200}
	for states := 1; states <= 70; states++ {
		sizes = append(sizes, states)
	}
	for _, level := range Levels[1:] {
		for name, run := range kernelRuns {
			t.Run(fmt.Sprint(level, "/", name), func(t *testing.T) {
				for _, states := range sizes {
					in := &inputs{Set: For(level, states), rng: rand.New(rand.NewPCG(1, uint64(states)))}
					got := run(in)
					want := run(&inputs{Set: For(Portable, states), rng: rand.New(rand.NewPCG(1, uint64(states)))})
					for i := range got {
						if got[i] != want[i] && !(math.Abs(got[i]-want[i]) <= 1e-12*math.Abs(want[i])) {
							t.Fatalf("%d states: value %d is %v, its twin gives %v", states, i, got[i], want[i])
						}
					}
					for _, buffer := range in.buffers {
						if buffer[7] != guard || buffer[len(buffer)-8] != guard {
							t.Fatalf("%d states: wrote outside a buffer", states)
						}
					}
				}
			})
		}
	}
}

func TestLog(t *testing.T) {
	values := []float64{1, 5e-324, 1e290, 1 + 1e-12, 1 - 1e-12, math.Sqrt2, math.NaN()}
	for x := 1e-300; x < 1e280; x *= 1.37 {
		values = append(values, x)
	}
	for i, got := range Log(make([]float64, len(values)), values) {
		if want := vec.Log(values[i]); math.Abs(got-want) > 1e-15*math.Abs(want) || math.IsNaN(got) != math.IsNaN(want) {
			t.Errorf("the log of %v is %v, want %v", values[i], got, want)
		}
	}
}
