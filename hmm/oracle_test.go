package hmm

import (
	"flag"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/kernel"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/model"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distmv"
	"pgregory.net/rapid"
)

// TestMain seeds the property tests; -rapid.seed on the command line still wins.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func near(t rapid.TB, what string, got, want, tolerance float64) {
	t.Helper()
	if got != want && !(math.Abs(got-want) <= tolerance*max(1, math.Abs(want)) && !math.IsInf(want, 0)) {
		t.Fatalf("%s is %v, want %v", what, got, want)
	}
}

// oracle computes from the definitions, sharing no code with the package.
type oracle struct {
	Params
	emission [][]float64 // logs, [step][state]
}

func newOracle(p Params, seq Sequence) oracle {
	o := oracle{p, vec.Matrix(seq.Len(), len(p.Start))}
	for t, row := range o.emission {
		for i := range row {
			channels := seq
			for _, e := range p.Emissions {
				width := e.Shape().Channels
				row[i] += logDensity(e, i, channels[:width], t)
				channels = channels[width:]
			}
		}
	}
	return o
}

func logDensity(e Emission, state int, channels []Channel, t int) float64 {
	if !Sequence(channels).Observed(t) {
		return 0
	}
	switch e := e.(type) {
	case Categorical:
		return math.Log(e.Prob[state][channels[0].Symbols[t]])
	case Gaussian:
	default:
		return referenceOf(e, state).LogProb(channels[0].Values[t])
	}
	var present []int
	var x, terms []float64
	for c, channel := range channels {
		if !math.IsNaN(channel.Values[t]) {
			present, x = append(present, c), append(x, channel.Values[t])
		}
	}
	mixture := e.(Gaussian).States[state]
	for j, component := range mixture.Components {
		whole, _ := distmv.NewNormal(component.Mean,
			mat.NewSymDense(len(channels), slices.Concat(covarianceOf(component)...)), nil)
		marginal, _ := whole.MarginalNormal(present, nil)
		terms = append(terms, math.Log(vec.AtOr(mixture.Weights, j, 1))+marginal.LogProb(x))
	}
	return floats.LogSumExp(terms)
}

func (o oracle) pathLogProb(path []int32) float64 {
	total := math.Log(o.Start[path[0]]) + math.Log(vec.AtOr(o.Stop, int(path[len(path)-1]), 1))
	for t, state := range path {
		total += o.emission[t][state]
		if t > 0 {
			total += math.Log(o.Transition[path[t-1]][state])
		}
	}
	return total
}

// enumerate returns every path, best first.
func (o oracle) enumerate() (paths []Path) {
	var extend func(prefix []int32)
	extend = func(prefix []int32) {
		if len(prefix) == len(o.emission) {
			paths = append(paths, Path{States: slices.Clone(prefix), LogProb: o.pathLogProb(prefix)})
			return
		}
		for state := range int32(len(o.Start)) {
			extend(append(prefix, state))
		}
	}
	extend(nil)
	slices.SortStableFunc(paths,
		func(a, b Path) int { return -slices.Compare([]float64{a.LogProb}, []float64{b.LogProb}) })
	return paths
}

// forward runs the recursion in logs, with LogSumExp or Max as the sum.
func (o oracle) forward(add func([]float64) float64) (alpha [][]float64, total float64) {
	n := len(o.Start)
	alpha, terms := vec.Matrix(len(o.emission), n), make([]float64, n)
	for t := range alpha {
		for j := range n {
			entering := math.Log(o.Start[j])
			if t > 0 {
				for i := range n {
					terms[i] = alpha[t-1][i] + math.Log(o.Transition[i][j])
				}
				entering = add(terms)
			}
			alpha[t][j] = entering + o.emission[t][j]
		}
	}
	for i := range n {
		terms[i] = alpha[len(alpha)-1][i] + math.Log(vec.AtOr(o.Stop, i, 1))
	}
	return alpha, add(terms)
}

func (o oracle) backward() [][]float64 {
	n := len(o.Start)
	beta, terms := vec.Matrix(len(o.emission), n), make([]float64, n)
	for t := len(beta) - 1; t >= 0; t-- {
		for i := range n {
			beta[t][i] = math.Log(vec.AtOr(o.Stop, i, 1))
			if t < len(beta)-1 {
				for j := range n {
					terms[j] = math.Log(o.Transition[i][j]) + o.emission[t+1][j] + beta[t+1][j]
				}
				beta[t][i] = floats.LogSumExp(terms)
			}
		}
	}
	return beta
}

// A scenario is a random model, awkward on purpose, with data.
type scenario struct {
	*Model
	oracle
	seq Sequence
}

type generator struct {
	*stats.Random
	zeros, tiny float64 // chances for each probability
}

func (g generator) distribution(size int) []float64 {
	weights := make([]float64, size)
	for i := range weights {
		switch chance := g.Float64(); {
		case chance < g.zeros:
		case chance < g.zeros+g.tiny:
			weights[i] = math.Pow(10, -300*g.Float64())
		default:
			weights[i] = g.Float64()
		}
	}
	weights[g.IntN(size)] += 0.1
	return vec.Divided(weights, vec.Sum(weights))
}

func (g generator) emission(kind string, n int) Emission {
	if kind == "categorical" {
		return Categorical{Prob: vec.Generate(n, func(int) []float64 { return g.distribution(3) })}
	}
	for family, r := range references {
		if family.String() == kind {
			return scalarEmission(family, vec.Generate(n, func(int) []float64 { return r.draw(g.Random) })...)
		}
	}
	apart := [...]float64{1, 40}[g.IntN(2)]
	return Gaussian{vec.Generate(n, func(int) (m Mixture) {
		m.Weights = []float64{1}
		if strings.Contains(kind, "mixture") {
			m.Weights = g.distribution(1 + g.IntN(3))
		}
		for range m.Weights {
			normal := Normal{Mean: []float64{apart * g.Normal(), g.Normal()},
				Variance: []float64{0.5 + g.Open(), 0.5 + g.Open()}}
			if shared := 0.4 * g.Open(); strings.Contains(kind, "full") {
				normal.Variance, normal.Covariance = nil, [][]float64{{normal.Variance[0], shared}, {shared, normal.Variance[1]}}
			}
			m.Components = append(m.Components, normal)
		}
		return m
	})}
}

var emissionKinds = [][]string{{"categorical"}, {"categorical"}, {"categorical"}, {"diag"}, {"full"}, {"mixture"},
	{"poisson"}, {"poisson", "categorical", "diag"}}

// drawKinds draws any combination of families, and often the single one that has a path of its own.
func drawKinds(t *rapid.T) []string {
	kinds := []string{"categorical", "diag", "full", "mixture", "full mixture"}
	kind := rapid.SampledFrom(append(kinds, vec.Map(scalarFamilies(), Family.String)...))
	return rapid.OneOf(rapid.Just([]string{"categorical"}), rapid.SliceOfN(kind, 1, 3), rapid.SliceOfN(kind, 1, 2)).Draw(t,
		"kinds")
}

func (g generator) params(n int, stop bool, kinds []string) Params {
	p := Params{Start: g.distribution(n),
		Emissions: vec.Map(kinds, func(kind string) Emission { return g.emission(kind, n) })}
	for range n {
		if !stop {
			p.Transition = append(p.Transition, g.distribution(n))
			continue
		}
		row := g.distribution(n + 1)
		p.Transition, p.Stop = append(p.Transition, row[:n]), append(p.Stop, row[n])
	}
	return p
}

// sequence comes from another model of the same kind, with holes.
func (g generator) sequence(length int, kinds []string) Sequence {
	_, seq, _ := must(New(generator{Random: g.Random}.params(3, false, kinds))).Sample(length, g.Uint64())
	for _, c := range seq {
		for range length / 5 {
			if t := g.IntN(length); c.Symbols != nil {
				c.Symbols[t] = Missing
			} else {
				c.Values[t] = math.NaN()
			}
		}
	}
	return seq
}

func drawScenario(t *rapid.T, states, length *rapid.Generator[int]) scenario {
	g := generator{
		stats.NewRandom(rapid.Uint64().Draw(t, "seed"), 0),
		rapid.SampledFrom([]float64{0, 0.3, 0.6, 0.98}).Draw(t, "zeros"),
		rapid.SampledFrom([]float64{0, 0.2}).Draw(t, "tiny"),
	}
	kinds := drawKinds(t)
	p := g.params(states.Draw(t, "states"), rapid.Bool().Draw(t, "stop"), kinds)
	if n := len(p.Start); n > 8 && p.Stop == nil && rapid.Bool().Draw(t, "banded") {
		for i := range p.Transition {
			clear(p.Transition[i])
			for k, prob := range g.distribution(3) {
				p.Transition[i][(i+n+k*k-1)%n] = prob
			}
		}
	}
	seq := g.sequence(length.Draw(t, "length"), kinds)
	level := rapid.SampledFrom(kernel.Levels).Draw(t, "level")
	return scenario{must(modelOf(model.CompileFor(new(work.Meter), must(p.internal()), level))), newOracle(p, seq), seq}
}

func covarianceOf(n Normal) [][]float64 {
	if n.Covariance != nil {
		return n.Covariance
	}
	covariance := vec.Matrix(len(n.Mean), len(n.Mean))
	for c, variance := range n.Variance {
		covariance[c][c] = variance
	}
	return covariance
}
