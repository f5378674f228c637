package sources

import (
	"fmt"

	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/database"
	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/ident"
	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/models"
	"github.com/sqlite-hmm/sqlite-hmm/ext/driver"
)

// Future returns expressions for the steps that a table holds ahead of each sequence, and for their times.
func (s *Source) Future(db *database.DB, table string, model *driver.Model) (steps, times string, err error) {
	future := Source{Table: table, TimeFlag: s.TimeFlag, ByFlag: s.ByFlag, Values: models.Labels(model.Inputs)}
	if err := future.resolveColumns(db); err != nil {
		return "", "", err
	}
	if err := future.reshape(db); err != nil {
		return "", "", err
	}
	steps = "count(*)"
	if model.Inputs != nil || models.MeasuresTime(model) {
		steps = future.Sequence(model, future.Values)
	}
	keys, same, groups := "", "1", "NULL"
	for i, name := range s.By {
		keys += Column(future.By[i]) + " AS " + ident.Quote(name) + ", "
		same += " AND " + Column(name) + " IS a." + ident.Quote(name)
		groups += ", " + Column(future.By[i]) + " COLLATE " + s.keys[i].Collation
	}
	err = s.copy(db, "temp.hmm_ahead", fmt.Sprintf("SELECT %s %s AS hmm_steps, hmm_seq(%s, %s) AS hmm_times FROM %s GROUP BY %s",
		keys, steps, future.Order(), oneValue(future.Time[:min(1, len(future.Time))], future.Rowid), future.From(), groups))
	if err == nil && s.By != nil {
		err = db.Exec("CREATE INDEX temp.hmm_ahead_by ON hmm_ahead (" + ident.QuoteAll(s.By) + ")")
	}
	return "coalesce((SELECT hmm_steps FROM hmm_ahead a WHERE " + same + "), '[]')",
		"(SELECT hmm_times FROM hmm_ahead a WHERE " + same + ")", err
}
