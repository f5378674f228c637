package infer

import (
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/chain"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
)

// LogLikelihood is the forward algorithm: log P(O) = log Σᵢ α_T(i) stop(i).
// Its memory does not grow with the sequence.
func (w *Workspace) LogLikelihood(m *Model, src *emit.Source) (logLikelihood float64, err error) {
	if f := w.FillIn(m, nil, src); f != nil {
		return f.logLikelihood(w, m)
	}
	if src.Len() == 0 {
		return 0, nil
	}
	if segments, logLikelihood, err := w.forwardBySegments(m, src, false); segments != nil || err != nil {
		return logLikelihood, err
	}
	if m, err = w.bind(m, nil, src); err != nil {
		return 0, err
	}
	err = w.withFallback(m, func(extended bool) error {
		logLikelihood, err = w.runForward(m, &m.Start, &m.Stop, src, extended)
		return err
	})
	return logLikelihood, err
}

// runForward leaves the last step's shares in row 0 of the forward recursion.
func (w *Workspace) runForward(m *Model, entry, exit *chain.Vector, src *emit.Source, extended bool) (float64, error) {
	length := src.Len()
	alpha := w.beginForward(m, entry, extended, min(length, m.SliceSteps), false)
	var b emit.Block
	for lo := 0; lo < length; lo += m.SliceSteps {
		w.score(&b, m, src, lo, min(lo+m.SliceSteps, length), alpha.reads())
		if err := alpha.run(&w.Meter, &b, 0, len(b.Rows)); err != nil {
			return 0, err
		}
	}
	return alpha.logTotal(len(b.Rows)-1, exit)
}
