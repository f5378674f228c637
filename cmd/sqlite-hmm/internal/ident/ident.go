package ident

import (
	"slices"
	"strings"
)

func Quote(identifier string) string { return `"` + strings.ReplaceAll(identifier, `"`, `""`) + `"` }

func Literal(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }

// Joined spells each name, with commas between.
func Joined(names []string, spell func(string) string) string {
	parts := make([]string, len(names))
	for i, name := range names {
		parts[i] = spell(name)
	}
	return strings.Join(parts, ", ")
}

func QuoteAll(names []string) string { return Joined(names, Quote) }

func IndexFold(names []string, name string) int {
	return slices.IndexFunc(names, func(candidate string) bool { return strings.EqualFold(candidate, name) })
}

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
