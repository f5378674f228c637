package solve

import (
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/param"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
	"gonum.org/v1/gonum/floats"
)

// Hazards are the proportional hazards of the ways out of a state: the rate to j is Rate(j) exp(Σₖ Coef(j, k) xₖ),
// where x is measured from its center. Given the jumps and the time in the state, each is a Poisson regression.
type Hazards struct {
	Rate []float64
	Coef [][]float64
}

// Under any inputs, a rate that is not 0 is kept within these.
const leastHazard, mostHazard = LeastProb, 1e30

// Intercepts returns the logs of the rates at the center.
func (h Hazards) Intercepts() []float64 { return vec.Map(h.Rate, vec.Log) }

// Fill sets the rates at some inputs, and their logs before they were kept within bounds.
func (h Hazards) Fill(rates, logs, intercepts, x []float64) {
	for j, rate := range h.Rate {
		if rates[j] = 0; rate > 0 {
			logs[j] = intercepts[j]
			for k, c := range h.Coef[j] {
				logs[j] += min(max(c*x[k], -stats.LargestFitted), stats.LargestFitted)
			}
			rates[j] = min(max(math.Exp(logs[j]), leastHazard), mostHazard)
		}
	}
}

// Bounds returns the least and the most of the rates that are not 0, over a box of inputs.
func (h Hazards) Bounds(lows, highs []float64) (least, most float64) {
	least = math.Inf(1)
	for j, rate := range h.Rate {
		var low, high float64
		for k, c := range h.Coef[j] {
			low += min(c*lows[k], c*highs[k])
			high += max(c*lows[k], c*highs[k])
		}
		if rate > 0 {
			least, most = min(least, rate*math.Exp(low)), max(most, rate*math.Exp(high))
		}
	}
	return least, most
}

// CountHazards follows [Hazards.Fill]. It sets up a step of iteratively reweighted least squares for each rate.
// There were N jumps where μ = rate × time were expected, so the response is the log plus (N − μ) / μ, with the
// weight μ. point has the inputs, and room for the response.
func CountHazards(squares []stats.Moments, jumps []float64, time float64, rates, logs, point []float64) {
	for j, rate := range rates {
		if weight := max(rate*time, LeastCurvature*jumps[j]); rate > 0 && weight > stats.LeastCount {
			point[len(point)-1] = logs[j] + (jumps[j]-rate*time)/weight
			squares[j].AddPoint(weight, point)
		}
	}
}

// Update returns the hazards after a Newton step for each.
func (h Hazards) Update(m *work.Meter, squares []stats.Moments, keys Keys, o *param.Options) Hazards {
	next := Hazards{slices.Clone(h.Rate), m.MapRows(h.Coef, slices.Clone)}
	for j, rate := range h.Rate {
		if rate > 0 {
			line := Line{Moments: &squares[j], Intercept: vec.Log(rate), Slopes: next.Coef[j]}
			next.Rate[j] = line.stepOnLogs(m, j, keys, o, line.miss() < 0)
		}
	}
	return next
}

// Score gives that of each rate and coefficient.
func (h Hazards) Score(squares []stats.Moments, keys Keys, add param.Score) {
	for j, rate := range h.Rate {
		if rate > 0 {
			line := Line{Moments: &squares[j], Intercept: vec.Log(rate), Slopes: h.Coef[j], Precision: 1}
			intercept, slopes := line.Gradient()
			add(keys.Prob(j), intercept/rate)
			for k, input := range keys.On {
				add(keys.Coef(j, input), slopes[k])
			}
		}
	}
}

// Line returns the slots of the hazards.
func (h Hazards) Line(keys Keys) param.Line {
	line := param.Line{On: keys.On, Levels: h.levels, EachOddsSlope: keys.eachSlope(h.levels),
		Recenter: func(by []float64) bool { return h.recenter(vec.Pick(by, keys.On)) }}
	for j, coefs := range h.Coef {
		impossible := h.Rate[j] == 0
		line.Anchors = append(line.Anchors,
			param.Slot{Key: keys.Prob(j), Value: &h.Rate[j], Range: param.Positive, Role: keys.Role, Fixed: impossible})
		for k, input := range keys.On {
			line.Slopes = append(line.Slopes,
				param.Slot{Key: keys.Coef(j, input), Value: &coefs[k], Role: keys.Role, Fixed: impossible})
		}
	}
	return line
}

func (h Hazards) levels() (levels []param.Level) {
	for j, rate := range h.Rate {
		if rate > 0 {
			levels = append(levels, param.Level{Outcome: j, Log: vec.Log(rate), Most: MostLogOdds, Slopes: h.Coef[j]})
		}
	}
	return levels
}

func (h Hazards) recenter(by []float64) (sound bool) {
	sound = true
	for j, rate := range h.Rate {
		if shift := floats.Dot(h.Coef[j], by); rate > 0 && shift != 0 {
			log := vec.Log(rate) + shift
			h.Rate[j] = math.Exp(min(max(log, -MostLogOdds), MostLogOdds))
			sound = sound && math.Abs(log) <= param.MostReadableLog
		}
	}
	return sound
}
