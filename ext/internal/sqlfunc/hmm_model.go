package sqlfunc

import (
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/bridge"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/store"
)

func (s *session) document(call *bridge.Call) (sqlite.Value, error) {
	var m *store.Entry
	var err error
	if model, database := call.Args()[0], optional(call.Args(), 1); model.Type != sqlite.Null &&
		database.Type != sqlite.Null {
		m, err = s.models.FindIn(database.String(), model, call.Since())
	} else {
		m, err = s.model(call)
	}
	if m == nil || err != nil {
		return sqlite.NullValue, err
	}
	fit, err := s.models.Fit(m)
	if err != nil {
		return sqlite.NullValue, err
	}
	text, err := m.JSON(fit, &s.meter)
	return sqlite.JSONValue(text), err
}
