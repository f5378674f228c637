// Package migrations holds the SQL that creates and upgrades the model tables.
// hmm_init() runs it; so can the shell's .read, in order, inside a transaction.
//
// A released file is never changed. A change of schema is a new file, which
// ends by setting hmm_schema.version to its own number. It avoids CREATE INDEX,
// which expires the statement that hmm_init keeps ready to undo an interrupted run.
package migrations

import _ "embed"

//go:embed 001_models.sql
var models string

//go:embed 002_edits.sql
var edits string

//go:embed 003_dynamics.sql
var dynamics string

// All returns the migrations in order: number i+1 is at index i.
func All() []string { return []string{models, edits, dynamics} }
