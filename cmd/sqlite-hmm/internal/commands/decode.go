package commands

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/database"
	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/ident"
	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/output"
	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/sources"
)

// The columns that decoding can add, by what they have seen.
var (
	smoothedColumns = []string{"state", "prob", "run", "since", "probs", "cluster", "cluster_prob"}
	causalColumns   = []string{"filtered", "filtered_prob", "filtered_probs", "predicted", "predicted_probs",
		"expected", "surprise", "p_value", "residual"}
	stepColumns = slices.Concat(smoothedColumns, causalColumns, []string{"pos", "from_end"})
)

type decoder struct {
	application
	added    []string
	from, to string
	last     int
	force    bool
	chosen   bool // whether the columns were
}

// Decode returns the command decode.
func Decode() *cobra.Command {
	d := new(decoder)
	cmd := d.command(&cobra.Command{
		Use:   "decode DB --model NAME --table TABLE --value COLUMN",
		Short: "Give each row its state",
		Long: `Give the rows, sequence by sequence in order of time, with two more columns: state,
from the most probable path, and prob, the probability of that state. A model with
clusters adds cluster and cluster_prob too. --columns chooses others.

These use the whole sequence, later rows included:
  ` + strings.Join(smoothedColumns, ", ") + `
These do not see the future, so they are the ones for a backtest:
  ` + strings.Join(causalColumns[:5], ", ") + `,
  ` + strings.Join(causalColumns[5:], ", ") + `

Rows that the model does not fit are refused. With --force they are decoded, and
an impossible sequence gets empty states.`,
		Example: `  sqlite-hmm decode river.db --model regimes --table flow --time day --value flow
  sqlite-hmm decode river.db --model regimes --table flow --time day --value flow --columns filtered,p_value --last 7
  sqlite-hmm decode text.db --model tagger --table words --by sentence --value word --into tagged`,
		PreRunE: func(cmd *cobra.Command, _ []string) error {
			d.chosen = cmd.Flags().Changed("columns")
			if d.last < 1 && cmd.Flags().Changed("last") {
				return fmt.Errorf("--last is %d; it must be 1 or more", d.last)
			}
			if d.last > 0 && d.to != "" {
				return errors.New("--last counts from the end of each sequence, so it cannot go with --to; give --from and --to")
			}
			if unknown := ident.Without(d.added, stepColumns); len(unknown) > 0 || len(d.added) == 0 {
				return fmt.Errorf("--columns is %q; choose among: %s", strings.Join(unknown, ","), strings.Join(stepColumns, " "))
			}
			return nil
		},
	}, d.query)
	cmd.Flags().StringSliceVar(&d.added, "columns", []string{"state", "prob"}, "the `columns` to add to each row")
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("columns",
		cobra.FixedCompletions(stepColumns, cobra.ShellCompDirectiveNoFileComp)))
	cmd.Flags().StringVar(&d.from, "from", "", "the first `time` to give; earlier rows still count in decoding")
	cmd.Flags().StringVar(&d.to, "to", "", "the last `time` to give")
	cmd.Flags().IntVar(&d.last, "last", 0, "give only the last `N` rows of each sequence")
	cmd.Flags().StringVar(&d.Label, "label", "", "the `column` that holds states that are known; it may have gaps")
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("label", completions(database.ColumnsQuery)))
	cmd.MarkFlagsMutuallyExclusive("label", "wide")
	forceFlag(cmd, &d.force)
	return cmd
}

func (d *decoder) query() (string, error) {
	if err := d.CreateDecoded(); err != nil {
		return "", err
	}
	if !d.chosen && d.Model.Clusters() != nil {
		d.added = append(d.added, "cluster", "cluster_prob")
	}
	period, err := d.Period(d.from, d.to)
	if err != nil {
		return "", err
	}
	within := period.Within
	if d.last > 0 {
		within += fmt.Sprintf(" AND %s < %d", d.StepColumn("from_end"), d.last)
	}
	wanted := "1"
	if !d.force {
		readsPath := len(ident.Without(d.added, smoothedColumns)) < len(d.added)
		var part string
		if !period.CountsRows {
			part = strings.TrimPrefix(within, " AND ")
		}
		if wanted, err = d.CheckFit(part, readsPath); err != nil {
			return "", err
		}
	}
	wanted += within
	if within == "" && output.IsTerminal(os.Stderr) {
		counted, err := d.countRows()
		if err != nil {
			return "", err
		}
		wanted += " AND " + counted
	}
	// The unary plus keeps a new table from turning a state named 01 into 1.
	added := ident.Joined(d.added, func(name string) string {
		return "+" + d.StepColumn(name) + " AS " + ident.Unused(strings.ToLower(name), d.Columns...)
	})
	join, orderBy, err := d.InOrderOfAppearance(within != "")
	return fmt.Sprintf("SELECT %s, %s FROM %s %s WHERE %s %s", ident.Joined(d.Columns, sources.Column), added,
		sources.Decoded, join, wanted, orderBy), err
}

// countRows returns a condition that is always true, and moves the bar as SQLite tests it.
func (d *decoder) countRows() (string, error) {
	const every = 1024
	var total, done int
	if err := d.DB.Get(&total, "SELECT count(*) FROM "+d.From()); err != nil {
		return "", err
	}
	return fmt.Sprintf("(%s %% %d <> 0 OR hmm_tick())", d.Rowid, every), d.DB.Define("hmm_tick", func() bool {
		done += every
		d.progress.Set(float64(done) / float64(total))
		return true
	})
}
