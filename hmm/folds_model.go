package hmm

import (
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/train"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
)

// A foldModel is a fit to all but one fold. It knows only the symbols and the labels that occur there.
type foldModel struct {
	*Model
	alphabets []numbering // for each channel; empty where it keeps its numbers
	states    numbering
}

// A numbering puts the symbols that some data have before the others, and keeps the order within each part.
type numbering struct {
	numbers, originals []int32 // each is the other's inverse
	known              int
	words              []string // by the new numbers, if rare words are modelled
}

func newNumbering(size int, isKnown func(symbol int) bool) (n numbering) {
	var others []int32
	for symbol := range size {
		if isKnown(symbol) {
			n.originals = append(n.originals, int32(symbol))
		} else {
			others = append(others, int32(symbol))
		}
	}
	n.known, n.originals, n.numbers = len(n.originals), append(n.originals, others...), make([]int32, size)
	for number, symbol := range n.originals {
		n.numbers[symbol] = int32(number)
	}
	return n
}

// renumbered passes over what the numbering does not cover.
func renumbered(symbol int32, numbers []int32) int32 {
	if symbol == Missing || int(symbol) >= len(numbers) {
		return symbol
	}
	return numbers[symbol]
}

func (n numbering) apply(symbols []int32) []int32 {
	return vec.Map(symbols, func(symbol int32) int32 { return renumbered(symbol, n.numbers) })
}

// occurring tells which of so many symbols some lists have.
func occurring(size int, lists [][]int32) []bool {
	occurs := make([]bool, size)
	for _, symbols := range lists {
		for _, symbol := range symbols {
			if symbol != Missing {
				occurs[symbol] = true
			}
		}
	}
	return occurs
}

// read returns a sequence in the model's own alphabets.
func (m *foldModel) read(seq Sequence) Sequence {
	seq = slices.Clone(seq)
	for c, n := range m.alphabets {
		if n.numbers != nil {
			seq[c].Symbols, seq[c].Unseen = n.apply(seq[c].Symbols), n.words[min(n.known, len(n.words)):]
		}
	}
	return seq
}

// fitWithout is the whole fit that the options ask for, on the data outside a fold.
func (v *validation) fitWithout(f *fold, o Options) (*foldModel, error) {
	data, _ := trainingSet{sequences: train.Without(v.sequences, f.outliers), labels: v.labels}.without(f, &o)
	o.KeepOutliers, o.StdErrors = true, false
	if o.MemoryLimit > 0 {
		o.MemoryLimit -= v.copyBytes
	}
	m := new(foldModel)
	if o.Init == nil && !o.Observed { // either of which says what the states and the symbols are
		m.narrowAlphabets(&data, &o)
		m.narrowStates(&data, v.labels, &o)
	}
	if err := o.checkStructure(len(data.sequences), data.labels != nil); err != nil {
		return nil, err
	}
	best, err := data.choose(&o)
	m.Model = best.model
	return m, err
}

// narrowAlphabets leaves out of the shapes the symbols that the data lack.
func (m *foldModel) narrowAlphabets(data *trainingSet, o *Options) {
	o.Shapes = slices.Clone(o.Shapes)
	for i := range o.Shapes {
		shape, channel := &o.Shapes[i], len(m.alphabets)
		m.alphabets = append(m.alphabets, make([]numbering, max(1, shape.Channels))...)
		if shape.Family != CategoricalFamily {
			continue
		}
		occurs := occurring(shape.Symbols, vec.Map(data.sequences, func(s Sequence) []int32 { return s[channel].Symbols }))
		n := newNumbering(shape.Symbols, func(symbol int) bool { return occurs[symbol] })
		shape.Symbols = max(1, n.known)
		if words := shape.Words; words != nil {
			n.words = vec.Map(n.originals, func(symbol int32) string { return words[symbol] })
			shape.Words = n.words[:shape.Symbols]
		}
		m.alphabets[channel] = n
	}
	data.sequences = vec.Map(data.sequences, m.read)
}

// narrowStates leaves out the states that only the fold's own labels name, unless fewer than two would remain
// or a structure gives each its place.
func (m *foldModel) narrowStates(data *trainingSet, all [][]int32, o *Options) {
	if all == nil || o.HasZeros() || o.Ends > 0 {
		return
	}
	here, anywhere := occurring(o.States, data.labels), occurring(o.States, all)
	if n := newNumbering(o.States, func(state int) bool { return here[state] || !anywhere[state] }); n.known > 1 {
		m.states, o.States, data.labels = n, n.known, vec.Map(data.labels, n.apply)
	}
}
