package sources

import (
	"cmp"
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

// load returns what a name stands for: a model, or groups and one of their models, since all read the rows alike.
func (s *Source) load(name string) (*models.Model, *models.Groups, error) {
	groups, err := models.FindGroups(s.DB, name)
	if err != nil {
		return nil, nil, err
	}
	stored := name
	if groups != nil {
		s.Per, stored = cmp.Or(s.Per, groups.Column), groups.Prefix()+groups.Values[0]
	}
	model, err := models.Load(s.DB, stored)
	if err == nil {
		model.Name = name
	}
	return model, groups, err
}

func errNoGroups(name string) error {
	return fmt.Errorf("%q is one model for all the rows; leave out --per, or fit with it", name)
}

// Use readies the source for what a name stands for: a stored model, or one for each group.
func (s *Source) Use(name string) error {
	readers, err := s.UseEach([]string{name})
	if err != nil {
		return err
	}
	if *s = *readers[0]; s.modelPrefix == "" || s.plainGroups {
		return nil
	}
	return s.replaceWith(fmt.Sprintf("SELECT *, %s AS %s FROM %s ORDER BY %s", s.Group(), ident.Quote(s.modelColumn()),
		s.From(), s.Rowid))
}

// modelColumn returns the one that a decoded table adds to the prefix.
func (s *Source) modelColumn() string {
	if s.plainGroups {
		return s.Per
	}
	return ident.Unused("hmm_group", s.Columns...)
}

// UseEach resolves the source, and returns for each name a copy that reads the rows as its model does.
func (s *Source) UseEach(names []string) (readers []*Source, err error) {
	loaded, groups := make([]*models.Model, len(names)), make([]*models.Groups, len(names))
	for i, name := range names {
		if loaded[i], groups[i], err = s.load(name); err != nil {
			return nil, err
		}
	}
	if s.Per != "" && !slices.ContainsFunc(groups, func(g *models.Groups) bool { return g != nil }) {
		return nil, errNoGroups(names[0])
	}
	if err := s.resolveFor(loaded[0]); err != nil {
		return nil, err
	}
	for i, model := range loaded {
		reader := *s
		if err = reader.readAs(model); err == nil && groups[i] != nil {
			reader.modelPrefix = groups[i].Prefix()
			reader.plainGroups, err = s.checkGroups(groups[i])
		}
		if err != nil {
			return nil, err
		}
		readers = append(readers, &reader)
	}
	return readers, nil
}

// checkGroups refuses rows whose group has no model.
func (s *Source) checkGroups(groups *models.Groups) (plain bool, err error) {
	names, plain, err := s.GroupNames()
	known := slices.Sorted(slices.Values(groups.Values))
	for _, name := range names {
		if _, found := slices.BinarySearch(known, name); !found && err == nil {
			err = fmt.Errorf("%q has no model for %s = %q; fit one with --per and --where, or leave those rows out with --where",
				groups.Name, s.Per, name)
		}
	}
	return plain, err
}

// ModelName returns an expression for that of a row's model.
func (s *Source) ModelName() string {
	if s.modelPrefix == "" {
		return ident.Literal(s.Model.Name)
	}
	return ident.Literal(s.modelPrefix) + " || " + s.Group()
}

// ChooseGroup returns the name of one model. If the given name stands for one for each group, it narrows the rows to
// the group of a sequence, or of the first if none is named and any will do.
func (s *Source) ChooseGroup(name, sequence string, anyWillDo bool) (string, error) {
	_, groups, err := s.load(name)
	if err == nil && groups == nil && s.Per != "" {
		err = errNoGroups(name)
	}
	if err != nil || groups == nil {
		return name, err
	}
	if s.Table == "" {
		return "", fmt.Errorf("%q has a model for each %s; name one, such as %q", name, groups.Column,
			groups.Prefix()+groups.Values[0])
	}
	probe := *s
	probe.Values = nil
	if err := probe.resolveColumns(); err != nil {
		return "", err
	}
	if err := probe.selectRows(); err != nil {
		return "", err
	}
	if s.ByFlag == "" && !s.Wide {
		s.ByFlag = probe.Per
	}
	named := probe
	if named.By = probe.split(s.ByFlag); named.By == nil {
		named.By = []string{strings.TrimPrefix(probe.Rowid, "r.")}
	}
	found, err := s.DB.Names(fmt.Sprintf(`SELECT %s FROM %s WHERE ?1 IN ('', %s) AND %[1]s IS NOT NULL
		GROUP BY 1 ORDER BY min(%[4]s) LIMIT 2`, probe.Group(), probe.From(), named.SequenceName(), probe.Rowid), sequence)
	switch {
	case err != nil:
		return "", err
	case len(found) == 0:
		return "", fmt.Errorf("no row of %q has a %s and belongs to the sequence %q", s.Table, probe.Per, sequence)
	case len(found) > 1 && (sequence != "" || !anyWillDo):
		return "", fmt.Errorf("a picture is of one model, but the rows have several values of %s; "+
			"choose one, as with --where %q", probe.Per, probe.Per+" = "+ident.Literal(found[0]))
	}
	s.Where = fmt.Sprintf("(%s\n) AND %s = %s", cmp.Or(s.Where, "1"), probe.groupOf(ident.Quote(probe.Per)),
		ident.Literal(found[0]))
	s.Per = ""
	return groups.Prefix() + found[0], nil
}
