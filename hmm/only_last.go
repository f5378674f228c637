package hmm

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
)

// An OnlyLast is a Symbol of a Channel that is always the last of its sequence, more Times than chance would have it.
type OnlyLast struct{ Channel, Symbol, Times int }

// Problem returns that of the warning [WarnOnlyEnds], with some name for the symbol.
func (l OnlyLast) Problem(symbol string) string {
	remedy := "name it in the option ends"
	if l.Channel > 0 {
		remedy = "put it in the first channel on those rows, and " + remedy
	}
	return fmt.Sprintf("the symbol %s only ever ends a sequence, as it does %d times, but the model lets anything "+
		"follow it; if it is final, as a death is, %s", symbol, l.Times, remedy)
}

// reviewLastSymbols reports the first channel that has such a symbol, unless the model was told that it is final.
func (d trainingSet) reviewLastSymbols(f *fitted, o *Options) error {
	m := f.model
	for channel, shape := range byChannel(m.Shapes()) {
		if shape.Family != CategoricalFamily || m.given.Stop != nil || channel > 0 && m.given.Ends != nil {
			continue
		}
		found, example := onlyLast(d.sequences, channel, shape.Symbols)
		if found.Times == 0 {
			continue
		}
		if o.Moves != nil || o.Init != nil {
			space := Workspace{Interrupt: o.Interrupt}
			path, err := space.Viterbi(m, example)
			if err != nil {
				return err
			} else if len(path.States) > 0 && m.isNeverLeft(int(path.States[len(path.States)-1])) {
				continue
			}
		}
		f.report.OnlyLast = &found
		f.report.Warnings = append(f.report.Warnings,
			Warning{Code: WarnOnlyEnds, State: -1, Channel: channel, Problem: found.Problem(strconv.Itoa(found.Symbol))})
		break
	}
	return nil
}

func (m *Model) isNeverLeft(state int) bool {
	row := m.compiled.Step.Prob[state]
	return vec.Nonzeros(row[:state])+vec.Nonzeros(row[state+1:]) == 0
}

// onlyLast returns the commonest such symbol of a channel, and a sequence that has it. Times is 0 if there is none.
func onlyLast(sequences []Sequence, channel, symbols int) (found OnlyLast, example Sequence) {
	const byChance = 1e-3 // in so many fits
	last, earlier, examples := make([]int, symbols), make([]bool, symbols), make([]Sequence, symbols)
	var lasts, all float64
	for _, seq := range sequences {
		if seq.Len() == 0 {
			continue
		}
		isLast := seq.Lifetime() == seq.Len()
		for _, s := range slices.Backward(seq[channel].Symbols) {
			if s == Missing || int(s) >= symbols {
				continue
			}
			if all++; isLast {
				last[s], examples[s], lasts, isLast = last[s]+1, seq, lasts+1, false
			} else {
				earlier[s] = true
			}
		}
	}
	for s, count := range last {
		if !earlier[s] && count > found.Times && float64(symbols)*math.Pow(lasts/all, float64(count)) < byChance {
			found, example = OnlyLast{channel, s, count}, examples[s]
		}
	}
	return found, example
}
