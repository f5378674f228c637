package models

import (
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/output"
	"github.com/sqlite-hmm/sqlite-hmm/ext/driver"
)

// A slope is the coefficient of an input in a move or, without from, in the start.
type slope struct {
	from, to, input string
	logs            []any // its value, and the ends of its interval or nil
}

// ratios shows what one more unit of each input multiplies the rates or the odds by.
func (d description) ratios() error {
	var moves, starts []slope
	const query = `SELECT iif(parameter = 'start_coef', NULL, CAST(state AS TEXT)),
		CAST(iif(parameter = 'start_coef', state, other) AS TEXT), CAST(ifnull(channel, other) AS TEXT), value, low, high
		FROM hmm_estimates(?) WHERE parameter IN ('transition_coef', 'start_coef')`
	err := d.db.Each(query, []any{d.JSON}, func(row []any) error {
		s := slope{to: output.Plain(row[1]), input: output.Plain(row[2]), logs: slices.Clone(row[3:])}
		if row[0] == nil {
			starts = append(starts, s)
		} else {
			s.from = output.Plain(row[0])
			moves = append(moves, s)
		}
		return nil
	})
	if d.Rates != nil {
		d.ratioTable([]string{"move", "input", "hazard ratio"}, moves, d.hazardRatio)
	} else {
		d.ratioTable([]string{"move", "against", "input", "odds ratio"}, moves, d.moveOddsRatio)
	}
	if d.Clusters() != nil {
		d.ratioTable([]string{"cluster", "against", "input", "odds ratio"}, starts, d.clusterOddsRatio)
	} else {
		d.ratioTable([]string{"start in", "against", "input", "odds ratio"}, starts, d.startOddsRatio)
	}
	return err
}

// A comparison returns the cells that say what a slope's ratio compares, and the coefficient of the baseline.
// There are no cells for a slope that has no ratio.
type comparison func(s slope) (cells []any, baseline float64)

func (d description) ratioTable(header []string, slopes []slope, compare comparison) {
	hasIntervals := d.Fit != nil && d.Fit.StdErrors != nil
	if hasIntervals {
		header = append(header, "95% low", "95% high")
	}
	table := &output.Grid{}
	table.Begin(header)
	for _, s := range slopes {
		cells, baseline := compare(s)
		if cells == nil {
			continue
		}
		cells = append(cells, s.input)
		for _, cell := range s.logs {
			if log, known := cell.(float64); known {
				cell = output.Figure(output.Rounded(math.Exp(log-baseline), 4))
			}
			cells = append(cells, cell)
		}
		_ = table.Row(cells[:len(header)]) // a grid takes any row
	}
	if table.Len() == 0 {
		return
	}
	if d.show(table); !hasIntervals && d.Fit != nil {
		d.say("Each ratio is for one more unit of its input. A fit with --std-errors gives their intervals.")
	}
}

func move(from, to string) string { return from + " -> " + to }

func (d description) hazardRatio(s slope) ([]any, float64) {
	if d.Rates[driver.Label(s.from)][driver.Label(s.to)] == 0 {
		return nil, 0
	}
	return []any{move(s.from, s.to)}, 0
}

// moveOddsRatio compares a move with staying or, where that is impossible, with the first move that is not.
func (d description) moveOddsRatio(s slope) ([]any, float64) {
	probs, base, against := d.Transition[driver.Label(s.from)], s.from, "staying"
	if probs[driver.Label(base)] == 0 {
		base = d.firstPossible(probs)
		against = move(s.from, base)
	}
	if s.to == base || probs[driver.Label(s.to)] == 0 {
		return nil, 0
	}
	baseline := d.TransitionCoef[driver.Label(s.from)][driver.Label(base)]
	return []any{move(s.from, s.to), against}, baseline[driver.Label(s.input)]
}

func (d description) startOddsRatio(s slope) ([]any, float64) {
	base := d.firstPossible(d.Start)
	if s.to == base || d.Start[driver.Label(s.to)] == 0 {
		return nil, 0
	}
	return []any{s.to, base}, d.Key("start_coef").Map()[base].Map()[s.input].Num
}

func (d description) firstPossible(probs map[driver.Label]float64) string {
	return d.States[slices.IndexFunc(d.States, func(state string) bool { return probs[driver.Label(state)] > 0 })]
}
