package commands

import (
	"fmt"

	"github.com/spf13/cobra"
	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/database"
	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/models"
)

// Models returns the command models.
func Models() *cobra.Command {
	var format string
	cmd := &cobra.Command{
		Use:     "models DB",
		Short:   "List the stored models",
		Example: "  sqlite-hmm models river.db",
		Args:    arguments("DB"),
		RunE: action(func(cmd *cobra.Command, args []string) error {
			return withDatabase(cmd, args[0], func(db *database.DB) error {
				hasModels, err := db.HasTable("hmm_models")
				if err != nil {
					return err
				}
				// It reads the rows, not hmm_model, so that a damaged model hides no other.
				query := `SELECT id, name, (SELECT count(*) FROM hmm_states WHERE model_id = id) AS states,
					fit ->> 'observations' AS observations, fit ->> 'log_likelihood' AS log_likelihood, fit ->> 'bic' AS bic
					FROM hmm_models LEFT JOIN hmm_fits ON model_id = id ORDER BY id`
				if !hasModels {
					query = "SELECT 0 AS id, 0 AS name, 0 AS states, 0 AS observations, 0 AS log_likelihood, 0 AS bic WHERE 0"
				}
				return db.Print(cmd.OutOrStdout(), format, query)
			})
		}),
	}
	formatFlag(cmd, &format)
	return cmd
}

// Show returns the command show.
func Show() *cobra.Command {
	format := "table"
	cmd := &cobra.Command{
		Use:   "show DB NAME",
		Short: "Describe a stored model",
		Example: `  sqlite-hmm show river.db regimes
  sqlite-hmm show river.db regimes --format json > regimes.json`,
		Args:              arguments("DB", "NAME"),
		ValidArgsFunction: completions(database.ModelsQuery),
		RunE: action(func(cmd *cobra.Command, args []string) error {
			return withDatabase(cmd, args[0], func(db *database.DB) error {
				if groups, err := models.FindGroups(db, args[1]); err != nil {
					return err
				} else if groups != nil && format == "json" {
					return groups.ErrSeveral()
				} else if groups != nil {
					return groups.Describe(cmd.OutOrStdout(), db)
				}
				model, err := models.Load(db, args[1])
				if err != nil {
					return err
				}
				if format == "json" {
					_, err = fmt.Fprintln(cmd.OutOrStdout(), model.JSON)
					return err
				}
				return model.Describe(cmd.OutOrStdout(), db)
			})
		}),
	}
	choiceFlag(cmd, &format, "format", "a summary, or the whole document", "table", "json")
	return cmd
}
