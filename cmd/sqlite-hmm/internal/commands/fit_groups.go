package commands

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/models"
	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/output"
	"github.com/tidwall/gjson"
)

// modelOptions name other models, of which there may be one for each group.
var modelOptions = []string{"init", "align"}

// findOthers looks up those of them that stand for groups.
func (f *fitter) findOthers(options map[string]any) error {
	f.otherGroups = map[string]*models.Groups{}
	for _, key := range modelOptions {
		if name := gjson.Parse(output.JSON(options[key])); name.Type == gjson.String && f.Per != "" {
			groups, err := models.FindGroups(f.DB, name.Str)
			if err != nil {
				return err
			} else if groups != nil {
				f.otherGroups[key], options[key] = groups, groups.First()
			}
		}
	}
	return nil
}

// findGroups readies the rows of each, in the columns that are fitted.
func (f *fitter) findGroups(columns []string) error {
	if err := f.IndexGroups(columns); err != nil {
		return err
	}
	values, _, err := f.GroupNames()
	if err != nil || values == nil {
		return cmp.Or(err, f.errNoRows())
	}
	f.groups = &models.Groups{Name: f.name, Column: f.Per, Values: values}
	return nil
}

// fitGroups fits each group in a statement of its own, so that an error can name it.
func (f *fitter) fitGroups(query string, options map[string]any) (fitted []*models.Model, err error) {
	kept, err := f.keptModel()
	if err != nil {
		return nil, err
	}
	for i, value := range f.groups.Values {
		own := maps.Clone(options)
		for key, groups := range f.otherGroups {
			own[key] = groups.Prefix() + value
		}
		f.done = i
		model, err := f.fitOne(f.groups.Prefix()+value, query+" WHERE "+f.Group()+" = ?", output.JSON(own), value)
		if err != nil {
			return nil, fmt.Errorf("for %s = %q, %w", f.Per, value, err)
		}
		fitted = append(fitted, model)
		if err := fitted[0].CheckReadsLike(model); err != nil {
			return nil, fmt.Errorf("%w; say which with --family", err)
		}
		if err := cmp.Or(kept, model).CheckReadsLike(model); err != nil {
			return nil, fmt.Errorf("%w; fit this group as the others were, fit them all again, or choose another name", err)
		}
	}
	return fitted, nil
}

// keptModel returns that of a group which has the same name and is not fitted again, or nil.
func (f *fitter) keptModel() (*models.Model, error) {
	existing, err := models.FindGroups(f.DB, f.name)
	if existing == nil {
		return nil, err
	}
	for _, value := range existing.Values {
		if !slices.Contains(f.groups.Values, value) {
			return models.Load(f.DB, existing.Prefix()+value)
		}
	}
	return nil, err
}

// checkOneMeaning keeps a name from standing both for one model and for groups, or for the groups of two columns.
func (f *fitter) checkOneMeaning() error {
	existing, err := models.FindGroups(f.DB, f.name)
	switch {
	case err != nil:
		return err
	case existing != nil && existing.Column != f.Per:
		return fmt.Errorf("%q has a model for each %s; choose another name, or give --per %[2]s", f.name, existing.Column)
	case strings.Contains(f.Per, "="):
		return fmt.Errorf("--per is %q, but = parts the column from the value in a model's name; rename it in a view", f.Per)
	case f.Per == "":
		return nil
	}
	taken, err := models.Exists(f.DB, f.name)
	if taken {
		return fmt.Errorf("%q is one model for all the rows; choose another name for those of the groups", f.name)
	}
	return err
}
