package main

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
	"github.com/spf13/cobra"
	"github.com/sqlite-hmm/sqlite-hmm/ext/driver"
)

// A database is one connection, whose statements end when its context does.
type database struct {
	*sqlx.Conn
	ctx    context.Context
	copies int // of tables, made in the temporary database
}

var uriEscapes = strings.NewReplacer("%", "%25", "?", "%3f", "#", "%23")

// remedies speak of flags where those of SQL would not help.
var remedies = map[string]string{
	driver.NoTables:     "make a model with sqlite-hmm fit",
	driver.NoModel:      "make one with sqlite-hmm fit",
	driver.SingleSteps:  "check --by, or if each row holds a whole sequence, with a column for each step, give --wide",
	driver.ChooseFamily: "say which with --family: one of " + strings.Join(familyNames(), ", "),
	driver.AllSymbols:   "if they are all symbols, give --family categorical",
}

// withDatabase opens a database that must exist.
func withDatabase(cmd *cobra.Command, path string, use func(*database) error, options ...driver.Option) error {
	name := path
	if path != ":memory:" {
		if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("there is no database %q; check the path, or make one with sqlite-hmm import", path)
		}
		// One goroutine uses the connection at a time, so it needs no lock around each call.
		name = "file:" + uriEscapes.Replace(filepath.ToSlash(filepath.Clean(path))) + "?mode=rw&_synchronous=full&_mutex=no"
	}
	pool, err := driver.Open(name, append(options, driver.WithRemedies(remedies))...)
	if err != nil {
		return fmt.Errorf("cannot open %q: %w", path, errors.Unwrap(err))
	}
	conn, err := pool.Connx(cmd.Context())
	if err == nil {
		err = errors.Join(use(&database{Conn: conn, ctx: cmd.Context()}), conn.Close())
	}
	return errors.Join(err, pool.Close())
}

func (db *database) exec(sql string, args ...any) error {
	_, err := db.ExecContext(db.ctx, sql, args...)
	return err
}

func (db *database) get(dest any, sql string, args ...any) error {
	return db.GetContext(db.ctx, dest, sql, args...)
}

func (db *database) names(sql string, args ...any) (names []string, err error) {
	err = db.SelectContext(db.ctx, &names, sql, args...)
	return names, err
}

func (db *database) raw(use func(*sqlite3.SQLiteConn) error) error {
	return db.Raw(func(conn any) error { return use(conn.(*sqlite3.SQLiteConn)) })
}

// define makes a Go function callable from this connection's SQL.
func (db *database) define(name string, function any) error {
	return db.raw(func(conn *sqlite3.SQLiteConn) error { return conn.RegisterFunc(name, function, false) })
}

// transaction keeps all of work or, on an error or an interrupt, none of it.
func (db *database) transaction(work func() error) error {
	if err := db.exec("BEGIN IMMEDIATE"); err != nil {
		return err
	}
	err := work()
	if err == nil {
		err = db.exec("COMMIT")
	}
	if err != nil {
		_, _ = db.ExecContext(context.WithoutCancel(db.ctx), "ROLLBACK") // SQLite may have done so already
	}
	return err
}

func quote(identifier string) string { return `"` + strings.ReplaceAll(identifier, `"`, `""`) + `"` }

func literal(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }

const (
	tablesQuery = `SELECT name FROM sqlite_master WHERE type IN ('table', 'view')
		AND name NOT GLOB 'sqlite_*' AND name NOT GLOB 'hmm_*' ORDER BY name`
	modelsQuery = `SELECT coalesce(name, id) FROM hmm_models ORDER BY id`
)

func (db *database) hasTable(name string) (exists bool, err error) {
	err = db.get(&exists,
		"SELECT count(*) > 0 FROM sqlite_master WHERE type IN ('table', 'view') AND name = ? COLLATE NOCASE", name)
	return exists, err
}

func checkTableName(table string) error {
	if strings.HasPrefix(strings.ToLower(table), "hmm_") {
		return fmt.Errorf("names such as %q are kept for the model tables; choose another", table)
	}
	return nil
}

// makeRoom readies the name of a new table, within a transaction. flags are those that allow for one that exists.
func (db *database) makeRoom(table string, replace bool, flags string) error {
	if err := checkTableName(table); err != nil {
		return err
	}
	switch exists, err := db.hasTable(table); {
	case err != nil || !exists:
		return err
	case !replace:
		return fmt.Errorf("table %q exists; choose another name, or give %s", table, flags)
	}
	return db.exec("DROP TABLE main." + quote(table))
}

// completions offers what a query finds in the database that the command names.
func completions(sql string) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, _ string) (names []string, _ cobra.ShellCompDirective) {
		if len(args) == 0 {
			return nil, cobra.ShellCompDirectiveDefault
		}
		var parameters []any
		if strings.Contains(sql, "?") {
			parameters = append(parameters, cmd.Flag("table").Value.String())
		}
		_ = withDatabase(cmd, args[0], func(db *database) (err error) { // a fault leaves nothing to offer
			names, err = db.names(sql, parameters...)
			return err
		})
		return names, cobra.ShellCompDirectiveNoFileComp
	}
}
