package param

import (
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
)

// Inputs describes the channels of a sequence that follow the modelled ones.
type Inputs struct {
	Count   int
	Center  []float64 // nil for zeros
	Stepped bool      // whether the last counts the steps since the previous row
}

// MostReadableLog bounds the log of a mean or of odds that a model would rather not have a center for.
// Their squares are still floats.
const MostReadableLog = 300

// A Line is some slopes on inputs, with the parameters that hold where those inputs are at their center.
type Line struct {
	Anchors, Slopes []Slot
	On              []int // the inputs that it reads
	// Levels lists the logs that its anchors stand for. It is nil if the anchors are on a straight scale.
	Levels func() []Level
	// EachOddsSlope visits the slopes that a [Restraint] acts on. It is nil unless the levels are odds or rates.
	EachOddsSlope func(visit func(key Key, slope float64))
	// Recenter changes the anchors for a center that has moved by so much in each of the model's inputs.
	// It reports false if they are too large or too small there, and may then have cut them short.
	Recenter func(by []float64) (sound bool)
}

// A Level is the log of a mean, or of the odds of an outcome, at the center.
type Level struct {
	Outcome   int     // the number of its anchor, and of its least squares
	Log, Most float64 // an update keeps Log within ±Most
	Slopes    []float64
}

// Pinned reports whether the line has a frozen anchor and a free slope, so that it turns about the mask's home.
func (l Line) Pinned(mask *Mask) bool {
	return slices.ContainsFunc(l.Anchors, func(slot Slot) bool { return mask.Frozen(slot.Key, slot.Role) }) &&
		slices.ContainsFunc(l.Slopes, func(slot Slot) bool { return mask.IsFree(&slot) })
}

// A Regression is a part that depends on inputs.
type Regression interface {
	Lines() []Line
}

// CenterOf returns the value of an input at which the intercepts and the odds hold.
func (in Inputs) CenterOf(input int) float64 { return vec.AtOr(in.Center, input, 0) }

// A Pivot is a slope on a covariate that has no center, with its intercept and the covariate's typical value.
type Pivot struct {
	Slope, Intercept Key
	Level            float64
}
