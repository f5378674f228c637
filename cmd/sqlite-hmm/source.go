package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/sqlite-hmm/sqlite-hmm/ext/driver"
)

// A source is the rows that a command works on. Its SQL calls their table r, and
// qualifies every column, since SQLite would take an unknown bare "name" for a string.
type source struct {
	table, timeFlag, byFlag string
	values                  []string
	wide                    bool

	columns   []string // those that a user sees
	time, by  []string
	qualified string   // the table, or a copy of it that has been reshaped
	absent    []string // the values that stand for channels with no column
	keys      []key    // for each of by
	rowid     string   // by a name that no column hides
}

const columnsQuery = "SELECT name FROM pragma_table_xinfo(?) WHERE hidden <> 1"

func (s *source) addFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&s.table, "table", "", "the table or view that holds the rows")
	flags.StringSliceVar(&s.values, "value", nil, "the `columns` that hold the observations; a..z is a range of them")
	flags.StringVar(&s.timeFlag, "time", "", "the `columns` that order the rows (default: the table's order)")
	flags.StringVar(&s.byFlag, "by", "", "the `columns` that tell sequences apart (default: one sequence)")
	flags.BoolVar(&s.wide, "wide", false, "take each row as a sequence, whose steps are the value columns")
	cmd.MarkFlagsMutuallyExclusive("wide", "time")
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("table", completions(tablesQuery)))
	for _, name := range []string{"value", "time", "by"} {
		cobra.CheckErr(cmd.RegisterFlagCompletionFunc(name, completions(columnsQuery)))
	}
}

// withSource is withDatabase with advice that fits the flags that were given.
func (s *source) withSource(
	cmd *cobra.Command, path string, use func(*database) error, options ...driver.Option,
) error {
	repeated := "a sequence has one row for each time, so name the column that tells the sequences apart with --by, " +
		"or one that breaks ties as in --time " + s.timeFlag + ",rowid"
	if s.byFlag != "" {
		repeated = fmt.Sprintf("rows with one %s must differ in time, so add a column that breaks ties as in --time "+
			"%s,rowid, "+
			"or remove the rows that are there twice", s.byFlag, s.timeFlag)
	}
	return withDatabase(cmd, path, use,
		append(options, driver.WithRemedies(map[string]string{driver.RepeatedTime: repeated}))...)
}

// resolve checks the table and the columns, and reshapes the rows if need be.
func (s *source) resolve(db *database, others ...*[]string) error {
	if err := s.resolveColumns(db, others...); err != nil {
		return err
	}
	if s.wide && s.values == nil && s.by != nil {
		s.values = without(s.columns, s.by)
	}
	if len(s.values) == 0 {
		return fmt.Errorf("--value needs the name of a column (%q has: %s); if each row is a whole sequence, "+
			"name the columns of its steps and give --wide", s.table, strings.Join(s.columns, ", "))
	}
	return s.reshape(db)
}

// resolveColumns spells the source's columns, and some others, as the table does.
func (s *source) resolveColumns(db *database, others ...*[]string) (err error) {
	if err := s.findTable(db); err != nil {
		return err
	}
	s.time, s.by = s.split(s.timeFlag), s.split(s.byFlag)
	last := len(s.time) - 1
	endsInRowid := last >= 0 && strings.EqualFold(s.time[last], "rowid") && indexFold(s.columns, "rowid") < 0
	if endsInRowid {
		s.time = s.time[:last]
	}
	for _, names := range append(others, &s.values, &s.time, &s.by) {
		if *names, err = s.lookUp(*names); err != nil {
			return err
		}
	}
	if endsInRowid {
		s.time = append(s.time, "rowid")
	}
	return s.findKeys(db)
}

func (s *source) findTable(db *database) (err error) {
	if s.columns, err = db.names(columnsQuery, s.table); err != nil {
		return err
	}
	if len(s.columns) == 0 {
		tables, err := db.names(tablesQuery)
		return cmp.Or(err, fmt.Errorf("there is no table %q (the database has: %s)", s.table, strings.Join(tables, ", ")))
	}
	aliases := without([]string{"_rowid_", "rowid", "oid"}, s.columns)
	if len(aliases) == 0 {
		return fmt.Errorf("table %q has columns named _rowid_, rowid and oid, which hide its own rowid; rename one", s.table)
	}
	s.qualified, s.rowid = "main."+quote(s.table), "r."+aliases[0]
	return nil
}

// split takes a flag as a list, unless a column has its commas in its name.
func (s *source) split(flag string) []string {
	switch {
	case flag == "":
		return nil
	case indexFold(s.columns, flag) >= 0:
		return []string{flag}
	}
	return strings.Split(flag, ",")
}

func (s *source) lookUp(names []string) (found []string, err error) {
	for _, name := range names {
		from, to, isRange := strings.Cut(name, "..")
		if !isRange || indexFold(s.columns, name) >= 0 {
			from, to = name, name
		}
		first, last := indexFold(s.columns, from), indexFold(s.columns, to)
		if first < 0 || last < first {
			return nil, fmt.Errorf("table %q has no column %q (its columns: %s)", s.table, name, strings.Join(s.columns, ", "))
		}
		found = append(found, s.columns[first:last+1]...)
	}
	return found, nil
}

func indexFold(names []string, name string) int {
	return slices.IndexFunc(names, func(candidate string) bool { return strings.EqualFold(candidate, name) })
}

func without(names, unwanted []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return indexFold(unwanted, name) >= 0 })
}

// unused returns a name for a new column: the wanted one, with hmm_ before it while that is taken.
func unused(name string, taken ...string) string {
	for indexFold(taken, name) >= 0 {
		name = "hmm_" + name
	}
	return name
}

func column(name string) string { return "r." + quote(name) }

// joined spells each name, with commas between.
func joined(names []string, spell func(string) string) string {
	parts := make([]string, len(names))
	for i, name := range names {
		parts[i] = spell(name)
	}
	return strings.Join(parts, ", ")
}

func quoteAll(names []string) string { return joined(names, quote) }

// oneValue returns an expression for one column or several, or else the fallback.
func oneValue(names []string, fallback string) string {
	switch len(names) {
	case 0:
		return fallback
	case 1:
		return column(names[0])
	}
	return "json_array(" + joined(names, column) + ")"
}

func (s *source) from() string { return s.qualified + " r" }

func (s *source) order() string { return oneValue(s.time, s.rowid) }

// groups returns the terms of a GROUP BY that gives the sequences.
func (s *source) groups() string { return cmp.Or(joined(s.by, column), "NULL") }

// sequenceName returns an expression for what a user calls a row's sequence.
func (s *source) sequenceName() string { return "concat_ws(',', " + s.groups() + ")" }

// byLiterals returns expressions that spell a row's by columns as SQL.
func (s *source) byLiterals() string {
	return joined(s.by, func(by string) string { return "quote(" + column(by) + ")" })
}

// checkClock refuses a time of several parts where it is to be measured, since only its first part would be.
func (s *source) checkClock(db *database, measured bool) error {
	switch {
	case measured && s.time == nil:
		return errors.New("a model with a step or in continuous time needs --time")
	case measured && len(without(s.time[1:], []string{"rowid"})) > 0:
		return fmt.Errorf("--time %s can order the rows, but the model measures time, and that takes one column, "+
			"or a date and a time of day; combine them in a view", s.timeFlag)
	case measured:
		return s.checkCompactDates(db)
	}
	return nil
}

func measuresTime(model *driver.Model) bool { return model.Step != nil || model.Rates != nil }

func labels(names []driver.Label) (texts []string) {
	for _, name := range names {
		texts = append(texts, string(name))
	}
	return texts
}

// bind readies the source for a model.
func (s *source) bind(db *database, model *driver.Model, others ...*[]string) error {
	if s.values == nil && !s.wide {
		s.values = labels(model.Channels)
	}
	inputs := labels(model.Inputs)
	if err := s.resolve(db, append(others, &inputs)...); err != nil {
		return err
	}
	return cmp.Or(s.orderValues(model), s.checkClock(db, measuresTime(model)))
}

// orderValues puts the values in the order of a model's named channels, with NULLs for any that is left out.
func (s *source) orderValues(model *driver.Model) error {
	channels := labels(model.Channels)
	if len(channels) < 2 {
		return nil
	}
	if len(without(s.values, channels)) > 0 {
		return fmt.Errorf("--value is %s, but the model's channels are %s; give columns of those names",
			strings.Join(s.values, ","), strings.Join(channels, ","))
	}
	for i, name := range channels {
		if given := indexFold(s.values, name); given >= 0 {
			channels[i] = s.values[given]
		} else {
			channels[i] = unused(name, s.columns...)
			s.absent = append(s.absent, channels[i])
		}
	}
	s.values = channels
	return nil
}

// value is column for a name that may be that of an absent channel.
func (s *source) value(name string) string {
	if slices.Contains(s.absent, name) {
		return "NULL"
	}
	return column(name)
}

// observation returns the arguments that give a row's step: its values, and then the columns named like the inputs.
func (s *source) observation(inputs []driver.Label) string {
	return joined(slices.Concat(s.values, labels(inputs)), s.value)
}

// createDecoded makes a decoded table of the source in the temporary database.
func (s *source) createDecoded(db *database, name, model string) error {
	arguments := []string{s.qualified, "model=" + literal(model), "value=(" + quoteAll(without(s.values, s.absent)) + ")"}
	if s.time != nil {
		arguments = append(arguments, "time=("+quoteAll(s.time)+")")
	}
	if s.by != nil {
		arguments = append(arguments, "by=("+quoteAll(s.by)+")")
	}
	return db.exec("CREATE VIRTUAL TABLE temp." + name + " USING hmm(" + strings.Join(arguments, ", ") + ")")
}

// stepColumn returns a column that the decoded table adds, in SQL that calls that table r.
func (s *source) stepColumn(name string) string { return column(unused(name, s.columns...)) }

func modelFlag(cmd *cobra.Command, name *string) {
	cmd.Flags().StringVar(name, "model", "", "the `name` or id of a stored model")
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("model", completions(modelsQuery)))
	require(cmd, "model")
}

func (db *database) model(name string) (*driver.Model, error) {
	model := new(driver.Model)
	return model, db.get(model, "SELECT hmm_model(?)", name)
}
