package hmm

import (
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/param"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
)

// Multinomial emits a count in each of two or more channels, taken as one draw of their total.
// The model says nothing of totals, so samples and forecasts are of a draw of one.
// Its one field, Probs, is [state][channel]. See [emit.Multinomial].
type Multinomial emit.Multinomial

// Shape implements [Emission].
func (m Multinomial) Shape() Shape {
	return Shape{Family: MultinomialFamily, Channels: m.internal().Shape().Channels}
}

func (m Multinomial) internal() emit.Params { return emit.Multinomial(m) }

var multinomialFamily = family{
	Description: Description{Name: "multinomial", Parameters: []string{param.Probs}, Whole: true, Joint: true},
	like: func(s Shape) emit.Params {
		return emit.Multinomial{Probs: [][]float64{vec.Uniform(max(1, s.Channels))}}
	},
	export: func(p emit.Params) Emission {
		if own, ok := p.(emit.Multinomial); ok {
			return Multinomial(own)
		}
		return nil
	},
	build: func(states, channels int, lookup Lookup) (_ Emission, err error) {
		m := Multinomial{vec.Matrix(states, channels)}
		for i, row := range m.Probs {
			for c := range row {
				if row[c], err = lookup.require(Parameter{Name: param.Probs, State: i, Channel: c}); err != nil {
					return nil, err
				}
			}
		}
		return m, nil
	},
}
