package document

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/jsontext"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sequence"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
)

// A categorical emission has its slopes beside its probabilities, as "coef": {symbol: {input: c}}.

var errCoefSymbol = errors.New(`a channel that regresses on inputs cannot have the symbol "coef", ` +
	"which is the key of its slopes; rename that symbol")

// splitSlopes returns each state's emission without its slopes, and those. A number under that key is a probability.
func splitSlopes(rows []value) (probs, slopes []value) {
	probs, slopes = slices.Clone(rows), make([]value, len(rows))
	for i, row := range rows {
		if row.Kind() != jsontext.Object || !bytes.Contains(row, []byte(hmm.CoefParameter)) {
			continue
		}
		var kept [][]byte
		for key, member := range row.Items() {
			if key.Text() == hmm.CoefParameter && member.Kind() >= jsontext.Array && slopes[i] == nil {
				slopes[i] = member
			} else {
				kept = append(kept, slices.Concat(key, []byte(":"), member))
			}
		}
		probs[i] = slices.Concat([]byte("{"), bytes.Join(kept, []byte(",")), []byte("}"))
	}
	return probs, slopes
}

// A SymbolSlope names that of a state's symbol on an input.
type SymbolSlope struct{ State, Symbol, Input int }

func (p *parser) symbolSlopes(rows []value, symbols axis) (map[SymbolSlope]float64, error) {
	slopes := map[SymbolSlope]float64{}
	for state, row := range rows {
		if row == nil {
			continue
		}
		what := p.of(hmm.CoefParameter, state)
		err := symbols.each(row, what, func(symbol int, own value) error {
			return p.eachInput(own, what, func(input int, item value) (err error) {
				slopes[SymbolSlope{state, symbol, input}], err = number(item, what)
				return err
			})
		})
		if err != nil {
			return nil, err
		}
	}
	return slopes, nil
}

// WithSlopes returns a categorical emission with some slopes, and 0 for the others on the same inputs.
func WithSlopes(
	c hmm.Categorical, slopes map[SymbolSlope]float64, symbols *sequence.Names, budget *Budget,
) (hmm.Categorical, error) {
	if len(slopes) == 0 {
		return c, nil
	}
	for slope := range maps.Keys(slopes) {
		c.On = append(c.On, slope.Input)
	}
	slices.Sort(c.On)
	c.On = slices.Compact(c.On)
	if err := cmp.Or(checkRegressing(symbols), budget.Spend(len(c.Prob), c.Shape())); err != nil {
		return c, err
	}
	for range c.Prob {
		c.Coef = append(c.Coef, Matrix(symbols.Len(), len(c.On)))
	}
	for slope, x := range slopes {
		c.Coef[slope.State][slope.Symbol][slices.Index(c.On, slope.Input)] = x
	}
	return c, nil
}

// checkRegressing returns an error for an alphabet that cannot regress on inputs.
func checkRegressing(symbols *sequence.Names) error {
	if symbols.Len() > hmm.MaxRegressingSymbols {
		return fmt.Errorf("a channel with %d symbols cannot regress on inputs, since the limit is %d; merge the rare ones, "+
			`or give it a numeric "family"`, symbols.Len(), hmm.MaxRegressingSymbols)
	}
	if _, clashes := symbols.Find([]byte(hmm.CoefParameter)); clashes {
		return errCoefSymbol
	}
	return nil
}

func (w *writer) categorical(e hmm.Categorical, state int, symbols *sequence.Names) {
	symbols.WriteReals(&w.Writer, e.Prob[state], false)
	if e.Coef == nil {
		return
	}
	w.Bytes = w.Bytes[:len(w.Bytes)-1] // the object goes on
	w.Key(hmm.CoefParameter).Open('{')
	for symbol, slopes := range e.Coef[state] {
		w.Key(symbols.List[symbol]).Open('{')
		for j, slope := range slopes {
			w.Key(w.Layout.Inputs.List[e.On[j]]).Real(slope)
		}
		w.Close('}')
	}
	w.Close('}')
	w.Close('}')
}
