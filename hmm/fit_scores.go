package hmm

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/initial"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/model"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/search"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/transit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// Where scores come from elsewhere, the channels say what the states are. So there is nothing to search for, and a
// fit runs as one from a starting model does, whose states keep their order.

func isScored(s Shape) bool { return s.Family.Describe().Scored }

// startingStay is the chance of staying that such a fit begins with.
const startingStay = 0.8

// startFromScores gives a fit of scores its starting model, if it has none.
func (o *Options) startFromScores() (err error) {
	at := slices.IndexFunc(o.Shapes, isScored)
	if o.Init != nil || at < 0 {
		return nil
	}
	n, family := max(1, o.Shapes[at].Channels), o.Shapes[at].Family
	if n > 1 && len(o.Shapes) == 1 && (o.States != n || o.UpToStates > n) {
		return fmt.Errorf("the %s family has a state for each of its %d channels; leave out the option states", family, n)
	}
	if o.OrderBy != ByMean {
		return fmt.Errorf("the states of the %s family keep the order of their channels; leave out order_by", family)
	}
	if o.Ends != 0 {
		return fmt.Errorf("option ends does not combine with the %s family; leave it out, and use moves to keep "+
			"a state from being left", family)
	}
	if o.ChooseFamily != nil {
		return errors.New(`scores do not combine with other channels, whose family is "auto"`)
	}
	layout := o.Layout(new(work.Meter), n, 0)
	rows := vec.Generate(n, func(i int) []float64 {
		row := vec.Divided(search.Evenly(layout.Moves[i]), 1/(1-startingStay))
		row[i] += startingStay
		return row
	})
	o.Init, err = modelOf(model.Compile(new(work.Meter), model.Params{Start: initial.Fixed(search.Evenly(layout.Starts)),
		Transitions: transit.Matrix{Prob: rows}, Emissions: vec.Map(o.Shapes, likeShape), Inputs: o.Inputs}))
	return err
}

// withPriors returns options that hold the emissions of a fit of scores as they are, once any labels have given a
// classifier its priors.
func (d trainingSet) withPriors(given *Options) (_ *Options, err error) {
	if given.Init == nil || !slices.ContainsFunc(given.Init.Shapes(), isScored) {
		return given, nil
	}
	o, p := *given, given.Init.compiled.Given
	o.Freeze |= FreezeEmission
	old := p.Emissions[0].(emit.Scores)
	if d.labels == nil || old.Prior == nil || given.Freeze&FreezeEmission != 0 {
		return &o, nil
	}
	meter, counted := &(&Workspace{Interrupt: o.Interrupt}).begin().Meter, old
	if counted.Prior, err = d.classShares(meter, o.Init, old.Channel); err != nil {
		return nil, err
	}
	update := o.forUpdate(0)
	update.Restore(counted, old)
	p.Emissions = []emit.Params{counted}
	o.Init, err = modelOf(model.Compile(meter, p))
	return &o, err
}

// classShares counts a step for its label or, if it has none, for each class by its probability. A class that no
// label names has the sum of its probabilities, since a prior near 0 would make it win everywhere.
func (d trainingSet) classShares(meter *work.Meter, m *Model, channel []int) ([]float64, error) {
	labeled, unlabeled, all := make([]float64, m.States()), make([]float64, m.States()), make([]float64, m.States())
	for k, seq := range d.sequences {
		if seq.Len() == 0 {
			continue
		}
		channels := m.compiled.Emissions.Channels
		if len(seq) < channels {
			return nil, &SequenceError{Sequence: k, Err: m.check(new(emit.Source), seq)}
		}
		if _, err := m.compiled.Emissions.Emitters[0].Check(seq[:channels], seq.Len()); err != nil {
			return nil, &SequenceError{Sequence: k, Err: err}
		}
		for i, c := range channel {
			for t, p := range seq[c].Values {
				// Whole multiples of one unit add up to the same bits in any order.
				if p = math.Round(p*countedParts) / countedParts; !(p > 0) {
					p = 0
				}
				all[i] += p
				if label := d.labels[k][t]; label == Missing {
					unlabeled[i] += p
				} else if int(label) == i {
					labeled[i]++
				}
			}
			meter.AddNumbers(2 * seq.Len())
		}
	}
	counts := vec.Generate(m.States(), func(i int) float64 {
		if labeled[i] == 0 {
			return max(1, all[i])
		}
		return labeled[i] + unlabeled[i]
	})
	return vec.Divided(counts, vec.Sum(counts)), nil
}

// countedParts is how finely a probability is counted. It leaves a float room for billions of steps.
const countedParts = 1 << 20
