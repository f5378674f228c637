package sources

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/ident"
	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/output"
	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/tabular"
)

// reshape copies the rows to a temporary table if only some count, or if they lack a rowid,
// a row for each step, or one column for a moment.
func (s *Source) reshape() error {
	switch err := s.selectRows(); {
	case err != nil:
		return err
	case s.Wide:
		return s.lengthen()
	case len(s.Time) > 1 && s.Time[1] != "rowid":
		return s.joinDateAndTime()
	}
	return nil
}

func (s *Source) replaceWith(query string) error {
	s.qualified = s.DB.TempName()
	return s.copy(s.qualified, query)
}

func (s *Source) isCopy() bool { return strings.HasPrefix(s.qualified, "temp.") }

// Detach lets others write to the database during a long query on some columns. Outside WAL mode a reader
// keeps them from it, so the rows are then copied first.
func (s *Source) Detach(columns []string) error {
	var mode string
	if err := s.DB.Get(&mode, "PRAGMA main.journal_mode"); err != nil || mode == "wal" || s.isCopy() {
		return err
	}
	return s.copyColumns(columns)
}

// copyColumns copies the time, the keys and some other columns.
func (s *Source) copyColumns(columns []string) error {
	needed := ident.Without(s.Columns, ident.Without(s.Columns, slices.Concat(columns, s.Time, s.By)))
	return s.replaceWith(fmt.Sprintf("SELECT %s FROM %s ORDER BY %s", ident.Joined(needed, Column), s.From(), s.Rowid))
}

// lengthen turns each row's value columns into rows with a position and a value, up to the last that is not NULL.
func (s *Source) lengthen() error {
	var positions, values, lengths []string
	for i, name := range s.Values {
		positions = append(positions, fmt.Sprintf("(%d)", i+1))
		values = append(values, fmt.Sprintf("WHEN %d THEN %s", i+1, Column(name)))
		lengths = append(lengths, fmt.Sprintf("WHEN %s IS NOT NULL THEN %d", Column(name), i+1))
	}
	slices.Reverse(lengths)
	s.Columns = ident.Without(s.Columns, s.Values)
	var kept string
	for _, name := range s.Columns {
		kept += Column(name) + ", "
	}
	add := func(name string) string {
		s.Columns = append(s.Columns, ident.Unused(name, s.Columns...))
		return s.Columns[len(s.Columns)-1]
	}
	if s.ByFlag == "" {
		name := add("sequence")
		s.By, s.keys = append(s.By, name), append(s.keys, key{name: name, Collation: "BINARY"})
		kept += s.Rowid + " AS " + name + ", "
	}
	s.Time, s.Values = []string{add("position")}, []string{add("value")}
	return s.replaceWith(fmt.Sprintf(
		`SELECT %s k.column1 AS %s, CASE k.column1 %s END AS %s FROM %s CROSS JOIN (VALUES %s) k
		WHERE k.column1 <= CASE %s END`, kept, s.Time[0], strings.Join(values, " "), s.Values[0], s.From(),
		strings.Join(positions, ", "), strings.Join(lengths, " ")))
}

// joinDateAndTime makes one moment of the first two parts of the time, if they are a date and a time of day.
func (s *Source) joinDateAndTime() error {
	day, clock := Column(s.Time[0]), Column(s.Time[1])
	isMoment := false
	err := s.DB.Each(fmt.Sprintf("SELECT %s, %s FROM %s WHERE %[1]s || %[2]s IS NOT NULL LIMIT 1", day, clock, s.From()),
		nil,
		func(row []any) error {
			_, isMoment = tabular.JoinDate(output.Plain(row[0]), output.Plain(row[1]))
			return nil
		})
	if err != nil || !isMoment {
		return err
	}
	err = s.DB.Define("hmm_moment", func(day, clock any) (string, error) {
		moment, ok := tabular.JoinDate(output.Plain(day), output.Plain(clock))
		if !ok {
			return "", fmt.Errorf("a row has %s %q and %s %q, which are no date and time of day; mend it, or delete it",
				s.Time[0], output.Plain(day), s.Time[1], output.Plain(clock))
		}
		return moment, nil
	})
	name := ident.Unused(s.Time[0]+" "+s.Time[1], s.Columns...)
	if err == nil {
		err = s.replaceWith(
			fmt.Sprintf("SELECT *, hmm_moment(%s, %s) AS %s FROM %s", day, clock, ident.Quote(name), s.From()))
	}
	s.Time = slices.Replace(s.Time, 0, 2, name)
	return err
}
