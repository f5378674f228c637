package em

import (
	"errors"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/fault"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/infer"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/model"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/tally"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// shortcuts remembers which quicker forms of the E-step have failed in a run.
type shortcuts struct {
	cutLevel    int  // of cuts, the first that has not failed
	floorFailed bool // whether the transition floor has once changed the counts, or has not paid
}

var errBorders = errors.New("the pieces disagree at a border")

// Counts is the E-step without any shortcut.
func (f *Fitter) Counts(schedule Scheduler, meter *work.Meter, m *model.Model) (*tally.Counts, error) {
	counts, _, err := f.countPieces(schedule, meter, m, nil, uncut)
	return counts, err
}

// eStep takes the shortcuts that have not failed, and gives up one more each time that they do.
func (f *Fitter) eStep(schedule Scheduler, meter *work.Meter, s *shortcuts, m *model.Model) (*tally.Counts, error) {
	if f.Labeled {
		return f.Counts(schedule, meter, m)
	}
	for {
		run, level := m, uncut
		var floor *transitionFloor
		if !s.floorFailed {
			floor = newTransitionFloor(meter, m)
		}
		if floor != nil {
			run = floor.Model
		}
		if run.Mixing && !run.HasCells() && run.States <= mostCutStates {
			level = s.cutLevel
		}
		// Only the true model, on whole sequences, can say where one becomes impossible.
		counts, parts, err := f.countPieces(schedule, meter, run, floor, level)
		if floor != nil && err == nil {
			var pays bool
			pays, err = f.judgeFloor(counts, parts)
			s.floorFailed = !pays
		}
		switch {
		case level < uncut && (errors.Is(err, errBorders) || fault.IsImpossible(err)):
			s.cutLevel++
		case floor != nil && (errors.Is(err, errFloor) || fault.IsImpossible(err)):
			s.floorFailed = true
		default:
			return counts, err
		}
	}
}

// countPieces sums chunks in a fixed order, so threads change no bit. floor is nil unless m is its model.
func (f *Fitter) countPieces(
	schedule Scheduler, meter *work.Meter, m *model.Model, floor *transitionFloor, level int,
) (*tally.Counts, []flooredPart, error) {
	cut := f.cuttings[level].Get(meter)
	at := newBorders(m.States, cut.borders)
	chunks := InChunks(cut.tasksFor(meter, m, f.Labeled), f.ChunksFor(m), (*task).steps)
	parts, floored := make([]*tally.Counts, len(chunks)), make([]flooredPart, len(chunks))
	err := schedule(len(chunks), func(w *infer.Workspace, i int) (err error) {
		counter := f.NewCounter(w, m)
		counter.unlabeledWeight, counter.leastSymbolWeight, counter.floor = f.UnlabeledWeight, f.LeastSymbolWeight, floor
		if err := counter.addTasks(chunks[i], f.Gap, at); err != nil {
			return err
		}
		w.Add(20_000 + int(m.Size())) // making counts is work too
		if parts[i] = counter.Counts(); floor != nil {
			floored[i], err = f.finishFloor(counter, parts[i])
		}
		return err
	})
	if err != nil {
		return nil, nil, err
	}
	if !at.agree() {
		return nil, nil, errBorders
	}
	for _, part := range parts[1:] {
		parts[0].Merge(meter, part)
	}
	return parts[0], floored, nil
}
