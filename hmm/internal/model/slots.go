package model

import (
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
	"gonum.org/v1/gonum/floats"
)

// The names of the chain's parameters.
const (
	StartName      = "start"
	TransitionName = "transition"
	StopName       = "stop"
	CenterName     = "center"

	RatesName          = "rates"
	TransitionCoefName = "transition_coef"
	DurationName       = "duration"
	DurationMeanName   = "duration_mean"
	DurationSizeName   = "duration_size"
)

// Slots lists where all the model's numbers are: the start, the transitions with the stops, any dynamics, the
// emissions, and any center.
func (p Params) Slots() []emit.Slot {
	slots := emit.ShareSlots(nil, p.Start, emit.Key{Name: StartName},
		func(i int) emit.Key { return emit.Key{Name: StartName, State: i} })
	for i, row := range p.Transition {
		group := emit.Key{Name: TransitionName, State: i}
		slots = emit.ShareSlots(slots, row, group,
			func(j int) emit.Key { return emit.Key{Name: TransitionName, State: i, Other: j} })
		if p.Stop != nil {
			slots = emit.ShareSlots(slots, p.Stop[i:i+1], group,
				func(int) emit.Key { return emit.Key{Name: StopName, State: i} })
		}
	}
	slots = append(slots, p.dynamicSlots()...)
	first := 0
	for _, e := range p.Emissions {
		for _, slot := range e.Slots() {
			slot.Channel += first
			slot.Group.Channel += first
			if slot.Name == emit.CovarianceName {
				slot.Other += first
			}
			slots = append(slots, slot)
		}
		first += e.Shape().Channels
	}
	for input := range p.Center {
		slots = append(slots, emit.Slot{Key: emit.Key{Name: CenterName, State: -1, Other: input}, Value: &p.Center[input]})
	}
	return slots
}

// SlotBytes bounds what listing the slots takes.
func (m *Model) SlotBytes() float64 {
	perState := float64(m.States * (1 + len(m.Given.TransitionOn)))
	for _, shape := range m.Given.Shapes() {
		perState += shape.FloatsPerState() / 4
	}
	return 500 * perState * float64(m.States)
}

// Shares returns the part of a long sequence, or of all sequences if they stop, that each state takes.
func (m *Model) Shares(meter *work.Meter) []float64 {
	shares := m.entries(meter)
	if m.Stays != nil {
		floats.Mul(shares, vec.Generate(m.States, m.MeanStay))
		vec.Divide(shares, vec.Sum(shares))
	}
	return shares
}

// entries returns the share of the transitions that lead into each state.
func (m *Model) entries(meter *work.Meter) []float64 {
	var balance stats.Balance
	if m.Rescaled.Stop == nil {
		if shares := balance.Stationary(meter, m.Rescaled.Transition); shares != nil {
			return shares
		}
	}
	// The expected visits from the start, in a chain that is made to end after very many steps.
	balance.Factor(meter, m.Rescaled.Transition, 1-1e-10, 0)
	return balance.Distribution(m.Rescaled.Start)
}
