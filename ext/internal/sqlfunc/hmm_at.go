package sqlfunc

import (
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/bridge"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
)

func (s *session) at(call *bridge.Call) (sqlite.Value, error) {
	m, err := s.model(call)
	if m == nil || call.Args()[1].Type == sqlite.Null {
		return sqlite.NullValue, err
	}
	inputs, err := s.json(call.Args()[1])
	if err != nil {
		return sqlite.NullValue, err
	}
	fixed, err := m.At(inputs, &s.space, &s.meter)
	if err != nil {
		return sqlite.NullValue, err
	}
	text, err := fixed.JSON(nil, &s.meter)
	return sqlite.JSONValue(text), err
}
