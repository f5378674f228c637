package sources

import (
	"fmt"
	"strings"

	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/database"
	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/ident"
)

// CreateDecoded makes a decoded table of the source in the temporary database.
func (s *Source) CreateDecoded(db *database.DB, name, model string) error {
	arguments := []string{s.qualified, "model=" + ident.Literal(model), "value=(" + ident.QuoteAll(ident.Without(s.Values, s.Absent)) + ")"}
	if s.Time != nil {
		arguments = append(arguments, "time=("+ident.QuoteAll(s.Time)+")")
	}
	if s.By != nil {
		arguments = append(arguments, "by=("+ident.QuoteAll(s.By)+")")
	}
	return db.Exec("CREATE VIRTUAL TABLE temp." + name + " USING hmm(" + strings.Join(arguments, ", ") + ")")
}

// StepColumn returns a column that the decoded table adds, in SQL that calls that table r.
func (s *Source) StepColumn(name string) string { return Column(ident.Unused(name, s.Columns...)) }

type Ordering struct{ Join, By string }

// InOrderOfAppearance returns the clauses that give the sequences in the order in which they begin.
// A decoded table gives them in the order of their names, and where that is the same a sort is spared.
func (s *Source) InOrderOfAppearance(db *database.DB) (Ordering, error) {
	if s.By == nil {
		return Ordering{}, nil
	}
	of := func(alias string) string {
		return "(" + ident.Joined(s.By, func(name string) string { return alias + "." + ident.Quote(name) }) + ")"
	}
	err := s.copy(db, "temp.hmm_firsts", fmt.Sprintf("SELECT DISTINCT %s FROM %s NOT INDEXED", s.Groups(), s.From()))
	var differs bool
	if err == nil {
		err = db.Get(&differs, fmt.Sprintf(`SELECT EXISTS (SELECT 1 FROM hmm_firsts a JOIN hmm_firsts b
			ON b.rowid = a.rowid + 1 WHERE (%s < %s) IS NOT 1)`, of("a"), of("b")))
	}
	if !differs {
		return Ordering{}, err
	}
	return Ordering{"CROSS JOIN hmm_firsts q ON " + of("r") + " IS " + of("q"),
		"ORDER BY q.rowid, " + s.StepColumn("pos")}, nil
}
