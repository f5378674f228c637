package main

import (
	"context"
	sqldriver "database/sql/driver"
	"errors"
	"fmt"
	"strings"

	"github.com/mattn/go-sqlite3"
	"golang.org/x/sync/errgroup"
)

// A rowSource visits rows, and may reuse their memory.
type rowSource func(ctx context.Context, visit func(row []any) error) error

// insert adds rows to a table. For speed, one statement takes many rows while the next batch is being read.
func (db *database) insert(table string, columns []string, rows rowSource) error {
	const batchValues = 2000
	width := len(columns)
	batchSize := max(1, batchValues/width) * width
	full, free := make(chan []sqldriver.NamedValue, 4), make(chan []sqldriver.NamedValue, 4)
	for range cap(free) {
		free <- nil
	}
	group, ctx := errgroup.WithContext(db.ctx)
	group.Go(func() error {
		defer close(full)
		batch := <-free
		err := rows(ctx, func(row []any) error {
			for _, value := range row {
				batch = append(batch, sqldriver.NamedValue{Ordinal: len(batch) + 1, Value: value})
			}
			if len(batch) < batchSize {
				return nil
			}
			full <- batch
			select {
			case batch = <-free:
				return nil
			case <-ctx.Done():
				return ctx.Err()
			}
		})
		if err == nil && len(batch) > 0 {
			full <- batch
		}
		return err
	})
	tuple := "(?" + strings.Repeat(", ?", width-1) + ")"
	group.Go(func() error {
		return db.raw(func(conn *sqlite3.SQLiteConn) error {
			statementFor := func(values int) string {
				return fmt.Sprintf("INSERT INTO %s (%s) VALUES %s%s", table, quoteAll(columns), tuple,
					strings.Repeat(", "+tuple, values/width-1))
			}
			// The reader watches the context, which here would cost a goroutine for each statement.
			quiet := context.WithoutCancel(ctx)
			statement, err := conn.Prepare(statementFor(batchSize))
			if err != nil {
				return err
			}
			for batch := range full {
				if len(batch) == batchSize {
					_, err = statement.(*sqlite3.SQLiteStmt).ExecContext(quiet, batch)
				} else {
					_, err = conn.ExecContext(quiet, statementFor(len(batch)), batch)
				}
				if err != nil {
					break
				}
				free <- batch[:0]
			}
			return errors.Join(err, statement.Close())
		})
	})
	return group.Wait()
}
