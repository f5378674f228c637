package hmm

import (
	"fmt"
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/model"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/train"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// A review checks a fit against an excerpt of its own data.
type review struct {
	fitted
	shapes      []Shape // of each channel
	space       Workspace
	interrupted error

	// For each part of the excerpt: the residuals under each step's forecast, those within the state that the step
	// then seems to be in, and that state.
	forecast, within []Sequence
	states           [][]int32
	// together sums the products of two states' probabilities at a step, if the states are few.
	together [][]float64
}

// mostPaired bounds the states among which a review looks for some that belong together.
const mostPaired = 32

func newReview(f fitted, o *Options) (*review, error) {
	r := &review{fitted: f, shapes: byChannel(f.model.Shapes())}
	r.space.Interrupt = func() error {
		if o.Interrupt != nil && r.interrupted == nil {
			r.interrupted = o.Interrupt()
		}
		return r.interrupted
	}
	if n := f.model.States(); n <= mostPaired {
		r.together = vec.Matrix(n, n)
	}
	// A window may begin in any state.
	p := f.model.compiled.Given
	p.Start = p.Start.Like(vec.Map(f.Observed, func(o Observed) float64 { return o.Share }))
	m, err := modelOf(model.Compile(&r.space.begin().Meter, p))
	if err != nil {
		return nil, err
	}
	r.Excerpt = nil
	for _, seq := range f.Excerpt {
		if r.follow(m, seq) == nil { // a window may be one that no whole sequence could be
			r.Excerpt = append(r.Excerpt, seq)
		}
	}
	return r, r.interrupted
}

func (r *review) follow(m *Model, seq Sequence) error {
	forecast, within, states := emit.NoResiduals(seq), emit.NoResiduals(seq), make([]int32, seq.Len())
	meter := &r.space.begin().Meter
	emitters := slices.DeleteFunc(slices.Clone(m.compiled.Emissions.Emitters), func(e emit.Placed) bool {
		return !slices.Contains(screened, r.shapes[e.First].Family)
	})
	checkers := vec.Map(emitters, func(e emit.Placed) emit.Checker { return e.NewChecker(meter, e.Of(seq)) })
	err := r.space.Follow(m, seq, func(t int, predicted, filtered []float64) {
		if filtered == nil {
			return
		}
		for i, e := range emitters {
			checkers[i].Residuals(e.Of(forecast), predicted, t)
			checkers[i].Residuals(e.Of(within), filtered, t)
		}
		states[t] = int32(vec.Argmax(filtered))
		for i, row := range r.together {
			floats.AddScaled(row, filtered[i], filtered)
		}
		meter.AddNumbers(40 * len(r.shapes) * len(filtered))
	})
	if err == nil {
		r.forecast, r.within, r.states = append(r.forecast, forecast), append(r.within, within), append(r.states, states)
	}
	return err
}

// Fewer residuals than this show nothing.
const leastResiduals = 30

// review returns warnings of what the residuals show. A fit that is held back is not asked to fit well.
func (d trainingSet) review(f fitted, o *Options) (warnings []Warning, err error) {
	if o.Tol == 0 || o.MaxIter == 0 || o.Freeze != 0 || o.Hold != nil || f.Observations < leastResiduals ||
		!slices.ContainsFunc(f.model.Shapes(), func(s Shape) bool { return slices.Contains(screened, s.Family) }) {
		return nil, nil
	}
	r, err := newReview(f, o)
	if err != nil {
		return nil, err
	}
	var independent []int
	for channel, shape := range r.shapes {
		if correlation, found := r.autocorrelation(channel); found && len(warnings) < train.MostWarningsOfCode {
			warnings = append(warnings, autocorrelationWarning(channel, shape, correlation))
		} else if !found && slices.Contains(screened, shape.Family) && !slices.Contains(o.ChooseFamily, channel) {
			independent = append(independent, channel)
		}
	}
	if d.labels == nil { // counting labels takes less time than the trials of other families would
		warnings = append(warnings, r.wrongFamilies(d.sequences, independent, o.Init == nil && o.UpToStates > o.States)...)
	}
	return warnings, r.interrupted
}

const (
	// A correlation is reported if it is large enough to matter, and chance would give it in so few fits.
	leastCorrelation, correlationChance = 0.15, 0.002
	// Ranks that vary less than this belong to values that are all but constant. Uniform ones have 1/12.
	leastRankVariance = 0.005
)

// autocorrelation relates the rank of each value under its forecast to the rank of the one before within its state.
// Under a true model nothing in the past bears on the former. The latter still shows the dependence where many states
// slice a wandering series into bands, and so hide it from the plain autocorrelation.
func (r *review) autocorrelation(channel int) (correlation float64, found bool) {
	var before, after []float64
	for i, seq := range r.forecast {
		within := r.within[i][channel].Values
		for t, z := range seq[channel].Values {
			if t > 0 && !math.IsNaN(z+within[t-1]) {
				before, after = append(before, stats.NormalAbove(within[t-1])), append(after, stats.NormalAbove(z))
			}
		}
	}
	if len(before) < leastResiduals || min(stat.Variance(before, nil), stat.Variance(after, nil)) < leastRankVariance {
		return 0, false
	}
	correlation = stat.Correlation(before, after, nil)
	floats.AddConst(-stat.Mean(before, nil), before)
	floats.AddConst(-stat.Mean(after, nil), after)
	floats.Mul(after, before)
	chance := 2 * stats.NormalAbove(math.Abs(floats.Sum(after))/floats.Norm(after, 2))
	return correlation, math.Abs(correlation) >= leastCorrelation && chance < correlationChance/float64(len(r.shapes))
}

func autocorrelationWarning(channel int, shape Shape, correlation float64) Warning {
	remedy := "try more states, or regress_on what moves the values, such as the log of 1 plus the previous one"
	if shape.Family.Describe().TakesLags {
		remedy = fmt.Sprintf(`try "lags": [%d, %d], or fit the changes if the series wanders`, min(shape.Lags+1, MaxLags),
			min(shape.Lags+3, MaxLags))
	}
	return Warning{Code: WarnAutocorrelated, State: -1, Channel: channel, Problem: fmt.Sprintf(
		"each residual has a correlation of %.2f with the one before, so states may be mere bands of values, "+
			"and p-values are off; %s", correlation, remedy)}
}
