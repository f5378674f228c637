package ext_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/jmoiron/sqlx"
	"github.com/mattn/go-sqlite3"
	"github.com/sqlite-hmm/sqlite-hmm/ext/driver"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/bridge"
)

// withModels returns the path of a new database that holds the models of the SQL tests.
func withModels(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "models.db")
	db := must(driver.Open(path))
	db.MustExec(string(must(os.ReadFile("testdata/sql/models.inc"))))
	must(0, db.Close())
	return path
}

func wantError(t *testing.T, db *sqlx.DB, query, text string) error {
	t.Helper()
	_, err := queryText(db, query)
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("%s\ngave the error %v, want %q", query, err, text)
	}
	return err
}

// coin is a model whose version shows in every part, so that a mix of two is invalid or gives a third result.
func coin(version int) string {
	p := []float64{0.25, 0.75}[version%2]
	return fmt.Sprintf(`{"start": [%v, %v], "transition": [[%[1]v, %[2]v], [%[1]v, %[2]v]], "emission": [[%[1]v, `+
		`%[2]v], [0.5, 0.5]]}`, p, 1-p)
}

// TestEachResultComesFromOneVersion is also run under the race detector and cgocheck2.
func TestEachResultComesFromOneVersion(t *testing.T) {
	path := withModels(t) + "?_journal_mode=WAL&_busy_timeout=30000&_synchronous=off"
	writer := open(t, path)
	writer.MustExec("INSERT INTO hmm_save VALUES ('coin', ?)", coin(0))
	queries := []string{
		"SELECT hmm_viterbi(?, '[0,1,1]')", "SELECT sum(prob) FROM hmm_steps(?, '[0,1,1]')",
		"SELECT hmm_loglik(?, key, value) FROM json_each('[0,1,1]')",
	}
	var readers sync.WaitGroup
	for reader := range 16 {
		db, query := open(t, path), queries[reader%len(queries)]
		whole := []string{get[string](db, query, coin(0)), get[string](db, query, coin(1))}
		readers.Go(func() {
			for previous, changes := "", 0; changes < 20; {
				var got string
				if err := db.Get(&got, query, "coin"); err != nil || !slices.Contains(whole, got) {
					t.Errorf("%s gave %s, %v; want one of %v", query, got, err, whole)
					return
				}
				if got != previous {
					previous, changes = got, changes+1
				}
			}
		})
	}
	done := make(chan struct{})
	go func() {
		readers.Wait()
		close(done)
	}()
	for version, deadline := 1, time.After(2*time.Minute); ; version++ {
		select {
		case <-done:
			return
		case <-deadline:
			panic("some reader does not see the changes")
		default:
		}
		if version%4 < 2 {
			writer.MustExec("INSERT INTO hmm_save VALUES ('coin', ?)", coin(version))
			continue
		}
		writer.MustExec(`BEGIN IMMEDIATE;
			UPDATE hmm_states SET start = 1 - start WHERE model_id = 4;
			UPDATE hmm_transitions SET prob = 1 - prob WHERE model_id = 4;
			UPDATE hmm_emissions SET prob = 1 - prob WHERE model_id = 4 AND state = 0;
			COMMIT`)
	}
}

func TestReadOnlyDatabase(t *testing.T) {
	db := open(t, "file:"+withModels(t)+"?mode=ro")
	if got := get[string](db, `SELECT hmm_init() || (hmm_viterbi('m0', '[0]') ->> 'path')`); got != `4["A"]` {
		t.Errorf("reading gives %s", got)
	}
	_ = wantError(t, db, "DELETE FROM hmm_models", "readonly database")

	empty := filepath.Join(t.TempDir(), "empty.db")
	open(t, empty).MustExec("CREATE TABLE t (x)")
	_ = wantError(t, open(t, "file:"+empty+"?mode=ro"), "SELECT hmm_init()",
		"readonly database; run SELECT hmm_init() alone on a writable database")
}

func TestLockedDatabase(t *testing.T) {
	path := withModels(t) + "?_busy_timeout=10"
	db, holder := open(t, path), open(t, path)
	const query = "SELECT hmm_loglik('m0', '[0]')"
	want := get[float64](db, query)
	holder.MustExec("BEGIN EXCLUSIVE")
	if err, ok := errors.AsType[sqlite3.Error](wantError(t, db, query, "hmm_loglik: database is locked")); !ok ||
		err.Code != sqlite3.ErrBusy {
		t.Errorf("the code is %v, which a host would not retry", err.Code)
	}
	holder.MustExec("ROLLBACK")
	if got := get[float64](db, query); got != want {
		t.Errorf("after the lock the result is %v, want %v", got, want)
	}
}

func TestFullDatabase(t *testing.T) {
	fresh := open(t, filepath.Join(t.TempDir(), "fresh.db"))
	fresh.MustExec("PRAGMA max_page_count = 6")
	_ = wantError(t, fresh, "SELECT hmm_init()", "full")
	if count := get[int](fresh, "SELECT count(*) FROM sqlite_master"); count != 0 {
		t.Errorf("%d objects were left behind", count)
	}

	db := open(t, withModels(t))
	before := get[string](db, "SELECT hmm_model('m0')")
	db.MustExec(fmt.Sprint("PRAGMA max_page_count = ", get[int](db, "PRAGMA page_count")))
	_ = wantError(t, db, "INSERT INTO hmm_save SELECT 'm0', hmm_fit('[0.5,1,2,3]', json_object('states', 40, "+
		"'restarts', 1, 'max_iter', 1))", "full")
	if after := get[string](db, "SELECT hmm_model('m0')"); after != before {
		t.Errorf("the model became %s", after)
	}
}

func TestUTF16Database(t *testing.T) {
	for _, h := range hosts {
		t.Run(h.name, func(t *testing.T) {
			for _, name := range []string{"textbook", "tables", "families", "rows", "decoded"} {
				h.check(t, ":memory:",
					append([]statement{{sql: "PRAGMA encoding = 'UTF-16le';"}}, readScript(t, "testdata/sql/"+name+".sql")...))
			}
		})
	}
}

func TestJSONBFromSQLite(t *testing.T) {
	db := open(t, withModels(t))
	for _, query := range []string{
		`SELECT hmm_viterbi(jsonb(hmm_model(1)), jsonb('["dry",null]')) = hmm_viterbi(1, '["dry",null]')`,
		`SELECT hmm_loglik('m0', jsonb('[0x1, .0, +1., ''\x30'', "\u0031"]')) = hmm_loglik('m0', '[1,0,1,0,1]')`,
		`SELECT hmm_seq(1, jsonb_object('a"', 1.5, 'b', jsonb_array())) = '[{"a\"":1.5,"b":[]}]'`,
		`SELECT hmm_fit(jsonb('[0,1]'), jsonb('{states: 1}')) = hmm_fit('[0,1]', 1)`,
		`SELECT hmm_filter('m0', '[1]', jsonb(hmm_filter('m0', '[0]'))) ->> 'length' = 2`,
	} {
		if !get[bool](db, query) {
			t.Errorf("false: %s", query)
		}
	}
}

// nothingLeftBehind returns a check that there are as many handles and goroutines as now.
func nothingLeftBehind(t *testing.T) func() {
	handles, goroutines := bridge.LiveHandles(), runtime.NumGoroutine()
	return func() {
		for tries := 0; runtime.NumGoroutine() > goroutines && tries < 1000; tries++ {
			time.Sleep(time.Millisecond) // for database/sql's own watchers
		}
		if bridge.LiveHandles() != handles || runtime.NumGoroutine() > goroutines {
			t.Errorf("handles went from %d to %d, goroutines from %d to %d", handles, bridge.LiveHandles(), goroutines,
				runtime.NumGoroutine())
		}
	}
}

func TestCancellingLeavesNothingBehind(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	db := must(driver.Open(withModels(t), driver.WithProgress(func(float64) { cancel() })))
	defer func() { must(0, db.Close()) }()
	db.MustExec("CREATE TABLE long AS SELECT hmm_sample('weather', 100000, 1) -> 'obs' obs")
	get[int](db, "SELECT count(*) FROM hmm_steps('m0', '[]')") // which stays connected
	defer nothingLeftBehind(t)()
	// Left alone, this would take days.
	err := db.GetContext(ctx, new(string), `SELECT hmm_fit(obs, '{"states": 100, "restarts": 1000, "tol": 0}') FROM long`)
	if !errors.Is(err, context.Canceled) {
		t.Errorf("the error is %v", err)
	}
	if got := get[int](db, "SELECT count(*) FROM (SELECT 1 FROM long, hmm_steps('weather', obs) LIMIT 200)"); got != 200 {
		t.Errorf("afterwards a query gives %d rows", got)
	}
}

func TestPanicBecomesAnError(t *testing.T) {
	db := must(driver.Open(":memory:", driver.WithProgress(func(float64) { panic("boom") })))
	defer func() { must(0, db.Close()) }()
	defer nothingLeftBehind(t)()
	// A worker left behind would go on for minutes.
	_ = wantError(t, db, `SELECT hmm_fit(hmm_split(hex(zeroblob(200000)) || 'F', ''), '{"states": 100, "family":
		"categorical", "tol": 0}')`, "hmm_fit: internal error: boom")
	if got := get[string](db, "SELECT hmm_split('a')"); got != `["a"]` {
		t.Errorf("afterwards a query gives %s", got)
	}
}

func TestNoAllocationPerRow(t *testing.T) {
	db := open(t, withModels(t))
	db.MustExec(`CREATE TABLE sequences AS WITH n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 5000)
		SELECT hmm_sample('weather', 20, i) -> 'obs' obs FROM n`)
	db.MustExec("CREATE TABLE long AS SELECT hmm_sample('weather', 50000, 1) -> 'obs' obs")
	for _, query := range []string{
		"SELECT count(hmm_viterbi('weather', obs)) FROM sequences",
		"SELECT count(hmm_loglik(1, obs) + hmm_prob(1, obs)) FROM sequences",
		"SELECT length(hmm_counts(1, obs)) FROM sequences",
		"SELECT count(observed || state || prob || surprise) FROM long, hmm_steps(1, obs)",
		"SELECT length(hmm_viterbi(1, key, value)) FROM long, json_each(obs)",
	} {
		if allocations := testing.AllocsPerRun(1, func() { get[int](db, query) }); allocations > 500 {
			t.Errorf("%s allocates %v times", query, allocations)
		}
	}
}

func TestLargeCallsLeaveSmallBuffers(t *testing.T) {
	const channels, steps = 64, 50_000
	db := open(t, ":memory:")
	vector := "[" + strings.Repeat("1,", channels-1) + "1]"
	wide := fmt.Sprintf(`{"family": "gaussian", "start": [1], "transition": [[1]], "emission": [{"mean": %s, `+
		`"variance": %[1]s}]}`, vector)
	live := func() uint64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return stats.HeapAlloc
	}
	before := live()
	for buffers, run := range map[string]func(){
		"reader's": func() {
			get[int](db, "SELECT length(hmm_viterbi(?, '[' || replace(hex(zeroblob(?)), '00', ? || ',') || 'null]'))", wide,
				steps, vector)
		},
		"workspace's": func() {
			get[int](db, "SELECT count(*) FROM hmm_trellis(?, hmm_split(hex(zeroblob(100000)), ''))", coin(0))
		},
	} {
		run()
		if after := live(); after > before+8<<20 {
			t.Errorf("after filling the %s buffers, %d MB more are live", buffers, (after-before)>>20)
		}
	}
}
