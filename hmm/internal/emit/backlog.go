package emit

import (
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// A Backlog joins short sequences before they are counted, since each call of an emitter costs as much as dozens of
// steps. The zero value is ready.
type Backlog struct {
	steps Sequence
	gamma work.Buffer
}

const (
	// shortSequence is the most steps of one that is worth copying.
	shortSequence = 64
	// The rows of so many steps still fit the first-level cache.
	backlogSteps = 256
)

// Count is [Set.Count] for a whole sequence, but may leave some of the counting to [Backlog.Flush].
func (b *Backlog) Count(w *Workspace, s *Set, counts []Counts, gamma []float64, seq Sequence) {
	stride := s.Kernels.Stride
	steps := len(gamma) / stride
	if s.Lags+steps > shortSequence || slices.ContainsFunc(seq, func(c Channel) bool { return c.Unseen != nil }) {
		s.Count(w, counts, gamma, seq, 0)
		return
	}
	if b.steps == nil {
		b.steps, b.gamma = make(Sequence, len(seq)), work.Floats(backlogSteps * stride)[:0]
	}
	if len(b.gamma)+(s.Lags+steps)*stride > backlogSteps*stride {
		b.Flush(w, s, counts)
	}
	// What the lags read comes first, as steps of no weight.
	held := len(b.gamma)
	b.gamma = b.gamma[:held+s.Lags*stride]
	clear(b.gamma[held:])
	b.gamma = append(b.gamma, gamma...)
	for i := range seq {
		own, c := &b.steps[i], &seq[i]
		if len(c.Symbols) > 0 {
			for range s.Lags {
				own.Symbols = append(own.Symbols, Missing)
			}
			own.Symbols = append(own.Symbols, c.Symbols...)
			continue
		}
		for lag := s.Lags; lag > 0; lag-- {
			own.Values = append(own.Values, c.lagged(0, lag))
		}
		own.Values = append(own.Values, c.Values...)
	}
}

// Flush counts all that is left.
func (b *Backlog) Flush(w *Workspace, s *Set, counts []Counts) {
	if len(b.gamma) == 0 {
		return
	}
	s.Count(w, counts, b.gamma, b.steps, 0)
	b.gamma = b.gamma[:0]
	for i, c := range b.steps {
		b.steps[i] = Channel{Symbols: c.Symbols[:0], Values: c.Values[:0]}
	}
}
