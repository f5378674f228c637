package model

import (
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/kernel"
)

const (
	floatBytes = 8
	fixedBytes = 2048 // of the structures of the smallest model
	// A logit's least squares has a square of floats for its inputs. So many more for each input allow for its
	// response, its means, its coefficients and their copies.
	floatsPerInput = 20
	// The transitions are held as so many matrices, and in each of two directions as edges and as a band.
	matrices, directions     = 6, 2
	edgeBytes, bandCellBytes = 32, 16
	// A band is kept only while it has few cells for each edge, and few in all.
	bandCellsPerEdge, mostBandCells = 4, 1 << 20
	// slotBytes covers a slot, and its entries in the maps and lists that are made of it.
	slotBytes = 500
	// An emission holds about so many floats for each of its parameters.
	floatsPerParameter = 4
)

// Size returns a bound on the bytes that the model holds once every algorithm has run on it.
func (m *Model) Size() float64 {
	return EstimateSize(m.States, m.Edges, m.Given.Shapes()) + m.Given.CoefBytes(m.States)
}

// CoefBytes bounds the memory of the inputs to the start and the transitions, with their counts.
func (p Params) CoefBytes(states int) float64 {
	inputs, starts := p.Transitions.Traits().Slopes, len(p.Start.On())
	return floatBytes * float64(states) * float64(states*inputs*(inputs+floatsPerInput)+starts*(starts+floatsPerInput))
}

// EstimateSize returns the [Model.Size] of a model that is yet to be built.
func EstimateSize(states, edges int, shapes []emit.Shape) float64 {
	stride := float64(kernel.Stride(states))
	sparse := edgeBytes*float64(edges) + bandCellBytes*min(bandCellsPerEdge*float64(edges), mostBandCells)
	bytes := fixedBytes + floatBytes*matrices*stride*stride + directions*sparse
	for _, shape := range shapes {
		bytes += floatBytes * stride * shape.FloatsPerState()
	}
	return bytes
}

// SlotBytes bounds what listing the slots takes.
func (m *Model) SlotBytes() float64 {
	perState := float64(m.States*(1+m.Given.Transitions.Traits().Slopes) + len(m.Given.Start.On()))
	for _, shape := range m.Given.Shapes() {
		perState += shape.FloatsPerState() / floatsPerParameter
	}
	return slotBytes * perState * float64(m.States)
}
