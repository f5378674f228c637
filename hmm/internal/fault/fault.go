// Package fault holds the errors that package hmm returns.
package fault

import (
	"errors"
	"fmt"
	"math"
)

// ErrSingleSteps refuses a fit that has no transitions to learn from.
var ErrSingleSteps = errors.New("no sequence has two consecutive steps, so there are no transitions to learn")

// Param is an invalid parameter.
type Param struct {
	Part    string // "start", "transition", "variance"...
	State   int    // -1 if the fault is not in one state
	Problem string
}

func (e *Param) Error() string {
	if e.State < 0 {
		return e.Part + " " + e.Problem
	}
	return fmt.Sprintf("%s of state %d %s", e.Part, e.State, e.Problem)
}

// BadParam returns a [*Param]. The state is -1 if the fault is not in one.
func BadParam(part string, state int, format string, args ...any) error {
	return &Param{part, state, fmt.Sprintf(format, args...)}
}

// WrongLength returns a [*Param] for a list of the wrong length.
func WrongLength(part string, state, has, needs int) error {
	return BadParam(part, state, "has %d values where %d are needed", has, needs)
}

// Value is an observation that a model cannot take.
type Value struct {
	Position int
	Value    float64
	Problem  string
}

func (e *Value) Error() string {
	if math.IsNaN(e.Value) {
		return fmt.Sprintf("the value at position %d %s", e.Position, e.Problem)
	}
	return fmt.Sprintf("value %v at position %d %s", e.Value, e.Position, e.Problem)
}

// Impossible is a sequence of probability 0.
type Impossible struct {
	Position int // the first step that no path reaches; the length if no path can stop
}

func (e *Impossible) Error() string {
	return fmt.Sprintf("the model gives probability 0 from position %d on", e.Position)
}

// IsImpossible reports whether err is, or wraps, an [*Impossible].
func IsImpossible(err error) bool {
	_, ok := errors.AsType[*Impossible](err)
	return ok
}

// Sequence says which of several sequences caused an error.
type Sequence struct {
	Sequence int
	Err      error
}

func (e *Sequence) Error() string { return fmt.Sprintf("sequence %d: %v", e.Sequence, e.Err) }

func (e *Sequence) Unwrap() error { return e.Err }

// IsParam reports whether err is a [*Param].
func IsParam(err error) bool {
	_, ok := errors.AsType[*Param](err)
	return ok
}
