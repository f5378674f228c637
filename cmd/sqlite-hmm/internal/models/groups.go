package models

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/database"
	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/output"
	"github.com/sqlite-hmm/sqlite-hmm/ext/driver"
)

// Groups are the models that share a name, one for each value of a column. Each is stored as NAME/COLUMN=VALUE,
// so that the name alone finds them, and the column that chooses among them.
type Groups struct {
	Name, Column string
	Values       []string
}

// Prefix returns what goes before a value in the name of its model.
func (g *Groups) Prefix() string { return g.Name + "/" + g.Column + "=" }

// First returns the name of the oldest model.
func (g *Groups) First() string { return g.Prefix() + g.Values[0] }

// ErrSeveral is the error for groups where one model is needed.
func (g *Groups) ErrSeveral() error {
	return fmt.Errorf("%q has a model for each %s; name one, such as %q", g.Name, g.Column, g.First())
}

// Exists reports whether a model has just this name.
func Exists(db *database.DB, name string) (exists bool, err error) {
	if exists, err = db.HasTable("hmm_models"); exists {
		err = db.Get(&exists, "SELECT count(*) FROM hmm_models WHERE name = ?", name)
	}
	return exists, err
}

// FindGroups returns nil if a name stands for none, or for one model.
func FindGroups(db *database.DB, name string) (g *Groups, err error) {
	if hasModels, err := db.HasTable("hmm_models"); !hasModels {
		return nil, err
	}
	// The names that begin with NAME/ sort before NAME0.
	names, err := db.Names(`SELECT name FROM hmm_models WHERE name > ?1 || '/' AND name < ?1 || '0'
		AND NOT EXISTS (SELECT 1 FROM hmm_models WHERE name = ?1) ORDER BY id`, name)
	for _, full := range names {
		if column, _, isGroup := strings.Cut(full[len(name)+1:], "="); isGroup && g == nil {
			g = &Groups{Name: name, Column: column}
		}
		if g != nil && strings.HasPrefix(full, g.Prefix()) {
			g.Values = append(g.Values, strings.TrimPrefix(full, g.Prefix()))
		}
	}
	return g, err
}

// Describe gives each model a line.
func (g *Groups) Describe(to io.Writer, db *database.DB) error {
	header := []string{g.Column, "states", "observations", "log-likelihood", "held out", "accuracy", "warnings"}
	var rows [][]any
	for _, value := range g.Values {
		m, err := Load(db, g.Prefix()+value)
		if err != nil {
			return err
		}
		rows = append(rows, append([]any{value, len(m.States)}, outline(m.Fit)...))
	}
	header, rows = withoutEmptyColumns(header, rows)
	d, table := description{out: bufio.NewWriter(to)}, &output.Grid{}
	d.say("%s: %s, one for each %s, with names such as %s", g.Name, output.Count(len(rows), "model"), g.Column,
		g.First())
	table.Begin(header)
	for _, row := range rows {
		_ = table.Row(row) // a grid takes any row
	}
	d.show(table)
	return d.out.Flush()
}

func withoutEmptyColumns(header []string, rows [][]any) (keptHeader []string, kept [][]any) {
	kept = make([][]any, len(rows))
	for i, name := range header {
		if !slices.ContainsFunc(rows, func(row []any) bool { return row[i] != nil }) {
			continue
		}
		keptHeader = append(keptHeader, name)
		for k, row := range rows {
			kept[k] = append(kept[k], row[i])
		}
	}
	return keptHeader, kept
}

// outline returns the cells that a fit has in that line, with nil for what it lacks.
func outline(fit *driver.Fit) []any {
	var observations, logLikelihood, heldOut, accuracy, warnings any
	if fit != nil {
		observations, logLikelihood = fit.Observations, output.Figure(fmt.Sprintf("%.2f", fit.LogLikelihood))
		var codes []string
		for _, warning := range fit.Warnings {
			codes = append(codes, warning.Code)
		}
		if codes != nil {
			warnings = strings.Join(slices.Compact(codes), ", ")
		}
	}
	if fit != nil && fit.HeldOut != nil {
		if heldOut = output.Figure(perStep(fit.HeldOut.LogLikelihood)); fit.HeldOut.Labeled > 0 {
			accuracy = output.Figure(percent(fit.HeldOut.Accuracy))
		}
	}
	return []any{observations, logLikelihood, heldOut, accuracy, warnings}
}
