package sources

import (
	"fmt"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/ident"
)

// Future returns expressions for the steps that a table holds ahead of each sequence, and for their times.
// It needs columns for the inputs given, and takes the model's others as missing.
func (s *Source) Future(table string, inputs []string) (steps, times string, err error) {
	future := Source{Table: table, TimeFlag: s.TimeFlag, ByFlag: s.ByFlag, Per: s.Per, DB: s.DB, Model: s.Model}
	future.Absent = slices.DeleteFunc(slices.Clone(s.Model.Inputs),
		func(name string) bool { return slices.Contains(inputs, name) })
	if err := future.resolveColumns(&inputs); err != nil {
		return "", "", err
	}
	if err := future.reshape(); err != nil {
		return "", "", err
	}
	steps = "count(*)"
	if s.Model.Inputs != nil || s.Model.MeasuresTime() {
		steps = future.Steps()
	}
	keys, same, groups := "", "1", "NULL"
	for i, name := range s.By {
		keys += Column(future.By[i]) + " AS " + ident.Quote(name) + ", "
		same += " AND " + Column(name) + " IS a." + ident.Quote(name)
		groups += ", " + Column(future.By[i]) + " COLLATE " + s.keys[i].Collation
	}
	time := future.Rowid
	if future.Time != nil {
		time = Column(future.Time[0])
	}
	err = s.copy("temp.hmm_ahead", fmt.Sprintf(
		"SELECT %s %s AS hmm_steps, hmm_seq(%s, %s) AS hmm_times FROM %s GROUP BY %s",
		keys, steps, future.Order(), time, future.From(), groups))
	if err == nil && s.By != nil {
		err = s.DB.Exec("CREATE INDEX temp.hmm_ahead_by ON hmm_ahead (" + ident.QuoteAll(s.By) + ")")
	}
	return "coalesce((SELECT hmm_steps FROM hmm_ahead a WHERE " + same + "), '[]')",
		"(SELECT hmm_times FROM hmm_ahead a WHERE " + same + ")", err
}
