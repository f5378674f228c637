package models

import (
	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/database"
	"github.com/sqlite-hmm/sqlite-hmm/ext/driver"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
)

func Load(db *database.DB, name string) (*driver.Model, error) {
	model := new(driver.Model)
	return model, db.Get(model, "SELECT hmm_model(?)", name)
}

func MeasuresTime(model *driver.Model) bool { return model.Step != nil || model.Rates != nil }

func Labels(names []driver.Label) (texts []string) {
	for _, name := range names {
		texts = append(texts, string(name))
	}
	return texts
}

func FamilyNames() (names []string) {
	for _, family := range hmm.Families() {
		names = append(names, family.String())
	}
	return names
}
