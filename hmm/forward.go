package hmm

// LogLikelihood returns log P(seq), summed over all paths by the forward algorithm.
// It is -Inf if the sequence is impossible.
func (m *Model) LogLikelihood(seq Sequence) (float64, error) {
	return new(Workspace).LogLikelihood(m, seq)
}

// LogLikelihood is [Model.LogLikelihood]. Its memory does not grow with the sequence.
func (w *Workspace) LogLikelihood(m *Model, seq Sequence) (_ float64, err error) {
	defer catchInterruption(&err)
	src, err := m.check(seq)
	if err != nil {
		return 0, err
	}
	return w.logLikelihood(m, &src)
}

func (w *Workspace) logLikelihood(m *Model, src *source) (logLikelihood float64, err error) {
	if src.Len() == 0 {
		return 0, nil
	}
	err = w.withFallback(m, func(exact bool) error {
		logLikelihood, err = w.runForward(m, &m.forward, src, exact)
		return err
	})
	return logLikelihood, err
}

// runForward leaves the last step's shares in row 0 of the forward pass.
func (w *Workspace) runForward(m *Model, dir *direction, src *source, exact bool) (float64, error) {
	p, length := &w.forward, src.Len()
	p.begin(m, dir, exact, min(length, m.slice), false)
	var b block
	for lo := 0; lo < length; lo += m.slice {
		w.score(&b, m, src, lo, min(lo+m.slice, length), p.reads())
		if err := p.run(w, &b, 0, len(b.rows)); err != nil {
			return 0, err
		}
	}
	return p.logTotal(len(b.rows)-1, &dir.exit)
}
