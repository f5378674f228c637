package infer

import (
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/chain"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/wide"
)

// Whatever came before a window, the forward recursion within it is a mixture of the runs that start from each single
// state. So once those runs are in proportion, the earlier steps cannot matter, and a decoding of the window alone,
// which is one more such mixture, is that of the whole sequence. The same holds backward, and for Viterbi with
// maxima in place of sums. The runs must agree in ratio, since a share too small to see may yet recover.

// A Window is consecutive steps of a sequence. Those from Lo up to Hi are wanted, and the others are their margins.
type Window struct {
	First, Last bool // whether it has the sequence's first step, and its last
	Lo, Hi      int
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
	firstStretch = 4
	// Scores are brought back to 0 after so many steps, to keep their digits.
	scoredStretch = 256
)

// FilterDoubt concerns the forward recursion at the wanted steps.
func (w *Workspace) FilterDoubt(m *Model, src *emit.Source, win Window) (Doubt, error) {
	if win.First {
		return 0, nil
	}
	return w.sumDoubt(m, src, &w.forward, m.Emissions.Lags, win.Lo, EarlierSteps)
}

// BackwardDoubt concerns the backward recursion at the wanted steps, once they are known to have their lags.
func (w *Workspace) BackwardDoubt(m *Model, src *emit.Source, win Window) (Doubt, error) {
	if win.Last {
		return 0, nil
	}
	w.backward.reverse = true
	return w.sumDoubt(m, src, &w.backward, win.Hi, src.Len(), LaterSteps)
}

// sumDoubt returns doubt unless a recursion forgets its entry within steps lo up to hi.
func (w *Workspace) sumDoubt(m *Model, src *emit.Source, r *recursion, lo, hi int, doubt Doubt) (Doubt, error) {
	m, err := w.bind(m, nil, src)
	if err != nil {
		return doubt, err
	}
	runs := make([][]wide.Number, m.States)
	for i := range runs {
		runs[i] = slices.Repeat([]wide.Number{wide.Zero}, m.States)
		runs[i][i] = wide.One
	}
	var b emit.Block
	for stretch := firstStretch; lo < hi; stretch = min(2*stretch, m.SliceSteps) {
		steps := min(stretch, hi-lo)
		if r.reverse {
			hi -= steps
			w.score(&b, m, src, hi, hi+steps, emit.AsLogs|emit.AsProbs)
		} else {
			w.score(&b, m, src, lo, lo+steps, emit.AsLogs|emit.AsProbs)
			lo += steps
		}
		for _, run := range runs {
			r.begin(m, &chain.Vector{Extended: run}, true, steps, false)
			if err := r.run(&w.Meter, &b, 0, steps); err != nil {
				return doubt, err
			}
			copy(run, wide.View(r.beforeRow(0)))
		}
		runs = slices.DeleteFunc(runs, func(run []wide.Number) bool { return wide.Sum(run).Mantissa == 0 })
		if allAgree(runs, inProportion) {
			return 0, nil
		}
	}
	return doubt, nil
}

// allAgree takes the runs that the observations have left possible.
func allAgree[Run any](runs []Run, agree func(a, b Run) bool) bool {
	return len(runs) > 0 && !slices.ContainsFunc(runs[1:], func(run Run) bool { return !agree(runs[0], run) })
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

func sameScores(a, b []float64) bool {
	return slices.EqualFunc(a, b, func(x, y float64) bool { return x == y || math.Abs(x-y) <= sameScore })
}

// PathDoubt concerns the states of the most probable path at the wanted steps.
func (w *Workspace) PathDoubt(m *Model, src *emit.Source, win Window) (Doubt, error) {
	m, err := w.bind(m, nil, src)
	if err != nil {
		return 0, err
	}
	length, stride := src.Len(), m.Kernels.Stride
	const numberBytes, tables = 8, 3 // the scores, and the best paths before and after each step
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
		if scores, t = forgetScores(m, win.Lo, advance); scores == nil {
			return EarlierSteps, nil
		}
	}
	for ; t < length; t += scoredStretch {
		advance(scores, t, min(t+scoredStretch, length))
	}
	return w.traceDoubt(m, &b, before, win), nil
}

// forgetScores returns the scores that enter some step up to last, whatever came before the window, or nil.
func forgetScores(m *Model, last int, advance func(scores []float64, lo, hi int)) (scores []float64, t int) {
	runs := vec.Matrix(m.States, m.States)
	for i, run := range runs {
		vec.Fill(run, vec.NegInf)
		run[i] = 0
	}
	t = m.Emissions.Lags
	for stretch := firstStretch; t < last; stretch = min(2*stretch, scoredStretch) {
		end := min(t+stretch, last)
		for _, run := range runs {
			advance(run, t, end)
		}
		runs = slices.DeleteFunc(runs, func(run []float64) bool { return slices.Max(run) == vec.NegInf })
		if t = end; allAgree(runs, sameScores) {
			return runs[0], t
		}
	}
	return nil, t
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
