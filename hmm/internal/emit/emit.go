// Package emit turns observations into log densities, and expected counts into new emissions.
// It works on kernel rows, which have one lane for each state.
package emit

import (
	"errors"
	"iter"
	"math"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/fault"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/kernel"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/param"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// Missing is the symbol, or label, of a step at which nothing was observed.
const Missing = -1

// Limits on a model's emissions.
const (
	MaxChannels   = 256
	MaxComponents = 256
	MaxLags       = 256
)

// A Channel is one series of observations: Symbols for a categorical emission,
// Values for the others.
type Channel struct {
	// Symbols index an alphabet of some size k. Any symbol from k up is unknown;
	// a model with a [Spelling] reads symbol k+i as the word Unseen[i].
	Symbols []int32
	Unseen  []string
	Values  []float64
	// Earlier may hold the values before Values, for the lags of an autoregression.
	Earlier []float64
	// Ends may hold, in a sequence's first channel, the number of the end that each step is in, or [Missing].
	// A step in an end is missing in every channel.
	Ends []int32

	labels []int32 // of the whole sequence, in its first channel
}

// lagged returns the value so many steps before step t, or NaN.
func (c *Channel) lagged(t, lag int) float64 {
	if t >= lag && t-lag < len(c.Values) {
		return c.Values[t-lag]
	}
	if at := len(c.Earlier) + t - lag; at >= 0 && t < lag {
		return c.Earlier[at]
	}
	return math.NaN()
}

// Lagged returns the value so many steps before each step. The result must not be changed.
func (c *Channel) Lagged(lag int) []float64 {
	if lag == 0 {
		return c.Values
	}
	return vec.Generate(len(c.Values), func(t int) float64 { return c.lagged(t, lag) })
}

// A Sequence has a channel for each of the model's and then for each input, all of one length.
type Sequence []Channel

// Len returns the number of steps.
func (s Sequence) Len() int {
	if len(s) == 0 {
		return 0
	}
	return max(len(s[0].Symbols), len(s[0].Values))
}

// Gaps returns the time from the row before to each row. Only a sequence in real time has them, as its last channel.
func (s Sequence) Gaps() []float64 { return s[len(s)-1].Values }

// Observed reports whether any channel has an observation at step t.
func (s Sequence) Observed(t int) bool {
	for i := range s {
		if c := &s[i]; len(c.Symbols) > 0 && c.Symbols[t] != Missing || len(c.Values) > 0 && !math.IsNaN(c.Values[t]) {
			return true
		}
	}
	return false
}

// Params are an emission's numbers before validation: [Categorical], [Gaussian], [VectorRegression],
// [Multinomial], [Scores] or [Scalars].
type Params interface {
	Shape() Shape
	Compile(m *work.Meter, k kernel.Set, inputs param.Inputs) (Emitter, error)
	// Reordered returns a deep copy whose state i is state order[i].
	Reordered(m *work.Meter, order []int) Params
	// Flat returns parameters for the same channels under which all states are alike.
	Flat(states int) Params
	// The channels of its slots count from the emission's first.
	param.List
}

// A Shape is the size of an emission.
type Shape struct {
	Channels       int
	Symbols, Words int // 0 unless it is categorical
	Components     int
	Full           bool  // whether it has covariances
	Lags           int   // that it regresses on
	On             []int // and the inputs
	Stepwise       bool  // whether an update is a Newton step, which may overshoot
	Continuous     bool  // whether it needs a floor under its variances
	Scored         bool  // whether its values are scores of the states, and have no distribution
	RulesOut       bool  // whether its values can rule out every state, whatever its parameters
}

// IsLogit reports whether it has symbols that regress on inputs.
func (s Shape) IsLogit() bool { return s.Symbols > 0 && len(s.On) > 0 }

// Covariates counts the lags of each channel, and the inputs.
func (s Shape) Covariates() int { return s.Lags*max(1, s.Channels) + len(s.On) }

// FloatsPerState bounds the memory of a compiled emission.
func (s Shape) FloatsPerState() float64 {
	channels := float64(max(1, s.Channels))
	covariates := float64(s.Covariates())
	squares := covariates * (covariates + 2*channels) * float64(max(1, s.Symbols*s.Symbols)) // a logit has pairs
	perComponent := 16 + 8*channels + 4*squares
	if s.Stepwise {
		perComponent += 2 * tabulatedCounts
	}
	if s.Symbols > 0 && 2*s.Symbols <= mostCombinations {
		perComponent += mostCombinations / 2
	}
	if s.Full {
		perComponent += 5 * channels * channels
	}
	return 6*float64(s.Symbols) + (longestSuffix+1)*float64(s.Words) + perComponent*float64(max(1, s.Components))
}

// An Emitter is an emission ready to run. It sees only its own channels, and takes a slice of steps at a time.
type Emitter interface {
	Scorer
	Learner
	Describer
}

// A Scorer gives log densities, which are all that decoding needs.
type Scorer interface {
	// Check validates a sequence. It is direct if its symbols can index a table of emissions as they are.
	Check(channels Sequence, steps int) (direct bool, err error)
	// StepCost is the rough number of operations for one step.
	StepCost() int
	// AddLogs adds the log densities of the steps from lo on to rows, or the part that
	// all states share to offsets, which has an element for each step.
	AddLogs(w *Workspace, rows, offsets []float64, channels Sequence, lo int)
}

// A Learner counts weighted steps, and estimates from those counts.
type Learner interface {
	NewCounts(m *work.Meter) Counts
	// Count adds the steps from lo on, weighted by the rows of gamma.
	Count(w *Workspace, counts *Counts, gamma []float64, channels Sequence, lo int)
	// Update is the M-step: it returns the parameters that best explain counts, whose Floors are set.
	Update(m *work.Meter, counts *Counts, o *param.Options) (Params, error)
	// Score gives the derivatives of the log-likelihood. Its channels count from the emission's first.
	Score(counts *Counts, add param.Score)
	// Smoothed returns the probabilities that get a pseudocount.
	Smoothed() [][]float64
}

// A Describer says what values are to be expected.
type Describer interface {
	// Predict describes each channel's next observation, given a distribution over states.
	Predict(m *work.Meter, states []float64) []Expectation
	// NewChecker returns one for the emitter's channels of a sequence.
	NewChecker(m *work.Meter, channels Sequence) Checker
	// Sampler returns a function that appends one observation to each channel.
	Sampler(m *work.Meter, rng *stats.Random) func(state int, channels Sequence)
}

// A regression is an emitter that reads inputs or its own earlier values.
type regression interface {
	hasCovariates(channels Sequence, t int) bool
	// latest returns the values of each channel that its lags need after a sequence.
	latest(channels Sequence) [][]float64
	newForecaster(m *work.Meter, future Sequence) Forecaster
}

// A Numeric emitter is one whose states have means.
type Numeric interface {
	// Mean returns a state's mean in the first channel, without the terms of any regression.
	Mean(state int) float64
}

// An Autoregressive emitter may have lags.
type Autoregressive interface {
	// Settled returns the mean that each channel tends to in a state, at the center of the inputs, or NaN if none.
	Settled(m *work.Meter, state int) []float64
}

// A Continuous emitter has floors under its variances.
type Continuous interface {
	// Spreads lists the distributions that counts give to channel c: one for each state, or each component.
	Spreads(counts *Counts, c int) iter.Seq[Spread]
	// AtFloor finds a channel in which a state's variance is at its floor. Of the counts, only a regression needs more
	// than their Floors.
	AtFloor(m *work.Meter, state int, counts *Counts) (channel int, found bool)
}

// A Spread is one channel of a distribution, with the expected number of steps that it explains.
type Spread struct {
	Count, Mean, Variance float64
	// Residual is the variance at typical inputs, and given the earlier channels that it covaries with.
	Residual float64
	// Coefficients counts the mean, the slopes and those channels. So many steps can always be fitted exactly.
	Coefficients int
}

// An Expectation describes a future observation in one channel.
type Expectation struct {
	Symbols []float64 // categorical: the probability of each
	Unknown float64   // and of any other

	Mean, Variance float64 // numeric
}

var errChannelShape = errors.New(
	"channels must be equally long, with Symbols where the model is categorical and Values elsewhere")

// checkValues refuses infinities, and the values that supports rejects.
func checkValues(channels Sequence, steps int, supports func(float64) bool, problem string) error {
	for _, c := range channels {
		if len(c.Values) != steps || len(c.Symbols) != 0 {
			return errChannelShape
		}
		for t, x := range c.Values {
			if math.IsInf(x, 0) {
				return &fault.Value{Position: t, Value: x, Problem: "is infinite; use a missing value in its place"}
			}
			if supports != nil && !math.IsNaN(x) && !supports(x) {
				return &fault.Value{Position: t, Value: x, Problem: problem}
			}
		}
	}
	return nil
}
