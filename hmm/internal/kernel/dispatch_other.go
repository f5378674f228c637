//go:build !(amd64 || arm64) || purego

package kernel

// Levels lists those that this processor runs.
var Levels = []Level{Portable}

func routinesFor(Level, int) *routines { return &portable }

var seriesTable [Portable + 1]seriesRoutines
