package sqlfunc

import (
	"fmt"
	"math"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/bridge"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/headroom"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sequence"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
)

const (
	maxThreads       = 1024
	leastMemoryLimit = 1 << 16

	usualMemoryLimit = 2 << 30
	// peakPerLimit is how many times the limit a statement may take in all. The limit holds for its data, its model
	// and its working space each in turn, buffers grow by doubling, and Go's garbage may take as much again.
	// Decodings just under the limit were measured at up to 3.6 times.
	peakPerLimit = 6
	// leastDefaultLimit lets small jobs run in a process that seems to have no room at all.
	leastDefaultLimit = 4 << 20
)

// defaultMemoryLimit is low enough for a statement to be refused before the system ends the process.
func defaultMemoryLimit() int64 {
	return max(leastDefaultLimit, min(usualMemoryLimit, headroom.Bytes()/peakPerLimit))
}

// config returns a setting, after changing it if a value is given.
func (s *session) config(call *bridge.Call) (_ sqlite.Value, err error) {
	args := call.Args()
	threads, limit := int64(s.threads), s.space.MemoryLimit
	setting, low, high := &threads, int64(1), int64(maxThreads)
	switch args[0].String() {
	case "threads":
	case "memory_limit":
		setting, low, high = &limit, leastMemoryLimit, math.MaxInt64
	default:
		return sqlite.NullValue, fmt.Errorf("setting %s is unknown (the known ones: threads, memory_limit)",
			sequence.Shown(args[0]))
	}
	if len(args) > 1 {
		if *setting, err = wholeNumber(args[1], args[0].String(), low, high); err != nil {
			return sqlite.NullValue, err
		}
	}
	s.threads = int(threads)
	s.setMemoryLimit(limit)
	return sqlite.IntValue(*setting), nil
}
