// Command sqlite-hmm fits and applies hidden Markov models from the command
// line, with the extension built in. It does its work through the SQL functions.
package main

import (
	"github.com/spf13/cobra"
	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/commands"
	"github.com/sqlite-hmm/sqlite-hmm/ext"
)

func main() { commands.Run(rootCommand()) }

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
	root.AddCommand(commands.Import(), commands.Fit(), commands.Decode(), commands.Score(), commands.Forecast(),
		commands.Plot(), commands.Models(), commands.Show(), commands.SQL())
	return root
}
