package hmm

// IsEnd reports whether a state is one of the model's ends.
func (m *Model) IsEnd(state int) bool { return m.compiled.Given.IsEnd(state) }
