package hmm

import (
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/fault"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// ErrSingleSteps is returned by a fit without labels in which no sequence has a second step.
var ErrSingleSteps = fault.ErrSingleSteps

// A ParamError reports an invalid model parameter, by its Part, its State and the Problem. See [fault.Param].
type ParamError = fault.Param

// A ValueError reports an observation that a model cannot take, by its Position, its Value and the Problem.
// See [fault.Value].
type ValueError = fault.Value

// An ImpossibleError reports a sequence of probability 0 from some Position on, where a result needs more.
// See [fault.Impossible].
type ImpossibleError = fault.Impossible

// A SequenceError says which Sequence of several caused the error Err, which it wraps. See [fault.Sequence].
type SequenceError = fault.Sequence

// A MemoryError reports work that was refused, before allocating, because its Need is over the Limit.
// See [work.MemoryError].
type MemoryError = work.MemoryError

// CheckMemory returns a [*MemoryError] if need exceeds limit, where 0 means none.
// The need is a float so that products of sizes cannot overflow.
func CheckMemory(need float64, limit int64) error { return work.CheckMemory(need, limit) }
