package database

import (
	"context"

	"golang.org/x/sync/errgroup"
)

// A RowSource visits rows of one width, and may reuse their memory.
type RowSource func(ctx context.Context, visit func(row []any) error) error

// batchValues is about how many values a batch holds.
const batchValues = 2000

// pipe hands rows to take in batches, laid end to end, while another core reads on. SQLite is on one side of it.
// A batch is not to be kept, and all but the last have the same length.
func pipe(ctx context.Context, rows RowSource, take func(batch []any) error) error {
	const depth = 4
	full, free := make(chan []any, depth), make(chan []any, depth)
	for range depth {
		free <- nil
	}
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error {
		defer close(full)
		batch := <-free
		err := rows(ctx, func(row []any) error {
			if batch = append(batch, row...); len(batch) < batchValues {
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
	group.Go(func() error {
		for batch := range full {
			if err := take(batch); err != nil {
				return err
			}
			free <- batch[:0]
		}
		return nil
	})
	return group.Wait()
}
