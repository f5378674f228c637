// Package database is the command line's connection, with the extension built in.
package database

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/jmoiron/sqlx"
	"github.com/mattn/go-sqlite3"
	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/ident"
	"github.com/sqlite-hmm/sqlite-hmm/ext/driver"
)

// A DB is one connection, whose statements end when its context does.
type DB struct {
	*sqlx.Conn
	ctx    context.Context
	copies int // of tables, made in the temporary database
}

var uriEscapes = strings.NewReplacer("%", "%25", "?", "%3f", "#", "%23")

// Open opens a database that must exist.
func Open(ctx context.Context, path string, use func(*DB) error, options ...driver.Option) error {
	name := path
	if path != ":memory:" {
		if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("there is no database %q; check the path, or make one with sqlite-hmm import", path)
		}
		// One goroutine uses the connection at a time, so it needs no lock around each call.
		name = "file:" + uriEscapes.Replace(filepath.ToSlash(filepath.Clean(path))) + "?mode=rw&_synchronous=full&_mutex=no"
	}
	pool, err := driver.Open(name, options...)
	if err != nil {
		return fmt.Errorf("cannot open %q: %w", path, errors.Unwrap(err))
	}
	conn, err := pool.Connx(ctx)
	if err == nil {
		err = errors.Join(use(&DB{Conn: conn, ctx: ctx}), conn.Close())
	}
	return errors.Join(err, pool.Close())
}

// Exec runs statements that give no rows.
func (db *DB) Exec(sql string, args ...any) error {
	_, err := db.ExecContext(db.ctx, sql, args...)
	return err
}

// Get scans a query's first row.
func (db *DB) Get(dest any, sql string, args ...any) error {
	return db.GetContext(db.ctx, dest, sql, args...)
}

// Names returns the texts that a query gives.
func (db *DB) Names(sql string, args ...any) (names []string, err error) {
	err = db.Select(&names, sql, args...)
	return names, err
}

func (db *DB) raw(use func(*sqlite3.SQLiteConn) error) error {
	return db.Raw(func(conn any) error { return use(conn.(*sqlite3.SQLiteConn)) })
}

// Define makes a Go function callable from this connection's SQL.
func (db *DB) Define(name string, function any) error {
	return db.raw(func(conn *sqlite3.SQLiteConn) error { return conn.RegisterFunc(name, function, false) })
}

// Transaction keeps all of work or, on an error or an interrupt, none of it.
func (db *DB) Transaction(work func() error) error {
	if err := db.Exec("BEGIN IMMEDIATE"); err != nil {
		return err
	}
	err := work()
	if err == nil {
		err = db.Exec("COMMIT")
	}
	if err != nil {
		_, _ = db.ExecContext(context.WithoutCancel(db.ctx), "ROLLBACK") // SQLite may have done so already
	}
	return err
}

// Queries for names. That for the columns takes a table.
const (
	TablesQuery = `SELECT name FROM sqlite_master WHERE type IN ('table', 'view')
		AND name NOT GLOB 'sqlite_*' AND name NOT GLOB 'hmm_*' ORDER BY name`
	ColumnsQuery = "SELECT name FROM pragma_table_xinfo(?) WHERE hidden <> 1"
	ModelsQuery  = "SELECT coalesce(name, id) FROM hmm_models ORDER BY id"
)

// HasTable reports whether the main database has a table or a view.
func (db *DB) HasTable(name string) (exists bool, err error) {
	err = db.Get(&exists,
		"SELECT count(*) > 0 FROM sqlite_master WHERE type IN ('table', 'view') AND name = ? COLLATE NOCASE", name)
	return exists, err
}

// CheckTableName refuses the names of the model tables.
func CheckTableName(table string) error {
	if strings.HasPrefix(strings.ToLower(table), "hmm_") {
		return fmt.Errorf("names such as %q are kept for the model tables; choose another", table)
	}
	return nil
}

// MakeRoom readies the name of a new table, within a transaction. flags are those that allow for one that exists.
func (db *DB) MakeRoom(table string, replace bool, flags string) error {
	if err := CheckTableName(table); err != nil {
		return err
	}
	switch exists, err := db.HasTable(table); {
	case err != nil || !exists:
		return err
	case !replace:
		return fmt.Errorf("table %q exists; choose another name, or give %s", table, flags)
	}
	return db.Exec("DROP TABLE main." + ident.Quote(table))
}

// Select scans a query's rows into a slice.
func (db *DB) Select(dest any, sql string, args ...any) error {
	return db.SelectContext(db.ctx, dest, sql, args...)
}

// TempName returns a name that no temporary table has yet.
func (db *DB) TempName() string {
	db.copies++
	return fmt.Sprint("temp.hmm_copy", db.copies)
}
