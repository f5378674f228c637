// Package store keeps models as rows: it creates the tables, reads them through
// a cache that is never stale, and lays models out for saving.
package store

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
	"github.com/sqlite-hmm/sqlite-hmm/migrations"
)

// SchemaVersion is the version of the tables that this release reads and writes.
var SchemaVersion = len(migrations.All())

var errNoTables = errors.New("this database has no model tables yet; run SELECT hmm_init() and save a model, or pass a JSON document as the model")

// version returns 0 if there are no tables.
func version(conn *sqlite.Conn) (int, error) {
	found, exists := 0, false
	err := conn.Query("SELECT 1 FROM main.sqlite_master WHERE name = 'hmm_schema'", func([]sqlite.Value) error {
		exists = true
		return conn.Query("SELECT max(version) FROM main.hmm_schema", func(row []sqlite.Value) (err error) {
			found, err = readVersion(row[0])
			return err
		})
	})
	if exists && sqlite.IsGeneric(err) {
		err = damaged(err)
	}
	return found, err
}

func readVersion(v sqlite.Value) (int, error) {
	switch {
	case v.Type != sqlite.Integer || v.Int() < 1:
		return 0, damaged(fmt.Errorf("hmm_schema.version is %s", v))
	case v.Int() > int64(SchemaVersion):
		return 0, fmt.Errorf("the model tables have version %d, but this release reads up to version %d; upgrade sqlite-hmm", v.Int(), SchemaVersion)
	}
	return int(v.Int()), nil
}

func damaged(cause error) error {
	return fmt.Errorf("the model tables are damaged (%w); restore them from a backup, or drop every hmm_ table and view and run SELECT hmm_init()", cause)
}

// Init creates or upgrades the tables, all or nothing.
func Init(conn *sqlite.Conn) (err error) {
	if current, err := version(conn); err != nil || current == SchemaVersion {
		return err
	}
	if err = atomically(conn, migrate); err != nil {
		return fmt.Errorf("cannot create the model tables: %w; run SELECT hmm_init() alone on a writable database, or pass models as JSON documents", err)
	}
	return nil
}

func atomically(conn *sqlite.Conn, work func(*sqlite.Conn) error) error {
	// IMMEDIATE waits for other writers, where upgrading a read lock would fail at once.
	beginWriting := func() error { return conn.Query("BEGIN IMMEDIATE", nil) }
	nested, commit, rollback := conn.InTransaction(), "COMMIT", "ROLLBACK"
	err := beginWriting() // within a transaction this fails, but leaves the statement compiled
	if nested {
		err, commit, rollback = conn.Exec("SAVEPOINT hmm_init"), "RELEASE hmm_init", "ROLLBACK TO hmm_init; RELEASE hmm_init"
	}
	if err != nil {
		return err
	}
	if err = work(conn); err == nil {
		err = conn.Exec(commit)
	}
	if err != nil && conn.InTransaction() && conn.Exec(rollback) != nil {
		// After an interrupt not even ROLLBACK compiles. But a write that is already compiled
		// gets interrupted in turn, and then SQLite rolls back the transaction itself.
		_ = beginWriting()
	}
	return err
}

func migrate(conn *sqlite.Conn) error {
	current, err := version(conn) // again, since another connection may have been first
	for ; current < SchemaVersion && err == nil; current++ {
		err = conn.Exec(migrations.All()[current])
	}
	return err
}

var countTriggers = sync.OnceValues(func() (query string, want int64) {
	var names []string
	for _, match := range regexp.MustCompile(`CREATE TRIGGER (\w+) AFTER`).FindAllStringSubmatch(strings.Join(migrations.All(), ""), -1) {
		names = append(names, match[1])
	}
	return "SELECT count(*) FROM main.sqlite_master WHERE type = 'trigger' AND name IN ('" + strings.Join(names, "', '") + "')", int64(len(names))
})

// hasTriggers reports whether revisions can be trusted. Tools that rebuild a table drop its triggers.
func hasTriggers(conn *sqlite.Conn) (intact bool, err error) {
	query, want := countTriggers()
	err = conn.Query(query, func(row []sqlite.Value) error {
		intact = row[0].Int() == want
		return nil
	})
	return intact, err
}
