// Package ident spells and compares names as SQL does.
package ident

import (
	"slices"
	"strings"
)

// Quote spells a name for SQL.
func Quote(identifier string) string { return `"` + strings.ReplaceAll(identifier, `"`, `""`) + `"` }

// Literal spells text for SQL.
func Literal(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }

// Spelled returns each name as spell writes it.
func Spelled(names []string, spell func(string) string) (parts []string) {
	for _, name := range names {
		parts = append(parts, spell(name))
	}
	return parts
}

// Joined spells each name, with commas between.
func Joined(names []string, spell func(string) string) string {
	return strings.Join(Spelled(names, spell), ", ")
}

// QuoteAll spells a list of names for SQL.
func QuoteAll(names []string) string { return Joined(names, Quote) }

// IndexFold finds a name whatever its case, or returns -1.
func IndexFold(names []string, name string) int {
	return slices.IndexFunc(names, func(candidate string) bool { return strings.EqualFold(candidate, name) })
}

// Without returns the names that are not unwanted, whatever their case.
func Without(names, unwanted []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return IndexFold(unwanted, name) >= 0 })
}

// Unused returns a name for a new column: the wanted one, with hmm_ before it while that is taken.
func Unused(name string, taken ...string) string {
	for IndexFold(taken, name) >= 0 {
		name = "hmm_" + name
	}
	return name
}
