// Package models reads stored models, and describes them for people.
package models

import (
	"cmp"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/database"
	"github.com/sqlite-hmm/sqlite-hmm/ext/driver"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
	"github.com/tidwall/gjson"
)

// A Model is a document, with its names as text.
type Model struct {
	driver.Model
	Name                     string // or its id, as the user gave it
	States, Channels, Inputs []string
	Ends                     []string

	families []string // one for all the channels, or one for each
}

// Load returns the model that a name or an id stands for.
func Load(db *database.DB, name string) (*Model, error) {
	var document driver.Model
	if err := db.Get(&document, "SELECT hmm_model(?)", name); err != nil {
		return nil, err
	}
	return New(name, document), nil
}

// New returns a document as a model.
func New(name string, document driver.Model) *Model {
	m := &Model{Model: document, Name: name,
		States: texts(document.States), Channels: texts(document.Channels), Inputs: texts(document.Inputs),
		Ends: texts(document.Ends)}
	for _, family := range Members(gjson.ParseBytes(document.Family)) {
		m.families = append(m.families, family.Str)
	}
	return m
}

func texts(labels []driver.Label) (list []string) {
	for _, label := range labels {
		list = append(list, string(label))
	}
	return list
}

// FamilyNames lists all that there are.
func FamilyNames() (names []string) {
	for _, family := range hmm.Families() {
		names = append(names, family.String())
	}
	return names
}

// FamilyOf returns that of a channel.
func (m *Model) FamilyOf(channel int) hmm.Family {
	return hmm.Families()[slices.Index(FamilyNames(), m.families[min(channel, len(m.families)-1)])]
}

// Numeric reports whether a channel holds numbers, and not symbols.
func (m *Model) Numeric(channel int) bool { return m.FamilyOf(channel).Describe().Numeric() }

// Scored reports whether the channels are scores from elsewhere, one for each state.
func (m *Model) Scored() bool { return m.families != nil && m.FamilyOf(0).Describe().Scored }

// IsScored reports whether the option family, as JSON, asks for such channels.
func IsScored(family string) bool {
	at := slices.Index(FamilyNames(), gjson.Parse(family).Str)
	return at >= 0 && hmm.Families()[at].Describe().Scored
}

// Key returns a member of the document.
func (m *Model) Key(name string) gjson.Result { return gjson.Get(m.JSON, name) }

// MeasuresTime reports whether the gaps between rows count.
func (m *Model) MeasuresTime() bool { return m.Step != nil || m.Rates != nil }

// Unit returns what the rates are per.
func (m *Model) Unit() string { return cmp.Or(m.TimeUnit, "unit of time") }

// LaterInputs returns the inputs that the transitions or the emissions read, and so every step needs.
func (m *Model) LaterInputs(db *database.DB) ([]string, error) {
	return db.Names(`SELECT DISTINCT CAST(iif(parameter = 'coef', other, channel) AS TEXT) FROM hmm_estimates(?)
		WHERE parameter IN ('coef', 'transition_coef')`, m.JSON)
}

// BaseInputs says for which inputs the start and the matrix hold.
func (m *Model) BaseInputs() string {
	if m.Key("center").Exists() {
		return "the center of the inputs"
	}
	return "inputs of 0"
}

// Matrix has a row for each state, with its transitions or its rates, and then any probability of stopping.
// With rates or durations, staying is no move, and the diagonal means nothing.
func (m *Model) Matrix() (rows [][]float64, noDiagonal bool) {
	cells := m.Transition
	if m.Rates != nil {
		cells = m.Rates
	}
	for _, state := range m.Model.States {
		var row []float64
		for _, next := range m.Model.States {
			row = append(row, cells[state][next])
		}
		if m.Stop != nil {
			row = append(row, m.Stop[state])
		}
		rows = append(rows, row)
	}
	return rows, m.Rates != nil || m.Duration != nil
}
