package infer

import (
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/chain"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
)

// forwardBySegments is the forward algorithm of [chain.Segments], which are nil where they do not serve.
func (w *Workspace) forwardBySegments(
	m *Model, src *emit.Source, keep bool,
) (_ *chain.Segments, logLikelihood float64, _ error) {
	if !m.HasCells() {
		return nil, 0, nil
	}
	segments, err := w.Binding.Segments(&w.Meter, m.Markov, m.spanOf(nil, src), keep)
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

// viterbiBySegments is the Viterbi algorithm of [chain.BestSegments]. The path is nil where those do not serve.
func (w *Workspace) viterbiBySegments(m *Model, src *emit.Source) (Path, error) {
	if !m.HasCells() {
		return Path{}, nil
	}
	segments, err := w.Binding.BestSegments(&w.Meter, m.Markov, m.spanOf(nil, src))
	if segments == nil {
		return Path{}, err
	}
	var b emit.Block
	offset := 0.0
	for lo := 0; lo < src.Len(); lo += m.SliceSteps {
		m.Unmixed.Score(&w.Workspace, &b, src, lo, min(lo+m.SliceSteps, src.Len()), emit.AsLogs)
		if !segments.Forward(&w.Meter, &b) {
			return Path{}, nil
		}
		offset += b.Offset(0, len(b.Rows))
	}
	path := w.viterbi.resizePath(&w.Meter, src.Len())
	if score := segments.Trace(path); score > vec.NegInf {
		return Path{path, score + offset}, nil
	}
	return Path{}, nil
}
