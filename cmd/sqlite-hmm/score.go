package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/sqlite-hmm/sqlite-hmm/ext/driver"
)

func scoreCommand() *cobra.Command {
	a := new(application)
	return a.command(&cobra.Command{
		Use:   "score DB --model NAME --table TABLE --value COLUMN",
		Short: "Give each sequence its log-likelihood",
		Long: `Give each sequence its length and log-likelihood. To find unusual sequences go by
log_prob_per_step, since log_prob mostly reflects length.`,
		Example: `  sqlite-hmm score shop.db --model visits --table clicks --by session --time at --value page --format csv`,
	}, a.scoreQuery)
}

func (a *application) scoreQuery(_ *database, model *driver.Model) (string, error) {
	var names string
	for _, name := range a.by {
		names += column(name) + " AS " + quote(name) + ", "
	}
	// SQLite computes an aggregate once, however often it is named.
	logProb := fmt.Sprintf("hmm_loglik(%s, %s, %s)", literal(a.model), a.order(), a.observation(model.Inputs))
	length, total, perStep := unused("length", a.by...), unused("log_prob", a.by...), unused("log_prob_per_step", a.by...)
	return fmt.Sprintf("SELECT %s count(*) AS %s, %s AS %s, %[3]s / sum(%[5]s) AS %s FROM %s GROUP BY %s ORDER BY min(%s)",
		names, length, logProb, total, a.isObserved(), perStep, a.from(), a.groups(), a.rowid), nil
}

// isObserved returns an expression that is 1 if a row has any observation, and else 0.
func (s *source) isObserved() string {
	tests := make([]string, len(s.values))
	for i, name := range s.values {
		tests[i] = "nullif(" + s.value(name) + ", '') IS NOT NULL"
	}
	return "(" + strings.Join(tests, " OR ") + ")"
}
