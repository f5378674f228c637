package modeltest

import (
	"math"
	"regexp"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"
)

// slopeSizes move each family by about a standard deviation.
var slopeSizes = map[link]float64{adds: 1, multiplies: 0.4, addsToLog: 0.25, movesOdds: 1.5}

// regressOnInputs gives slopes to every channel that can have them.
func regressOnInputs(s *scenario) {
	inputs := []string{"x", "w"}[:pick(s, 1, 1, 2)]
	for _, input := range inputs {
		s.addInput(input)
	}
	s.eachEmission(s.truth, func(_, c int, e object) {
		link := s.families[c].link
		slopes := keyed(inputs, func(int) any { return slopeSizes[link] * (s.Float64() - 0.3) })
		if link == movesOdds {
			e["coef"] = object{"q": slopes}
		} else if link != noRegression {
			e["coef"] = slopes
		}
	})
	s.options["regress_on"] = inputs
	last := s.count(func(f family) bool { return f.link == addsToLog || f.link == movesOdds })
	if last > 0 && last < s.count(regresses) { // a list would not reach those
		s.options["regress_on"] = keyed(s.channels, func(c int) any {
			if regresses(s.families[c]) {
				return inputs
			}
			return nil
		})
	}
}

func addLags(s *scenario) {
	lags := pick(s, 1, 1, 2)
	s.options["lags"] = lags
	s.eachEmission(s.truth, func(_, c int, e object) {
		if takesLags(s.families[c]) {
			e["ar"] = []float64{0.4 * s.Float64(), -0.1}[:lags]
		}
	})
}

// regressTogether makes the Gaussian channels covary, and follow each other.
func regressTogether(s *scenario) {
	if !s.has("regress_on", "lags") {
		s.traits = append(s.traits, "lags")
		addLags(s)
	}
	s.traits = append(s.traits, "covariance")
	s.options["covariance"] = pick(s, "full", "full", "full", "tied", "spherical")
	var partners []string
	for c, f := range s.families {
		if f.name == "gaussian" {
			partners = append(partners, s.channels[c])
		}
	}
	s.eachEmission(s.truth, func(_, c int, e object) {
		row := func(own any, other func() float64) object {
			return with(keyed(partners, func(int) any { return other() }), object{s.channels[c]: own})
		}
		if s.families[c].name != "gaussian" {
			return
		}
		e["covariance"] = row(e["variance"], func() float64 { return 0.4 })
		delete(e, "variance")
		if slopes, lagged := e["ar"].([]float64); lagged {
			var rows []any
			for _, own := range slopes {
				rows = append(rows, row(own, func() float64 { return 0.2 * (s.Float64() - 0.5) }))
			}
			e["ar"] = rows
		}
	})
}

// lagsOf returns the channels whose earlier values one needs.
func (s *scenario) lagsOf(channel int) (channels []int) {
	for c, f := range s.families {
		if c == channel || s.has("vector") && f.name == "gaussian" && s.families[channel].name == "gaussian" {
			channels = append(channels, c)
		}
	}
	return channels
}

var (
	symbolOfSlope = regexp.MustCompile(`\.coef\.([pq])\.\w+$`)
	sourceOfLag   = regexp.MustCompile(`\.ar\[\d+\](?:\.y(\d+)|\[\d+\]\[(\d+)\])$`)
)

// detail returns what only the path says of a slope: its symbol, or the channel of its lag if that is another.
func (e estimate) detail() string {
	if match := symbolOfSlope.FindStringSubmatch(e.Path); match != nil {
		return match[1]
	}
	if match := sourceOfLag.FindStringSubmatch(e.Path); match != nil && "y"+match[1]+match[2] != e.Channel {
		return "y" + match[1] + match[2]
	}
	return ""
}

func (e estimate) movesOdds() bool { return e.is("coef") && e.detail() != "" }

// isBaseline reports whether it is a slope of the symbol that the other is compared with.
func (e estimate) isBaseline() bool { return e.is("coef") && e.detail() == "p" }

// isIntercept reports whether it holds at the center of a regression's inputs.
func (s *scenario) isIntercept(e estimate) bool {
	return s.has("regress_on") && regresses(s.familyOf(e)) && (e.isCentre() || e.is("emission"))
}

func (s *scenario) shares(what string) bool {
	shared, _ := s.options["shared"].([]string)
	return slices.Contains(shared, what)
}

func sharedSlopesAreEqual(s *scenario) {
	slopes := map[[4]string]estimate{}
	for _, e := range s.estimates(s.fitted.model) {
		if e.is("coef") && s.shares(e.Other) || e.is("ar") && s.shares("lags") {
			slope := [4]string{e.Parameter, e.Channel, e.Other, e.detail()}
			if first, seen := slopes[slope]; seen && compared(e.Value != first.Value) {
				s.Fatalf("%s is %v, but %s is %v", first.Path, first.Value, e.Path, e.Value)
			}
			slopes[slope] = e
		}
	}
}

func intervalsCoverTheirShare(s *scenario) {
	const missed, byChance = 0.05, 1e-8 // a long run of stress makes some ten thousand of these comparisons
	values := slices.Concat(s.data.values...)
	rows := s.steps(s.truth, s.data, "expected_low", "expected_high", "residual")
	for c, channel := range s.channels {
		if len(s.channels) == 1 {
			channel = ""
		}
		var n, outside float64
		for t, row := range rows {
			low, bounded := at(row, "expected_low."+channel).(float64)
			if x, seen := values[t][c].(float64); bounded && seen {
				high := number(row, "expected_high."+channel)
				if n++; x < low || x > high {
					outside++
				}
				if residual, has := at(row, "residual."+channel).(float64); has && !compared(fitsInterval(x, low, high, residual)) {
					s.Fatalf("at step %d, %v has the residual %v and the interval from %v to %v", t, x, residual, low, high)
				}
			}
		}
		misses, exact := distuv.Binomial{N: n, P: missed}, s.families[c].continuous && !s.has("zero")
		if n > 0 && compared(misses.Survival(outside-1) < byChance || exact && misses.CDF(outside) < byChance) {
			s.Errorf("of %v values of %s from the model itself, %v lie outside their intervals", n, s.channels[c], outside)
		}
	}
}

// fitsInterval reports whether a value is outside just where its residual is in a tail. One at an end may be either.
func fitsInterval(x, low, high, residual float64) bool {
	const tail, blur = 1.959964, 1e-5 // the normal quantile of the default level
	switch {
	case x == low || x == high:
		return true
	case x < low:
		return residual < -tail+blur
	case x > high:
		return residual > tail-blur
	}
	return math.Abs(residual) < tail+blur
}
