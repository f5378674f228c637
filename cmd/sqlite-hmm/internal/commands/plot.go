package commands

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/database"
	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/plots"
)

// Plot returns the command plot.
func Plot() *cobra.Command {
	p := plots.Request{Kind: "all"}
	cmd := &cobra.Command{
		Use:   "plot DB --model NAME --out FILE",
		Short: "Draw a model, and what it makes of some rows",
		Long: `Draw a picture as PNG or SVG. These kinds need --table and --value:
  series         one sequence shaded by state, above the states' probabilities
  sequences      a strip of states for each sequence
  prevalence     each state's share of the sequences over time, in the model and the rows
  distributions  each state's distribution over a histogram of the values
  residuals      the residuals against the normal quantiles that they should follow
These need only the model:
  transitions    the matrix of transitions or rates
  convergence    the log-likelihood after each update of the fit
The default, all, has the series, the transitions and the convergence.`,
		Example: `  sqlite-hmm plot river.db --model regimes --table flow --time day --value flow --out regimes.png
  sqlite-hmm plot stocks.db --model mood --table days --time date --value change --show price \
      --from 2008 --to 2009 --filtered --unusual --kind series --out crash.png
  sqlite-hmm plot shop.db --model visits --table clicks --by session --value page --kind sequences --out visits.svg`,
		Args:    arguments("DB"),
		PreRunE: func(cmd *cobra.Command, _ []string) error { return checkPlotFlags(cmd, &p) },
		RunE: action(func(cmd *cobra.Command, args []string) error {
			return withSource(cmd, args[0], &p.Source, func() (err error) {
				p.Name, p.Sequence, err = p.ChooseGroup(p.Name, p.Sequence, p.Wants("series"))
				switch {
				case err != nil:
					return err
				case p.Sequence != "" && (p.Table == "" || p.ByFlag == "" && !p.Wide):
					return wrongCall{errors.New("--sequence needs --table and --by")}
				}
				if err := plots.Draw(p); err != nil {
					return err
				}
				_, err = fmt.Fprintf(cmd.OutOrStdout(), "Wrote %s.\n", p.Out)
				return err
			})
		}),
	}
	modelFlag(cmd, &p.Name)
	sourceFlags(cmd, &p.Source)
	flags := cmd.Flags()
	flags.StringVar(&p.Out, "out", "", "the `file` to write: .png or .svg")
	choiceFlag(cmd, &p.Kind, "kind", "what to draw",
		append(plots.KindsOfRows, "transitions", "convergence", "all")...)
	flags.StringVar(&p.Sequence, "sequence", "",
		"the `value` of the --by column to draw (default for a series: the first)")
	flags.StringSliceVar(&p.Shown, "show", nil, "the `columns` to draw in a series (default: the values)")
	flags.StringVar(&p.Since, "from", "", "the first `time` to draw; earlier rows still count in decoding")
	flags.StringVar(&p.Until, "to", "", "the last `time` to draw")
	flags.BoolVar(&p.Filtered, "filtered", false, "use the states as they were known at the time")
	flags.Float64Var(&p.Unusual, "unusual", 0, "in a series, mark the steps whose p-value is below this `level`")
	flags.Lookup("unusual").NoOptDefVal = "0.001"
	forceFlag(cmd, &p.Force)
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("show", completions(database.ColumnsQuery)))
	require(cmd, "out")
	return cmd
}

func checkPlotFlags(cmd *cobra.Command, p *plots.Request) error {
	switch {
	case p.Format() != "png" && p.Format() != "svg" && cmd.Flags().Changed("out"):
		return fmt.Errorf("--out is %q; it must end in .png or .svg", p.Out)
	case p.Table == "" && slices.Contains(plots.KindsOfRows, p.Kind):
		return fmt.Errorf("--kind %s needs --table and --value", p.Kind)
	case p.Table == "" &&
		slices.ContainsFunc(strings.Fields("value where per show from to filtered unusual"), cmd.Flags().Changed):
		return errors.New("the flags that concern rows need --table")
	case (p.Shown != nil || p.Unusual != 0) && !p.Wants("series"):
		return errors.New("--show and --unusual are for --kind series")
	case p.Kind == "prevalence" && p.Since+p.Until != "":
		return errors.New("--kind prevalence follows each sequence from its first row; choose rows with --where")
	case !(p.Unusual >= 0 && p.Unusual < 1):
		return fmt.Errorf("--unusual is %v; it must lie between 0 and 1, as in --unusual=0.01", p.Unusual)
	}
	return nil
}
