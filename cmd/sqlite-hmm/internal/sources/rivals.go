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

// checkSameChannels keeps the order of some models from choosing the columns that they are compared on.
func (s *Source) checkSameChannels(a, b *models.Model) error {
	if s.Values != nil || s.Wide || len(a.Channels) == len(b.Channels) && len(ident.Without(a.Channels, b.Channels)) == 0 {
		return nil
	}
	return fmt.Errorf("%q and %q have different channels, (%s) and (%s); name those to compare them on with --value",
		a.Name, b.Name, strings.Join(a.Channels, ","), strings.Join(b.Channels, ","))
}

// UseRivals is [Source.Use] for models that are to be compared. It returns a copy of the source for each.
func (s *Source) UseRivals(names []string) ([]*Source, error) {
	readers, err := s.useEach(names)
	if err != nil {
		return nil, err
	}
	if err := checkSameLags(readers); err != nil {
		return nil, err
	}
	for _, reader := range readers {
		if err := reader.loseOnNewSymbols(); err != nil {
			return nil, err
		}
	}
	var unknown string
	for _, reader := range readers {
		if unknown, err = reader.allUnknown(); err != nil || unknown == "" {
			return readers, err
		}
	}
	return nil, fmt.Errorf("the models know none of the symbols in column %q; check --value and --model", unknown)
}

// loseOnNewSymbols has a model of one channel give a symbol that it lacks probability 0, in place of an error.
func (s *Source) loseOnNewSymbols() error {
	if s.modelPrefix != "" || len(s.Values) > 1 || s.Model.Numeric(0) || s.Model.Key("unknown").Exists() {
		return nil
	}
	return s.DB.Get(&s.document, "SELECT json_set(?, '$.unknown', json_object())", s.Model.JSON)
}

// checkSameLags refuses rivals that would score different steps, since the one that scores fewer would win.
func checkSameLags(readers []*Source) error {
	first := slices.MaxFunc(readers, func(a, b *Source) int { return len(a.used) - len(b.used) })
	for group, model := range first.used {
		want, err := first.lagsOf(model)
		if err != nil {
			return err
		}
		for _, reader := range readers {
			if len(reader.used) == 0 { // there are no rows
				continue
			}
			rival := reader.used[min(group, len(reader.used)-1)]
			if got, err := reader.lagsOf(rival); err != nil || got != want {
				return cmp.Or(err, fmt.Errorf("%q has %s and %q has %s, so they would not score the same steps; "+
					"fit them with one number for --lags", model.Name, want, rival.Name, got))
			}
		}
	}
	return nil
}

// lagsOf says how many earlier values each value column needs under a model.
func (s *Source) lagsOf(model *models.Model) (string, error) {
	lags, err := model.Lags(s.DB)
	var parts []string
	for i, column := range s.Values {
		if i < len(lags) && lags[i] > 0 && !slices.Contains(s.Absent, column) {
			parts = append(parts, output.Count(lags[i], "lag")+" of "+column)
		}
	}
	slices.Sort(parts)
	return cmp.Or(strings.Join(parts, ", "), "no lags"), err
}
