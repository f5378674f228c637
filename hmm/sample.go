package hmm

import (
	"fmt"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// MaxSampleLength is the most steps in a sample.
const MaxSampleLength = 100_000_000

// Sample draws states and observations for the given number of steps, or until a state stops.
// Symbols come from the alphabet alone. For categorical, Gaussian and Poisson emissions,
// a seed gives the same sample on every platform.
func (m *Model) Sample(length int, seed uint64) ([]int32, Sequence, error) {
	return new(Workspace).Sample(m, length, seed)
}

// Sample is [Model.Sample].
func (w *Workspace) Sample(m *Model, length int, seed uint64) ([]int32, Sequence, error) {
	return w.SampleWith(m, length, nil, seed)
}

// SampleWith is [Workspace.Sample] for a model with inputs or gaps, which the sequence that it returns ends with.
func (w *Workspace) SampleWith(m *Model, length int, inputs Sequence, seed uint64) (_ []int32, _ Sequence, err error) {
	defer work.Catch(&err)
	if length < 0 || length > MaxSampleLength {
		return nil, nil, fmt.Errorf("length is %d; it must be from 0 to %d", length, MaxSampleLength)
	}
	if err := m.checkInputs(inputs, length); err != nil {
		return nil, nil, err
	}
	return m.compiled.Sample(w.begin(), length, inputs, seed)
}
