package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/sqlite-hmm/sqlite-hmm/ext/driver"
)

type forecaster struct {
	application
	steps  int
	future string
}

func forecastCommand() *cobra.Command {
	f := new(forecaster)
	cmd := f.command(&cobra.Command{
		Use:   "forecast DB --model NAME --table TABLE --value COLUMN",
		Short: "Say what will follow each sequence",
		Long: `For each step after the end of each sequence, give the likeliest state and its
probability. Each value column gets its mean and standard deviation, or its
likeliest symbol and that symbol's probability.

A model with inputs needs their future values. Put those in a table that has a
row for each step, with the same --by and --time columns, and name it with
--future. That also gives the times ahead to a model that measures time.`,
		Example: `  sqlite-hmm forecast river.db --model regimes --table flow --time day --value flow --steps 7
  sqlite-hmm forecast shop.db --model demand --table sales --time day --value sold --future prices`,
	}, f.query)
	cmd.Flags().IntVar(&f.steps, "steps", 1, "the `number` of steps ahead")
	cmd.Flags().StringVar(&f.future, "future", "", "the `table` that holds the inputs or the times of the steps ahead")
	cmd.MarkFlagsMutuallyExclusive("steps", "future")
	return cmd
}

// sequence returns an aggregate that makes an array of some columns, with the times if the model measures them.
func (s *source) sequence(model *driver.Model, names []string) string {
	switch {
	case !measuresTime(model):
		return fmt.Sprintf("hmm_seq(%s, %s)", s.order(), joined(names, column))
	case names == nil:
		return fmt.Sprintf("hmm_seq(%s, %s)", s.order(), column(s.time[0]))
	}
	return fmt.Sprintf("hmm_seq(%s, json_object('t', %s, 'value', %s))", s.order(), column(s.time[0]), oneValue(names, ""))
}

// ahead returns expressions for what hmm_forecast takes as its steps, and for their times, within a group of r.
func (f *forecaster) ahead(db *database, model *driver.Model) (steps, times string, err error) {
	if f.future == "" && model.Inputs != nil {
		return "", "", fmt.Errorf("model %q has inputs (%s); give their future values in a table, and name it with --future",
			f.model, strings.Join(labels(model.Inputs), ", "))
	} else if f.future == "" {
		return fmt.Sprint(f.steps), "'[]'", nil
	}
	if f.wide {
		return "", "", errors.New("wide rows have no times or inputs; give --steps in place of --future")
	}
	future := source{table: f.future, timeFlag: f.timeFlag, byFlag: f.byFlag, values: labels(model.Inputs)}
	if err := future.resolveColumns(db); err != nil {
		return "", "", err
	}
	if err := future.reshape(db); err != nil {
		return "", "", err
	}
	steps = "count(*)"
	if model.Inputs != nil || measuresTime(model) {
		steps = future.sequence(model, future.values)
	}
	keys, same, groups := "", "1", "NULL"
	for i, name := range f.by {
		keys += fmt.Sprintf("%s AS key%d, ", column(future.by[i]), i)
		same += fmt.Sprintf(" AND %s IS key%d", column(name), i)
		groups += ", " + column(future.by[i]) + " COLLATE " + f.keys[i].collation
	}
	err = db.exec(fmt.Sprintf("CREATE TEMP TABLE hmm_ahead AS SELECT %s %s AS steps, hmm_seq(%s, %s) AS times FROM %s "+
		"GROUP BY %s",
		keys, steps, future.order(), oneValue(future.time[:min(1, len(future.time))],
			future.rowid), future.from(), groups))
	return "coalesce((SELECT steps FROM hmm_ahead WHERE " + same + "), '[]')",
		"(SELECT times FROM hmm_ahead WHERE " + same + ")", err
}

func (f *forecaster) query(db *database, model *driver.Model) (string, error) {
	steps, times, err := f.ahead(db, model)
	if err != nil {
		return "", err
	}
	timed, c := f.future != "" && f.time != nil, channelsOf(model)
	var rows [][]any
	err = db.each(fmt.Sprintf("SELECT iif(%s = '[]', '[]', hmm_forecast(?, %s, %[1]s)), %[3]s, %s FROM %s GROUP BY %[4]s "+
		"ORDER BY min(%[6]s)", steps, f.sequence(model, slices.Concat(f.values, labels(model.Inputs))), times, f.groups(),
		f.from(), f.rowid), []any{f.model}, func(row []any) error {
		var forecast driver.Forecast
		var times []driver.Label
		err := cmp.Or(forecast.Scan(row[0]), json.Unmarshal([]byte(cmp.Or(plain(row[1]), "[]")), &times))
		for i := 0; i < len(forecast) && err == nil; i++ {
			cells := append(slices.Clone(row[2:2+len(f.by)]), int64(i+1))
			if timed {
				cells = append(cells, string(times[i]))
			}
			cells, err = f.appendStep(cells, model, c, forecast[i])
			rows = append(rows, cells)
		}
		return err
	})
	if err == nil && rows == nil && f.future != "" {
		err = fmt.Errorf("table %q has no rows for any sequence of %q", f.future, f.table)
	}
	if err != nil {
		return "", err
	}
	names := f.header(model, c, timed)
	if err := db.exec("CREATE TEMP TABLE hmm_forecasts (" + quoteAll(names) + ")"); err != nil {
		return "", err
	}
	return "SELECT * FROM hmm_forecasts", db.insert("hmm_forecasts", names,
		func(_ context.Context, visit func([]any) error) (err error) {
			for i := 0; i < len(rows) && err == nil; i++ {
				err = visit(rows[i])
			}
			return err
		})
}

func (f *forecaster) header(model *driver.Model, c *channels, timed bool) []string {
	names := slices.Clone(f.by)
	add := func(wanted ...string) {
		for _, name := range wanted {
			names = append(names, unused(name, names...))
		}
	}
	add("step")
	if timed {
		add(f.time[0])
	}
	add("state", "prob")
	if model.Stop != nil {
		add("survival")
	}
	for i, name := range f.values {
		if c.family(i).Numeric() {
			add(name, name+"_sd")
		} else {
			add(name, name+"_prob")
		}
	}
	return names
}

// likeliest returns the name with the highest probability, and that. Of equals it takes the first in the alphabet.
func likeliest(probs map[driver.Label]float64) []any {
	ranked := byProbability(probs)
	if len(ranked) == 0 {
		return []any{nil, nil}
	}
	return []any{string(ranked[0]), probs[ranked[0]]}
}

func (f *forecaster) appendStep(
	cells []any, model *driver.Model, c *channels, step driver.ForecastStep,
) (_ []any, err error) {
	cells = append(cells, likeliest(step.States)...)
	if model.Stop != nil {
		cells = append(cells, step.Survival)
	}
	items := []json.RawMessage{step.Obs}
	if len(f.values) > 1 {
		items = c.perChannel(step.Obs)
	}
	for i := 0; i < len(f.values) && err == nil; i++ {
		var moments struct{ Mean, Variance *float64 }
		var symbols map[driver.Label]float64
		switch {
		case step.States == nil:
			cells = append(cells, nil, nil)
		case !c.family(i).Numeric():
			err = json.Unmarshal(items[i], &symbols)
			cells = append(cells, likeliest(symbols)...)
		default:
			if err = json.Unmarshal(items[i], &moments); moments.Mean == nil || moments.Variance == nil {
				cells = append(cells, nil, nil)
			} else {
				cells = append(cells, *moments.Mean, math.Sqrt(*moments.Variance))
			}
		}
	}
	return cells, err
}
