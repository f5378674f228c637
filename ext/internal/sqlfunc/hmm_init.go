package sqlfunc

import (
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/bridge"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/store"
)

func (s *session) initTables(*bridge.Call) (sqlite.Value, error) {
	version, err := store.Init(s.conn)
	return sqlite.IntValue(int64(version)), err
}
