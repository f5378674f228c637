package hmm

import (
	"math"
	"testing"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/model"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/param"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

func modelsOfEachPart(rng *stats.Random) map[string]Params {
	all, g := map[string]Params{}, generator{Random: rng}
	for _, kind := range append([]string{"plain"}, dynamicKinds...) {
		all[kind] = dynamicModel(rng, kind, 3, 2, false)
	}
	for _, kind := range append(vec.Map(scalarFamilies(), Family.String), "categorical", "diag", "full mixture") {
		all[kind] = g.params(3, kind == "categorical", []string{"poisson", kind})
	}
	means, spreads, slopes := []float64{2, 4, 7}, []float64{1, 2, 3}, [][]float64{{0.2}, {-0.1}, {0.3}}
	for name, e := range map[string]Emission{
		"multinomial":    Multinomial{vec.Generate(3, func(int) []float64 { return g.distribution(3) })},
		"gamma on one":   Extended{Base: Gamma{means, spreads}, Zero: []float64{0.1, 0.2, 0.3}, On: []int{0}, Coef: slopes},
		"negbin on one":  Extended{Base: NegBin{means, spreads}, Zero: []float64{0.1, 0.2, 0.3}, On: []int{0}, Coef: slopes},
		"poisson on one": Extended{Base: Poisson{means}, On: []int{0}, Coef: slopes},
		"student on two": Extended{Base: Student{means, spreads, means}, On: []int{0}, Coef: slopes, AR: slopes},
		"logs on one":    Extended{Base: LogNormal{means, spreads}, On: []int{0}, Coef: slopes},
		"symbols on one": Categorical{Prob: vec.Generate(3, func(int) []float64 { return g.distribution(3) }), On: []int{0},
			Coef: [][][]float64{{{0}, {1}, {2}}, {{0}, {-1}, {0.5}}, {{0}, {0.3}, {-2}}}},
		"vector on both": VectorRegression{Base: Gaussian{vec.Pick(coupled.Base.States, []int{0, 1, 0})}, On: []int{0},
			Lags: 2, Slopes: vec.Pick(coupled.Slopes, []int{0, 1, 1})},
		"normal on lags": Extended{Base: all["plain"].Emissions[0], AR: slopes},
	} {
		p := dynamicModel(rng, "inputs", 3, 2, false)
		p.Emissions, p.StartOn, p.StartCoef = []Emission{e}, []int{0}, [][]float64{{0}, {0.5}, {-1}}
		all[name] = p
	}
	return all
}

// Standard errors take passes in proportion to the parameters only while each part's score is right.
func TestScoreIsTheGradientOfTheLikelihood(t *testing.T) {
	rng, meter := stats.NewRandom(1, 1), new(work.Meter)
	for name, p := range modelsOfEachPart(rng) {
		for _, stationary := range []bool{false, true} {
			if stationary && name != "plain" && name != "step" && name != "rates" {
				continue
			}
			build := func(parts model.Params) *Model {
				if stationary {
					parts = must(parts.WithStationaryStart(meter))
				}
				return must(modelOf(model.Compile(meter, parts)))
			}
			m := build(must(p.internal()))
			seq := sampleOf(rng, m, 60)
			makeGap(seq[m.compiled.Emissions.Channels-1], seq.Len()/2)
			counter := must(new(Workspace).NewCounter(m))
			must(0, counter.Add(seq))
			score := m.compiled.Score(meter, must(counter.Counts()), stationary)
			mask, slots := param.Mask{Stationary: stationary}, param.Slots(m.compiled.Given)
			for i, slot := range slots {
				// A share takes its step from the one before it.
				paired := slot.Range == param.Share
				follows := i > 0 && slots[i-1].Group == slot.Group && slots[i-1].Range == param.Share && !slots[i-1].Fixed
				if !mask.IsFree(&slot) || paired && !follows {
					continue
				}
				const by = 1e-6
				at := func(step float64) float64 {
					parts := m.compiled.Given.Clone(meter)
					moved := param.Slots(parts)
					if moved[i].Set(*slot.Value + step); paired {
						*moved[i-1].Value -= step
					}
					return must(build(parts).LogLikelihood(seq))
				}
				got, want := score[slot.Key], (at(by)-at(-by))/(2*by)
				if paired {
					got -= score[slots[i-1].Key]
				}
				if !(math.Abs(got-want) <= 1e-4*(1+math.Abs(want))) {
					t.Errorf("%s, stationary %v: the score of %v is %v, want %v", name, stationary, slot.Key, got, want)
				}
			}
		}
	}
}

func makeGap(c Channel, t int) {
	if c.Symbols != nil {
		c.Symbols[t] = Missing
	} else {
		c.Values[t] = math.NaN()
	}
}
