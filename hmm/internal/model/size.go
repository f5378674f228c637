package model

import (
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/kernel"
)

// Size returns a bound on the bytes that the model holds once every algorithm has run on it.
func (m *Model) Size() float64 {
	return EstimateSize(m.States, m.Edges, m.Given.Shapes()) + m.Given.CoefBytes(m.States)
}

// CoefBytes bounds the memory of the inputs to the start and the transitions, with their counts.
func (p Params) CoefBytes(states int) float64 {
	inputs, starts := len(p.Transitions.Traits().On), len(p.Start.On())
	return 8 * float64(states) * float64(states*inputs*(inputs+20)+starts*(starts+20))
}

// EstimateSize returns the [Model.Size] of a model that is yet to be built.
func EstimateSize(states, edges int, shapes []emit.Shape) float64 {
	const matrices, edgeBytes, bandBytes = 6, 32, 16
	stride := float64(kernel.Stride(states))
	bytes := 2048 + 8*matrices*stride*stride + 2*edgeBytes*float64(edges) + 2*bandBytes*min(4*float64(edges), 1<<20)
	for _, shape := range shapes {
		bytes += 8 * stride * shape.FloatsPerState()
	}
	return bytes
}

// SlotBytes bounds what listing the slots takes.
func (m *Model) SlotBytes() float64 {
	perState := float64(m.States*(1+len(m.Given.Transitions.Traits().On)) + len(m.Given.Start.On()))
	for _, shape := range m.Given.Shapes() {
		perState += shape.FloatsPerState() / 4
	}
	return 500 * perState * float64(m.States)
}
