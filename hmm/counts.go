package hmm

import (
	"cmp"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/tally"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// Counts are the expected counts of the E-step: all that [Model.Update] needs to know of the data.
// [tally.Counts] has their fields, and the method Add, which merges counts that the same model gave on other data.
type Counts = tally.Counts

// EmissionCounts are the counts for one emission. [emit.Counts] has their fields.
type EmissionCounts = emit.Counts

// Moments summarise weighted observations, or a family's sufficient statistics of them. [stats.Moments] has the fields.
type Moments = stats.Moments

// A Resolution summarises the values of one channel, so that the grid that they were rounded to can be found.
// [stats.Resolution] has its fields.
type Resolution = stats.Resolution

// NewCounts returns the counts of no data.
func (m *Model) NewCounts() *Counts { return m.compiled.NewCounts(new(work.Meter)) }

// AddCounts is the method Add of [Counts], but after an interrupt c is of no further use.
func (w *Workspace) AddCounts(c, other *Counts) (err error) {
	defer work.Catch(&err)
	return c.AddChecked(&w.begin().Meter, other)
}

// Update returns the model that best explains counts which m gave: one M-step.
// It reads the options Covariance, MinVariance, Freeze, Hold, Stop, Smoothing, Stationary and what is shared.
// Zeros in m stay zeros, and a state without data keeps its parameters.
func (m *Model) Update(counts *Counts, o Options) (*Model, error) {
	return new(Workspace).Update(m, counts, o)
}

// Update is [Model.Update].
func (w *Workspace) Update(m *Model, counts *Counts, o Options) (_ *Model, err error) {
	defer work.Catch(&err)
	if err := cmp.Or(o.check(), o.checkModel(m)); err != nil {
		return nil, err
	}
	meter, own := &w.begin().Meter, m.compiled.NewCounts(&w.inner.Meter)
	if err := own.AddChecked(meter, counts); err != nil {
		return nil, err
	}
	options := o.forUpdate(defaultSmoothing)
	if err := m.compiled.Resolve(&options); err != nil {
		return nil, err
	}
	return modelOf(m.compiled.UpdateAnywhere(meter, own, &options))
}
