package modeltest

import (
	"encoding/json"
	"math"
	"slices"
)

// theEnd is a state of the true model, but none of the scenario's states, which all emit.
const theEnd = "z"

// addEnd gives each state a risk of its own, by which about half of the sequences end.
func addEnd(s *scenario) {
	s.truth["ends"], s.options["ends"] = []string{theEnd}, []string{theEnd}
	s.truth["states"] = append(slices.Clone(s.states), theEnd)
	for i, state := range s.states {
		risk := (0.3 + 0.6*s.Float64()) / float64(s.lengths[0])
		if s.options["moves"] == "next" && i < len(s.states)-1 {
			continue
		}
		if s.has("continuous") {
			child(s.truth["rates"], state).(object)[theEnd] = risk
			continue
		}
		row := s.transitions(i)
		if s.has("durations") && row[state] != nil { // it was never left
			clear(row)
			risk, s.truth["duration"].(object)[state] = 1, object{"mean": 1 / risk, "size": 4}
		}
		for next := range row {
			row[next] = number(row, next) * (1 - risk)
		}
		row[theEnd] = risk
	}
	if named, ok := s.options["moves"].(object); ok {
		s.options["moves"] = keyed(s.states, func(i int) any { return []any{named[s.states[i]], theEnd} })
	}
}

func hasEnded(step []any) bool { return step[0] == theEnd }

// entries counts the sequences that end.
func (s *scenario) entries() (n float64) {
	for _, step := range slices.Concat(s.data.values...) {
		if hasEnded(step) {
			n++
		}
	}
	return n
}

// endsAreSeen checks that a step is in the end exactly where its value says so, and that repeats score nothing.
func endsAreSeen(s *scenario) {
	steps := slices.Concat(s.data.values...)
	for t, row := range s.steps(s.fitted.model, s.data, "probs") {
		p := numberOrZero(row, "probs."+theEnd)
		if compared(math.Abs(p-0.5) < 0.5-rounding || p > 0.5 != hasEnded(steps[t])) {
			s.Fatalf("step %d is %v, and is in the end with a probability of %v", t, steps[t], p)
		}
	}
	longer := dataset{values: slices.Clone(s.data.values), times: slices.Clone(s.data.times), text: new(json.RawMessage)}
	for i, steps := range longer.values {
		if last := len(steps) - 1; hasEnded(steps[last]) {
			if longer.values[i] = append(slices.Clip(steps), steps[last]); longer.times != nil {
				longer.times[i] = append(slices.Clip(longer.times[i]), longer.times[i][last]+3)
			}
		}
	}
	if got := s.logLikelihood(s.fitted.model, longer); !near(got, s.fitted.LogLikelihood, rounding) {
		s.Errorf("with each end repeated, the rows score %v in place of %v", got, s.fitted.LogLikelihood)
	}
}
