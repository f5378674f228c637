package train

import (
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/em"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/model"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"gonum.org/v1/gonum/floats"
)

// finish turns the winning run into the model that is returned, and puts its visits in that model's order.
func (f *fitter) finish(winner *em.Run) (*model.Model, error) {
	meter, p := f.meter(), winner.Params
	if f.Init != nil {
		return model.Compile(meter, p)
	}
	if f.Smoothing > 0 {
		p.Emissions = emit.Pruned(meter, emit.WithBackoff(p.Emissions, f.HasZeros()))
	}
	m, err := model.Compile(meter, p)
	if err != nil {
		return nil, err
	}
	pinned := f.Named(m.States)
	if !slices.Contains(pinned, false) {
		return f.withSpelling(m)
	}
	if f.Observed { // whose clusters can only change places whole
		vec.Fill(pinned, f.Clusters == nil)
	}
	order, err := f.order(m, winner.Visits, pinned)
	if err != nil {
		return nil, err
	}
	winner.Visits = vec.Pick(winner.Visits, order)
	p = p.Reordered(meter, order).WithClusters(p.Clusters)
	p.Start = p.Start.Rebased()
	if m, err = model.Compile(meter, p); err != nil || !f.Labeled {
		return m, err
	}
	return f.withSpelling(m)
}

// An Order is a way to number the states.
type Order int

// The orders, as package hmm documents them.
const (
	ByMean Order = iota
	ByVariance
	ByShare
)

// order follows the one that is asked for, as far as the layout and the states that are pinned leave it open.
func (f *fitter) order(m *model.Model, visits []float64, pinned []bool) (_ []int, err error) {
	o, meter := f.asked.OrderBy, f.meter()
	ranks := vec.Map(visits, func(steps float64) float64 { return -steps })
	for i, e := range m.Emissions.Emitters {
		numeric, ok := e.Emitter.(emit.Numeric)
		if ok && o == ByMean && i == 0 {
			ranks = vec.Generate(m.States, numeric.Mean)
			if shape := m.Given.Emissions[0].Shape(); shape.Covariates() > 0 {
				err = f.observeMeans(m, ranks)
			}
		}
		if ok && o == ByVariance {
			ranks = vec.Generate(m.States, func(state int) float64 {
				certain := make([]float64, m.States)
				certain[state] = 1
				return e.Predict(meter, certain)[0].Variance
			})
			break
		}
	}
	clusterRanks := clusterRanks(m.Given.Clusters, ranks, visits)
	if f.Observed {
		ranks = vec.Generate(m.States, func(state int) float64 { return float64(state) })
	}
	return f.Sorted(ranks, clusterRanks, pinned), err
}

// clusterRanks returns each cluster's mean rank over its steps or, if the states go by their shares, its own share.
func clusterRanks(c model.Clusters, ranks, visits []float64) []float64 {
	if c == nil {
		return []float64{0}
	}
	if slices.EqualFunc(ranks, visits, func(rank, steps float64) bool { return rank == -steps }) {
		return c.Sum(ranks)
	}
	sums := c.Sum(floats.MulTo(make([]float64, len(ranks)), ranks, visits))
	floats.Div(sums, c.Sum(visits))
	return sums
}

// observeMeans sets the mean of each state that has steps to that of its values in the first channel.
// An intercept would say where a line ends up, which may be far from any data.
func (f *fitter) observeMeans(m *model.Model, means []float64) error {
	moments := stats.NewMoments(f.meter(), 1, m.States, false)[0]
	for k := range f.Samples {
		s := &f.Samples[k]
		err := f.Pool.Caller().Posterior(&m.Model, &s.Source, func(t int, probs []float64) {
			for i := 0; i < len(probs) && !math.IsNaN(s.Sequence[0].Values[t]); i++ {
				moments.AddChannel(i, probs[i], s.Sequence[0].Values[t], 0)
			}
		})
		if err != nil {
			return err
		}
	}
	for i, count := range moments.Count {
		if count >= stats.LeastCount {
			means[i] = moments.Mean[i]
		}
	}
	return nil
}

// withSpelling adds the model of rare words, which EM runs without, by one more update of the emissions.
func (f *fitter) withSpelling(m *model.Model) (*model.Model, error) {
	if f.asked.Words == nil || f.Smoothing == 0 || f.HasZeros() { // which needs backoff instead
		return m, nil
	}
	counts, err := f.Counts(f.Pool.Each, f.meter(), m)
	if err != nil {
		return nil, err
	}
	p := m.Given
	p.Emissions = []emit.Params{
		m.Emissions.UpdateWithSpelling(f.meter(), &counts.Emissions[0], &f.Options, f.asked.Words),
	}
	return model.Compile(f.meter(), p)
}
