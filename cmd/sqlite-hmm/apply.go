package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/sqlite-hmm/sqlite-hmm/ext/driver"
)

// An application runs a stored model over a source.
type application struct {
	source
	model, format, into     string
	replace, checked, force bool
}

func decodeCommand() *cobra.Command {
	a := &application{checked: true}
	cmd := a.command((*application).decodeQuery, &cobra.Command{
		Use:   "decode DB --model NAME --table TABLE --value COLUMN",
		Short: "Give each row its state",
		Long: `Give the rows, sequence by sequence in order of time, with two more columns: state, from the
most probable path, and prob, the probability of that state. Both use the whole
sequence, later rows included. Rows that the model does not fit are refused; with
--force they are decoded, and an impossible sequence gets empty states.`,
		Example: `  sqlite-hmm decode river.db --model regimes --table flow --time day --value flow
  sqlite-hmm decode text.db --model tagger --table words --by sentence --value word --into tagged`,
	})
	forceFlag(cmd, &a.force)
	return cmd
}

func scoreCommand() *cobra.Command {
	return new(application).command((*application).scoreQuery, &cobra.Command{
		Use:   "score DB --model NAME --table TABLE --value COLUMN",
		Short: "Give each sequence its log-likelihood",
		Long: `Give each sequence its length and log-likelihood. To find unusual sequences go by
log_prob_per_step, since log_prob mostly reflects length.`,
		Example: `  sqlite-hmm score shop.db --model visits --table clicks --by session --time at --value page --format csv`,
	})
}

func (a *application) command(
	queryOf func(*application, *database, *driver.Model) (string, error), cmd *cobra.Command,
) *cobra.Command {
	modelFlag(cmd, &a.model)
	a.addFlags(cmd)
	formatFlag(cmd, &a.format)
	cmd.Flags().StringVar(&a.into, "into", "", "write the rows to a new `table` instead")
	cmd.Flags().BoolVar(&a.replace, "replace", false, "replace that table if it exists")
	cmd.MarkFlagsMutuallyExclusive("format", "into")
	require(cmd, "table", "value")
	cmd.Args = arguments("DB")
	cmd.RunE = action(func(cmd *cobra.Command, args []string) error {
		return withDatabase(cmd, args[0], func(db *database) error {
			if err := a.resolve(db); err != nil {
				return err
			}
			model, err := db.model(a.model)
			if err == nil && a.checked && !a.force {
				err = a.checkFit(db, a.model, model)
			}
			if err != nil {
				return err
			}
			query, err := queryOf(a, db, model)
			if err != nil {
				return err
			}
			if a.into == "" {
				return db.print(cmd.OutOrStdout(), a.format, query)
			}
			return a.store(cmd, db, query)
		})
	})
	return cmd
}

func (a *application) store(cmd *cobra.Command, db *database, query string) error {
	if strings.EqualFold(a.into, a.table) {
		return fmt.Errorf("--into names the source, %q; choose another table", a.table)
	}
	var rows int
	err := db.transaction(func() error {
		if err := db.makeRoom(a.into, a.replace); err != nil {
			return err
		}
		if err := db.exec("CREATE TABLE main." + quote(a.into) + " AS " + query); err != nil {
			return err
		}
		return db.get(&rows, "SELECT count(*) FROM main."+quote(a.into))
	})
	if err == nil {
		_, err = fmt.Fprintf(cmd.OutOrStdout(), "Wrote %s to %s.\n", count(rows, "row"), a.into)
	}
	return err
}

// unused returns a name for a new column: the wanted one, with hmm_ before it while that is taken.
func unused(name string, taken ...string) string {
	for indexFold(taken, name) >= 0 {
		name = "hmm_" + name
	}
	return name
}

// decodeQuery gives the sequences in the order in which they begin.
// The unary plus keeps a new table from turning a state named 01 into 1.
func (a *application) decodeQuery(db *database, _ *driver.Model) (string, error) {
	arguments := []string{a.qualified, "model=" + literal(a.model), "value=(" + quoteAll(a.values) + ")"}
	if a.time != "" {
		arguments = append(arguments, "time="+quote(a.time))
	}
	order := ""
	if a.by != "" {
		arguments = append(arguments, "by="+quote(a.by))
		order = fmt.Sprintf("CROSS JOIN (SELECT %s AS name, min(%s) AS first FROM %s GROUP BY 1) q ON q.name IS "+
			"d.%s ORDER BY q.first, d.%s",
			a.sequence(), a.rowid, a.from, quote(a.by), unused("pos", a.columns...))
	}
	var columns string
	for _, name := range a.columns {
		columns += "d." + quote(name) + ", "
	}
	query := fmt.Sprintf("SELECT %s+d.%s AS %[2]s, d.%s FROM temp.hmm_decoded d %s", columns,
		unused("state", a.columns...), unused("prob", a.columns...), order)
	return query, db.exec("CREATE VIRTUAL TABLE temp.hmm_decoded USING hmm(" + strings.Join(arguments, ", ") + ")")
}

func (a *application) scoreQuery(_ *database, model *driver.Model) (string, error) {
	name := ""
	if a.by != "" {
		name = "name AS " + quote(a.by) + ", "
	}
	return fmt.Sprintf(`SELECT %s steps AS %s, total AS %s, total / seen AS %s FROM (
		SELECT %s AS name, count(*) AS steps, sum(coalesce(%s) IS NOT NULL) AS seen, hmm_loglik(%s, %s, %s) AS total,
		min(%s) AS first FROM %s GROUP BY 1
		) ORDER BY first`,
		name, unused("length", a.by), unused("log_prob", a.by), unused("log_prob_per_step", a.by),
		a.sequence(), a.anyValue(), literal(a.model), a.order(), a.value(model), a.rowid, a.from), nil
}

// anyValue returns the arguments of a coalesce that is NULL only if a row has no observation.
func (a *application) anyValue() (arguments string) {
	for _, name := range a.values {
		arguments += "nullif(" + column(name) + ", ''), "
	}
	return arguments + "NULL"
}
