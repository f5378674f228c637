package hmm

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/param"
)

func (o *Options) check() error {
	for _, option := range []struct {
		name             string
		value, low, high float64
		automatic        bool
	}{
		{"Smoothing", o.Smoothing, 0, 1e18, true},
		{"Tol", o.Tol, 0, 1e300, true},
		{"MinVariance", o.MinVariance, 0, 1e300, false},
		{"MaxIter", float64(o.MaxIter), 0, 1e9, false},
		{"Restarts", float64(o.Restarts), 0, MaxRestarts, true},
		{"Components", float64(o.Components), 0, MaxComponents, false},
		{"States", float64(o.States), 0, MaxStates, false},
		{"UpToStates", float64(o.UpToStates), 0, MaxStates, false},
		{"Time", float64(o.Time), 0, float64(Continuous), false},
		{"Criterion", float64(o.Criterion), 0, float64(HeldOut), false},
		{"Folds", float64(cmp.Or(o.Folds, defaultFolds)), 2, MaxFolds, false},
		{"OrderBy", float64(o.OrderBy), 0, float64(ByShare), false},
		{"Covariance", float64(o.Covariance), 0, float64(Spherical), false},
	} {
		if inRange := option.value >= option.low && option.value <= option.high; !inRange &&
			(!option.automatic || option.value != Auto) {
			return fmt.Errorf("%s is %v; it must be from %v to %v", option.name, option.value, option.low, option.high)
		}
	}
	return nil
}

func (o *Options) checkStart() error {
	switch {
	case o.Init != nil:
		return nil
	case o.Freeze != 0 || o.Hold != nil:
		return errors.New("freeze holds parts of a starting model; give one as init")
	case o.States < 1 || len(o.Shapes) == 0:
		return errors.New("a fit needs States and Shapes, or Init")
	}
	for _, shape := range o.Shapes {
		known := shape.Family >= 0 && int(shape.Family) < len(families)
		if !known || shape.Channels < 0 || shape.Lags < 0 || shape.Lags > MaxLags || shape.Channels > MaxChannels ||
			shape.Family == CategoricalFamily &&
				shape.Symbols < 1 {
			return fmt.Errorf("a shape needs a family, at most %d channels and, if categorical, symbols", MaxChannels)
		}
		if shape.Channels > 1 && !shape.Family.Describe().Joint {
			return fmt.Errorf("a %s shape has %d channels, but it takes one; give a shape for each channel", shape.Family,
				shape.Channels)
		}
	}
	return nil
}

// checkShapes returns an error for an option that would have no effect on some emissions.
func (o *Options) checkShapes(shapes []Shape) error {
	has := func(test func(s Shape) bool) bool { return slices.ContainsFunc(shapes, test) }
	gaussian := has(func(s Shape) bool { return s.Family.Describe().Covaries })
	measured := func(s Shape) bool { return s.Family.Describe().Numeric() && !isScored(s) }
	continuous := has(func(s Shape) bool { return measured(s) && !s.Family.Describe().Whole })
	hasMean := has(func(s Shape) bool { return measured(s) && s.Family != MultinomialFamily })
	for _, option := range []struct {
		name           string
		given, applies bool
	}{
		{"covariance", o.Covariance != DefaultCovariance, gaussian},
		{"components", o.Components > 1, gaussian},
		{"min_variance", o.MinVariance > 0, continuous},
		{"a frozen variance", o.Freeze&FreezeVariance != 0, continuous},
		{"a shared variance", o.SharedVariance, continuous},
		{"a frozen mean", o.Freeze&FreezeMean != 0, hasMean},
		{"order_by variance", o.OrderBy == ByVariance, has(measured)},
	} {
		if option.given && !option.applies {
			return fmt.Errorf(`%s does not apply to the %s family; leave it out, or give another "family"`, option.name,
				shapes[0].Family)
		}
	}
	regresses := has(func(s Shape) bool { return s.Family.Describe().Covaries && s.Lags+len(s.On) > 0 })
	switch {
	case regresses && o.Components > 1:
		return errors.New("a regression cannot be a mixture; leave out components, or lags and regress_on")
	case o.SharedLags && !has(func(s Shape) bool { return s.Lags > 0 }):
		return errors.New("the lags are to be shared, but the model has none; leave them out of shared")
	case slices.ContainsFunc(o.SharedInputs, func(input int) bool {
		return !has(func(s Shape) bool { return slices.Contains(s.On, input) })
	}):
		return errors.New("the slope of an input is to be shared, but no channel regresses on it; leave it out of shared")
	case o.Covariance > Diagonal && len(slices.DeleteFunc(slices.Clone(shapes), isNotGaussian)) > 1:
		return errors.New("option covariance joins the Gaussian channels, which must lie side by side, regress on " +
			"the same inputs and lags, and have no mixtures of their own; reorder the channels, start from a model with " +
			"covariances, or leave it out")
	}
	return nil
}

var errFirstStay = errors.New("option first_stay belongs to durations; ask for those, or leave it out")

func isNotGaussian(s Shape) bool { return !s.Family.Describe().Covaries }

// checkFrozen returns an error for what is to be frozen in a starting model, but is not there or cannot stay.
func (o *Options) checkFrozen(m *Model) error {
	p := &m.given
	held := func(name string) bool {
		return slices.ContainsFunc(o.Hold, func(p Parameter) bool { return p.Name == name })
	}
	splits := o.Components > 1 && slices.ContainsFunc(m.Shapes(), func(s Shape) bool { return s.Components == 1 })
	switch {
	case o.Freeze&FreezeDuration != 0 && p.Durations == nil && !o.Durations:
		return errors.New("the starting model has no durations to freeze; leave that out")
	case o.FirstStay != EitherFirstStay && p.Durations == nil && !o.Durations:
		return errFirstStay
	case o.FirstStay.contradicts(m):
		return errors.New("option first_stay differs from the model's, which only a fit whose durations are not " +
			"frozen can change; change it in the model, or leave it out")
	case o.Stationary && (o.Freeze&FreezeStart != 0 || held(StartParameter)):
		return errors.New("a stationary start follows the transitions, and cannot be frozen; keep one of the two")
	case o.StartOn != nil && p.StartOn == nil && o.Freeze&FreezeStart != 0:
		return errors.New("option start_on has no effect on a start that is frozen; keep one of the two")
	case o.Stop && p.Stop == nil && (o.Freeze&FreezeTransition != 0 || held(TransitionParameter)):
		return errors.New("option stop takes its probabilities from the transitions, which are frozen; " +
			"give the starting model stops, or leave out one of the two")
	case splits && (o.Freeze&(FreezeEmission|FreezeMean|FreezeVariance) != 0 || held(param.Mean) ||
		held(param.Variance)):
		return errors.New("option components splits each normal, whose mean and variance then cannot stay frozen; " +
			"give the starting model its mixtures, or leave out one of the two")
	}
	return nil
}

// checkModel returns an error for an option that does not suit the model to start from or to update.
func (o *Options) checkModel(m *Model) error {
	return cmp.Or(o.checkShapes(m.Shapes()), o.checkFrozen(m), o.checkStructureOf(m), o.checkEnds(len(m.given.Ends)))
}

// prepare checks the options of a fit, and makes one emission of the Gaussian channels that Covariance joins.
func (o *Options) prepare() (err error) {
	if err := cmp.Or(o.check(), o.checkStart()); err != nil {
		return err
	}
	if o.Init == nil && o.FirstStay != EitherFirstStay && !o.Durations {
		return errFirstStay
	}
	if err := o.checkChoice(); err != nil {
		return err
	}
	if err := o.startFromScores(); err != nil {
		return err
	}
	if o.Init == nil {
		o.Shapes = joinNeighbours(o.Shapes, func(a, b Shape) (Shape, bool) {
			a.Channels = max(1, a.Channels) + max(1, b.Channels)
			return a, o.Covariance > Diagonal && !isNotGaussian(a) && !isNotGaussian(b) && !a.Zero && !b.Zero &&
				sameCovariates(a, b)
		})
		return o.checkShapes(o.Shapes)
	}
	if err := o.extendInit(); err != nil {
		return err
	}
	if p := o.Init.given; o.Covariance > Diagonal && len(p.Emissions) > 1 {
		p.Emissions = joinNeighbours(p.Emissions, joinGaussians)
		if o.Init, err = Adopt(p); err != nil {
			return err
		}
	}
	if p := o.Init.given; o.FirstStay.contradicts(o.Init) && o.Freeze&FreezeDuration == 0 {
		p.Ongoing = !p.Ongoing
		if o.Init, err = Adopt(p); err != nil {
			return err
		}
	}
	return o.checkModel(o.Init)
}

// checkChoice follows [Options.checkStart].
func (o *Options) checkChoice() error {
	if o.ChooseFamily == nil && o.LagsFrom == nil {
		return nil
	}
	if o.Init != nil {
		return errors.New("a fit keeps the family and the lags of its starting model; leave out init, or their choice")
	}
	if o.LagsFrom != nil && (*o.LagsFrom < 0 || *o.LagsFrom > mostLags(o.Shapes)) {
		return errors.New("LagsFrom must be from 0 to the Lags of the shapes")
	}
	each := byChannel(o.Shapes)
	unfit := func(c int) bool { return c < 0 || c >= len(each) || each[c].Family != GaussianFamily }
	if slices.ContainsFunc(o.ChooseFamily, unfit) {
		return errors.New("ChooseFamily must number channels whose shape is Gaussian")
	}
	return nil
}
