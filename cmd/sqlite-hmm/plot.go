package main

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/chart"
	"github.com/sqlite-hmm/sqlite-hmm/ext/driver"
	"github.com/sqlite-hmm/sqlite-hmm/ext/instant"
)

type plotter struct {
	source
	model, out, kind, drawn string
	force                   bool
}

func plotCommand() *cobra.Command {
	p := plotter{kind: "all"}
	cmd := &cobra.Command{
		Use:   "plot DB --model NAME --out FILE",
		Short: "Draw a decoded series, the transitions and the convergence of the fit",
		Long: `Draw a series shaded by state with the posterior below it, the transition matrix, and the
convergence of the fit. The series needs --table and --value.`,
		Example: `  sqlite-hmm plot river.db --model regimes --table flow --time day --value flow --out regimes.png
  sqlite-hmm plot shop.db --model visits --table clicks --by session --sequence 17 --value page
--kind series --out 17.svg
  sqlite-hmm plot text.db --model tagger --kind transitions --out tags.svg`,
		Args: arguments("DB"),
		PreRunE: func(cmd *cobra.Command, _ []string) error {
			switch {
			case p.format() != "png" && p.format() != "svg" && cmd.Flags().Changed("out"):
				return fmt.Errorf("--out is %q; it must end in .png or .svg", p.out)
			case p.kind == "series" && p.table == "":
				return errors.New("--kind series needs --table and --value")
			case p.drawn != "" && p.by == "":
				return errors.New("--sequence needs --by")
			}
			return nil
		},
		RunE: action(func(cmd *cobra.Command, args []string) error {
			return withDatabase(cmd, args[0], func(db *database) error { return p.run(cmd, db) })
		}),
	}
	modelFlag(cmd, &p.model)
	p.addFlags(cmd)
	cmd.Flags().StringVar(&p.out, "out", "", "the `file` to write: .png or .svg")
	cmd.Flags().StringVar(&p.drawn, "sequence", "", "the `value` of the --by column to draw (default: the first)")
	choiceFlag(cmd, &p.kind, "kind", "what to draw", "all", "series", "transitions", "convergence")
	forceFlag(cmd, &p.force)
	cmd.MarkFlagsRequiredTogether("table", "value")
	require(cmd, "out")
	return cmd
}

func (p *plotter) format() string {
	return strings.TrimPrefix(strings.ToLower(filepath.Ext(p.out)), ".")
}

func (p *plotter) wants(kind string) bool { return p.kind == "all" || p.kind == kind }

func (p *plotter) run(cmd *cobra.Command, db *database) error {
	model, err := db.model(p.model)
	if err != nil {
		return err
	}
	var figure chart.Figure
	for _, state := range model.States {
		figure.States = append(figure.States, string(state))
		if p.wants("transitions") {
			row := make([]float64, len(model.States))
			for j, next := range model.States {
				row[j] = model.Transition[state][next]
			}
			if model.Stop != nil {
				row = append(row, model.Stop[state])
			}
			figure.Transition = append(figure.Transition, row)
		}
	}
	if model.Fit != nil && len(model.Fit.History) > 0 && p.wants("convergence") {
		figure.History = model.Fit.History
	} else if p.kind == "convergence" {
		return fmt.Errorf("model %q has no report of a fit, as it was written or edited by hand", p.model)
	}
	if p.wants("series") && p.table != "" {
		if figure.Series, err = p.series(db, model, figure.States); err != nil {
			return err
		}
	}
	picture, err := figure.Render(p.format())
	if err == nil {
		err = os.WriteFile(p.out, picture, 0o666)
	}
	if err == nil {
		_, err = fmt.Fprintf(cmd.OutOrStdout(), "Wrote %s.\n", p.out)
	}
	return err
}

func (p *plotter) series(db *database, model *driver.Model, states []string) (*chart.Series, error) {
	if err := p.resolve(db); err != nil {
		return nil, err
	}
	if !p.force {
		if err := p.checkFit(db, p.model, model); err != nil {
			return nil, err
		}
	}
	var name, obs, rowids string
	err := db.query("SELECT name, obs, rowids FROM ("+p.sequences(model)+") WHERE ?1 IN ('', "+
		"CAST(name AS TEXT)) ORDER BY first LIMIT 1",
		[]any{p.drawn}, func([]string) {}, func(row []any) error {
			name, obs, rowids = plain(row[0]), plain(row[1]), plain(row[2])
			return nil
		})
	switch {
	case err != nil:
		return nil, err
	case obs == "" && p.drawn != "":
		return nil, fmt.Errorf("no row of %q has %s = %q", p.table, p.by, p.drawn)
	case obs == "":
		return nil, fmt.Errorf("table %q has no rows", p.table)
	}
	s := &chart.Series{Title: p.table + ", decoded by " + p.model, XLabel: cmp.Or(p.time, "row"),
		Posterior: make([][]float64, len(states))}
	if p.by != "" {
		s.Title = fmt.Sprintf("%s, %s %s, decoded by %s", p.table, p.by, name, p.model)
	}
	if err := p.readSteps(db, s, model, states, obs, rowids); err != nil {
		return nil, err
	}
	cell := 0
	return s, db.query("SELECT gamma FROM hmm_trellis(?, ?)", []any{p.model, obs}, func([]string) {},
		func(row []any) error {
			state := cell % len(states)
			s.Posterior[state], cell = append(s.Posterior[state], number(row[0])), cell+1
			return nil
		})
}

// number returns NaN for anything that is none.
func number(value any) float64 {
	if x, ok := value.(float64); ok {
		return x
	}
	if x, err := strconv.ParseFloat(strings.TrimSpace(plain(value)), 64); err == nil {
		return x
	}
	return math.NaN()
}

func (p *plotter) readSteps(
	db *database, s *chart.Series, model *driver.Model, states []string, obs, rowids string,
) error {
	query := "SELECT s.state, CAST(" + p.order() + " AS TEXT)"
	c := channelsOf(model)
	symbolic := make([]bool, len(p.values))
	for i, name := range p.values {
		query += ", " + column(name)
		s.Channels = append(s.Channels, chart.Channel{Name: name})
		channel := i
		if named := indexFold(c.names, name); named >= 0 {
			channel = named
		}
		symbolic[i] = !c.family(channel).Numeric()
	}
	query += " FROM hmm_steps(?, ?, ?) s CROSS JOIN " + p.from + " ON " + p.rowid + " = s.t"
	return db.query(query, []any{p.model, obs, rowids}, func([]string) {}, func(row []any) error {
		if row[0] == nil {
			return fmt.Errorf("model %q gives this sequence probability 0, so it has no states to draw", p.model)
		}
		x := number(row[1])
		if p.time == "" {
			x = float64(len(s.X) + 1)
		} else if at, ok := instant.Parse(plain(row[1])); ok {
			s.Calendar, x = true, float64(at.Seconds)+float64(at.Nanos)/1e9
		}
		if math.IsNaN(x) || math.IsInf(x, 0) {
			return fmt.Errorf("cannot place %s %q on an axis; leave out --time to draw by row", p.time, plain(row[1]))
		}
		s.X, s.Path = append(s.X, x), append(s.Path, slices.Index(states, plain(row[0])))
		for i, value := range row[2:] {
			if channel := &s.Channels[i]; symbolic[i] {
				channel.Symbols = append(channel.Symbols, plain(value))
			} else {
				channel.Values = append(channel.Values, number(value))
			}
		}
		return nil
	})
}
