package modeltest

import (
	"math"
	"slices"
)

// infinite is how a document writes a df or a size without bound.
const infinite = 1e308

// equivalents rewrite the true model as another one with the same distribution.
var equivalents = []struct {
	name    string
	applies func(*scenario) bool
	rewrite func(s *scenario, model object)
}{
	{"a Student with infinite df", lone("gaussian"), recast("gaussian", "student", func(e object) object {
		return with(without(e, "mean", "variance"),
			object{"location": e["mean"], "scale": math.Sqrt(number(e, "variance")), "df": infinite})
	})},
	{"a negbin of infinite size", lone("poisson"), recast("poisson", "negbin", func(e object) object {
		return with(without(e, "rate"), object{"mean": e["rate"], "size": infinite})
	})},
	{"a mixture of one", func(s *scenario) bool { return lone("gaussian")(s) && !s.has("regress_on", "lags") },
		recast("gaussian", "gaussian", func(e object) object {
			return object{"weights": []any{1}, "components": []any{e}}
		})},
	{"no mass at zero", lone("gamma"), recast("gamma", "gamma", func(e object) object {
		return with(object{"zero": 0}, e)
	})},
	{"slopes of 0", func(s *scenario) bool { // which make a step without its input missing
		return lone("gaussian")(s) && s.inputs != nil && !s.has("mirrored")
	},
		func(s *scenario, model object) {
			level := object{"coef": object{s.inputs[0]: 0}}
			recast("gaussian", "gaussian", func(e object) object { return with(level, e) })(s, model)
		}},
	{"a diagonal covariance", func(s *scenario) bool { return s.has("joint") && s.has("gaussian") && !s.has("mixture") },
		func(s *scenario, model object) {
			for _, state := range s.states {
				e := child(model["emission"], state).(object)
				matrix := make([][]any, len(s.channels))
				for c, variance := range e["variance"].([]any) {
					matrix[c] = slices.Repeat([]any{0}, len(matrix))
					matrix[c][c] = variance
				}
				e["covariance"] = matrix
				delete(e, "variance")
			}
		}},
	{"durations of size 1", func(s *scenario) bool {
		// A symmetric forecast has ties, and rounding decides on which side of a jump a count's p_value falls.
		return severalStatesAndShort(s) && !s.has(kindsOfTime...) && !s.has("stop", "symmetric", "ends")
	}, func(s *scenario, model object) {
		leave := func(i int) float64 { return 1 - number(s.transitions(i), s.states[i]) }
		model["first_stay"] = pick(s, "fresh", "ongoing") // a geometric stay has no age
		isLeft := func(i int) bool { return len(s.transitions(i)) > 1 }
		model["duration"] = keyed(s.states, func(i int) any {
			if !isLeft(i) {
				return object{"mean": 1, "size": 1}
			}
			return object{"mean": 1 / leave(i), "size": 1}
		})
		model["transition"] = keyed(s.states, func(i int) any {
			if !isLeft(i) {
				return s.transitions(i)
			}
			row := keyed(s.states, func(j int) any { return numberOrZero(s.transitions(i), s.states[j]) / leave(i) })
			return without(row, s.states[i])
		})
	}},
}

// lone asks for a channel of a family that has an emission to itself.
func lone(name string) func(*scenario) bool {
	return func(s *scenario) bool { return s.has(name) && !s.has("joint", "vector", "mixture") }
}

// recast rewrites each emission of one family.
func recast(from, to string, rewrite func(object) object) func(*scenario, object) {
	return func(s *scenario, model object) {
		emissions := keyed(s.states, func(int) any { return object{} })
		names := make([]string, len(s.channels))
		s.eachEmission(model, func(i, c int, e object) {
			if names[c] = s.families[c].name; names[c] == from {
				names[c], e = to, rewrite(e)
			}
			emissions[s.states[i]].(object)[s.channels[c]] = e
		})
		model["family"], model["emission"] = names, emissions
	}
}

func equivalentModelsAgree(s *scenario) {
	// The columns that name a state are left to their probabilities, since rounding decides a tie.
	columns := []string{"probs", "filtered_probs", "predicted_probs", "expected", "surprise", "p_value", "residual"}
	var want []object
	for _, e := range equivalents {
		if !e.applies(s) {
			continue
		}
		if want == nil {
			want = s.steps(s.truth, s.data.opening(), columns...)
		}
		model := clone(s.written)
		e.rewrite(s, model)
		for t, row := range s.steps(model, s.data.opening(), columns...) {
			if d := difference("", want[t], row, amplifiedRounding); d != "" {
				s.Errorf("as drawn and as %s, at step %d %s", e.name, t, d)
				break
			}
		}
	}
}
