package sources

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/ident"
	"github.com/sqlite-hmm/sqlite-hmm/ext/classname"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
)

// Classes returns the states that the value columns stand for, as a column of labels names them.
func (s *Source) Classes(label string) ([]string, error) {
	labels, err := s.DB.Names(fmt.Sprintf(
		"SELECT DISTINCT CAST(iif(typeof(%[1]s) = 'real' AND %[1]s = round(%[1]s), CAST(%[1]s AS INTEGER), %[1]s) AS TEXT) "+
			"FROM %s WHERE %[1]s <> '' ORDER BY 1 LIMIT %[3]d", Column(label), s.From(), hmm.MaxChannels+1))
	classes := classname.Of(s.Values, labels)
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
	classes := classname.Of(s.Values, channels)
	if !s.Model.Scored() || len(classes) != len(channels) {
		return false
	}
	s.Values = ident.Spelled(channels, func(name string) string { return s.Values[slices.Index(classes, name)] })
	return true
}
