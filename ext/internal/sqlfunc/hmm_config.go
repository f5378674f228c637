package sqlfunc

import (
	"fmt"
	"math"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
)

const (
	maxThreads       = 1024
	leastMemoryLimit = 1 << 16
)

// config returns a setting, after changing it if a value is given.
func (s *session) config(call *sqlite.Call) (_ sqlite.Value, err error) {
	args := call.Args()
	threads, limit := int64(s.threads), s.space.MemoryLimit
	setting, low, high := &threads, int64(1), int64(maxThreads)
	switch args[0].String() {
	case "threads":
	case "memory_limit":
		setting, low, high = &limit, leastMemoryLimit, math.MaxInt64
	default:
		return sqlite.NullValue, fmt.Errorf("setting %s is unknown (the known ones: threads, memory_limit)", shown(args[0]))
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
