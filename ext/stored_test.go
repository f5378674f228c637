package ext_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func copyOf(t *testing.T, database string) string {
	path := filepath.Join(t.TempDir(), "copy.db")
	must(0, os.WriteFile(path, must(os.ReadFile(database)), 0o600))
	return path
}

// TestStoredFormatsStillOpen runs the database and the document of each format on every host.
func TestStoredFormatsStillOpen(t *testing.T) {
	for _, folder := range must(filepath.Glob("testdata/format*")) {
		document := strings.TrimSpace(string(must(os.ReadFile(folder + "/document.json"))))
		script := append(readScript(t, folder+"/results.sql"), statement{
			sql:  "SELECT hmm_model('" + document + "') = hmm_model('mixed');",
			want: "1\n", place: "document.json",
		})
		for name, script := range map[string][]statement{
			"upgraded":  script,
			"as it is":  script[1:], // without hmm_init
			"read-only": slices.Concat([]statement{{sql: "PRAGMA query_only = on;"}}, script),
		} {
			for _, h := range hosts {
				t.Run(filepath.Base(folder)+"/"+name+"/"+h.name, func(t *testing.T) {
					h.check(t, copyOf(t, folder+"/models.db"), script)
				})
			}
		}
	}
}

func TestSchema1WorksUntilUpgraded(t *testing.T) {
	path := copyOf(t, "testdata/format1/models.db")
	if version := get[int](open(t, "file:"+path+"?mode=ro"), "SELECT hmm_init()"); version != 1 {
		t.Errorf("a read-only database has version %d", version)
	}
	db := open(t, path)
	const documents = "SELECT group_concat(hmm_model(id)) FROM hmm_models"
	db.MustExec("INSERT INTO hmm_save VALUES ('copy', 'tagger')")
	const timed = "INSERT INTO hmm_save VALUES ('timed', json_set(hmm_model('mixed'), '$.step', 1))"
	if _, err := db.Exec(timed); err == nil || !strings.Contains(err.Error(), "run SELECT hmm_init() to upgrade") {
		t.Errorf("saving a step that the tables cannot hold gives %v", err)
	}
	before := get[string](db, documents)
	if version := get[int](db, "SELECT hmm_init()"); version != 4 || get[string](db, documents) != before {
		t.Errorf("the upgrade to version %d changed a model", version)
	}
	if !get[bool](db, "SELECT hmm_model('copy') -> 'fit' IS NOT NULL") {
		t.Error("the report is gone")
	}
}

func TestModelsInAttachedDatabases(t *testing.T) {
	other := filepath.Join(t.TempDir(), "other.db")
	open(t, other).MustExec(`SELECT hmm_init(); INSERT INTO hmm_save VALUES ('coin', ?), ('m0', ?);
		CREATE VIEW by_id AS SELECT hmm_loglik(1, '[0]'); CREATE VIEW by_name AS SELECT hmm_loglik('coin', '[0]')`,
		coin(0), get[string](open(t, withModels(t)), "SELECT hmm_model('m0')"))
	for _, h := range hosts {
		t.Run(h.name, func(t *testing.T) {
			h.check(t, withModels(t), []statement{
				{sql: "SELECT hmm_loglik(1, '[]');", want: "0.0\n"},
				{sql: "ATTACH ':memory:' AS plain;"},
				{sql: "ATTACH '" + copyOf(t, other) + `' AS "the %s other";`},
				{sql: "SELECT * FROM by_id;",
					want: "error: the databases main, the %s other each have a model with id 1, and they differ"},
				{sql: "SELECT * FROM by_name;", want: "-0.8267…\n"},
				{sql: "SELECT hmm_loglik('m0', '[0]');", want: "-0.5978…\n"},
				{sql: "SELECT hmm_model(1, 'MAIN') -> 'states', hmm_model(1, 'the %s other') -> 'states';",
					want: `["sun","cloud","rain"]|[0,1]` + "\n"},
				{sql: "SELECT hmm_model(1, 'third');", want: `error: there is no database "third"`},
				{sql: `INSERT INTO "the %s other".hmm_save VALUES ('m0', 'coin');`},
				{sql: "SELECT hmm_loglik('m0', '[0]');", want: `error: each have a model named "m0"`},
				{sql: `DETACH "the %s other";`},
				{sql: "SELECT hmm_model(1) -> 'states';", want: `["sun","cloud","rain"]` + "\n"},
			})
		})
	}
}
