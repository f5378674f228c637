package database

import (
	"context"
	sqldriver "database/sql/driver"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/mattn/go-sqlite3"
	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/ident"
	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/output"
)

// Many rows go through the driver itself, since package sql would convert and copy each value.

func appendNamed(named []sqldriver.NamedValue, values []any) []sqldriver.NamedValue {
	for i, value := range values {
		named = append(named, sqldriver.NamedValue{Ordinal: i + 1, Value: value})
	}
	return named
}

// query visits the names of the columns, and then each row: int64, float64, string, []byte or nil.
// The visitor must not use the database.
func (db *DB) query(sql string, args []any, begin func(columns []string), visit func(row []any) error) error {
	return db.raw(func(conn *sqlite3.SQLiteConn) error {
		rows, err := conn.QueryContext(db.ctx, sql, appendNamed(nil, args))
		if err != nil {
			return err
		}
		// Going by these, the driver would turn a DATE or BOOLEAN column into something else than it holds.
		clear(rows.(*sqlite3.SQLiteRows).DeclTypes())
		width := len(rows.Columns())
		begin(rows.Columns())
		err = pipe(db.ctx, sourceOf(rows, width), func(batch []any) error {
			for row := range slices.Chunk(batch, width) {
				if err := visit(row); err != nil {
					return err
				}
			}
			return nil
		})
		return errors.Join(err, rows.Close())
	})
}

func sourceOf(rows sqldriver.Rows, width int) RowSource {
	return func(_ context.Context, visit func(row []any) error) (err error) {
		values, row := make([]sqldriver.Value, width), make([]any, width)
		for err == nil {
			if err = rows.Next(values); errors.Is(err, io.EOF) {
				return nil
			} else if err == nil {
				for i, value := range values {
					row[i] = value
				}
				err = visit(row)
			}
		}
		return err
	}
}

// Each visits a query's rows.
func (db *DB) Each(sql string, args []any, visit func(row []any) error) error {
	return db.query(sql, args, func([]string) {}, visit)
}

// Insert adds rows to a table, many to a statement.
func (db *DB) Insert(table string, columns []string, rows RowSource) error {
	tuple := "(?" + strings.Repeat(", ?", len(columns)-1) + ")"
	return db.raw(func(conn *sqlite3.SQLiteConn) error {
		statements := map[int]sqldriver.Stmt{} // by the length of the batch
		var named []sqldriver.NamedValue
		err := pipe(db.ctx, rows, func(batch []any) error {
			if statements[len(batch)] == nil {
				statement, err := conn.Prepare(fmt.Sprintf("INSERT INTO %s (%s) VALUES %s%s", table, ident.QuoteAll(columns), tuple,
					strings.Repeat(", "+tuple, len(batch)/len(columns)-1)))
				if err != nil {
					return err
				}
				statements[len(batch)] = statement
			}
			named = appendNamed(named[:0], batch)
			// The source watches the context, which here would cost a goroutine for each statement.
			_, err := statements[len(batch)].(*sqlite3.SQLiteStmt).ExecContext(context.Background(), named)
			return err
		})
		for _, statement := range statements {
			err = errors.Join(err, statement.Close())
		}
		return err
	})
}

// Print writes a query's rows in one of the formats of package output.
func (db *DB) Print(to io.Writer, format, sql string) error {
	return output.Print(to, format, func(begin func([]string), visit func([]any) error) error {
		return db.query(sql, nil, begin, visit)
	})
}
