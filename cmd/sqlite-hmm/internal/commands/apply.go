package commands

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"
	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/ident"
	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/output"
	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/sources"
)

// An application runs a stored model over a source, and prints or stores the rows that come of it.
type application struct {
	sources.Source
	model, format, into string
	replace             bool
	progress            *output.Progress
}

// command is printing for an application of one model, or of one for each group.
func (a *application) command(cmd *cobra.Command, queryOf func() (string, error)) *cobra.Command {
	modelFlag(cmd, &a.model)
	return a.printing(cmd, func() (string, error) {
		if err := a.Use(a.model); err != nil {
			return "", err
		}
		return queryOf()
	})
}

// printing adds the flags that all applications have. queryOf gives the query for the rows.
func (a *application) printing(cmd *cobra.Command, queryOf func() (string, error)) *cobra.Command {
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
		return withSource(cmd, args[0], &a.Source, func() error {
			query, err := queryOf()
			if err != nil {
				return err
			}
			if a.into == "" {
				return output.Whole(cmd.OutOrStdout(), func(to io.Writer) error {
					defer a.progress.Finish()
					return a.DB.Print(to, a.format, query)
				})
			}
			return a.store(cmd, query)
		})
	})
	return cmd
}

func (a *application) store(cmd *cobra.Command, query string) error {
	if strings.EqualFold(a.into, a.Table) {
		return fmt.Errorf("--into names the source, %q; choose another table", a.Table)
	}
	var rows int
	err := a.DB.Transaction(func() error {
		if err := a.DB.MakeRoom(a.into, a.replace, "--replace"); err != nil {
			return err
		}
		if err := a.DB.Exec("CREATE TABLE main." + ident.Quote(a.into) + " AS " + query); err != nil {
			return err
		}
		return a.DB.Get(&rows, "SELECT count(*) FROM main."+ident.Quote(a.into))
	})
	a.progress.Finish()
	if err == nil {
		_, err = fmt.Fprintf(cmd.OutOrStdout(), "Wrote %s to %s.\n", output.Count(rows, "row"), a.into)
	}
	return err
}
