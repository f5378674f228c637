package hmm

import "fmt"

// Limits, set well above real use.
const (
	MaxStates     = 4096
	MaxChannels   = 256
	MaxComponents = 256
	MaxPaths      = 10_000
	MaxRestarts   = 10_000
)

// A ParamError reports an invalid model parameter.
type ParamError struct {
	Part    string // "start", "transition", "variance"...
	State   int    // -1 if the fault is not in one state
	Problem string
}

func (e *ParamError) Error() string {
	if e.State < 0 {
		return e.Part + " " + e.Problem
	}
	return fmt.Sprintf("%s of state %d %s", e.Part, e.State, e.Problem)
}

func badParam(part string, state int, format string, args ...any) error {
	return &ParamError{part, state, fmt.Sprintf(format, args...)}
}

// A ValueError reports an observation that a model cannot take.
type ValueError struct {
	Position int
	Value    float64
	Problem  string
}

func (e *ValueError) Error() string {
	return fmt.Sprintf("value %v at position %d %s", e.Value, e.Position, e.Problem)
}

// An ImpossibleError reports a sequence of probability 0 where a result needs more.
type ImpossibleError struct {
	Position int // the first step that no path reaches; the length if no path can stop
}

func (e *ImpossibleError) Error() string {
	return fmt.Sprintf("the model gives probability 0 from position %d on", e.Position)
}

// A SequenceError says which of several sequences caused an error.
type SequenceError struct {
	Sequence int
	Err      error
}

func (e *SequenceError) Error() string { return fmt.Sprintf("sequence %d: %v", e.Sequence, e.Err) }

func (e *SequenceError) Unwrap() error { return e.Err }

// A MemoryError reports work that was refused, before allocating, for its size.
type MemoryError struct {
	Need, Limit int64 // bytes
}

func (e *MemoryError) Error() string {
	return fmt.Sprintf("this needs about %d bytes, over the memory limit of %d", e.Need, e.Limit)
}

// CheckMemory returns a [*MemoryError] if need exceeds limit, where 0 means none.
// The need is a float so that products of sizes cannot overflow.
func CheckMemory(need float64, limit int64) error {
	if limit > 0 && need > float64(limit) {
		return &MemoryError{Need: int64(min(need, 1<<62)), Limit: limit}
	}
	return nil
}
