package store

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/advice"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/bridge"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/document"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/jsontext"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sequence"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// A Store finds the models of one connection.
type Store struct {
	Conn        *bridge.Conn
	Meter       *work.Meter
	MemoryLimit int64
	// How many models have been read from rows or documents, and how many revisions checked.
	Loads, Checks int

	cache    cache
	reading  bool
	attached []*database
}

// Cached returns the number of models in the cache, and a bound on their bytes.
func (s *Store) Cached() (models int, bytes int64) { return s.cache.len(), s.cache.bytes }

// Document returns the cached document with a token, or nil.
func (s *Store) Document(token uintptr) *Entry { return s.cache.byToken[token] }

// Stored reports whether the model came from the tables.
func (e *Entry) Stored() bool { return e.database != nil }

func allDigits(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

func isDocument(text []byte) bool {
	_, first := jsontext.Peek(text, 0)
	return first == '{'
}

// Find returns the model that an argument other than NULL stands for, as it is for a statement that began at since.
func (s *Store) Find(arg sqlite.Value, since uint64) (*Entry, error) { return s.FindIn("", arg, since) }

// FindIn is [Store.Find] within one database, or within all if its name is empty.
func (s *Store) FindIn(database string, arg sqlite.Value, since uint64) (*Entry, error) {
	k, err := s.keyOf(arg)
	if err != nil {
		return nil, err
	}
	k.database = database
	if e := s.cache.find(k); e != nil && (!e.Stored() || e.checked >= since) {
		return e, nil
	}
	text := sqlite.TextValue(k.text).Bytes()
	if !isDocument(text) {
		return s.refresh(k)
	}
	e := &Entry{}
	if e.Model, err = document.Parse(text, s.MemoryLimit, s.Meter); err != nil {
		return nil, err
	}
	if err := s.add(e, k); err != nil {
		return nil, err
	}
	return e, nil
}

// keyOf returns a key that borrows the argument's text.
func (s *Store) keyOf(arg sqlite.Value) (key, error) {
	if id, ok := arg.Whole(); ok {
		return key{id: id}, nil
	}
	text := arg.Bytes()
	if arg.Type == sqlite.Blob {
		var err error
		if text, err = jsontext.FromBlob(text, new([]byte), s.Meter); err != nil {
			return key{}, fmt.Errorf("the model: %w", err)
		}
	}
	name := jsontext.Borrow(text)
	if name == "" {
		return key{}, fmt.Errorf("the model is %s; give an id, a name or a JSON document", jsontext.Excerpt(arg.String()))
	}
	if name[0] <= '9' && allDigits(name) {
		if id, err := strconv.ParseInt(name, 10, 64); err == nil {
			return key{id: id}, nil
		}
	}
	return key{text: name}, nil
}

func (s *Store) add(e *Entry, k key) error {
	text, err := work.Append(s.Meter, nil, sqlite.TextValue(k.text).Bytes())
	if err != nil {
		return err
	}
	e.key = key{k.id, jsontext.Borrow(text), strings.Clone(k.database)}
	s.cache.add(e, s.MemoryLimit)
	s.Loads++
	return nil
}

// refresh checks a stored model's revision, and reads the model if that has changed.
func (s *Store) refresh(k key) (*Entry, error) {
	if s.reading {
		return nil, errors.New("reading the model tables called an hmm function that needs them; they must be plain tables")
	}
	s.reading = true
	defer func() { s.reading = false }()

	s.Checks++
	holders, err := s.holders(k)
	if err == nil && len(holders) > 1 {
		err = s.checkAlike(k, holders)
	}
	if err != nil {
		return nil, err
	}
	return s.current(holders[0], k)
}

// checkAlike returns an error if databases hold different models under one key, since a
// function is not told which database's view or trigger calls it.
func (s *Store) checkAlike(k key, holders []*database) error {
	var first string
	for _, d := range holders {
		e, err := s.current(d, key{k.id, k.text, d.name})
		if err == nil && e.fingerprint == "" {
			e.fingerprint, err = e.Fingerprint(s.Meter)
		}
		if err != nil {
			return err
		}
		first = cmp.Or(first, e.fingerprint)
		if e.fingerprint != first {
			return fmt.Errorf("the databases %s each have a model %s, and they differ; "+
				"choose one with hmm_model(model, database)", namesOf(holders), k)
		}
	}
	return nil
}

func (s *Store) current(d *database, k key) (e *Entry, err error) {
	err = d.readRevision(k, func(r revision) error {
		if compilations := s.Conn.Compilations(d.revisionQuery); compilations != d.compilations {
			s.cache.dropStored()
			if d.triggers, err = d.hasTriggers(r.schemaVersion); err != nil {
				return err
			}
			d.compilations = compilations
		}
		if r.id.Type == sqlite.Null {
			return notFound(d, k)
		}
		e = s.cache.find(k)
		if e == nil || !e.isAt(d, r) {
			if e, err = s.read(d, k, r); err != nil {
				return err
			}
		}
		e.checked = s.Conn.Clock()
		return nil
	})
	if err != nil {
		return nil, err
	}
	return e, nil
}

func (e *Entry) isAt(d *database, r revision) bool {
	return e.database == d && d.triggers && r.number.Type == sqlite.Integer && e.revision == r.number.Int() &&
		e.id == r.id.Int() && e.name == string(r.name.Bytes())
}

func (s *Store) read(d *database, k key, r revision) (e *Entry, err error) {
	e = &Entry{database: d, id: r.id.Int(), revision: r.number.Int(), name: string(r.name.Bytes())}
	owner := "model " + jsontext.Excerpt(e.name)
	if r.name.Type == sqlite.Null {
		owner = "model " + r.id.String()
	}
	if e.Model, err = load(s, d, r, owner); err != nil {
		if _, fromSQLite := errors.AsType[*sqlite.Error](err); !fromSQLite {
			err = fmt.Errorf("invalid %s: %w", owner, err)
		}
		return nil, err
	}
	return e, s.add(e, k)
}

func notFound(d *database, k key) error {
	names := sequence.NewNames()
	err := d.query("SELECT coalesce(name, id) FROM %[1]s.hmm_models ORDER BY id LIMIT 12", func(row []sqlite.Value) error {
		names.Add(row[0].String())
		return nil
	})
	if err != nil {
		return err
	}
	known := "it is empty"
	if names.Len() > 0 {
		known = "its first models: " + names.String()
	}
	return advice.New(advice.NoModel, fmt.Sprintf("hmm_models has no model %s (%s)", k, known),
		"save one with INSERT INTO hmm_save(name, model)")
}

// Fit returns the report of the fit that made a model, or nil.
func (s *Store) Fit(e *Entry) (fit []byte, err error) {
	if !e.Stored() {
		return e.Fit, nil
	}
	if !e.database.triggers || s.reading { // an edit may have gone unnoticed
		return nil, nil
	}
	s.reading = true
	defer func() { s.reading = false }()
	err = e.database.query(
		"SELECT fit FROM %[1]s.hmm_fits JOIN %[1]s.hmm_revisions USING (model_id) WHERE model_id = ?1 AND revision = ?2",
		func(row []sqlite.Value) error {
			report, err := jsontext.Parse([]byte(row[0].String()), nil)
			fit = report
			if err != nil || report.Kind() != jsontext.Object {
				return fmt.Errorf("the report of %s in hmm_fits is not a JSON object; delete that row", e.Layout.Owner)
			}
			return nil
		}, sqlite.IntValue(e.id), sqlite.IntValue(e.revision))
	return fit, err
}
