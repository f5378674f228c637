package modeltest

import (
	"encoding/json"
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
	{"covariance", "tied", "covariance", func(s *scenario) bool {
		return oneState(s) || oneGaussian(s) && s.shares("variance")
	}},
	{"components", 2, "components", never},
	{"zero", true, "zero", never},
	{"lags", 1, "regress|lags", never},
	{"regress_on", []string{"z"}, "regress", func(s *scenario) bool { return !slices.Contains(s.inputs, "z") }},
	{"shared", []string{"variance"}, "shared", alreadyShared},
	{"start", "stationary", "stationary", oneState},
	{"stop", true, "stop", never},
	{"cycle", 4, "cycle", oneState},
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

// Logits are not smoothed, and with durations or rates only the choice among the ways out is.
func nothingToSmooth(s *scenario) bool {
	fixedMoves := s.has("transition_on", "cycle") || !s.hasChoiceOfExits()
	evenStart := near(numberOrZero(s.fitted.model, "start.a"), 1/float64(len(s.states)), amplifiedRounding)
	return oneState(s) || s.has("all labels") || (s.has("start_on", "first") || evenStart) && fixedMoves
}

func (s *scenario) hasChoiceOfExits() bool {
	exits := map[string]int{}
	for _, e := range s.estimates(s.fitted.model) {
		if e.is("transition", "rates") && e.Value > 0 {
			if exits[e.State]++; exits[e.State] > 1 {
				return true
			}
		}
	}
	return false
}

func alreadyShared(s *scenario) bool { return oneState(s) || s.options["covariance"] == "tied" }

func optionsActOrAreRefused(s *scenario) {
	options := with(without(s.options, "freeze"), object{"tol": 0, "max_iter": 2, "restarts": 1})
	plain := s.fit(s.data, options)
	s.fitted = plain // by which some probes are moot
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

func endsInGaussians(s *scenario) bool {
	return s.ample() && s.families[len(s.families)-1].name == "gaussian" && !s.gaussiansApart() && !s.has("zero")
}

// gaussianChannelsCovary adds a channel of its own after the scenario's, since few scenarios draw two Gaussian ones.
func gaussianChannelsCovary(s *scenario) {
	data := dataset{values: convert[[][][]any](s.data.values), text: new(json.RawMessage)}
	var families []string
	for _, f := range s.families {
		families = append(families, f.name)
	}
	for _, steps := range data.values {
		for t, step := range steps {
			if steps[t] = append(step[:len(families)], s.NormFloat64()); hasEnded(step) {
				steps[t][0] = nil
			}
		}
	}
	options := object{"family": append(families, "gaussian"), "states": 2, "covariance": "full",
		"max_iter": 2, "restarts": 1}
	pairs := map[[2]string]bool{}
	for _, e := range s.estimates(s.fit(data, options).model) {
		if e.is("covariance") && e.Channel != e.Other && e.Value != 0 {
			pairs[[2]string{e.Channel, e.Other}] = true
		}
	}
	if n := s.gaussians() + 1; compared(len(pairs) != n*(n-1)/2) {
		s.Errorf("of %d Gaussian channels, only the pairs %v covary", n, pairs)
	}
}
