package sources

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/ident"
	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/output"
)

// A date may be written as one number, which ends with its month or with any later field.
const (
	compactLayout     = "20060102150405"
	compactSeparators = "-- ::" // those that ISO 8601 puts before each field after the year
)

var errPlainNumbers = errors.New("the times are not dates")

// checkCompactDates refuses to measure between numbers such as 20220131 and 20220201, which are 70 apart.
// Numbers that differ only in their last field are as far apart as their dates, and pass.
func (s *Source) checkCompactDates() error {
	var first string
	carries := false
	query := fmt.Sprintf("SELECT CAST(%s AS TEXT) FROM %s WHERE %[1]s IS NOT NULL", Column(s.Time[0]), s.From())
	err := s.DB.Each(query, nil, func(row []any) error {
		digits := strings.TrimSuffix(output.Plain(row[0]), ".0")
		if first == "" {
			first = digits
		}
		if len(digits) != len(first) || !isCompactDate(digits) {
			return errPlainNumbers
		}
		carries = carries || digits[:len(digits)-2] != first[:len(first)-2]
		return nil
	})
	if errors.Is(err, errPlainNumbers) || err == nil && !carries {
		return nil
	} else if err != nil {
		return err
	}
	name := ident.Quote(s.Time[0])
	iso := fmt.Sprintf("substr(%s, 1, 4)", name)
	for at := len("2006"); at < len(first); at += 2 {
		iso += fmt.Sprintf(" || '%c' || substr(%s, %d, 2)", compactSeparators[at/2-2], name, at+1)
	}
	if len(first) == len("2006010215") {
		iso += " || ':00'"
	}
	return fmt.Errorf("column %q has numbers such as %s that spell dates, so their differences are not the time between "+
		"them; make them dates with UPDATE %s SET %s = %s, or if they are plain numbers subtract the least in a view",
		s.Time[0], first, ident.Quote(s.Table), name, iso)
}

// isCompactDate takes only years that data are likely to have, which Unix times of today do not begin with.
func isCompactDate(digits string) bool {
	const firstYear, lastYear = 1850, 2100
	if len(digits) < len("200601") || len(digits) > len(compactLayout) || len(digits)%2 != 0 {
		return false
	}
	at, err := time.Parse(compactLayout[:len(digits)], digits)
	return err == nil && at.Year() >= firstYear && at.Year() <= lastYear
}
