package ext

import (
	"fmt"
	"math"
	"runtime"
	"runtime/metrics"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
)

const (
	maxThreads       = 1024
	leastMemoryLimit = 1 << 16
)

// config returns a setting, after changing it if a value is given.
func (s *session) config(call *sqlite.Call) (_ sqlite.Value, err error) {
	args := call.Args()
	threads, limit := int64(s.threads), s.work.MemoryLimit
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

func version(*sqlite.Call) (sqlite.Value, error) { return sqlite.TextValue(Version), nil }

func (s *session) debug(*sqlite.Call) (sqlite.Value, error) {
	heap := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(heap)
	models, bytes := s.models.Cached()

	w := s.beginShort()
	w.Open('{').Key("version").Text(Version)
	w.Key("go").Text(runtime.Version())
	w.Key("platform").Text(runtime.GOOS + "/" + runtime.GOARCH)
	w.Key("kernel").Text(hmm.Kernel())
	w.Key("sqlite").Text(sqlite.Version())
	w.Key("viterbi_runs").Int(s.viterbiRuns)
	w.Key("forward_runs").Int(s.forwardRuns)
	w.Key("posterior_runs").Int(s.posteriorRuns)
	w.Key("model_loads").Int(s.models.Loads)
	w.Key("revision_checks").Int(s.models.Checks)
	w.Key("cached_models").Int(models)
	w.Key("cached_bytes").Int(int(bytes))
	w.Key("heap_bytes").Int(int(heap[0].Value.Uint64()))
	w.Key("goroutines").Int(runtime.NumGoroutine())
	w.Key("handles").Int(int(sqlite.LiveHandles()))
	w.Close('}')
	return sqlite.JSONValue(w.Bytes), nil
}
