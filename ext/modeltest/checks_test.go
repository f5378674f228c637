package modeltest

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

var checks = []struct {
	name    string
	applies func(*scenario) bool
	run     func(*scenario)
}{
	{"repeats", always, fitRepeats},
	{"saves", always, modelSurvivesSaving},
	{"report", always, reportHasTheModelsLikelihood},
	{"ascent", always, objectiveNeverFalls},
	{"optimum", unlabeled, convergedFitCannotBeImproved},
	{"frozen", having("frozen parts", "frozen paths"), frozenValuesStay},
	{"shared", func(s *scenario) bool { return s.has("shared") && !s.has("frozen parts", "frozen paths") },
		sharedSlopesAreEqual},
	{"learned", func(s *scenario) bool { return s.has("init") && s.ample() }, freeValuesAreLearned},
	{"freezing", (*scenario).ample, eachPartFreezesAlone},
	{"update", unlabeled, updateIsOneIteration},
	{"options", (*scenario).ample, optionsActOrAreRefused},
	{"covary", endsInGaussians, gaussianChannelsCovary},
	{"start", unlabeled, startIsDrawnTowardTheShares},
	{"restraint", func(s *scenario) bool { return s.ample() && s.hasOdds() }, onlySteepOddsAreRestrained},
	{"observed", unlabeled, observedSharesAreThoseOfTheDecoding},
	{"glitch", (*scenario).showsGlitches, glitchIsAMissingValue},
	{"choice", func(s *scenario) bool { return s.ample() && !s.long() && !s.has("init") }, chosenFormIsTheBest},
	{"scores", func(s *scenario) bool { return s.has("scored") && !s.has("missing") }, onlyRatiosOfScoresMatter},
	{"blocks", func(s *scenario) bool { return len(s.path) > 20 && !s.has("mirrored") || s.ample() },
		foldsAddUpToTheWhole},
	{"folds", (*scenario).ample, foldsAreFitsToTheRest},
	{"gaps", having("step"), gapsEqualMissingRows},
	{"at", func(s *scenario) bool { return s.inputs != nil }, fixedInputsActAsConstantOnes},
	{"structure", having("moves", "first", "clusters"), structureHolds},
	{"ends", having("ends"), endsAreSeen},
	{"possible", func(s *scenario) bool { return !s.long() }, newSequencesArePossible},
	{"clusters", having("clusters"), clustersAreFound},
	{"seen", func(s *scenario) bool { return s.ample() && !s.long() && !s.has("scored") }, observedChainIsTheLabelledOne},
	{"surplus", func(s *scenario) bool { return s.separated() && severalStates(s) }, unlabelledStateIsFound},
	{"equivalents", always, equivalentModelsAgree},
	{"functions", always, functionsAgreeWithTheSteps},
	{"ranges", always, stepColumnsKeepTheirRanges},
	{"intervals", func(s *scenario) bool { return !s.has("stop", "mirrored", "ends", "scored") },
		intervalsCoverTheirShare},
	{"calibration", func(s *scenario) bool { return !s.has("stop", "mirrored") }, pValuesAreCalibrated},
	{"units", (*scenario).ample, iterationsIgnoreUnits},
	{"shards", (*scenario).ample, updateIgnoresUnits},
	{"pinned", hasOwnLines, frozenInterceptBindsOnlyItsLine},
	{"steep", canBeSteep, steepStateMayLieFarOut},
	{"errors", (*scenario).separated, standardErrorsIgnoreUnits},
	{"names", (*scenario).separated, searchAndNamesIgnoreUnits},
	{"align", func(s *scenario) bool { return s.separated() && severalStates(s) }, alignedStatesKeepTheirNames},
}

func unlabeled(s *scenario) bool { return s.data.labels == nil }

const (
	exactly = 0
	// rounding allows for one sum of some thousands of terms, taken in two orders.
	rounding = 1e-9
	// cancellation allows for the densities of very narrow states, which are differences of terms near 1e9.
	cancellation = 1e-7
	// amplifiedRounding allows for rounding once Newton steps and inner iterations have worked on it.
	amplifiedRounding = 1e-5
	// negligibleGain is a log-likelihood that no inference would notice: a third of a standard error in one parameter.
	negligibleGain = 0.05
)

// refusals are the reasons that the manual gives for not fitting a scenario.
var refusals = []struct {
	message string
	applies func(*scenario) bool
}{
	{"needs two states", func(s *scenario) bool { return s.has("durations") && !unlabeled(s) && !s.ample() }},
	{"no observations", func(s *scenario) bool { return s.has("lags", "missing", "outage") && len(s.path) < 20 }},
	{"at least one label", func(s *scenario) bool { return s.has("some labels") && !s.ample() }},
	{"cannot be frozen one by one", having("covariance", "shared")},
	{"side by side", (*scenario).gaussiansApart},
	{"stationary", func(s *scenario) bool { // a start cannot both be frozen and follow the transitions
		return s.has("stationary") && strings.Contains(strings.Join(s.frozen(), " "), "start")
	}},
}

func (s *scenario) fitOrRefuse() (fitted bool) {
	var err error
	if s.fitted, err = s.tryFit(s.data, s.options); err == nil {
		return true
	}
	for _, r := range refusals {
		if strings.Contains(err.Error(), r.message) && r.applies(s) {
			return false
		}
	}
	s.Errorf("refused for no reason that the manual gives, with %q frozen: %v", s.frozen(), err)
	return false
}

// from returns the scenario's options for a fit that starts from a model.
func (s *scenario) from(model object) object {
	return with(without(s.options, "states", "restarts"), object{"init": without(model, "fit")})
}

// iterate runs so many plain updates.
func (s *scenario) iterate(model object, updates int) fit {
	s.Helper()
	return s.fit(s.data, with(s.from(model), object{"tol": 0, "max_iter": updates}))
}

// initial returns a model that is not yet fitted, but already has the form and the constraints of the options.
func (s *scenario) initial() fit {
	s.Helper()
	return s.fit(s.data, with(s.options, object{"tol": 0, "max_iter": 1, "restarts": 1}))
}

func (s *scenario) objective(f fit) float64 {
	score := f.LogLikelihood
	if s.data.labels != nil {
		score = f.History[len(f.History)-1]
	}
	return score + s.prior(f.model)
}

// score is the objective of a model on the unlabelled data.
func (s *scenario) score(model object) float64 {
	return s.logLikelihood(model, s.data) + s.prior(model)
}

func fitRepeats(s *scenario) {
	if d := difference("$", s.fitted.model, s.fit(s.data, s.options).model, exactly); d != "" {
		s.Errorf("in two runs, %s", d)
	}
}

func modelSurvivesSaving(s *scenario) {
	s.mustDocument(`SELECT json_object('schema', hmm_init())`)
	s.must(s.query(new([]string), `INSERT INTO hmm_save (name, model) VALUES ('m', %s)`, s.fitted.model))
	if d := difference("$", s.fitted.model, s.mustDocument(`SELECT hmm_model('m')`), exactly); d != "" {
		s.Errorf("before and after saving, %s", d)
	}
}

func reportHasTheModelsLikelihood(s *scenario) {
	// A fitted model is never quite symmetric, so the true one is scored too, with nothing left to learn.
	everything := []string{"start", "transition", "emission"}
	held := s.fit(s.data.unlabeled(), object{"init": s.truth, "max_iter": 1, "freeze": everything})
	for _, f := range []fit{s.fitted, held} {
		if want := s.logLikelihood(f.model, s.data); !near(f.LogLikelihood, want, rounding) {
			s.Errorf("the report says %v, and the model scores %v", f.LogLikelihood, want)
		}
	}
}

func objectiveNeverFalls(s *scenario) {
	f := s.initial()
	if f.model["rare_words"] != nil {
		return // which is added after EM, and changes the objective
	}
	before := s.objective(f)
	for update := range 3 {
		f = s.iterate(f.model, 1)
		after := s.objective(f)
		if compared(after < before) && !near(after, before, cancellation) {
			s.Fatalf("update %d takes the objective from %v to %v", update+2, before, after)
		}
		before = after
	}
	if h := s.fitted.History; s.options["smoothing"] == 0.0 && !s.has("some labels") { // then it is the objective
		slack := s.roundingOfDensities(s.fitted)
		for i := 1; i < len(h); i++ {
			if h[i] < h[i-1]-slack && !near(h[i], h[i-1], cancellation) {
				s.Fatalf("the history falls from %v to %v at %d", h[i-1], h[i], i)
			}
		}
	}
}

// roundingOfDensities returns that of a log-likelihood whose terms cancel, as those of a very precise beta do.
func (s *scenario) roundingOfDensities(f fit) (slack float64) {
	const perPrecision = 1e-13
	for _, e := range s.estimates(f.model) {
		if e.is("precision") {
			slack = max(slack, perPrecision*e.Value)
		}
	}
	return slack
}

func convergedFitCannotBeImproved(s *scenario) {
	const smallStep, furtherUpdates = 0.02, 5
	f := s.fitted
	if !f.Converged {
		if !f.warns("not_converged") && !f.warns("stalled") && !f.warns("at_bound") {
			s.Error("the fit has not converged, and no warning says why")
		}
		return
	}
	if f.warns("stalled") {
		s.Error("the fit has both stalled and converged")
	}
	if f.model["backoff"] == true {
		return // the symbols that it has dropped would count as unknown in a refit
	}
	if f.warns("unused_state") || slices.Contains(f.ObservedShare, 0) {
		return // such a state can come back from 1e-20 by gains far below tol
	}
	if _, given := s.options["smoothing"]; !given { // the start has then been drawn away from the optimum
		if f = s.fit(s.data, with(s.options, object{"smoothing": defaultSmoothing})); !f.Converged {
			return
		}
	}
	best, all := s.objective(f), s.estimates(f.model)
	if s.frozen() != nil && difference("", f.model["center"], child(s.options["init"], "center"), exactly) != "" {
		return // a refit would freeze the intercepts at the new center, which is another constraint
	}
	neverSeen := func(e estimate) bool { return e.is("transition", "rates") && e.Value > 0 && e.Value < 1e-6 }
	if s.has("transition_on", "cycle") && slices.ContainsFunc(all, neverSeen) {
		return // such a move is not smoothed, and on its plateau a slope can drift until it picks out one step
	}
	if !s.ample() && s.someStateOnlyComesLast(f.model) {
		return // it is then made to stay, which is not the optimum
	}
	if gain := s.objective(s.iterate(f.model, furtherUpdates)) - best; compared(gain > negligibleGain) {
		s.Fatalf("with %q frozen, the fit has converged, but further updates gain %v", s.frozen(), gain)
	}
	if !s.ample() || f.warns("variance_at_floor") || f.warns("few_observations") {
		return // the optimum is then at a bound
	}
	for range 4 {
		e := pick(s, all...)
		for _, by := range []float64{-smallStep, smallStep} {
			if model := clone(without(f.model, "fit")); s.isFree(e, all) {
				s.nudge(model, e, all, by)
				if gain := s.score(model) - best; compared(gain > negligibleGain) {
					s.Fatalf("with %q frozen, the fit has converged, but %s = %v in place of %v gains %v",
						s.frozen(), e.Path, number(model, e.Path), e.Value, gain)
				}
			}
		}
	}
}

func (s *scenario) someStateOnlyComesLast(model object) bool {
	const hardlyAny = 0.3 // of a step
	departures := map[string]float64{}
	rows := s.steps(model, s.data, "pos", "probs")
	for t, row := range rows[1:] {
		for _, state := range s.states {
			if number(row, "pos") > number(rows[t], "pos") {
				departures[state] += numberOrZero(rows[t], "probs."+state)
			}
		}
	}
	return slices.ContainsFunc(s.states, func(state string) bool { return departures[state] < hardlyAny })
}

// values returns a model's parameters by what they are, since a fit may give its document another form.
func (s *scenario) values(model object) map[string]float64 {
	values := map[string]float64{}
	for _, e := range s.estimates(model) {
		values[e.identity()] = e.Value
	}
	return values
}

func (e estimate) identity() string {
	if e.is("covariance") && e.Channel == e.Other {
		e.Parameter, e.Other = "variance", ""
	}
	_, component, _ := strings.Cut(e.Path, "s[") // of components or weights
	return strings.Join([]string{e.State, e.Parameter, e.Channel, e.Other, e.detail(),
		component[:min(1, len(component))]}, " ")
}

func frozenValuesStay(s *scenario) {
	const rescaling = 1e-14 // of probabilities, to sum to 1
	init := s.options["init"].(object)
	after, moved := s.valuesAt(s.fitted.model, init["center"])
	tolerance := rescaling
	if moved {
		tolerance = rounding
	}
	for _, e := range s.estimates(init) {
		if s.isFrozen(e) && !near(after[e.identity()], e.Value, tolerance) {
			s.Fatalf("with %q frozen, %s moves from %v to %v", s.frozen(), e.Path, e.Value, after[e.identity()])
		}
	}
}

func freeValuesAreLearned(s *scenario) {
	after, all := s.values(s.fitted.model), s.estimates(s.options["init"].(object))
	moved := map[string]bool{} // in any state, since the data may never reach some
	for _, e := range all {
		if s.isFree(e, all) && e.Value != 1 {
			moved[e.Parameter] = moved[e.Parameter] || after[e.identity()] != e.Value
		}
	}
	starved := s.fitted.warns("few_observations") || s.fitted.warns("unused_state") // one step gives no slope
	for parameter := range moved {
		if !compared(moved[parameter]) && !starved && s.dataShow(parameter) {
			s.Errorf("with %q frozen, no %s moves", s.frozen(), parameter)
		}
	}
}

// dataShow reports whether the likelihood depends on a free parameter, as it does not on the start of a chain that has
// forgotten it by the first value, or on the deviation of a state that has only zeros.
func (s *scenario) dataShow(parameter string) bool {
	all := s.estimates(s.fitted.model)
	return !unlabeled(s) || slices.ContainsFunc(all, func(e estimate) bool {
		if !e.is(parameter) || !s.isFree(e, all) {
			return false
		}
		model := clone(without(s.fitted.model, "fit"))
		s.nudge(model, e, all, 1)
		return !near(s.logLikelihood(model, s.data), s.fitted.LogLikelihood, rounding)
	})
}

// eachPartFreezesAlone holds one part, or a few numbers, of a poor guess, and repeats the checks on freezing.
func eachPartFreezesAlone(s *scenario) {
	const updates = 8
	options, all := s.from(s.roughly(s.truth, 1)), s.estimates(s.truth)
	if s.has("covariance") && !s.has("joint") { // channels that come to covary become one emission, with other paths
		all = slices.DeleteFunc(all, estimate.ofEmission)
	}
	lists := [][]string{{pick(s, all...).Path}, {pick(s, all...).Path, pick(s, all...).Path, pick(s, all...).Path}}
	for _, part := range s.parts() {
		lists = append(lists, []string{part})
	}
	for _, list := range lists {
		s.options = with(options, object{"freeze": list, "max_iter": updates})
		if s.chance(0.5) && s.fitOrRefuse() {
			frozenValuesStay(s)
			freeValuesAreLearned(s)
			if unlabeled(s) {
				convergedFitCannotBeImproved(s)
			}
		}
	}
}

func updateIsOneIteration(s *scenario) {
	start := s.roughly(s.truth, 0.2)
	if s.has("covariance") {
		start = s.initial().model // hmm_update learns covariances only for a model that has them
	}
	updated, iterated := s.update(start, s.data, s.options), s.iterate(start, 1)
	d := difference("$", without(updated, "fit"), without(iterated.model, "fit"), amplifiedRounding)
	if s.has("transition_on", "cycle", "regress_on", "lags") && !s.ample() {
		if iterated.warns("variance_at_floor") || iterated.warns("few_observations") ||
			slices.Contains(iterated.ObservedShare, 0) {
			return // a line passes through all its points, or has none, and the likelihood magnifies its last digits
		}
		// Rounding decides the slopes of a state that has about one step, so only the likelihood must agree.
		d = difference("the gain", s.logLikelihood(updated, s.data)-iterated.LogLikelihood, 0.0, negligibleGain)
	}
	if part := s.onRidge(iterated, d); part != "" {
		d = cmp.Or(difference("$", without(updated, "fit", part), without(iterated.model, "fit", part), amplifiedRounding),
			difference("the likelihood", s.logLikelihood(updated, s.data), iterated.LogLikelihood, amplifiedRounding))
	}
	if d == "" {
		return
	}
	if s.score(updated) < s.score(start) { // a fit shortens a Newton step that overshoots, and changes nothing else
		newton := append(s.keysOfNewtonSteps(), "fit")
		d = difference("$", without(updated, newton...), without(iterated.model, newton...), amplifiedRounding)
	}
	if d != "" {
		s.Errorf("after hmm_update and after one iteration, %s", d)
	}
}

// keysOfNewtonSteps returns the parts of the model whose update has no closed form.
func (s *scenario) keysOfNewtonSteps() (keys []string) {
	for _, part := range []struct{ traits, keys []string }{
		{[]string{"student", "negbin", "regress_on", "lags"}, []string{"emission"}},
		{[]string{"transition_on", "cycle"}, []string{"transition", "rates", "transition_coef", "cycle_coef"}},
		{[]string{"start_on"}, []string{"start", "start_coef"}},
		{[]string{"durations"}, []string{"duration"}},
	} {
		if s.has(part.traits...) {
			keys = append(keys, part.keys...)
		}
	}
	return keys
}

// onRidge returns the part of a model that has a difference, if it lies on a ridge where rounding stops the ascent.
// Stays of about one step do, and those of far more than a sequence has. So does a stationary start that is a ratio
// of vanishing moves.
func (s *scenario) onRidge(f fit, difference string) string {
	const vanishing = 1e-8
	if stays, ok := strings.CutPrefix(difference, "$.duration."); ok && !s.showsStays(f, stays[:1]) {
		return "duration"
	}
	if strings.HasPrefix(difference, "$.start.") && s.has("stationary") && slices.ContainsFunc(s.estimates(f.model),
		func(e estimate) bool { return e.is("transition", "rates") && e.Value < vanishing }) {
		return "start"
	}
	return ""
}

func stepColumnsKeepTheirRanges(s *scenario) {
	const largestResidual = 37
	data := s.data.opening()
	if c := s.IntN(len(s.channels)); s.families[c].scales || s.families[c].link == multiplies {
		data = data.mapped(c, func(x float64) float64 { return x * pick(s, 1.0, 1, 1, 1, 10, 1e4) }) // glitches
	}
	for t, row := range s.steps(s.truth, data, "p_value", "residual") {
		if p, given := row["p_value"].(float64); given && compared(p < 0 || p > 1) {
			s.Fatalf("step %d has the p_value %v", t, p)
		}
		for _, channel := range append([]string{""}, s.channels...) {
			if r, given := at(row, "residual."+channel).(float64); given && compared(math.Abs(r) > largestResidual) {
				s.Fatalf("step %d has the residual %v", t, r)
			}
		}
	}
}

func pValuesAreCalibrated(s *scenario) {
	const alpha, noiseMargin = 0.4, 5 // in standard deviations, which chance exceeds once in millions
	rows := slices.DeleteFunc(s.steps(s.truth, s.data, "p_value"), func(row object) bool { return row["p_value"] == nil })
	n := len(rows)
	small := slices.DeleteFunc(rows, func(row object) bool { return number(row, "p_value") > alpha })
	share := float64(len(small)) / float64(n)
	least := 0.0
	switch {
	case s.has("zero"), s.count(func(f family) bool { return !f.continuous }) > 0: // it then jumps, by any amount
	case len(s.channels) == 1:
		least = alpha
	case s.has("a diffuse state"): // which overlaps all the others, and may lend each step its own p-value
		least = alpha / float64(2*len(s.states))
	default: // states that overlap take some
		least = alpha / 2
	}
	slack := noiseMargin * math.Sqrt(alpha*(1-alpha)/float64(n))
	if n > 0 && compared(share > alpha+slack || share < least-slack) {
		s.Errorf("of %d steps from the model itself, a share of %.3f have a p_value of at most %v", n, share, alpha)
	}
}
