package modeltest

import (
	"encoding/json"
	"slices"
)

// functionsAgreeWithTheSteps asks the functions on whole sequences for what the step columns say of the same steps.
func functionsAgreeWithTheSteps(s *scenario) {
	data := s.data.opening()
	rows := s.steps(s.truth, data, "state", "probs", "filtered_probs", "predicted_probs")
	obs := convert[[][]json.RawMessage](data.obs())[0]
	column := func(name string) (values []any) {
		for _, row := range rows {
			values = append(values, row[name])
		}
		return values
	}
	agree := func(what string, want any, format string, args ...any) {
		got := s.mustDocument(`SELECT json_object('got', json((`+format+`)))`, args...)["got"]
		if d := difference(what, got, want, cancellation); d != "" {
			s.Errorf("from the function and from the steps, %s", d)
		}
	}
	best := s.mustDocument(`SELECT hmm_viterbi(%s, %s)`, s.truth, obs)
	if best["path"] == nil && rows[0]["state"] == nil {
		return // the opening is impossible, as an outage can make it
	}
	agree("the path", column("state"), `SELECT hmm_viterbi(%s, %s) -> 'path'`, s.truth, obs)
	agree("the runs", column("state"), `SELECT json_group_array(state) FROM (SELECT state FROM hmm_runs(%s, %s),
		json_each(%[2]s) WHERE key BETWEEN first_pos AND last_pos ORDER BY key)`, s.truth, obs)
	paths := 3
	if s.has("step") && s.has("durations") { // under which several are refused across a gap
		paths = 1
	}
	agree("the best path", best["log_prob"], `SELECT max(log_prob) FROM hmm_paths(%s, %s, %v)`, s.truth, obs, paths)
	agree("the posterior", column("probs"), `SELECT hmm_posterior(%s, %s) -> 'probs'`, s.truth, obs)
	agree("the trellis", column("probs"), `SELECT json_group_array(json(probs)) FROM (
		SELECT json_group_object(state, gamma) AS probs FROM hmm_trellis(%s, %s) GROUP BY pos ORDER BY pos)`, s.truth, obs)

	cut := s.IntN(len(obs))
	agree("the filter in two parts", rows[len(rows)-1]["filtered_probs"],
		`SELECT hmm_filter(%s, %s, hmm_filter(%[1]s, %[3]s)) -> 'probs'`, s.truth, obs[cut:], obs[:cut])
	if next := s.future(data, cut); next != nil {
		agree("the forecast", rows[cut]["predicted_probs"],
			`SELECT hmm_forecast(%s, %s, %v) -> '$[0].states'`, s.truth, obs[:cut], next)
	}
}

// future returns what a forecast needs to know of a step of the first sequence, or nil if some of that is missing.
func (s *scenario) future(d dataset, t int) any {
	inputs := d.values[0][t][len(s.channels):]
	var step any = keyed(s.inputs, func(i int) any { return inputs[i] })
	switch {
	case slices.Contains(inputs, nil):
		return nil
	case s.gap != nil && s.inputs != nil:
		step = object{"t": d.times[0][t], "value": step}
	case s.gap != nil:
		step = d.times[0][t]
	case s.inputs == nil:
		return 1
	}
	return []any{step}
}
