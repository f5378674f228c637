package modeltest

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
)

// A structure rules out some moves and starts of the true model. Many sequences are needed to show what is left.

func severalSequences(s *scenario) bool { return severalStates(s) && len(s.lengths) > 3 }

// leavesAMove reports whether clusters would leave one for any inputs to act on.
func leavesAMove(s *scenario) bool {
	return severalSequences(s) && (len(s.states) > 2 || !s.has("transition_on", "cycle"))
}

// keepMoves takes the other moves out of the true model. What they had goes to staying or, with durations, to the
// moves that are left.
func (s *scenario) keepMoves(allowed func(from, to int) bool) {
	for i, state := range s.states {
		lost := 0.0
		for j, next := range s.states {
			if i == j || allowed(i, j) {
				continue
			}
			lost += numberOrZero(s.truth, "transition."+state+"."+next)
			for _, key := range []string{"transition", "rates", "transition_coef", "cycle_coef"} {
				row, _ := at(s.truth, key+"."+state).(object)
				delete(row, next)
			}
		}
		switch row, _ := at(s.truth, "transition."+state).(object); {
		case row == nil:
		case !s.has("durations"):
			row[state] = number(row, state) + lost
		case len(row) == 0:
			row[state], s.truth["duration"].(object)[state] = 1.0, object{"mean": 1.0, "size": 1.0}
		default:
			for next := range row {
				row[next] = 1 / float64(len(row))
			}
		}
	}
}

func addMoves(s *scenario) {
	kind, last := pick(s, "forward", "next", "a ring"), len(s.states)-1
	allowed := func(from, to int) bool {
		return to == from+1 || kind == "forward" && to > from || kind == "a ring" && from == last && to == 0
	}
	if s.options["moves"] = kind; kind == "a ring" {
		s.options["moves"] = keyed(s.states, func(i int) any { return s.states[(i+1)%len(s.states)] })
	}
	s.keepMoves(allowed)
}

func startInFirst(s *scenario) {
	s.truth["start"], s.options["start"] = object{s.states[0]: 1.0}, "first"
}

// addClusters sets the first state apart. A fit from the true model keeps that, and clustersAreFound asks for it.
func addClusters(s *scenario) {
	s.truth["clusters"] = object{"x": s.states[:1], "y": s.states[1:]}
	s.keepMoves(func(from, to int) bool { return from > 0 && to > 0 })
	for i := 2; i < len(s.states) && s.has("start_on"); i++ {
		s.truth["start_coef"].(object)[s.states[i]] = child(s.truth["start_coef"], s.states[1])
	}
}

// isTiedInCluster reports whether a parameter can only move with those of other states.
func (s *scenario) isTiedInCluster(e estimate) bool {
	return e.is("start_coef") && (s.has("clusters") && len(s.states) > 2 || e.State == theEnd)
}

// isNeverLeft reports whether a parameter is the duration of a state that follows itself.
func (s *scenario) isNeverLeft(e estimate) bool {
	return e.is("duration_mean", "duration_size") && at(s.truth, "transition."+e.State+"."+e.State) != nil
}

// structureHolds looks for a start or a move that the true model rules out.
func structureHolds(s *scenario) {
	if s.has("clusters") && !s.has("init") {
		return
	}
	fitted := convert[[]string](s.fitted.model["states"])
	isAbsent := func(state string) bool { return !slices.Contains(fitted, state) }
	if isAbsent(s.states[0]) || s.options["moves"] == "next" && slices.ContainsFunc(s.states, isAbsent) {
		return // no label names some state, so another has its place
	}
	allowed := s.values(s.truth)
	for _, e := range s.estimates(s.fitted.model) {
		if e.State == theEnd && !s.has("first") {
			continue // a sequence may begin there
		}
		if e.is("start", "transition", "rates") && compared(allowed[e.identity()] == 0) {
			s.Errorf("%s is %v, but the structure rules it out", e.Path, e.Value)
		}
	}
}

// newSequencesArePossible runs each sequence backward, which goes against the moves, and joins all, which mixes the
// clusters.
func newSequencesArePossible(s *scenario) {
	if _, given := s.options["smoothing"]; given || s.has("init", "scored", "ends") {
		return
	}
	d := dataset{values: [][][]any{reversed(slices.Concat(s.data.values...))}, text: new(json.RawMessage)}
	if s.data.times != nil {
		d.times = [][]float64{make([]float64, len(s.path))}
		for t := range s.path {
			d.times[0][t] = float64(t)
		}
	}
	if got := s.logLikelihood(s.fitted.model, d); compared(!(got > -math.MaxFloat64)) {
		s.Errorf("the same steps in another order score %v", got)
	}
}

// clustersAreFound searches for the true clusters, which must do as well as a fit from the truth.
func clustersAreFound(s *scenario) {
	const behind = 5 // in log-likelihood, as on the scoreboard
	data, options := s.data.unlabeled(), without(s.options, "init", "freeze", "states", "restarts")
	options["max_iter"] = 100
	f := s.fit(data, with(options, object{"clusters": object{"x": 1, "y": len(s.states) - 1}}))
	fromTruth := s.fit(data, with(options, object{"init": s.truth}))
	if s.separated() && compared(f.LogLikelihood < fromTruth.LogLikelihood-behind) {
		s.Errorf("the search reaches %v, and a fit from the truth %v", f.LogLikelihood, fromTruth.LogLikelihood)
	}
	// By Bayes' rule, from the likelihood of the model that can only begin in one cluster.
	only := with(without(f.model, "fit", "start_coef"), object{"start": object{"x:0": 1}})
	one := data.part(func(i int) bool { return i == 0 })
	got := s.mustDocument(`SELECT hmm_prob(%s, %s -> 0)`, f.model, one.obs())
	want := numberOrZero(f.model, "start.x:0") * math.Exp(s.logLikelihood(only, one)-number(got, "log_prob"))
	if !s.has("start_on") && !near(number(got, "clusters.x"), want, amplifiedRounding) {
		s.Errorf("hmm_prob gives %v, but the first cluster has the probability %v", got, want)
	}
}

// observedChainIsTheLabelledOne puts the true states in the place of the channels. The chain must come out as it does
// with those as labels.
func observedChainIsTheLabelledOne(s *scenario) {
	d, path := dataset{times: s.data.times, text: new(json.RawMessage)}, s.path
	for _, steps := range s.data.values {
		var rows [][]any
		var labels []any
		for t, step := range steps {
			var state any = path[t]
			if t%7 == 3 {
				state = nil
			}
			rows, labels = append(rows, append([]any{state}, step[len(s.channels):]...)), append(labels, state)
		}
		d.values, d.labels, path = append(d.values, rows), append(d.labels, labels), path[len(steps):]
	}
	options := with(without(s.options, "init", "freeze", "family", "channels", "zero", "regress_on", "lags", "shared",
		"covariance", "components"), object{"states": s.states, "smoothing": 0, "max_iter": 60})
	observed, labelled := s.fit(d.unlabeled(), with(options, object{"observed": true})), s.fit(d, options)
	if observed.Converged && labelled.Converged &&
		!near(observed.LogLikelihood-labelled.LogLikelihood, 0, negligibleGain) {
		s.Errorf("observed, the chain scores %v, and labelled %v", observed.LogLikelihood, labelled.LogLikelihood)
	}
	if want := s.logLikelihood(observed.model, d); !near(observed.LogLikelihood, want, rounding) {
		s.Errorf("the report says %v, and the observed chain scores %v", observed.LogLikelihood, want)
	}
}

// unlabelledStateIsFound labels a few steps of all states but one.
func unlabelledStateIsFound(s *scenario) {
	if s.has("mirrored", "lags") {
		return // no chain drew the labels of a pause, and with lags one state can stand for two levels
	}
	hidden := pick(s, s.states...)
	s.options, s.data.labels = s.search(), nil
	s.label(0.3)
	for _, labels := range s.data.labels {
		for t := range labels {
			if labels[t] == hidden {
				labels[t] = nil
			}
		}
	}
	blind := s.fit(s.data.unlabeled(), s.search())
	if s.meanings(blind, s.data, clearly) == nil {
		return
	}
	got := s.meanings(s.fit(s.data, s.search()), s.data, mostly)
	if compared(slices.ContainsFunc(s.states, func(state string) bool { return got[state] != state })) {
		s.Errorf("without labels of %s, the states stand for %s", hidden, fmt.Sprint(got))
	}
}
