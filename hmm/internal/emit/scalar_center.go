package emit

import (
	"math"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/param"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"gonum.org/v1/gonum/floats"
)

const (
	// mostLogIntercept bounds the log of any mean at the center, and leaves room for a deviation beside it.
	mostLogIntercept = 650
	// mostDeviationsMoved bounds how far an intercept may lie from the data, in their deviations. Adding the
	// terms of the inputs then leaves nine digits of each residual.
	mostDeviationsMoved = 1e7
)

// Lines implements [param.Regression], with one for each state of a regression on inputs.
func (p Scalars) Lines() []param.Line {
	if len(p.On) == 0 {
		return nil
	}
	lines := vec.Generate(len(p.Slopes), func(state int) param.Line {
		line := param.Line{On: p.On, Recenter: func(by []float64) bool { return p.recenter(state, vec.Pick(by, p.On)) }}
		if p.Family.Describe().LogLink {
			line.Levels = func() []param.Level {
				return []param.Level{{Log: vec.Log(p.Columns[0][state]), Most: mostLogIntercept, Slopes: p.Slopes[state]}}
			}
		}
		return line
	})
	p.EachSlot(func(slot param.Slot) {
		switch line := &lines[slot.State]; {
		case slot.Name == param.Coef:
			line.Slopes = append(line.Slopes, slot)
		case slot.Role == param.MeanRole && slot.Name != param.Lag,
			slot.Role == param.VarianceRole && p.Family.Describe().LogLink:
			line.Anchors = append(line.Anchors, slot)
		}
	})
	return lines
}

func (p Scalars) recenter(state int, by []float64) (sound bool) {
	family, described := p.Family.(Regressible), p.Family.Describe()
	shift := floats.Dot(p.Slopes[state][:len(by)], by)
	if shift == 0 {
		return true
	}
	params := vec.Map(p.Columns, func(column []float64) float64 { return column[state] })
	if described.LogLink {
		eta := vec.Log(params[0]) + shift
		sound = math.Abs(eta) <= param.MostReadableLog
		family.Move(params, min(max(eta, -mostLogIntercept), mostLogIntercept))
	} else {
		var eta float64
		eta, sound = shifted(params[0], shift, described.aboutLine(params))
		sound = sound && (!described.OfLogs || math.Abs(eta) <= param.MostReadableLog)
		family.Move(params, eta)
	}
	for j, x := range params {
		p.Columns[j][state] = x
	}
	return sound
}

// shifted moves an intercept, and reports whether values with some variance about it keep their digits.
func shifted(intercept, by, variance float64) (_ float64, sound bool) {
	return min(max(intercept+by, -mostLocation), mostLocation),
		math.Abs(by) <= max(mostDeviationsMoved*math.Sqrt(variance), math.Abs(intercept))
}
