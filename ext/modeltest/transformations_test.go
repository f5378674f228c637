package modeltest

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
)

// A change puts a scenario in other units.
type change struct {
	name    string
	data    dataset
	options object // those that have units
	// logJacobian is what the change takes from the log-likelihood.
	logJacobian float64
	// parameter returns what a parameter is multiplied by, and what is then added, in a model without slopes.
	parameter func(estimate) (scale, shift float64)
	// intercept reports the parameters that also take up the slopes, and may hold at a center of the fit's choosing.
	// They are compared through the predictions that they make.
	intercept func(estimate) bool
}

// transformations each draw a change.
var transformations = []struct {
	applies func(*scenario) bool
	draw    func(*scenario) change
}{
	{aChannel(func(f family) bool { return f.scales }), changeChannel},
	{func(s *scenario) bool { return s.inputs != nil }, changeInput},
	{having("step", "continuous"), changeTime},
}

func (s *scenario) changes() (changes []change) {
	for _, t := range transformations {
		if t.applies(s) {
			changes = append(changes, t.draw(s))
		}
	}
	return changes
}

type units struct{ scale, shift float64 }

func (u units) of(x float64) float64 { return u.scale*x + u.shift }
func (u units) String() string       { return fmt.Sprintf("× %g + %g", u.scale, u.shift) }

var (
	tiny, huge = units{1e-6, 0}, units{1e6, 0}
	years      = units{1, 2020}
	unixTime   = units{86400, 1.7e9}
	pascals    = units{10, 101325}
)

func changeChannel(s *scenario) change {
	c := s.IntN(len(s.channels))
	for !s.families[c].scales {
		c = (c + 1) % len(s.channels)
	}
	f, u := s.families[c], pick(s, tiny, huge)
	if f.shifts {
		u = pick(s, tiny, huge, pascals, units{1, -1000})
	}
	if f.name == "gaussian" && s.options["covariance"] == "spherical" {
		u.scale = 1 // the channels share a variance, and so their units
	}
	channel := s.channels[c]
	return change{
		name: fmt.Sprint(channel, " ", u), data: s.data.mapped(c, u.of),
		logJacobian: s.densities(c) * math.Log(u.scale),
		intercept: func(e estimate) bool {
			return s.has("lags") && u.shift != 0 && e.isCentre() && (e.Channel == channel || s.has("vector"))
		},
		parameter: func(e estimate) (float64, float64) {
			switch {
			case e.is("covariance") && e.Channel != e.Other && (e.Channel == channel || e.Other == channel):
				return u.scale, 0
			case e.is("ar") && e.detail() == channel:
				return 1 / u.scale, 0
			case e.Channel != channel:
			case e.is("ar") && e.detail() != "":
				return u.scale, 0
			case e.is("mean", "location"):
				return u.scale, u.shift
			case e.is("log_mean"):
				return 1, math.Log(u.scale)
			case e.is("variance", "covariance"):
				return u.scale * u.scale, 0
			case e.is("scale", "sd"), e.is("coef") && f.link == adds:
				return u.scale, 0
			}
			return 1, 0
		},
	}
}

// densities counts the values of a channel that are scored by a density: those that are not 0, and have their lags.
func (s *scenario) densities(c int) (n float64) {
	lags, _ := s.options["lags"].(int)
	if !takesLags(s.families[c]) {
		lags = 0
	}
	for i, steps := range s.data.values {
		run := 0 // of values without a hole or a gap
		for t, step := range steps {
			if t > 0 && s.has("step") && s.data.times[i][t]-s.data.times[i][t-1] > 1 {
				run = 0
			}
			if run >= lags && step[c] != nil && step[c] != 0.0 && !hasEnded(step) {
				n++
			}
			if run++; slices.ContainsFunc(s.lagsOf(c), func(other int) bool { return step[other] == nil }) {
				run = 0
			}
		}
	}
	return n
}

func changeInput(s *scenario) change {
	i, u := s.IntN(len(s.inputs)), pick(s, tiny, huge, years, years, unixTime)
	return change{
		name: fmt.Sprint(s.inputs[i], " ", u), data: s.data.mapped(len(s.channels)+i, u.of),
		intercept: func(e estimate) bool {
			return u.shift != 0 && (s.isIntercept(e) || s.has("regress_on") && e.is("sd") ||
				s.has("transition_on") && e.is("transition", "rates") || s.has("start_on") && e.is("start"))
		},
		parameter: func(e estimate) (float64, float64) {
			if e.is("coef", "start_coef") && e.Other == s.inputs[i] || e.is("transition_coef") && e.Channel == s.inputs[i] {
				return 1 / u.scale, 0
			}
			return 1, 0
		},
	}
}

func changeTime(s *scenario) change {
	u := pick(s, tiny, huge, years, unixTime)
	if s.has("cycle") { // whose terms are named after it, and whose phase must stay
		u = years
	}
	c := change{name: fmt.Sprint("time ", u), data: s.data, intercept: func(estimate) bool { return false }}
	c.data.times, c.data.text = convert[[][]float64](s.data.times), new(json.RawMessage)
	for _, times := range c.data.times {
		for t := range times {
			times[t] = u.of(times[t])
		}
	}
	if s.has("step") {
		c.options = object{"step": u.scale}
	} else {
		c.logJacobian = s.entries() * math.Log(u.scale) // the time of an end has a density
	}
	c.parameter = func(e estimate) (float64, float64) {
		if e.is("rates") {
			return 1 / u.scale, 0
		}
		return 1, 0
	}
	return c
}
