// Package sequence reads observations, as JSON or as rows, into the form that package hmm takes.
package sequence

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/jsontext"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
)

// A Layout says what a model expects at each step.
type Layout struct {
	Owner    string // the model, as messages call it
	Names    *Names // of the channels; 0, 1, 2... if they have none
	Channels []Channel
	Inputs   *Names // nil if there are none
	Ends     *Names // likewise
	Clock    *Clock // nil unless time is real

	step   *Layout
	listed bool // whether it is written as an array although it has names
}

// A Channel is one part of a step.
type Channel struct {
	Family  hmm.Family
	Input   bool   // whether it stands for an input, which is read as a Gaussian channel is
	Symbols *Names // categorical only, as are the rest
	Unknown bool   // whether other symbols are allowed
	Spelled bool   // whether the model needs their text
}

// Simple reports whether a step is a bare value: there is one channel, with no name.
func (l *Layout) Simple() bool { return len(l.Channels) == 1 && l.Names.Numbered() }

// Step returns the layout of a whole step, in which the inputs follow the channels as if they were some.
func (l *Layout) Step() *Layout {
	if l.Inputs == nil {
		return l
	}
	if l.step == nil {
		l.step = &Layout{
			Owner: l.Owner, Names: NewNames(slices.Concat(l.Names.List, l.Inputs.List)...),
			Channels: slices.Concat(l.Channels, l.OfInputs().Channels), Ends: l.Ends, listed: l.Names.Numbered(),
		}
	}
	return l.step
}

// SetFamilies changes those of the channels, which must be read alike.
func (l *Layout) SetFamilies(families []hmm.Family) {
	for c, family := range families {
		l.Channels[c].Family = family
	}
	l.step = nil
}

// SetSymbols changes the alphabet of a channel.
func (l *Layout) SetSymbols(channel int, symbols *Names) {
	l.Channels[channel].Symbols, l.step = symbols, nil
}

// CheckInputs returns an error if an input has the name of a channel.
func (l *Layout) CheckInputs() error {
	if l.Step().Names.Len() < l.Names.Len()+l.Inputs.Len() {
		return fmt.Errorf("the inputs (%s) and the channels (%s) have a name in common; rename one", l.Inputs, l.Names)
	}
	return nil
}

// OfInputs returns the layout of steps that hold the inputs alone. Without any, it has one channel to leave empty.
func (l *Layout) OfInputs() *Layout {
	names := cmp.Or(l.Inputs, Numbered(1))
	return &Layout{Owner: l.Owner + " as inputs", Names: names, Clock: l.Clock,
		Channels: slices.Repeat([]Channel{{Family: readingsFamily(), Input: true}}, names.Len())}
}

// Span returns how many channels the emission has that begins at one. If they
// are independent, only neighbours that cannot do without each other go together.
func Span(families []hmm.Family, first int, independent bool) (span int) {
	if family := families[first].Describe(); !family.Joint || independent && family.Covaries {
		return 1
	}
	for first+span < len(families) && families[first+span] == families[first] {
		span++
	}
	return span
}

// MayNest reports whether text such as [1] in a row can only mean channels, and not a symbol.
func (l *Layout) MayNest() bool { return l.Channels[0].Symbols == nil || !l.Step().Simple() }

// AppendStep appends step t of a sequence as JSON.
func (l *Layout) AppendStep(w *jsontext.Writer, seq hmm.Sequence, t int) {
	l.appendStep(w, seq, t, true)
}

// AppendReals is AppendStep for numbers that need not be whole, whatever the family.
func (l *Layout) AppendReals(w *jsontext.Writer, seq hmm.Sequence, t int) {
	l.appendStep(w, seq, t, false)
}

func (l *Layout) appendStep(w *jsontext.Writer, seq hmm.Sequence, t int, observed bool) {
	l.WriteChannels(w, func(c int) {
		switch symbols := l.Channels[c].Symbols; {
		case c == 0 && seq.EndAt(t) != hmm.Missing:
			w.Raw(l.Ends.JSON(seq.EndAt(t)))
		case symbols != nil && seq[c].Symbols[t] == hmm.Missing:
			w.Raw("null")
		case symbols != nil:
			w.Raw(symbols.JSON(int(seq[c].Symbols[t])))
		case observed && !math.IsNaN(seq[c].Values[t]) && l.Channels[c].Family.Describe().Whole:
			w.Plain(seq[c].Values[t])
		default:
			w.Real(seq[c].Values[t])
		}
	})
}

// WriteChannels has write produce a value for each channel: bare, in an array, or in an object by name.
func (l *Layout) WriteChannels(w *jsontext.Writer, write func(channel int)) {
	if l.Simple() {
		write(0)
	} else if l.listed {
		w.Open('[')
		for c := range l.Channels {
			write(c)
		}
		w.Close(']')
	} else {
		l.Names.WriteEach(w, write)
	}
}
