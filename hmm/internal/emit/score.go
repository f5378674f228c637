package emit

import (
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/kernel"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/wide"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
	"gonum.org/v1/gonum/floats"
)

// A Workspace holds the buffers of scoring and counting. Each has one user at a time.
type Workspace struct {
	work.Meter

	logs, probs, offsets work.Buffer // the latest [Block]
	blockRows            []int32     // -1, 0, 1...: the rows of such a block

	unseenWord             work.Buffer // one step's emissions, from its spelling
	shares                 work.Buffer // of a mixture's components, or of a family beside its mass at zero
	batch                  batch
	batchRows              work.Buffer
	gaps                   gapSolver
	nonzero, zeroLogs      work.Buffer // a slice of values with its zeros missing, and a family's own logs of 0
	statistic              work.Buffer // a function of a slice of values
	distinct, table        work.Buffer // the values of a slice, and rows for those
	places                 []int32     // each step's row in a table
	centers, weightedPower work.Buffer // the input and output of the moments kernel
}

// Held returns the bytes of the buffers.
func (w *Workspace) Held() int {
	return 4*(cap(w.blockRows)+cap(w.places)) + work.Held(w.logs, w.probs, w.offsets, w.unseenWord, w.shares,
		w.batchRows, w.nonzero, w.zeroLogs, w.statistic, w.distinct, w.table, w.centers, w.weightedPower)
}

func (w *Workspace) placesFor(steps int) []int32 {
	w.places = slices.Grow(w.places[:0], steps)
	return w.places[:steps]
}

// A Block holds the emissions of consecutive steps. Step t has the row Rows[t]+1 of
// Logs and of Probs, and all its states share the log factor Offsets[t].
type Block struct {
	First       int // the position of step 0 in the sequence
	Rows        []int32
	Logs, Probs []float64
	Offsets     []float64 // nil for none, and then the tables are the model's own and must not be changed
}

// Offset returns the sum of the offsets of some steps.
func (b *Block) Offset(lo, hi int) float64 {
	if b.Offsets == nil {
		return 0
	}
	return floats.Sum(b.Offsets[lo:hi])
}

// LogRow returns the row of logs for step t.
func (b *Block) LogRow(t, stride int) []float64 { return b.Logs[int(b.Rows[t]+1)*stride:][:stride] }

// Form says which of a block's tables an algorithm reads.
type Form int

// The forms.
const (
	AsLogs Form = 1 << iota
	AsProbs
)

// Score fills b with the emissions of steps lo up to hi. It is valid until w scores again.
func (s *Set) Score(w *Workspace, b *Block, src *Source, lo, hi int, want Form) {
	if src.direct {
		*b = Block{First: lo, Rows: src.Sequence[0].Symbols[lo:hi]}
		if want&AsLogs != 0 {
			b.Logs = s.table.logs.Get(&w.Meter)
		}
		if want&AsProbs != 0 {
			b.Probs = s.tableProbs.Get(&w.Meter)
		}
		return
	}
	steps, stride := hi-lo, s.Kernels.Stride
	for len(w.blockRows) < steps {
		w.blockRows = append(w.blockRows, int32(len(w.blockRows)-1))
	}
	b.First, b.Rows = lo, w.blockRows[:steps]
	b.Probs, b.Offsets = w.probs.Resize(steps*stride), w.offsets.Resize(steps)
	b.Logs = b.Probs // unless both forms are wanted, they share one table
	if want == AsLogs|AsProbs {
		b.Logs = w.logs.Resize(steps * stride)
	}
	floor, zeroBelow := wide.LogRaisedFloor, -math.MaxFloat64
	if s.plan.Mixing {
		floor, zeroBelow = wide.LogNegligible, wide.LogNegligible
	}
	for at := 0; at < steps; at += s.plan.SliceSteps {
		end := min(at+s.plan.SliceSteps, steps)
		logs, offsets := b.Logs[at*stride:end*stride], b.Offsets[at:end]
		clear(logs)
		clear(offsets)
		s.addLogs(w, logs, offsets, src.Sequence, lo+at)
		if s.Ends != nil {
			s.keepEnds(logs, src.Sequence, lo+at)
		}
		if src.Labels != nil {
			keepLabeled(logs, src.Labels[lo+at:lo+end], stride)
		}
		s.Kernels.Normalize(logs, offsets)
		if want&AsProbs != 0 {
			s.Kernels.Exp(b.Probs[at*stride:], logs, floor, zeroBelow)
		}
		w.Add((end - at) * s.plan.StepCost)
	}
}

func (s *Set) addLogs(w *Workspace, rows, offsets []float64, seq Sequence, lo int) {
	for i := 0; i < len(s.Emitters); i++ {
		if g, numbers := s.groupAt(w, i, seq, lo, len(offsets)); g != nil {
			s.Kernels.Gather(rows, numbers, g.logs)
			i += len(g.members) - 1
		} else {
			s.Emitters[i].AddLogs(w, rows, offsets, s.Emitters[i].Of(seq), lo)
		}
	}
}

// NewQuadratic returns the rows m, h, g and c of [kernel.Set.Quadratic] for a
// function that is 0 in every state and -Inf in the padding.
func NewQuadratic(k kernel.Set) []float64 {
	terms := work.Floats(4 * k.Stride)
	vec.Fill(terms[3*k.Stride+k.States:], vec.NegInf)
	return terms
}
