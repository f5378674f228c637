package emit

import "github.com/sqlite-hmm/sqlite-hmm/hmm/work"

// Showing returns the emission of states that each show one symbol of an alphabet, and nothing else.
func Showing(m *work.Meter, symbols int, shown []int) Params {
	c := Categorical{Prob: m.Matrix(len(shown), symbols)}
	for state, symbol := range shown {
		c.Prob[state][min(symbol, symbols-1)] = 1 // an end shows none, and its row is not read
	}
	return c
}
