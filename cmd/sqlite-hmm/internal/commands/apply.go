package commands

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/database"
	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/ident"
	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/models"
	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/output"
	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/sources"
	"github.com/sqlite-hmm/sqlite-hmm/ext/driver"
)

// An application runs a stored model over a source, and prints or stores the rows that come of it.
type application struct {
	sources.Source
	model, format, into string
	replace             bool
	progress            *output.Progress
}

// command adds the flags that all applications have. queryOf gives the query for the rows.
func (a *application) command(
	cmd *cobra.Command, queryOf func(*database.DB, *driver.Model) (string, error),
) *cobra.Command {
	modelFlag(cmd, &a.model)
	sourceFlags(cmd, &a.Source)
	formatFlag(cmd, &a.format)
	cmd.Flags().StringVar(&a.into, "into", "", "write the rows to a new `table` instead")
	cmd.Flags().BoolVar(&a.replace, "replace", false, "replace that table if it exists")
	cmd.MarkFlagsMutuallyExclusive("format", "into")
	require(cmd, "table")
	cmd.Args = arguments("DB")
	cmd.RunE = action(func(cmd *cobra.Command, args []string) error {
		a.progress = output.NewProgress("Decoding")
		defer a.progress.Finish()
		return withSource(cmd, args[0], &a.Source, func(db *database.DB) error {
			model, err := models.Load(db, a.model)
			if err == nil {
				err = a.Bind(db, model)
			}
			if err != nil {
				return err
			}
			query, err := queryOf(db, model)
			if err != nil {
				return err
			}
			if a.into == "" {
				return db.Print(cmd.OutOrStdout(), a.format, query)
			}
			return a.store(cmd, db, query)
		})
	})
	return cmd
}

func (a *application) store(cmd *cobra.Command, db *database.DB, query string) error {
	if strings.EqualFold(a.into, a.Table) {
		return fmt.Errorf("--into names the source, %q; choose another table", a.Table)
	}
	var rows int
	err := db.Transaction(func() error {
		if err := db.MakeRoom(a.into, a.replace, "--replace"); err != nil {
			return err
		}
		if err := db.Exec("CREATE TABLE main." + ident.Quote(a.into) + " AS " + query); err != nil {
			return err
		}
		return db.Get(&rows, "SELECT count(*) FROM main."+ident.Quote(a.into))
	})
	a.progress.Finish()
	if err == nil {
		_, err = fmt.Fprintf(cmd.OutOrStdout(), "Wrote %s to %s.\n", output.Count(rows, "row"), a.into)
	}
	return err
}
