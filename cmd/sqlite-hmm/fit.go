package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	"github.com/sqlite-hmm/sqlite-hmm/ext"
	"github.com/sqlite-hmm/sqlite-hmm/ext/driver"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
)

type fitter struct {
	source
	fitOptions
	name, label string
	replace     bool
}

func fitCommand() *cobra.Command {
	var f fitter
	cmd := &cobra.Command{
		Use:   "fit DB --table TABLE --value COLUMN --name NAME",
		Short: "Learn a model from a table, and store it",
		Long: `Learn a model from a table, store it in the database and describe it. With --label
it counts the known states; otherwise it finds them. Ctrl-C leaves the database as it was.`,
		Example: `  sqlite-hmm fit river.db --table flow --time day --value flow --name regimes
  sqlite-hmm fit quakes.db --table years --value count --family poisson --states calm,active --name activity
  sqlite-hmm fit home.db --table power --time date,time --step 5m --value kw --std-errors --name pump
  sqlite-hmm fit text.db --table words --by sentence --value word --label tag --name tagger
  sqlite-hmm fit air.db --table days --value ozone,wind --options '{"covariance": "full"}' --name air`,
		Args: arguments("DB"),
		RunE: action(f.run),
	}
	flags := cmd.Flags()
	flags.StringVar(&f.name, "name", "", "the name to store the model under")
	flags.BoolVar(&f.replace, "replace", false, "replace a model of the same name")
	f.source.addFlags(cmd)
	flags.StringVar(&f.label, "label", "", "the `column` that holds known states; it may have gaps")
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("label", completions(columnsQuery)))
	f.fitOptions.addFlags(cmd)
	require(cmd, "table", "name")
	return cmd
}

func (f *fitter) run(cmd *cobra.Command, args []string) error {
	bar := newProgress("Fitting")
	return f.withSource(cmd, args[0], func(db *database) error {
		model, err := f.fit(db)
		bar.finish()
		if err == nil {
			err = db.transaction(func() error { return f.save(db, model.JSON) })
		}
		if err != nil {
			return err
		}
		return describe(cmd.OutOrStdout(), db, f.name, model)
	}, driver.WithProgress(bar.set))
}

func familyNames() (names []string) {
	for _, family := range hmm.Families() {
		names = append(names, family.String())
	}
	return names
}

func (f *fitter) fit(db *database) (*driver.Model, error) {
	var label []string
	if f.label != "" {
		label = []string{f.label}
	}
	options, inputs, err := f.prepare(db, &label)
	if err != nil {
		return nil, err
	}
	// Whatever would stop the saving should do so before a long fit.
	if err := cmp.Or(ext.CheckName(f.name), db.transaction(func() error { return f.checkFree(db) })); err != nil {
		return nil, err
	}
	function := "hmm_fit"
	if label != nil {
		function = "hmm_fit_labeled"
	}
	var model *driver.Model
	err = db.get(&model, fmt.Sprintf("SELECT %s(%s, %s, %s, ?) FROM %s", function, f.sequenceKey(), f.order(),
		joined(slices.Concat(f.values, inputs, label), f.value), f.from()), asJSON(options))
	if err == nil && model == nil {
		err = fmt.Errorf("table %q has no rows", f.table)
	}
	return model, err
}

// prepare resolves the source, and returns the options and the columns of the inputs.
func (f *fitter) prepare(db *database, label *[]string) (options map[string]any, inputs []string, err error) {
	if err := f.resolve(db, label, &f.regressOn, &f.transitionOn); err != nil {
		return nil, nil, err
	}
	if options, err = f.all(); err != nil {
		return nil, nil, err
	}
	// A starting model has its channels and its inputs in an order of its own.
	start := new(driver.Model)
	if options["init"] != nil {
		err = db.get(start, "SELECT hmm_model(? ->> 'init')", asJSON(options))
	} else if len(f.values) > 1 {
		options["channels"] = f.values
	}
	if err != nil {
		return nil, nil, err
	}
	inputs = labels(start.Inputs)
	for _, key := range []string{"inputs", "regress_on", "transition_on"} {
		var names []string
		_ = json.Unmarshal([]byte(asJSON(options[key])), &names) // the fit says what is wrong with any other value
		inputs = append(inputs, without(names, inputs)...)
	}
	if inputs != nil && options["init"] == nil {
		options["inputs"] = inputs
	}
	inputs, err = f.lookUp(inputs)
	measured := measuresTime(start) || options["step"] != nil || options["time"] == "continuous"
	return options, inputs, cmp.Or(err, f.orderValues(start), f.checkClock(db, measured))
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
