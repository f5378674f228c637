package sqlfunc

import (
	"errors"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/bridge"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sequence"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/store"
)

func (s *session) saveRows(call *bridge.Call) (sqlite.Value, error) {
	rows, err := s.rowsToSave(call.Args()[0], call.Args()[1], optional(call.Args(), 2).Int(), call.Since())
	if err != nil {
		err = &bridge.Renamed{Function: "hmm_save", Err: err}
	}
	return sqlite.JSONValue(rows), err
}

func (s *session) rowsToSave(name, model sqlite.Value, version int64, since uint64) ([]byte, error) {
	if err := s.models.CheckSave(name); err != nil {
		return nil, err
	}
	if model.Type == sqlite.Null {
		return nil, errors.New("the model for " + sequence.Shown(name) +
			" is NULL; check that the query which fits it has rows")
	}
	m, err := s.models.Find(model, since)
	if err != nil {
		return nil, err
	}
	fit, err := s.models.Fit(m)
	if err != nil {
		return nil, err
	}
	return store.Rows(m.Model, fit, version, &s.meter)
}

func (s *session) saveCell(call *bridge.Call) (sqlite.Value, error) {
	return store.Cell(call.Args()[0].Bytes(), int(call.Args()[1].Int()), &s.scratch)
}
