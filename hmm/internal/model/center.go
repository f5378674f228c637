package model

import (
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/fault"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"gonum.org/v1/gonum/floats"
)

// MostLogOdds keeps every transition at the center within the range of a float, whichever is the likeliest.
const MostLogOdds = 340

func (p *Params) checkCenter() error {
	if p.Center != nil && len(p.Center) != p.Inputs {
		return fault.WrongLength(CenterName, -1, len(p.Center), p.Inputs)
	}
	if i := slices.IndexFunc(p.Center, func(x float64) bool { return !(math.Abs(x) <= stats.LargestFitted) }); i >= 0 {
		return fault.BadParam(CenterName, -1, "holds %v; it must be from -1e140 to 1e140", p.Center[i])
	}
	return nil
}

// CenterOf returns the value of an input at which the intercepts and the odds hold.
func (p *Params) CenterOf(input int) float64 { return vec.AtOr(p.Center, input, 0) }

// Recentered returns the same model with its intercepts and odds at another center. If sound is false they are
// too large or too small there, and may have been cut short.
func (p Params) Recentered(center []float64) (_ Params, sound bool) {
	by := vec.Generate(p.Inputs, func(input int) float64 { return center[input] - p.CenterOf(input) })
	p.Center, sound = slices.Clone(center), true
	if vec.Nonzeros(center) == 0 {
		p.Center = nil
	}
	p.Emissions = vec.Map(p.Emissions, func(e emit.Params) emit.Params {
		own, ok := e.(emit.Scalars)
		if !ok {
			return e
		}
		own, ok = own.Recentered(by)
		sound = sound && ok
		return own
	})
	p.Transition = slices.Clone(p.Transition)
	for i, coefs := range p.TransitionCoef {
		row, ok := movedOdds(p.Transition[i], coefs, vec.Pick(by, p.TransitionOn))
		p.Transition[i], sound = row, sound && ok
	}
	return p, sound
}

// movedOdds returns the probabilities of a multinomial logit after a change in its inputs.
func movedOdds(probs []float64, coefs [][]float64, by []float64) (_ []float64, sound bool) {
	logs := vec.Map(coefs, func(own []float64) float64 { return floats.Dot(own, by) })
	if vec.Nonzeros(logs) == 0 {
		return probs, true
	}
	floats.Add(logs, vec.Map(probs, vec.Log))
	vec.SubtractMax(logs)
	moved, sound := make([]float64, len(probs)), true
	for j, p := range probs {
		if p > 0 {
			moved[j], sound = math.Exp(max(logs[j], -2*MostLogOdds)), sound && logs[j] >= -emit.MostReadableLog
		}
	}
	vec.Divide(moved, vec.Sum(moved))
	return moved, sound
}

// Lines lists the parameters that depend on the center.
func (p Params) Lines() (lines []emit.Line) {
	for i, row := range p.TransitionCoef {
		line := emit.Line{Anchors: emit.ShareSlots(nil, p.Transition[i], emit.Key{Name: TransitionName, State: i},
			func(j int) emit.Key { return emit.Key{Name: TransitionName, State: i, Other: j} })}
		for j, coefs := range row {
			for k, input := range p.TransitionOn {
				line.Slopes = append(line.Slopes, emit.Slot{Key: CoefKey(i, j, input), Value: &coefs[k]})
				line.Inputs = append(line.Inputs, input)
			}
		}
		lines = append(lines, line)
	}
	first := 0
	for _, e := range p.Emissions {
		if own, ok := e.(emit.Scalars); ok {
			lines = append(lines, own.Lines(first)...)
		}
		first += e.Shape().Channels
	}
	return lines
}
