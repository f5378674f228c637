package infer

import (
	"errors"
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/chain"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/wide"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// Whatever came before a window, the forward recursion within it is a mixture of the runs that start from each single
// state. So once those runs are in proportion, the earlier steps cannot matter, and a decoding of the window alone,
// which is one more such mixture, is that of the whole sequence. The same holds backward, and for Viterbi with
// maxima in place of sums. The runs must agree in ratio, since a share too small to see may yet recover.

// A Window is consecutive steps of a sequence. Those from Lo up to Hi are wanted, and the others are their margins.
type Window struct {
	First, Last bool // whether it has the sequence's first step, and its last
	Lo, Hi      int
	// Affords, if not nil, is told what each part of a proof is about to cost, as the steps that could be read and
	// decoded in that time. If it says no, the doubt is one that no margin settles.
	Affords func(steps float64) bool

	absent int // the steps that have been filled in among those that lack their lags
}

// ErrTooCostly ends a proof that its window does not afford.
var ErrTooCostly = errors.New("the proof costs more than the whole sequence")

// readingCost is that of reading a step, in the units of [chain.Markov.StepCost].
const readingCost = 1000

// spend takes a cost in those units.
func (win Window) spend(m *Model, cost int) error {
	if win.Affords != nil && !win.Affords(float64(cost)/float64(readingCost+m.StepCost)) {
		return ErrTooCostly
	}
	return nil
}

// A Doubt is the reasons why a window's wanted steps may not come out as they do in the whole sequence.
type Doubt uint8

// The reasons.
const (
	EarlierSteps Doubt = 1 << iota // a longer margin before them may settle it
	LaterSteps                     // or one after them
	Always                         // no margin will, as where rounding decides a tie
)

const (
	// Runs agree if their ratios differ by no more than this, and Viterbi's if their logs differ by no more than that.
	sameRatio, sameScore = 1e-12, 1e-10
	// Paths tie if their scores differ by less than tiedScore and a share roundedScore of their size.
	tiedScore, roundedScore = 1e-8, 1e-13
	// Runs are first compared after so many steps, since most chains forget at once.
	firstStretch = 8
	// Scores are brought back to 0 after so many steps, to keep their digits.
	scoredStretch = 256

	numberBytes = 8
)

// FilterDoubt concerns the forward recursion at the wanted steps.
func (w *Workspace) FilterDoubt(m *Model, src *emit.Source, win Window) (Doubt, error) {
	if win.First {
		return 0, nil
	}
	return w.sumDoubt(m, src, win, EarlierSteps)
}

// BackwardDoubt concerns the backward recursion at the wanted steps, once they are known to have their lags.
func (w *Workspace) BackwardDoubt(m *Model, src *emit.Source, win Window) (Doubt, error) {
	if win.Last {
		return 0, nil
	}
	return w.sumDoubt(m, src, win, LaterSteps)
}

// margin returns the steps that can settle the doubt on one side. The first ones of a window lack their lags.
func (win Window) margin(m *Model, src *emit.Source, side Doubt) (lo, hi int) {
	if side == LaterSteps {
		return win.Hi, src.Len()
	}
	return min(m.Emissions.Lags+win.absent, win.Lo), win.Lo
}

// sumDoubt returns the doubt on one side unless the recursion from there forgets its entry within the margin.
func (w *Workspace) sumDoubt(m *Model, src *emit.Source, win Window, side Doubt) (Doubt, error) {
	if m.HasCells() {
		src, win, err := w.fillInWindow(m, src, win)
		if err != nil {
			return side, err
		}
		return w.staysDoubt(m, src, win, side, false)
	}
	m, err := w.bind(m, nil, src)
	if err != nil {
		return side, err
	}
	var forgets bool
	err = w.withFallback(m, func(extended bool) (err error) {
		forgets, err = w.forgetsEntry(m, src, win, side, extended)
		return err
	})
	if forgets {
		return 0, nil
	}
	return side, err
}

// extendedCost is that of following an edge in extended range.
const extendedCost = 20

func (w *Workspace) forgetsEntry(m *Model, src *emit.Source, win Window, side Doubt, extended bool) (bool, error) {
	r, stepCost := &w.forward, m.StepCost
	if side == LaterSteps {
		r, w.backward.reverse = &w.backward, true
	}
	if extended {
		stepCost += extendedCost * m.Edges
	}
	lo, hi := win.margin(m, src, side)
	runs, err := w.newRuns(m.States, rowWidth(m, extended))
	for i, run := range runs {
		if !extended {
			run[i] = 1
			continue
		}
		vec.Fill(wide.View(run), wide.Zero)
		wide.View(run)[i] = wide.One
	}
	var b emit.Block
	rows := [2][]wide.Number{make([]wide.Number, m.States), make([]wide.Number, m.States)}
	for stretch := 1; lo < hi && len(runs) > 0; stretch = min(max(firstStretch, 2*stretch), m.SliceSteps) {
		steps, first := min(stretch, hi-lo), lo
		if r.reverse {
			hi -= steps
			first = hi
		} else {
			lo += steps
		}
		if err := win.spend(m, len(runs)*steps*stepCost); err != nil {
			return false, err
		}
		if b.Rows == nil {
			b = blankStep(m, first)
		} else {
			w.score(&b, m, src, first, first+steps, r.reads())
		}
		for _, run := range runs {
			r.begin(m, &chain.Vector{Scaled: run, Extended: wide.View(run)}, extended, steps, false)
			if err := r.run(&w.Meter, &b, 0, steps); err != nil {
				return false, err
			}
			copy(run, r.beforeRow(0))
		}
		runs = slices.DeleteFunc(runs, func(run []float64) bool { return wide.Sum(r.widened(rows[0], run)).Mantissa == 0 })
		runs = withoutLikes(runs, func(a, b []float64) bool {
			return inProportion(r.widened(rows[0], a), r.widened(rows[1], b))
		})
		if len(runs) == 1 {
			return true, nil
		}
	}
	return false, err
}

// blankStep returns a step without emissions. In a run from a single state those are only a factor, and may underflow.
func blankStep(m *Model, t int) emit.Block {
	stride := m.Kernels.Stride
	tables := work.Floats(2 * stride)
	vec.Fill(tables[:m.States], 1)
	return emit.Block{First: t, Rows: []int32{-1}, Probs: tables[:stride], Logs: tables[stride:]}
}

// newRuns returns a row for each state.
func (w *Workspace) newRuns(states, width int) ([][]float64, error) {
	if err := w.Reserve(numberBytes * float64(states*width)); err != nil {
		return nil, err
	}
	return w.Matrix(states, width), nil
}

// widened returns a row in extended range, for which it may use dst.
func (r *recursion) widened(dst []wide.Number, row []float64) []wide.Number {
	if r.extended {
		return wide.View(row)
	}
	for i := range dst {
		dst[i] = wide.New(row[i])
	}
	return dst
}

// withoutLikes drops the runs that agree with the first, since they always will.
func withoutLikes[Run any](runs []Run, agree func(a, b Run) bool) []Run {
	if len(runs) == 0 {
		return nil
	}
	return runs[:1+len(slices.DeleteFunc(runs[1:], func(run Run) bool { return agree(runs[0], run) }))]
}

func inProportion(a, b []wide.Number) bool {
	scale := wide.Sum(a).DividedBy(wide.Sum(b)).Normal()
	for i := range a {
		if (a[i].Mantissa == 0) != (b[i].Mantissa == 0) ||
			a[i].Mantissa != 0 && !(math.Abs(a[i].Over(b[i].Times(scale).Normal())-1) <= sameRatio) {
			return false
		}
	}
	return true
}

func sameScores(a, b []float64) bool { return allWithin(sameScore, a, b) }

func allWithin(most float64, a, b []float64) bool {
	return slices.EqualFunc(a, b, func(x, y float64) bool { return x == y || math.Abs(x-y) <= most })
}

// PathDoubt concerns the states of the most probable path at the wanted steps.
func (w *Workspace) PathDoubt(m *Model, src *emit.Source, win Window) (Doubt, error) {
	if m.HasCells() {
		return w.stayPathDoubt(m, src, win)
	}
	m, err := w.bind(m, nil, src)
	if err != nil {
		return 0, err
	}
	length, stride := src.Len(), m.Kernels.Stride
	const tables = 3 // the scores, and the best paths before and after each step
	if err := w.Reserve(numberBytes * tables * float64(length+1) * float64(stride)); err != nil {
		return 0, err
	}
	var b emit.Block
	w.score(&b, m, src, 0, length, emit.AsLogs)
	before, after := w.viterbi.before.Resize((length+1)*stride), w.viterbi.after.Resize((length+1)*stride)
	// advance takes the scores that enter step lo to those that enter step hi, whose best is 0.
	advance := func(scores []float64, lo, hi int) {
		vec.Fill(before[lo*stride:][:stride], vec.NegInf)
		copy(before[lo*stride:], scores)
		w.runMax(m, &b, before, after, lo, hi)
		copy(scores, before[hi*stride:])
		vec.SubtractMax(scores)
	}
	scores, t := slices.Clone(m.LogStart[:m.States]), 0
	if !win.First {
		if scores, t, err = w.forgetScores(m, win, advance); scores == nil {
			return EarlierSteps, err
		}
	}
	for ; t < length; t += scoredStretch {
		advance(scores, t, min(t+scoredStretch, length))
	}
	return w.traceDoubt(m, &b, before, win), nil
}

// forgetScores returns the scores that enter some step of the first margin, whatever came before the window, or nil.
func (w *Workspace) forgetScores(
	m *Model, win Window, advance func(scores []float64, lo, hi int),
) (scores []float64, t int, _ error) {
	runs, err := w.newRuns(m.States, m.States)
	for i, run := range runs {
		vec.Fill(run, vec.NegInf)
		run[i] = 0
	}
	t = m.Emissions.Lags
	for stretch := firstStretch; t < win.Lo && len(runs) > 0; stretch = min(2*stretch, scoredStretch) {
		end := min(t+stretch, win.Lo)
		if err := win.spend(m, len(runs)*(end-t)*m.StepCost); err != nil {
			return nil, t, err
		}
		for _, run := range runs {
			advance(run, t, end)
		}
		runs = slices.DeleteFunc(runs, func(run []float64) bool { return slices.Max(run) == vec.NegInf })
		if t, runs = end, withoutLikes(runs, sameScores); len(runs) == 1 {
			return runs[0], t, nil
		}
	}
	return nil, t, err
}

// traceDoubt follows back every state that the best path may be in, under any later steps and any rounding.
// Each wanted step must be left with one.
func (w *Workspace) traceDoubt(m *Model, b *emit.Block, before []float64, win Window) Doubt {
	stride, last := m.Kernels.Stride, len(b.Rows)-1
	all, scores := vec.Map(vec.Identity(m.States), func(i int) int32 { return int32(i) }), make([]float64, m.States)
	// addBest adds the states at step t that may be the best to go on by some edges.
	addBest := func(states []int32, t int, from []int32, logs []float64) []int32 {
		entry, emission, best := before[t*stride:], b.LogRow(t, stride), vec.NegInf
		for edge, i := range from {
			if scores[edge] = entry[i] + emission[i] + logs[edge]; scores[edge] > best {
				best = scores[edge]
			}
		}
		least := best - tiedScore - roundedScore*math.Abs(best)
		for edge, i := range from {
			if scores[edge] > least && !slices.Contains(states, i) {
				states = append(states, i)
			}
		}
		return states
	}
	states, earlier := slices.Clone(all), []int32(nil)
	if win.Last {
		states = addBest(states[:0], last, all, m.LogStop)
	}
	var edges *chain.Edges
	for t, since, merged := last, last, win.Last; ; t-- {
		switch merged = merged || len(states) == 1; {
		case t < win.Hi && !merged:
			return LaterSteps
		case t < win.Hi && len(states) != 1:
			return Always
		case t == win.Lo:
			return 0
		case t <= since:
			edges, since = m.Predecessors(&w.Meter, t-1)
		}
		earlier = earlier[:0]
		for _, state := range states {
			from, logs := edges.Into(int(state))
			earlier = addBest(earlier, t-1, from, logs)
		}
		states, earlier = earlier, states
		const workPerEdge = 10 // it is looked up, added and compared one at a time
		w.Add(workPerEdge * m.States * len(states))
	}
}
