package modeltest

import (
	"regexp"
	"slices"
)

// probes are options to add to a scenario, whether or not they suit it.
var probes = []struct {
	option string
	value  any
	topic  string               // a pattern for what a refusal must name
	moot   func(*scenario) bool // where the option asks for what is already so
}{
	{"covariance", "full", "covariance", oneGaussian},
	{"covariance", "spherical", "covariance", oneGaussian},
	{"covariance", "tied", "covariance", oneState},
	{"components", 2, "components", never},
	{"zero", true, "zero", never},
	{"lags", 1, "regress|lags", never},
	{"regress_on", []string{"z"}, "regress", func(s *scenario) bool { return !slices.Contains(s.inputs, "z") }},
	{"shared", []string{"variance"}, "shared", alreadyShared},
	{"start", "stationary", "stationary", oneState},
	{"stop", true, "stop", never},
	{"durations", true, "duration", never},
	{"first_stay", "ongoing", "first_stay", func(s *scenario) bool { return s.has("first_stay") }},
	{"min_variance", 1e4, "min_variance", never},
	{"smoothing", 3, "smoothing", nothingToSmooth},
	{"freeze", []string{"mean"}, "freeze|frozen", never},
	{"freeze", []string{"variance"}, "freeze|frozen", never},
	{"std_errors", true, "std_errors", never},
}

func never(*scenario) bool         { return false }
func oneState(s *scenario) bool    { return len(s.states) == 1 }
func oneGaussian(s *scenario) bool { return s.gaussians() == 1 }

// Logits are not smoothed, and with durations each of two states has one way out.
func nothingToSmooth(s *scenario) bool {
	fixedMoves := s.has("transition_on") || s.has("durations") && len(s.states) == 2
	return oneState(s) || s.has("all labels") || s.has("start_on") && fixedMoves
}

func alreadyShared(s *scenario) bool { return oneState(s) || s.options["covariance"] == "tied" }

func optionsActOrAreRefused(s *scenario) {
	options := with(without(s.options, "freeze"), object{"tol": 0, "max_iter": 2, "restarts": 1})
	plain := s.fit(s.data, options)
	for _, p := range probes {
		if _, given := options[p.option]; given || p.moot(s) || !s.chance(0.4) {
			continue
		}
		probed, err := s.tryFit(s.data, with(options, object{p.option: p.value}))
		if err != nil && !regexp.MustCompile(p.topic).MatchString(err.Error()) {
			s.Errorf("%q: %v is refused without being named: %v", p.option, p.value, err)
		} else if err == nil && difference("$", plain.model, probed.model, exactly) == "" {
			s.Errorf("%q: %v is accepted, and changes nothing", p.option, p.value)
		}
	}
}

func mayCovary(s *scenario) bool {
	return s.gaussians() > 1 && s.ample() && !s.gaussiansApart() && !s.has("regress_on", "lags")
}

func gaussianChannelsCovary(s *scenario) {
	pairs := map[[2]string]bool{}
	options := with(without(s.options, "freeze"), object{"covariance": "full", "max_iter": 2, "restarts": 1})
	for _, e := range s.estimates(s.fit(s.data, options).model) {
		if e.is("covariance") && e.Channel != e.Other && e.Value != 0 {
			pairs[[2]string{e.Channel, e.Other}] = true
		}
	}
	if n := s.gaussians(); compared(len(pairs) != n*(n-1)/2) {
		s.Errorf("of %d Gaussian channels, only the pairs %v covary", n, pairs)
	}
}
