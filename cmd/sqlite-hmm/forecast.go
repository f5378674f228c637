package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/sqlite-hmm/sqlite-hmm/ext/driver"
	"github.com/tidwall/gjson"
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
		return fmt.Sprintf("hmm_seq(%s, %s)", s.order(), joined(names, s.value))
	case names == nil:
		return fmt.Sprintf("hmm_seq(%s, %s)", s.order(), column(s.time[0]))
	}
	value := joined(names, s.value)
	if len(names) > 1 {
		value = "json_array(" + value + ")"
	}
	return fmt.Sprintf("hmm_seq(%s, json_object('t', %s, 'value', %s))", s.order(), column(s.time[0]), value)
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
		keys += column(future.by[i]) + " AS " + quote(name) + ", "
		same += " AND " + column(name) + " IS a." + quote(name)
		groups += ", " + column(future.by[i]) + " COLLATE " + f.keys[i].collation
	}
	err = f.copy(db, "temp.hmm_ahead", fmt.Sprintf("SELECT %s %s AS hmm_steps, hmm_seq(%s, %s) AS hmm_times FROM %s GROUP BY %s",
		keys, steps, future.order(), oneValue(future.time[:min(1, len(future.time))], future.rowid), future.from(), groups))
	if err == nil && f.by != nil {
		err = db.exec("CREATE INDEX temp.hmm_ahead_by ON hmm_ahead (" + quoteAll(f.by) + ")")
	}
	return "coalesce((SELECT hmm_steps FROM hmm_ahead a WHERE " + same + "), '[]')",
		"(SELECT hmm_times FROM hmm_ahead a WHERE " + same + ")", err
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
		times := members(gjson.Parse(plain(row[1])))
		for i, step := range gjson.Parse(plain(row[0])).Array() {
			cells := append(slices.Clone(row[2:2+len(f.by)]), int64(i+1))
			if timed {
				cells = append(cells, cmp.Or(times[i].Str, times[i].Raw))
			}
			rows = append(rows, f.appendStep(cells, c, step))
		}
		return nil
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

// likeliest returns the name with the highest probability, and that.
func likeliest(probs gjson.Result) []any {
	if all := ranked(probs); all != nil {
		return []any{all[0].name, all[0].prob}
	}
	return []any{nil, nil}
}

func (f *forecaster) appendStep(cells []any, c *channels, step gjson.Result) []any {
	cells = append(cells, likeliest(step.Get("states"))...)
	if survival := step.Get("survival"); survival.Exists() {
		cells = append(cells, survival.Num)
	}
	channels := []gjson.Result{step.Get("obs")}
	if len(f.values) > 1 {
		channels = members(channels[0])
	}
	for i := range f.values {
		obs := channels[min(i, len(channels)-1)] // after the end there is one null for all
		if !c.family(i).Numeric() {
			cells = append(cells, likeliest(obs)...)
		} else if mean, variance := obs.Get("mean"), obs.Get("variance"); variance.Type == gjson.Number {
			cells = append(cells, mean.Value(), math.Sqrt(variance.Num))
		} else {
			cells = append(cells, nil, nil)
		}
	}
	return cells
}
