// Package driver gives Go programs SQLite with every hmm function built in. It
// needs no build tags and no system SQLite:
//
//	db, err := driver.Open("sensors.db")
//	var best driver.Viterbi
//	err = db.Get(&best, `SELECT hmm_viterbi('weather', ?)`, driver.Sequence("dry", "damp"))
//
// Go programs must use this package rather than load hmm.so, since a process
// cannot hold two Go runtimes. Connections of the plain "sqlite3" driver are unaffected.
package driver

// // mattn/go-sqlite3 compiles SQLite into the program.
// int sqlite3_auto_extension(void (*entry)(void));
// int sqlite3_compileoption_used(const char *option);
// static int omits_extensions(void) { return sqlite3_compileoption_used("OMIT_LOAD_EXTENSION"); }
// static int has_math(void) { return sqlite3_compileoption_used("ENABLE_MATH_FUNCTIONS"); }
import "C"

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"maps"
	"strings"

	"github.com/jmoiron/sqlx"
	"github.com/mattn/go-sqlite3"
	"github.com/sqlite-hmm/sqlite-hmm/ext"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/advice"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/bridge"
)

// Name is the driver's name for [sql.Open].
const Name = "sqlite3_hmm"

func init() {
	sql.Register(Name, &connector{})
	sqlx.BindDriver(Name, sqlx.QUESTION)
}

// An Option changes what [Open] does.
type Option func(*connector)

// WithProgress has report told how far each fit has come, from 0 to 1.
// It is called within the query, and must not use the database.
func WithProgress(report func(share float64)) Option {
	return func(c *connector) { c.progress = report }
}

// The topics of [WithRemedies].
const (
	NoTables     = advice.NoTables     // the database has no model tables
	NoModel      = advice.NoModel      // it has no such model
	RepeatedTime = advice.RepeatedTime // two rows of a sequence have one t
	ChooseFamily = advice.ChooseFamily // whole numbers could be of any family
	AllSymbols   = advice.AllSymbols   // what looks like spoiled numbers may be symbols
	SingleSteps  = advice.SingleSteps  // no sequence of a fit has a second step
)

// WithRemedies replaces the advice at the end of some errors, by topic, for a program whose users write no SQL.
// It may be given more than once.
func WithRemedies(remedies map[string]string) Option {
	return func(c *connector) { maps.Copy(c.remedies, remedies) }
}

// Open opens a database, creating the file if need be. path may be any data source name that mattn/go-sqlite3 takes.
// A database in memory gets one connection, since each would have a database of its own.
func Open(path string, options ...Option) (*sqlx.DB, error) {
	c := &connector{path: path, remedies: map[string]string{}}
	for _, option := range options {
		option(c)
	}
	db := sqlx.NewDb(sql.OpenDB(c), Name)
	if path == "" || strings.Contains(path, ":memory:") || strings.Contains(path, "mode=memory") {
		db.SetMaxOpenConns(1)
	}
	if err := db.Ping(); err != nil {
		_ = db.Close() // it has no connection to fail on
		return nil, fmt.Errorf("open %s: %w", path, err)
	}
	return db, nil
}

type connector struct {
	path     string
	progress func(float64)
	remedies map[string]string
}

func (c *connector) Connect(context.Context) (driver.Conn, error) { return c.Open(c.path) }

func (c *connector) Driver() driver.Driver { return c }

var errNoExtensions = errors.New("this program's SQLite was built without the interface for extensions, " +
	"through which the hmm functions call it; build without the tag sqlite_omit_load_extension")

func (c *connector) Open(path string) (conn driver.Conn, err error) {
	if C.omits_extensions() != 0 {
		return nil, errNoExtensions
	}
	// Registering again does nothing, and undoes another package's sqlite3_reset_auto_extension.
	if code := C.sqlite3_auto_extension((*[0]byte)(bridge.GatedEntry())); code != 0 {
		return nil, sqlite3.ErrNo(code)
	}
	setup := ext.Setup(c.progress, c.remedies)
	if C.has_math() == 0 {
		setup = withMath(setup)
	}
	bridge.Gate(setup, func() { conn, err = new(sqlite3.SQLiteDriver).Open(path) })
	return conn, err
}
