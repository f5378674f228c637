package store

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
	"github.com/sqlite-hmm/sqlite-hmm/migrations"
)

// triggerDigests has, for each version from 1, the digest of the triggers that keep its revisions.
var triggerDigests = []string{
	"da449fbc15a037545a6870901b34d9265be3c24ccec9bd11a1c01859955842ef",
	"9a180ba9de3abdacfd43b7b9c609a6b36c5105b7e473bed78763a7ef1325dd20",
	"2d104c33564458a1f986d3673fba00511aab7ecfa56a8ec37ae7ce0dd50c7b97",
	"2d104c33564458a1f986d3673fba00511aab7ecfa56a8ec37ae7ce0dd50c7b97",
}

// isOurTrigger reports whether the migrations create or retire a trigger of that name.
func isOurTrigger(name string) bool {
	return slices.ContainsFunc(append(migrations.All(), migrations.Triggers()), func(script string) bool {
		return strings.Contains(script, "DROP TRIGGER IF EXISTS "+name+";")
	})
}

// canonical leaves out the quotes that renaming a table and renaming it back adds, and the line ends that a dump
// changes.
func canonical(sql string) string {
	return strings.Join(strings.Fields(strings.ReplaceAll(sql, `"`, "")), " ")
}

// hasTriggers reports whether revisions can be trusted. Tools that rebuild a table drop its
// triggers, and renaming a table takes them along, so their whole text is compared.
func (d *database) hasTriggers(version int) (bool, error) {
	digest := sha256.New()
	err := d.query(`SELECT name, sql FROM %[1]s.sqlite_master
		WHERE type = 'trigger' AND instr(sql, ' AFTER ') ORDER BY name`, func(row []sqlite.Value) error {
		if isOurTrigger(row[0].String()) {
			digest.Write([]byte(canonical(row[1].String()) + ";"))
		}
		return nil
	})
	return hex.EncodeToString(digest.Sum(nil)) == triggerDigests[version-1], err
}
