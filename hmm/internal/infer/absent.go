package infer

import (
	"errors"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/chain"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
)

// Some chains run on a sequence with its absent steps filled in; see [chain.Markov.FillsGaps]. Each algorithm then
// calls itself on that, where no step is absent, and keeps what it finds at the rows.

// Filled is such a sequence, or else the error that kept it from being made.
type Filled struct {
	*emit.Source
	chain.Places
	Err error
}

// FillIn returns nil if there is nothing to fill in. previous may be nil.
func (w *Workspace) FillIn(m *Model, previous *chain.Belief, src *emit.Source) *Filled {
	if !m.FillsGaps() || src.Len() == 0 {
		return nil
	}
	return w.fillInRows(m, previous, src, src.Len())
}

func (w *Workspace) fillInRows(m *Model, previous *chain.Belief, src *emit.Source, rows int) *Filled {
	places, err := m.PlacesOf(&w.Meter, chain.Span{Previous: previous, Inputs: m.Inputs(src.Sequence), Steps: rows})
	if places != nil {
		floats := (places[rows-1] + 1) * (len(src.Sequence) + 1)
		if err = w.Reserve(8 * float64(floats)); err == nil {
			w.AddNumbers(floats)
			spread := src.Spread(places)
			if m.Emissions.Ends != nil && src.Len() > 0 {
				spread.SpreadEnds(src.Sequence, places, m.endOf(previous) != emit.Missing)
			}
			return &Filled{Source: spread, Places: places}
		}
	}
	if err != nil {
		return &Filled{Err: err}
	}
	return nil
}

// Run calls an algorithm on the filled sequence, and returns its error as one about the rows.
func (f *Filled) Run(algorithm func() error) error {
	if f.Err != nil {
		return f.Err
	}
	return f.Locate(algorithm())
}

func (f *Filled) logLikelihood(w *Workspace, m *Model) (logLikelihood float64, err error) {
	err = f.Run(func() error {
		logLikelihood, err = w.LogLikelihood(m, f.Source)
		return err
	})
	return logLikelihood, err
}

func (f *Filled) posterior(w *Workspace, m *Model, visit func(t int, probs []float64)) error {
	return f.Run(func() error {
		return w.Posterior(m, f.Source, func(t int, probs []float64) {
			if row, isThere := f.Row(t); isThere {
				visit(row, probs)
			}
		})
	})
}

func (f *Filled) follow(w *Workspace, m *Model, visit func(t int, predicted, filtered []float64)) error {
	return f.Run(func() error {
		return w.Follow(m, f.Source, func(t int, predicted, filtered []float64) {
			if row, isThere := f.Row(t); isThere {
				visit(row, predicted, filtered)
			}
		})
	})
}

// track gives each row the surprise of the steps that lead up to it too, since it may be one to have lasted so long.
func (f *Filled) track(w *Workspace, m *Model) (byRow []Estimate, _ error) {
	err := f.Run(func() error {
		byStep, err := w.Track(m, f.Source)
		if err != nil {
			return err
		}
		byRow = vec.Pick(byStep, f.Places)
		for t, e := range byStep {
			if row, isThere := f.Row(t); !isThere {
				byRow[row].Surprise += e.Surprise
			}
		}
		return nil
	})
	return byRow, err
}

// viterbi keeps the probability of the whole path.
func (f *Filled) viterbi(w *Workspace, m *Model) (path Path, err error) {
	err = f.Run(func() error {
		path, err = w.Viterbi(m, f.Sequence)
		path.States = vec.Pick(path.States, f.Places)
		return err
	})
	return path, err
}

var errPathsAcrossGaps = errors.New("with durations, paths across a gap cannot be ranked, since many differ only " +
	"within it; ask for one path, or give the absent steps as null")

func (f *Filled) bestPaths(w *Workspace, m *Model, k int) ([]Path, error) {
	if k > 1 && f.Err == nil {
		return nil, errPathsAcrossGaps
	}
	path, err := f.viterbi(w, m)
	if path.States == nil {
		return nil, err
	}
	return []Path{path}, err
}

func (f *Filled) trellis(w *Workspace, m *Model) (byRow []Cell, _ error) {
	err := f.Run(func() error {
		byStep, err := w.Trellis(m, f.Source)
		if err == nil {
			byRow = slices.Concat(vec.Map(f.Places, func(t int) []Cell { return byStep[t*m.States:][:m.States] })...)
		}
		return err
	})
	return byRow, err
}

func (f *Filled) filter(w *Workspace, m *Model, previous chain.Belief) (next chain.Belief, err error) {
	err = f.Run(func() error {
		next, err = w.Filter(m, previous, f.Source)
		absent := f.Len() - len(f.Places)
		next.Steps, next.Absent = next.Steps-absent, next.Absent+absent
		return err
	})
	return next, err
}

func (f *Filled) forecast(w *Workspace, m *Model, b chain.Belief, visit func(float64, *emit.Outlook) error) error {
	return f.Run(func() error {
		t := -1
		return w.Forecast(m, b, len(f.Gaps()), f.Sequence, func(survival float64, o *emit.Outlook) error {
			t++
			if _, isThere := f.Row(t); isThere {
				return visit(survival, o)
			}
			return nil
		})
	})
}
