package commands

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/database"
	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/ident"
	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/models"
	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/output"
	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/sources"
	"github.com/sqlite-hmm/sqlite-hmm/ext"
	"github.com/sqlite-hmm/sqlite-hmm/ext/driver"
	"github.com/tidwall/gjson"
)

type fitter struct {
	sources.Source
	fitOptions
	name, label string
	replace     bool

	groups      *models.Groups            // with --per
	otherGroups map[string]*models.Groups // by the option that names them
	done        int                       // groups
}

// Fit returns the command fit.
func Fit() *cobra.Command {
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
	sourceFlags(cmd, &f.Source)
	flags.StringVar(&f.label, "label", "", "the `column` that holds known states; it may have gaps")
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("label", completions(database.ColumnsQuery)))
	f.addFlags(cmd)
	require(cmd, "table", "name")
	return cmd
}

func (f *fitter) run(cmd *cobra.Command, args []string) error {
	bar := output.NewProgress("Fitting")
	return withSource(cmd, args[0], &f.Source, func() error {
		fitted, err := f.fit()
		bar.Finish()
		upgraded := false
		if err == nil {
			err = f.DB.Transaction(func() (err error) {
				upgraded, err = f.save(fitted)
				return err
			})
		}
		if err != nil {
			return err
		}
		if upgraded {
			cmd.PrintErrln("sqlite-hmm: upgraded the model tables to hold this model; earlier releases cannot read them")
		}
		if f.groups != nil {
			return f.groups.Describe(cmd.OutOrStdout(), f.DB)
		}
		return fitted[0].Describe(cmd.OutOrStdout(), f.DB)
	}, driver.WithProgress(func(share float64) {
		if f.groups != nil {
			share = (float64(f.done) + share) / float64(len(f.groups.Values))
		}
		bar.Set(share)
	}))
}

func (f *fitter) fit() ([]*models.Model, error) {
	var label []string
	if f.label != "" {
		label = []string{f.label}
	}
	options, inputs, err := f.prepare(&label)
	if err != nil {
		return nil, err
	}
	columns := slices.Concat(f.Values, inputs, label)
	if f.Per != "" {
		if err := f.findGroups(columns); err != nil {
			return nil, err
		}
	}
	// Whatever would stop the saving should do so before a long fit.
	if err := cmp.Or(ext.CheckName(f.name), f.DB.Transaction(func() error { return f.checkFree() })); err != nil {
		return nil, err
	}
	if err := f.Detach(columns); err != nil {
		return nil, err
	}
	function := "hmm_fit"
	if label != nil {
		function = "hmm_fit_labeled"
	}
	query := fmt.Sprintf("SELECT %s(%s, %s, %s, ?) FROM %s", function, f.SequenceKey(), f.Order(),
		ident.Joined(columns, f.Value), f.From())
	if f.groups != nil {
		return f.fitGroups(query, options)
	}
	model, err := f.fitOne(f.name, query, output.JSON(options))
	return []*models.Model{model}, err
}

func (f *fitter) fitOne(name, query string, args ...any) (*models.Model, error) {
	var document *driver.Model
	if err := f.DB.Get(&document, query, args...); err != nil || document == nil {
		return nil, cmp.Or(err, f.errNoRows())
	}
	return models.New(name, *document), nil
}

func (f *fitter) errNoRows() error { return fmt.Errorf("table %q has no rows", f.Table) }

// prepare resolves the source, and returns the options and the columns of the inputs.
func (f *fitter) prepare(label *[]string) (options map[string]any, inputs []string, err error) {
	if err := f.Resolve(label, &f.regressOn, &f.transitionOn, &f.startOn); err != nil {
		return nil, nil, err
	}
	if options, err = f.all(); err != nil {
		return nil, nil, err
	}
	if err := f.findOthers(options); err != nil {
		return nil, nil, err
	}
	// A starting model has its channels and its inputs in an order of its own.
	var start driver.Model
	if options["init"] != nil {
		err = f.DB.Get(&start, "SELECT hmm_model(? ->> 'init')", output.JSON(options))
	} else if *label != nil && len(f.Values) > 1 && models.IsScored(output.JSON(options["family"])) {
		options["channels"], err = f.Classes((*label)[0])
	} else if len(f.Values) > 1 {
		options["channels"] = f.Values
	}
	if err != nil {
		return nil, nil, err
	}
	f.Model = models.New("", start)
	inputs = f.Model.Inputs
	for _, key := range []string{"inputs", "regress_on", "transition_on", "start_on"} {
		for _, name := range namesIn(gjson.Parse(output.JSON(options[key]))) {
			inputs = append(inputs, ident.Without([]string{name}, inputs)...)
		}
	}
	if byColumn := gjson.Parse(output.JSON(options["regress_on"])).Map(); len(f.Values) == 1 && len(byColumn) == 1 {
		if own, named := byColumn[f.Values[0]]; named { // a single channel has no name in the model
			options["regress_on"] = namesIn(own)
		}
	}
	if inputs != nil && (options["init"] == nil || len(inputs) == len(f.Model.Inputs)) {
		options["inputs"] = inputs
	}
	inputs, err = f.LookUp(inputs)
	measured := f.Model.MeasuresTime() || options["step"] != nil || options["time"] == "continuous"
	return options, inputs, cmp.Or(err, f.OrderValues(), f.CheckClock(measured))
}

// namesIn returns all the text in an option. The fit says what is wrong with any other value.
func namesIn(option gjson.Result) (names []string) {
	if option.Type == gjson.String {
		return []string{option.Str}
	}
	for _, member := range models.Members(option) {
		if option.Type == gjson.JSON {
			names = append(names, namesIn(member)...)
		}
	}
	return names
}

func (f *fitter) checkFree() error {
	names := []string{f.name}
	if f.groups != nil {
		names = ident.Spelled(f.groups.Values, func(value string) string { return f.groups.Prefix() + value })
	}
	for _, name := range names {
		if taken, err := models.Exists(f.DB, name); err != nil || taken && !f.replace {
			return cmp.Or(err, fmt.Errorf("model %q exists; choose another name, or give --replace", name))
		}
	}
	return f.checkOneMeaning()
}

// save upgrades model tables only if they cannot hold a model, since earlier releases then refuse the database.
func (f *fitter) save(fitted []*models.Model) (upgraded bool, err error) {
	existed, err := f.DB.HasTable("hmm_schema")
	if err = cmp.Or(err, f.checkFree()); err == nil && !existed {
		err = f.DB.Exec("SELECT hmm_init()")
	}
	for i := 0; i < len(fitted) && err == nil; i++ {
		const insert = "INSERT INTO hmm_save (name, model) VALUES (?, ?)"
		err = f.DB.Exec(insert, fitted[i].Name, fitted[i].JSON)
		if err != nil && strings.Contains(err.Error(), "SELECT hmm_init() to upgrade") {
			upgraded, err = true, f.DB.Exec("SELECT hmm_init(); "+insert, fitted[i].Name, fitted[i].JSON)
		}
	}
	return upgraded, err
}
