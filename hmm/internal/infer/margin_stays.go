package infer

import (
	"cmp"
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/chain"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
)

// With durations a state includes its age, and the stay that reaches into a margin may be of any age. But all that
// its age decides is when it ends. So the true recursion is a mixture of that one stay and of the runs that begin a
// new stay at each step while it may last. It lasts no longer, but for a bounded head start, than one that begins with
// the margin. Once that is negligible for good in every state, and all those runs agree in the weight of every state
// and age, the steps beyond the margin cannot matter.

const (
	// A proof gives up if a first stay may outlast so many steps, since each of those adds a run for each state.
	longestFirstStay = 256
	// Runs that begin at more steps than these are quicker to follow as one sum.
	fewBeginnings = 8
	// A run that loses more in one step, in logs, keeps too few digits to be compared.
	leastPreciseStep = -1e6
)

// fillInWindow returns a window with any absent steps filled in, which is what the algorithms run on.
func (w *Workspace) fillInWindow(m *Model, src *emit.Source, win Window) (*emit.Source, Window, error) {
	f := w.FillIn(m, nil, src)
	if f == nil {
		return src, win, nil
	}
	if f.Err != nil {
		return nil, win, f.Err
	}
	lagged := min(m.Emissions.Lags, win.Lo)
	win.Lo, win.Hi, win.absent = f.Places[win.Lo], f.Places[win.Hi-1]+1, f.Places[lagged]-lagged
	return f.Source, win, nil
}

// staysDoubt returns the doubt on one side unless the recursion over stays forgets its entry within the margin.
func (w *Workspace) staysDoubt(m *Model, src *emit.Source, win Window, side Doubt, best bool) (Doubt, error) {
	lo, hi := win.margin(m, src, side)
	if lo == hi {
		return side, nil
	}
	var b emit.Block
	if err := w.scoreStates(&b, m, src, lo, hi); err != nil {
		return side, err
	}
	steps := vec.Generate(hi-lo, func(t int) []float64 { return b.LogRow(t, m.Kernels.Stride)[:m.States] })
	if side == LaterSteps {
		slices.Reverse(steps)
	}
	p := stayProof{w: w, m: m, win: win, recursion: m.NewStayRuns(side == LaterSteps, best)}
	steps = steps[quickestChange(steps, p.recursion.EndingEvidence()):]
	beginnings := p.outlastFirstStays(steps[:min(len(steps)/2, longestFirstStay)])
	var forgets bool
	switch {
	case beginnings == 0:
	case best:
		forgets = p.runsAgree(steps, beginnings, sameScores)
	case beginnings <= fewBeginnings:
		forgets = p.runsAgree(steps, beginnings, sameLogs)
	default:
		forgets = p.originsAgree(steps, beginnings, m.NewStayRuns(side != LaterSteps, false))
	}
	if forgets {
		return 0, nil
	}
	return side, p.err
}

type stayProof struct {
	w         *Workspace
	m         *Model
	win       Window
	recursion *chain.StayRuns
	runs      []*chain.StayRun
	err       error
}

// begin adds a run for each state.
func (p *stayProof) begin() {
	for state := range p.m.States {
		p.runs = append(p.runs, p.recursion.Begin(state))
	}
}

// step takes all the runs over one, and drops the impossible. It reports false if the proof cannot go on.
func (p *stayProof) step(emissions []float64) bool {
	const roomToGrow = 2
	precise, stays, shares := true, 0, 0
	p.runs = slices.DeleteFunc(p.runs, func(run *chain.StayRun) bool {
		logScale := p.recursion.Step(&p.w.Meter, run, emissions)
		precise = precise && (logScale > leastPreciseStep || logScale == vec.NegInf)
		ownStays, ownShares := run.Numbers()
		stays, shares = stays+ownStays, shares+ownShares
		return logScale == vec.NegInf
	})
	p.err = cmp.Or(p.w.Reserve(roomToGrow*numberBytes*float64(stays+shares)),
		p.win.spend(p.m, p.recursion.Cost(len(p.runs), stays, shares)))
	return precise && p.err == nil && len(p.runs) > 0
}

// outlastFirstStays returns how many steps it takes until no earlier stay can matter, or 0 if they are too few.
func (p *stayProof) outlastFirstStays(steps [][]float64) int {
	p.begin()
	for t := 0; t < len(steps) && p.step(steps[t]); t++ {
		p.runs = slices.DeleteFunc(p.runs, func(run *chain.StayRun) bool { return !run.InFirstStay() })
		if len(p.runs) == 0 {
			return t + 1
		}
	}
	return 0
}

// runsAgree begins runs at so many steps, and reports whether they come to agree.
func (p *stayProof) runsAgree(steps [][]float64, beginnings int, same func(a, b []float64) bool) bool {
	for t, emissions := range steps {
		if t < beginnings {
			p.begin()
		}
		if !p.step(emissions) {
			return false
		}
		if t >= beginnings {
			p.runs = withoutLikes(p.runs, func(a, b *chain.StayRun) bool { return a.Agrees(b, same) })
			if len(p.runs) == 1 {
				return true
			}
		}
	}
	return false
}

// originsAgree is [stayProof.runsAgree] on the sum of the runs. It first goes the opposite way, to find how likely each
// makes the steps, and so the weight that gives it a fair share.
func (p *stayProof) originsAgree(steps [][]float64, beginnings int, opposite *chain.StayRuns) bool {
	back, logLikelihoods := *p, vec.Matrix(beginnings, p.m.States)
	back.recursion, back.runs = opposite, []*chain.StayRun{opposite.Begin(vec.Identity(p.m.States)...)}
	for t, emissions := range slices.Backward(steps) {
		if !back.step(emissions) {
			p.err = back.err
			return false
		}
		for state := 0; t < beginnings && state < p.m.States; state++ {
			logLikelihoods[t][state] = opposite.Leaving(back.runs[0], state)
		}
	}
	sum := p.recursion.BeginSum(beginnings * p.m.States)
	p.runs = []*chain.StayRun{sum}
	for t, emissions := range steps {
		for state := 0; t < beginnings && state < p.m.States; state++ {
			if own := logLikelihoods[t][state]; own > vec.NegInf {
				sum.AddOrigin(state, -own)
			}
		}
		if !p.step(emissions) {
			return false
		}
		if t >= beginnings && sum.OriginsAgree(sameRatio) {
			return true
		}
	}
	return false
}

// scoreStates fills a block with the logs of some steps, by state.
func (w *Workspace) scoreStates(b *emit.Block, m *Model, src *emit.Source, lo, hi int) error {
	const tables = 3 // the block's, a copy, and what points into those
	if err := w.Reserve(numberBytes * tables * float64(hi-lo) * float64(m.Kernels.Stride)); err != nil {
		return err
	}
	m.Unmixed.Score(&w.Workspace, b, src, lo, hi, emit.AsLogs)
	return nil
}

// quickestChange returns the step, in the first half of a margin, after which there is soonest enough evidence against
// each state. A proof may begin anywhere, and takes the fewest runs there.
func quickestChange(steps [][]float64, enough float64) (quickest int) {
	against := make([]float64, len(steps[0]))
	most := enough / float64(len(against)+1) // since a path takes some steps to come back to a state
	add := func(sign float64, emissions []float64) {
		top := slices.Max(emissions)
		for i := 0; i < len(against) && top > vec.NegInf; i++ {
			against[i] += sign * min(top-emissions[i], most)
		}
	}
	shortest, end := len(steps), 0
	for begin := range len(steps) / 2 {
		for ; end < len(steps) && slices.Min(against) < enough; end++ {
			add(+1, steps[end])
		}
		if end < len(steps) && end-begin < shortest {
			quickest, shortest = begin, end-begin
		}
		add(-1, steps[begin])
	}
	return quickest
}

func sameLogs(a, b []float64) bool { return allWithin(sameRatio, a, b) }

// stayPathDoubt is [Workspace.PathDoubt] with durations.
func (w *Workspace) stayPathDoubt(m *Model, src *emit.Source, win Window) (doubt Doubt, err error) {
	if src, win, err = w.fillInWindow(m, src, win); err != nil {
		return 0, err
	}
	if !win.First {
		doubt, err = w.staysDoubt(m, src, win, EarlierSteps, true)
	}
	if !win.Last && err == nil {
		var later Doubt
		later, err = w.staysDoubt(m, src, win, LaterSteps, true)
		doubt |= later
	}
	if doubt != 0 || err != nil {
		return doubt, err
	}
	return w.stayTieDoubt(m, src, win)
}

// stayTieDoubt takes a little from the best path at each wanted step. If it is still the best there, none ties with it.
func (w *Workspace) stayTieDoubt(m *Model, src *emit.Source, win Window) (Doubt, error) {
	var b emit.Block
	length, stride := src.Len(), m.Kernels.Stride
	if err := w.scoreStates(&b, m, src, 0, length); err != nil {
		return Always, err
	}
	own := emit.Block{Rows: make([]int32, length), Logs: make([]float64, length*stride)}
	for t := range own.Rows {
		own.Rows[t] = int32(t - 1)
		copy(own.LogRow(t, stride), b.LogRow(t, stride))
	}
	var paths [2][]int32
	for i := range paths {
		segments, err := w.Binding.BestSegments(&w.Meter, m.Markov, m.spanOf(nil, src))
		if segments == nil || !segments.Forward(&w.Meter, &own) {
			return Always, err
		}
		paths[i] = make([]int32, length)
		score := segments.Trace(paths[i])
		if score == vec.NegInf {
			return Always, nil
		}
		for t := win.Lo; t < win.Hi; t++ {
			own.LogRow(t, stride)[paths[i][t]] -= tiedScore + roundedScore*math.Abs(score)
		}
	}
	if !slices.Equal(paths[0][win.Lo:win.Hi], paths[1][win.Lo:win.Hi]) {
		return Always, nil
	}
	return 0, nil
}
