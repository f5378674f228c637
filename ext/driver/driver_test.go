package driver_test

import (
	"database/sql"
	"fmt"
	"log"
	"slices"
	"strings"
	"testing"

	"github.com/sqlite-hmm/sqlite-hmm/ext/driver"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func ExampleOpen() {
	db := must(driver.Open(":memory:"))
	defer func() { must(0, db.Close()) }()

	var tagger driver.Model
	must(0, db.Get(&tagger, `SELECT hmm_fit_labeled(hmm_split('the dog runs'), hmm_split('D N V'))`))
	var best driver.Viterbi
	must(0, db.Get(&best, `SELECT hmm_viterbi(?, ?)`, tagger, driver.Sequence("the", "cat", "runs")))
	fmt.Println(tagger.States, best.Path, best.Unknown)
	// Output: [D N V] [D N V] 1
}

const coin = `{"start": [0.5, 0.5], "transition": [[1, 0], [0, 1]], "emission": [[0.9, 0.1], [0.1, 0.9]]}`

func TestProbIsComparableAndClustersComeBeside(t *testing.T) {
	db := must(driver.Open(":memory:"))
	defer func() { must(0, db.Close()) }()
	const query = `SELECT hmm_prob(json_set(?, '$.clusters', json('{"a": [0], "b": [1]}')), '[0]')`
	var plain driver.Prob
	var clustered driver.ClusterProb
	must(0, db.Get(&plain, query, coin))
	must(0, db.Get(&clustered, query, coin))
	if share := clustered.Clusters["a"]; plain != clustered.Prob || plain.Length != 1 || share < 0.89 || share > 0.91 {
		t.Errorf("got %+v and %+v", plain, clustered)
	}
}

func TestTypedResults(t *testing.T) {
	db := must(driver.Open(":memory:"))
	defer func() { must(0, db.Close()) }()
	var row struct {
		Prob      driver.Prob
		Posterior driver.Posterior
		Forecast  driver.Forecast
		Sample    driver.Sample
		Nothing   *driver.Viterbi
	}
	query := must(db.PrepareNamed(`SELECT hmm_prob(:m, :obs) prob, hmm_posterior(:m, :obs) posterior, hmm_forecast(:m,
		:obs) forecast,
		hmm_sample(:m, 4) sample, hmm_viterbi(:m, NULL) "nothing"`))
	must(0, query.Get(&row, map[string]any{"m": coin, "obs": driver.Sequence[any](1, nil)}))
	if row.Prob.Prob != 0.5 || row.Prob.Missing != 1 || !slices.Equal(row.Posterior.Path, []driver.Label{"1", "1"}) ||
		row.Forecast[0].States["1"] < 0.89 || len(row.Sample.Obs) != 4 || row.Nothing != nil {
		t.Errorf("got %+v", row)
	}
	if err := db.Get(new(driver.Viterbi), "SELECT NULL"); err == nil ||
		!strings.Contains(err.Error(), "scan into a pointer") {
		t.Errorf("scanning NULL gives %v", err)
	}

	// The first state's share underflows, and must survive the trip through Go.
	var live driver.Filter
	for _, part := range [][]int{slices.Repeat([]int{1}, 500), {}, make([]int, 501)} {
		must(0, db.Get(&live, "SELECT hmm_filter(?, ?, ?)", coin, driver.Sequence(part...), live))
	}
	if live.State != "0" || live.Length != 1001 {
		t.Errorf("the live state is %+v", live)
	}
}

func TestPlainDriverStaysPlain(t *testing.T) {
	for _, name := range []string{driver.Name, "sqlite3"} {
		db := must(sql.Open(name, ":memory:"))
		if _, err := db.Exec("SELECT hmm_version()"); (err == nil) != (name == driver.Name) {
			t.Errorf("with the driver %s the error is %v", name, err)
		}
		must(0, db.Close())
	}
	if _, err := driver.Open(t.TempDir() + "/no/such/folder.db"); err == nil {
		t.Error("a path that cannot be opened gives no error")
	}
}

func TestForecastsSumToOne(t *testing.T) {
	db, err := driver.Open(":memory:")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = db.Close() }()
	var forecast driver.Forecast
	err = db.Get(&forecast, `SELECT hmm_forecast('{"start": [1], "transition": [[0.5]], "stop": [0.5],
		"emission": [[0.75]], "unknown": [0.25]}', '[0]')`)
	if err != nil || forecast[0].Survival != 0.5 || string(forecast[0].Unknown) != "0.25" {
		t.Errorf("got %+v, %v", forecast, err)
	}
}
