package commands

import (
	"strings"

	"github.com/spf13/cobra"
	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/database"
)

// SQL returns the command sql.
func SQL() *cobra.Command {
	var format string
	cmd := &cobra.Command{
		Use:   "sql DB [SQL]",
		Short: "Run SQL with the hmm functions built in",
		Long:  "Run statements, from the argument or standard input, until one fails. DB may be :memory:.",
		Example: `  sqlite-hmm sql river.db "SELECT hmm_forecast('regimes', hmm_seq(day, flow), 3) FROM flow"
  sqlite-hmm sql :memory: < examples/textbook.sql`,
		Args: arguments("DB", "[SQL]"),
		RunE: action(func(cmd *cobra.Command, args []string) error {
			return withDatabase(cmd, args[0], func(db *database.DB) error {
				var script strings.Builder
				if len(args) > 1 {
					script.WriteString(args[1])
				} else if err := copyUntilDone(cmd.Context(), &script, cmd.InOrStdin()); err != nil {
					return err
				}
				for _, statement := range database.Statements(script.String()) {
					if err := db.Print(cmd.OutOrStdout(), format, statement); err != nil {
						return err
					}
				}
				return nil
			})
		}),
	}
	formatFlag(cmd, &format)
	return cmd
}
