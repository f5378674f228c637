//go:build !amd64 || purego

package kernel

// Peak measures nothing without the kernels of amd64.
func Peak(bool, int) (entries int) { return 0 }

func laneRoutinesFor(Level, int) *laneRoutines { return nil }

func flatFor(Level) *Flat { return &portableFlat }

func varyingFor(Level, int) *varyingRoutines { return nil }
