package sources

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/ident"
	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/models"
	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/output"
)

// resolvePer makes the column of the groups one of those that tell sequences apart.
func (s *Source) resolvePer() error {
	if s.Per == "" {
		return nil
	}
	i := ident.IndexFold(s.Columns, s.Per)
	if i < 0 {
		return fmt.Errorf("table %q has no column %q to choose each row's model by (its columns: %s); name one with --per",
			s.Table, s.Per, strings.Join(s.Columns, ", "))
	}
	if s.Per = s.Columns[i]; !slices.Contains(s.By, s.Per) {
		s.By = slices.Insert(s.By, 0, s.Per)
	}
	return nil
}

func (s *Source) perKey() key { return s.keys[slices.Index(s.By, s.Per)] }

// groupOf returns an expression for the text that names the group of a value. Equal values have one.
// Unlike [key.spelling] it makes one of 1 and '1', since a model's name cannot tell them apart.
func (s *Source) groupOf(value string) string {
	return fmt.Sprintf(`CAST(CASE typeof(%[1]s) WHEN 'text' THEN %[2]s(%[1]s) WHEN 'blob' THEN hex(%[1]s)
		ELSE iif(%[1]s = CAST(%[1]s AS INTEGER), CAST(%[1]s AS INTEGER), %[1]s) END AS TEXT)`,
		value, folds[s.perKey().Collation])
}

// Group returns an expression for the name of a row's group.
func (s *Source) Group() string { return s.groupOf(Column(s.Per)) }

// GroupNames returns those that the rows have, in order. They are plain if each is spelled as its values are.
func (s *Source) GroupNames() (names []string, plain bool, err error) {
	plain = !s.perKey().Untyped && s.perKey().Collation == "BINARY"
	query := fmt.Sprintf(`SELECT %s, min(typeof(v) IN ('text', 'integer')) FROM (SELECT DISTINCT %s AS v FROM %s)
		GROUP BY 1 ORDER BY min(v)`, s.groupOf("v"), Column(s.Per), s.From())
	err = s.DB.Each(query, nil, func(row []any) error {
		if row[0] == nil {
			return fmt.Errorf("column %q is NULL in some rows, which then belong to no group; leave them out with --where %q",
				s.Per, s.Per+" IS NOT NULL")
		}
		names, plain = append(names, output.Plain(row[0])), plain && row[1] == int64(1)
		return nil
	})
	return names, plain, err
}

// IndexGroups makes the rows of each group quick to find by [Source.Group].
func (s *Source) IndexGroups(columns []string) error {
	if !s.isCopy() {
		if err := s.copyColumns(columns); err != nil {
			return err
		}
	}
	return s.DB.Exec(fmt.Sprintf("CREATE INDEX temp.hmm_groups ON %s (%s)", strings.TrimPrefix(s.qualified, "temp."),
		s.groupOf(ident.Quote(s.Per))))
}

// checkGroups refuses the names of groups that have no model, or more than one.
func (s *Source) checkGroups(groups *models.Groups, names []string) error {
	alike := map[string][]string{}
	loosely := func(name string) string { return strings.ToLower(strings.TrimRight(name, " ")) }
	for _, value := range groups.Values {
		alike[loosely(value)] = append(alike[loosely(value)], value)
	}
	for _, name := range names {
		others := alike[loosely(name)]
		for _, other := range others {
			if other != name && s.perKey().fold(other) == name {
				return fmt.Errorf("column %q is %s, so it does not tell %q from %q, which has a model of its own in %q; "+
					"give it COLLATE BINARY in a view", s.Per, s.perKey().Collation, name, other, groups.Name)
			}
		}
		switch {
		case slices.Contains(others, name):
		case others != nil:
			return fmt.Errorf("%q has no model for %s = %q, but one for %q; if those are one group, give the column "+
				"the collation that it had in the fit, such as NOCASE", groups.Name, s.Per, name, others[0])
		default:
			return fmt.Errorf("%q has no model for %s = %q; fit one with --per and --where, "+
				"or leave those rows out with --where", groups.Name, s.Per, name)
		}
	}
	return nil
}
