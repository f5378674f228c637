// Command sqlite-hmm fits and applies hidden Markov models from the command
// line, with the extension built in. It does its work through the SQL functions.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/sqlite-hmm/sqlite-hmm/ext"
)

const (
	exitFailure     = 1
	exitUsage       = 2
	exitInterrupted = 130
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// A second signal ends the process at once, even one that is waiting for input.
	context.AfterFunc(ctx, stop)
	cmd, err := rootCommand().ExecuteContextC(ctx)
	failed, ran := errors.AsType[failure](err)
	switch {
	case err == nil:
	case ctx.Err() != nil:
		fmt.Fprintln(os.Stderr, "sqlite-hmm: interrupted")
		os.Exit(exitInterrupted)
	case ran:
		fmt.Fprintln(os.Stderr, "sqlite-hmm:", printable(failed.Error()))
		os.Exit(exitFailure)
	default:
		fmt.Fprintf(os.Stderr, "sqlite-hmm: %v\nSee '%s --help'.\n", err, cmd.CommandPath())
		os.Exit(exitUsage)
	}
}

// A failure is an error of a command that was called correctly.
type failure struct{ error }

func action(run func(cmd *cobra.Command, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		if err := run(cmd, args); err != nil {
			return failure{err}
		}
		return nil
	}
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "sqlite-hmm",
		Short: "Hidden Markov models inside SQLite",
		Example: `  sqlite-hmm import river.db flow.csv
  sqlite-hmm fit river.db --table flow --time day --value flow --name regimes
  sqlite-hmm plot river.db --table flow --time day --value flow --model regimes --out regimes.png`,
		Version: ext.Version, SilenceUsage: true, SilenceErrors: true,
	}
	cobra.EnableCommandSorting = false
	root.AddCommand(importCommand(), fitCommand(), decodeCommand(), scoreCommand(), forecastCommand(), plotCommand(),
		modelsCommand(), showCommand(), sqlCommand())
	return root
}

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
