package modeltest

import (
	"math"
	"slices"
)

// Scores from elsewhere take the place of a scenario's channels. They are those of a true model, in which each state
// raises a normal value of its own.

var scoredFamilies = []string{"classifier", "scores"}

func useScores(s *scenario) {
	name := pick(s, scoredFamilies...)
	s.traits = []string{"scored", name}
	s.channels, s.families = s.states, slices.Repeat([]family{{name: name}}, len(s.states))
	s.options = object{"family": name, "channels": s.channels, "states": s.states}
	if s.truth = with(without(s.truth, "emission"), s.options); name == "classifier" {
		priors := [][]float64{2: {0.7, 0.3}, 3: {0.2, 0.5, 0.3}}[len(s.states)]
		s.truth["emission"] = keyed(s.states, func(i int) any { return object{"prior": priors[i]} })
	}
}

func (s *scenario) sampleScores() {
	truth, raised := s.truth, s.spacing/2
	s.truth = with(truth, object{"family": "gaussian", "emission": keyed(s.states, func(i int) any {
		means := make([]float64, len(s.states))
		means[i] = raised
		return object{"mean": means, "variance": slices.Repeat([]float64{1}, len(means))}
	})})
	s.sample()
	s.truth = truth
	shared := pick(s, 0.0, -1e3) // a term that no state gains by
	for _, step := range slices.Concat(s.data.values...) {
		odds, total := make([]float64, len(s.states)), 0.0
		for i, state := range s.states {
			score := raised * step[i].(float64)
			step[i], odds[i] = score+shared, math.Exp(score)*numberOrZero(truth, "emission."+state+".prior")
			total += odds[i]
		}
		for i := 0; i < len(odds) && s.has("classifier"); i++ {
			step[i] = odds[i] / total
		}
	}
}

// onlyRatiosOfScoresMatter restates either family as log-likelihoods that are all far lower.
func onlyRatiosOfScoresMatter(s *scenario) {
	const leastProbability, lower = 1e-12, 1e5
	data := s.data.unlabeled()
	for i, state := range s.states {
		data = data.mapped(i, func(x float64) float64 {
			if s.has("classifier") {
				x = math.Log(max(x, leastProbability) / number(s.fitted.model, "emission."+state+".prior"))
			}
			return x - lower
		})
	}
	twin := with(without(s.fitted.model, "emission", "fit"), object{"family": "scores"})
	seen := slices.DeleteFunc(slices.Concat(data.values...), func(step []any) bool { return step[0] == nil })
	got := s.logLikelihood(twin, data) + lower*float64(len(seen))
	if !near(got, s.fitted.LogLikelihood, amplifiedRounding) {
		s.Errorf("the fit scores %v, and as log-likelihoods %v", s.fitted.LogLikelihood, got)
	}
}
