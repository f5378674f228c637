package hmm

import (
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/fault"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// ErrSingleSteps is returned by a fit without labels in which no sequence has a second step.
var ErrSingleSteps = fault.ErrSingleSteps

// A ParamError reports an invalid model parameter.
type ParamError struct {
	Part    string // "start", "transition", "variance"...
	State   int    // -1 if the fault is not in one state
	Problem string
}

func (e *ParamError) Error() string { return (*fault.Param)(e).Error() }

// A ValueError reports an observation that a model cannot take.
type ValueError struct {
	Position int
	Value    float64
	Problem  string
}

func (e *ValueError) Error() string { return (*fault.Value)(e).Error() }

// An ImpossibleError reports a sequence of probability 0 where a result needs more.
type ImpossibleError struct {
	Position int // the first step that no path reaches; the length if no path can stop
}

func (e *ImpossibleError) Error() string { return (*fault.Impossible)(e).Error() }

// A SequenceError says which of several sequences caused an error.
type SequenceError struct {
	Sequence int
	Err      error
}

func (e *SequenceError) Error() string { return (*fault.Sequence)(e).Error() }

func (e *SequenceError) Unwrap() error { return e.Err }

// A MemoryError reports work that was refused, before allocating, for its size.
type MemoryError struct {
	Need, Limit int64 // bytes
}

func (e *MemoryError) Error() string { return (*work.MemoryError)(e).Error() }

// CheckMemory returns a [*MemoryError] if need exceeds limit, where 0 means none.
// The need is a float so that products of sizes cannot overflow.
func CheckMemory(need float64, limit int64) error {
	if err := work.CheckMemory(need, limit); err != nil {
		return exported(err)
	}
	return nil
}

// finish must be deferred by each exported function that works. It turns an
// interrupt into an error, and gives every error this package's type.
func finish(err *error) {
	if panicked := recover(); panicked != nil {
		work.Caught(panicked, err)
	} else if *err != nil {
		*err = exported(*err)
	}
}

//nolint:errorlint // the internal packages wrap errors only in a fault.Sequence
func exported(err error) error {
	switch e := err.(type) {
	case *fault.Param:
		return (*ParamError)(e)
	case *fault.Value:
		return (*ValueError)(e)
	case *fault.Impossible:
		return (*ImpossibleError)(e)
	case *fault.Sequence:
		return &SequenceError{e.Sequence, exported(e.Err)}
	case *work.MemoryError:
		return (*MemoryError)(e)
	}
	return err
}
