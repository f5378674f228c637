package commands

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/ident"
	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/models"
	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/output"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
	"github.com/tidwall/gjson"
)

type forecaster struct {
	application
	steps     int
	future    string
	level     float64
	leveled   func() bool // whether there is one
	quantiles []string    // the keys that it adds to the forecast of a numeric channel
}

// Forecast returns the command forecast.
func Forecast() *cobra.Command {
	f := new(forecaster)
	cmd := f.command(&cobra.Command{
		Use:   "forecast DB --model NAME --table TABLE --value COLUMN",
		Short: "Say what will follow each sequence",
		Long: `For each step after the end of each sequence, give the likeliest state and its
probability. Each value column gets its mean and standard deviation, or its
likeliest symbol and that symbol's probability. With --level, the last columns
have the median of each numeric one, and the ends of its central interval.

A model with inputs needs their future values. Put those in a table that has a
row for each step, with the same --by and --time columns, and name it with
--future. That also gives the times ahead to a model that measures time.`,
		Example: `  sqlite-hmm forecast river.db --model regimes --table flow --time day --value flow --steps 7
  sqlite-hmm forecast shop.db --model demand --table sales --time day --value sold --future prices`,
	}, f.query)
	cmd.Flags().IntVar(&f.steps, "steps", 1, "the `number` of steps ahead")
	cmd.Flags().StringVar(&f.future, "future", "", "the `table` that holds the inputs or the times of the steps ahead")
	cmd.Flags().Float64Var(&f.level, "level", 0, "add intervals that enclose this `share`, such as 0.95")
	f.leveled = func() bool { return cmd.Flags().Changed("level") }
	cmd.MarkFlagsMutuallyExclusive("steps", "future")
	return cmd
}

func (f *forecaster) query() (string, error) {
	level := "NULL"
	if f.leveled() {
		if err := hmm.CheckLevel(f.level); err != nil {
			return "", fmt.Errorf("--%w", err)
		}
		level, f.quantiles = fmt.Sprint(f.level), []string{"low", "median", "high"}
	}
	steps, times, err := f.ahead()
	if err != nil {
		return "", err
	}
	timed := f.future != "" && f.Time != nil
	keys := make([]string, max(1, len(f.By))) // their own names might hide the rowid
	for i := range keys {
		keys[i] = fmt.Sprint("key", i)
	}
	err = f.DB.Exec(fmt.Sprintf("CREATE TEMP TABLE hmm_packed (forecast, times, %s); INSERT INTO hmm_packed ",
		strings.Join(keys, ", ")) +
		fmt.Sprintf("SELECT iif(%s = '[]', '[]', hmm_forecast(%s, %s, %[1]s, NULL, %[8]v)), %[4]s, %s FROM %s "+
			"GROUP BY %[5]s ORDER BY min(%[7]s)",
			steps, f.ModelName(), f.Steps(), times, f.Groups(), f.From(), f.Rowid, level))
	if err != nil {
		return "", err
	}
	names := f.header(timed)
	if err := f.DB.Exec("CREATE TEMP TABLE hmm_forecasts (" + ident.QuoteAll(names) + ")"); err != nil {
		return "", err
	}
	written, err := f.unpack(names, timed)
	if err == nil && written == 0 && f.future != "" {
		err = fmt.Errorf("table %q has no rows for any sequence of %q", f.future, f.Table)
	}
	return "SELECT * FROM hmm_forecasts", err
}

// unpack gives each step of the forecasts a row. It holds only a few sequences at a time.
func (f *forecaster) unpack(names []string, timed bool) (written int, err error) {
	const stepsAtOnce, mostSequences = 10_000, 100
	var sequences int
	err = f.DB.Get(&sequences, "SELECT count(*) FROM hmm_packed")
	batch := min(mostSequences, 1+stepsAtOnce/max(1, f.steps))
	for done := 0; done < sequences && err == nil; done += batch {
		var rows [][]any
		err = f.DB.Each("SELECT * FROM hmm_packed WHERE rowid > ? LIMIT ?", []any{int64(done), int64(batch)},
			func(row []any) error {
				rows = f.appendRows(rows, row, timed)
				return nil
			})
		if written += len(rows); err != nil {
			break
		}
		err = f.DB.Insert("hmm_forecasts", names, func(_ context.Context, visit func([]any) error) (err error) {
			for i := 0; i < len(rows) && err == nil; i++ {
				err = visit(rows[i])
			}
			return err
		})
	}
	return written, err
}

// appendRows takes a sequence's forecast, the times of its steps, and its key.
func (f *forecaster) appendRows(rows [][]any, sequence []any, timed bool) [][]any {
	times := models.Members(gjson.Parse(output.Plain(sequence[1])))
	for i, step := range gjson.Parse(output.Plain(sequence[0])).Array() {
		cells := append(slices.Clone(sequence[2:2+len(f.By)]), int64(i+1))
		if timed {
			cells = append(cells, cmp.Or(times[i].Str, times[i].Raw))
		}
		rows = append(rows, f.appendStep(cells, step))
	}
	return rows
}

func (f *forecaster) header(timed bool) []string {
	names := slices.Clone(f.By)
	add := func(wanted ...string) {
		for _, name := range wanted {
			names = append(names, ident.Unused(name, names...))
		}
	}
	add("step")
	if timed {
		add(f.Time[0])
	}
	add("state", "prob")
	if f.Model.Stop != nil || f.Model.Ends != nil {
		add("survival")
	}
	for i, name := range f.foreseen() {
		if f.Model.Numeric(i) {
			add(name, name+"_sd")
		} else {
			add(name, name+"_prob")
		}
	}
	for i, name := range f.foreseen() {
		for j := 0; j < len(f.quantiles) && f.Model.Numeric(i); j++ {
			add(name + "_" + f.quantiles[j])
		}
	}
	return names
}

// foreseen returns the value columns that have a forecast. Scores from elsewhere have none.
func (f *forecaster) foreseen() []string {
	if f.Model.Scored() {
		return nil
	}
	return f.Values
}

// likeliest returns the name with the highest probability, and that.
func likeliest(probs gjson.Result) []any {
	if all := models.Ranked(probs); all != nil {
		return []any{all[0].Name, all[0].Prob}
	}
	return []any{nil, nil}
}

func (f *forecaster) appendStep(cells []any, step gjson.Result) []any {
	cells = append(cells, likeliest(step.Get("states"))...)
	if survival := step.Get("survival"); survival.Exists() {
		cells = append(cells, survival.Num)
	}
	channels := []gjson.Result{step.Get("obs")}
	if len(f.Values) > 1 {
		channels = models.Members(channels[0])
	}
	var intervals []any
	for i := range f.foreseen() {
		obs := channels[min(i, len(channels)-1)] // after the end there is one null for all
		for j := 0; j < len(f.quantiles) && f.Model.Numeric(i); j++ {
			intervals = append(intervals, obs.Get(f.quantiles[j]).Value())
		}
		if !f.Model.Numeric(i) {
			cells = append(cells, likeliest(obs)...)
		} else if mean, variance := obs.Get("mean"), obs.Get("variance"); variance.Type == gjson.Number {
			cells = append(cells, mean.Value(), math.Sqrt(variance.Num))
		} else {
			cells = append(cells, nil, nil)
		}
	}
	return append(cells, intervals...)
}

// ahead returns expressions for what hmm_forecast takes as its steps, and for their times, within a group of r.
func (f *forecaster) ahead() (steps, times string, err error) {
	inputs, err := f.Model.LaterInputs(f.DB)
	if err != nil {
		return "", "", err
	}
	if f.future == "" && len(inputs) > 0 {
		return "", "", fmt.Errorf("model %q has inputs (%s); give their future values in a table, and name it with --future",
			f.model, strings.Join(inputs, ", "))
	} else if f.future == "" {
		return fmt.Sprint(f.steps), "'[]'", nil
	}
	if f.Wide {
		return "", "", errors.New("wide rows have no times or inputs; give --steps in place of --future")
	}
	return f.Future(f.future, inputs)
}
