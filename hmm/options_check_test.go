package hmm

import (
	"strings"
	"testing"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/model"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/train"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

func TestOptionsThatWouldDoNothingAreRefused(t *testing.T) {
	counts, gaussian := oneState(NegBin{[]float64{3}, []float64{2}}), Shape{Family: GaussianFamily}
	for want, o := range map[string]Options{
		"cannot be a mixture":             {States: 2, Shapes: []Shape{{Family: GaussianFamily, Lags: 1}}, Components: 2},
		"a frozen variance does not":      {Init: counts, Freeze: FreezeVariance},
		"a shared variance does not":      {Init: counts, SharedVariance: true},
		"the lags are to be shared":       {Init: counts, SharedLags: true},
		"no channel regresses on it":      {Init: counts, SharedInputs: []int{0}},
		"no durations to freeze":          {Init: counts, Freeze: FreezeDuration},
		"cannot be frozen; keep one":      {Init: counts, Freeze: FreezeStart, Stationary: true},
		"transitions, which are frozen":   {Init: counts, Freeze: FreezeTransition, Stop: true},
		"rate of state 0 is to be frozen": {Init: counts, Hold: []Parameter{{Name: "rate"}}},
		"splits each normal":              {Init: levels(1, 0, 5), Freeze: FreezeMean, Components: 2},
		"must lie side by side": {States: 2, Covariance: Full,
			Shapes: []Shape{gaussian, {Family: PoissonFamily}, gaussian}},
	} {
		if _, _, err := Fit([]Sequence{Values(1, 2, 3, 4)}, o); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("a fit gives %v, want %q", err, want)
		}
		if o.Init == nil {
			continue
		}
		if _, err := o.Init.Update(o.Init.NewCounts(), o); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("an update gives %v, want %q", err, want)
		}
	}
}

// backward is a family whose Newton steps all lead downhill.
type backward struct{ negBin }

func (backward) Linearize(_ []float64, p *emit.Points) {
	for t := range p.X {
		p.Weight[t], p.Eta[t], p.Statistic[t] = 1, p.Eta[t]-1, 0
	}
}

func TestAFitThatCanTakeNoStepHasStalled(t *testing.T) {
	for family, want := range map[emit.Scalar]bool{backward{}: true, negBin{}: false} {
		o := DefaultOptions(1)
		o.Init = oneState(NegBin{[]float64{2}, []float64{5}})
		options := must(o.forFit(0))
		p := o.Init.compiled.Given
		p.Emissions = []emit.Params{emit.Scalars{Family: family, Columns: [][]float64{{2}, {5}}}}
		options.Init = must(model.Compile(new(work.Meter), p))
		results, _, err := train.Fit([]emit.Sequence{Values(9, 14, 7, 22, 11, 5, 16)}, nil, options)
		r := must(results, err)[0]
		if stalled := len(r.Warnings) > 0 && r.Warnings[0].Code == WarnStalled; stalled != want || r.Converged == want {
			t.Errorf("converged is %v, with the warnings %v", r.Converged, r.Warnings)
		}
	}
}
