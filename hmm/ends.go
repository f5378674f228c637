package hmm

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/model"
)

// IsEnd reports whether a state is one of the model's ends.
func (m *Model) IsEnd(state int) bool { return m.compiled.Given.IsEnd(state) }

// endStates returns those of the model that is fitted.
func (o *Options) endStates() []int {
	if o.Init != nil {
		return o.Init.given.Ends
	}
	return model.LastStates(o.Ends, o.States)
}

// checkEnds returns an error for an option that does not suit so many ends.
func (o *Options) checkEnds(ends int) error {
	switch {
	case ends == 0:
	case o.Stop:
		return errors.New("option stop does not combine with ends, which say how a sequence stops; keep one of the two")
	case o.Stationary:
		return errors.New("a stationary start does not combine with ends, in which the long run lies; " +
			"leave out the option start")
	}
	return nil
}

// checkEndCount applies to a fit without a starting model.
func (o *Options) checkEndCount() error {
	if o.Init != nil || o.Ends == 0 {
		return nil
	}
	for _, states := range append(slices.Clip(o.Clusters), o.States) {
		if o.Ends < 0 || states > 0 && states <= o.Ends {
			return fmt.Errorf("the ends count among the states, so %d of them need more states than %d; raise that number",
				o.Ends, states)
		}
	}
	return o.checkEnds(o.Ends)
}

// checkEndLabels returns an error where a label and a sequence disagree on whether a step is in an end.
func (o *Options) checkEndLabels(labels []int32, seq Sequence) error {
	ends := o.endStates()
	if ends == nil || len(seq) == 0 || len(labels) != seq.Len() || seq[0].Ends != nil && len(seq[0].Ends) != len(labels) {
		return nil // other checks find what is wrong
	}
	for t, label := range labels {
		for end, state := range ends {
			if label != Missing && (int(label) == state) != (seq.EndAt(t) == end) {
				return &ValueError{Position: t, Value: math.NaN(), Problem: "and its label disagree on an end; " +
					"give the end's name as the value, and as the label or not at all"}
			}
		}
	}
	return nil
}
