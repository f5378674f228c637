package hmm

import (
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/train"
)

// An Outlier is a value that a fit took as missing, by its Sequence, Position, Channel and Value.
type Outlier = train.Outlier

// screened are the families whose values lie on a line, so that one can be far from all others.
var screened = []Family{GaussianFamily, PoissonFamily, GammaFamily, StudentFamily, LogNormalFamily,
	BetaFamily, NegBinFamily}

// scales are where the families with a bound also measure distance, since a value next to the bound may be far.
var scales = map[Family]func(float64) float64{
	GammaFamily: math.Log, LogNormalFamily: math.Log,
	BetaFamily: func(x float64) float64 { return math.Log(x / (1 - x)) },
}

// shapes returns those of the model that is fitted.
func (o *Options) shapes() []Shape {
	if o.Init != nil {
		return o.Init.Shapes()
	}
	return o.Shapes
}

// screens lists the channels in which a fit looks for outliers.
func (o *Options) screens() (screens []train.Screen) {
	if o.KeepOutliers || o.Smoothing == 0 {
		return nil
	}
	channel := 0
	for _, shape := range o.shapes() {
		for range max(1, shape.Channels) {
			if slices.Contains(screened, shape.Family) {
				screens = append(screens, train.Screen{Channel: channel, Zero: shape.Zero,
					ByRatios: shape.Family == LogNormalFamily})
			}
			if scale := scales[shape.Family]; scale != nil {
				screens = append(screens, train.Screen{Channel: channel, Scale: scale})
			}
			channel++
		}
	}
	return screens
}
