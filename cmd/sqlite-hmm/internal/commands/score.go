package commands

import (
	"fmt"

	"github.com/spf13/cobra"
	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/ident"
	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/sources"
)

// Score returns the command score.
func Score() *cobra.Command {
	a := new(application)
	return a.command(&cobra.Command{
		Use:   "score DB --model NAME --table TABLE --value COLUMN",
		Short: "Give each sequence its log-likelihood",
		Long: `Give each sequence its length and log-likelihood. To find unusual sequences go by
log_prob_per_step, since log_prob mostly reflects length.`,
		Example: `  sqlite-hmm score shop.db --model visits --table clicks --by session --time at --value page --format csv`,
	}, a.scoreQuery)
}

func (a *application) scoreQuery() (string, error) {
	var names string
	for _, name := range a.By {
		names += sources.Column(name) + " AS " + ident.Quote(name) + ", "
	}
	// SQLite computes an aggregate once, however often it is named.
	logProb := fmt.Sprintf("hmm_loglik(%s, %s, %s)", ident.Literal(a.model), a.Order(), a.Observation())
	named := func(name string) string { return ident.Unused(name, a.By...) }
	return fmt.Sprintf("SELECT %s count(*) AS %s, %s AS %s, %[3]s / sum(%[5]s) AS %s FROM %s GROUP BY %s ORDER BY min(%s)",
		names, named("length"), logProb, named("log_prob"), a.IsObserved(), named("log_prob_per_step"),
		a.From(), a.Groups(), a.Rowid), nil
}
