package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/chart"
	"github.com/sqlite-hmm/sqlite-hmm/ext/driver"
)

type plotter struct {
	source
	name, out, kind, drawn string
	shown                  []string
	since, until           string
	unusual                float64
	filtered, force        bool

	db     *database
	model  *driver.Model
	figure chart.Figure
	// Conditions on the decoded table: for the sequence to draw, and for that with its check.
	sequenceOnly, wanted string
	rows                 int // that meet them
}

var kindsOfRows = []string{"series", "sequences", "distributions", "residuals"}

func plotCommand() *cobra.Command {
	p := plotter{kind: "all"}
	cmd := &cobra.Command{
		Use:   "plot DB --model NAME --out FILE",
		Short: "Draw a model, and what it makes of some rows",
		Long: `Draw a picture as PNG or SVG. These kinds need --table and --value:
  series         one sequence shaded by state, above the states' probabilities
  sequences      a strip of states for each sequence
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
		PreRunE: func(cmd *cobra.Command, _ []string) error { return p.checkFlags(cmd) },
		RunE: action(func(cmd *cobra.Command, args []string) error {
			return p.withSource(cmd, args[0], func(db *database) error {
				p.db = db
				return p.run(cmd)
			})
		}),
	}
	modelFlag(cmd, &p.name)
	p.addFlags(cmd)
	flags := cmd.Flags()
	flags.StringVar(&p.out, "out", "", "the `file` to write: .png or .svg")
	choiceFlag(cmd, &p.kind, "kind", "what to draw", append(kindsOfRows, "transitions", "convergence", "all")...)
	flags.StringVar(&p.drawn, "sequence", "", "the `value` of the --by column to draw (default for a series: the first)")
	flags.StringSliceVar(&p.shown, "show", nil, "the `columns` to draw in a series (default: the values)")
	flags.StringVar(&p.since, "from", "", "the first `time` to draw; earlier rows still count in decoding")
	flags.StringVar(&p.until, "to", "", "the last `time` to draw")
	flags.BoolVar(&p.filtered, "filtered", false, "use the states as they were known at the time")
	flags.Float64Var(&p.unusual, "unusual", 0, "in a series, mark the steps whose p-value is below this `level`")
	flags.Lookup("unusual").NoOptDefVal = "0.001"
	forceFlag(cmd, &p.force)
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("show", completions(columnsQuery)))
	require(cmd, "out")
	return cmd
}

func (p *plotter) checkFlags(cmd *cobra.Command) error {
	switch {
	case p.format() != "png" && p.format() != "svg" && cmd.Flags().Changed("out"):
		return fmt.Errorf("--out is %q; it must end in .png or .svg", p.out)
	case p.table == "" && slices.Contains(kindsOfRows, p.kind):
		return fmt.Errorf("--kind %s needs --table and --value", p.kind)
	case p.table == "" && slices.ContainsFunc(strings.Fields("value show from to filtered unusual"), cmd.Flags().Changed):
		return errors.New("the flags that concern rows need --table")
	case p.drawn != "" && p.byFlag == "" && !p.wide:
		return errors.New("--sequence needs --by")
	case (p.shown != nil || p.unusual != 0) && !p.wants("series"):
		return errors.New("--show and --unusual are for --kind series")
	case !(p.unusual >= 0 && p.unusual < 1):
		return fmt.Errorf("--unusual is %v; it must lie between 0 and 1, as in --unusual=0.01", p.unusual)
	}
	return nil
}

func (p *plotter) format() string {
	return strings.TrimPrefix(strings.ToLower(filepath.Ext(p.out)), ".")
}

func (p *plotter) wants(kind string) bool { return p.kind == "all" || p.kind == kind }

func (p *plotter) run(cmd *cobra.Command) (err error) {
	debug.SetGCPercent(25) // the heap is a few long arrays, which cost the collector little
	if p.model, err = p.db.model(p.name); err != nil {
		return err
	}
	p.figure.States = labels(p.model.States)
	if p.wants("transitions") {
		p.addMatrix()
	}
	if p.model.Fit != nil && len(p.model.Fit.History) > 0 && p.wants("convergence") {
		p.figure.History = p.model.Fit.History
	} else if p.kind == "convergence" {
		return fmt.Errorf("model %q has no report of a fit, as it was written or edited by hand", p.name)
	}
	if p.table != "" && (p.kind == "all" || slices.Contains(kindsOfRows, p.kind)) {
		if err := p.addRows(); err != nil {
			return err
		}
	}
	picture, err := p.figure.Render(p.format())
	if err == nil {
		err = os.WriteFile(p.out, picture, 0o666)
	}
	if err == nil {
		_, err = fmt.Fprintf(cmd.OutOrStdout(), "Wrote %s.\n", p.out)
	}
	return err
}

func (p *plotter) addMatrix() {
	numbers := matrixOf(p.model)
	m := &chart.Matrix{Title: "Transitions", Top: 1, Rows: numbers.rows, NoDiagonal: numbers.noDiagonal}
	switch {
	case p.model.Rates != nil:
		m.Title, m.Top = "Rates per "+timeUnit(p.model), slices.Max(slices.Concat(m.Rows...))
	case p.model.Duration != nil:
		m.Title = "The state after a stay"
	case p.model.TransitionCoef != nil:
		m.Title = "Transitions at " + baseInputs(p.model)
	}
	p.figure.Matrix = m
}

func (p *plotter) addRows() error {
	if err := p.bind(p.db, p.model, &p.shown); err != nil {
		return err
	}
	p.figure.Title = p.table
	if err := p.chooseSequence(); err != nil {
		return err
	}
	if err := p.createDecoded(p.db, decodedTable, p.name); err != nil {
		return err
	}
	p.figure.Title += ", decoded by " + p.name
	p.wanted = p.sequenceOnly
	if !p.force {
		possible, err := p.checkFit(p.db, p.name, p.model, !p.filtered)
		if err != nil {
			return err
		}
		p.wanted += " AND " + possible
	}
	switch p.kind {
	case "sequences":
		return p.addStrips()
	case "distributions":
		return p.addDistributions()
	case "residuals":
		return p.addResiduals()
	}
	return p.addSeries()
}

// chooseSequence narrows the rows to the sequence that was named, or for a series to the first.
func (p *plotter) chooseSequence() error {
	p.sequenceOnly = "1"
	if err := p.db.get(&p.rows, "SELECT count(*) FROM "+p.from()); err != nil || p.by == nil ||
		p.drawn == "" && !p.wants("series") {
		return err
	}
	found := false
	err := p.db.each(fmt.Sprintf("SELECT %s, %s FROM %s WHERE ?1 IN ('', %[1]s) ORDER BY %[4]s LIMIT 1",
		p.sequenceName(), p.byLiterals(), p.from(), p.rowid), []any{p.drawn}, func(row []any) error {
		found = true
		p.figure.Title += fmt.Sprintf(", %s %s", strings.Join(p.by, ","), plain(row[0]))
		for i, by := range p.by {
			p.sequenceOnly += fmt.Sprintf(" AND %s IS %s", column(by), plain(row[1+i]))
		}
		return nil
	})
	if err == nil && !found && p.drawn != "" {
		err = fmt.Errorf("no row of %q has %s = %q", p.table, strings.Join(p.by, ","), p.drawn)
	}
	all := p.rows
	if err == nil {
		err = p.db.get(&p.rows, "SELECT count(*) FROM "+p.from()+" WHERE "+p.sequenceOnly)
	}
	if p.rows == all && p.wants("series") { // one long series, which is quicker to read without its name
		p.by, p.sequenceOnly = nil, "1"
	}
	return err
}
