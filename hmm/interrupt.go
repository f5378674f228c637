package hmm

import (
	"iter"
	"slices"
	"sync/atomic"
	"unsafe"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/kernel"
)

// Every loop that can run long reports its work to a workspace, which now and
// then calls Interrupt. Most of those loops cannot otherwise fail, so an
// interruption unwinds them as a panic, and each exported function that takes a
// workspace turns that back into an error.
type interruption struct{ cause error }

// catchInterruption must be deferred.
func catchInterruption(err *error) {
	switch panicked := recover().(type) {
	case nil:
	case interruption:
		*err = panicked.cause
	default:
		panic(panicked)
	}
}

// pollEvery is the number of operations between calls of Interrupt.
const pollEvery = 1 << 21

// spend accounts for operations of the vector kernels.
func (w *Workspace) spend(work int) {
	if w.spent += work; w.spent >= pollEvery {
		w.poll()
	}
}

// handle accounts for numbers that plain Go takes one by one.
func (w *Workspace) handle(numbers int) { w.spend(10 * numbers) }

func (w *Workspace) poll() {
	if w.spent = 0; w.Interrupt != nil {
		if err := w.Interrupt(); err != nil {
			panic(interruption{err})
		}
	}
}

// rows ranges over a matrix and accounts for its numbers.
func (w *Workspace) rows(matrix [][]float64) iter.Seq2[int, []float64] {
	return func(yield func(int, []float64) bool) {
		for i, row := range matrix {
			if w.handle(len(row)); !yield(i, row) {
				return
			}
		}
	}
}

// mapRows is [mapped] for the rows of a matrix.
func (w *Workspace) mapRows(matrix [][]float64, f func([]float64) []float64) [][]float64 {
	return mapped(matrix, func(row []float64) []float64 {
		w.handle(len(row))
		return f(row)
	})
}

// zeros is [kernel.Floats] for a table that may be large. Fresh memory is slow at its first touch.
func (w *Workspace) zeros(n int) []float64 {
	table := kernel.Uncleared(n)
	for part := range slices.Chunk(table[:cap(table)], 1<<12) {
		clear(part)
		w.handle(len(part))
	}
	return table
}

// zerosOf is [Workspace.zeros] for any of the types that hold no pointers.
func zerosOf[T int32 | float64 | Estimate | Cell](w *Workspace, n int) []T {
	floats := w.zeros(n*int(unsafe.Sizeof(*new(T)))/8 + 1)
	return unsafe.Slice((*T)(unsafe.Pointer(&floats[0])), n)
}

// withRoom likewise returns a copy of items with a capacity of n.
func withRoom[T int32 | float64](w *Workspace, items []T, n int) []T {
	moved := zerosOf[T](w, n)[:0]
	for part := range slices.Chunk(items, 1<<12) {
		moved = append(moved, part...)
		w.handle(len(part))
	}
	return moved
}

// matrix is likewise the function [matrix].
func (w *Workspace) matrix(rows, columns int) [][]float64 {
	return rowsOf(w.zeros(rows*columns), rows, columns)
}

// A lazy is a table that is built on first use. Goroutines that come at the
// same time each build it, since one that waited could not be interrupted.
type lazy[T any] func(*Workspace) T

func lazily[T any](build func(*Workspace) T) lazy[T] {
	var built atomic.Pointer[T]
	return func(w *Workspace) T {
		if built.Load() == nil {
			built.CompareAndSwap(nil, new(build(w)))
		}
		return *built.Load()
	}
}
