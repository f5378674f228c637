package sqlfunc

import (
	"bytes"
	"fmt"
	"hash/maphash"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/store"
)

// A resultCache holds the answers for the latest sequence, because SQLite evaluates a
// result again for each use of it, as in r ->> 'path', r ->> 'log_prob'.
type resultCache struct {
	obs     []byte // a copy or, of a long sequence, the length and a seeded hash
	probe   []byte // the same for the sequence being asked about
	answers [4]cachedResult
	count   int // answers given for obs; the oldest are overwritten
}

type cachedResult struct {
	function *sequenceFunc
	model    *store.Entry
	extra    []sqlite.Value
	result   sqlite.Value
	buffer   []byte // holds the result
}

func (m *resultCache) get(
	function *sequenceFunc, model *store.Entry, obs sqlite.Value, extra []sqlite.Value,
) (sqlite.Value, bool) {
	m.probe = obs.Bytes()
	if len(m.probe) > keptBytes {
		m.probe = fmt.Appendf(nil, "#%d %d", len(m.probe), maphash.Bytes(hashSeed, m.probe))
	}
	if m.count > 0 && bytes.Equal(m.obs, m.probe) {
		for i := range min(m.count, len(m.answers)) {
			if a := &m.answers[i]; a.function == function && a.model == model &&
				slices.EqualFunc(a.extra, extra, sqlite.Value.Equal) {
				return a.result, true
			}
		}
		return sqlite.Value{}, false
	}
	m.count = 0
	return sqlite.Value{}, false
}

// put follows a failed get. It takes over buffer, and returns a spare one.
func (m *resultCache) put(
	function *sequenceFunc, model *store.Entry, extra []sqlite.Value, result sqlite.Value, buffer []byte,
) []byte {
	if m.count == 0 {
		m.obs = append(m.obs[:0], m.probe...)
	}
	a := &m.answers[m.count%len(m.answers)]
	spare := a.buffer
	*a = cachedResult{function, model, a.extra[:0], result, buffer}
	for _, arg := range extra {
		a.extra = append(a.extra, arg.Clone())
	}
	m.count++
	return spare[:0]
}

func (m *resultCache) forget() {
	m.obs, m.probe, m.count = trimmed(m.obs), nil, 0
	for i := range m.answers {
		m.answers[i] = cachedResult{buffer: trimmed(m.answers[i].buffer)}
	}
}
