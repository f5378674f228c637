package modeltest

import (
	"encoding/json"
	"slices"
)

// gapsEqualMissingRows gives each absent step a row, which has the inputs of the next.
func gapsEqualMissingRows(s *scenario) {
	data := s.data.opening()
	var steps [][]any
	var times []float64
	for t, step := range data.values[0] {
		for at := data.times[0][max(0, t-1)] + 1; at < data.times[0][t]; at++ {
			absent := slices.Clone(step)
			clear(absent[:len(s.channels)])
			steps, times = append(steps, absent), append(times, at)
		}
		steps, times = append(steps, step), append(times, data.times[0][t])
	}
	filled := dataset{values: [][][]any{steps}, times: [][]float64{times}, text: new(json.RawMessage)}
	if got, want := s.logLikelihood(s.truth, data), s.logLikelihood(s.truth, filled); !near(got, want, rounding) {
		s.Errorf("the rows score %v, and with missing ones between them %v", got, want)
	}
}

// fixedInputsActAsConstantOnes compares a model on constant inputs with the result of hmm_at.
func fixedInputsActAsConstantOnes(s *scenario) {
	values := keyed(s.inputs, func(int) any { return s.NormFloat64() })
	constant, bare := s.data.opening(), s.data.opening()
	constant.values, bare.values = [][][]any{nil}, [][][]any{nil}
	for _, step := range s.data.opening().values[0] {
		step = slices.Clip(step[:len(s.channels)])
		bare.values[0] = append(bare.values[0], step)
		for _, input := range s.inputs {
			step = append(step, values[input])
		}
		constant.values[0] = append(constant.values[0], step)
	}
	fixed := s.mustDocument(`SELECT hmm_at(%s, %s)`, s.truth, values)
	if got, want := s.logLikelihood(fixed, bare), s.logLikelihood(s.truth, constant); !near(got, want, rounding) {
		s.Errorf("at %v, the rows score %v without their inputs, and %v with them", values, got, want)
	}
}
