package store

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/document"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/jsontext"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sequence"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
)

// A Store finds the models of one connection.
type Store struct {
	Conn        *sqlite.Conn
	Pace        *jsontext.Pace
	MemoryLimit int64
	// How many models have been read from rows or documents, and how many revisions checked.
	Loads, Checks int

	cache        cache
	reading      bool
	compilations int // of revisionQuery, when the cache was last emptied
	triggers     bool
}

// Cached returns the number of models in the cache, and a bound on their bytes.
func (s *Store) Cached() (models int, bytes int64) { return s.cache.recency.Len(), s.cache.bytes }

// Document returns the cached document with a token, or nil.
func (s *Store) Document(token uintptr) *Entry { return s.cache.byToken[token] }

// Stored reports whether the model came from the tables.
func (e *Entry) Stored() bool { return e.stored }

func allDigits(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

func isDocument(text []byte) bool {
	_, first := jsontext.Peek(text, 0)
	return first == '{'
}

// Find returns the model that an argument other than NULL stands for, as it is for a statement that began at since.
func (s *Store) Find(arg sqlite.Value, since uint64) (*Entry, error) {
	k, err := s.keyOf(arg)
	if err != nil {
		return nil, err
	}
	e := s.cache.find(k)
	switch {
	case e != nil && (!e.stored || e.checked >= since):
	case isDocument(sqlite.TextValue(k.text).Bytes()):
		e = &Entry{}
		if e.Model, err = document.Parse(sqlite.TextValue(k.text).Bytes(), s.MemoryLimit, s.Pace); err != nil {
			return nil, err
		}
		if err := s.add(e, k); err != nil {
			return nil, err
		}
	default:
		if e, err = s.refresh(k); err != nil {
			return nil, err
		}
	}
	s.cache.recency.MoveToFront(e.element)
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
		if text, err = jsontext.FromBlob(text, new([]byte), s.Pace); err != nil {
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
	text, err := jsontext.AppendPaced(nil, sqlite.TextValue(k.text).Bytes(), s.Pace)
	if err != nil {
		return err
	}
	e.key = key{k.id, jsontext.Borrow(text)}
	s.cache.add(e, s.MemoryLimit)
	s.Loads++
	return nil
}

const revisionQuery = `SELECT s.version, m.id, m.name, r.revision FROM main.hmm_schema s
	LEFT JOIN main.hmm_models m ON m.id = coalesce(?1, (SELECT id FROM main.hmm_models WHERE name = ?2))
	LEFT JOIN main.hmm_revisions r ON r.model_id = m.id LIMIT 1`

// refresh checks a stored model's revision, and reads the model if that has changed.
func (s *Store) refresh(k key) (e *Entry, err error) {
	if s.reading {
		return nil, errors.New("reading the model tables called an hmm function that needs them; they must be plain tables")
	}
	s.reading = true
	defer func() { s.reading = false }()

	s.Checks++
	id, name := sqlite.IntValue(k.id), sqlite.TextValue(k.text)
	if k.text != "" {
		id = sqlite.NullValue
	}
	// The rows are read while this query is open, so that they are all of one version.
	err = s.Conn.Query(revisionQuery, func(row []sqlite.Value) (err error) {
		e, err = s.current(k, row[0], row[1], row[2], row[3])
		return err
	}, id, name)
	if err == nil && e != nil {
		return e, nil
	}
	if err != nil && !sqlite.IsGeneric(err) {
		return nil, err
	}
	switch found, versionErr := version(s.Conn); {
	case versionErr != nil:
		return nil, versionErr
	case found == 0:
		return nil, errNoTables
	}
	return nil, damaged(err)
}

func (s *Store) current(k key, schemaVersion, id, name, revision sqlite.Value) (*Entry, error) {
	if found, err := readVersion(schemaVersion); err != nil {
		return nil, err
	} else if found < SchemaVersion {
		return nil, errors.New("the model tables are from an earlier release; run SELECT hmm_init() to upgrade them")
	}
	if compilations := s.Conn.Compilations(revisionQuery); compilations != s.compilations {
		s.cache.dropStored()
		intact, err := hasTriggers(s.Conn)
		if err != nil {
			return nil, err
		}
		s.compilations, s.triggers = compilations, intact
	}
	if id.Type == sqlite.Null {
		return nil, s.notFound(k)
	}
	e := s.cache.find(k)
	if e == nil || !s.triggers || revision.Type != sqlite.Integer || e.revision != revision.Int() || e.id != id.Int() || e.name != string(name.Bytes()) {
		e = &Entry{stored: true, id: id.Int(), revision: revision.Int(), name: string(name.Bytes())}
		owner := "model " + jsontext.Excerpt(e.name)
		if name.Type == sqlite.Null {
			owner = "model " + id.String()
		}
		var err error
		if e.Model, err = load(s, id, owner); err != nil {
			if _, fromSQLite := errors.AsType[*sqlite.Error](err); !fromSQLite {
				err = fmt.Errorf("invalid %s: %w", owner, err)
			}
			return nil, err
		}
		if err := s.add(e, k); err != nil {
			return nil, err
		}
	}
	e.checked = s.Conn.Clock()
	return e, nil
}

func (s *Store) notFound(k key) error {
	names := sequence.NewNames()
	err := s.Conn.Query("SELECT coalesce(name, id) FROM main.hmm_models ORDER BY id LIMIT 12", func(row []sqlite.Value) error {
		names.Add(row[0].String())
		return nil
	})
	if err != nil {
		return err
	}
	wanted, known := "named "+jsontext.Excerpt(k.text), "it is empty"
	if k.text == "" {
		wanted = fmt.Sprint("with id ", k.id)
	}
	if names.Len() > 0 {
		known = "its first models: " + names.String()
	}
	return fmt.Errorf("hmm_models has no model %s (%s); save one with INSERT INTO hmm_save(name, model)", wanted, known)
}

// Fit returns the report of the fit that made a model, or nil.
func (s *Store) Fit(e *Entry) (fit []byte, err error) {
	if !e.stored {
		return e.Fit, nil
	}
	if !s.triggers || s.reading { // an edit may have gone unnoticed
		return nil, nil
	}
	s.reading = true
	defer func() { s.reading = false }()
	err = s.Conn.Query("SELECT fit FROM main.hmm_fits JOIN main.hmm_revisions USING (model_id) WHERE model_id = ?1 AND revision = ?2",
		func(row []sqlite.Value) error {
			report, err := jsontext.Parse([]byte(row[0].String()), nil)
			if fit = report; err != nil || report.Kind() != jsontext.Object {
				return fmt.Errorf("the report of %s in hmm_fits is not a JSON object; delete that row", e.Layout.Owner)
			}
			return nil
		}, sqlite.IntValue(e.id), sqlite.IntValue(e.revision))
	return fit, err
}
