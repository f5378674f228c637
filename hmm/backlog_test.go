package hmm

import (
	"testing"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
)

// A fit joins short sequences before it counts them, and a counter does not. No lag may reach into the one before.
func TestShortSequencesCountAlikeJoinedAndAlone(t *testing.T) {
	rng := stats.NewRandom(1, 0)
	data := vec.Generate(60, func(int) Sequence {
		steps := 1 + rng.IntN(80)
		return Sequence{{Values: vec.Generate(steps, func(int) float64 { return rng.Normal() })},
			{Symbols: vec.Generate(steps, func(int) int32 { return int32(rng.IntN(3)) })}}
	})
	o := DefaultOptions(2, Shape{Family: GaussianFamily, Channels: 1, Lags: 2},
		Shape{Family: CategoricalFamily, Symbols: 3, Channels: 1})
	o.MaxIter, o.Tol, o.Smoothing, o.Restarts = 1, 0, 0, 1
	start, _, err := Fit(data, o)
	o.Init = must(start, err)
	fitted, _, err := Fit(data, o)
	counter := must(new(Workspace).NewCounter(start))
	for _, seq := range data {
		must(0, counter.Add(seq))
	}
	wanted := must(new(Workspace).Parameters(must(start.Update(must(counter.Counts()), Options{}))))
	for i, p := range must(new(Workspace).Parameters(must(fitted, err))) {
		near(t, p.Name, p.Value, wanted[i].Value, 1e-9)
	}
}
