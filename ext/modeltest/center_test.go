package modeltest

import (
	"encoding/json"
	"maps"
	"math"
	"slices"
)

// With every step labelled, each line is fitted on its own. So nothing that is done to one may move another's slopes.

// labelled gives the scenario its true labels, and returns the options of a fit from a flat model, with that fit.
func (s *scenario) labelled() (options object, plain fit) {
	const updates = 100
	s.options, s.data.labels = maps.Clone(s.options), nil
	s.label(1)
	options = with(without(s.from(s.flat()), "freeze"), object{"max_iter": updates})
	return options, s.fit(s.data, with(options, object{"std_errors": true}))
}

// keepsSlopes compares the wanted slopes of two fits, where the data determine them.
func (s *scenario) keepsSlopes(after string, plain, changed fit, wanted func(estimate) bool) {
	const errors = 0.1 // what two fits that have converged may differ by, in standard errors
	for _, e := range s.estimates(plain.model) {
		if !plain.Converged || !e.isSlope() || !wanted(e) || !s.wellDetermined(e) {
			continue
		}
		if got := number(changed.model, e.Path); !near((got-e.Value)/e.StdError, 0, errors) {
			s.Fatalf("%s, %s comes to %v in place of %v", after, e.Path, got, e.Value)
		}
	}
}

func hasOwnLines(s *scenario) bool {
	return s.inputs != nil && s.ample() && severalStates(s) && !s.has("shared")
}

// frozenInterceptBindsOnlyItsLine makes the inputs years, and freezes one intercept at the year 0.
func frozenInterceptBindsOnlyItsLine(s *scenario) {
	options, plain := s.labelled()
	intercepts := slices.DeleteFunc(s.estimates(options["init"].(object)), func(e estimate) bool {
		isIntercept := s.has("regress_on") && e.isCentre() && regresses(s.familyOf(e)) ||
			s.has("transition_on") && e.is("transition") || s.has("start_on") && e.is("start")
		return !isIntercept
	})
	if len(intercepts) == 0 {
		return
	}
	frozen, data := pick(s, intercepts...), s.data
	for i := range s.inputs {
		data = data.mapped(len(s.channels)+i, years.of)
	}
	changed := s.fit(data, with(options, object{"freeze": []string{frozen.Path}}))
	if changed.warns("at_bound") {
		s.Fatalf("with %s frozen, the fit meets a bound", frozen.Path)
	}
	s.keepsSlopes("with years and "+frozen.Path+" frozen", plain, changed, func(e estimate) bool {
		if frozen.ofEmission() {
			return !e.ofEmission() || e.State != frozen.State || e.Channel != frozen.Channel
		}
		return !e.is(frozen.Parameter+"_coef") || e.is("transition_coef") && e.State != frozen.State
	})
	if !frozen.isCentre() {
		return
	}
	link := func(x float64) float64 { return x }
	if s.familyOf(frozen).link == multiplies {
		link = math.Log
	}
	atZero, center := link(number(changed.model, frozen.Path)), changed.model["center"]
	for _, e := range s.estimates(changed.model) {
		if e.is("coef") && e.State == frozen.State && e.Channel == frozen.Channel {
			atZero -= e.Value * numberOrZero(center, e.Other)
		}
	}
	if !near(atZero, link(frozen.Value), rounding) {
		s.Errorf("%s is frozen at %v, but its line comes to %v at inputs of 0", frozen.Path, link(frozen.Value), atZero)
	}
}

func canBeSteep(s *scenario) bool {
	return hasOwnLines(s) && s.has("regress_on") && !s.has("transition_on", "start_on")
}

// steepStateMayLieFarOut spreads out the input of all states but the rarest, and moves that one's beyond them.
func steepStateMayLieFarOut(s *scenario) {
	const spread, far = 1e4, 5e4
	options, plain := s.labelled()
	steps := map[string]int{}
	for _, state := range s.path {
		steps[state]++
	}
	steep := slices.MinFunc(s.states, func(a, b string) int { return steps[a] - steps[b] })
	data, column := s.data, len(s.channels)+slices.Index(s.inputs, "x")
	data.values, data.text = convert[[][][]any](data.values), new(json.RawMessage)
	for t, step := range slices.Concat(data.values...) {
		if x, ok := step[column].(float64); ok && s.path[t] == steep {
			step[column] = x + far
		} else if ok {
			step[column] = x * spread
		}
	}
	s.keepsSlopes("with state "+steep+" far out", plain, s.fit(data, options),
		func(e estimate) bool { return e.State == steep })
}
