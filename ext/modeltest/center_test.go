package modeltest

import (
	"encoding/json"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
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
		isIntercept := s.isIntercept(e) ||
			s.has("transition_on") && e.is("transition", "rates") || s.has("start_on") && e.is("start")
		return !isIntercept || s.has("vector") && e.is("mean") // means that covary are frozen only together
	})
	if len(intercepts) == 0 {
		return
	}
	frozen, data := pick(s, intercepts...), s.data
	for i := range s.inputs {
		data = data.mapped(len(s.channels)+i, years.of)
	}
	changed := s.fit(data, with(options, object{"freeze": []string{frozen.Path}}))
	if changed.warns("at_bound") && s.has("cycle") && frozen.is("transition") {
		return // a cycle's terms can stand in for the intercept, if a move comes at only some of its phases
	}
	if changed.warns("at_bound") && plain.Converged && !s.hasRunawaySlope(plain) {
		s.Fatalf("with %s frozen, the fit meets a bound", frozen.Path)
	}
	// Where moves are hidden in gaps, one that hangs on a steep slope has a rival optimum, in which it is a detour.
	const steep = 5
	detours := s.has("step", "continuous") && slices.ContainsFunc(s.estimates(plain.model), func(e estimate) bool {
		return e.is("transition_coef") && math.Abs(e.Value) > steep
	})
	s.keepsSlopes("with years and "+frozen.Path+" frozen", plain, changed, func(e estimate) bool {
		if e.is("transition_coef", "cycle_coef") && detours {
			return false
		}
		if frozen.ofEmission() {
			return !e.ofEmission() || e.State != frozen.State || e.Channel != frozen.Channel
		}
		if frozen.is("start") {
			return !e.is("start_coef")
		}
		// In real time the moves within a gap are hidden, so each state's depend on those of the others.
		return !e.is("transition_coef", "cycle_coef") || e.State != frozen.State && !s.has("step", "continuous")
	})
	atZero, _ := s.valuesAt(changed.model, nil)
	if got := atZero[frozen.identity()]; !near(got, frozen.Value, rounding) {
		s.Errorf("%s is frozen at %v, but comes to %v at inputs of 0", frozen.Path, frozen.Value, got)
	}
}

// hasRunawaySlope reports whether the inputs, which are standard normal, decide some move outright.
func (s *scenario) hasRunawaySlope(f fit) bool {
	const outright = 10
	return slices.ContainsFunc(s.estimates(f.model), func(e estimate) bool {
		return e.isSlope() && math.Abs(e.Value) > outright
	})
}

func canBeSteep(s *scenario) bool {
	return hasOwnLines(s) && s.has("regress_on") && !s.has("transition_on", "start_on")
}

// steepStateMayLieFarOut spreads out the input of all states but the rarest, and moves that one's beyond them.
func steepStateMayLieFarOut(s *scenario) {
	const spread, far = 1e4, 5e4
	if s.hasOdds() { // or else the spread of the others would make the slope count as one to be restrained
		s.options = with(s.options, object{"smoothing": labelledSmoothing})
	}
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

// valuesAt returns a model's values as they would be written for some center, and whether its own is another.
func (s *scenario) valuesAt(model object, center any) (values map[string]float64, moved bool) {
	values, all := s.values(model), s.estimates(model)
	rises := map[string]float64{} // of each line, from the one center to the other
	for _, e := range all {
		line, input := estimate{State: e.State}, e.Other
		switch {
		case e.is("coef"):
			line.Parameter, line.Channel, line.Other = "emission", e.Channel, e.detail()
		case e.is("start_coef"):
			line.Parameter = "start"
		case e.is("transition_coef"):
			line.Parameter, line.Other, input = "transition", e.Other, e.Channel
		default:
			continue
		}
		if rise := e.Value * (numberOrZero(center, input) - numberOrZero(model["center"], input)); rise != 0 {
			rises[line.identity()] += rise
		}
	}
	if len(rises) == 0 {
		return values, false
	}
	logs := map[string][]float64{}
	logOdds := func(e estimate) float64 {
		line := estimate{State: e.State, Parameter: e.Parameter, Other: e.Other}
		if e.ofEmission() {
			line.Channel = e.Channel
		}
		return math.Log(e.Value) + rises[line.identity()]
	}
	for _, e := range all {
		if e.is("start", "transition", "emission") {
			logs[e.simplex()] = append(logs[e.simplex()], logOdds(e))
		}
	}
	for _, e := range all {
		rise := rises[estimate{State: e.State, Parameter: "emission", Channel: e.Channel}.identity()]
		switch {
		case e.is("start") && model["start_coef"] != nil, e.is("transition") && model["transition_coef"] != nil:
			values[e.identity()] = math.Exp(logOdds(e) - floats.LogSumExp(logs[e.simplex()]))
		case e.is("emission") && s.has("regress_on"):
			unknown := values[estimate{State: e.State, Parameter: "unknown", Channel: e.Channel}.identity()]
			values[e.identity()] = (1 - unknown) * math.Exp(logOdds(e)-floats.LogSumExp(logs[e.simplex()]))
		case e.is("rates"):
			rise = rises[estimate{State: e.State, Parameter: "transition", Other: e.Other}.identity()]
			values[e.identity()] = math.Exp(math.Log(e.Value) + rise)
		case rise == 0 || !e.ofEmission():
		case s.familyOf(e).link == multiplies && (e.isCentre() || e.is("sd")):
			values[e.identity()] = math.Exp(math.Log(e.Value) + rise)
		case e.isCentre():
			values[e.identity()] += rise
		}
	}
	return values, true
}
