package ext_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

// releasedSchemas are databases as each release wrote them, in order of version.
var releasedSchemas = []string{
	"testdata/format1/models.db", "testdata/format2/models.db", "testdata/format2-schema3/models.db",
}

// contents is a query for all that an upgrade must keep.
const contents = `SELECT group_concat(id || name || hmm_model(id))
	|| (SELECT group_concat(model_id || state || parameter || quote(value) || channel || component)
		FROM hmm_parameters WHERE model_id > 0)
	|| (SELECT quote(group_concat(rowid || symbol)) FROM hmm_emissions)
	|| (SELECT group_concat(name || seq) FROM sqlite_sequence)
	|| (SELECT quote(group_concat(fit)) FROM hmm_fits) FROM hmm_models`

// additions are a user's own objects around hmm_parameters.
const additions = `CREATE VIEW means AS SELECT * FROM hmm_parameters WHERE parameter = 'mean';
CREATE INDEX by_value ON hmm_parameters (value);
CREATE TABLE audit (what);
CREATE TRIGGER hmm_parameters_audit AFTER INSERT ON HMM_PARAMETERS BEGIN INSERT INTO audit VALUES (NEW.value); END;
CREATE TEMP TRIGGER passing AFTER DELETE ON main.hmm_parameters BEGIN INSERT INTO audit VALUES ('gone'); END;
CREATE TABLE notes (a, b, c, d, e, f, FOREIGN KEY (a, b, c, d, e, f) REFERENCES hmm_parameters ON DELETE CASCADE);
INSERT INTO notes SELECT model_id, state, parameter, channel, component, other_channel FROM means LIMIT 2;
`

// upgradeEverywhere runs a script on each released schema and host. In it, $old is the version,
// $unchanged checks the contents, and $additions adds the user's objects.
func upgradeEverywhere(t *testing.T, script string) {
	for i, path := range releasedSchemas {
		text := strings.NewReplacer("$old", fmt.Sprint(i+1), "$additions\n", additions,
			"$unchanged", "SELECT ("+contents+") = (SELECT * FROM was);\n--> 1",
		).Replace("CREATE TABLE was AS " + contents + ";\n" + script)
		for _, h := range hosts {
			t.Run(fmt.Sprint("schema ", i+1, "/", h.name), func(t *testing.T) {
				h.check(t, copyOf(t, path), parseScript(t, t.Name(), text))
			})
		}
	}
}

func TestUpgradeKeepsWhatUsersAdded(t *testing.T) {
	for _, keys := range []string{"0", "1"} {
		upgradeEverywhere(t, strings.ReplaceAll(`PRAGMA foreign_keys = $keys;
$additions
SELECT hmm_init();
--> 4
$unchanged
PRAGMA integrity_check;
--> ok
PRAGMA foreign_key_check;
SELECT foreign_keys, (SELECT count(*) FROM notes), (SELECT count(*) FROM audit) FROM pragma_foreign_keys;
--> $keys|2|0
SELECT count(*) > 0 FROM hmm_parameters INDEXED BY by_value WHERE value > 0;
--> 1
INSERT INTO hmm_parameters VALUES (99, 'on', 'mean', 2.5, 'volts', 0, '');
SELECT value, channel FROM means WHERE model_id = 99;
--> 2.5|volts
DELETE FROM hmm_parameters WHERE model_id = 99;
SELECT group_concat(what), (SELECT name FROM temp.sqlite_master) FROM audit;
--> 2.5,gone|passing
UPDATE hmm_parameters SET value = NULL;
--> error: value may not be NULL
PRAGMA foreign_keys = on;
DELETE FROM hmm_models;
SELECT count(*) FROM notes;
--> 0`, "$keys", keys))
	}
}

func TestUpgradeKeepsAddedColumns(t *testing.T) {
	upgradeEverywhere(t, `ALTER TABLE hmm_parameters ADD COLUMN unit TEXT;
SELECT hmm_init();
--> 4
$unchanged
SELECT count(unit) FROM hmm_parameters;
--> 0`)
}

func TestUpgradeWaitsWhileTablesAreInUse(t *testing.T) {
	upgradeEverywhere(t, `$additions
SELECT hmm_init() FROM hmm_models LIMIT 1;
--> $old
PRAGMA foreign_keys = on;
BEGIN;
SELECT hmm_init();
--> $old
COMMIT;
$unchanged
SELECT count(*), (SELECT count(*) FROM sqlite_master WHERE name = 'by_value') FROM notes;
--> 2|1`)
}

func TestUpgradeIsAllOrNothing(t *testing.T) {
	upgradeEverywhere(t, `$additions
CREATE TABLE hmm_refusal (mine);
CREATE VIEW objects AS SELECT group_concat(sql) FROM (SELECT sql FROM sqlite_master WHERE name <> 'had' ORDER BY name);
CREATE TABLE had AS SELECT * FROM objects;
PRAGMA foreign_keys = on;
SELECT hmm_init();
--> error: table hmm_refusal already exists
SELECT version, foreign_keys, (SELECT * FROM had) = (SELECT * FROM objects) FROM hmm_schema, pragma_foreign_keys;
--> $old|1|1
PRAGMA foreign_keys = off;
BEGIN;
DROP TABLE hmm_refusal;
SELECT hmm_init();
--> 4
ROLLBACK;
SELECT version, (SELECT * FROM had) = (SELECT * FROM objects) FROM hmm_schema;
--> $old|1
$unchanged`)
}

func TestUpgradeRevivesNoOutdatedReport(t *testing.T) {
	upgradeEverywhere(t, `DROP TRIGGER hmm_states_update;
UPDATE hmm_states SET start = NULL;
SELECT hmm_init();
--> 4
SELECT count(hmm_model(id) -> 'fit') FROM hmm_models;
--> 0`)
}

func TestUpgradeByHand(t *testing.T) {
	const schema = "SELECT sql FROM sqlite_master WHERE name GLOB 'hmm_*' ORDER BY name; PRAGMA integrity_check;\n"
	files := must(filepath.Glob("../migrations/*.sql"))
	for _, shell := range []string{systemShell(t), currentShell(t)} {
		load := ".load " + library() + "\n"
		fresh := strings.TrimPrefix(run(t, load+"SELECT hmm_init();"+schema, shell), "4\n")
		for i, path := range releasedSchemas {
			read := ".read " + strings.Join(files[i+1:], "\n.read ") + "\n"
			before := run(t, load+contents, shell, copyOf(t, path))
			upgraded := copyOf(t, path)
			if got := run(t, "BEGIN;\n"+read+"COMMIT;\n"+schema+load+contents, shell, upgraded); got != fresh+before {
				t.Errorf("%s, upgraded by hand, differs from new tables with its models:\n%s", path, got)
			}
			for _, addition := range []string{
				"CREATE INDEX by_value ON hmm_parameters (value);",
				"ALTER TABLE hmm_parameters ADD COLUMN unit;",
				"PRAGMA foreign_keys = on; CREATE TABLE notes (a REFERENCES hmm_dynamics);",
			} {
				got := run(t, addition+"\n"+read+load+"SELECT version FROM hmm_schema;"+contents, shell, copyOf(t, path))
				if !strings.Contains(got, "upgrade with SELECT hmm_init()") || !strings.HasSuffix(got, "\n3\n"+before) {
					t.Errorf("after %s, %s must stay whole at version 3, but gives:\n%.500s", addition, path, got)
				}
			}
		}
	}
}
