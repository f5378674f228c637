package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/tabular"
)

// reshape copies the rows to a temporary table if they lack a rowid, a row for each step, or one column for a moment.
func (s *source) reshape(db *database) error {
	var hasRowid bool
	err := db.get(&hasRowid,
		"SELECT count(*) FROM pragma_table_list WHERE name = ? COLLATE NOCASE AND type = 'table' AND NOT wr", s.table)
	if err == nil && !hasRowid {
		err = s.replaceWith(db, "SELECT * FROM "+s.from())
	}
	switch {
	case err != nil:
		return err
	case s.wide:
		return s.lengthen(db)
	case len(s.time) > 1 && s.time[1] != "rowid":
		return s.joinDateAndTime(db)
	}
	return nil
}

func (s *source) replaceWith(db *database, query string) error {
	db.copies++
	s.qualified = fmt.Sprint("temp.hmm_copy", db.copies)
	return s.copy(db, s.qualified, query)
}

// lengthen turns each row's value columns into rows with a position and a value, up to the last that is not NULL.
func (s *source) lengthen(db *database) error {
	var positions, values, lengths []string
	for i, name := range s.values {
		positions = append(positions, fmt.Sprintf("(%d)", i+1))
		values = append(values, fmt.Sprintf("WHEN %d THEN %s", i+1, column(name)))
		lengths = append(lengths, fmt.Sprintf("WHEN %s IS NOT NULL THEN %d", column(name), i+1))
	}
	slices.Reverse(lengths)
	s.columns = without(s.columns, s.values)
	var kept string
	for _, name := range s.columns {
		kept += column(name) + ", "
	}
	add := func(name string) string {
		s.columns = append(s.columns, unused(name, s.columns...))
		return s.columns[len(s.columns)-1]
	}
	if s.by == nil {
		s.by = []string{add("sequence")}
		kept += s.rowid + " AS " + s.by[0] + ", "
	}
	s.time, s.values = []string{add("position")}, []string{add("value")}
	return s.replaceWith(db, fmt.Sprintf(
		`SELECT %s k.column1 AS %s, CASE k.column1 %s END AS %s FROM %s CROSS JOIN (VALUES %s) k
		WHERE k.column1 <= CASE %s END`, kept, s.time[0], strings.Join(values, " "), s.values[0], s.from(),
		strings.Join(positions, ", "), strings.Join(lengths, " ")))
}

// joinDateAndTime makes one moment of the first two parts of the time, if they are a date and a time of day.
func (s *source) joinDateAndTime(db *database) error {
	day, clock := column(s.time[0]), column(s.time[1])
	isMoment := false
	err := db.each(fmt.Sprintf("SELECT %s, %s FROM %s WHERE %[1]s || %[2]s IS NOT NULL LIMIT 1", day, clock, s.from()),
		nil,
		func(row []any) error {
			_, isMoment = tabular.JoinDate(plain(row[0]), plain(row[1]))
			return nil
		})
	if err != nil || !isMoment {
		return err
	}
	err = db.define("hmm_moment", func(day, clock any) (string, error) {
		moment, ok := tabular.JoinDate(plain(day), plain(clock))
		if !ok {
			return "", fmt.Errorf("a row has %s %q and %s %q, which are no date and time of day; mend it, or delete it",
				s.time[0], plain(day), s.time[1], plain(clock))
		}
		return moment, nil
	})
	name := unused(s.time[0]+" "+s.time[1], s.columns...)
	if err == nil {
		err = s.replaceWith(db,
			fmt.Sprintf("SELECT *, hmm_moment(%s, %s) AS %s FROM %s", day, clock, quote(name), s.from()))
	}
	s.time = slices.Replace(s.time, 0, 2, name)
	return err
}
