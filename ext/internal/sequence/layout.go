// Package sequence reads observations, as JSON or as rows, into the form that package hmm takes.
package sequence

import (
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/jsontext"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
)

// A Layout says what a model expects at each step.
type Layout struct {
	Owner    string // the model, as messages call it
	Names    *Names // of the channels; 0, 1, 2... if they have none
	Channels []Channel
}

// A Channel is one part of a step.
type Channel struct {
	Family  hmm.Family
	Symbols *Names // categorical only, as are the rest
	Unknown bool   // whether other symbols are allowed
	Spelled bool   // whether the model needs their text
}

// Simple reports whether a step is a bare value: there is one channel, with no name.
func (l *Layout) Simple() bool { return len(l.Channels) == 1 && l.Names.Numbered() }

// MayNest reports whether text such as [1] in a row can only mean channels, and not a symbol.
func (l *Layout) MayNest() bool { return l.Channels[0].Symbols == nil || !l.Simple() }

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
		case symbols != nil && seq[c].Symbols[t] == hmm.Missing:
			w.Raw("null")
		case symbols != nil:
			w.Raw(symbols.JSON(int(seq[c].Symbols[t])))
		case observed && l.Channels[c].Family.Describe().Whole:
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
	} else {
		l.Names.WriteEach(w, write)
	}
}
