package sqlfunc

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/document"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/jsontext"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sequence"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
)

// readAsReference reads the data as the model of the option align does, whose alphabets may differ.
func (f *fit) readAsReference(own *sequence.Layout) ([]hmm.Sequence, error) {
	if f.reference == nil {
		return nil, nil
	}
	names := f.reference.Layout.Names
	// Objects go by name, so the order matters only where one side has none.
	if own.Names.Len() != names.Len() || f.options.Channels != nil && !names.Numbered() &&
		!slices.Equal(own.Names.List, names.List) {
		return nil, fmt.Errorf("the model of option align has the channels %s, but the data have %s; give the same, "+
			"in that order", names, own.Names)
	}
	if !document.SameNames(own.Ends, f.reference.Layout.Ends) {
		return nil, errors.New("the model of option align has other ends than the fit; give the option ends the same")
	}
	places, err := f.referenceInputs(own.Inputs)
	if err != nil {
		return nil, err
	}
	theirs := &f.reference.Layout
	layout := &sequence.Layout{Owner: theirs.Owner, Names: names, Channels: theirs.Channels,
		Inputs: own.Inputs, Clock: theirs.Clock, Ends: theirs.Ends}
	if err := layout.CheckInputs(); err != nil {
		return nil, fmt.Errorf("option align: %w", err)
	}
	sequences, err := f.readAll(layout, slices.Clone(f.obs))
	if err != nil {
		return nil, fmt.Errorf("option align: %w", err)
	}
	for _, data := range f.obs {
		f.bytes += len(data.Text) // which is still held
	}
	for i, seq := range sequences {
		if seq != nil {
			sequences[i] = withInputs(seq, names.Len(), own.Inputs.Len(), places)
		}
	}
	return sequences, nil
}

// referenceInputs finds each input of the model of align among those of the fit. It gives -1 for one that is not
// there, which is an error if the emissions read it, since they decide the pairing.
func (f *fit) referenceInputs(own *sequence.Names) (places []int, err error) {
	inputs, shapes := f.reference.Layout.Inputs, f.reference.Shapes()
	for input := range inputs.Len() {
		name, place := inputs.List[input], -1
		if own != nil {
			place = slices.Index(own.List, name)
		}
		if place < 0 && slices.ContainsFunc(shapes, func(s hmm.Shape) bool { return slices.Contains(s.On, input) }) {
			return nil, fmt.Errorf(`the emissions of the model of option align depend on the input %s, which the fit lacks; `+
				`give its values too, and name it in the option "inputs"`, jsontext.Excerpt(name))
		}
		places = append(places, place)
	}
	return places, nil
}

// withInputs replaces the inputs that follow a sequence's channels with those at some places among them.
func withInputs(seq hmm.Sequence, channels, inputs int, places []int) hmm.Sequence {
	picked := make(hmm.Sequence, len(places))
	for i, place := range places {
		if place >= 0 {
			picked[i] = seq[channels+place]
		} else {
			picked[i].Values = slices.Repeat([]float64{math.NaN()}, seq.Len())
		}
	}
	return slices.Concat(seq[:channels], picked, seq[channels+inputs:])
}

// pairEnds gives each end the partner of its own name, which the data use, and no other state an end.
func (f *fit) pairEnds(fitted *hmm.Model, partners []int) {
	for state, partner := range partners {
		if f.reference.IsEnd(partner) {
			partners[state] = -1
		}
	}
	names := f.options.EndNames
	if f.start != nil {
		names = f.start.Layout.Ends
	}
	for k, end := range fitted.SharedParams().Ends {
		partners[end], _ = f.reference.States.Find([]byte(names.List[k]))
	}
}

// align gives the states the names and the order of their partners. The others follow, with the first free numbers.
func (f *fit) align(
	fitted *hmm.Model, report *hmm.Report, data, same []hmm.Sequence,
) (*hmm.Model, *sequence.Names, error) {
	partners, err := f.s.space.Align(fitted, f.reference.Model, data, same)
	if err != nil {
		return nil, nil, fmt.Errorf("option align: %w", err)
	}
	f.pairEnds(fitted, partners)
	order := columnsOf(0, len(partners))
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(uint(partners[a]), uint(partners[b])) })
	names, number := sequence.NewNames(), 0
	for _, state := range order {
		if partner := partners[state]; partner >= 0 {
			names.Add(f.reference.States.List[partner])
			continue
		}
		for added := false; !added; number++ {
			_, added = names.Add(strconv.Itoa(number))
		}
	}
	for i, warning := range report.Warnings {
		report.Warnings[i].State = slices.Index(order, warning.State)
	}
	observed := slices.Clone(report.Observed)
	for i, state := range order {
		report.Observed[i] = observed[state]
	}
	if report.StdErrors != nil {
		moved := map[hmm.Parameter]float64{}
		for p, stdError := range report.StdErrors {
			p.State = slices.Index(order, p.State)
			if p.OtherIsState() {
				p.Other = slices.Index(order, p.Other)
			}
			moved[p] = stdError
		}
		report.StdErrors = moved
	}
	fitted, err = fitted.Reordered(order)
	return fitted, names, err
}

// alignClusters follows align. A cluster takes the name of that which its states' partners are in. The others keep
// their own if they can, and otherwise get the first free numbers.
func (f *fit) alignClusters(
	fitted *hmm.Model, states, clusters *sequence.Names,
) (*hmm.Model, *sequence.Names, error) {
	if clusters == nil {
		return fitted, nil, nil
	}
	p, names := fitted.SharedParams(), make([]string, clusters.Len())
	for state, cluster := range p.Clusters {
		partner, found := f.reference.States.Find([]byte(states.List[state]))
		if found && cluster != hmm.NoCluster && names[cluster] == "" &&
			!slices.Contains(names, f.reference.ClusterOf(partner)) {
			names[cluster] = f.reference.ClusterOf(partner)
		}
	}
	for cluster, name := range clusters.List {
		for number := 0; names[cluster] == ""; name, number = strconv.Itoa(number), number+1 {
			if !slices.Contains(names, name) {
				names[cluster] = name
			}
		}
	}
	named := make([]string, states.Len())
	for state, cluster := range p.Clusters {
		if cluster != hmm.NoCluster {
			named[state] = names[cluster]
		}
	}
	p.Clusters, clusters = document.GroupStates(named)
	fitted, err := hmm.Adopt(p)
	return fitted, clusters, err
}
