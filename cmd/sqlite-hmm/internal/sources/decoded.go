package sources

import (
	"fmt"
	"strings"

	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/ident"
)

// Decoded is what a query of the decoded rows selects from, after [Source.CreateDecoded].
const Decoded = "temp.hmm_decoded r"

// CreateDecoded creates the decoded table.
func (s *Source) CreateDecoded() error {
	if s.Label == "" {
		return s.createDecoded("hmm_decoded")
	}
	label, err := s.LookUp([]string{s.Label})
	if err != nil {
		return err
	}
	return s.createDecoded("hmm_decoded", "label=("+ident.QuoteAll(label)+")")
}

func (s *Source) createDecoded(name string, more ...string) error {
	arguments := []string{s.qualified, "model=" + ident.Literal(s.Model.Name),
		"value=(" + ident.QuoteAll(ident.Without(s.Values, s.Absent)) + ")"}
	if s.modelPrefix != "" {
		arguments[1] = "model=" + ident.Quote(s.modelColumn()) + ", model_prefix=" + ident.Literal(s.modelPrefix)
	}
	if s.Time != nil {
		arguments = append(arguments, "time=("+ident.QuoteAll(s.Time)+")")
	}
	if s.By != nil {
		arguments = append(arguments, "by=("+ident.QuoteAll(s.By)+")")
	}
	arguments = append(arguments, more...)
	return s.DB.Exec("CREATE VIRTUAL TABLE temp." + name + " USING hmm(" + strings.Join(arguments, ", ") + ")")
}

// StepColumn returns a column that the decoded table adds, in SQL that calls that table r.
func (s *Source) StepColumn(name string) string { return Column(ident.Unused(name, s.Columns...)) }

// InOrderOfAppearance returns the clauses that give the sequences in the order in which they begin.
// A decoded table gives them in the order of their names, and where that is the same a sort is spared.
// A partial result keeps that order, since it would take all the rows to find the other.
func (s *Source) InOrderOfAppearance(partial bool) (join, orderBy string, err error) {
	if s.By == nil || partial {
		return "", "", nil
	}
	of := func(alias string) string {
		return "(" + ident.Joined(s.By, func(name string) string { return alias + "." + ident.Quote(name) }) + ")"
	}
	err = s.copy("temp.hmm_firsts", fmt.Sprintf("SELECT DISTINCT %s FROM %s NOT INDEXED", s.Groups(), s.From()))
	var differs bool
	if err == nil {
		err = s.DB.Get(&differs, fmt.Sprintf(`SELECT EXISTS (SELECT 1 FROM hmm_firsts a JOIN hmm_firsts b
			ON b.rowid = a.rowid + 1 WHERE (%s < %s) IS NOT 1)`, of("a"), of("b")))
	}
	if !differs {
		return "", "", err
	}
	return "CROSS JOIN hmm_firsts q ON " + of("r") + " IS " + of("q"), "ORDER BY q.rowid, " + s.StepColumn("pos"), nil
}
