package hmm

import "github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"

// Missing is the symbol, or label, of a step at which nothing was observed.
// In a numeric channel NaN plays this part.
const Missing = emit.Missing

// A Channel is one series of observations: Symbols for a categorical emission, Values for the others.
// [emit.Channel] has its fields.
type Channel = emit.Channel

// A Sequence has one Channel for each channel of the model and then for each input, all of one length, which its
// method Len returns. In real time it ends with the gaps; see [Dynamics].
//
// Its method WithLabels adds states that are known, with [Missing] for the others. Every algorithm takes a label as one
// more observation of its step: paths and posteriors obey it, and a likelihood is that of values and labels together.
// What forecasts or judges a step, which is its Predicted state, its Surprise, its expected value, its residual and its
// p-value, sees only the earlier labels. The labels go with the first Channel, so add them after picking channels.
type Sequence = emit.Sequence

// Symbols returns a sequence of one categorical channel.
func Symbols(symbols ...int32) Sequence { return Sequence{{Symbols: symbols}} }

// Values returns a sequence of one numeric channel.
func Values(values ...float64) Sequence { return Sequence{{Values: values}} }
