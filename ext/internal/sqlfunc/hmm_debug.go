package sqlfunc

import (
	"runtime"
	"runtime/metrics"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/bridge"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
)

func (s *session) version(*bridge.Call) (sqlite.Value, error) {
	return sqlite.TextValue(s.host.Version), nil
}

func (s *session) debug(*bridge.Call) (sqlite.Value, error) {
	heap := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(heap)
	models, bytes := s.models.Cached()

	w := s.beginShort()
	w.Open('{').Key("version").Text(s.host.Version)
	w.Key("go").Text(runtime.Version())
	w.Key("platform").Text(runtime.GOOS + "/" + runtime.GOARCH)
	w.Key("kernel").Text(hmm.Kernel())
	w.Key("sqlite").Text(bridge.Version())
	w.Key("viterbi_runs").Int(s.decoder.ViterbiRuns)
	w.Key("forward_runs").Int(s.decoder.ForwardRuns)
	w.Key("posterior_runs").Int(s.decoder.PosteriorRuns)
	w.Key("windows").Int(s.decoder.Windows)
	w.Key("model_loads").Int(s.models.Loads)
	w.Key("revision_checks").Int(s.models.Checks)
	w.Key("cached_models").Int(models)
	w.Key("cached_bytes").Int(int(bytes))
	w.Key("heap_bytes").Int(int(heap[0].Value.Uint64()))
	w.Key("goroutines").Int(runtime.NumGoroutine())
	w.Key("handles").Int(int(bridge.LiveHandles()))
	w.Close('}')
	return sqlite.JSONValue(w.Bytes), nil
}
