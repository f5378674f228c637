package ext_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// TestTenIterationsMatchHmmlearn uses the values that testdata/hmmlearn_reference.py writes.
func TestTenIterationsMatchHmmlearn(t *testing.T) {
	var cases []struct {
		Name                       string
		Sequences, Options, Fitted json.RawMessage
		LogLikelihood              float64 `json:"log_likelihood"`
	}
	must(0, json.Unmarshal(must(os.ReadFile("testdata/hmmlearn_reference.json")), &cases))
	db := open(t, ":memory:")
	for _, c := range cases {
		t.Run(c.Name, func(t *testing.T) {
			ours := get[string](db, "SELECT hmm_fit(value, ?) FROM json_each(?)", string(c.Options), string(c.Sequences))
			var pairs []struct {
				Path       string
				Want, Have float64
			}
			must(0, db.Select(&pairs, `SELECT fullkey path, value want, coalesce(?1 ->> fullkey, 0) have
				FROM json_tree(json_set(hmm_model(?2), '$.fit.log_likelihood', ?3)) WHERE type = 'real'`, ours, string(c.Fitted),
				c.LogLikelihood))
			if len(pairs) < 15 {
				t.Fatalf("only %d numbers are compared", len(pairs))
			}
			for _, p := range pairs {
				if !(math.Abs(p.Have-p.Want) <= 1e-8) {
					t.Errorf("%s is %v, want %v", p.Path, p.Have, p.Want)
				}
			}
		})
	}
}

// TestPublicData fits the data sets of docs/accuracy.md with default options, in the shell.
func TestPublicData(t *testing.T) {
	folder := cmp.Or(os.Getenv("HMM_DATA"), "../../shared/data")
	if _, err := os.Stat(folder); err != nil {
		t.Skip("the public data sets are absent; set HMM_DATA to their folder")
	}
	shell, path := systemShell(t), filepath.Join(t.TempDir(), "data.db")
	imports := fmt.Sprintf("CREATE TABLE fasta AS SELECT CAST(readfile('%s/lambda_phage.fa') AS TEXT) text;\n", folder)
	for _, file := range must(filepath.Glob(folder + "/*.csv")) {
		imports += fmt.Sprintf(".import --csv %s %s\n", file, strings.TrimSuffix(filepath.Base(file), ".csv"))
	}
	if output := run(t, imports, shell, path); output != "" {
		t.Fatal(output)
	}
	host{"system shell", inShell(systemShell)}.check(t, path, readScript(t, "testdata/public_data.sql"))
}
