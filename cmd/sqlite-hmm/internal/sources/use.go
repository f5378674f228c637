package sources

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/ident"
	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/models"
)

// Use readies the source for what a name stands for: a stored model, or one for each group.
func (s *Source) Use(name string) error {
	readers, err := s.useEach([]string{name})
	if err != nil {
		return err
	}
	if *s = *readers[0]; s.modelPrefix == "" || s.plainGroups {
		return nil
	}
	if !s.isCopy() {
		if err := s.copyRows("1", true); err != nil {
			return err
		}
	}
	return s.DB.Exec(fmt.Sprintf("ALTER TABLE %s ADD %s TEXT; UPDATE %[1]s AS r SET %[2]s = %s", s.qualified,
		ident.Quote(s.modelColumn()), s.Group()))
}

// modelColumn returns the one that a decoded table adds to the prefix.
func (s *Source) modelColumn() string {
	if s.plainGroups {
		return s.Per
	}
	return ident.Unused("hmm_group", s.Columns...)
}

// ModelName returns an expression for that of a row's model.
func (s *Source) ModelName() string {
	if s.modelPrefix == "" {
		return ident.Literal(cmp.Or(s.document, s.Model.Name))
	}
	return ident.Literal(s.modelPrefix) + " || " + s.Group()
}

// findGroups returns what each name stands for, with nil for one model, and settles the column of the groups.
func (s *Source) findGroups(names []string) (all []*models.Groups, err error) {
	var first *models.Groups
	for _, name := range names {
		groups, err := models.FindGroups(s.DB, name)
		if err != nil {
			return nil, err
		}
		all, first = append(all, groups), cmp.Or(first, groups)
		if groups != nil && s.Per == "" && !strings.EqualFold(groups.Column, first.Column) {
			return nil, fmt.Errorf("%q has a model for each %s, but %q one for each %s; score them apart", first.Name,
				first.Column, name, groups.Column)
		}
	}
	if first != nil {
		s.Per = cmp.Or(s.Per, first.Column)
	} else if s.Per != "" {
		_, err = models.Load(s.DB, names[0])
		err = cmp.Or(err, fmt.Errorf("%q is one model for all the rows; leave out --per, or fit with it", names[0]))
	}
	return all, err
}

// useEach resolves the source, and returns for each name a copy that reads the rows as its model does.
// The first model of some groups speaks for them all.
func (s *Source) useEach(names []string) (readers []*Source, err error) {
	groups, err := s.findGroups(names)
	if err != nil {
		return nil, err
	}
	loaded := make([]*models.Model, len(names))
	for i, name := range names {
		if groups[i] != nil {
			name = groups[i].First()
		}
		if loaded[i], err = models.Load(s.DB, name); err != nil {
			return nil, err
		}
		if err := s.checkSameChannels(loaded[0], loaded[i]); err != nil {
			return nil, err
		}
	}
	if err := s.resolveFor(loaded[0]); err != nil {
		return nil, err
	}
	for i, model := range loaded {
		reader := *s
		reader.used = loaded[i : i+1]
		if groups[i] != nil {
			err = reader.useGroups(groups[i], model)
		}
		model.Name = names[i]
		if err = cmp.Or(err, reader.readAs(model)); err != nil && len(names) > 1 {
			return nil, fmt.Errorf("for %q, %w", names[i], err)
		} else if err != nil {
			return nil, err
		}
		readers = append(readers, &reader)
	}
	return readers, nil
}

// useGroups loads the model of each group of the rows. All must read them as the first does.
func (s *Source) useGroups(groups *models.Groups, first *models.Model) error {
	names, plain, err := s.GroupNames()
	if err = cmp.Or(err, s.checkGroups(groups, names)); err != nil {
		return err
	}
	s.modelPrefix, s.plainGroups, s.used = groups.Prefix(), plain, nil
	for _, name := range names {
		model, err := models.Load(s.DB, groups.Prefix()+name)
		if err != nil {
			return err
		}
		if err := first.CheckReadsLike(model); err != nil {
			return fmt.Errorf("%w; use each by its whole name, or fit them alike", err)
		}
		s.used = append(s.used, model)
	}
	return nil
}
