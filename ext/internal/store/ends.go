package store

import (
	"fmt"
	"maps"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/document"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/jsontext"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
)

// readEnd takes a row of hmm_dynamics whose value says whether its state is an end.
func (l *loader) readEnd(row []sqlite.Value) error {
	if err := checkUnused(row, []string{document.StateAxis}); err != nil {
		return err
	}
	state, err := l.state(row[2])
	switch value := row[1]; {
	case err != nil:
	case !value.IsNumber() || value.Float() != 0 && value.Float() != 1:
		err = fmt.Errorf("ends of state %s is %s; it must be 1 for an end, or 0", jsontext.Excerpt(row[2].String()),
			jsontext.Excerpt(value.String()))
	case value.Float() == 1:
		l.params.Ends = append(l.params.Ends, state)
	}
	return err
}

// fillEnds gives each end the emission of its stand-in.
func (l *loader) fillEnds() error {
	standIn := document.StandIn(&l.params)
	for _, end := range l.params.Ends {
		emits := slices.ContainsFunc(l.emissions, func(rows []emissionRow) bool {
			return slices.ContainsFunc(rows, func(row emissionRow) bool { return row.state == end })
		})
		for p, value := range maps.Clone(l.parameters) {
			if emits = emits || p.state == end; p.state == standIn && p.name != "tokens" {
				p.state = end
				l.parameters[p] = value
			}
		}
		if emits {
			return fmt.Errorf("state %s is an end, which emits nothing; delete its rows in hmm_emissions and hmm_parameters",
				jsontext.Excerpt(l.states.List[end]))
		}
		for c, rows := range l.emissions {
			for _, row := range rows {
				if row.state == standIn {
					l.emissions[c] = append(l.emissions[c], emissionRow{end, row.symbol, row.prob})
				}
			}
		}
		if l.unknown != nil {
			l.unknown[end] = l.unknown[standIn]
		}
	}
	return nil
}

func (l *layout) ends() {
	for _, end := range l.Params.Ends {
		l.row(document.EndsKey, 1, l.States.List[end], "", "")
	}
}

// emitting returns the states that are no ends.
func (l *layout) emitting() (states []int) {
	for state := range l.States.List {
		if !l.IsEnd(state) {
			states = append(states, state)
		}
	}
	return states
}
