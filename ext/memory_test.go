package ext_test

import (
	"fmt"
	"strings"
	"testing"
)

// TestCappedProcessGetsAnError gives a shell under ulimit more rows than it has memory for, after some that fit.
func TestCappedProcessGetsAnError(t *testing.T) {
	shell := systemShell(t)
	const setup = `SELECT hmm_init();
		INSERT INTO hmm_save VALUES ('m', '{"family": "gaussian", "start": [0.5, 0.5],
			"transition": [[0.9, 0.1], [0.1, 0.9]], "emission": [{"mean": 0, "variance": 1}, {"mean": 3, "variance": 1}]}');
		CREATE TABLE size AS SELECT 20000 AS n;
		CREATE VIEW events AS WITH RECURSIVE i (t) AS (SELECT 1 UNION ALL SELECT t + 1 FROM i LIMIT (SELECT n FROM size))
			SELECT t, t / 50 % 2 * 3 + t % 7 / 7.0 AS v FROM i;
		CREATE VIRTUAL TABLE decoded USING hmm(events, model='m', time=t, value=v);
`
	const queries = `SELECT 'fits', sum(prob) > 0 FROM decoded;
		SELECT 'fits', hmm_viterbi('m', t, v) NOTNULL FROM events;
		SELECT 'fits', hmm_fit(0, t, v, '{"states": 2, "restarts": 1, "max_iter": 2}') NOTNULL FROM events;
`
	input := ".load " + library() + "\n" + setup + queries + "UPDATE size SET n = 6000000;\n" + queries + "SELECT 'alive';"
	for _, limit := range []string{"-d 300000", "-v 2000000"} {
		output := run(t, input, "sh", "-c", fmt.Sprintf("ulimit %s; GOMAXPROCS=2 %s || test $? = 1", limit, shell))
		if strings.Count(output, "fits|1") != 3 || strings.Count(output, "the cap on this process's memory") != 3 ||
			!strings.Contains(output, "alive") {
			t.Errorf("under ulimit %s:\n%.2000s", limit, output)
		}
	}
}
