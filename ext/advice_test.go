package ext_test

import (
	"regexp"
	"strings"
	"testing"
)

// TestAdviceOnSequencesWorks gives each function a row's value where it wants a sequence, and types what it advises.
func TestAdviceOnSequencesWorks(t *testing.T) {
	const timedSteps = "hmm_seq(t, json_object('t', t, 'value', value))"
	advised := regexp.MustCompile(`per row write (.*), and for text`)
	fill := strings.NewReplacer("...", "events", "steps)", "6)", "k)", "2)", "options", "'{}'", "label,", "value,",
		"(seq", "(0", "(model", "('m'")
	for _, step := range []string{"", `"step": 1, `} {
		db := open(t, ":memory:")
		db.MustExec(`SELECT hmm_init(); CREATE TABLE events AS SELECT key AS t, value FROM json_each('[0, 1, 1, 0]');
			INSERT INTO hmm_save VALUES ('m', ?)`, `{`+step+`"start": [1], "transition": [[1]], "emission": [[0.5, 0.5]]}`)
		for _, mistake := range []string{
			"hmm_forecast('m', t, value, 6)", "hmm_filter('m', t, value)", "hmm_posterior('m', value)",
			"hmm_viterbi('m', value)", "hmm_prob('m', value)", "hmm_loglik('m', value)", "hmm_counts('m', value)",
			"hmm_fit(value, 2)", "hmm_fit_labeled(value, value)",
			"* FROM events e, hmm_steps('m', e.t, e.value)", "* FROM events e, hmm_runs('m', e.t, e.value)",
			"* FROM events e, hmm_trellis('m', e.value)", "* FROM events e, hmm_paths('m', e.value, 2)",
		} {
			ask := func(call string) error {
				if !strings.Contains(call, "FROM") {
					call += " FROM events"
				}
				_, err := db.Exec("DROP TABLE IF EXISTS result; CREATE TABLE result AS SELECT " + call)
				return err
			}
			found := advised.FindStringSubmatch(ask(mistake).Error())
			if found == nil {
				t.Fatalf("%s gives no advice: %v", mistake, ask(mistake))
			}
			call := fill.Replace(found[1])
			if strings.HasPrefix(mistake, "*") {
				call = "* FROM " + call
			}
			err := ask(call)
			if err != nil && step != "" && strings.HasSuffix(err.Error(), timedSteps) {
				err = ask(strings.Replace(call, "hmm_seq(t, value)", timedSteps, 1))
			}
			if err != nil {
				t.Errorf("after %s, the advised %s gives: %v", mistake, call, err)
			}
		}
	}
}
