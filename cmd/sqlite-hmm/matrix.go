package main

import (
	"cmp"

	"github.com/sqlite-hmm/sqlite-hmm/ext/driver"
	"github.com/tidwall/gjson"
)

// A matrix has a row for each state, with its transitions or its rates, and then any probability of stopping.
type matrix struct {
	rows       [][]float64
	noDiagonal bool // as staying is no move, with rates or durations
}

func matrixOf(model *driver.Model) matrix {
	m, cells := matrix{noDiagonal: model.Rates != nil || model.Duration != nil}, model.Transition
	if model.Rates != nil {
		cells = model.Rates
	}
	for _, state := range model.States {
		var row []float64
		for _, next := range model.States {
			row = append(row, cells[state][next])
		}
		if model.Stop != nil {
			row = append(row, model.Stop[state])
		}
		m.rows = append(m.rows, row)
	}
	return m
}

func timeUnit(model *driver.Model) string { return cmp.Or(model.TimeUnit, "unit of time") }

// baseInputs says for which inputs the matrix holds.
func baseInputs(model *driver.Model) string {
	if gjson.Get(model.JSON, "center").Exists() {
		return "the center of the inputs"
	}
	return "inputs of 0"
}
