package commands

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/database"
	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/sources"
	"github.com/sqlite-hmm/sqlite-hmm/ext/driver"
)

// A condition is a flag that may not be empty, since an unset variable of the shell would then choose all the rows.
type condition string

func (c *condition) String() string { return string(*c) }
func (c *condition) Type() string   { return "string" }

func (c *condition) Set(text string) error {
	if *c = condition(text); text == "" {
		return errors.New("it needs a condition; to use all the rows, leave it out")
	}
	return nil
}

func sourceFlags(cmd *cobra.Command, s *sources.Source) {
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&s.Table, "table", "", "the table or view that holds the rows")
	flags.StringSliceVar(&s.Values, "value", nil, "the `columns` that hold the observations; a..z is a range of them")
	flags.StringVar(&s.TimeFlag, "time", "", "the `columns` that order the rows (default: the table's order)")
	flags.StringVar(&s.ByFlag, "by", "", "the `columns` that tell sequences apart (default: one sequence)")
	flags.Var((*condition)(&s.Where), "where", "a `condition` in SQL for the rows to use (default: all)")
	flags.StringVar(&s.Per, "per", "", "the `column` whose values each have a model of their own")
	flags.BoolVar(&s.Wide, "wide", false, "take each row as a sequence, whose steps are the value columns")
	cmd.MarkFlagsMutuallyExclusive("wide", "time")
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("table", completions(database.TablesQuery)))
	for _, name := range []string{"value", "time", "by", "per"} {
		cobra.CheckErr(cmd.RegisterFlagCompletionFunc(name, completions(database.ColumnsQuery)))
	}
}

// withSource is withDatabase with advice that fits the flags that were given.
func withSource(
	cmd *cobra.Command, path string, s *sources.Source, use func() error, options ...driver.Option,
) error {
	repeated := "a sequence has one row for each time, so name the column that tells the sequences apart with --by, " +
		"or one that breaks ties as in --time " + s.TimeFlag + ",rowid"
	if s.ByFlag != "" {
		repeated = fmt.Sprintf("rows with one %s must differ in time, so add a column that breaks ties as in --time "+
			"%s,rowid, or remove the rows that are there twice", s.ByFlag, s.TimeFlag)
	}
	if cmd.Flags().Changed("ends") {
		repeated = "if one of those rows is an end, give it a later time or leave it out; otherwise " + repeated
	}
	return withDatabase(cmd, path, func(db *database.DB) error {
		s.DB = db
		return use()
	}, append(options, driver.WithRemedies(map[string]string{driver.RepeatedTime: repeated}))...)
}
