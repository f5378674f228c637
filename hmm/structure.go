package hmm

import (
	"errors"
	"fmt"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/model"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/search"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// A Structure is what is known of a chain before it is fitted: its Moves, whether it has StartFirst, whether its states
// are Observed, and its Clusters. [search.Structure] describes those fields. A fit numbers its states by their places
// in the structure, and OrderBy settles only what that leaves open. A starting model must have the structure already.
type Structure = search.Structure

// Forward is the Moves of a chain that may go on to any later state.
func Forward(from, to int) bool { return to > from }

// Next is the Moves of a chain that takes its states one after another.
func Next(from, to int) bool { return to == from+1 }

// checkStructure is for a fit without a starting model.
func (o *Options) checkStructure(sequences int, labeled bool) error {
	most, ends := max(o.States, o.UpToStates), o.Ends
	switch {
	case labeled && o.Observed:
		return errors.New("observed states need no labels; fit without those, or leave out observed")
	case labeled && o.Clusters != nil:
		return errors.New("labels name states, and not their clusters; fit without labels, or leave out clusters")
	case o.Init != nil, o.States < 1 || most > MaxStates: // which other checks refuse
		return nil
	case o.Clusters != nil && slices.ContainsFunc(o.Shapes, isScored):
		return errors.New("scores from elsewhere have one state for each channel; leave out clusters")
	case o.Clusters != nil && (len(o.Clusters) == 0 || slices.Min(o.Clusters) < 0 || slices.Max(o.Clusters) > MaxStates):
		return fmt.Errorf("there must be at least one cluster, and each has from 1 to %d states", MaxStates)
	case o.Size(most, ends) > MaxStates:
		return fmt.Errorf("the clusters have %d states in all; the limit is %d", o.Size(most, ends), MaxStates)
	case len(o.Clusters) > sequences:
		return fmt.Errorf("each sequence belongs to one cluster, so %d clusters need as many sequences, but there are %d; "+
			"check what tells the sequences apart, or use fewer clusters", len(o.Clusters), sequences)
	case o.StartFirst && o.StartOn != nil && len(o.Clusters) < 2:
		return errors.New("option start_on has no effect if every sequence begins in the first state; keep one of the two")
	case o.Stationary && o.HasZeros() && !isConnected(o.Layout(new(work.Meter), most, ends)):
		return errors.New("a stationary start needs every state to lead to every other, which moves or clusters " +
			"rule out; leave out the option start")
	case !o.Observed:
		return nil
	case len(o.Shapes) != 1 || o.Shapes[0].Family != CategoricalFamily:
		return errNotObserved
	case len(o.Shapes[0].On) > 0:
		return errors.New("observed states emit only themselves, so regress_on has no effect; use transition_on")
	}
	symbols := o.Shapes[0].Symbols + ends
	if most != o.States || o.States != symbols ||
		slices.ContainsFunc(o.Clusters, func(states int) bool { return states != 0 && states != symbols }) {
		return fmt.Errorf("observed states are the values themselves, so there are %d of them, also in each cluster; "+
			"leave out the numbers of states", symbols)
	}
	return nil
}

var errNotObserved = errors.New("option observed needs one categorical channel, which holds the state; " +
	"for further channels, give the states as labels")

func isConnected(l *search.Layout) bool {
	rulesOut := func(allowed []bool) bool { return slices.Contains(allowed, false) }
	return !rulesOut(l.Starts) && !slices.ContainsFunc(l.AcrossGaps(new(work.Meter)).Moves, rulesOut)
}

// checkStructureOf returns an error unless a model to start from or to update has the structure.
func (o *Options) checkStructureOf(m *Model) error {
	if !o.HasZeros() && !o.Observed {
		return nil
	}
	const remedy = "whose zeros a fit keeps as they are; change that model, or leave out the option"
	of := m.compiled.Given.Clusters
	if of == nil {
		of = make(model.Clusters, m.States())
	}
	wrongSize := func(cluster int) bool {
		return o.Clusters[cluster] != 0 && o.Clusters[cluster] != len(of.Members(cluster))+len(of.Members(model.NoCluster))
	}
	if o.Clusters != nil && (m.compiled.Given.Clusters.Count() != len(o.Clusters) ||
		slices.ContainsFunc(vec.Identity(len(o.Clusters)), wrongSize)) {
		return errors.New("option clusters does not match the starting model, " + remedy)
	}
	l := o.LayoutOf(new(work.Meter), of)
	for i, row := range m.compiled.Step.Prob {
		if m.compiled.StartProbs[i] > 0 && !l.Starts[i] {
			return errors.New("option start rules out a first state of the starting model, " + remedy)
		}
		for j, p := range row {
			if p > 0 && !l.Moves[i][j] {
				return errors.New("option moves rules out a move of the starting model, " + remedy)
			}
		}
	}
	if o.Observed && !m.showsStates() {
		return errors.New("option observed needs a starting model whose states each show one symbol of one channel; " +
			"change that model, or leave out the option")
	}
	return nil
}

func (m *Model) showsStates() bool {
	c, ok := m.given.Emissions[0].(Categorical)
	return ok && len(m.given.Emissions) == 1 &&
		!slices.ContainsFunc(c.Prob, func(row []float64) bool { return vec.Nonzeros(row) > 1 })
}
