package kernel

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"
)

// BenchmarkPeak gives the processor's limit, as the time for one entry of a matrix.
func BenchmarkPeak(b *testing.B) {
	for name, viterbi := range map[string]bool{"forward": false, "viterbi": true} {
		b.Run(name, func(b *testing.B) {
			entries := 0
			for b.Loop() {
				entries += Peak(viterbi, 100_000)
			}
			b.ReportMetric(1000*float64(b.Elapsed())/float64(max(1, entries)), "ps/entry")
		})
	}
}

// mark shows where a round begins and ends in a trace of instructions, which cmd/bench/instructions.py counts.
//
//go:noinline
func mark() {}

// passes prepares the work that each algorithm gives the kernels, for a Gaussian channel.
func passes(in *inputs) map[string]func() {
	forward, backward, best := in.sweep(false, false), in.sweep(true, false), in.sweep(false, false)
	none, entry, values := math.Inf(-1), in.matrix(in.logProb), in.values()
	backward.Table = forward.Table
	best.Matrix, best.Table = in.Pack(entry, none), in.rows(symbols, none, func() float64 { return -in.rng.Float64() })
	best.Before = in.rows(steps+1, none, in.tiedLog)
	into, path := in.Rows().Pack(func(j, i int) float64 { return entry(i, j) }, none), make([]int32, steps)
	logs, probs, outer, sums := in.rows(steps, 0, in.prob), in.rows(steps, 0, in.prob), in.rows(in.Stride, 0,
		in.prob), in.rows(3, 0, in.prob)
	terms, offsets := in.rows(4, 0, func() float64 { return -in.rng.Float64() }), make([]float64, steps)
	copy(terms[3*in.Stride:], in.rows(1, none, in.tiedLog))
	return map[string]func(){
		"forward":  func() { in.Sum(forward) },
		"backward": func() { in.Sum(backward) },
		"Viterbi": func() {
			in.Max(best)
			in.Trace(path, best, into, 0)
		},
		"E-step": func() {
			in.SumBoth(forward, backward)
			copy(probs, backward.Before[in.Stride:])
			in.Combine(forward.After, probs, backward.Scales)
			in.Outer(outer, forward.After, backward.After)
			in.Moments(sums, probs, values, terms)
		},
		"densities": func() {
			clear(logs)
			in.Quadratic(logs, values, terms)
			in.Normalize(logs, offsets)
			in.Exp(probs, logs, -500, -500)
		},
	}
}

func BenchmarkPasses(b *testing.B) {
	for _, states := range []int{2, 5, 17, 64} {
		for _, level := range Levels {
			all := passes(&inputs{Set: For(level, states), rng: rand.New(rand.NewPCG(1, 1))})
			for _, name := range slices.Sorted(maps.Keys(all)) {
				b.Run(fmt.Sprint(name, "/", states, "/", level), func(b *testing.B) {
					runtime.LockOSThread()
					defer runtime.UnlockOSThread()
					for pass := all[name]; b.Loop(); {
						mark()
						pass()
						mark()
					}
				})
			}
		}
	}
}
