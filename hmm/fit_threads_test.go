package hmm_test

import (
	"math/rand/v2"
	"reflect"
	"runtime"
	"testing"

	"github.com/sqlite-hmm/sqlite-hmm/hmm"
)

// Counts are scored from a table once enough of them have been seen, by any thread and in any call.
func TestCountsIgnoreThreadsAndEarlierCalls(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	var data []hmm.Sequence
	for i := range 600 {
		level := func(t int) float64 { return float64((i + t/7) % 2) }
		data = append(data, oneSeries(generate(21, func(t int) float64 { return 2*level(t) + rng.NormFloat64() }),
			generate(21, func(t int) float64 { return float64(min(1, rng.IntN(5)) * rng.IntN(400+700*int(level(t)))) }))...)
	}
	for _, shape := range []hmm.Shape{
		{Family: hmm.NegBinFamily}, {Family: hmm.NegBinFamily, Zero: true}, {Family: hmm.PoissonFamily, Zero: true},
	} {
		o := hmm.DefaultOptions(2, normalShape, shape)
		o.Restarts, o.MaxIter, o.Threads = 1, 4, 1
		m, _ := mustFit(t, data, o)
		o.Threads = 4
		if again, _ := mustFit(t, data, o); !reflect.DeepEqual(again.Params(), m.Params()) {
			t.Errorf("%+v: the model differs on %d threads", shape, o.Threads)
		}
		for _, seq := range data[:100] {
			unused, err := hmm.New(m.Params())
			if err != nil {
				t.Fatal(err)
			}
			first, _ := unused.Posterior(seq)
			if later, err := m.Posterior(seq); err != nil || !reflect.DeepEqual(first, later) {
				t.Fatalf("%+v: the posterior is %v at first, and later %v, %v", shape, first, later, err)
			}
		}
	}
}

func TestDurationsKeepToTheMemoryLimitOnAnyThreads(t *testing.T) {
	const steps, states = 200000, 3
	rng := rand.New(rand.NewPCG(2, 2))
	data := oneSeries(kindNamed("gaussian").series(rng, steps, states, 0.7, 6))
	o := hmm.DefaultOptions(states, normalShape)
	o.Restarts, o.MaxIter = 1, 2
	o.Init, _ = mustFit(t, data, o)
	o.Durations, o.FirstStay, o.MemoryLimit, o.Threads = true, hmm.FreshFirstStay, 30<<20, 1
	var before, now runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&before)
	polls, peak := 0, before.HeapAlloc
	o.Interrupt = func() error {
		if polls++; polls%32 == 0 {
			runtime.GC()
			runtime.ReadMemStats(&now)
			peak = max(peak, now.HeapAlloc)
		}
		return nil
	}
	want, _ := mustFit(t, data, o)
	if held := int64(peak - before.HeapAlloc); held > o.MemoryLimit {
		t.Errorf("the fit held %d bytes, with a limit of %d", held, o.MemoryLimit)
	}
	o.Threads, o.Interrupt = 8, nil
	if got, _ := mustFit(t, data, o); !reflect.DeepEqual(got.Params(), want.Params()) {
		t.Errorf("the model differs on %d threads", o.Threads)
	}
}
