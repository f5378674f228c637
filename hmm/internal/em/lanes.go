package em

import (
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/chain"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/fault"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/kernel"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/model"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/wide"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
	"gonum.org/v1/gonum/floats"
)

// Sequences in lanes: with few states a kernel row leaves most of a vector empty, and each step waits for
// the last. So pieces of about one length go through the E-step side by side, one to a lane.

// A task is one piece, or several in lanes.
type task struct {
	pieces []*piece
	length int         // of the longest
	values [][]float64 // in lanes: for each channel, a vector for each step
}

func (t *task) steps() int { return t.length * len(t.pieces) }

type laneLayout struct{ alone, inLanes []task }

// mostLaneSteps bounds a piece in lanes, which keeps all its steps in memory.
const mostLaneSteps = 10_000

func (c *cutting) layOutLanes(meter *work.Meter) (l laneLayout) {
	pieces := vec.Generate(len(c.pieces), func(i int) *piece { return &c.pieces[i] })
	for i, p := range pieces {
		l.alone = append(l.alone, task{pieces: pieces[i : i+1], length: p.Len()})
	}
	width := kernel.Best().Lanes()
	if width == 0 || len(pieces) < width/2 || c.channels > mostLaneChannels {
		return laneLayout{l.alone, l.alone}
	}
	pieces = slices.DeleteFunc(slices.Clone(pieces), func(p *piece) bool {
		regular := c.isRegular(p)
		if !regular {
			l.inLanes = append(l.inLanes, task{pieces: []*piece{p}, length: p.Len()})
		}
		return !regular
	})
	slices.SortStableFunc(pieces, func(a, b *piece) int { return b.Len() - a.Len() })
	for len(pieces) > 0 {
		t, filled := task{pieces: pieces[:min(width, len(pieces))], length: pieces[0].Len()}, 0
		for _, p := range t.pieces {
			filled += p.Len()
		}
		if t.length > mostLaneSteps || 5*filled < 2*width*t.length {
			t.pieces = t.pieces[:1]
		} else {
			t.values = transposed(meter, t.pieces, c.channels, t.length, width)
		}
		l.inLanes, pieces = append(l.inLanes, t), pieces[len(t.pieces):]
	}
	return l
}

const mostLaneChannels = 4

// isRegular reports whether one matrix serves a piece: that of the typical gap, if time is real.
func (c *cutting) isRegular(p *piece) bool {
	return c.gap == 0 ||
		!slices.ContainsFunc(p.Gaps()[1:], func(gap float64) bool { return gap != c.gap })
}

// transposed pads the shorter pieces with missing steps. A symbol is held as the bits of its row in a table.
func transposed(meter *work.Meter, pieces []*piece, channels, length, width int) [][]float64 {
	return vec.Generate(channels, func(c int) []float64 {
		values := work.Floats(length * width)
		if len(pieces[0].Sequence[c].Symbols) == 0 {
			vec.Fill(values, math.NaN())
		}
		for lane, p := range pieces {
			for t, x := range p.Sequence[c].Values {
				values[t*width+lane] = x
			}
			for t, symbol := range p.Sequence[c].Symbols {
				values[t*width+lane] = math.Float64frombits(uint64(symbol + 1))
			}
		}
		meter.AddNumbers(len(values))
		return values
	})
}

func (c *cutting) tasksFor(meter *work.Meter, m *model.Model, labeled bool) []task {
	layout := c.lanes.Get(meter)
	if labeled || !m.Mixing || !m.Given.Transitions.Traits().Steady() || m.Entry != nil ||
		m.Step.Stop != nil || !m.Kernels.HasLanes() || !m.Emissions.WorksInLanes() {
		return layout.alone
	}
	return layout.inLanes
}

func (c *Counter) addTasks(tasks []task, gap float64, at *borders) error {
	var lanes *laneCounter
	for i := range tasks {
		t := &tasks[i]
		if t.values != nil {
			if lanes == nil {
				lanes = newLaneCounter(c, gap)
			}
			if lanes.mixing && lanes.add(t, at) {
				continue
			}
		}
		for _, p := range t.pieces {
			var err error
			if c.answersForItself(p) {
				err = c.addUnderFloor(p)
			} else {
				err = c.addPiece(p, at)
			}
			if err != nil {
				return &fault.Sequence{Sequence: p.index, Err: err}
			}
		}
	}
	if lanes != nil {
		lanes.flush()
	}
	return nil
}

// A laneCounter adds tasks to a counter. All its slices hold vectors.
type laneCounter struct {
	*Counter
	kernel.LaneSweep
	k         kernel.Lanes
	emissions *emit.LaneSet
	offsets   []float64
	earlier   []float64 // Outer of the tasks before, while a floor needs that of the latest alone
	gap       float64
	mixing    bool
}

func newLaneCounter(c *Counter, gap float64) *laneCounter {
	k := c.m.Kernels.Lanes()
	l := &laneCounter{Counter: c, k: k, emissions: c.m.Emissions.InLanes(&c.w.Workspace, k), offsets: k.Vectors(1)}
	matrix := c.transitions.(chain.SteadyCounter).Matrix(&c.w.Meter, gap)
	l.LaneSweep, l.gap, l.mixing = k.NewSweep(matrix), gap, slices.Min(vec.Map(matrix, slices.Min)) >= wide.LeastMixing
	if c.floor != nil {
		l.earlier = k.Vectors(k.States * k.States)
	}
	return l
}

// add reports false, having counted nothing, if a piece is impossible or too near to that for scaled floats.
func (l *laneCounter) add(t *task, at *borders) bool {
	n, width := l.m.States, l.k.Width
	l.Emissions, l.Posteriors = l.emissions.Score(t.values, l.offsets)
	vec.Fill(l.Entry, 1)
	clear(l.Counted)
	for lane, p := range t.pieces {
		for i := 0; i < n && p.opens; i++ {
			l.Entry[i*width+lane] = l.m.Start.Scaled[i]
		}
		l.Counted[lane], l.Counted[width+lane], l.Counted[2*width+lane] = float64(p.from), float64(min(p.to, p.Len()-1)),
			p.weight
	}
	logLikelihoods, sound := l.k.Forward(&l.LaneSweep)
	if !sound {
		return false
	}
	l.note(t, &at.alpha)
	l.k.Backward(&l.LaneSweep)
	l.note(t, &at.gamma)
	for lane, p := range t.pieces {
		if l.answersForItself(p) && l.floor.matters(l.Outer[lane:], n*width, width) {
			l.setLaneAside(lane, p)
			continue
		}
		gamma := func(t, state int) float64 { return l.Posteriors[(t*n+state)*width+lane] }
		for i := 0; i < n && p.opens; i++ {
			l.counts.Start[i] += p.weight * gamma(0, i)
		}
		for i := 0; i < n && p.closes; i++ {
			l.counts.Stop[i] += p.weight * gamma(p.to-1, i)
		}
		l.counts.LogLikelihood += p.weight * (logLikelihoods[lane] + l.offsets[lane])
		l.Counted[width+lane] = float64(p.to)
	}
	l.emissions.Count(l.counts.Emissions, t.values, l.Posteriors, l.Counted)
	if l.floor != nil {
		floats.Add(l.earlier, l.Outer)
		clear(l.Outer)
	}
	l.w.Add(t.length * width * l.m.StepCost / 4)
	return true
}

// setLaneAside sees that nothing of a piece is counted.
func (l *laneCounter) setLaneAside(lane int, p *piece) {
	for at := lane; at < len(l.Outer); at += l.k.Width {
		l.Outer[at] = 0
	}
	l.Counted[l.k.Width+lane], l.setAside = 0, append(l.setAside, p)
}

// note takes what Posteriors now hold at the borders of a task.
func (l *laneCounter) note(t *task, at *crossing) {
	for lane, p := range t.pieces {
		at.note(p, func(row []float64, t int) {
			for i := range row {
				row[i] = l.Posteriors[(t*len(row)+i)*l.k.Width+lane]
			}
		})
	}
}

func (l *laneCounter) flush() {
	n := l.m.States
	copy(l.Outer, l.earlier)
	outer := vec.Generate(n*n, func(at int) float64 { return vec.Sum(l.Outer[at*l.k.Width:][:l.k.Width]) })
	l.transitions.(chain.SteadyCounter).AddOuter(&l.w.Meter, l.counts, outer, l.gap)
}
