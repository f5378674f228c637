package train

import (
	"math"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/fault"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/infer"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/model"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

type scheduler = work.Scheduler[infer.Workspace]

// An emRun is Baum-Welch from one starting point.
type emRun struct {
	start         int
	params        model.Params
	history       []float64
	logLikelihood float64
	objective     float64   // see [LogPrior]
	visits        []float64 // expected steps in each state
	converged     bool
	floorFailed   bool // whether the transition floor has once changed the counts

	// The parts of the objective that mean nothing.
	collapseGain, gridGain float64
}

// iterate updates m until it converges, or r has had the given number of updates in all.
func (f *fitter) iterate(
	schedule scheduler, meter *work.Meter, r *emRun, m *model.Model, iterations int, tolerance float64,
) error {
	counts, err := f.quickEStep(schedule, meter, r, m)
	if err != nil {
		return err
	}
	r.objective = counts.LogLikelihood + LogPrior(meter, m, f.Smoothing)
	for len(r.history) < iterations && !r.converged {
		if m, err = Update(meter, m, counts, &f.UpdateOptions); err != nil {
			return err
		}
		if counts, err = f.quickEStep(schedule, meter, r, m); err != nil {
			return err
		}
		objective := counts.LogLikelihood + LogPrior(meter, m, f.Smoothing)
		r.converged = math.Abs(objective-r.objective) < tolerance
		r.objective = objective
		r.history = append(r.history, counts.LogLikelihood)
	}
	r.params, r.logLikelihood = m.Given, counts.LogLikelihood
	r.visits = vec.Generate(m.States, counts.visits)
	r.collapseGain, r.gridGain = spuriousGains(meter, m, counts)
	return nil
}

// quickEStep tries the transition floor, until that has once failed in this run.
func (f *fitter) quickEStep(schedule scheduler, meter *work.Meter, r *emRun, m *model.Model) (*Counts, error) {
	if !r.floorFailed && !f.labeled {
		if floored := WithTransitionFloor(meter, m); floored != nil {
			counts, err := f.eStep(schedule, meter, floored)
			// Only the true model can say where a sequence becomes impossible.
			if !fault.IsImpossible(err) && (err != nil || UndoTransitionFloor(meter, m, counts)) {
				return counts, err
			}
			r.floorFailed = true
		}
	}
	return f.eStep(schedule, meter, m)
}

// eStep sums chunks in a fixed order, so threads change no bit.
func (f *fitter) eStep(schedule scheduler, meter *work.Meter, m *model.Model) (*Counts, error) {
	chunks := f.chunks(m)
	parts := make([]*Counts, len(chunks))
	err := schedule(len(chunks), func(w *infer.Workspace, i int) error {
		counter := f.newCounter(w, m)
		counter.unlabeledWeight = f.unlabeledWeight
		for k := range chunks[i] {
			if err := counter.add(&chunks[i][k].Source); err != nil {
				return &fault.Sequence{Sequence: chunks[i][k].index, Err: err}
			}
		}
		w.Add(20_000 + int(m.Size())) // making counts is work too
		parts[i] = counter.Counts()
		return nil
	})
	if err != nil {
		return nil, err
	}
	for _, part := range parts[1:] {
		parts[0].Add(meter, part)
	}
	return parts[0], nil
}

// spuriousGains returns two parts of a log-likelihood that mean nothing.
//
// collapse is what distributions owe to having shrunk onto a handful of steps: what they would lose
// with the typical variance of the others. A spike on a glitch wins even without that gain.
// grid is what they owe to [stats.Floor.LogMass].
func spuriousGains(meter *work.Meter, m *model.Model, counts *Counts) (collapse, grid float64) {
	const handful = 10
	for i, e := range m.Emissions.Emitters {
		for c, floor := range counts.Emissions[i].Floors {
			var collapsed, sound, soundLogs float64
			for s := range e.Emitter.(emit.Numeric).Spreads(&counts.Emissions[i], c) {
				grid += s.Count * floor.LogMass(s.Mean, s.Variance)
				if s.Count < handful && s.Variance <= 2*floor.Variance || s.Singular {
					collapsed += s.Count
				} else {
					sound += s.Count
					soundLogs += s.Count * math.Log(s.Variance/floor.Variance)
				}
				meter.AddNumbers(10)
			}
			if sound > 0 {
				collapse += collapsed * max(0, soundLogs/sound) / 2
			}
		}
	}
	return collapse, grid
}
