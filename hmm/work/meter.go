// Package work keeps long computations interruptible and within their memory, and shares them
// between threads. Package hmm and the SQL functions both use it; other programs need not.
package work

import (
	"iter"
	"slices"
	"sync/atomic"
)

// A Meter counts work, and calls Interrupt after about a millisecond's worth. Every loop whose
// length a user controls reports to one. The zero value never interrupts and has no limit.
type Meter struct {
	// Interrupt, if not nil, ends the work by returning an error.
	Interrupt func() error
	// MemoryLimit, if not 0, is the most bytes that a call may allocate.
	MemoryLimit int64
	// Allowance, if not 0, is the most of those that it may spend on a quicker way where there is a leaner one.
	Allowance int64

	spent int
}

// Work is counted in operations of the vector kernels.
const (
	// PollEvery is the number of operations between calls of Interrupt.
	PollEvery = 1 << 21

	numberCost = 10 // of a number that plain Go handles
	valueCost  = 64 // of a value that is parsed or written, at up to about 100 ns

	// BytesPerValue is about how much text can be copied or passed over in the time of one value.
	BytesPerValue = 64
)

// Most numerical loops cannot otherwise fail, so an interrupt unwinds them as a panic of this type.
type interruption struct{ cause error }

// Catch turns an interrupt of [Meter.Add] back into an error. It must be deferred.
func Catch(err *error) { Caught(recover(), err) }

// Caught is [Catch] for a deferred function that calls recover itself.
func Caught(panicked any, err *error) {
	switch panicked := panicked.(type) {
	case nil:
	case interruption:
		*err = panicked.cause
	default:
		panic(panicked)
	}
}

// Add counts operations. An interrupt unwinds the stack up to [Catch].
func (m *Meter) Add(operations int) {
	m.spent += operations
	if m.spent >= PollEvery {
		m.unwindIfInterrupted()
	}
}

func (m *Meter) unwindIfInterrupted() {
	if err := m.Poll(); err != nil {
		panic(interruption{err})
	}
}

// AddNumbers is [Meter.Add] for numbers that plain Go takes one by one.
func (m *Meter) AddNumbers(count int) { m.Add(numberCost * count) }

// AddValues counts values that are parsed or written, and returns an interrupt as an error. m may be nil.
func (m *Meter) AddValues(count int) error {
	if m == nil {
		return nil
	}
	m.spent += valueCost * count
	if m.spent < PollEvery {
		return nil
	}
	return m.Poll()
}

// Poll calls Interrupt now. m may be nil.
func (m *Meter) Poll() error {
	if m == nil {
		return nil
	}
	m.spent = 0
	if m.Interrupt == nil {
		return nil
	}
	return m.Interrupt()
}

// Rows ranges over a matrix and counts its numbers.
func (m *Meter) Rows(matrix [][]float64) iter.Seq2[int, []float64] {
	return func(yield func(int, []float64) bool) {
		for i, row := range matrix {
			m.AddNumbers(len(row))
			if !yield(i, row) {
				return
			}
		}
	}
}

// MapRows returns f of each row of a matrix, and counts their numbers. A nil matrix stays nil.
func (m *Meter) MapRows(matrix [][]float64, f func([]float64) []float64) [][]float64 {
	if matrix == nil {
		return nil
	}
	mapped := make([][]float64, len(matrix))
	for i, row := range m.Rows(matrix) {
		mapped[i] = f(row)
	}
	return mapped
}

// Sort is slices.SortFunc. After an interrupt the order is undefined.
func Sort[T any](m *Meter, items []T, compare func(a, b T) int) (err error) {
	slices.SortFunc(items, func(a, b T) int {
		if err == nil {
			err = m.AddValues(1)
		}
		if err != nil {
			return 0 // ends the sort quickly
		}
		return compare(a, b)
	})
	return err
}

// A Lazy is a table that is built on first use. Goroutines that come at the same
// time each build it, since one that waited could not be interrupted.
type Lazy[T any] struct {
	// Build must be set before the first Get.
	Build func(*Meter) T
	built atomic.Pointer[T]
}

// Get returns the table.
func (l *Lazy[T]) Get(m *Meter) T {
	built := l.built.Load()
	if built == nil {
		built = l.build(m)
	}
	return *built
}

func (l *Lazy[T]) build(m *Meter) *T {
	l.built.CompareAndSwap(nil, new(l.Build(m)))
	return l.built.Load()
}
