//go:build !amd64 || purego

package kernel

// Best returns the fastest level that this processor runs.
func Best() Level { return Portable }

func routinesFor(Level, int) *routines { return &portable }
