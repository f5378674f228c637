package ext_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"
)

const benchmarkSteps = 40_000

var benchmarkModels = map[string]string{
	"symbols": `"symbols": ["home", "search", "product", "cart"],
		"emission": [[0.7, 0.1, 0.1, 0.1], [0.1, 0.7, 0.1, 0.1], [0.1, 0.1, 0.7, 0.1], [0.1, 0.1, 0.1, 0.7]]`,
	"readings": `"family": "gaussian", "emission": [
		{"mean": 0, "variance": 1}, {"mean": 2, "variance": 1}, {"mean": 4, "variance": 1}, {"mean": 6, "variance": 1}]`,
}

// Each query gives one number, from the tables sequences(id, obs) and steps(id, t, value).
var benchmarkQueries = map[string]string{
	"viterbi":      "SELECT count(hmm_viterbi(1, obs)) FROM sequences",
	"prob":         "SELECT count(hmm_prob(1, obs)) FROM sequences",
	"posterior":    "SELECT count(hmm_posterior(1, obs)) FROM sequences",
	"filter":       "SELECT count(hmm_filter(1, obs)) FROM sequences",
	"forecast":     "SELECT count(hmm_forecast(1, obs, 2)) FROM sequences",
	"steps":        "SELECT sum(state + prob) FROM sequences, hmm_steps(1, obs)",
	"runs":         "SELECT sum(length) FROM sequences, hmm_runs(1, obs)",
	"counts":       "SELECT length(hmm_counts(1, obs)) FROM sequences",
	"fit":          `SELECT length(hmm_fit(obs, '{"init": 1, "max_iter": 5, "tol": 0}')) FROM sequences`,
	"viterbi rows": "SELECT count(r) FROM (SELECT hmm_viterbi(1, t, value) r FROM steps GROUP BY id)",
	"decoded":      "SELECT sum(state) FROM decoded",
	"seq rows":     "SELECT count(r) FROM (SELECT hmm_seq(t, value) r FROM steps GROUP BY id)",
	"fit rows":     `SELECT length(hmm_fit(id, t, value, '{"init": 1, "max_iter": 5, "tol": 0}')) FROM steps`,
}

func BenchmarkSQL(b *testing.B) {
	for _, kind := range slices.Sorted(maps.Keys(benchmarkModels)) {
		for _, length := range []int{20, 10_000} {
			db := open(b, ":memory:")
			get[int](db, "SELECT hmm_init()")
			db.MustExec(`INSERT INTO hmm_save VALUES ('model', ?)`, `{"start": [0.25, 0.25, 0.25, 0.25],
				"transition": [[0.7, 0.1, 0.1, 0.1], [0.1, 0.7, 0.1, 0.1], [0.1, 0.1, 0.7, 0.1], [0.1, 0.1, 0.1, 0.7]],`+
				benchmarkModels[kind]+"}")
			db.MustExec(`CREATE TABLE steps (id INTEGER, t INTEGER, value, PRIMARY KEY (id, t)) WITHOUT ROWID`)
			db.MustExec(`WITH n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ?)
				INSERT INTO steps SELECT i, key, iif(type = 'real', round(value, 3), value)
				FROM n, json_each(hmm_sample(1, ?, i), '$.obs')`, benchmarkSteps/length, length)
			db.MustExec(`CREATE TABLE sequences AS SELECT id, hmm_seq(t, value) obs FROM steps GROUP BY id`)
			db.MustExec(`CREATE VIRTUAL TABLE decoded USING hmm(steps, model=1, by=id, time=t, value=value)`)
			get[int](db, "SELECT hmm_config('threads', 1)")
			for _, name := range slices.Sorted(maps.Keys(benchmarkQueries)) {
				b.Run(fmt.Sprintf("%s/%s/steps=%d", name, kind, length), func(b *testing.B) {
					for b.Loop() {
						get[float64](db, benchmarkQueries[name])
					}
					b.ReportMetric(float64(b.Elapsed())/float64(b.N*benchmarkSteps), "ns/step")
				})
			}
		}
	}
}
