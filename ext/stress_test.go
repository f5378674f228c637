package ext_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/sqlite-hmm/sqlite-hmm/ext/driver"
)

// scaled is the full size under make stress, and a quick one otherwise.
func scaled(quick, full int) int {
	if os.Getenv("HMM_STRESS") != "" {
		return full
	}
	return quick
}

// bigModel takes many pages to store.
func bigModel(version int) string {
	const symbols = 500
	row := slices.Repeat([]float64{1.0 / symbols}, symbols)
	row[version], row[9] = 0, 2.0/symbols
	return string(must(json.Marshal(map[string]any{
		"start": []int{version, 1 - version}, "transition": [][]int{{version, 1 - version}, {1, 0}},
		"emission": [][]float64{row, row},
	})))
}

// saveUntilKilled runs in a child process.
func saveUntilKilled(path string) {
	db := must(driver.Open(path + "&_cache_size=2")) // so that pages reach the file mid-statement
	fmt.Println("ready")
	for version := 0; ; version = 1 - version {
		db.MustExec("SELECT hmm_init(); INSERT INTO hmm_save VALUES ('big', ?)", bigModel(version))
	}
}

func TestStressKills(t *testing.T) {
	if os.Getenv("HMM_EMULATED") != "" {
		t.Skip("an emulated test cannot start itself")
	}
	memory := open(t, ":memory:")
	whole := []string{get[string](memory, "SELECT hmm_model(?)", bigModel(0)),
		get[string](memory, "SELECT hmm_model(?)", bigModel(1))}
	objects := get[int](open(t, withModels(t)), "SELECT count(*) FROM sqlite_master")
	rng, outcomes := rand.New(rand.NewPCG(1, 1)), map[string]int{}
	for kill := range scaled(20, 200) {
		file := filepath.Join(t.TempDir(), "victim.db")
		path := file + "?_journal_mode=" + []string{"DELETE", "WAL"}[kill%2]
		victim := exec.Command(os.Args[0])
		victim.Env = append(os.Environ(), "HMM_TEST_VICTIM="+path)
		ready := bufio.NewReader(must(victim.StdoutPipe()))
		must(0, victim.Start())
		must(ready.ReadString('\n'))
		// From 0.2 to 100 ms, as often within hmm_init as within the saves.
		time.Sleep(time.Duration(float64(200*time.Microsecond) * float64(int(1)<<rng.IntN(9)) * (1 + rng.Float64())))
		must(0, victim.Process.Kill())
		_ = victim.Wait() // it was killed

		db := must(driver.Open(path))
		if result := get[string](db, "PRAGMA integrity_check"); result != "ok" {
			t.Fatalf("kill %d: %s", kill, result)
		}
		switch found := get[int](db, "SELECT count(*) FROM sqlite_master"); {
		case found == 0:
			outcomes["no tables"]++
		case found != objects:
			t.Fatalf("kill %d left %d of %d schema objects", kill, found, objects)
		case get[int](db, "SELECT (SELECT count(*) FROM hmm_models) + count(*) FROM hmm_emissions") == 0:
			outcomes["no model"]++
		case slices.Contains(whole, get[string](db, "SELECT hmm_model('big')")):
			outcomes["a whole model"]++
		default:
			t.Fatalf("kill %d left a mix of two models", kill)
		}
		must(0, db.Close())
	}
	t.Log(outcomes)
}

func TestStressEndurance(t *testing.T) {
	host := compiled(t, "endurance")
	output := run(t, "", host, library(), withModels(t), strconv.Itoa(scaled(500, 10_000)),
		strconv.Itoa(scaled(30_000, 1_000_000)))
	type reading struct {
		Phase                   string
		Files, Resident, Malloc int
		Debug                   struct {
			Handles, Goroutines int
			Heap                int `json:"heap_bytes"`
		}
	}
	phases := map[string][]reading{}
	for line := range strings.Lines(output) {
		var r reading
		must(0, json.Unmarshal([]byte(line), &r))
		phases[r.Phase] = append(phases[r.Phase], r)
	}
	for _, phase := range []string{"cycles", "calls"} {
		early, late := phases[phase][2], phases[phase][9]
		// The heap includes what was allocated during the latest collection, which a busy machine prolongs.
		for _, r := range phases[phase][6:] {
			late.Debug.Heap = min(late.Debug.Heap, r.Debug.Heap)
		}
		t.Logf("after 30%% and 100%%:\n%+v\n%+v", early, late)
		if late.Files != early.Files || late.Debug.Handles != early.Debug.Handles ||
			late.Debug.Goroutines > early.Debug.Goroutines ||
			late.Malloc > early.Malloc+64<<10 || late.Debug.Heap > early.Debug.Heap+2<<20 ||
			late.Resident > early.Resident+8<<20 {
			t.Errorf("%s: something grows", phase)
		}
	}
}

func TestStressManyModels(t *testing.T) {
	db, models := open(t, withModels(t)), scaled(5000, 100_000)
	db.MustExec(`WITH n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ?) 
		INSERT INTO hmm_save SELECT 'user ' || i, 'm0' FROM n`, models)
	if used := get[int](db, "SELECT count(hmm_loglik(id, '[0]')) FROM hmm_models WHERE id > 3"); used != models {
		t.Fatalf("used %d models", used)
	}
	t.Log(get[string](db, "SELECT hmm_debug()"))
	const limit = 1 << 20
	db.MustExec("SELECT hmm_config('memory_limit', ?)", limit)
	if cached := get[int](db, "SELECT hmm_debug() ->> 'cached_bytes' WHERE hmm_loglik(1, '[]') = 0"); cached > limit {
		t.Errorf("%d bytes of models are cached", cached)
	}
}

// TestStressInterrupts reports waits, which are for people to judge. It fails only if a call or the connection does.
func TestStressInterrupts(t *testing.T) {
	path := withModels(t)
	db := open(t, path)
	db.MustExec(`CREATE TABLE long AS SELECT hmm_sample('weather', ?, 1) -> 'obs' obs;
		CREATE TABLE medium AS SELECT hmm_sample('weather', 20000, 1) -> 'obs' obs;
		CREATE TABLE wide AS SELECT hmm_seq(t, step) obs FROM (
			SELECT key / 256 t, json_group_array(random() / 1e18) step FROM medium,
			json_each(obs) WHERE t < 20000 / 256 GROUP BY t);
		CREATE TABLE docs AS SELECT hmm_fit('["dry","damp","soggy","dryish"]', json_object('states', ?, 'max_iter', 0,
		'restarts', 1)) doc;
		INSERT INTO hmm_save SELECT 'large', doc FROM docs;`, scaled(10_000, 10_000_000), scaled(20, 1024))
	db.MustExec(`CREATE TABLE readings AS WITH n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ?)
			SELECT random() t, random() / 1e18 x, i % 2 v FROM n;
		CREATE VIRTUAL TABLE decoded USING hmm(readings, model='m0', time=t, value=v)`, scaled(10, 2_000_000))
	calls := []string{
		"SELECT hmm_fit(obs, 60) FROM medium",
		"SELECT hmm_viterbi('large', obs) FROM medium",
		"SELECT count(*) FROM medium, hmm_paths('weather', obs, 10000)",
		"SELECT unicode(obs) FROM long", // SQLite's own reading of the value, which nothing interrupts
		"SELECT hmm_viterbi('weather', obs) FROM long",
		"SELECT count(surprise + prob) FROM long, hmm_steps('weather', obs)",
		"SELECT hmm_fit(obs, 3) FROM long",
		"SELECT hmm_counts('weather', obs) FROM long",
		"SELECT hmm_counts('large', obs) FROM medium",
		"SELECT hmm_posterior('large', obs) FROM medium",
		"SELECT hmm_model(doc) FROM docs",
		"SELECT hmm_forecast('large', '[]', 10000)",
		"SELECT hmm_sample('weather', 10000000)",
		"SELECT max(p_value), max(prob) FROM decoded",
		"SELECT hmm_best_path(t / 1e14, rowid, t, x), hmm_best_path(v, NULL, t, x) FROM readings",
		"SELECT count(state) FROM readings r LEFT JOIN decoded d ON d.rowid = r.rowid",
		`SELECT hmm_fit(1, t, x, t % 7, '{"family": "student", "states": 5, "lags": 3, "regress_on": "u"}') FROM readings`,
		`SELECT hmm_fit(1, t, x, '{"states": 12, "max_iter": 3, "restarts": 1, "std_errors": true}') FROM readings
			WHERE rowid < 50000`,
		`SELECT hmm_fit(1, t / 1e12, x, '{"states": 16, "time": "continuous"}') FROM readings WHERE rowid < 200000`,
		`SELECT hmm_fit(1, rowid + rowid / 3, x, '{"states": 60, "step": 1}') FROM readings`,
		`SELECT hmm_fit(1, t, 's' || (t % 16), x, '{"states": 3, "regress_on": ["x"]}') FROM readings`,
		`SELECT hmm_fit(1, t, x, t % 7, t % 11, '{"states": 4, "covariance": "full", "lags": 60, "shared": ["lags"]}')
			FROM readings WHERE rowid < 20000`,
		`SELECT hmm_forecast('{"family": "gamma", "start": [1, 0], "transition": [[0.9, 0.1], [0.2, 0.8]],
			"emission": [{"mean": 1, "sd": 2}, {"mean": 9, "sd": 1}]}', '[]', 1000000, NULL, 0.9)`,
		`SELECT hmm_fit(1, t, x, v, '{"states": 8, "transition_on": ["v"]}') FROM readings`,
		`SELECT hmm_viterbi('{"family": "gaussian", "start": [1, 0], "transition": [[0, 1], [1, 0]],
			"duration": [{"mean": 2000, "size": 5}, {"mean": 2000, "size": 5}],
			"emission": [{"mean": 0, "variance": 30}, {"mean": 0, "variance": 31}]}', t, x)
			FROM readings WHERE rowid < 100000`,
		"WITH n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 2000000) SELECT hmm_seq(random(), i) FROM n",
		`SELECT hmm_config('memory_limit', 8e9); SELECT hmm_fit('["a","b","a"]', '{"states": 4096, "restarts": 2, "stop":
			true}')`,
		`SELECT hmm_fit(obs, '{"states": 8, "covariance": "full"}') FROM wide`,
	}
	t.Log("\n" + run(t, "",
		append([]string{compiled(t, "interrupt"), library(), path}, calls[:scaled(1, len(calls))]...)...))
}
