package store

import (
	"regexp"
	"strings"
	"sync"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
	"github.com/sqlite-hmm/sqlite-hmm/migrations"
)

// triggerStatement matches what creates or drops a trigger in a migration.
var triggerStatement = regexp.MustCompile(`(?ms)^(?:DROP TRIGGER IF EXISTS (\w+)|CREATE TRIGGER (\w+) (\w+) .*?^END);`)

// expectedTriggers holds, for each version from 1, the text of the triggers that keep revisions, by name.
var expectedTriggers = sync.OnceValue(func() (byVersion []map[string]string) {
	for version := range migrations.All() {
		triggers := map[string]string{}
		for _, match := range triggerStatement.FindAllStringSubmatch(strings.Join(migrations.All()[:version+1], ""), -1) {
			statement, dropped, created, moment := match[0], match[1], match[2], match[3]
			delete(triggers, dropped)
			if moment == "AFTER" {
				triggers[created] = canonical(strings.TrimSuffix(statement, ";"))
			}
		}
		byVersion = append(byVersion, triggers)
	}
	return byVersion
})

// canonical leaves out the quotes that renaming a table and renaming it back adds, and the line ends that a dump
// changes.
func canonical(sql string) string {
	return strings.Join(strings.Fields(strings.ReplaceAll(sql, `"`, "")), " ")
}

// hasTriggers reports whether revisions can be trusted. Tools that rebuild a table drop its
// triggers, and renaming a table takes them along, so their whole text is compared.
func (d *database) hasTriggers(version int) (bool, error) {
	expected, found := expectedTriggers()[version-1], 0
	err := d.query("SELECT name, sql FROM %[1]s.sqlite_master WHERE type = 'trigger'", func(row []sqlite.Value) error {
		if text, ours := expected[row[0].String()]; ours && canonical(row[1].String()) == text {
			found++
		}
		return nil
	})
	return found == len(expected), err
}
