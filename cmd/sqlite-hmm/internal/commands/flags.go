package commands

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/database"
)

// A choice is a flag with a fixed set of values.
type choice struct {
	value   *string
	allowed []string
}

func (c choice) String() string { return *c.value }

func (c choice) Type() string {
	if len(c.allowed) > 3 { // the flag's help lists them
		return "name"
	}
	return strings.Join(c.allowed, "|")
}

func (c choice) Set(value string) error {
	if !slices.Contains(c.allowed, value) {
		return fmt.Errorf("use one of: %s", strings.Join(c.allowed, " "))
	}
	*c.value = value
	return nil
}

func choiceFlag(cmd *cobra.Command, value *string, name, usage string, allowed ...string) {
	cmd.Flags().Var(choice{value, allowed}, name, usage)
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(name,
		cobra.FixedCompletions(allowed, cobra.ShellCompDirectiveNoFileComp)))
}

func require(cmd *cobra.Command, flags ...string) {
	for _, name := range flags {
		cobra.CheckErr(cmd.MarkFlagRequired(name))
	}
}

// arguments accepts the named arguments, of which those in brackets are optional.
func arguments(names ...string) cobra.PositionalArgs {
	return func(_ *cobra.Command, args []string) error {
		if len(args) > len(names) {
			return fmt.Errorf("the argument %q is one too many", args[len(names)])
		}
		if len(args) < len(names) && names[len(args)][0] != '[' {
			return fmt.Errorf("the argument %s is missing", names[len(args)])
		}
		return nil
	}
}

func formatFlag(cmd *cobra.Command, format *string) {
	*format = "table"
	choiceFlag(cmd, format, "format", "how to print the rows", "table", "csv", "json")
}

func forceFlag(cmd *cobra.Command, force *bool) {
	cmd.Flags().BoolVar(force, "force", false, "decode the rows even if the model does not fit them")
}

func modelFlag(cmd *cobra.Command, name *string) {
	cmd.Flags().StringVar(name, "model", "", "the `name` or id of a stored model")
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("model", completions(database.ModelsQuery)))
	require(cmd, "model")
}

// completions offers what a query finds in the database that the command names.
func completions(sql string) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, _ string) (names []string, _ cobra.ShellCompDirective) {
		if len(args) == 0 {
			return nil, cobra.ShellCompDirectiveDefault
		}
		var parameters []any
		if strings.Contains(sql, "?") {
			parameters = append(parameters, cmd.Flag("table").Value.String())
		}
		_ = withDatabase(cmd, args[0], func(db *database.DB) (err error) { // a fault leaves nothing to offer
			names, err = db.Names(sql, parameters...)
			return err
		})
		return names, cobra.ShellCompDirectiveNoFileComp
	}
}
