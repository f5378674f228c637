package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/sqlite-hmm/sqlite-hmm/ext/driver"
)

// An application runs a stored model over a source, and prints or stores the rows that come of it.
type application struct {
	source
	model, format, into string
	replace             bool
	progress            *progress
}

// command adds the flags that all applications have. queryOf gives the query for the rows.
func (a *application) command(
	cmd *cobra.Command, queryOf func(*database, *driver.Model) (string, error),
) *cobra.Command {
	modelFlag(cmd, &a.model)
	a.addFlags(cmd)
	formatFlag(cmd, &a.format)
	cmd.Flags().StringVar(&a.into, "into", "", "write the rows to a new `table` instead")
	cmd.Flags().BoolVar(&a.replace, "replace", false, "replace that table if it exists")
	cmd.MarkFlagsMutuallyExclusive("format", "into")
	require(cmd, "table")
	cmd.Args = arguments("DB")
	cmd.RunE = action(func(cmd *cobra.Command, args []string) error {
		a.progress = newProgress("Decoding")
		defer a.progress.finish()
		return a.withSource(cmd, args[0], func(db *database) error {
			model, err := db.model(a.model)
			if err == nil {
				err = a.bind(db, model)
			}
			if err != nil {
				return err
			}
			query, err := queryOf(db, model)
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
		if err := db.makeRoom(a.into, a.replace, "--replace"); err != nil {
			return err
		}
		if err := db.exec("CREATE TABLE main." + quote(a.into) + " AS " + query); err != nil {
			return err
		}
		return db.get(&rows, "SELECT count(*) FROM main."+quote(a.into))
	})
	a.progress.finish()
	if err == nil {
		_, err = fmt.Fprintf(cmd.OutOrStdout(), "Wrote %s to %s.\n", count(rows, "row"), a.into)
	}
	return err
}
