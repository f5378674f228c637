package hmm

import (
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
)

// Categorical emits one symbol of an alphabet. [emit.Categorical] has its fields: Prob, which is [state][symbol],
// and the optional Unknown, Spelling and Backoff. With On and Coef it is a multinomial logit in some inputs.
type Categorical emit.Categorical

// Spelling lets a [Categorical] emission judge a rare or unknown word by the rare words that resemble it.
// [emit.Spelling] has its fields, Words and Tokens, and its method.
type Spelling = emit.Spelling

// Shape implements [Emission].
func (c Categorical) Shape() Shape {
	shape := Shape{Family: CategoricalFamily, Channels: 1, Unknown: c.Unknown != nil, On: c.On}
	if len(c.Prob) > 0 {
		shape.Symbols = len(c.Prob[0])
	}
	if c.Spelling != nil {
		shape.Words = c.Spelling.Words
	}
	return shape
}

func (c Categorical) internal() emit.Params { return emit.Categorical(c) }

var categoricalFamily = family{
	Description: Description{Name: "categorical", TakesInputs: true},
	like: func(s Shape) emit.Params {
		return emit.Categorical{Prob: [][]float64{vec.Uniform(s.Symbols)}, On: s.On}.Flat(1)
	},
	export: func(p emit.Params) Emission {
		if c, ok := p.(emit.Categorical); ok {
			return Categorical(c)
		}
		return nil
	},
}
