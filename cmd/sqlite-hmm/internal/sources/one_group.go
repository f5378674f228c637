package sources

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/ident"
)

// ChooseGroup returns the name of one model. If the given name stands for one for each group, it narrows the rows to
// the group of a sequence, or of the first if none is named and any will do. It returns the sequence unless that only
// named the group.
func (s *Source) ChooseGroup(name, sequence string, anyWillDo bool) (model, within string, err error) {
	groups, err := s.findGroups([]string{name})
	switch {
	case err != nil || groups[0] == nil:
		return name, sequence, err
	case s.Table == "" && slices.Contains(groups[0].Values, sequence):
		return groups[0].Prefix() + sequence, "", nil
	case s.Table == "":
		return "", "", groups[0].ErrSeveral()
	}
	probe := *s
	probe.Values = nil
	if err := probe.resolveColumns(); err != nil {
		return "", "", err
	}
	if err := probe.selectRows(); err != nil {
		return "", "", err
	}
	group, err := probe.groupWith(sequence, anyWillDo)
	if err != nil {
		return "", "", err
	}
	if s.ByFlag == "" && !s.Wide {
		s.ByFlag, sequence = probe.Per, ""
	}
	s.Per, s.Where = "", fmt.Sprintf("(%s\n) AND %s = %s", cmp.Or(s.Where, "1"), probe.groupOf(ident.Quote(probe.Per)),
		ident.Literal(group))
	return groups[0].Prefix() + group, sequence, probe.checkGroups(groups[0], []string{group})
}

// groupWith returns the name of the one group that has a sequence, or of the first if none is named and any will do.
func (s *Source) groupWith(sequence string, anyWillDo bool) (string, error) {
	named, spellings := *s, s.SequenceName()+", "+s.Group()
	if named.By = s.split(s.ByFlag); named.By != nil {
		spellings = named.SequenceName()
	} else if s.Wide {
		spellings = "CAST(" + s.Rowid + " AS TEXT)"
	}
	found, err := s.DB.Names(fmt.Sprintf(`SELECT %s FROM %s WHERE ?1 IN ('', %s) AND %[1]s IS NOT NULL
		GROUP BY 1 ORDER BY min(%[4]s) LIMIT 2`, s.Group(), s.From(), spellings, s.Rowid), sequence)
	switch {
	case err != nil:
		return "", err
	case len(found) == 0 && sequence == "":
		return "", fmt.Errorf("table %q has no row with a value in column %q", s.Table, s.Per)
	case len(found) == 0:
		return "", fmt.Errorf("--sequence is %q, but no group of %q has such a sequence", sequence, s.Table)
	case len(found) > 1 && (sequence != "" || !anyWillDo):
		return "", fmt.Errorf("a picture is of one model, but the rows have several values of %s; "+
			"choose one, as with --where %q", s.Per, s.Per+" = "+ident.Literal(found[0]))
	}
	return found[0], nil
}
