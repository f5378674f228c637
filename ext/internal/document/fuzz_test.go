package document

import (
	"bytes"
	"encoding/json"
	"math"
	"slices"
	"testing"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/jsontext"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
)

const chain = `{"start": [0.5, 0.5], "transition": [[0.9, 0.1], [0, 1]], `

var documents = []string{
	chain + `"emission": [[0.33, 0.33, 0.33], [1, 0, 0]], "fit": {"a": 1}}`,
	`{"format": 1, "states": ["a", 7], "start": {"a": 1}, "transition": {"a": {"7": 0.5}}, "stop": [0.5, 1],
	  "emission": {"a": {"x": 0.9}, "7": {"Y": 1}}, "unknown": {"a": 0.1}, "rare_words": {"tokens": [9, 1]}}`,
	chain + `"family": "gaussian", "channels": ["x", "y"], "emission": [{"mean": [0, 1], "covariance": [[1, 0.5], ` +
		`[0.5, 1]]},
	  {"weights": [0.5, 0.5], "components": [{"mean": {"x": 0, "y": 1}, "variance": [1, 2]}, {"mean": [3, 1e9],
	"variance": [1e-9, 2]}]}]}`,
	chain + `"family": "poisson", "emission": [{"rate": [0, 1e6]}, {"rate": [2, 3]}]}`,
	chain + `"family": ["categorical", "gaussian"], "unknown": [[0.5, null], null],
	  "emission": [[[0.5], {"mean": 0, "variance": 1}], [[1], {"mean": 1, "variance": 1}]]}`,
	chain + `"step": "5m", "emission": [[1], [1]]}`,
	chain + `"inputs": ["x"], "transition_coef": [[[0], [2]], {"0": {"x": -1}}], "emission": [[1], [1]]}`,
	`{"start": [1, 0], "rates": [[-2, 2], [1e-9, 0]], "time_unit": "1d", "emission": [[1], [1]]}`,
	`{"start": [1, 0], "transition": [[0, 1], [1, 0]], "duration": [{"mean": 1, "size": 2}, {"mean": 9, "size": 0.1}],
	  "emission": [[1], [1]]}`,
}

const fuzzMemory = 1 << 24

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// sample draws steps whose inputs and gaps are 2.
func sample(m *Model, steps int) hmm.Sequence {
	drivers := m.Params.Inputs
	if m.Params.Timed() {
		drivers++
	}
	twos := slices.Repeat(hmm.Values(slices.Repeat([]float64{2}, steps)...), drivers)
	_, seq, _ := new(hmm.Workspace).SampleWith(m.Model, steps, twos, 1)
	return seq
}

// FuzzDocument checks that any accepted model is written and read back exactly, and can be run.
func FuzzDocument(f *testing.F) {
	for _, seed := range documents {
		must(Parse([]byte(seed), fuzzMemory, nil))
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		m, err := Parse(text, fuzzMemory, nil)
		if err != nil {
			return
		}
		written := must(m.JSON(m.Fit, nil))
		again, err := Parse(written, fuzzMemory, nil)
		if err != nil || !json.Valid(written) || !bytes.Equal(must(again.JSON(again.Fit, nil)), written) {
			t.Fatalf("%s does not read back: %v", written, err)
		}
		seq := sample(m, 5)
		total, best := must(m.LogLikelihood(seq)), must(m.Viterbi(seq)).LogProb
		if math.IsNaN(total) || !(best <= total+1e-6*max(1, math.Abs(total)) || best == total) {
			t.Fatalf("its own sample has log-likelihood %v, and its best path %v", total, best)
		}
	})
}

// FuzzOptions checks that accepted options give a valid model or a refusal.
func FuzzOptions(f *testing.F) {
	for _, seed := range []string{
		`2`, `auto`, `{"states": [1, 3], "family": {"0": "gaussian"}, "covariance": "tied", "components": 2, ` +
			`"min_variance": 1e-3}`,
		`{"states": 2, "max_iter": 3, "tol": 0, "restarts": 2, "seed": -1, "smoothing": 0, "stop": true}`,
		`{"step": "1h", "time": "discrete", "durations": false, "transition_on": []}`,
		`{"init": "name", "freeze": ["mean", "start"]}`,
	} {
		must(ParseOptions([]byte(seed), nil))
		f.Add([]byte(seed))
	}
	start := must(Parse([]byte(documents[2]), fuzzMemory, nil))
	data := []hmm.Sequence{{{Values: []float64{0, 1, 1, math.NaN(), 5}}, {Values: []float64{2, 2, 2, 3, 1}}}}
	f.Fuzz(func(t *testing.T, text []byte) {
		o, err := ParseOptions(text, nil)
		if err != nil {
			return
		}
		_ = o.CheckAgainst(start, new(hmm.Workspace))
		if o.Init != nil || o.Freeze != 0 {
			o.Options.Init, o.Components = start.Model, 0
		}
		o.Time, o.Durations = hmm.Ordered, o.Durations && o.States > 1 && !o.Stationary
		o.Shapes, o.States, o.UpToStates = start.Shapes(), max(1, min(o.States, 3)), min(o.UpToStates, 3)
		o.MaxIter, o.Restarts, o.Components, o.Threads = min(o.MaxIter, 3), 2, min(o.Components, 3), 1
		if _, report, err := hmm.Fit(data, o.Options); err != nil || math.IsNaN(report.LogLikelihood) {
			t.Fatalf("the fit gives %v, %v", report.LogLikelihood, err)
		}
	})
}

// FuzzResults feeds back altered results of hmm_counts and hmm_filter, which must be refused or usable.
func FuzzResults(f *testing.F) {
	var models []*Model
	for i, text := range documents {
		m := must(Parse([]byte(text), fuzzMemory, nil))
		seq := sample(m, 9)
		counter := m.NewCounter()
		must(0, counter.Add(seq))
		var belief jsontext.Writer
		m.WriteBelief(&belief, Belief{must(m.Filter(hmm.Belief{}, seq)), sqlite.IntValue(0)}, false)
		f.Add(must(WriteCounts(must(counter.Counts()), "model", nil)), uint8(i))
		f.Add(belief.Bytes, uint8(i))
		models = append(models, m)
	}
	f.Fuzz(func(t *testing.T, text []byte, which uint8) {
		m := models[int(which)%len(models)]
		seq := sample(m, 3)
		if counts, err := m.ParseCounts(text, "model", nil); err == nil {
			if next, err := m.Update(counts, hmm.DefaultOptions(0)); err == nil && math.IsNaN(must(next.LogLikelihood(seq))) {
				t.Fatal("the updated model gives NaN")
			}
		}
		if previous, _, err := m.ParseBelief(text); err == nil {
			if next, err := m.Filter(previous.Belief, seq); err == nil && math.IsNaN(next.LogLikelihood+next.LogProbs[0]) {
				t.Fatalf("filtering gives %v", next)
			}
		}
	})
}
