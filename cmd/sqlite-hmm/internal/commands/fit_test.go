package commands

import (
	"database/sql"
	"path/filepath"
	"testing"

	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/database"
	"github.com/sqlite-hmm/sqlite-hmm/ext/driver"
)

// TestOthersWriteDuringAFit writes whenever the fit reports its progress, and does not wait for a lock.
func TestOthersWriteDuringAFit(t *testing.T) {
	for _, mode := range []string{"delete", "wal"} {
		t.Run(mode, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "d.db")
			other, err := sql.Open("sqlite3", path+"?_busy_timeout=0&_synchronous=off&_journal_mode="+mode)
			if err != nil {
				t.Fatal(err)
			}
			t.Cleanup(func() { _ = other.Close() })
			if _, err := other.Exec(`CREATE TABLE s AS WITH n(t) AS (VALUES (1) UNION ALL SELECT t + 1 FROM n WHERE t < 200)
				SELECT t / 20 % 2 * 3 + t * 37 % 11 / 7.0 AS v FROM n`); err != nil {
				t.Fatal(err)
			}
			var writes []error
			write := func(float64) {
				_, err := other.Exec("INSERT INTO s VALUES (0)")
				writes = append(writes, err)
			}
			f := fitter{name: "m"}
			f.Table, f.Values, f.states, f.others = "s", []string{"v"}, "2", "{}"
			err = database.Open(t.Context(), path, func(db *database.DB) error {
				f.DB = db
				_, err := f.fit()
				return err
			}, driver.WithProgress(write))
			if err != nil || writes == nil {
				t.Fatalf("the fit gave %v after %d reports", err, len(writes))
			}
			for _, err := range writes {
				if err != nil {
					t.Fatalf("a write during the fit gave %v", err)
				}
			}
		})
	}
}
