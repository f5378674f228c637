package driver_test

import (
	"testing"

	"github.com/sqlite-hmm/sqlite-hmm/ext/driver"
)

func BenchmarkResults(b *testing.B) {
	db, err := driver.Open(":memory:")
	if err != nil {
		b.Fatal(err)
	}
	db.MustExec(`SELECT hmm_init();
		INSERT INTO hmm_save VALUES ('m', '{"states": ["calm", "busy"], "start": [0.5, 0.5],
			"transition": [[0.9, 0.1], [0.1, 0.9]], "emission": [[0.9, 0.1], [0.2, 0.8]]}');
		CREATE TABLE sequences AS WITH n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 2000)
		SELECT hmm_sample('m', 100, i) -> 'obs' obs FROM n`)
	for name, into := range map[string]func() any{
		"strings": func() any { return new([]string) },
		"typed":   func() any { return new([]driver.Viterbi) },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if err := db.Select(into(), "SELECT hmm_viterbi('m', obs) FROM sequences"); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
