package hmm

import (
	"errors"
	"reflect"
	"slices"
	"testing"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

type interruptible func(w *Workspace, m *Model, seq Sequence) (any, error)

func counted(w *Workspace, m *Model, seq Sequence) (*Counts, error) {
	counter, err := w.NewCounter(m)
	if err == nil {
		err = counter.Add(seq)
	}
	if err != nil {
		return nil, err
	}
	return counter.Counts()
}

func parameters(m *Model, _ Report, err error) (any, error) {
	if err != nil {
		return nil, err
	}
	return m.given, nil
}

func oneUpdate(w *Workspace, m *Model) Options {
	o := DefaultOptions(m.States(), m.Shapes()...)
	o.MaxIter, o.Restarts, o.Threads, o.Interrupt = 1, 1, 1, w.Interrupt
	return o
}

var interruptibles = map[string]interruptible{
	"LogLikelihood": func(w *Workspace, m *Model, seq Sequence) (any, error) { return w.LogLikelihood(m, seq) },
	"Viterbi":       func(w *Workspace, m *Model, seq Sequence) (any, error) { return w.Viterbi(m, seq) },
	"BestPaths":     func(w *Workspace, m *Model, seq Sequence) (any, error) { return w.BestPaths(m, seq, 2) },
	"Trellis":       func(w *Workspace, m *Model, seq Sequence) (any, error) { return w.Trellis(m, seq) },
	"Track":         func(w *Workspace, m *Model, seq Sequence) (any, error) { return w.Track(m, seq) },
	"Filter":        func(w *Workspace, m *Model, seq Sequence) (any, error) { return w.Filter(m, Belief{}, seq) },
	"Counter":       func(w *Workspace, m *Model, seq Sequence) (any, error) { return counted(w, m, seq) },
	"Posterior": func(w *Workspace, m *Model, seq Sequence) (last any, err error) {
		err = w.Posterior(m, seq, func(_ int, probs []float64) { last = slices.Clone(probs) })
		return last, err
	},
	"Forecast": func(w *Workspace, m *Model, _ Sequence) (last any, err error) {
		err = w.Forecast(m, Belief{}, 2, func(f Forecast) error { last = f; return nil })
		return last, err
	},
	"Sample": func(w *Workspace, m *Model, _ Sequence) (any, error) {
		states, _, err := w.Sample(m, 2000, 1)
		return states, err
	},
	"Adopt": func(w *Workspace, m *Model, _ Sequence) (any, error) {
		next, err := w.Adopt(m.given)
		return parameters(next, Report{}, err)
	},
	"AddCounts": func(w *Workspace, m *Model, _ Sequence) (any, error) {
		total := m.NewCounts()
		return total, w.AddCounts(total, m.NewCounts())
	},
	"Update": func(w *Workspace, m *Model, _ Sequence) (any, error) {
		next, err := w.Update(m, m.NewCounts(), DefaultOptions(0))
		return parameters(next, Report{}, err)
	},
	"Fit": func(w *Workspace, m *Model, seq Sequence) (any, error) {
		return parameters(Fit([]Sequence{seq}, oneUpdate(w, m)))
	},
	"FitLabeled": func(w *Workspace, m *Model, seq Sequence) (any, error) {
		return parameters(FitLabeled([]Sequence{seq}, [][]int32{{0, Missing}}, oneUpdate(w, m)))
	},
}

// With two steps, nearly all the work is in validating the model, laying out its tables and updating it.
func TestInterruptAtAnyMomentLeavesAllUsable(t *testing.T) {
	kinds, stop := []string{"categorical"}, errors.New("stop")
	g := generator{Random: stats.NewRandom(4, 4)}
	p, seq := g.params(480, false, kinds), g.sequence(2, kinds)
	for name, run := range interruptibles {
		t.Run(name, func(t *testing.T) {
			want := must(run(new(Workspace), must(Adopt(p)), seq))
			// The same model and workspace go on, one poll further each time, until a call gets through.
			m, w := must(Adopt(p)), new(Workspace)
			for moment := 1; ; moment += 1 + moment/4 {
				polls := 0
				w.inner.Meter = work.Meter{}
				w.Interrupt = func() error {
					polls++
					if polls >= moment {
						return stop
					}
					return nil
				}
				got, err := run(w, m, seq)
				if polls < moment {
					if err != nil || moment == 1 || !reflect.DeepEqual(got, want) {
						t.Errorf("after %d polls: the error is %v, or the result differs", polls, err)
					}
					return
				}
				if !errors.Is(err, stop) || polls > moment {
					t.Fatalf("an interrupt at poll %d gives %v at poll %d", moment, err, polls)
				}
			}
		})
	}
}

// With a small model that has run before, all the work is in the steps.
func TestLongSequencesAreInterrupted(t *testing.T) {
	kinds, stop := []string{"categorical"}, errors.New("stop")
	g := generator{Random: stats.NewRandom(4, 4)}
	m, seq := must(New(g.params(3, false, kinds))), g.sequence(100_000, kinds)
	for _, name := range []string{"LogLikelihood", "Viterbi", "BestPaths", "Trellis", "Track", "Filter", "Counter",
		"Posterior"} {
		w := new(Workspace)
		must(interruptibles[name](w, m, seq))
		w.inner.Meter = work.Meter{}
		w.Interrupt = func() error { return stop }
		if _, err := interruptibles[name](w, m, seq); !errors.Is(err, stop) {
			t.Errorf("%s gives %v", name, err)
		}
	}
}
