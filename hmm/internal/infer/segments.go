package infer

import (
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/chain"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
)

// forwardBySegments is the forward algorithm of [chain.Segments], which are nil where they do not serve.
func (w *Workspace) forwardBySegments(m *Model, src *emit.Source, keep bool) (_ *chain.Segments, logLikelihood float64, _ error) {
	if !m.HasCells() {
		return nil, 0, nil
	}
	segments, err := w.Binding.Segments(&w.Meter, m.Markov, chain.Span{Inputs: m.Inputs(src.Sequence), Steps: src.Len()}, keep)
	if segments == nil {
		return nil, 0, err
	}
	var b emit.Block
	for lo := 0; lo < src.Len(); lo += m.SliceSteps {
		m.Unmixed.Score(&w.Workspace, &b, src, lo, min(lo+m.SliceSteps, src.Len()), emit.AsLogs|emit.AsProbs)
		if !segments.Forward(&w.Meter, &b) {
			return nil, 0, nil
		}
		logLikelihood += b.Offset(0, len(b.Rows))
	}
	return segments, logLikelihood + segments.LogLikelihood(), nil
}
