package modeltest

import (
	"maps"
	"math"
	"slices"
	"strings"
)

// is reports whether a parameter has one of these names.
func (e estimate) is(names ...string) bool { return slices.Contains(names, e.Parameter) }

func (e estimate) ofEmission() bool {
	return strings.HasPrefix(e.Path, "$.emission") || e.is("unknown")
}
func (e estimate) isSlope() bool {
	return e.is("coef", "ar", "transition_coef", "cycle_coef", "start_coef")
}
func (e estimate) isCentre() bool { return e.is("mean", "location", "log_mean", "rate") }

func (e estimate) isSpread() bool {
	return e.is("variance", "covariance", "scale", "sd", "log_sd", "precision", "concentration")
}

// parts says which parameters each word of the option freeze holds.
var parts = map[string]func(estimate) bool{
	"start":      func(e estimate) bool { return e.is("start", "start_coef") },
	"transition": func(e estimate) bool { return e.is("transition", "stop", "rates", "transition_coef", "cycle_coef") },
	"duration":   func(e estimate) bool { return e.is("duration_mean", "duration_size") },
	"emission":   estimate.ofEmission,
	"mean":       func(e estimate) bool { return e.isCentre() || e.is("coef", "ar") && !e.movesOdds() },
	"variance":   estimate.isSpread,
}

// parts returns those that the true model has.
func (s *scenario) parts() []string {
	all := s.estimates(s.truth)
	return slices.DeleteFunc(slices.Sorted(maps.Keys(parts)), func(part string) bool {
		return !slices.ContainsFunc(all, parts[part])
	})
}

func (s *scenario) isFrozen(e estimate) bool {
	return slices.ContainsFunc(s.frozen(), func(what string) bool {
		return what == e.Path || parts[what] != nil && parts[what](e)
	})
}

// simplex names the probabilities that sum to 1 with this parameter, or is empty.
func (e estimate) simplex() string {
	switch e.Parameter {
	case "start", "prior":
		return e.Parameter
	case "transition", "stop":
		return "transition " + e.State
	case "emission", "unknown":
		return "symbols " + e.State + e.Channel
	case "weights", "probs":
		return e.Parameter + " " + e.State
	}
	return ""
}

// isFree reports whether the options let a parameter move on its own.
func (s *scenario) isFree(e estimate, all []estimate) bool {
	for _, other := range all {
		together := e.simplex() != "" && e.simplex() == other.simplex() ||
			e.is("rates") && other.is("rates") && e.State == other.State ||
			s.has("covariance") && e.ofEmission() && e.Parameter == other.Parameter
		if s.isFrozen(other) && (together || other.Path == e.Path) {
			return false
		}
	}
	switch {
	case e.isBaseline(), s.isTiedInCluster(e), s.isNeverLeft(e):
		return false
	case e.is("prior"): // which is counted, and no optimum
		return false
	case e.is("coef"):
		return !s.shares(e.Other)
	case e.is("start_coef"):
		return e.State != s.states[0] // which the others are compared with
	case e.is("ar"):
		return !s.shares("lags")
	case e.is("variance", "covariance", "scale"):
		kind := s.options["covariance"]
		return !s.shares("variance") && kind != "tied" && kind != "spherical"
	}
	return !s.has("stationary") || !e.is("start", "transition", "rates")
}

// nudge moves a parameter of a model by about so many of its natural units, and keeps the model valid.
func (s *scenario) nudge(model object, e estimate, all []estimate, by float64) {
	x, f := number(model, e.Path), s.familyOf(e)
	odds := func(p float64) float64 { return p / (p + (1-p)*math.Exp(-by)) }
	switch {
	case e.simplex() != "":
		i := slices.IndexFunc(all, func(o estimate) bool { return o.simplex() == e.simplex() && o.Path != e.Path })
		if i >= 0 && x > 0 {
			both := x + number(model, all[i].Path)
			set(model, e, both*odds(x/both))
			set(model, all[i], both-both*odds(x/both))
		}
	case e.is("covariance"): // only more variance is sure to leave a matrix positive definite
		if e.Channel == e.Other {
			set(model, e, x*math.Exp(math.Abs(by)))
		}
	case e.is("zero"), e.is("mean") && f.name == "beta":
		set(model, e, odds(x))
	case x > 1e6 && !e.isCentre() && !e.isSlope(), e.is("df", "duration_size") && x < 0.2: // at or near a limit
	case e.is("start_coef") && e.State == s.states[0], s.isTiedInCluster(e), s.isNeverLeft(e):
	case e.isBaseline():
	case e.is("duration_mean"):
		set(model, e, 1+(x-1)*math.Exp(by))
	case e.isSlope():
		set(model, e, x+by/4)
	case e.isCentre() && f.link != multiplies:
		set(model, e, x+by/2)
	default:
		set(model, e, x*math.Exp(by))
	}
}

// roughly returns a copy of a model in which every parameter is off by about so many units.
func (s *scenario) roughly(model object, units float64) object {
	model, all := clone(model), s.estimates(model)
	for _, e := range all {
		s.nudge(model, e, all, units*max(-2, min(2, s.NormFloat64())))
	}
	return model
}

const defaultSmoothing, labelledSmoothing = 0.001, 0.1

func (s *scenario) lacksSymbol(e estimate) bool {
	c := max(0, slices.Index(s.channels, e.Channel))
	return !slices.ContainsFunc(slices.Concat(s.data.values...), func(step []any) bool { return step[c] == e.Other })
}

// prior is what smoothing adds to the log-likelihood, to make the objective of a fit.
func (s *scenario) prior(model object) (sum float64) {
	smoothing, given := s.options["smoothing"].(float64)
	if !given {
		smoothing = map[bool]float64{false: defaultSmoothing, true: labelledSmoothing}[s.data.labels != nil]
	}
	for _, e := range s.estimates(model) {
		smoothed := e.is("stop", "unknown", "probs") || e.is("start") && !s.has("start_on") ||
			e.is("transition") && !s.has("transition_on", "cycle") ||
			e.is("emission") && s.lacksSymbol(e) && !s.has("regress_on")
		p := e.Value
		if e.is("rates") && !s.has("transition_on") { // what is smoothed is where a jump leads
			leaving := 0.0
			for _, rate := range at(model, "rates."+e.State).(object) {
				leaving += rate.(float64)
			}
			smoothed, p = true, p/leaving
		}
		if smoothed && p > 0 {
			sum += smoothing * math.Log(p)
		}
	}
	return sum
}
