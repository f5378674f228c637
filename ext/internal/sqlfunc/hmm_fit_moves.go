package sqlfunc

import (
	"errors"
	"fmt"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/jsontext"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sequence"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
)

// nameStates settles the names of the states of a fit without labels or a starting model. It returns nil if they are
// to be numbered. Observed states are also the alphabet, in their own order.
func (f *fit) nameStates(layout *sequence.Layout) (*sequence.Names, error) {
	seen := layout.Channels[0].Symbols
	if !f.options.Observed || seen == nil {
		return f.options.NameStates(nil)
	}
	states, err := f.options.NameStates(seen)
	if err == nil {
		symbols := sequence.NewNames(states.List[:states.Len()-f.options.Ends]...)
		layout.SetSymbols(0, symbols)
		f.options.Shapes[0].Symbols = symbols.Len()
	}
	return states, err
}

// explainMove rewords the error of a sequence whose known states or end break the allowed moves or start.
func (f *fit) explainMove(
	err error, sequences []hmm.Sequence, labels [][]int32, rows []*sequence.Rows, states *sequence.Names,
) error {
	failure, _ := errors.AsType[*hmm.SequenceError](err)
	impossible, _ := errors.AsType[*hmm.ImpossibleError](err)
	if failure == nil || impossible == nil || f.start != nil {
		return err
	}
	known, at := sequences[failure.Sequence][0].Symbols, impossible.Position
	place := func(name string, position int) string {
		where := fmt.Sprintf("%s at position %d", jsontext.Excerpt(name), position)
		if own := rows[failure.Sequence]; own != nil {
			where += fmt.Sprintf(" (t = %s)", asJSON(own.At(own.Row(position), timeColumn)))
		}
		return where
	}
	if !f.labeled && !f.options.Observed {
		if end := sequences[failure.Sequence].EndAt(at); end != hmm.Missing && f.options.HasZeros() {
			failure.Err = errEndOutOfReach(place(f.options.EndNames.List[end], at), at)
		}
		return err
	}
	if f.labeled {
		known = labels[failure.Sequence]
	}
	if seq := sequences[failure.Sequence]; at < len(known) && seq.EndAt(at) != hmm.Missing {
		known = append(known[:at:at], int32(states.Len()-f.options.Ends+seq.EndAt(at)))
	}
	if at >= len(known) || known[at] == hmm.Missing {
		return err
	}
	describe := func(position int) string { return place(states.List[known[position]], position) }
	before := at - 1
	for before >= 0 && known[before] == hmm.Missing {
		before--
	}
	if before < 0 {
		failure.Err = fmt.Errorf("its first known state is %s, but every sequence is to begin in %s; "+
			"correct the row, list the states in their order in the option states, or leave out the option start",
			describe(at), jsontext.Excerpt(states.List[0]))
	} else {
		failure.Err = fmt.Errorf("the state goes from %s to %s, which no chain of allowed moves can do in that gap; "+
			"correct the rows, allow the move, or give the states (%s) another order in the option states",
			describe(before), describe(at), states)
	}
	return failure
}

func errEndOutOfReach(end string, position int) error {
	if position == 0 {
		return fmt.Errorf("it begins with the end %s, but every sequence is to begin in the first state; "+
			"leave out the sequence, or the option start", end)
	}
	return fmt.Errorf("no chain of allowed moves leads to the end %s in time; correct the rows, "+
		"or allow more moves into that end", end)
}
