package models

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/database"
)

// CheckReadsLike refuses a model that needs other arguments for the same rows, or gives a forecast other columns.
func (m *Model) CheckReadsLike(other *Model) error {
	own, others := m.reading(), other.reading()
	for i := range own {
		if !strings.EqualFold(own[i], others[i]) {
			return fmt.Errorf("%q has %s, but %q has %s", m.Name, own[i], other.Name, others[i])
		}
	}
	return nil
}

// reading says in a few phrases how the model reads rows.
func (m *Model) reading() []string {
	list := func(noun string, names []string) string {
		if len(names) == 0 {
			return "no " + noun
		}
		return "the " + noun + " " + strings.Join(names, ",")
	}
	kinds, clock := slices.Repeat([]string{"symbols"}, max(1, len(m.Channels))), "no measure of time"
	for c := range kinds {
		if m.Numeric(c) {
			kinds[c] = "numbers"
		}
	}
	if m.Rates != nil {
		clock = "continuous time"
	} else if m.Step != nil {
		clock = "a step"
	}
	return []string{list("named channels", m.Channels), strings.Join(kinds, ",") + " for values", list("inputs", m.Inputs),
		list("ends", slices.Sorted(slices.Values(m.Ends))), clock}
}

// Lags returns how many of its earlier values each channel needs, or nil if none needs any.
func (m *Model) Lags(db *database.DB) ([]int, error) {
	if !strings.Contains(m.JSON, `"ar"`) { // which spares a row for each pair of states
		return nil, nil
	}
	var rows []struct {
		Channel string
		Lags    int
	}
	err := db.Select(&rows, `SELECT coalesce(channel, '') AS channel, max(CAST(other AS INTEGER)) AS lags
		FROM hmm_estimates(?) WHERE parameter = 'ar' GROUP BY 1`, m.JSON)
	lags := make([]int, max(1, len(m.Channels)))
	for _, row := range rows {
		lags[max(0, slices.Index(m.Channels, row.Channel))] = row.Lags
	}
	return lags, err
}
