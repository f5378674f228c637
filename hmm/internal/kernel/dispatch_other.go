//go:build !amd64 || purego

package kernel

// Best returns the fastest level that this processor runs.
func Best() Level { return Portable }

func routinesFor(Level, int) *routines { return &portable }

// Peak measures nothing without vector kernels.
func Peak(bool, int) (entries int) { return 0 }

func laneRoutinesFor(Level, int) *laneRoutines { return nil }

var vectorLog func(dst, src []float64)
