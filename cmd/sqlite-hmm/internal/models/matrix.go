package models

import (
	"cmp"

	"github.com/sqlite-hmm/sqlite-hmm/ext/driver"
	"github.com/tidwall/gjson"
)

// A Matrix has a row for each state, with its transitions or its rates, and then any probability of stopping.
type Matrix struct {
	Rows       [][]float64
	NoDiagonal bool // as staying is no move, with rates or durations
}

func MatrixOf(model *driver.Model) Matrix {
	m, cells := Matrix{NoDiagonal: model.Rates != nil || model.Duration != nil}, model.Transition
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
		m.Rows = append(m.Rows, row)
	}
	return m
}

func TimeUnit(model *driver.Model) string { return cmp.Or(model.TimeUnit, "unit of time") }

// BaseInputs says for which inputs the matrix holds.
func BaseInputs(model *driver.Model) string {
	if gjson.Get(model.JSON, "center").Exists() {
		return "the center of the inputs"
	}
	return "inputs of 0"
}
