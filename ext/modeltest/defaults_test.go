package modeltest

import (
	"encoding/json"
	"math"
	"slices"
	"strings"
)

func startIsDrawnTowardTheShares(s *scenario) {
	if _, given := s.options["smoothing"]; given || s.long() {
		return
	}
	learned := s.fit(s.data, with(s.options, object{"smoothing": defaultSmoothing}))
	rest := func(f fit) object { return without(f.model, "fit", "start") }
	if d := difference("$", rest(s.fitted), rest(learned), exactly); d != "" {
		if s.hasOdds() {
			return // which the default has restrained
		}
		s.Errorf("drawing the start changes more than that: %s", d)
	}
	drawn := s.fitted.Converged && !s.has("stationary", "start_on") &&
		!strings.Contains(strings.Join(s.frozen(), ""), "start")
	n := float64(len(s.evidence().values))
	for i, state := range s.states {
		before, after := numberOrZero(learned.model, "start."+state), numberOrZero(s.fitted.model, "start."+state)
		if s.has("stationary", "start_on") && after != before {
			s.Errorf("a start that is not free moves from %v to %v", before, after)
		}
		// The shares of the Viterbi path are near those of the posterior only if the states lie apart and are seen.
		const slack = 0.1
		share := after*(n+1) - before*n
		lacksLags := s.has("lags") && s.has("step", "missing")
		alike := drawn && s.separated() && !lacksLags && !s.has("outage", "mirrored", "first", "ends")
		if alike && before > 0 && !near(1+share, 1+s.fitted.ObservedShare[i], slack) {
			s.Errorf("the start of %s goes from %v to %v, with a share of %v", state, before, after, s.fitted.ObservedShare[i])
		}
	}
}

// hasOdds reports whether some odds or rates have slopes, which a default fit restrains.
func (s *scenario) hasOdds() bool {
	return slices.ContainsFunc(s.estimates(s.truth), s.isOddsSlope)
}

func (s *scenario) isOddsSlope(e estimate) bool {
	return e.isSlope() && (!e.ofEmission() || s.familyOf(e).name == "categorical")
}

// onlySteepOddsAreRestrained labels every step, so that the likelihood has one maximum.
func onlySteepOddsAreRestrained(s *scenario) {
	const mild, absurd = 2, 100 // on inputs that are standard normal
	s.options = without(s.options, "smoothing")
	options, restrained := s.labelled()
	free := s.fit(s.data, with(options, object{"smoothing": labelledSmoothing}))
	steepest := func(f fit) (slope float64) {
		for _, e := range s.estimates(f.model) {
			if s.isOddsSlope(e) {
				slope = max(slope, math.Abs(e.Value))
			}
		}
		return slope
	}
	if slope := steepest(restrained); compared(slope > absurd) {
		s.Errorf("a default fit has the slope %v", slope)
	}
	if steepest(free) < mild && free.Converged {
		s.keepsSlopes("without the restraint", restrained, free, s.isOddsSlope)
	}
}

// evidence leaves out the sequences that any model gives a probability of 1, such as one too short for its lags.
func (s *scenario) evidence() dataset {
	kept := dataset{text: new(json.RawMessage)}
	for i := range s.data.values {
		one := dataset{values: s.data.values[i : i+1], text: new(json.RawMessage)}
		if s.data.times != nil {
			one.times = s.data.times[i : i+1]
		}
		if !near(1+s.logLikelihood(s.fitted.model, one), 1, rounding) {
			kept.values, kept.times = append(kept.values, one.values...), append(kept.times, one.times...)
		}
	}
	return kept
}

func observedSharesAreThoseOfTheDecoding(s *scenario) {
	if s.has("symmetric") || !s.separated() {
		return // paths may tie
	}
	path := s.decode(s.fitted.model, s.evidence())
	for i, state := range s.states {
		own := slices.DeleteFunc(slices.Clone(path), func(other string) bool { return other != state })
		if want := float64(len(own)) / float64(len(path)); !near(s.fitted.ObservedShare[i], want, rounding) {
			s.Errorf("the observed share of %s is %v, but it has %v of the steps", state, s.fitted.ObservedShare[i], want)
		}
	}
}

// forgetOutliers makes missing what the fit has dropped, such as the only value of a state, so that all checks see
// the data that it saw.
func (s *scenario) forgetOutliers() {
	const leastSafeSteps, leastSafeShare = 10, 0.05 // a state below both may pass for glitches
	copies := 1
	if s.has("mirrored") {
		copies = 2
	}
	mostForgotten := 3 * copies // since the data are clean
	mayLieFar := func(step []any) bool {
		return slices.ContainsFunc(step[:len(s.channels)], func(x any) bool { return x != nil && x != 0.0 })
	}
	for _, steps := range s.stepsOfStates(mayLieFar) {
		if steps < leastSafeSteps*copies && float64(steps) <= leastSafeShare*float64(len(s.path)) {
			mostForgotten += steps
		}
	}
	for forgotten := s.fitted.Dropped; s.fitted.Dropped > 0; forgotten += s.fitted.Dropped {
		if forgotten > mostForgotten { // as it comes to be if a reported value is not in the data
			s.Fatalf("the fits drop %d values of clean data, the latest being %v", forgotten, s.fitted.Outliers)
		}
		for _, outlier := range s.fitted.Outliers {
			c := max(0, slices.Index(s.channels, outlier.Channel))
			for _, step := range slices.Concat(s.data.values...) {
				if step[c] == outlier.Value {
					step[c] = nil
				}
			}
		}
		s.data.text = new(json.RawMessage)
		s.fitted = s.fit(s.data, s.options)
	}
}

// showsGlitches reports whether a wild value in the first channel is allowed, and has nothing to excuse it.
func (s *scenario) showsGlitches() bool {
	return s.ample() && !s.long() && unlabeled(s) && s.options["smoothing"] != 0.0 &&
		slices.Contains([]string{"gaussian", "gamma", "poisson", "negbin"}, s.families[0].name) && !s.has("zero")
}

func glitchIsAMissingValue(s *scenario) {
	const wild = 1e15
	sequence := s.IntN(len(s.data.values))
	at := s.IntN(len(s.data.values[sequence]))
	set := func(value any) dataset {
		d := s.data.mapped(0, func(x float64) float64 { return x })
		d.values[sequence][at][0] = value
		for i := range s.inputs {
			d.values[sequence][at][len(s.channels)+i] = 0.0
		}
		return d
	}
	options := with(s.options, object{"max_iter": 10})
	got, err := s.tryFit(set(wild), options)
	s.must(err)
	want := s.fit(set(nil), options)
	if d := difference("$", without(got.model, "fit"), without(want.model, "fit"), exactly); d != "" || got.Dropped != 1 {
		s.Errorf("with a glitch and with a gap, %d values are dropped, and %s", got.Dropped, d)
	}
}

func chosenFormIsTheBest(s *scenario) {
	if !slices.Contains([]string{"gaussian", "student"}, s.families[0].name) {
		return
	}
	names := []string{"auto"}
	for _, f := range s.families[1:] {
		names = append(names, f.name)
	}
	options := with(without(s.options, "zero"), object{"family": names, "restarts": 1, "max_iter": 5})
	if s.has("lags") {
		options["lags"] = []int{0, 2}
	}
	f := s.fit(s.data, options)
	if want := s.logLikelihood(f.model, s.data); !near(f.LogLikelihood, want, rounding) {
		s.Errorf("the report says %v, and the chosen model scores %v", f.LogLikelihood, want)
	}
	best := f.Candidates[0]
	for _, candidate := range f.Candidates {
		if candidate.BIC < best.BIC {
			best = candidate
		}
	}
	first := func(family any) any {
		switch each := family.(type) {
		case object:
			return each[s.channels[0]]
		case []any:
			return each[0]
		}
		return family
	}
	if first(best.Family) != first(f.model["family"]) {
		s.Errorf("the model is %v, but the best candidate is %v", f.model["family"], best.Family)
	}
}
