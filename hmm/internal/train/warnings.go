package train

import (
	"fmt"
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/em"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/infer"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/model"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/param"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
)

// A Warning reports a weakness of a fit that no default can mend.
type Warning struct {
	Code    string // one of the constants below
	State   int    // -1 if it is not about one state
	Channel int    // -1 if it is not about one channel
	Problem string
}

// The codes of warnings.
const (
	VarianceAtFloor = "variance_at_floor"
	UnusedState     = "unused_state"
	FewObservations = "few_observations"
	NotConverged    = "not_converged"
	Stalled         = "stalled"
	AtBound         = "at_bound"
	LabelsDisagree  = "labels_disagree"
	Outliers        = "outliers"
)

const (
	leastUsedVisits    = 0.5
	leastSteadyVisits  = 2.5
	valuesPerParameter = 2
	mostDisagreement   = 0.25
)

// MostWarningsOfCode keeps a report short.
const MostWarningsOfCode = 10

// warnings judges a result. visits are in the order of its states.
func (f *fitter) warnings(r *Result, visits []float64) (warnings []Warning, err error) {
	counts := map[string]int{}
	warn := func(code string, state, channel int, format string, args ...any) {
		counts[code]++
		if counts[code] <= MostWarningsOfCode {
			warnings = append(warnings, Warning{code, state, channel, fmt.Sprintf(format, args...)})
		}
	}
	if r.confined != nil && f.hasDistantInputs() {
		warn(AtBound, r.confined.State, -1, "has a %s that changes too steeply with the inputs to be written at one center "+
			"with the rest of the model, so the fit stopped at a bound; fit distant ranges of the inputs apart or, if they "+
			"decide it outright, use more data", nounFor(r.confined))
	} else if r.confined != nil {
		warn(AtBound, r.confined.State, -1, "has a %s that the inputs decide outright in these data, so its slope would "+
			"grow without end, and the fit stopped at a bound; use more data, or fewer inputs or states", nounFor(r.confined))
	} else if r.stalled {
		warn(Stalled, -1, -1, "after %d updates no step raised the likelihood, though it is not at a maximum; "+
			"try another seed or init, or freeze less", len(r.History))
	} else if !r.Converged && f.Tol > 0 {
		warn(NotConverged, -1, -1, "the fit had not converged after %d updates; raise max_iter", len(r.History))
	}
	if f.Observations*int64(r.Model.Emissions.Channels) < valuesPerParameter*int64(r.Parameters) {
		warn(FewObservations, -1, -1, "%d observations are too few for %d parameters; use more data or fewer states",
			f.Observations, r.Parameters)
	}
	if f.startIsUndetermined(r.Model) {
		warn(FewObservations, -1, -1, "the first steps of the sequences are too few or too alike to show how the start "+
			"depends on its inputs; use more sequences, or leave out start_on")
	}
	if visits, err = f.visitsWithEvidence(r.Model, visits); err != nil {
		return nil, err
	}
	for state, steps := range visits {
		if isEnd := r.Model.Given.IsEnd(state); isEnd && steps < leastUsedVisits {
			warn(UnusedState, state, -1, "is an end that no step enters; check its spelling, and that the first channel has it")
		} else if isEnd {
			continue
		} else if steps < leastUsedVisits && f.hasOwnLabels() {
			warn(UnusedState, state, -1, "has no step with a value; label some of its steps that have one, or use fewer states")
		} else if steps < leastUsedVisits {
			warn(UnusedState, state, -1, "explains none of the data; use fewer states")
		} else if steps < leastSteadyVisits {
			warn(FewObservations, state, -1, "rests on only %.0f of the steps; if those are glitches, make them missing", steps)
		}
	}
	unseen, err := f.unseenChannels(r.Model, r.visits)
	if err != nil {
		return nil, err
	}
	for _, u := range unseen {
		if visits[u.state] >= leastSteadyVisits && !r.Model.Given.IsEnd(u.state) {
			warn(FewObservations, u.state, u.channel, "has a value, with any lags and inputs, at only %.0f of its steps, so "+
				"its parameters there mean little; fill in what is missing in that state, or leave it out", u.values)
		}
	}
	floors, err := f.countsWithFloors(r.Model)
	if err != nil {
		return nil, err
	}
	for i, e := range r.Model.Emissions.Emitters {
		for state := 0; state < len(visits) && f.Floors[i] != nil && !f.Freezes(param.VarianceRole); state++ {
			channel, found := e.Emitter.(emit.Continuous).AtFloor(f.meter(), state, &floors[i])
			if found && visits[state] >= leastUsedVisits && !r.Model.Given.IsEnd(state) {
				warn(VarianceAtFloor, state, e.First+channel,
					"has the least variance allowed, so its values there may be too few, stuck, repeated or copied from "+
						"other channels")
			}
		}
	}
	if !f.hasOwnLabels() {
		return warnings, nil
	}
	share, err := f.disagreement(r.Model)
	if share > mostDisagreement {
		warn(LabelsDisagree, -1, -1, "without its labels, the model decodes %.0f%% of the labelled steps otherwise; "+
			"check the labels and the channels", 100*share)
	}
	return warnings, err
}

// nounFor returns what a warning calls a parameter.
func nounFor(key *param.Key) string {
	if key.Name == param.Symbol {
		return "symbol"
	}
	return key.Name
}

// OutlierWarning says what a fit dropped.
func OutlierWarning(outliers []Outlier) Warning {
	values := vec.Map(outliers, func(o Outlier) float64 { return o.Value })
	what := fmt.Sprintf("%d values from %g to %g lie far from all others, and were", len(values), slices.Min(values),
		slices.Max(values))
	switch {
	case len(values) == 1:
		what = fmt.Sprintf("the value %g lies far from all others, and was", values[0])
	case slices.Min(values) == slices.Max(values):
		what = fmt.Sprintf("%d values of %g lie far from all others, and were", len(values), values[0])
	}
	return Warning{Outliers, -1, -1, what + ` taken as missing; to fit such values, set outliers to "keep"`}
}

// disagreement returns the share of the labels that the Viterbi path of the observations alone misses.
func (f *fitter) disagreement(m *model.Model) (float64, error) {
	isTest := func(s *em.Sample, t int) bool { return s.Labels[t] != emit.Missing && f.HasValue(s, t) }
	misses, err := f.Sum(f.Pool.Each, m, func(w *infer.Workspace, s *em.Sample) (misses float64, err error) {
		if !hasLabel(s) {
			return 0, nil
		}
		path, err := w.Viterbi(&m.Model, s.Sequence)
		for t, state := range path.States {
			if isTest(s, t) && s.Labels[t] != state {
				misses++
			}
		}
		return misses, err
	})
	return misses / float64(max(1, f.Steps-f.stepsOutside(isTest))), err
}

// confinement returns the anchor of a line that has stopped at its bound, or nil.
func (f *fitter) confinement(m *model.Model) (*param.Key, error) {
	if !m.IsSteep() {
		return nil, nil
	}
	counts, err := f.Counts(f.Pool.Each, f.meter(), m)
	if err != nil {
		return nil, err
	}
	return m.Confined(f.meter(), counts, &f.Options)
}

// hasDistantInputs reports whether some input spans far more than it usually changes in a step.
func (f *fitter) hasDistantInputs() bool {
	const distantChanges = 30 // the span of noise is under ten of its changes
	sequences := f.sequencesOfSamples()
	return slices.ContainsFunc(vec.Identity(f.began.Inputs), func(input int) bool {
		channel, low, high := f.Emissions.Channels+input, math.Inf(1), math.Inf(-1)
		f.eachChannel(Screen{Channel: channel}, func(_ *em.Sample, values []float64) {
			for _, x := range values {
				if !math.IsNaN(x) {
					low, high = min(low, x), max(high, x)
				}
			}
		})
		return high-low > distantChanges*typicalValue(sequences, func(seq emit.Sequence, t int) (float64, bool) {
			change := math.Abs(seq[channel].Values[t] - seq[channel].Values[max(0, t-1)])
			return change, change > 0
		})
	})
}

// startIsUndetermined reports whether the start has a free slope on an input that is the same at every first step,
// or more of those inputs than the sequences can tell apart.
func (f *fitter) startIsUndetermined(m *model.Model) bool {
	var free []int
	f.EachFree(m.Given.Start, func(slot param.Slot, _ int) {
		if slot.Name == param.StartCoef && !slices.Contains(free, slot.Component) {
			free = append(free, slot.Component)
		}
	})
	return slices.ContainsFunc(free, func(input int) bool {
		var firsts []float64
		for _, s := range f.Samples {
			if s.Len() > 0 {
				firsts = append(firsts, s.Sequence[m.Emissions.Channels+input].Values[0])
			}
		}
		return len(firsts) <= len(free) || slices.Min(firsts) == slices.Max(firsts)
	})
}

// countsWithFloors returns what [emit.Continuous] needs of each emission to judge its variances.
func (f *fitter) countsWithFloors(m *model.Model) ([]emit.Counts, error) {
	all := make([]emit.Counts, len(m.Given.Emissions))
	if slices.ContainsFunc(m.Given.Emissions, func(p emit.Params) bool {
		return p.Shape().Continuous && p.Shape().Covariates() > 0
	}) {
		counts, err := f.Counts(f.Pool.Each, f.meter(), m)
		if err != nil {
			return nil, err
		}
		all = counts.Emissions
	}
	for i := range all {
		all[i].Floors = f.Floors[i]
	}
	return all, nil
}
