package modeltest

import (
	"maps"
	"math"
	"slices"
)

const (
	// unitRounding allows for the digits that a shift takes from the data, as a few updates amplify them.
	unitRounding = 1e-4
	// differencing allows for standard errors being found by finite differences.
	differencing = 0.03
)

// flat returns the true model with its slopes at 0, so that no shift makes its intercepts too large to write.
func (s *scenario) flat() object {
	model := clone(s.truth)
	for _, e := range s.estimates(model) {
		if e.isSlope() {
			set(model, e, 0)
		}
	}
	return model
}

// changed returns a flat model in the new units.
func (s *scenario) changed(c change, flat object) object {
	model := with(clone(flat), c.options)
	for _, e := range s.estimates(flat) {
		scale, shift := c.parameter(e)
		set(model, e, scale*e.Value+shift)
	}
	return model
}

// inBothUnits fits from the flat model, and calls compare with the two fits of each change.
func (s *scenario) inBothUnits(more object, compare func(c change, plain, changed fit)) {
	changes := s.changes()
	if changes == nil {
		return
	}
	flat := s.flat()
	options := with(without(s.from(flat), "freeze"), more)
	plain := s.fit(s.data, options)
	for _, c := range changes {
		changed, err := s.tryFit(c.data, with(with(options, c.options), object{"init": s.changed(c, flat)}))
		if err != nil {
			s.Errorf("with %s: %v", c.name, err)
			continue
		}
		compare(c, plain, changed)
	}
}

// restored returns the estimates of a fit to changed data in the original units, by path, but for the intercepts.
func (s *scenario) restored(c change, f fit) map[string]estimate {
	estimates := map[string]estimate{}
	for _, e := range s.estimates(f.model) {
		if scale, shift := c.parameter(e); !c.intercept(e) {
			e.Value, e.StdError = (e.Value-shift)/scale, e.StdError/scale
			estimates[e.Path] = e
		}
	}
	return estimates
}

func updateIgnoresUnits(s *scenario) {
	flat, options := s.flat(), without(s.options, "freeze", "covariance")
	want := s.logLikelihood(s.update(flat, s.data, options), s.data)
	for _, c := range s.changes() {
		got := s.logLikelihood(s.update(s.changed(c, flat), c.data, options), c.data) + c.logJacobian
		if !near(got, want, unitRounding) {
			s.Errorf("with %s, hmm_update reaches %v in place of %v", c.name, got, want)
		}
	}
}

// showsStays reports whether a state's stays have a shape in the data, as those of one step or beyond all rows do not.
func (s *scenario) showsStays(f fit, state string) bool {
	const aboutOne = 1.01
	mean := number(f.model, "duration."+state+".mean")
	return mean > aboutOne && mean < float64(slices.Max(s.lengths))
}

func iterationsIgnoreUnits(s *scenario) {
	if s.has("step") && s.has("symmetric") && !s.has("durations") && number(s.truth, "transition.a.a") < 0.6 {
		return // the powers of such a chain settle within a gap, and rounding decides at which, and so the size of an update
	}
	s.inBothUnits(object{"tol": 0, "max_iter": 4}, func(c change, plain, changed fit) {
		got := changed.LogLikelihood + c.logJacobian
		if !near(got, plain.LogLikelihood, unitRounding) {
			s.Fatalf("with %s, the log-likelihood comes to %v in place of %v", c.name, got, plain.LogLikelihood)
		}
		restored := s.restored(c, changed)
		for _, want := range s.estimates(plain.model) {
			got, ok := restored[want.Path]
			if want.is("duration_mean", "duration_size") && !s.showsStays(plain, want.State) {
				continue
			}
			if want.is("df", "size", "duration_size") { // the likelihood is flat as these go to infinity
				got.Value, want.Value = 1/got.Value, 1/want.Value
			}
			tolerance := unitRounding
			if want.is("start") && s.has("stationary") { // a ratio of moves, which may all be near 0
				tolerance *= 10
			}
			if ok && !near(got.Value, want.Value, tolerance) {
				s.Fatalf("with %s, %s comes to %v in place of %v", c.name, want.Path, got.Value, want.Value)
			}
		}
		want := s.steps(plain.model, s.data.opening(), "probs", "residual")
		for t, row := range s.steps(changed.model, c.data.opening(), "probs", "residual") {
			if d := difference("", want[t], row, 10*unitRounding); d != "" {
				s.Fatalf("without and with %s, at step %d %s", c.name, t, d)
			}
		}
	})
}

func standardErrorsIgnoreUnits(s *scenario) {
	s.inBothUnits(object{"std_errors": true, "max_iter": 50}, func(c change, plain, changed fit) {
		restored := s.restored(c, changed)
		for _, want := range s.estimates(plain.model) {
			got, ok := restored[want.Path]
			if ok && plain.Converged && s.wellDetermined(want) && !near(got.StdError/want.StdError, 1, differencing) {
				s.Fatalf("with %s, the error of %s comes to %v in place of %v", c.name, want.Path, got.StdError, want.StdError)
			}
		}
	})
}

// wellDetermined reports whether the likelihood is curved enough in a parameter for its error to have stable digits.
func (s *scenario) wellDetermined(e estimate) bool {
	if e.is("start") && s.has("stationary") {
		return false // its error is made of all those of the transitions, the poor ones too
	}
	if e.isSlope() || e.isCentre() {
		return e.StdError > 0 && e.StdError < 1
	}
	return e.StdError > 0 && e.StdError < min(e.Value, math.Abs(1-e.Value))/2
}

// search returns the options of a fit that finds its own states, and names them in order.
func (s *scenario) search() object {
	const restarts, updates = 4, 30 // separated states need no more
	options := object{"states": s.states, "restarts": restarts, "max_iter": updates}
	return with(without(s.options, "init", "freeze"), options)
}

// The shares of a state's steps that must be those of one true state: for a fit to serve as a reference, and for
// another to agree with it. Between them lies room for the few steps that two fits of one optimum decode otherwise.
const clearly, mostly = 0.8, 0.65

// meanings returns the true state that each state of a fit stands for, or nil if the fit has not found them all.
func (s *scenario) meanings(f fit, d dataset, share float64) map[string]string {
	together, steps := map[[2]string]float64{}, map[string]float64{}
	values := slices.Concat(s.data.values...)
	for t, state := range s.decode(f.model, d) {
		if !slices.Contains(values[t], nil) && !hasEnded(values[t]) {
			together[[2]string{state, s.path[t]}]++
			steps[state]++
		}
	}
	meanings, found := map[string]string{}, map[string]bool{}
	for pair, n := range together {
		if n > share*steps[pair[0]] {
			meanings[pair[0]], found[pair[1]] = pair[1], true
		}
	}
	if len(found) < len(s.states) {
		return nil
	}
	return meanings
}

func searchAndNamesIgnoreUnits(s *scenario) {
	changes := s.changes()
	if changes == nil {
		return
	}
	c := pick(s, changes...)
	plain := s.fit(s.data.unlabeled(), s.search())
	want := s.meanings(plain, s.data, clearly)
	if want == nil {
		return
	}
	changed, err := s.tryFit(c.data.unlabeled(), with(s.search(), c.options))
	if err != nil {
		s.Fatalf("with %s: %v", c.name, err)
	}
	if s.meanings(changed, c.data, mostly) == nil { // where optima are many, rounding can send a brief search to another
		changed = s.fit(c.data.unlabeled(), with(without(s.search(), "restarts", "max_iter"), c.options))
	}
	got := s.meanings(changed, c.data, mostly)
	if got != nil && !maps.Equal(got, want) && s.has("moves") && s.leavesAMoveUnused(plain) {
		return // the states may then fit the moves equally well in another order
	}
	if !compared(maps.Equal(got, want)) {
		s.Errorf("with %s, the states stand for %v in place of %v", c.name, got, want)
	}
}

func (s *scenario) leavesAMoveUnused(f fit) bool {
	const unused = 1e-4
	return slices.ContainsFunc(s.estimates(f.model), func(e estimate) bool {
		return e.is("transition", "rates") && e.Value > 0 && e.Value < unused
	})
}

// alignedStatesKeepTheirNames aligns a fit to the true emissions in another order, and perhaps without one state.
func alignedStatesKeepTheirNames(s *scenario) {
	known := slices.Clone(s.states)
	s.Shuffle(len(known), func(i, j int) { known[i], known[j] = known[j], known[i] })
	known = known[s.IntN(2):]
	evenly := keyed(known, func(int) any { return 1 / float64(len(known)) })
	earlier := with(without(s.truth, "stop", "duration", "first_stay", "transition_coef", "cycle_coef",
		"start_coef", "clusters"), object{
		"states": known, "start": evenly, "transition": keyed(known, func(int) any { return evenly }),
		"emission": keyed(known, func(i int) any { return child(s.truth["emission"], known[i]) }),
	})
	if s.has("ends") {
		earlier["states"] = append(known, theEnd)
	}
	if s.has("continuous") {
		earlier["rates"] = keyed(known, func(int) any { return object{} })
		delete(earlier, "transition")
	}
	options := with(s.search(), object{"states": len(s.truth["states"].([]any)), "align": earlier})
	if _, named := options["moves"].(object); named { // which would name the states themselves
		delete(options, "moves")
	}
	f := s.fit(s.data.unlabeled(), options)
	meanings := s.meanings(f, s.data, clearly)
	for _, name := range known {
		if meanings != nil && compared(meanings[name] != name) {
			s.Fatalf("aligned to %v, the states stand for %v", known, meanings)
		}
	}
}
