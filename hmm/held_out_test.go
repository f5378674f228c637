package hmm

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"testing"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
)

// twoLevels draws sequences of a rounded value, a symbol and an input, with their states.
func twoLevels(count, length int) (d trainingSet) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range count {
		seq, labels, state := make(Sequence, 3), []int32{}, int32(0)
		for range length {
			if rng.Float64() < 0.1 {
				state = 1 - state
			}
			x := rng.NormFloat64()
			seq[0].Values = append(seq[0].Values, math.Round(6*float64(state)+x+rng.NormFloat64()))
			seq[1].Symbols = append(seq[1].Symbols, state+rng.Int32N(2))
			seq[2].Values, labels = append(seq[2].Values, 1e9+x), append(labels, state)
		}
		d.sequences, d.labels = append(d.sequences, seq), append(d.labels, labels)
	}
	return d
}

func (d trainingSet) only(channel int) []Sequence {
	return vec.Map(d.sequences, func(seq Sequence) Sequence { return seq[channel : channel+1] })
}

func foldOptions(states, symbols int) Options {
	o := DefaultOptions(states, Shape{Family: GaussianFamily, On: []int{0}},
		Shape{Family: CategoricalFamily, Symbols: symbols})
	o.Inputs, o.TransitionOn, o.Folds, o.Restarts, o.MaxIter = 1, []int{0}, 3, 2, 15
	return o
}

func TestAFoldsModelDoesNotDependOnItsRows(t *testing.T) {
	const glitch = -999
	for _, sequences := range []int{1, 3} {
		for _, labeled := range []bool{false, true} {
			for k := range 3 {
				d := twoLevels(sequences, 300/sequences)
				changed, states := twoLevels(sequences, 300/sequences), 3
				if !labeled {
					d.labels, changed.labels, states = nil, nil, 2
				}
				v := &validation{trainingSet: d, asked: foldOptions(2, 3)}
				v.folds, _, _ = v.cut(&v.space.begin().Meter, 3, 2)
				f, other := v.folds[k], v.folds[(k+1)%3].spans[0]
				d.sequences[other.sequence][0].Values[other.lo+5] = glitch
				changed.sequences[other.sequence][0].Values[other.lo+5] = glitch
				// A finer grid, company for the glitch, a new symbol, a new label and inputs far away.
				for _, s := range f.spans {
					for at := s.lo; at < s.hi; at++ {
						seq := changed.sequences[s.sequence]
						seq[0].Values[at], seq[1].Symbols[at], seq[2].Values[at] = glitch+float64(at)/1000, 3, -float64(at)
						if labeled {
							changed.labels[s.sequence][at] = 2
						}
					}
				}
				var params []Params
				for _, v := range []*validation{v, {trainingSet: changed, asked: foldOptions(states, 4)}} {
					if err := v.screen(&f); err != nil {
						t.Fatal(err)
					}
					params = append(params, must(v.fitWithout(&f, v.asked)).Params())
				}
				if !reflect.DeepEqual(params[0], params[1]) {
					t.Errorf("with %d sequences, fold %d has the models\n%v and\n%v", sequences, k, params[0], params[1])
				}
			}
		}
	}
}

func heldOut(t *testing.T, sequences []Sequence, labels [][]int32, o Options) (r Report) {
	t.Helper()
	var err error
	if labels == nil {
		_, r, err = Fit(sequences, o)
	} else {
		_, r, err = FitLabeled(sequences, labels, o)
	}
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestHeldOutScoresLeaveOutGlitches(t *testing.T) {
	o := DefaultOptions(2, Shape{Family: GaussianFamily})
	o.Folds, o.Restarts = 4, 2
	with := func(values map[int]float64) *Validation {
		sequences := twoLevels(1, 400).only(0)
		for at, x := range values {
			sequences[0][0].Values[at] = x
		}
		return heldOut(t, sequences, nil, o).HeldOut
	}
	// Three at one level are a state to the whole fit, but a model that lacks one has dropped the other two.
	for _, glitches := range []map[int]float64{{150: -999}, {50: 901, 150: 902, 250: 903}} {
		if v := with(glitches); v.Dropped != len(glitches) {
			t.Errorf("with %v, %d values are dropped", glitches, v.Dropped)
		}
	}
	if v, clean := with(map[int]float64{150: -999}), with(nil); v.Observations != 399 ||
		math.Abs(v.LogLikelihood-clean.LogLikelihood) > 0.02 {
		t.Errorf("with a glitch the result is %+v, and without it %+v", v, clean)
	}
}

func TestALabelOrAWordOfOneFoldAloneIsJudgedAsNew(t *testing.T) {
	words := []string{"the", "dog", "cat", "barks", "purrs", "wow"}
	sequences := []Sequence{Symbols(0, 1, 3), Symbols(0, 2, 4), Symbols(5, 0, 1, 4)}
	labels := [][]int32{{1, 2, 3}, {1, 2, 3}, {0, 1, 2, 3}}
	o := DefaultOptions(4, Shape{Family: CategoricalFamily, Symbols: len(words), Words: words})
	o.Folds = 3
	v := heldOut(t, sequences, labels, o).HeldOut
	if v.All != (Tally{10, 9}) || v.Confusion[[2]int{0, 0}] != 0 || v.Confusion[[2]int{2, 2}] != 3 ||
		v.Observations != 10 || !(v.LogLikelihood > -3) {
		t.Errorf("the result is %+v", v)
	}
	// Without smoothing a model has no share for new words, and rules out new moves.
	o.Smoothing = 0
	if v := heldOut(t, sequences, labels, o).HeldOut; v.Dropped != 3 || v.All != (Tally{10, 6}) ||
		!math.IsInf(v.LogLikelihood, -1) {
		t.Errorf("without smoothing the result is %+v", v)
	}
}

func TestBlocksShareOutTheLabels(t *testing.T) {
	d := twoLevels(1, 400)
	vec.Fill(d.labels[0][60:], Missing)
	o := DefaultOptions(2, Shape{Family: GaussianFamily})
	o.Folds = 4
	if v := heldOut(t, d.only(0), d.labels, o).HeldOut; v.Folds != 4 || !v.ByBlocks || v.All.Steps != 60 ||
		v.All.Accuracy() < 0.9 || v.Observations != 400 {
		t.Errorf("the result is %+v", v)
	}
}

func TestHeldOutLikelihoodChoosesTheForm(t *testing.T) {
	rng, values := rand.New(rand.NewPCG(3, 4)), []float64{0, 0}
	for at := 2; at < 300; at++ {
		values = append(values, 0.5*values[at-1]-0.6*values[at-2]+rng.NormFloat64())
	}
	o := DefaultOptions(1, Shape{Family: GaussianFamily, Lags: 2})
	o.Criterion, o.LagsFrom, o.StdErrors = HeldOut, new(0), true
	r := heldOut(t, []Sequence{Values(values...)}, nil, o)
	for _, candidate := range r.Candidates {
		if candidate.HeldOut.Observations != 298 {
			t.Errorf("%d lags are judged on %d steps", candidate.Lags, candidate.HeldOut.Observations)
		}
	}
	if r.Lags != 2 || len(r.Candidates) != 3 || !reflect.DeepEqual(r.HeldOut, r.Candidates[2].HeldOut) ||
		r.StdErrors == nil {
		t.Errorf("the report is %+v", r)
	}
	o = DefaultOptions(1, Shape{Family: GaussianFamily})
	o.Criterion, o.UpToStates, o.Durations, o.Restarts, o.Folds, o.MaxIter = HeldOut, 2, true, 1, 2, 20
	if r := heldOut(t, twoLevels(2, 100).only(0), nil, o); r.States != 2 || len(r.Candidates) != 2 || !r.AtRangeEnd {
		t.Errorf("the report is %+v", r)
	}
}

func TestHeldOutResultsIgnoreOrderAndThreads(t *testing.T) {
	for _, count := range []int{2, 7} {
		t.Run(strconv.Itoa(count), func(t *testing.T) {
			d, o := twoLevels(count, 50), foldOptions(2, 3)
			o.Threads = 1
			want := heldOut(t, d.sequences, d.labels, o).HeldOut
			slices.Reverse(d.sequences)
			slices.Reverse(d.labels)
			o.Threads = 3
			if got := heldOut(t, d.sequences, d.labels, o).HeldOut; !reflect.DeepEqual(got, want) {
				t.Errorf("the results are %+v and %+v", got, want)
			}
		})
	}
}
