package emit

import (
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"gonum.org/v1/gonum/floats"
)

const (
	// MostReadableLog bounds the log of a mean or of odds that a model would rather not have a center for.
	// Their squares are still floats.
	MostReadableLog = 300
	// mostLogIntercept bounds the log of any mean at the center, and leaves room for a deviation beside it.
	mostLogIntercept = 650
	// mostDeviationsMoved bounds how far an intercept may lie from the data, in their deviations. Adding the
	// terms of the inputs then leaves nine digits of each residual.
	mostDeviationsMoved = 1e7
)

// A Line is some slopes on inputs, with the parameters that hold where those inputs are at their center.
type Line struct {
	Anchors, Slopes []Slot
	Inputs          []int // of each slope
}

// Lines returns one for each state of a regression on inputs, which is in the given channel of its model.
func (p Scalars) Lines(channel int) []Line {
	if len(p.On) == 0 {
		return nil
	}
	lines := make([]Line, len(p.Slopes))
	for _, slot := range p.Slots() {
		slot.Channel = channel
		switch line := &lines[slot.State]; {
		case slot.Name == CoefName:
			line.Slopes, line.Inputs = append(line.Slopes, slot), append(line.Inputs, slot.Other)
		case slot.Role == MeanRole && slot.Name != LagName, slot.Role == VarianceRole && p.Family.Describe().LogLink:
			line.Anchors = append(line.Anchors, slot)
		}
	}
	return lines
}

// Recentered returns the same distributions for a center that has moved by so much in each of the model's inputs.
// If sound is false, their parameters are too large or too small there.
func (p Scalars) Recentered(by []float64) (_ Scalars, sound bool) {
	if len(p.On) == 0 {
		return p, true
	}
	family, described := p.Family.(Regressible), p.Family.Describe()
	p.Columns, by, sound = vec.Map(p.Columns, slices.Clone), vec.Pick(by, p.On), true
	for i, slopes := range p.Slopes {
		shift := floats.Dot(slopes[:len(by)], by)
		if shift == 0 {
			continue
		}
		params := vec.Map(p.Columns, func(column []float64) float64 { return column[i] })
		if described.LogLink {
			eta := vec.Log(params[0]) + shift
			sound = sound && math.Abs(eta) <= MostReadableLog
			family.Move(params, min(max(eta, -mostLogIntercept), mostLogIntercept))
		} else {
			sound = sound && math.Abs(shift) <= max(mostDeviationsMoved*math.Sqrt(described.Width(params)), math.Abs(params[0]))
			family.Move(params, min(max(params[0]+shift, -mostLocation), mostLocation))
		}
		for j, x := range params {
			p.Columns[j][i] = x
		}
	}
	return p, sound
}
