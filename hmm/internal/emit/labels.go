package emit

import (
	"fmt"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/fault"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
)

// WithLabels returns the sequence with some of its states known: a state or [Missing] for each step, or nil for none.
// It shares the observations and the labels.
func (s Sequence) WithLabels(labels []int32) Sequence {
	s = slices.Clone(s)
	if len(s) > 0 {
		s[0].labels = labels
	}
	return s
}

// Labels returns those of [Sequence.WithLabels], or nil.
func (s Sequence) Labels() []int32 {
	if len(s) == 0 {
		return nil
	}
	return s[0].labels
}

// CheckLabels returns an error unless each of so many steps has a state or [Missing].
func CheckLabels(labels []int32, steps, states int) error {
	if len(labels) != steps {
		return fmt.Errorf("its steps number %d but its labels %d; give one label, or null, per step", steps, len(labels))
	}
	if t := slices.IndexFunc(labels, func(label int32) bool { return label < Missing || int(label) >= states }); t >= 0 {
		return &fault.Value{Position: t, Value: float64(labels[t]), Problem: "is not the label of a state"}
	}
	return nil
}

// SetLabels gives a checked sequence its known states.
func (src *Source) SetLabels(labels []int32) { src.Labels, src.direct = labels, false }

// keepLabeled rules out every state but the label at each step that has one.
func keepLabeled(logs []float64, labels []int32, stride int) {
	for t, label := range labels {
		if label != Missing {
			row := logs[t*stride:][:stride]
			kept := row[label]
			vec.Fill(row, vec.NegInf)
			row[label] = kept
		}
	}
}
