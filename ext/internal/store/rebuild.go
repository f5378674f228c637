package store

import (
	"errors"
	"strings"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
)

// The migration to rebuildVersion drops rebuiltTables and creates them again.
// This file keeps what users have added to them through that.
const (
	rebuildVersion = 4
	rebuiltTables  = "('hmm_parameters', 'hmm_dynamics')"
)

var errEnforcedKeys = errors.New("foreign keys refer to the tables, and cannot be suspended within a transaction")

func (d *database) finds(query string) (found bool, err error) {
	err = d.query(query, func([]sqlite.Value) error { found = true; return nil })
	return found, err
}

// withoutForeignKeys runs change with foreign keys off if any refers to the rebuilt tables,
// since dropping those would cascade to the user's rows.
func (d *database) withoutForeignKeys(change func() error) error {
	enforced, err := d.finds(`SELECT 1 FROM %[1]s.sqlite_master o, pragma_foreign_key_list(o.name, 'main') k,
		pragma_foreign_keys WHERE foreign_keys AND lower(k."table") IN ` + rebuiltTables)
	switch {
	case err != nil:
		return err
	case !enforced:
		return change()
	case d.conn.InTransaction():
		return errEnforcedKeys
	}
	if err := d.conn.Exec("PRAGMA foreign_keys = off"); err != nil {
		return err
	}
	err = change()
	return errors.Join(err, d.conn.Exec("PRAGMA foreign_keys = on"))
}

// rebuild runs the migration, and returns the statements that restore the user's triggers and indexes.
// It leaves alone tables that were created as they should be, and tables with columns of the user's.
func (d *database) rebuild(migration string) (create []string, err error) {
	needed, err := d.finds(`SELECT 1 FROM %[1]s.sqlite_master t, pragma_table_xinfo(t.name, 'main') c
		WHERE t.name IN ` + rebuiltTables + `
		GROUP BY t.type HAVING max(c.name = 'value' AND c."notnull") AND min(c.pk OR c.name = 'value')`)
	if err != nil {
		return nil, err
	}
	if !needed {
		return nil, d.conn.Exec("UPDATE main.hmm_schema SET version = 4")
	}
	var drop []string
	err = d.query(`SELECT home, type, name, sql FROM (SELECT 'main' home, * FROM %[1]s.sqlite_master
		UNION ALL SELECT 'temp', * FROM temp.sqlite_master WHERE type = 'trigger')
		WHERE type <> 'table' AND lower(tbl_name) IN `+rebuiltTables+` ORDER BY type DESC`, func(row []sqlite.Value) error {
		home, kind, name, sql := row[0].String(), row[1].String(), row[2].String(), row[3].String()
		if home == "temp" {
			sql = strings.Replace(sql, "CREATE", "CREATE TEMP", 1) // SQLite stores it without that word
		}
		if !isOurTrigger(name) {
			drop, create = append(drop, "DROP "+kind+" "+home+"."+sqlite.Quote(name)), append(create, sql)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return create, d.execAll(append(drop, migration))
}
