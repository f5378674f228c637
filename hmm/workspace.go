package hmm

import (
	"math"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/kernel"
	"gonum.org/v1/gonum/floats"
)

// A Workspace holds memory that is reused from one call to the next. The zero
// value is ready. It serves any model, but one goroutine at a time.
type Workspace struct {
	// Interrupt, if not nil, is called every few milliseconds of work.
	// An error from it ends the call with that error.
	Interrupt func() error
	// MemoryLimit, if not 0, is the most bytes that a call may allocate.
	MemoryLimit int64

	spent             int
	forward, backward pass
	decoder           decoder
	checkpoints       []float64

	logs, probs, offsets []float64 // the emissions of a block
	counting             []int32   // -1, 0, 1...: the rows of such a block
	scratch              [4][]float64
}

// Trim lets go of the last model and sequence, and releases the workspace's
// memory if it holds more than about the given bytes.
func (w *Workspace) Trim(bytes int) {
	floats := cap(w.checkpoints) + cap(w.logs) + cap(w.probs) + cap(w.offsets) + cap(w.counting)/2 +
		cap(w.decoder.before) + cap(w.decoder.after) + cap(w.decoder.path)/2
	for _, p := range []*pass{&w.forward, &w.backward} {
		floats += cap(p.before) + cap(p.after) + cap(p.scales) + cap(p.scratch)
		p.m, p.dir = nil, nil
	}
	for _, buffer := range w.scratch {
		floats += cap(buffer)
	}
	w.decoder.m, w.decoder.src, w.decoder.block = nil, source{}, block{}
	if 8*floats > bytes {
		*w = Workspace{Interrupt: w.Interrupt, MemoryLimit: w.MemoryLimit}
	}
}

func (w *Workspace) reserve(bytes float64) error { return CheckMemory(bytes, w.MemoryLimit) }

// sized resizes a buffer, leaving its contents undefined.
func sized(buffer *[]float64, n int) []float64 {
	if cap(*buffer) < n+7 {
		*buffer = kernel.Floats(n + 7)
	}
	*buffer = (*buffer)[:n]
	return *buffer
}

// A block holds the emissions of consecutive steps. Step t has the row rows[t]+1
// of logs and of probs, and all its states share the log factor offsets[t].
type block struct {
	rows        []int32
	logs, probs []float64
	offsets     []float64 // nil for none
}

// form says which of a block's tables an algorithm reads.
type form int

const (
	asLogs form = 1 << iota
	asProbs
)

// score fills b with the emissions of steps lo up to hi.
func (w *Workspace) score(b *block, m *Model, src *source, lo, hi int, want form) {
	if src.direct {
		*b = block{rows: src.Sequence[0].Symbols[lo:hi]}
		if want&asLogs != 0 {
			b.logs = m.table.logs(w)
		}
		if want&asProbs != 0 {
			b.probs = m.directTable(w)
		}
		return
	}
	steps, stride := hi-lo, m.kernels.Stride
	for len(w.counting) < steps {
		w.counting = append(w.counting, int32(len(w.counting)-1))
	}
	// Unless both forms are wanted, they share one table.
	*b = block{rows: w.counting[:steps], probs: sized(&w.probs, steps*stride), offsets: sized(&w.offsets, steps)}
	if b.logs = b.probs; want == asLogs|asProbs {
		b.logs = sized(&w.logs, steps*stride)
	}
	floor, zeroBelow := logRaisedFloor, -math.MaxFloat64
	if m.mixing {
		floor, zeroBelow = logNegligible, logNegligible
	}
	for at := 0; at < steps; at += m.slice {
		end := min(at+m.slice, steps)
		logs, offsets := b.logs[at*stride:end*stride], b.offsets[at:end]
		clear(logs)
		clear(offsets)
		for _, e := range m.emitters {
			e.addLogs(w, logs, offsets, e.of(src.Sequence), lo+at)
		}
		if src.labels != nil {
			keepLabeled(logs, src.labels[lo+at:lo+end], stride)
		}
		m.kernels.Normalize(logs, offsets)
		if want&asProbs != 0 {
			m.kernels.Exp(b.probs[at*stride:], logs, floor, zeroBelow)
		}
		w.spend((end - at) * m.work)
	}
}

// keepLabeled rules out every state but the label at each step that has one.
func keepLabeled(logs []float64, labels []int32, stride int) {
	for t, label := range labels {
		if label != Missing {
			row := logs[t*stride:][:stride]
			kept := row[label]
			fill(row, negInf)
			row[label] = kept
		}
	}
}

// offset returns the sum of the offsets of some steps.
func (b *block) offset(lo, hi int) float64 {
	if b.offsets == nil {
		return 0
	}
	return floats.Sum(b.offsets[lo:hi])
}

// logRow returns the row of logs for step t.
func (b *block) logRow(t, stride int) []float64 { return b.logs[int(b.rows[t]+1)*stride:][:stride] }
