// Package migrations holds the SQL that creates and upgrades the model tables.
// hmm_init() runs it; so can the shell's .read, inside a transaction: the numbered
// files that the database lacks, in order, and then triggers.sql.
//
// A change to a table or a trigger is a new version. Its numbered file changes the tables, and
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

//go:embed 004_integrity.sql
var integrity string

//go:embed triggers.sql
var triggers string

// All returns the migrations in order: number i+1 is at index i. [Triggers] must follow them.
func All() []string { return []string{models, edits, dynamics, integrity} }

// Triggers returns the SQL that gives the latest tables their triggers, in place of any earlier ones.
func Triggers() string { return triggers }
