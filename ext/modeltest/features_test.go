package modeltest

import (
	"fmt"
	"slices"
)

// A feature joins a scenario by chance, if the scenario has what it needs and no feature that it excludes.
type feature struct {
	name     string
	chance   float64
	needs    func(*scenario) bool
	excludes []string
	add      func(*scenario)
}

func (s *scenario) addFeatures(features []feature) {
	for _, f := range features {
		if s.chance(f.chance) && f.needs(s) && !s.has(f.excludes...) {
			s.traits = append(s.traits, f.name)
			f.add(s)
		}
	}
}

func always(*scenario) bool          { return true }
func severalStates(s *scenario) bool { return len(s.states) > 1 }

// severalStatesAndShort admits the kinds of time that cost much for each step.
func severalStatesAndShort(s *scenario) bool { return severalStates(s) && !s.long() }

func having(traits ...string) func(*scenario) bool {
	return func(s *scenario) bool { return s.has(traits...) }
}

func aChannel(wanted func(family) bool) func(*scenario) bool {
	return func(s *scenario) bool { return s.count(wanted) > 0 }
}

func regresses(f family) bool  { return f.link != noRegression }
func takesLags(f family) bool  { return f.link == adds }
func takesZeros(f family) bool { return f.zero }

var kindsOfTime = []string{"step", "continuous", "transition_on", "cycle", "durations"}

// modelFeatures change the true model, and the options that ask for such a model.
var modelFeatures = []feature{
	{"scored", 0.12, severalStates, nil, useScores},
	{"symmetric", 0.25, severalStates, nil, func(s *scenario) {
		leave := pick(s, 0.001, 0.001, 0.05, 0.5)
		s.setTransitions(func() float64 { return leave })
	}},
	{"step", 0.22, always, kindsOfTime, func(s *scenario) {
		s.truth["step"], s.options["step"] = 1.0, 1.0
		s.gap = func() float64 { return pick(s, 1.0, 1, 1, 1, 1, 1, 1, 2, 3, 40) }
	}},
	{"continuous", 0.22, severalStatesAndShort, kindsOfTime, func(s *scenario) {
		s.truth["rates"] = keyed(s.states, func(i int) any { return without(s.transitions(i), s.states[i]) })
		delete(s.truth, "transition")
		s.options["time"], s.gap = "continuous", func() float64 { return 0.01 + s.ExpFloat64() }
	}},
	{"transition_on", 0.22, severalStatesAndShort, nil, func(s *scenario) {
		input := pick(s, "x", "z")
		s.addInput(input)
		s.options["transition_on"] = []string{input}
		s.truth["transition_coef"] = keyed(s.states, func(i int) any {
			return s.moves(i, func() any { return object{input: s.NormFloat64()} })
		})
	}},
	{"cycle", 0.4, func(s *scenario) bool { return s.has("step") && severalStatesAndShort(s) }, nil, func(s *scenario) {
		cycle := pick(s, []int{4}, []int{20}, []int{5, 10}) // each divides the shift of years
		s.truth["cycle"], s.options["cycle"] = cycle, cycle
		s.truth["cycle_coef"] = keyed(s.states, func(i int) any {
			return s.moves(i, func() any { return object{fmt.Sprint(pick(s, "sin ", "cos "), cycle[0]): s.NormFloat64()} })
		})
	}},
	{"durations", 0.22, severalStatesAndShort, []string{"continuous", "transition_on", "cycle"}, func(s *scenario) {
		s.options["durations"] = true
		s.truth["duration"] = keyed(s.states, func(int) any { return object{"mean": 3 + 6*s.Float64(), "size": 4} })
		s.truth["transition"] = keyed(s.states, func(i int) any {
			return s.moves(i, func() any { return 1 / float64(len(s.states)-1) })
		})
	}},
	{"first_stay", 0.5, func(s *scenario) bool { return s.has("durations") }, nil, func(s *scenario) {
		if s.truth["first_stay"] = "ongoing"; s.chance(0.5) {
			s.options["first_stay"] = "ongoing"
		}
	}},
	{"stop", 0.25, func(s *scenario) bool { return len(s.lengths) > 1 }, kindsOfTime, func(s *scenario) {
		const stop = 0.02
		s.options["stop"], s.truth["stop"] = true, keyed(s.states, func(int) any { return stop })
		for i, state := range s.states {
			s.transitions(i)[state] = number(s.transitions(i), state) - stop
		}
	}},
	{"start_on", 0.6, func(s *scenario) bool {
		return severalStates(s) && len(s.lengths) > manySequences
	}, nil, func(s *scenario) {
		input := pick(s, "x", "z")
		s.addInput(input)
		s.options["start_on"] = []string{input}
		s.truth["start_coef"] = keyed(s.states, func(i int) any {
			return object{input: float64(min(i, 1)) * s.NormFloat64()}
		})
	}},
	{"clusters", 0.5, leavesAMove, []string{"symmetric", "scored"}, addClusters},
	{"moves", 0.5, severalSequences, []string{"clusters", "symmetric"}, addMoves},
	{"first", 0.4, severalSequences, []string{"clusters", "symmetric", "start_on"}, startInFirst},
	{"stationary", 0.35, always,
		[]string{"stop", "transition_on", "cycle", "durations", "start_on", "moves", "first", "clusters"},
		func(s *scenario) { s.options["start"] = "stationary" }},
	{"zero", 0.25, aChannel(takesZeros), nil, func(s *scenario) {
		s.options["zero"] = true
		mass := pick(s, 0.05, 0.4)
		s.eachEmission(s.truth, func(_, c int, e object) {
			if s.families[c].zero {
				e["zero"] = mass
			}
		})
	}},
	{"a diffuse state", 0.2, severalStates, []string{"scored"}, func(s *scenario) {
		widening := map[string]float64{"variance": 100, "scale": 10, "log_sd": 10, "precision": 0.1, "concentration": 0.01}
		s.eachEmission(s.truth, func(i, _ int, e object) {
			for spread, factor := range widening {
				if i == 0 && e[spread] != nil {
					e[spread] = number(e, spread) * factor
				}
			}
		})
	}},
	{"regress_on", 0.35, aChannel(regresses), nil, regressOnInputs},
	{"lags", 0.25, aChannel(takesLags), nil, addLags},
	{"vector", 0.4, func(s *scenario) bool { return s.gaussians() > 1 && !s.gaussiansApart() }, nil, regressTogether},
	{"joint", 0.5, oneFamily, []string{"scored", "regress_on", "lags"}, func(s *scenario) {
		joint := keyed(s.states, func(int) any { return object{} })
		s.eachEmission(s.truth, func(i, _ int, e object) {
			lists := joint[s.states[i]].(object)
			for parameter, value := range e {
				list, _ := lists[parameter].([]any)
				lists[parameter] = append(list, value)
			}
		})
		s.truth["emission"], s.truth["family"], s.options["family"] = joint, s.families[0].name, s.families[0].name
	}},
	{"mixture", 0.5, func(s *scenario) bool { return s.has("gaussian") && s.has("joint") }, nil, func(s *scenario) {
		s.options["components"] = 2
		s.truth["emission"] = keyed(s.states, func(i int) any {
			narrow := child(s.truth["emission"], s.states[i]).(object)
			wide := with(narrow, object{"variance": slices.Repeat([]float64{6}, len(s.channels))})
			return object{"weights": []float64{0.7, 0.3}, "components": []any{narrow, wide}}
		})
	}},
	{"ends", 0.6, func(s *scenario) bool { return len(s.lengths) > 3 },
		[]string{"scored", "symmetric", "stop", "stationary", "clusters"}, addEnd},
}

func oneFamily(s *scenario) bool {
	first := s.families[0].name
	return first != "categorical" &&
		s.count(func(f family) bool { return f.name == first }) == len(s.channels)
}

func (s *scenario) transitions(from int) object {
	return child(s.truth["transition"], s.states[from]).(object)
}

// fitFeatures change the data once they are drawn, and the options that steer the fit.
var fitFeatures = []feature{
	{"missing", 0.25, always, []string{"scores"}, func(s *scenario) {
		for _, step := range slices.Concat(s.data.values...) {
			if c := s.IntN(len(s.channels)); s.chance(0.1) && !hasEnded(step) {
				step[c] = nil
			}
		}
	}},
	{"outage", 0.3, always, nil, func(s *scenario) {
		steps := s.data.values[0]
		length := s.IntN(len(steps)/2 + 1)
		for _, step := range steps[s.IntN(len(steps)-length):][:length] {
			clear(step[:len(s.channels)])
		}
	}},
	{"mirrored", 0.4, having("symmetric"), slices.Concat(kindsOfTime, []string{"lags"}), func(s *scenario) {
		// Time too is made symmetric: the first sequence pauses, and then runs backward.
		steps, pause := s.data.values[0], 1+2*s.IntN(500)
		nothing := slices.Repeat([][]any{make([]any, len(steps[0]))}, pause)
		path, rest := s.path[:len(steps)], s.path[len(steps):]
		s.data.values[0] = slices.Concat(steps, nothing, reversed(steps))
		s.path = slices.Concat(path, slices.Repeat(path[len(path)-1:], pause), reversed(path), rest)
		s.lengths[0] = len(s.data.values[0])
	}},
	{"covariance", 0.6, func(s *scenario) bool { return s.gaussians() > 1 }, []string{"regress_on", "lags"},
		func(s *scenario) { s.options["covariance"] = pick(s, "diag", "spherical", "full", "full", "tied") }},
	{"shared", 0.3, having("regress_on", "lags"), nil, func(s *scenario) {
		var choices []string
		if s.has("regress_on") {
			choices = append(choices, "x")
		}
		if s.has("lags") {
			choices = append(choices, "lags")
		}
		if s.count(takesLags) == len(s.channels) { // the same families can share a variance
			choices = append(choices, "variance")
		}
		s.options["shared"] = []string{pick(s, choices...)}
	}},
	{"smoothing", 0.5, always, nil, func(s *scenario) { s.options["smoothing"] = pick(s, 0.0, 0, 0.5) }},
	{"some labels", 0.1, always, nil, func(s *scenario) { s.label(0.2) }},
	{"all labels", 0.1, always, []string{"some labels"}, func(s *scenario) { s.label(1) }},
	{"init", 0.6, always, nil, func(s *scenario) {
		s.options["init"] = s.roughly(s.truth, pick(s, 0.01, 0.2, 1))
		delete(s.options, "states")
	}},
	{"a brief search", 0.9, always, []string{"init"}, func(s *scenario) { // a default one costs as much as all the checks
		s.options["restarts"], s.options["max_iter"] = 2, 100
	}},
	{"frozen parts", 0.35, having("init"), nil, func(s *scenario) {
		for _, part := range s.parts() {
			if s.chance(0.3) {
				s.freeze(part)
			}
		}
	}},
	{"frozen paths", 0.35, having("init"), nil, func(s *scenario) {
		for range 1 + s.IntN(3) {
			// Channels that come to covary become one emission, whose paths are others.
			if e := pick(s, s.estimates(s.truth)...); !e.ofEmission() || !s.has("covariance") || s.has("joint") {
				s.freeze(e.Path)
			}
		}
	}},
}

func reversed[T any](list []T) []T {
	list = slices.Clone(list)
	slices.Reverse(list)
	return list
}

func (s *scenario) label(share float64) {
	path := s.path
	for _, steps := range s.data.values {
		labels := make([]any, len(steps))
		for t := range labels {
			if s.chance(share) {
				labels[t] = path[t]
			}
		}
		s.data.labels, path = append(s.data.labels, labels), path[len(steps):]
	}
	delete(s.options, "states")
}

func (s *scenario) freeze(what string) { s.options["freeze"] = append(s.frozen(), what) }

func (s *scenario) frozen() []string {
	list, _ := s.options["freeze"].([]string)
	return list
}
