package hmm

import (
	"fmt"
	"slices"
)

// A Warning reports a weakness of a fit that no default can mend.
type Warning struct {
	Code    string // one of the Warn constants
	State   int    // -1 if it is not about one state
	Channel int    // -1 if it is not about one channel
	Problem string
}

// The codes of warnings.
const (
	WarnVarianceAtFloor = "variance_at_floor"
	WarnUnusedState     = "unused_state"
	WarnFewObservations = "few_observations"
	WarnNotConverged    = "not_converged"
	WarnLabelsDisagree  = "labels_disagree"
)

const (
	leastUsedVisits    = 0.5
	leastSteadyVisits  = 2.5
	valuesPerParameter = 2
	mostDisagreement   = 0.25
	mostWarningsOfCode = 10
)

// warnings judges the model that a fit is about to return. visits are in the order of its states.
func (f *fitter) warnings(m *Model, visits []float64, report *Report) (warnings []Warning, err error) {
	counts := map[string]int{}
	warn := func(code string, state, channel int, format string, args ...any) {
		if counts[code]++; counts[code] <= mostWarningsOfCode {
			warnings = append(warnings, Warning{code, state, channel, fmt.Sprintf(format, args...)})
		}
	}
	if !report.Converged && f.Tol > 0 {
		warn(WarnNotConverged, -1, -1, "the fit had not converged after %d updates; raise max_iter", len(report.History))
	}
	if f.observations*int64(m.channels) < valuesPerParameter*int64(report.Parameters) {
		warn(WarnFewObservations, -1, -1, "%d observations are too few for %d parameters; use more data or fewer states",
			f.observations, report.Parameters)
	}
	for state, steps := range visits {
		if steps < leastUsedVisits {
			warn(WarnUnusedState, state, -1, "explains none of the data; use fewer states")
		} else if steps < leastSteadyVisits {
			warn(WarnFewObservations, state, -1, "rests on only %.0f of the steps; if those are glitches, make them missing", steps)
		}
	}
	for i, e := range m.emitters {
		if g, ok := e.emitter.(*gaussian); ok && f.Freeze&(FreezeEmission|FreezeVariance) == 0 {
			for state := range visits {
				if channel, found := g.atFloor(f.crew.caller(), state, f.floors[i]); found && visits[state] >= leastUsedVisits {
					warn(WarnVarianceAtFloor, state, channel+e.first,
						"has the least variance allowed, so its values may be stuck, repeated or copied from other channels")
				}
			}
		}
	}
	if f.labeled {
		share, err := f.disagreement(m)
		if err != nil {
			return nil, err
		}
		if share > mostDisagreement {
			warn(WarnLabelsDisagree, -1, -1,
				"without its labels, the model decodes %.0f%% of the labelled steps otherwise; check the labels and the channels", 100*share)
		}
	}
	return warnings, nil
}

// disagreement returns the share of the labels that the Viterbi path of the observations alone misses.
func (f *fitter) disagreement(m *Model) (float64, error) {
	chunks := f.chunks(m)
	misses := make([]float64, len(chunks))
	err := f.crew.each(len(chunks), func(w *Workspace, i int) error {
		for _, s := range chunks[i] {
			if !slices.ContainsFunc(s.labels, func(label int32) bool { return label != Missing }) {
				continue
			}
			path, err := w.Viterbi(m, s.Sequence)
			if err != nil {
				return err
			}
			for t, state := range path.States {
				if s.labels[t] != Missing && s.labels[t] != state {
					misses[i]++
				}
			}
		}
		return nil
	})
	return sum(misses) / float64(max(1, f.knownLabels())), err
}
