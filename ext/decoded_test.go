package ext_test

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/sqlite-hmm/sqlite-hmm/ext/driver"
)

func withDecodedTable(t *testing.T, sequences, length int) (path string) {
	path = withModels(t)
	db := must(driver.Open(path))
	db.MustExec(`CREATE TABLE r AS WITH n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i + 1 < ?1 * ?2)
		SELECT i / ?2 g, i t, i * i % 7 > 2 v FROM n`, sequences, length)
	db.MustExec("CREATE INDEX i ON r (g); CREATE VIRTUAL TABLE d USING hmm(r, model='m0', by=g, time=t, value=v)")
	must(0, db.Close())
	return path
}

func TestEditsDuringAScanOfADecodedTable(t *testing.T) {
	db := open(t, withDecodedTable(t, 3, 50))
	get[int](db, "SELECT count(*) FROM d")
	defer nothingLeftBehind(t)()
	tx := db.MustBegin()
	const states = "SELECT group_concat(state, '') FROM d WHERE g = ?"
	var first, last, scanned string
	must(0, tx.Get(&first, states, 0))
	rows := must(tx.Query("SELECT state FROM d WHERE g <> 1"))
	for count := 0; rows.Next(); count++ {
		var state string
		must(0, rows.Scan(&state))
		scanned += state
		if count == 5 {
			tx.MustExec("UPDATE r SET v = 1")
			must(0, tx.Get(&last, states, 2))
		}
	}
	must(0, cmp.Or(rows.Err(), tx.Rollback()))
	if last != strings.Repeat("B", 50) || scanned != first+last {
		t.Errorf("the scan gave %s, but the sequences are %s before the edit and %s after it", scanned, first, last)
	}
}

// A table in temp does not make its statement lock the source, so this rests on how SQLite ends transactions.
func TestWindowsShowOneVersionOfTheSource(t *testing.T) {
	const length = 40_000
	path := withDecodedTable(t, 1, length)
	reader, writer := open(t, path), open(t, path)
	reader.MustExec(`PRAGMA journal_mode = wal; CREATE INDEX by_time ON r (g, t);
		CREATE VIRTUAL TABLE temp.live USING hmm(r, model='m0', by=g, time=t, value=v)`)
	rows, count := must(reader.Query("SELECT t FROM live WHERE t >= 0")), 0
	for ; rows.Next(); count++ {
		if count == 0 {
			writer.MustExec("DELETE FROM r WHERE t % 2")
		}
	}
	if must(0, rows.Err()); count != length {
		t.Errorf("the scan gave %d of %d rows", count, length)
	}
}

func TestAScanOutlastsAChangeOfSchema(t *testing.T) {
	db := open(t, withDecodedTable(t, 4, 500))
	db.MustExec("CREATE INDEX by_time ON r (g, t)")
	tx := db.MustBegin()
	rows, count := must(tx.Query("SELECT state FROM d WHERE from_end = 0")), 0
	for ; rows.Next(); count++ {
		if count == 0 {
			tx.MustExec("CREATE TABLE other (a)")
			must(0, tx.Get(new(int), "SELECT max(pos) FROM d WHERE g = 1"))
		}
	}
	if must(0, cmp.Or(rows.Err(), tx.Rollback())); count != 4 {
		t.Errorf("the scan gave %d of 4 rows", count)
	}
}

func TestDecodedTableWithoutItsSource(t *testing.T) {
	for _, h := range hosts {
		t.Run(h.name, func(t *testing.T) {
			path := withDecodedTable(t, 1, 1)
			open(t, path).MustExec("DROP TABLE r")
			h.check(t, path, []statement{
				{sql: "SELECT t, state FROM d WHERE g = 0;", want: `error: there is no table or view "r"`},
				{sql: "CREATE VIEW r AS SELECT g, t, v FROM d;"},
			})
			h.check(t, path, []statement{
				{sql: "SELECT state FROM d;", want: "error: not refer back to this table"},
				{sql: "DROP TABLE d;"},
			})
		})
	}
}

func TestDecodedTablesLeaveNothingBehind(t *testing.T) {
	db := open(t, withDecodedTable(t, 20, 2000))
	get[int](db, "SELECT count(*) FROM d")
	defer nothingLeftBehind(t)()
	get[int](db, "SELECT count(*) FROM (SELECT state FROM r LEFT JOIN d ON d.rowid = r.rowid LIMIT 5000)")
	get[int](db, "SELECT count((SELECT state FROM d WHERE d.g = r.g AND d.t = r.t)) FROM r")
	get[int](db, "SELECT count(*) FROM (SELECT hmm_viterbi('m0', t, v) OVER (ORDER BY t ROWS 2 PRECEDING) FROM r LIMIT 9)")
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	// Left alone, this would take minutes.
	if err := db.GetContext(ctx, new(float64), "SELECT sum(d.p_value) FROM r CROSS JOIN d"); !errors.Is(err,
		context.DeadlineExceeded) {
		t.Errorf("the error is %v", err)
	}
	db.MustExec("UPDATE r SET v = 'x' WHERE t = 30000")
	_ = wantError(t, db, "SELECT count(state) FROM r LEFT JOIN d USING (g, t)", "rowid 30001")
}

// The shell's collation uint finds texts equal whose runs of digits spell the same numbers.
func TestDecodedTableWithACollationOfTheHost(t *testing.T) {
	host{run: inShell(systemShell)}.check(t, withModels(t), parseScript(t, "", `
CREATE TABLE r (g TEXT COLLATE uint, t, v);
INSERT INTO r VALUES ('p7', 1, 0), ('p07', 2, 1), ('p8', 1, 1),
  ('7.0', 1, 0), ('7.00', 2, 0), ('70e-1', 1, 0), ('70e-01', 2, 0);
CREATE INDEX i ON r (g);
CREATE VIRTUAL TABLE d USING hmm(r, model='m0', by=g, time=t, value=v);
SELECT group_concat(pos) FROM d WHERE g IN ('p007', 'p7');
--> 0,1
SELECT pos FROM d WHERE g = 'P07' COLLATE NOCASE;
--> 1
SELECT group_concat(pos) FROM d WHERE g = CAST(7 AS INTEGER);
--> 0,1,0,1
`))
}
