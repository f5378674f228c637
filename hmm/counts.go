package hmm

import (
	"cmp"
	"errors"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/chain"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/train"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// Counts are the expected counts of the E-step: all that [Model.Update] needs to know of the data.
type Counts struct {
	LogLikelihood float64
	Sequences     int64
	Observations  int64 // steps with at least one channel present

	Start, Stop []float64 // visits at the first and at the last step
	// Transition counts the moves. With rates, its diagonal is the time in each state.
	Transition [][]float64
	Emissions  []EmissionCounts

	// Logits has, with inputs to transitions, the weighted least squares of each at from × states + to.
	Logits []Moments
	// Ended and Lasted count, with durations, each state's stays that ended or went on after 1, 2, 3... steps.
	Ended, Lasted [][]float64
}

// EmissionCounts are the counts for one emission.
type EmissionCounts struct {
	Symbols [][]float64 // categorical: [symbol][state], with the unknown symbols as one last row
	Moments []Moments   // numeric: component j of state i is at j × states + i
	Data    []Moments   // continuous: one summary of all the data
	// Continuous: one for each channel, for the variance floor. Counts without any get a floor from Data.
	Resolution []Resolution
}

// Moments summarise weighted observations, or a family's sufficient statistics of them.
// They are kept about their own mean, so that data far from 0 lose no precision.
type Moments struct {
	Weight  float64   // of the steps given to a mixture's component
	Count   []float64 // the weight observed in each channel
	Mean    []float64
	Scatter []float64 // sums of squared deviations for each channel, or their products as a full matrix
}

// A Resolution summarises the values of one channel, so that the spacing δ of the grid that they
// were rounded to can be found. The least variance of a fit is δ²/2π.
type Resolution struct {
	// Values holds the distinct values in rising order or, of many, the lowest and the highest.
	// Counts says how often each was seen.
	Values, Counts []float64
	// LeastChange is the smallest change from one step to the next, or 0 if there was none.
	LeastChange float64
}

// internal returns counts that share c's slices.
func (c *Counts) internal() *train.Counts {
	return &train.Counts{
		LogLikelihood: c.LogLikelihood, Sequences: c.Sequences, Observations: c.Observations,
		Start: c.Start, Stop: c.Stop,
		Counts: chain.Counts{Transition: c.Transition, Logits: view[stats.Moments](c.Logits), Ended: c.Ended,
			Lasted: c.Lasted},
		Emissions: vec.Map(c.Emissions, func(e EmissionCounts) emit.Counts {
			return emit.Counts{
				Symbols: e.Symbols, Moments: view[stats.Moments](e.Moments),
				Data: view[stats.Moments](e.Data), Resolution: view[stats.Resolution](e.Resolution),
			}
		}),
	}
}

// share makes c share the slices of other.
func (c *Counts) share(other *train.Counts) *Counts {
	c.setTotals(other)
	c.Start, c.Stop, c.Transition = other.Start, other.Stop, other.Transition
	c.Logits, c.Ended, c.Lasted = view[Moments](other.Logits), other.Ended, other.Lasted
	c.Emissions = vec.Map(other.Emissions, func(e emit.Counts) EmissionCounts {
		return EmissionCounts{e.Symbols, view[Moments](e.Moments), view[Moments](e.Data), view[Resolution](e.Resolution)}
	})
	return c
}

func (c *Counts) setTotals(other *train.Counts) {
	c.LogLikelihood, c.Sequences, c.Observations = other.LogLikelihood, other.Sequences, other.Observations
}

// NewCounts returns the counts of no data.
func (m *Model) NewCounts() *Counts {
	none := train.NewCounts(new(work.Meter), m.compiled)
	return new(Counts).share(&none)
}

var errForeignCounts = errors.New("the counts are damaged or come from a different model")

// Add merges counts that the same model gave on other data. On an error c is unchanged.
func (c *Counts) Add(other *Counts) error { return new(Workspace).AddCounts(c, other) }

// AddCounts is [Counts.Add], but after an interrupt c is of no further use.
func (w *Workspace) AddCounts(c, other *Counts) (err error) {
	defer finish(&err)
	meter, total, part := &w.begin().Meter, c.internal(), other.internal()
	if !total.Accepts(meter, part) {
		return errForeignCounts
	}
	total.Add(meter, part)
	c.setTotals(total)
	return nil
}

// Update returns the model that best explains counts which m gave: one M-step.
// It reads the options Covariance, MinVariance, Freeze, Hold, Stop, Smoothing, Stationary and what is shared.
// Zeros in m stay zeros, and a state without data keeps its parameters.
func (m *Model) Update(counts *Counts, o Options) (*Model, error) {
	return new(Workspace).Update(m, counts, o)
}

// Update is [Model.Update].
func (w *Workspace) Update(m *Model, counts *Counts, o Options) (_ *Model, err error) {
	defer finish(&err)
	if err := cmp.Or(o.check(), o.checkModel(m)); err != nil {
		return nil, err
	}
	meter, given := &w.begin().Meter, counts.internal()
	if none := train.NewCounts(meter, m.compiled); !none.Accepts(meter, given) {
		return nil, errForeignCounts
	}
	options := o.forUpdate(defaultSmoothing)
	return modelOf(train.Step(meter, m.compiled, given, &options))
}
