// Package store keeps models as rows: it creates the tables, reads them through
// a cache that is never stale, and lays models out for saving.
package store

import (
	"errors"
	"fmt"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/advice"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/bridge"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
	"github.com/sqlite-hmm/sqlite-hmm/migrations"
)

// SchemaVersion is the version of the tables that this release creates. It also reads and writes the earlier ones.
var SchemaVersion = len(migrations.All())

var errNoTables = advice.New(advice.NoTables, "this database has no model tables yet",
	"run SELECT hmm_init() and save a model, or pass a JSON document as the model")

// version returns 0 if there are no tables.
func (d *database) version() (int, error) {
	found, exists := 0, false
	err := d.query("SELECT 1 FROM %[1]s.sqlite_master WHERE name = 'hmm_schema'", func([]sqlite.Value) error {
		exists = true
		return d.query("SELECT max(version) FROM %[1]s.hmm_schema", func(row []sqlite.Value) (err error) {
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
		return 0, fmt.Errorf("the model tables have version %d, but this release reads up to version %d; upgrade sqlite-hmm",
			v.Int(), SchemaVersion)
	}
	return int(v.Int()), nil
}

func damaged(cause error) error {
	return fmt.Errorf("the model tables are damaged (%w); restore them from a backup, "+
		"or drop every hmm_ table and view and run SELECT hmm_init()", cause)
}

// Init creates or upgrades the tables of the main database, all or nothing, and returns their version.
// Tables that cannot be written or are in use stay as they are, since every version works.
func Init(conn *bridge.Conn) (int, error) {
	d := newDatabase(conn, "main")
	current, err := d.version()
	if err != nil || current == SchemaVersion {
		return current, err
	}
	switch err = d.withoutForeignKeys(func() error { return atomically(conn, d.migrate) }); {
	case err == nil:
		return SchemaVersion, nil
	case current > 0 && (sqlite.IsUnwritable(err) || sqlite.IsRecursive(err) || errors.Is(err, errEnforcedKeys)):
		return current, nil
	}
	return 0, fmt.Errorf("cannot create the model tables: %w; "+
		"run SELECT hmm_init() alone on a writable database, or pass models as JSON documents", err)
}

func atomically(conn *bridge.Conn, change func() error) error {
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
	if err = change(); err == nil {
		err = conn.Exec(commit)
	}
	if err != nil && conn.InTransaction() && conn.Exec(rollback) != nil {
		// After an interrupt not even ROLLBACK compiles. But a write that is already compiled
		// gets interrupted in turn, and then SQLite rolls back the transaction itself.
		_ = beginWriting()
	}
	return err
}

func (d *database) migrate() error {
	current, err := d.version() // again, since another connection may have been first
	if err != nil || current == SchemaVersion {
		return err
	}
	if current > 0 {
		err = d.dropDoubtfulReports(current)
	}
	var additions []string
	for ; current < SchemaVersion && err == nil; current++ {
		if migration := migrations.All()[current]; current+1 == rebuildVersion {
			additions, err = d.rebuild(migration)
		} else {
			err = d.conn.Exec(migration)
		}
	}
	if err != nil {
		return err
	}
	return d.execAll(append([]string{migrations.Triggers()}, additions...))
}

func (d *database) execAll(scripts []string) error {
	for _, script := range scripts {
		if err := d.conn.Exec(script); err != nil {
			return err
		}
	}
	return nil
}

// dropDoubtfulReports keeps new triggers from vouching for reports that an unnoticed edit may have outdated.
func (d *database) dropDoubtfulReports(version int) error {
	if intact, err := d.hasTriggers(version); err != nil || intact {
		return err
	}
	return d.conn.Exec("DELETE FROM main.hmm_fits")
}
