package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// TestEqualKeysAreOneSequence spells each key in two ways that compare equal, and expects every command to
// give what it gives for the first spelling alone. The keys do not appear in their order.
func TestEqualKeysAreOneSequence(t *testing.T) {
	for name, c := range map[string]struct{ declared, spellings string }{
		"NOCASE":  {"TEXT COLLATE NOCASE", `('B', 'b'), ('a', 'A')`},
		"RTRIM":   {"TEXT COLLATE RTRIM", `('b', 'b '), ('a', 'a  ')`},
		"numbers": {"", `('1', '1'), (1, 1.0)`},
	} {
		for source, by := range map[string]string{"stored": "g", "viewed": "g", "keyed": "g,site"} {
			t.Run(name+"/"+source, func(t *testing.T) {
				t.Parallel()
				once, twice := allCommands(t, c.declared, c.spellings, "column1", source, by),
					allCommands(t, c.declared, c.spellings, "iif(t % 2, column2, column1)", source, by)
				if once != twice || !strings.Contains(twice, "12 observations in 2 sequences") ||
					!strings.Contains(twice, "positions\n0,1,2,3,4,5,0,1,2,3,4,5\nlevels\n1,1,1,1,1,1,2,2,2,2,2,2") {
					t.Errorf("one spelling gives\n%.1500s\nand two give\n%.1500s", once, twice)
				}
			})
		}
	}
}

func allCommands(t *testing.T, declared, spellings, spelling, source, by string) (output string) {
	dir := t.TempDir()
	run := func(args ...string) {
		cmd := exec.Command("sqlite-hmm", append([]string{args[0], "k.db"}, args[1:]...)...)
		cmd.Dir = dir
		text, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%v: %s", args, text)
		}
		output += string(text)
	}
	if err := os.WriteFile(filepath.Join(dir, "k.db"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	run("sql", fmt.Sprintf(`CREATE TABLE stored (g %[1]s, site, t INT, level INT, v REAL);
		CREATE TABLE spellings AS VALUES %[2]s;
		INSERT INTO stored SELECT %[3]s, 'x', t, s.rowid, s.rowid + t / 3 * 2.5
			FROM (SELECT key AS t FROM json_each('[0,0,0,0,0,0]')), spellings s ORDER BY t, s.rowid;
		CREATE VIEW viewed AS SELECT * FROM stored;
		CREATE TABLE keyed (g %[1]s, site, t INT, level INT, v REAL, PRIMARY KEY (t, level)) WITHOUT ROWID;
		INSERT INTO keyed SELECT * FROM stored;
		CREATE TABLE ahead (g %[1]s, site, t INT); INSERT INTO ahead SELECT g, site, t + 7 FROM stored WHERE t IN (1, 2);
		SELECT hmm_init();
		INSERT INTO hmm_save VALUES ('m', '{"family": "gaussian", "start": [0.5, 0.5],
			"transition": [[0.9, 0.1], [0.1, 0.9]], "emission": [{"mean": 1, "variance": 1}, {"mean": 4, "variance": 1}]}')`,
		declared, spellings, spelling))
	for _, command := range []string{
		"fit --family gaussian --states 1 --name fitted", "score --model m", "forecast --model m --future ahead",
		"decode --model m --columns pos,prob --into states",
		"plot --model m --kind sequences --out sequences.svg", "plot --model m --kind series --out series.svg",
	} {
		run(append(strings.Fields(command), "--table", source, "--by", by, "--time", "t", "--value", "v")...)
	}
	run("sql", `SELECT group_concat(pos) AS positions FROM states; SELECT group_concat(level) AS levels FROM states;
		SELECT prob FROM states`)
	for _, name := range []string{"sequences.svg", "series.svg"} {
		picture, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil {
			t.Fatal(err)
		}
		output += string(picture)
	}
	return output
}
