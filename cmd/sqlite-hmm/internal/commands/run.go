// Package commands defines the commands and their flags, and turns each into SQL.
package commands

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/database"
	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/models"
	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/output"
	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/tabular"
	"github.com/sqlite-hmm/sqlite-hmm/ext/driver"
)

const (
	exitFailure     = 1
	exitUsage       = 2
	exitInterrupted = 130
)

// Run runs the command that the arguments name, and ends the process if that fails.
func Run(root *cobra.Command) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// A second signal ends the process at once, even one that is waiting for input.
	context.AfterFunc(ctx, stop)
	cmd, err := root.ExecuteContextC(ctx)
	failed, ran := errors.AsType[failure](err)
	switch {
	case err == nil:
	case ctx.Err() != nil:
		fmt.Fprintln(os.Stderr, "sqlite-hmm: interrupted")
		os.Exit(exitInterrupted)
	case ran:
		fmt.Fprintln(os.Stderr, "sqlite-hmm:", output.Printable(failed.Error()))
		if doubt, ok := errors.AsType[*tabular.HeaderError](failed.error); ok {
			for _, line := range doubt.Opening {
				fmt.Fprintln(os.Stderr, output.Printable(line))
			}
		}
		os.Exit(exitFailure)
	default:
		fmt.Fprintf(os.Stderr, "sqlite-hmm: %v\nSee '%s --help'.\n", err, cmd.CommandPath())
		os.Exit(exitUsage)
	}
}

// A failure is an error of a command that was called correctly.
type failure struct{ error }

// A wrongCall is a misuse of the flags that only the database could show.
type wrongCall struct{ error }

func action(run func(cmd *cobra.Command, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		err := run(cmd, args)
		if _, wrong := errors.AsType[wrongCall](err); err == nil || wrong {
			return err
		}
		return failure{err}
	}
}

// remedies speak of flags where those of SQL would not help.
var remedies = map[string]string{
	driver.NoTables:     "make a model with sqlite-hmm fit",
	driver.NoModel:      "make one with sqlite-hmm fit",
	driver.SingleSteps:  "check --by, or if each row holds a whole sequence, with a column for each step, give --wide",
	driver.ChooseFamily: "say which with --family: one of " + strings.Join(models.FamilyNames(), ", ") + ", or auto",
	driver.AllSymbols:   "if they are all symbols, give --family categorical",
}

// withDatabase opens a database, whose errors then advise on flags.
func withDatabase(cmd *cobra.Command, path string, use func(*database.DB) error, options ...driver.Option) error {
	return database.Open(cmd.Context(), path, use, append(options, driver.WithRemedies(remedies))...)
}
