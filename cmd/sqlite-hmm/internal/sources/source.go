// Package sources turns the flags that name rows into SQL: expressions for the row forms, and a decoded table.
package sources

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/database"
	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/ident"
	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/models"
)

// A Source is the rows that a command works on. Its SQL calls their table r, and
// qualifies every column, since SQLite would take an unknown bare "name" for a string.
type Source struct {
	Table, TimeFlag, ByFlag string
	Where                   string // a condition for the rows that count
	Per                     string // the column whose values each have a model
	Values                  []string
	Label                   string // the column of known states that the decoded table obeys, if any
	Wide                    bool
	Only                    string // if not empty, a condition for the sequences that the command will show

	DB        *database.DB
	Model     *models.Model // that the rows are for; in a fit, the one to start from, or an empty one
	Columns   []string      // those that a user sees
	Time, By  []string
	qualified string   // the table, or a copy of it that has been reshaped
	Absent    []string // the values that stand for channels with no column
	keys      []key    // for each of By
	Rowid     string   // by a name that no column hides

	modelPrefix string // if each group has a model, what goes before the group's name in that of its model
	plainGroups bool   // whether those names are spelled as the values of Per are

	used     []*models.Model // for each group of the rows, or just one for all
	document string          // to use in place of the stored model, if any
}

// Resolve checks the table and the columns, and reshapes the rows if need be.
func (s *Source) Resolve(others ...*[]string) error {
	if err := s.resolveColumns(others...); err != nil {
		return err
	}
	if s.Wide && s.Values == nil && s.ByFlag != "" {
		s.Values = ident.Without(s.Columns, s.By)
	}
	if len(s.Values) == 0 {
		return fmt.Errorf("--value needs the name of a column (%q has: %s); if each row is a whole sequence, "+
			"name the columns of its steps and give --wide", s.Table, strings.Join(s.Columns, ", "))
	}
	return s.reshape()
}

// resolveColumns spells the source's columns, and some others, as the table does.
func (s *Source) resolveColumns(others ...*[]string) (err error) {
	if err := s.findTable(); err != nil {
		return err
	}
	s.Time, s.By = s.split(s.TimeFlag), s.split(s.ByFlag)
	last := len(s.Time) - 1
	endsInRowid := last >= 0 && strings.EqualFold(s.Time[last], "rowid") && ident.IndexFold(s.Columns, "rowid") < 0
	if endsInRowid {
		s.Time = s.Time[:last]
	}
	for _, names := range append(others, &s.Values, &s.Time, &s.By) {
		if *names, err = s.LookUp(*names); err != nil {
			return err
		}
	}
	if endsInRowid {
		s.Time = append(s.Time, "rowid")
	}
	if err := s.resolvePer(); err != nil {
		return err
	}
	return s.findKeys()
}

func (s *Source) findTable() (err error) {
	if s.Columns, err = s.DB.Names(database.ColumnsQuery, s.Table); err != nil {
		return err
	}
	if len(s.Columns) == 0 {
		tables, err := s.DB.Names(database.TablesQuery)
		return cmp.Or(err, fmt.Errorf("there is no table %q (the database has: %s)", s.Table, strings.Join(tables, ", ")))
	}
	aliases := ident.Without([]string{"_rowid_", "rowid", "oid"}, s.Columns)
	if len(aliases) == 0 {
		return fmt.Errorf("table %q has columns named _rowid_, rowid and oid, which hide its own rowid; rename one", s.Table)
	}
	s.qualified, s.Rowid = "main."+ident.Quote(s.Table), "r."+aliases[0]
	return nil
}

// split takes a flag as a list, unless a column has its commas in its name.
func (s *Source) split(flag string) []string {
	switch {
	case flag == "":
		return nil
	case ident.IndexFold(s.Columns, flag) >= 0:
		return []string{flag}
	}
	if names, err := csv.NewReader(strings.NewReader(flag)).Read(); err == nil { // as the other lists are read
		return names
	}
	return strings.Split(flag, ",")
}

// rejoin puts together the parts of any column's name that a list has split at its commas.
func (s *Source) rejoin(parts []string) (names []string) {
	for len(parts) > 0 {
		end := 1
		for end <= len(parts) && ident.IndexFold(s.Columns, strings.Join(parts[:end], ",")) < 0 {
			end++
		}
		if end > len(parts) {
			end = 1
		}
		names, parts = append(names, strings.Join(parts[:end], ",")), parts[end:]
	}
	return names
}

// LookUp spells columns as the table does, and expands ranges.
func (s *Source) LookUp(names []string) (found []string, err error) {
	for _, name := range s.rejoin(names) {
		from, to, isRange := strings.Cut(name, "..")
		if !isRange || ident.IndexFold(s.Columns, name) >= 0 {
			from, to = name, name
		}
		first, last := ident.IndexFold(s.Columns, from), ident.IndexFold(s.Columns, to)
		if first < 0 || last < first {
			return nil, fmt.Errorf("table %q has no column %q (its columns: %s)", s.Table, name, strings.Join(s.Columns, ", "))
		}
		found = append(found, s.Columns[first:last+1]...)
	}
	return found, nil
}

// CheckClock refuses a time of several parts where it is to be measured, since only its first part would be.
func (s *Source) CheckClock(measured bool) error {
	switch {
	case measured && s.Time == nil:
		return errors.New("a model with a step or in continuous time needs --time")
	case measured && len(ident.Without(s.Time[1:], []string{"rowid"})) > 0:
		return fmt.Errorf("--time %s can order the rows, but the model measures time, and that takes one column, "+
			"or a date and a time of day; combine them in a view", s.TimeFlag)
	case measured:
		return s.checkCompactDates()
	}
	return nil
}

// Bind readies the source for a stored model. It spells other lists of columns as the table does.
func (s *Source) Bind(model *models.Model, others ...*[]string) error {
	if err := s.resolveFor(model, others...); err != nil {
		return err
	}
	return s.readAs(model)
}

func (s *Source) resolveFor(model *models.Model, others ...*[]string) error {
	if s.Values == nil && !s.Wide {
		s.Values = model.Channels
	}
	return s.Resolve(others...)
}

// readAs checks that the resolved source has what a model reads.
func (s *Source) readAs(model *models.Model) error {
	s.Model = model
	if _, err := s.LookUp(model.Inputs); err != nil {
		return err
	}
	return cmp.Or(s.OrderValues(), s.CheckClock(s.Model.MeasuresTime()))
}

// OrderValues puts the values in the order of a model's named channels, with NULLs for any that is left out.
func (s *Source) OrderValues() error {
	channels := slices.Clone(s.Model.Channels)
	if len(channels) < 2 || s.orderClasses() {
		return nil
	}
	if len(ident.Without(s.Values, channels)) > 0 {
		return fmt.Errorf("--value is %s, but the model's channels are %s; give columns of those names",
			strings.Join(s.Values, ","), strings.Join(channels, ","))
	}
	for i, name := range channels {
		if given := ident.IndexFold(s.Values, name); given >= 0 {
			channels[i] = s.Values[given]
		} else {
			channels[i] = ident.Unused(name, s.Columns...)
			s.Absent = append(s.Absent, channels[i])
		}
	}
	s.Values = channels
	return nil
}
