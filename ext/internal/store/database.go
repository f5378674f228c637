package store

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/bridge"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
)

// A database is the main one or an attached one, which may hold model tables.
type database struct {
	conn          *bridge.Conn
	name, quoted  string
	revisionQuery string

	compilations int  // of revisionQuery, when the triggers were last checked
	triggers     bool // whether they were intact
}

func newDatabase(conn *bridge.Conn, name string) *database {
	d := &database{conn: conn, name: name, quoted: sqlite.Quote(name)}
	d.revisionQuery = fmt.Sprintf(`SELECT s.version, m.id, m.name, r.revision FROM %[1]s.hmm_schema s
		LEFT JOIN %[1]s.hmm_models m ON m.id = coalesce(?1, (SELECT id FROM %[1]s.hmm_models WHERE name = ?2))
		LEFT JOIN %[1]s.hmm_revisions r ON r.model_id = m.id LIMIT 1`, d.quoted)
	return d
}

// query runs a statement in which %[1]s stands for the database.
func (d *database) query(format string, visit func(row []sqlite.Value) error, args ...sqlite.Value) error {
	return d.conn.Query(fmt.Sprintf(format, d.quoted), visit, args...)
}

// A revision is the row that says which version of a model is stored.
type revision struct {
	schemaVersion int
	id, name      sqlite.Value // NULL if there is no such model
	number        sqlite.Value
}

// readRevision calls use while its query is open, so that all that use reads is of one version.
// It returns errNoTables if the database has none.
func (d *database) readRevision(k key, use func(revision) error) error {
	id, name := sqlite.IntValue(k.id), sqlite.TextValue(k.text)
	if k.text != "" {
		id = sqlite.NullValue
	}
	found := false
	err := d.conn.Query(d.revisionQuery, func(row []sqlite.Value) error {
		found = true
		version, err := readVersion(row[0])
		if err != nil {
			return err
		}
		return use(revision{version, row[1], row[2], row[3]})
	}, id, name)
	if err == nil && found || err != nil && !sqlite.IsGeneric(err) {
		return err
	}
	switch version, versionErr := d.version(); {
	case versionErr != nil:
		return versionErr
	case version == 0:
		return errNoTables
	}
	return damaged(err)
}

// databases returns those that the connection has now, with main first.
func (s *Store) databases() ([]*database, error) {
	names, err := s.Conn.Databases()
	if err != nil {
		return nil, err
	}
	if slices.EqualFunc(s.attached, names, func(d *database, name string) bool { return d.name == name }) {
		return s.attached, nil
	}
	s.cache.dropStored()
	s.attached = nil
	for _, name := range names {
		s.attached = append(s.attached, newDatabase(s.Conn, name))
	}
	return s.attached, nil
}

// holders returns the databases that may have the model: the one that the key names, or else
// all that have it. If none has, it returns one whose error will say so.
func (s *Store) holders(k key) ([]*database, error) {
	all, err := s.databases()
	if err != nil {
		return nil, err
	}
	if k.database != "" {
		i := slices.IndexFunc(all, func(d *database) bool { return strings.EqualFold(d.name, k.database) })
		if i < 0 {
			return nil, fmt.Errorf("there is no database %q for models (the connection has: %s)", k.database, namesOf(all))
		}
		return all[i : i+1], nil
	}
	if len(all) == 1 {
		return all, nil
	}
	var holders, others []*database
	for _, d := range all {
		err := d.readRevision(k, func(r revision) error {
			if r.id.Type == sqlite.Null {
				others = append(others, d)
			} else {
				holders = append(holders, d)
			}
			return nil
		})
		if err != nil && !errors.Is(err, errNoTables) {
			return nil, fmt.Errorf("in the database %s, %w", d.name, err)
		}
	}
	if holders == nil {
		return append(others, all[0])[:1], nil
	}
	return holders, nil
}

func namesOf(databases []*database) string {
	var names []string
	for _, d := range databases {
		names = append(names, d.name)
	}
	return strings.Join(names, ", ")
}
