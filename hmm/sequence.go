package hmm

import "github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"

// Missing is the symbol, or label, of a step at which nothing was observed.
// In a numeric channel NaN plays this part.
const Missing = emit.Missing

// A Channel is one series of observations: Symbols for a categorical emission,
// Values for the others.
type Channel struct {
	// Symbols index an alphabet of some size k. Any symbol from k up is unknown;
	// a model with a [Spelling] reads symbol k+i as the word Unseen[i].
	Symbols []int32
	Unseen  []string
	Values  []float64
	// Earlier may hold the values before Values, for the lags of an autoregression.
	Earlier []float64
}

// A Sequence has one Channel for each channel of the model and then for each input, all of one length.
// In real time it ends with the gaps; see [Dynamics].
type Sequence []Channel

// Symbols returns a sequence of one categorical channel.
func Symbols(symbols ...int32) Sequence { return Sequence{{Symbols: symbols}} }

// Values returns a sequence of one numeric channel.
func Values(values ...float64) Sequence { return Sequence{{Values: values}} }

// Len returns the number of steps.
func (s Sequence) Len() int { return s.internal().Len() }

func (s Sequence) internal() emit.Sequence { return view[emit.Channel](s) }
