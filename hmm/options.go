package hmm

import (
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/param"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/search"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/train"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
)

// Auto is the value of an option that leaves the choice to the fit.
const Auto = -1

// Covariance is a constraint on the covariances of a [Gaussian].
type Covariance = param.CovarianceKind

// The constraints.
const (
	DefaultCovariance Covariance = param.DefaultCovariance // Full if the starting model has covariances, else Diagonal
	Diagonal          Covariance = param.Diagonal          // a variance per channel
	Full              Covariance = param.Full              // a matrix per normal
	Tied              Covariance = param.Tied              // one matrix for all states or, in mixtures, for each state
	Spherical         Covariance = param.Spherical         // one variance per normal
)

// Freeze is a set of parts that a fit holds as they are in Init.
type Freeze = param.Freeze

// The parts. Transitions include Stop, Rates and TransitionCoef, and means include Poisson rates.
const (
	FreezeStart      Freeze = param.FreezeStart
	FreezeTransition Freeze = param.FreezeTransition
	FreezeEmission   Freeze = param.FreezeEmission
	FreezeMean       Freeze = param.FreezeMean
	FreezeVariance   Freeze = param.FreezeVariance
	FreezeDuration   Freeze = param.FreezeDuration
)

// A Criterion chooses among numbers of states.
type Criterion = train.Criterion

// The criteria. ICL is the BIC of the observations together with their Viterbi paths, so it prefers states that
// are distinct. HeldOut is the log-likelihood of a cross-validation, in five folds unless Folds is given.
const (
	BIC     Criterion = train.BIC
	AIC     Criterion = train.AIC
	ICL     Criterion = train.ICL
	HeldOut Criterion = ICL + 1
)

// An Order is a way to number the states of a fit.
type Order = train.Order

// The orders. The mean of a regression is that of its own steps.
const (
	ByMean     Order = train.ByMean     // rising, in the first channel; or ByShare if that holds symbols
	ByVariance Order = train.ByVariance // rising, in the first numeric channel
	ByShare    Order = train.ByShare    // of the data, falling
)

// Options steer a fit. Start from [DefaultOptions]. One that does not apply to the emissions is an error.
type Options struct {
	// States is the number of states. If UpToStates is larger, every number up
	// to it is fitted and the lowest Criterion wins.
	States, UpToStates int
	Criterion          Criterion
	OrderBy            Order
	// Patience, if not 0, ends that search once so many numbers in a row have not won.
	// A number that plainly cannot win is then not fitted to convergence.
	Patience int
	// Shapes gives the Family of each emission, the Channels of a Gaussian and the
	// Symbols of a categorical one. With Words, FitLabeled models rare words.
	Shapes []Shape
	// ChooseFamily numbers Gaussian channels for which the fit tries each family that the values allow. If LagsFrom is
	// not nil, it tries each number of lags from that up to the shapes' own. The lowest Criterion wins.
	ChooseFamily []int
	LagsFrom     *int
	Inputs       int // that follow the channels in each sequence
	// The [Dynamics] to learn. TransitionOn numbers inputs.
	Time         Time
	TransitionOn []int
	Cycles       []int
	Durations    bool
	FirstStay    FirstStay // with durations; it also changes that of Init
	StartOn      []int     // the inputs that the start depends on
	Ends         int       // how many of the states are ends; see [Params.Ends]. They come last.
	Structure
	// Init, if not nil, replaces all of the above, except that it is given the dynamics and StartOn that it lacks.
	// Its order of states and its zeros are kept.
	Init   *Model
	Freeze Freeze
	Hold   []Parameter // single ones of [Workspace.Parameters] to freeze; their Value is not read

	// What all states have in common: the slopes of some inputs, those of the lags, and the variance or scale.
	SharedInputs               []int
	SharedLags, SharedVariance bool
	Stationary                 bool // tie the start to the transitions
	StdErrors                  bool // find the report's
	Folds                      int  // if not 0, repeat the whole fit without each of so many parts

	// Covariance, unless it is Diagonal or the default, makes one emission of Gaussian ones that are neighbours.
	Covariance  Covariance
	Components  int     // of each Gaussian mixture; 0 means 1
	MinVariance float64 // 0 means what each channel's [Resolution] gives
	Stop        bool    // learn the probabilities of ending

	// KeepOutliers fits every value. Otherwise those that are isolated, far from all others and too few to be a state
	// count as missing, unless Smoothing is 0 or a label, an input or Init explains them.
	KeepOutliers bool

	// Smoothing is a pseudocount for each start, transition, stop and unknown
	// share. 0 gives the maximum-likelihood estimate. Auto is 0.001, or 0.1 with labels.
	// With Auto and no labels, the start of a converged fit is then drawn toward the states' shares of the data.
	// With Auto a fit also holds back steep slopes of odds and rates, as far as the data leave them in doubt.
	Smoothing float64
	MaxIter   int
	// Tol ends a fit when an update gains less in log-likelihood. With 0 there
	// are exactly MaxIter updates. Auto is 1e-9 per observation, and at least 1e-6.
	Tol float64
	// Restarts is the number of random starting points, beside which a fit grows models by splitting states unless
	// it is 1. Auto is up to 24, more where they disagree and fewer for costlier data, or 1 with Init or labels.
	Restarts int
	Seed     uint64

	Threads     int   // 0 means all cores; the result does not depend on it
	MemoryLimit int64 // bytes; 0 means none
	// Interrupt and Progress, if not nil, are called every few milliseconds, on
	// the caller's goroutine only. An error from Interrupt ends the fit.
	Interrupt func() error
	Progress  func(share float64)
}

const (
	defaultSmoothing        = 1e-3
	defaultLabeledSmoothing = 0.1
)

// DefaultOptions returns the options for a fit with the given number of states and emissions.
func DefaultOptions(states int, shapes ...Shape) Options {
	return Options{States: states, Shapes: shapes, Smoothing: Auto, MaxIter: 1000, Tol: Auto, Restarts: Auto}
}

// forUpdate takes the smoothing that Auto stands for.
func (o *Options) forUpdate(smoothing float64) param.Options {
	if o.Smoothing != Auto {
		smoothing = o.Smoothing
	}
	mask := param.Mask{Freeze: o.Freeze, SharedInputs: o.SharedInputs, SharedLags: o.SharedLags,
		SharedVariance: o.SharedVariance, Covariance: o.Covariance, Stationary: o.Stationary,
		KeepFirstStay: o.FirstStay != EitherFirstStay}
	if o.Observed {
		mask.Freeze |= FreezeEmission
	}
	if len(o.Hold) > 0 {
		mask.Held = map[param.Key]bool{}
	}
	for _, p := range o.Hold {
		mask.Held[p.key()] = true
	}
	return param.Options{Mask: mask, Smoothing: smoothing, MinVariance: o.MinVariance, Stop: o.Stop, StepSize: 1}
}

func (o *Options) forFit(smoothing float64) (options train.Options, err error) {
	options = train.Options{
		Options: o.forUpdate(smoothing),
		Plan: search.Plan{Components: o.Components, MaxIter: o.MaxIter, Tol: o.Tol, Restarts: o.Restarts, Seed: o.Seed,
			Threads: o.Threads, Structure: o.Structure},
		StdErrors: o.StdErrors, Criterion: o.Criterion, OrderBy: o.OrderBy, Screens: o.screens(),
		DefaultSmoothing: o.Smoothing == Auto,
		MemoryLimit:      o.MemoryLimit, Interrupt: o.Interrupt, Progress: o.Progress,
	}
	options.Like, err = o.like().internal()
	if o.Init != nil {
		options.Init, options.States = o.Init.compiled, o.Init.States()
		return options, err
	}
	options.States, options.UpToStates, options.Patience = o.States, o.UpToStates, o.Patience
	options.OneCount = o.UpToStates <= o.States
	options.Like.Ends = o.endStates()
	options.Like.Emissions = vec.Map(o.Shapes, likeShape)
	if len(o.Shapes) == 1 && o.Shapes[0].Family == CategoricalFamily {
		options.Words = o.Shapes[0].Words
	}
	return options, err
}
