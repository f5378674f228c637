package hmm

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/mathext"
	"gonum.org/v1/gonum/stat/combin"
	"pgregory.net/rapid"
)

var dynamicKinds = []string{"step", "rates", "inputs", "durations", "ongoing",
	"hazards", "step on inputs", "cycles", "cycles on inputs"}

// dynamicModel returns a Gaussian model of a kind. With zeros, some transitions are impossible.
func dynamicModel(rng *stats.Random, kind string, n int, spacing float64, zeros bool) Params {
	shares := func(skip int) []float64 {
		row := vec.Generate(n, func(j int) float64 {
			if j == skip || zeros && j != (skip+1)%n && rng.IntN(3) == 0 {
				return 0
			}
			return 0.2 + rng.Open()
		})
		return vec.Divided(row, vec.Sum(row))
	}
	p := Params{Start: vec.Uniform(n), Emissions: []Emission{Gaussian{States: vec.Generate(n, func(i int) Mixture {
		return Mixture{Components: []Normal{{Mean: []float64{spacing * float64(i)}, Variance: []float64{1}}}}
	})}}}
	p.Transition = vec.Generate(n, shares)
	slopes := func(terms int, size float64) [][][]float64 {
		return vec.Generate(n, func(i int) [][]float64 {
			row := vec.Generate(n, func(int) []float64 {
				return vec.Generate(terms, func(int) float64 { return size * rng.Normal() })
			})
			clear(row[i])
			return row
		})
	}
	if kind == "hazards" || strings.HasSuffix(kind, "inputs") {
		p.Inputs, p.TransitionOn, p.TransitionCoef = 2, []int{1}, slopes(1, 1)
	}
	if strings.HasPrefix(kind, "cycles") {
		p.Cycles, p.CycleCoef = []int{3, 6}, slopes(4, 0.5)
	}
	switch kind {
	case "rates", "hazards":
		p.Rates, p.Transition = vec.Map(p.Transition,
			func(row []float64) []float64 { return vec.Divided(row, 3+5*rng.Open()) }), nil
		return p
	case "durations", "ongoing":
		p.Ongoing = kind == "ongoing"
		p.Durations = vec.Generate(n, func(int) Duration {
			return Duration{Mean: 2 + 8*rng.Open(), Size: math.Exp(3*rng.Open() - 1)}
		})
		return p
	}
	p.Stepped = strings.HasPrefix(kind, "step") || p.Cycles != nil
	for i, row := range p.Transition {
		floats.Scale(0.2, row)
		row[i] = 0.8
	}
	return p
}

// driversOf returns the inputs or gaps, with stretches of equal ones.
func driversOf(rng *stats.Random, p Params, steps int) Sequence {
	draw := func(fresh func() float64) Channel {
		x := fresh()
		return Channel{Values: vec.Generate(steps, func(int) float64 {
			if rng.IntN(3) > 0 {
				x = fresh()
			}
			return x
		})}
	}
	drivers := Sequence(vec.Generate(p.Inputs, func(int) Channel { return draw(rng.Normal) }))
	switch {
	case p.Stepped:
		return withGaps(p, drivers, draw(func() float64 { return []float64{1, 1, 1, 2, 3, 7}[rng.IntN(6)] }).Values)
	case p.Rates != nil:
		return append(drivers, draw(func() float64 { return -2 * math.Log(rng.Open()) }))
	}
	return drivers
}

// withGaps ends a sequence with some gaps, and with the phases that those lead to if the model has cycles.
func withGaps(p Params, seq Sequence, gaps []float64) Sequence {
	if phase := 0.0; p.Cycles != nil {
		seq = append(seq, Channel{Values: vec.Map(gaps, func(gap float64) float64 {
			phase = math.Mod(phase+gap, float64(slices.Max(p.Cycles)))
			return phase
		})})
	}
	return append(seq, Channel{Values: gaps})
}

func sampleOf(rng *stats.Random, m *Model, steps int) Sequence {
	_, seq, err := new(Workspace).SampleWith(m, steps, driversOf(rng, m.SharedParams(), steps), rng.Uint64())
	return must(seq, err)
}

// matrixInto computes the transitions into a step with gonum.
func matrixInto(p Params, seq Sequence, t int) *mat.Dense {
	n, gap := len(p.Start), 1.0
	if p.Timed() {
		gap = seq.Gaps()[t]
	}
	// The entries of a matrix, times what the inputs of a row and the cycles make of them so many steps before t.
	scaled := func(rows [][]float64, row int, back float64) *mat.Dense {
		matrix := mat.NewDense(n, n, slices.Concat(rows...))
		matrix.Apply(func(i, j int, x float64) float64 {
			for k, input := range p.TransitionOn {
				x *= math.Exp(p.TransitionCoef[i][j][k] * seq[1+input].Values[row])
			}
			for k, length := range p.Cycles {
				sin, cos := math.Sincos(2 * math.Pi * (seq[len(seq)-2].Values[t] - back) / float64(length))
				x *= math.Exp(p.CycleCoef[i][j][2*k]*sin + p.CycleCoef[i][j][2*k+1]*cos)
			}
			return x
		}, matrix)
		return matrix
	}
	var matrix mat.Dense
	if p.Rates != nil {
		q := scaled(p.Rates, t-1, 0)
		for i := range n {
			q.Set(i, i, -vec.Sum(q.RawRowView(i)))
		}
		q.Scale(gap, q)
		matrix.Exp(q)
		return &matrix
	}
	matrix.CloneFrom(mat.NewDiagDense(n, vec.Filled(n, 1)))
	for back := gap - 1; back >= 0; back-- {
		step := scaled(p.Transition, t, back)
		for i := range n {
			vec.Divide(step.RawRowView(i), vec.Sum(step.RawRowView(i)))
		}
		matrix.Mul(&matrix, step)
	}
	return &matrix
}

// stayLogProb is that of a stay of some length or, if it is the last, of one at least as long.
func stayLogProb(d Duration, length int, last bool) float64 {
	k, p := float64(length-1), (d.Mean-1)/(d.Mean-1+d.Size)
	if last && k == 0 {
		return 0
	} else if last {
		return math.Log(mathext.RegIncBeta(k, d.Size, p))
	}
	return combin.LogGeneralizedBinomial(k+d.Size, k) + math.Log(d.Size/(k+d.Size)) + k*math.Log(p) + d.Size*math.Log1p(-p)
}

// ongoingLogProb is stayLogProb summed over the steps that the stay may have had before the first.
func ongoingLogProb(d Duration, length int, last bool) float64 {
	terms := []float64{stayLogProb(d, length, last)}
	for before := 1; terms[before-1] > slices.Max(terms)-40; before++ {
		terms = append(terms, stayLogProb(d, length+before, last))
	}
	return floats.LogSumExp(terms) - math.Log(d.Mean)
}

func dynamicPathLogProb(o oracle, seq Sequence, path []int32) float64 {
	total := math.Log(o.Start[path[0]])
	for t, state := range path {
		total += o.emission[t][state]
		if t > 0 && o.Durations == nil {
			total += math.Log(max(0, matrixInto(o.Params, seq, t).At(int(path[t-1]), int(state))))
		}
	}
	for run := range (Path{States: path}).Runs() {
		if last := run.Last == len(path)-1; o.Durations != nil {
			logProb := stayLogProb
			if o.Ongoing && run.First == 0 {
				logProb = ongoingLogProb
			}
			total += logProb(o.Durations[run.State], run.Last-run.First+1, last)
			if !last {
				total += math.Log(o.Transition[run.State][path[run.Last+1]])
			}
		}
	}
	return total
}

func part(seq Sequence, lo, hi int) Sequence {
	return vec.Map(seq, func(c Channel) Channel { return Channel{Values: c.Values[lo:hi]} })
}

func TestDynamicsAgreeWithEnumeration(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rng := stats.NewRandom(rapid.Uint64().Draw(t, "seed"), 0)
		n, steps := rapid.IntRange(2, 3).Draw(t, "states"), rapid.IntRange(1, 5).Draw(t, "steps")
		p := dynamicModel(rng, rapid.SampledFrom(dynamicKinds).Draw(t, "kind"), n,
			rapid.SampledFrom([]float64{1, 40}).Draw(t, "spacing"), rapid.Bool().Draw(t, "zeros"))
		m := must(New(p))
		seq := sampleOf(rng, m, steps)
		o := newOracle(p, seq)
		var scores []float64
		var paths [][]int32
		for _, path := range combin.Cartesian(slices.Repeat([]int{n}, steps)) {
			paths = append(paths, vec.Map(path, func(i int) int32 { return int32(i) }))
			scores = append(scores, dynamicPathLogProb(o, seq, paths[len(paths)-1]))
		}
		total, best := floats.LogSumExp(scores), must(m.Viterbi(seq))
		near(t, "the likelihood", must(m.LogLikelihood(seq)), total, 1e-9)
		near(t, "the best score", best.LogProb, slices.Max(scores), 1e-9)
		near(t, "the best path", dynamicPathLogProb(o, seq, best.States), best.LogProb, 1e-9)
		ranked := slices.Sorted(slices.Values(scores))
		for rank, path := range must(m.BestPaths(seq, 2)) {
			near(t, "a ranked path", dynamicPathLogProb(o, seq, path.States), ranked[len(ranked)-1-rank], 1e-9)
		}
		cells := must(m.Trellis(seq))
		for step, probs := range must(m.Posterior(seq)) {
			want := make([]float64, n)
			for k, path := range paths {
				want[path[step]] += math.Exp(scores[k] - total)
			}
			for i := range want {
				cell := cells[step*n+i]
				near(t, "a posterior", probs[i], want[i], 1e-9)
				near(t, "αβ / P", math.Exp(cell.LogAlpha+cell.LogBeta-total), want[i], 1e-9)
			}
		}
	})
}

// Long sequences cross blocks and slices, and many states take the other kernels.
func TestDynamicsAreConsistentOnLongSequences(t *testing.T) {
	for i, kind := range slices.Repeat(dynamicKinds, 4) {
		round := i / len(dynamicKinds)
		rng, n := stats.NewRandom(uint64(i), 0), []int{2, 4, 5, 11}[round]
		p := dynamicModel(rng, kind, n, []float64{2, 30}[round%2], round%2 == 1)
		m := must(New(p))
		seq := sampleOf(rng, m, 1500)
		whole, best := must(m.LogLikelihood(seq)), must(m.Viterbi(seq))
		near(t, kind+": the best path", dynamicPathLogProb(newOracle(p, seq), seq, best.States), best.LogProb, 1e-9)
		var b Belief
		for lo := 0; lo < seq.Len(); lo += 100 {
			b = must(m.Filter(b, part(seq, lo, lo+100)))
		}
		near(t, kind+": the filter in parts", b.LogLikelihood, whole, 1e-9)
		surprises := vec.Map(must(m.Track(seq)), func(e Estimate) float64 { return e.Surprise })
		near(t, kind+": the surprises", -vec.Sum(surprises), whole, 1e-9)
		for i, prob := range must(m.Posterior(seq))[seq.Len()-1] {
			near(t, kind+": the last posterior", prob, math.Exp(b.LogProbs[i]), 1e-9)
		}
		// A forecast is the filter of steps that are missing.
		ahead := part(seq, 0, 3)
		ahead[0].Values = vec.Filled(3, math.NaN())
		var last Forecast
		must(0, new(Workspace).ForecastWith(m, b, 3, ahead[1:], func(f Forecast) error { last = f; return nil }))
		near(t, kind+": a forecast", last.States[0], math.Exp(must(m.Filter(b, ahead)).LogProbs[0]), 1e-9)
	}
}

func updated(m *Model, seq Sequence) Params {
	counter := m.NewCounter()
	must(0, counter.Add(seq))
	return must(m.Update(must(counter.Counts()), Options{})).Params()
}

func TestStepsEqualMissingRows(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rng := stats.NewRandom(rapid.Uint64().Draw(t, "seed"), 0)
		p := dynamicModel(rng, "step", rapid.IntRange(2, 6).Draw(t, "states"), 2, rapid.Bool().Draw(t, "zeros"))
		if rapid.Bool().Draw(t, "lags") {
			p.Emissions[0] = Extended{Base: p.Emissions[0], AR: slices.Repeat([][]float64{{0.3, 0.1}}, len(p.Start))}
		}
		m := must(New(p))
		seq := sampleOf(rng, m, 60)
		values, places := []float64{seq[0].Values[0]}, []int{0}
		for step, gap := range seq[1].Values[1:] {
			values = append(append(values, vec.Filled(int(gap)-1, math.NaN())...), seq[0].Values[step+1])
			places = append(places, len(values)-1)
		}
		p.Stepped = false
		plain, filled := must(New(p)), Values(values...)
		near(t, "the likelihood", must(m.LogLikelihood(seq)), must(plain.LogLikelihood(filled)), 1e-10)
		want := must(plain.Posterior(filled))
		for step, probs := range must(m.Posterior(seq)) {
			near(t, "a posterior", probs[0], want[places[step]][0], 1e-10)
		}
		near(t, "an update", updated(m, seq).Transition[0][1], updated(plain, filled).Transition[0][1], 1e-9)
	})
}

func TestIdleDynamicsEqualThePlainModel(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rng := stats.NewRandom(rapid.Uint64().Draw(t, "seed"), 0)
		driven := dynamicModel(rng, "inputs", rapid.IntRange(2, 5).Draw(t, "states"), 2, rapid.Bool().Draw(t, "zeros"))
		seq := sampleOf(rng, must(New(driven)), 200)
		plain := driven
		plain.Dynamics = Dynamics{}
		staying := plain
		staying.Transition = nil
		for i, row := range plain.Transition {
			driven.TransitionCoef[i] = vec.Matrix(len(row), 1)
			staying.Durations = append(staying.Durations, Duration{Mean: 1 / (1 - row[i]), Size: 1})
			staying.Transition = append(staying.Transition, vec.Divided(row, 1-row[i]))
			staying.Transition[i][i] = 0
		}
		want := must(New(plain))
		for _, m := range []*Model{must(New(driven)), must(New(staying))} {
			near(t, "the likelihood", must(m.LogLikelihood(seq)), must(want.LogLikelihood(seq)), 1e-10)
			near(t, "the best score", must(m.Viterbi(seq)).LogProb, must(want.Viterbi(seq)).LogProb, 1e-10)
		}
	})
}

func TestDynamicSamplesRefit(t *testing.T) {
	for i, kind := range dynamicKinds {
		rng := stats.NewRandom(uint64(i), 0)
		p := dynamicModel(rng, kind, 3, 4, false)
		m := must(New(p))
		steps := 3000
		if kind == "hazards" { // where every row has a matrix of its own
			steps = 1000
		}
		seq := sampleOf(rng, m, steps)
		o := DefaultOptions(3, m.Shapes()...)
		o.Inputs, o.TransitionOn, o.Durations, o.StdErrors = p.Inputs, p.TransitionOn, p.Durations != nil, true
		if p.Durations != nil {
			o.FirstStay = map[bool]FirstStay{false: FreshFirstStay, true: OngoingFirstStay}[p.Ongoing]
		}
		if o.Cycles = p.Cycles; p.Timed() {
			o.Time = map[bool]Time{true: Stepped, false: Continuous}[p.Stepped]
		}
		fitted, report, err := Fit([]Sequence{seq}, o)
		if gain := must(report, err).LogLikelihood - must(m.LogLikelihood(seq)); gain < 0 || !report.Converged {
			t.Fatalf("%s: the fit gains %v on the truth, and converged is %v", kind, gain, report.Converged)
		}
		truth, checked := must(new(Workspace).Parameters(m)), 0
		for k, estimate := range must(new(Workspace).Parameters(fitted)) {
			key := estimate.Parameter
			key.Value = 0
			if stdError, ok := report.StdErrors[key]; ok && key.Name != StartParameter {
				checked++
				if math.Abs(estimate.Value-truth[k].Value) > 4*stdError {
					t.Errorf("%s: %+v ± %v, want %v", kind, estimate.Parameter, stdError, truth[k].Value)
				}
			}
		}
		if checked < report.Parameters-2 {
			t.Errorf("%s: %d standard errors for %d parameters", kind, checked, report.Parameters)
		}
	}
}

func TestFitsCrossHugeGaps(t *testing.T) {
	for i, kind := range dynamicKinds[:2] {
		rng := stats.NewRandom(uint64(i), 0)
		m := must(New(dynamicModel(rng, kind, 2, 4, false)))
		gaps := vec.Filled(8000, 1)
		gaps[3000], gaps[5000], gaps[7000] = 1e9, 0, 1e15
		_, seq, err := new(Workspace).SampleWith(m, len(gaps), Sequence{{Values: gaps}}, 1)
		o := DefaultOptions(2, m.Shapes()...)
		o.Time = Stepped + Time(i)
		fitted, report, err := Fit([]Sequence{must(seq, err)}, o)
		near(t, kind+": the reported likelihood", must(report, err).LogLikelihood, must(fitted.LogLikelihood(seq)), 1e-9)
		if gain := report.LogLikelihood - must(m.LogLikelihood(seq)); gain < 0 {
			t.Errorf("%s: the fit gains %v on the truth", kind, gain)
		}
	}
}

func TestStartingMovesMayBeOnAnyScale(t *testing.T) {
	rng := stats.NewRandom(1, 0)
	withRate := func(stepped bool, rate float64) *Model {
		p := dynamicModel(rng, "rates", 2, 1, false)
		if p.Rates = [][]float64{{0, rate}, {rate, 0}}; stepped {
			p.Rates, p.Stepped, p.Transition = nil, true, [][]float64{{1 - rate, rate}, {rate, 1 - rate}}
		}
		return must(New(p))
	}
	for _, stepped := range []bool{false, true} {
		for _, bursts := range []bool{false, true} {
			truth := withRate(stepped, 1e-4)
			sequences := vec.Generate(100, func(int) Sequence {
				gaps := vec.Generate(12, func(t int) float64 {
					if bursts && t%3 > 0 {
						return 1
					}
					return float64(500 + rng.IntN(1000))
				})
				_, seq, err := new(Workspace).SampleWith(truth, len(gaps), Sequence{{Values: gaps}}, rng.Uint64())
				return must(seq, err)
			})
			from := func(init *Model) Report {
				o := DefaultOptions(2)
				o.Init = init
				_, report, err := Fit(sequences, o)
				return must(report, err)
			}
			for _, rate := range []float64{0.25, 1e-20} {
				if short := from(truth).LogLikelihood - from(withRate(stepped, rate)).LogLikelihood; short > 0.1 {
					t.Errorf("stepped %v, bursts %v: from a rate of %v, the fit ends %v short", stepped, bursts, rate, short)
				}
			}
		}
	}
}

func TestStiffRatesKeepTheirDigits(t *testing.T) {
	const fast, slow = 1e12, 1e-9
	m := must(New(Params{
		Start: []float64{1, 0, 0}, Dynamics: Dynamics{Rates: [][]float64{{0, fast, 0}, {fast, 0, slow}, {0, 0, 0}}},
		Emissions: []Emission{Categorical{Prob: [][]float64{{1, 0}, {1, 0}, {0, 1}}}},
	}))
	for _, gap := range []float64{1, 1e4, 1e9, 1e11} {
		seq := Sequence{{Symbols: []int32{0, 1}}, {Values: []float64{0, gap}}}
		near(t, "leaving", must(m.LogLikelihood(seq)), math.Log(-math.Expm1(-slow/2*gap)), 1e-10)
		seq[0].Symbols[1] = 0
		near(t, "staying", must(m.LogLikelihood(seq)), -slow/2*gap, 1e-10)
	}
}

func TestLongStaysAreNotCut(t *testing.T) {
	for _, d := range []Duration{{Mean: 6, Size: 0.3}, {Mean: 10, Size: 0.01}, {Mean: 30, Size: 4},
		{Mean: 400, Size: 2000}} {
		m := must(New(Params{
			Start: []float64{1, 0}, Transition: [][]float64{{0, 1}, {1, 0}},
			Dynamics:  Dynamics{Durations: []Duration{d, d}},
			Emissions: []Emission{Categorical{Prob: [][]float64{{1, 0}, {0, 1}}}},
		}))
		for _, length := range []int{300, 1500} {
			seq := Symbols(append(make([]int32, length), 1)...)
			near(t, "a long stay", must(m.LogLikelihood(seq)), stayLogProb(d, length, false), 1e-9)
			near(t, "its path", must(m.Viterbi(seq)).LogProb, stayLogProb(d, length, false), 1e-9)
		}
	}
}

func TestSeparatingInputsGiveAValidModel(t *testing.T) {
	rng := stats.NewRandom(1, 0)
	inputs := vec.Generate(500, func(int) float64 { return 3 + rng.Normal() })
	values := vec.Map(inputs, func(x float64) float64 { return math.Copysign(5, x-3) + rng.Normal() })
	o := DefaultOptions(2, Shape{Family: GaussianFamily, Channels: 1})
	o.Inputs, o.TransitionOn = 1, []int{0}
	m, _, err := Fit([]Sequence{{{Values: values}, {Values: inputs}}}, o)
	seq := Sequence{{Values: []float64{5, math.NaN(), 5}}, {Values: []float64{4, 2, 2}}}
	near(t, "the foretold state", must(must(m, err).Posterior(seq))[1][0], 1, 1e-6)
	if logProb := must(m.LogLikelihood(seq)); math.IsInf(logProb, 0) {
		t.Error("a step against the inputs is impossible")
	}
}
