package hmm

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/infer"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// A Window says that some consecutive steps are part of a longer sequence.
type Window struct {
	First, Last bool    // whether they have its first step, and its last
	Lo, Hi      int     // those from Lo up to Hi are wanted, and the others are their margins
	Level       float64 // of the intervals; 0 for [DefaultLevel]
	// Affords, if not nil, is told what each part of a proof is about to cost, as the steps that could be read and
	// decoded in that time. If it says no, the doubt is [DoubtAlways].
	Affords func(steps float64) bool
}

// A Doubt is the reasons why a window's wanted steps may not come out as they do in the whole sequence.
type Doubt = infer.Doubt

// The reasons.
const (
	DoubtEarlier = infer.EarlierSteps // a longer margin before the wanted steps may settle it
	DoubtLater   = infer.LaterSteps   // or one after them
	DoubtAlways  = infer.Always       // only the whole sequence will
)

// Results names some of what the algorithms say of a step.
type Results uint16

// The results.
const (
	PathResult      Results = 1 << iota // its state in [Model.Viterbi]
	PosteriorResult                     // [Model.Posterior]
	FilterResult                        // [Workspace.Follow], and the numbers of an [Estimate]
	FilteredResult                      // the state of that name in an [Estimate]
	PredictedResult                     // likewise
	ExpectedResult                      // [Workspace.Expected]
	PValueResult                        // [Workspace.PValues]
	ResidualResult                      // [Workspace.Residuals]
	IntervalResult                      // [Workspace.Intervals]
)

// Forgets reports whether a window can ever stand for a whole sequence. It cannot if the chain is periodic or has a
// state that it never comes back to, if a sequence can be impossible, or if a duration all but rules out short stays.
func (m *Model) Forgets() bool { return m.forgets.Get(nil).Unlabeled }

// ForgetsWithLabels is [Model.Forgets] for a sequence that may have labels, if time passes between its steps.
func (m *Model) ForgetsWithLabels() bool { return m.forgets.Get(nil).Labeled }

// WindowCost returns what a wanted step costs in a window, with its proofs, as a multiple of its cost in the whole
// sequence. The proofs in the margins come on top, and those tell [Window.Affords].
func (m *Model) WindowCost(results Results) int {
	// Two more passes look for ends of intervals that jump, or for ties between stays. Beside a posterior those cost
	// about as much again, and beside a filter over ages next to nothing.
	switch stays := m.compiled.HasCells(); {
	case results&IntervalResult != 0, stays && results == PathResult:
		return 3
	case stays && results == PathResult|PosteriorResult:
		return 2
	}
	return 1
}

// Doubt returns 0 if it can prove that a window, taken as a sequence of its own, gives its wanted steps the
// results that they have in the whole sequence, whatever the other steps of that are. States are then the same,
// and probabilities the same but for rounding. A proof that is too costly, in time or in memory, gives [DoubtAlways].
func (w *Workspace) Doubt(m *Model, seq Sequence, win Window, results Results) (Doubt, error) {
	win.Level = cmp.Or(win.Level, DefaultLevel)
	doubt, err := w.prove(m, seq, win, results)
	if _, tooLarge := errors.AsType[*work.MemoryError](err); tooLarge || errors.Is(err, infer.ErrTooCostly) {
		return DoubtAlways, nil
	}
	return doubt, err
}

func (w *Workspace) prove(m *Model, seq Sequence, win Window, results Results) (doubt Doubt, err error) {
	defer work.Catch(&err)
	switch {
	case win.Lo < 0 || win.Lo > win.Hi || win.Hi > seq.Len():
		return 0, fmt.Errorf("the window wants steps %d up to %d, but has %d", win.Lo, win.Hi, seq.Len())
	case win.First && win.Last || win.Lo == win.Hi || results == 0:
		return 0, nil
	case !m.Forgets() || seq.Labels() != nil && !m.ForgetsWithLabels():
		return DoubtAlways, nil
	}
	var src emit.Source
	if err := m.check(&src, seq); err != nil {
		return 0, err
	}
	margins := infer.Window{First: win.First, Last: win.Last, Lo: win.Lo, Hi: win.Hi, Affords: win.Affords}
	if win.Affords != nil && results&^(PathResult|PosteriorResult) != 0 && m.compiled.HasCells() {
		filterCost := m.compiled.FilterCost()
		margins.Affords = func(steps float64) bool { return win.Affords(steps / filterCost) }
	}
	inner := w.begin()
	for _, proof := range [...]struct {
		serves Results
		doubt  func(*infer.Model, *emit.Source, infer.Window) (Doubt, error)
	}{
		{PathResult, inner.PathDoubt}, {^PathResult, inner.FilterDoubt}, {PosteriorResult, inner.BackwardDoubt},
	} {
		if results&proof.serves != 0 {
			more, err := proof.doubt(&m.compiled.Model, &src, margins)
			if doubt |= more; err != nil {
				return 0, err
			}
		}
	}
	if doubt == 0 && results&IntervalResult != 0 {
		doubt, err = w.intervalDoubt(m, seq, win)
	}
	if doubt != 0 || err != nil {
		return doubt, err
	}
	return w.tieDoubt(m, seq, win, results)
}

// intervalDoubt concerns the ends that jump where the share of a tail is just that of some counts or some states.
// What a margin leaves changes every share by less than a nudge, so the true ends lie between those of two levels.
func (w *Workspace) intervalDoubt(m *Model, seq Sequence, win Window) (Doubt, error) {
	const mostMoved = 1e-9 // of an end's size, or of the interval's
	if err := CheckLevel(win.Level); err != nil {
		return 0, err
	}
	nudge := (1 - win.Level) * tiedShare / 10
	narrow, wide := math.Nextafter(win.Level-nudge, 0), math.Nextafter(win.Level+nudge, 1)
	if narrow <= 0 || wide >= 1 {
		return DoubtAlways, nil
	}
	lows, highs, err := w.IntervalsOf(m, seq, narrow, win.Lo, win.Hi)
	if err != nil {
		return 0, err
	}
	lower, higher, err := w.IntervalsOf(m, seq, wide, win.Lo, win.Hi)
	for c := range lower {
		for t, low := range lows[c].Values {
			high := highs[c].Values[t]
			if low-lower[c].Values[t] > mostMoved*max(high-low, math.Abs(low)) ||
				higher[c].Values[t]-high > mostMoved*max(high-low, math.Abs(high)) {
				return DoubtAlways, nil
			}
		}
	}
	return 0, err
}

// Probabilities that are closer than this share may change places by rounding, or by what a margin leaves.
const tiedShare = 1e-10

// tieDoubt concerns the results that jump where two probabilities are equal, or where mean angles cancel.
func (w *Workspace) tieDoubt(m *Model, seq Sequence, win Window, results Results) (doubt Doubt, err error) {
	const forecasts = ExpectedResult | PValueResult | ResidualResult
	if results&(FilteredResult|PredictedResult|forecasts) == 0 {
		return 0, nil
	}
	var symbols bool
	var angles []int // their channels
	mayJump, channel := FilteredResult|PredictedResult, 0
	for _, s := range m.Shapes() {
		switch family := s.Family.Describe(); {
		case s.Symbols > 0:
			symbols, mayJump = true, mayJump|ExpectedResult|PValueResult
		case family.Circular:
			angles, mayJump = append(angles, channel), mayJump|ExpectedResult|ResidualResult
		case family.Whole:
			mayJump |= PValueResult
		}
		channel += max(1, s.Channels)
	}
	if results &= mayJump; results == 0 {
		return 0, nil
	}
	var jumps func(t int, predicted []float64) bool
	if results&forecasts != 0 {
		jumps = w.forecastJumps(m, seq, results, angles)
	}
	err = w.Follow(m, seq, func(t int, predicted, filtered []float64) {
		if t < win.Lo || t >= win.Hi || doubt != 0 {
			return
		}
		tied := filtered == nil || results&FilteredResult != 0 && bestIsTied(filtered)
		if !tied && t > 0 { // what the first step predicts is the model's own start
			tied = results&PredictedResult != 0 && bestIsTied(predicted) ||
				jumps != nil && (symbols || angles != nil || anyAreTied(predicted)) && jumps(t, predicted)
		}
		if tied {
			doubt = DoubtAlways
		}
	})
	return doubt, err
}

func areTied(p, q float64) bool { return math.Abs(p-q) < tiedShare*p }

func bestIsTied(probs []float64) bool {
	best, second := 0.0, 0.0
	for _, p := range probs {
		if p > best {
			best, second = p, best
		} else if p > second {
			second = p
		}
	}
	return areTied(best, second)
}

func anyAreTied(probs []float64) bool {
	for i, p := range probs {
		if slices.ContainsFunc(probs[:i], func(q float64) bool { return areTied(p, q) }) {
			return true
		}
	}
	return false
}

// forecastJumps returns what finds whether a nudge to any state's probability changes a step's likeliest symbols, or
// moves its p-value, its mean angles or their residuals by much more than the nudge.
func (w *Workspace) forecastJumps(m *Model, seq Sequence, results Results, angles []int) func(int, []float64) bool {
	const mostMoved = 5 * tiedShare
	// An angle may move so many times further, since a margin leaves a hundredth of a nudge.
	const angleSlack = 20
	emissions := m.compiled.Emissions
	checker := emissions.NewChecker(&w.inner.Meter, seq)
	expected := Sequence(vec.Map(seq[:emissions.Channels], func(c Channel) Channel {
		return Channel{Symbols: make([]int32, len(c.Symbols)), Values: make([]float64, len(c.Values))}
	}))
	appendAngles := func(dst []float64, t int) []float64 {
		for _, channel := range angles {
			dst = append(dst, expected[channel].Values[t]/angleSlack)
		}
		return dst
	}
	judge := func(dst []float64, t int, probs []float64) []float64 {
		if results&ExpectedResult != 0 {
			checker.Expect(expected, probs, t)
			for _, c := range expected {
				if len(c.Symbols) > 0 {
					dst = append(dst, float64(c.Symbols[t]))
				}
			}
			dst = appendAngles(dst, t)
		}
		if results&ResidualResult != 0 {
			checker.Residuals(expected, probs, t)
			dst = appendAngles(dst, t)
		}
		if results&PValueResult != 0 {
			dst = append(dst, checker.PValue(probs, t))
		}
		return dst
	}
	var plain, nudged, probs []float64
	return func(t int, predicted []float64) bool {
		plain = judge(plain[:0], t, predicted)
		for i := range predicted {
			probs = append(probs[:0], predicted...)
			probs[i] *= 1 + tiedShare
			nudged = judge(nudged[:0], t, probs)
			if !slices.EqualFunc(plain, nudged, func(a, b float64) bool { return !(math.Abs(a-b) > mostMoved) }) {
				return true
			}
		}
		return false
	}
}
