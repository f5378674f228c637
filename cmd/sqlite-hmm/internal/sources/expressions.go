package sources

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/ident"
)

// Column returns one of the table r.
func Column(name string) string { return "r." + ident.Quote(name) }

// oneValue makes one expression of several, or of none the fallback.
func oneValue(parts []string, fallback string) string {
	switch len(parts) {
	case 0:
		return fallback
	case 1:
		return parts[0]
	}
	return "json_array(" + strings.Join(parts, ", ") + ")"
}

// From returns what a query of the rows selects from.
func (s *Source) From() string { return s.qualified + " r" }

// Order returns the argument t of a row form.
func (s *Source) Order() string { return oneValue(ident.Spelled(s.Time, Column), s.Rowid) }

// Groups returns the terms of a GROUP BY that gives the sequences.
func (s *Source) Groups() string { return cmp.Or(ident.Joined(s.By, Column), "NULL") }

// SequenceName returns an expression for what a user calls a row's sequence.
func (s *Source) SequenceName() string { return "concat_ws(',', " + s.Groups() + ")" }

// ByLiterals returns expressions that spell a row's by columns as SQL.
func (s *Source) ByLiterals() string {
	return ident.Joined(s.By, func(by string) string { return "quote(" + Column(by) + ")" })
}

// Value is [Column] for a name that may be that of an absent channel.
func (s *Source) Value(name string) string {
	if slices.Contains(s.Absent, name) {
		return "NULL"
	}
	return Column(name)
}

// Observation returns the arguments that give a row's step: its values, and then the columns named like the inputs.
func (s *Source) Observation() string {
	return ident.Joined(slices.Concat(s.Values, s.Model.Inputs), s.Value)
}

// IsObserved returns an expression that is 1 if a row has any observation, and else 0.
func (s *Source) IsObserved() string {
	tests := ident.Spelled(s.Values, func(name string) string { return "nullif(" + s.Value(name) + ", '') IS NOT NULL" })
	return "(" + strings.Join(tests, " OR ") + ")"
}

// Steps returns an aggregate that makes the sequence as an array, with the times if the model measures them.
func (s *Source) Steps() string {
	step := s.Observation()
	if s.Model.MeasuresTime() {
		value := oneValue(ident.Spelled(slices.Concat(s.Values, s.Model.Inputs), s.Value), "NULL")
		step = fmt.Sprintf("json_object('t', %s, 'value', %s)", Column(s.Time[0]), value)
	}
	return fmt.Sprintf("hmm_seq(%s, %s)", s.Order(), step)
}
