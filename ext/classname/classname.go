// Package classname matches columns of scores to the states that they are for. Scores from elsewhere have a channel for
// each state, named like it. But their columns are more often named p_walk and p_sit than walk and sit, so all may
// have the same text around the name.
package classname

import (
	"slices"
	"strings"
)

// Of returns the class that each column stands for, if some text around them makes all of the known classes
// columns. It takes the least such text, and otherwise returns nil.
func Of(columns, known []string) (classes []string) {
	if len(known) == 0 {
		return nil
	}
	longest := -1
	for _, column := range columns {
		for before := 0; before+len(known[0]) <= len(column); before++ {
			end := before + len(known[0])
			if !strings.EqualFold(column[before:end], known[0]) {
				continue
			}
			found := within(columns, column[:before], column[end:], known)
			if size := len(strings.Join(found, "")); found != nil && size > longest {
				classes, longest = found, size
			}
		}
	}
	return classes
}

// within returns what each column has between a prefix and a suffix, as the known classes spell it.
// It returns nil unless those are all there.
func within(columns []string, prefix, suffix string, known []string) (classes []string) {
	for _, column := range columns {
		rest, begins := strings.CutPrefix(column, prefix)
		class, ends := strings.CutSuffix(rest, suffix)
		if !begins || !ends || class == "" {
			return nil
		}
		if at := slices.IndexFunc(known, func(name string) bool { return strings.EqualFold(name, class) }); at >= 0 {
			class = known[at]
		}
		classes = append(classes, class)
	}
	if slices.ContainsFunc(known, func(class string) bool { return !slices.Contains(classes, class) }) {
		return nil
	}
	return classes
}
