package hmm

import (
	"fmt"
	"math"
	"slices"
	"strings"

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
	thorough    bool // whether it has all of the excerpt
	doubtful    bool // whether something hints at a fault without showing it

	// For each part of the excerpt: the residuals under each step's forecast, those within the state that the step
	// then seems to be in, and that state.
	forecast, within []Sequence
	states           [][]int32
	// together sums the products of two states' probabilities at a step, if the states are few.
	together [][]float64
}

// mostPaired bounds the states among which a review looks for some that belong together.
const mostPaired = 32

// newReview takes one in so many windows of the excerpt.
func newReview(f fitted, o *Options, every int) (*review, error) {
	r := &review{fitted: f, shapes: byChannel(f.model.Shapes()), thorough: every == 1}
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
	m, err := modelOf(model.Compile(&r.space.begin().Meter, p.Absorbed(&r.space.begin().Meter)))
	if err != nil {
		return nil, err
	}
	r.Excerpt = nil
	for i, seq := range f.Excerpt {
		if i%every == every/2 && r.follow(m, seq) == nil { // a window may be one that no whole sequence could be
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
	living := make([]float64, m.States())
	err := r.space.Follow(m, seq, func(t int, predicted, filtered []float64) {
		if predicted, _ = m.compiled.Emissions.Living(living, predicted); filtered == nil {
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

const (
	leastResiduals = 30 // fewer show nothing
	// Most faults show in a glance at about so many steps, and most sound fits leave no doubt there.
	glance = 400
)

// review returns warnings of what the residuals show. A fit that is held back is not asked to fit well.
func (d trainingSet) review(f fitted, o *Options) (warnings []Warning, err error) {
	if o.Tol == 0 || o.MaxIter == 0 || o.Freeze != 0 || o.Hold != nil || f.Observations < leastResiduals ||
		!slices.ContainsFunc(f.model.Shapes(), func(s Shape) bool { return slices.Contains(screened, s.Family) }) {
		return nil, nil
	}
	for every := max(1, min(totalSteps(f.Excerpt)/glance, len(f.Excerpt))); ; every = 1 {
		r, err := newReview(f, o, every)
		if err != nil {
			return nil, err
		}
		if warnings = r.warnings(d, o); r.thorough || !r.doubtful || r.interrupted != nil {
			return warnings, r.interrupted
		}
	}
}

func totalSteps(sequences []Sequence) (steps int) {
	for _, seq := range sequences {
		steps += seq.Len()
	}
	return steps
}

func (r *review) warnings(d trainingSet, o *Options) (warnings []Warning) {
	var open []int // the channels whose family may be at fault
	for channel, shape := range r.shapes {
		correlation, found := r.autocorrelation(channel)
		if found && len(warnings) < train.MostWarningsOfCode {
			warnings = append(warnings, o.autocorrelationWarning(channel, shape, correlation))
		}
		needsLags := found && shape.Family.Describe().TakesLags && math.Abs(correlation) > strongCorrelation
		if !needsLags && slices.Contains(screened, shape.Family) && !slices.Contains(o.ChooseFamily, channel) {
			open = append(open, channel)
		}
	}
	if d.labels == nil { // counting labels takes less time than the trials of other families would
		warnings = append(warnings, r.wrongFamilies(d.sequences, open, o)...)
	}
	return warnings
}

const (
	// A correlation is reported if it is large enough to matter, and chance would give it in so few fits.
	leastCorrelation, correlationChance = 0.15, 0.002
	// A lesser one leaves doubt if chance would give it in so few.
	doubtfulChance = 0.05
	// A wrong family may cause a weak one. A strong one must be mended before the family can be judged.
	strongCorrelation = 0.3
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
	r.doubtful = r.doubtful || len(before) > 0 && len(before) < leastResiduals
	if len(before) < leastResiduals || min(stat.Variance(before, nil), stat.Variance(after, nil)) < leastRankVariance {
		return 0, false
	}
	correlation = stat.Correlation(before, after, nil)
	floats.AddConst(-stat.Mean(before, nil), before)
	floats.AddConst(-stat.Mean(after, nil), after)
	floats.Mul(after, before)
	chance := 2 * stats.NormalAbove(math.Abs(floats.Sum(after))/floats.Norm(after, 2)) * float64(len(r.shapes))
	found = math.Abs(correlation) >= leastCorrelation && chance < correlationChance
	r.doubtful = r.doubtful || !found && chance < doubtfulChance
	return correlation, found
}

// obstacles names the options that must be left out before a channel can have another shape, as the end of some advice.
func (o *Options) obstacles(own, other Shape) string {
	var names []string
	add := func(name string, inTheWay bool) {
		if inTheWay {
			names = append(names, name)
		}
	}
	changes, lagged := other.Family != own.Family, other.Lags > own.Lags
	d, wasGaussian := other.Family.Describe(), own.Family.Describe().Covaries
	add("init", o.Init != nil && (changes || lagged || other.Zero != own.Zero))
	add("covariance", wasGaussian && changes && o.Covariance != DefaultCovariance)
	add("components", wasGaussian && (changes || lagged) && o.Components > 1)
	add("a shared variance", o.SharedVariance && changes && !d.TakesLags)
	add("min_variance", o.MinVariance > 0 && changes && d.Whole)
	if names == nil {
		return ""
	}
	return " without " + strings.Join(names, " or ")
}

func (o *Options) autocorrelationWarning(channel int, shape Shape, correlation float64) Warning {
	remedy := "try more states, or regress_on what moves the values, such as the log of 1 plus the previous one"
	if shape.Family.Describe().TakesLags {
		longer := shape
		longer.Lags++
		remedy = fmt.Sprintf(`try "lags": [%d, %d]%s, or fit the changes if the series wanders`, min(longer.Lags, MaxLags),
			min(shape.Lags+3, MaxLags), o.obstacles(shape, longer))
	}
	return Warning{Code: WarnAutocorrelated, State: -1, Channel: channel, Problem: fmt.Sprintf(
		"each residual has a correlation of %.2f with the one before, so states may be mere bands of values, "+
			"and p-values are off; %s", correlation, remedy)}
}
