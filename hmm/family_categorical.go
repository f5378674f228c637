package hmm

import (
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
)

// Categorical emits one symbol of an alphabet.
type Categorical struct {
	Prob [][]float64 // [state][symbol]

	// Unknown, if not nil, is each state's probability of a symbol outside the
	// alphabet; its row of Prob sums to 1 with it. Otherwise such a symbol is an error.
	Unknown []float64

	// Spelling, if not nil, scores rare and unknown words by how they are written. It needs Unknown.
	Spelling *Spelling

	// Backoff lets a state emit the symbols for which its Prob is 0, as it does unknown ones. It needs Unknown.
	// Without it, two channels could each rule out the states that the other allows.
	Backoff bool
}

// Spelling lets a [Categorical] emission judge a rare or unknown word by the
// rare words that resemble it. Its tables are derived from the emission itself.
//
// Where a word's probability in a state would be 0, it becomes
//
//	weight × P(state | spelling) / Tokens[state]
//
// as if the word had been seen a fraction of one time, but never more than the
// state's Unknown share. P(state | spelling) comes from the rare words of the
// same shape, then of ever longer suffixes, then from the word's lower-case
// form, each smoothed toward the one before. These probabilities rank words
// soundly, but do not sum to 1 over all conceivable words.
type Spelling struct {
	Words  []string  // the text of each symbol
	Tokens []float64 // how many words each state emitted in training
}

// Shape implements [Emission].
func (c Categorical) Shape() Shape {
	shape := Shape{Family: CategoricalFamily, Channels: 1, Unknown: c.Unknown != nil}
	if len(c.Prob) > 0 {
		shape.Symbols = len(c.Prob[0])
	}
	if c.Spelling != nil {
		shape.Words = c.Spelling.Words
	}
	return shape
}

func (c Categorical) internal() emit.Params {
	return emit.Categorical{Prob: c.Prob, Unknown: c.Unknown, Backoff: c.Backoff, Spelling: (*emit.Spelling)(c.Spelling)}
}

var categoricalFamily = family{
	Description: Description{Name: "categorical"},
	like:        func(s Shape) emit.Params { return emit.Categorical{Prob: [][]float64{vec.Uniform(s.Symbols)}} },
	export: func(p emit.Params) Emission {
		if c, ok := p.(emit.Categorical); ok {
			return Categorical{c.Prob, c.Unknown, (*Spelling)(c.Spelling), c.Backoff}
		}
		return nil
	},
}
