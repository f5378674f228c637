package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
	"github.com/sqlite-hmm/sqlite-hmm/ext"
	"github.com/sqlite-hmm/sqlite-hmm/ext/driver"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
	"golang.org/x/term"
)

type fitter struct {
	source
	name, label, states, options string
	families, inputs             []string
	replace                      bool
}

func fitCommand() *cobra.Command {
	var f fitter
	cmd := &cobra.Command{
		Use:   "fit DB --table TABLE --value COLUMN --name NAME",
		Short: "Learn a model from a table, and store it",
		Long: `Learn a model from a table, store it in the database and describe it.
With --label it counts the known states; otherwise it finds them. Ctrl-C leaves the database as it was.`,
		Example: `  sqlite-hmm fit river.db --table flow --time day --value flow --name regimes
  sqlite-hmm fit quakes.db --table years --value count --family poisson --states 3 --name activity
  sqlite-hmm fit text.db --table words --by sentence --value word --label tag --name tagger
  sqlite-hmm fit air.db --table days --value ozone,wind --options '{"covariance": "full"}' --name air`,
		Args: arguments("DB"),
		RunE: action(f.run),
	}
	f.addFlags(cmd)
	flags := cmd.Flags()
	flags.StringVar(&f.name, "name", "", "the name to store the model under")
	flags.StringVar(&f.label, "label", "", "the `column` that holds known states; it may have gaps")
	flags.StringVar(&f.states, "states", "", "the `number` of states, or auto (the default)")
	flags.StringSliceVar(&f.inputs, "input", nil, "the `columns` to regress on")
	flags.StringSliceVar(&f.families, "family", nil,
		"one `family`, or one for each value column: "+strings.Join(familyNames(), ", "))
	flags.StringVar(&f.options, "options", "{}", "further fitting options, as `JSON`")
	flags.BoolVar(&f.replace, "replace", false, "replace a model of the same name")
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("label", completions(columnsQuery)))
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("family",
		cobra.FixedCompletions(familyNames(), cobra.ShellCompDirectiveNoFileComp)))
	require(cmd, "table", "value", "name")
	return cmd
}

func (f *fitter) run(cmd *cobra.Command, args []string) error {
	const ticks = 1000
	bar := progressbar.NewOptions(ticks,
		progressbar.OptionSetWriter(os.Stderr), progressbar.OptionSetVisibility(term.IsTerminal(int(os.Stderr.Fd()))),
		progressbar.OptionSetDescription("Fitting"), progressbar.OptionThrottle(50*time.Millisecond),
		progressbar.OptionSetPredictTime(false), progressbar.OptionSetElapsedTime(true), progressbar.OptionClearOnFinish())
	// A bar that cannot be drawn is no reason to stop.
	progress := driver.WithProgress(func(share float64) { _ = bar.Set(int(share * (ticks - 1))) })
	return withDatabase(cmd, args[0], func(db *database) error {
		model, err := f.fit(db)
		_ = bar.Finish()
		if err == nil {
			err = db.transaction(func() error { return f.save(db, model.JSON) })
		}
		if err != nil {
			return err
		}
		return describe(cmd.OutOrStdout(), f.name, model)
	}, progress)
}

func familyNames() (names []string) {
	for _, family := range hmm.Families() {
		names = append(names, family.String())
	}
	return names
}

func (f *fitter) fit(db *database) (*driver.Model, error) {
	others := []*string{&f.label}
	for i := range f.inputs {
		others = append(others, &f.inputs[i])
	}
	if err := f.resolve(db, others...); err != nil {
		return nil, err
	}
	options, err := f.allOptions()
	if err != nil {
		return nil, err
	}
	// A starting model has the channels in an order of its own.
	var start *driver.Model
	if err := db.get(&start, "SELECT hmm_model(? ->> 'init')", options); err != nil {
		return nil, err
	}
	// Whatever would stop the saving should do so before a long fit.
	if err := cmp.Or(ext.CheckName(f.name), db.transaction(func() error { return f.checkFree(db) })); err != nil {
		return nil, err
	}

	if start == nil { // a new model has its values in order, and then its inputs
		start = new(driver.Model)
		if err := db.get(&start, "SELECT json_object('inputs', coalesce(?1 -> 'inputs', ?1 -> 'regress_on'))",
			options); err != nil {
			return nil, err
		}
	}
	call := fmt.Sprintf("hmm_fit(%s, %s, %s, ?)", f.sequence(), f.order(), f.value(start))
	if f.label != "" {
		call = fmt.Sprintf("hmm_fit_labeled(%s, %s, %s, %s, ?)", f.sequence(), f.order(), f.value(start), column(f.label))
	}
	var model *driver.Model
	if err = db.get(&model, "SELECT "+call+" FROM "+f.from, options); err == nil && model == nil {
		err = fmt.Errorf("table %q has no rows", f.table)
	}
	return model, err
}

func (f *fitter) allOptions() (string, error) {
	var options map[string]json.RawMessage
	if err := json.Unmarshal([]byte(f.options), &options); err != nil || options == nil {
		return "", fmt.Errorf(`--options is %s; it must be a JSON object, such as '{"covariance": "full"}'`, f.options)
	}
	if f.states != "" {
		options["states"] = json.RawMessage(asJSON(f.states))
	}
	if len(f.values) > 1 && options["init"] == nil {
		options["channels"] = json.RawMessage(asJSON(f.values))
	}
	if f.inputs != nil {
		options["inputs"] = json.RawMessage(asJSON(f.inputs))
		if options["regress_on"] == nil {
			options["regress_on"] = options["inputs"]
		}
	}
	if len(f.families) == 1 {
		options["family"] = json.RawMessage(asJSON(f.families[0]))
	} else if f.families != nil {
		options["family"] = json.RawMessage(asJSON(f.families))
	}
	return asJSON(options), nil
}

func (f *fitter) checkFree(db *database) error {
	taken, err := db.hasTable("hmm_models")
	if taken {
		err = db.get(&taken, "SELECT count(*) FROM hmm_models WHERE name = ?", f.name)
	}
	if err == nil && taken && !f.replace {
		return fmt.Errorf("model %q exists; choose another name, or give --replace", f.name)
	}
	return err
}

func (f *fitter) save(db *database, document string) error {
	if err := cmp.Or(f.checkFree(db), db.exec("SELECT hmm_init()")); err != nil {
		return err
	}
	return db.exec("INSERT INTO hmm_save (name, model) VALUES (?, ?)", f.name, document)
}
