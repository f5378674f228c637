package sources

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/ident"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
)

// Scores from elsewhere have a channel for each state, named like it. But their columns are more often named p_walk and
// p_sit than walk and sit, so all may have the same text around the name.

// classesOf returns the class that each column stands for, if some text around them makes all of the known classes
// columns. It takes the least such text, and otherwise returns nil.
func classesOf(columns, known []string) (classes []string) {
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
		if at := ident.IndexFold(known, class); at >= 0 {
			class = known[at]
		}
		classes = append(classes, class)
	}
	if slices.ContainsFunc(known, func(class string) bool { return !slices.Contains(classes, class) }) {
		return nil
	}
	return classes
}

// Classes returns the states that the value columns stand for, as a column of labels names them.
func (s *Source) Classes(label string) ([]string, error) {
	labels, err := s.DB.Names(fmt.Sprintf(
		"SELECT DISTINCT CAST(iif(typeof(%[1]s) = 'real' AND %[1]s = round(%[1]s), CAST(%[1]s AS INTEGER), %[1]s) AS TEXT) "+
			"FROM %s WHERE %[1]s <> '' ORDER BY 1 LIMIT %[3]d", Column(label), s.From(), hmm.MaxChannels+1))
	classes := classesOf(s.Values, labels)
	if err != nil || classes != nil {
		return classes, err
	}
	if labels == nil {
		return s.Values, nil
	}
	const mostShown = 12
	return nil, fmt.Errorf("--value is %s, but the labels include %s; give a column for each, named like it or with "+
		"the same text around it in all, as in p_%s", strings.Join(s.Values, ","),
		strings.Join(labels[:min(len(labels), mostShown)], ","), labels[0])
}

// orderClasses puts the values in the order of a model's channels, if those are scores and each has a column.
func (s *Source) orderClasses() (ordered bool) {
	channels := s.Model.Channels
	classes := classesOf(s.Values, channels)
	if !s.Model.Scored() || len(classes) != len(channels) {
		return false
	}
	s.Values = ident.Spelled(channels, func(class string) string { return s.Values[slices.Index(classes, class)] })
	return true
}
