package sources

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/ident"
	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/models"
	"github.com/sqlite-hmm/sqlite-hmm/ext/driver"
)

func Column(name string) string { return "r." + ident.Quote(name) }

// oneValue returns an expression for one column or several, or else the fallback.
func oneValue(names []string, fallback string) string {
	switch len(names) {
	case 0:
		return fallback
	case 1:
		return Column(names[0])
	}
	return "json_array(" + ident.Joined(names, Column) + ")"
}

func (s *Source) From() string { return s.qualified + " r" }

func (s *Source) Order() string { return oneValue(s.Time, s.Rowid) }

// Groups returns the terms of a GROUP BY that gives the sequences.
func (s *Source) Groups() string { return cmp.Or(ident.Joined(s.By, Column), "NULL") }

// SequenceName returns an expression for what a user calls a row's sequence.
func (s *Source) SequenceName() string { return "concat_ws(',', " + s.Groups() + ")" }

// ByLiterals returns expressions that spell a row's by columns as SQL.
func (s *Source) ByLiterals() string {
	return ident.Joined(s.By, func(by string) string { return "quote(" + Column(by) + ")" })
}

// Value is column for a name that may be that of an absent channel.
func (s *Source) Value(name string) string {
	if slices.Contains(s.Absent, name) {
		return "NULL"
	}
	return Column(name)
}

// Observation returns the arguments that give a row's step: its values, and then the columns named like the inputs.
func (s *Source) Observation(inputs []driver.Label) string {
	return ident.Joined(slices.Concat(s.Values, models.Labels(inputs)), s.Value)
}

// IsObserved returns an expression that is 1 if a row has any observation, and else 0.
func (s *Source) IsObserved() string {
	tests := make([]string, len(s.Values))
	for i, name := range s.Values {
		tests[i] = "nullif(" + s.Value(name) + ", '') IS NOT NULL"
	}
	return "(" + strings.Join(tests, " OR ") + ")"
}

// Sequence returns an aggregate that makes an array of some columns, with the times if the model measures them.
func (s *Source) Sequence(model *driver.Model, names []string) string {
	switch {
	case !models.MeasuresTime(model):
		return fmt.Sprintf("hmm_seq(%s, %s)", s.Order(), ident.Joined(names, s.Value))
	case names == nil:
		return fmt.Sprintf("hmm_seq(%s, %s)", s.Order(), Column(s.Time[0]))
	}
	value := ident.Joined(names, s.Value)
	if len(names) > 1 {
		value = "json_array(" + value + ")"
	}
	return fmt.Sprintf("hmm_seq(%s, json_object('t', %s, 'value', %s))", s.Order(), Column(s.Time[0]), value)
}
