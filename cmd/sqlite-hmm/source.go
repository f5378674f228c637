package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/sqlite-hmm/sqlite-hmm/ext/driver"
)

// A source is the rows that a command works on. Its SQL calls their table r, and
// qualifies every column, since SQLite would take an unknown bare "name" for a string.
type source struct {
	table, time, by string
	values          []string

	columns         []string
	qualified, from string // the table, and that under its alias
	only            string // if not empty, the one value column that is not read as missing
	rowid           string // by a name that no column hides
}

const columnsQuery = "SELECT name FROM pragma_table_xinfo(?) WHERE hidden <> 1"

func (s *source) addFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&s.table, "table", "", "the table or view that holds the rows")
	flags.StringSliceVar(&s.values, "value", nil, "the `columns` that hold the observations")
	flags.StringVar(&s.time, "time", "", "the `column` that orders the rows (default: the table's order)")
	flags.StringVar(&s.by, "by", "", "the `column` that tells sequences apart (default: one sequence)")
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("table", completions(tablesQuery)))
	for _, name := range []string{"value", "time", "by"} {
		cobra.CheckErr(cmd.RegisterFlagCompletionFunc(name, completions(columnsQuery)))
	}
}

// resolve checks the table and the columns, and spells the latter as the table does.
func (s *source) resolve(db *database, others ...*string) (err error) {
	if s.columns, err = db.names(columnsQuery, s.table); err != nil {
		return err
	}
	if len(s.columns) == 0 {
		tables, err := db.names(tablesQuery)
		if err != nil {
			return err
		}
		return fmt.Errorf("there is no table %q (the database has: %s)", s.table, strings.Join(tables, ", "))
	}
	for i := range s.values {
		others = append(others, &s.values[i])
	}
	for _, name := range append(others, &s.time, &s.by) {
		if i := indexFold(s.columns, *name); i >= 0 {
			*name = s.columns[i]
		} else if *name != "" {
			return fmt.Errorf("table %q has no column %q (its columns: %s)", s.table, *name, strings.Join(s.columns, ", "))
		}
	}
	if len(s.values) == 0 || slices.Contains(s.values, "") {
		return fmt.Errorf("--value needs the name of a column (%q has: %s)", s.table, strings.Join(s.columns, ", "))
	}

	aliases := []string{"_rowid_", "rowid", "oid"}
	free := slices.IndexFunc(aliases, func(alias string) bool { return indexFold(s.columns, alias) < 0 })
	if free < 0 {
		return fmt.Errorf("table %q has columns named _rowid_, rowid and oid, which hide its own rowid; rename one", s.table)
	}
	s.rowid = "r." + aliases[free]

	var hasRowid bool
	err = db.get(&hasRowid,
		"SELECT count(*) FROM pragma_table_list WHERE name = ? COLLATE NOCASE AND type = 'table' AND NOT wr", s.table)
	s.qualified = "main." + quote(s.table)
	if err == nil && !hasRowid {
		s.qualified, err = "temp.hmm_source", db.exec("CREATE TEMP TABLE hmm_source AS SELECT * FROM "+s.qualified)
	}
	s.from = s.qualified + " r"
	return err
}

func indexFold(names []string, name string) int {
	return slices.IndexFunc(names, func(candidate string) bool { return strings.EqualFold(candidate, name) })
}

func column(name string) string { return "r." + quote(name) }

func quoteAll(names []string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = quote(name)
	}
	return strings.Join(quoted, ", ")
}

func (s *source) order() string {
	if s.time == "" {
		return s.rowid
	}
	return column(s.time)
}

func (s *source) sequence() string {
	if s.by == "" {
		return "NULL"
	}
	return column(s.by)
}

// value returns the arguments that give a row's observation. Inputs are the columns of their names.
func (s *source) value(model *driver.Model) string {
	var channels, inputs, parts []string
	for _, name := range model.Channels {
		channels = append(channels, string(name))
	}
	for _, name := range model.Inputs {
		inputs = append(inputs, string(name))
	}
	if channels == nil || len(s.values) == 1 && len(channels) == 1 {
		for _, name := range s.values {
			parts = append(parts, s.channel(name))
		}
		for _, name := range inputs {
			parts = append(parts, column(name))
		}
		return strings.Join(parts, ", ")
	}
	for _, name := range s.values {
		key := name
		if i := indexFold(channels, name); i >= 0 {
			key = channels[i]
		}
		parts = append(parts, literal(key), s.channel(name))
	}
	for _, name := range inputs {
		parts = append(parts, literal(name), column(name))
	}
	return "json_object(" + strings.Join(parts, ", ") + ")"
}

func (s *source) channel(name string) string {
	if s.only != "" && s.only != name {
		return "NULL"
	}
	return column(name)
}

// sequences returns a query for each sequence's name, obs and rowids, and the first of those.
func (s *source) sequences(model *driver.Model) string {
	return fmt.Sprintf("SELECT %s AS name, hmm_seq(%s, %s) AS obs, hmm_seq(%[2]s, %[4]s) AS rowids, "+
		"min(%[4]s) AS first FROM %[5]s GROUP BY 1",
		s.sequence(), s.order(), s.value(model), s.rowid, s.from)
}

func modelFlag(cmd *cobra.Command, name *string) {
	cmd.Flags().StringVar(name, "model", "", "the `name` or id of a stored model")
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("model", completions(modelsQuery)))
	require(cmd, "model")
}

func (db *database) model(name string) (*driver.Model, error) {
	model := new(driver.Model)
	return model, db.get(model, "SELECT hmm_model(?)", name)
}
