package ext

import (
	"errors"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/store"
)

func (s *session) initTables(*sqlite.Call) (sqlite.Value, error) {
	version, err := store.Init(s.conn)
	return sqlite.IntValue(int64(version)), err
}

func (s *session) document(call *sqlite.Call) (sqlite.Value, error) {
	var m *store.Entry
	var err error
	if model, database := call.Args()[0], optional(call.Args(), 1); model.Type != sqlite.Null && database.Type != sqlite.Null {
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
	text, err := m.JSON(fit, &s.pace)
	return sqlite.JSONValue(text), err
}

func (s *session) saveRows(call *sqlite.Call) (sqlite.Value, error) {
	rows, err := s.rowsToSave(call.Args()[0], call.Args()[1], call.Since())
	if err != nil {
		err = &sqlite.Renamed{Function: "hmm_save", Err: err}
	}
	return sqlite.JSONValue(rows), err
}

func (s *session) rowsToSave(name, model sqlite.Value, since uint64) ([]byte, error) {
	if err := s.models.CheckSave(name); err != nil {
		return nil, err
	}
	if model.Type == sqlite.Null {
		return nil, errors.New("the model for " + shown(name) + " is NULL; check that the query which fits it has rows")
	}
	m, err := s.models.Find(model, since)
	if err != nil {
		return nil, err
	}
	fit, err := s.models.Fit(m)
	if err != nil {
		return nil, err
	}
	return store.Rows(m.Model, fit, &s.pace)
}

func (s *session) saveCell(call *sqlite.Call) (sqlite.Value, error) {
	return store.Cell(call.Args()[0].Bytes(), int(call.Args()[1].Int()), &s.scratch)
}
