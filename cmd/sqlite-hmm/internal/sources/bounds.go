package sources

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"
)

// bounds returns conditions that an index can serve, and that hold for all the rows of a period.
// They go by how the column compares, so there are none if it has a time that compares out of its order.
func (s *Source) bounds(p *Period) (string, error) {
	var conditions, misplaced []string
	switch p.kind {
	case numberTime:
		conditions, misplaced = numberBounds(p)
	case dateTime:
		conditions, misplaced = dateBounds(p)
	}
	if conditions == nil {
		return "", nil
	}
	if found, err := s.hasAny(misplaced); found || err != nil {
		return "", err
	}
	return " AND " + strings.Join(conditions, " AND "), nil
}

// numberBounds returns the conditions, and one that finds numbers that are stored as text.
func numberBounds(p *Period) (conditions, misplaced []string) {
	const slack = 1e-15 // a few times what a large integer loses as a float64
	if x := p.low.major - slack*math.Abs(p.low.major); !math.IsInf(x, 0) {
		conditions = append(conditions, fmt.Sprintf("%s >= %v", p.Time, x))
	}
	if x := p.high.major + slack*math.Abs(p.high.major); !math.IsInf(x, 0) {
		conditions = append(conditions, fmt.Sprintf("%s <= %v", p.Time, x))
	}
	return conditions, []string{p.Time + " >= ''"}
}

// dateBounds returns the conditions, and those that find times which do not begin with a year, and the weeks and
// quarters of a bound's year. None of their texts spells a number, which a numeric column would convert.
func dateBounds(p *Period) (conditions, misplaced []string) {
	const slackSeconds = 3 * 86_400 // zones put a date up to two days from its instant
	misplaced = []string{p.Time + " < '0-'"}
	for _, end := range []struct {
		operator string
		seconds  float64
	}{{">=", p.low.major - slackSeconds}, {"<=", p.high.major + slackSeconds}} {
		day := time.Unix(int64(end.seconds), 0).UTC()
		if math.IsInf(end.seconds, 0) || day.Year() < 1 || day.Year() > 9999 {
			continue
		}
		conditions = append(conditions, fmt.Sprintf("%s %s '%s'", p.Time, end.operator, day.Format(time.DateOnly)))
		misplaced = append(misplaced,
			fmt.Sprintf("%s >= '%04d Q' AND %[1]s < '%04[2]d-0'", p.Time, day.Year()),
			fmt.Sprintf("%s >= '%04d-Q' AND %[1]s < '%04[2]dr'", p.Time, day.Year()))
	}
	return conditions, misplaced
}

// hasAny reports whether some row meets one of several conditions on the time.
func (s *Source) hasAny(conditions []string) (found bool, err error) {
	indexed, err := s.isIndexed()
	// Where SQLite would scan an index that begins with the by columns, the decoded table seeks in each sequence.
	from := s.From()
	if indexed && s.By != nil {
		from = Decoded
	} else if !indexed {
		conditions = []string{strings.Join(conditions, " OR ")} // for a single scan
	}
	for i := 0; i < len(conditions) && err == nil && !found; i++ {
		err = s.DB.Get(&found, fmt.Sprintf("SELECT EXISTS (SELECT 1 FROM %s WHERE %s)", from, conditions[i]))
	}
	return found, err
}

// isIndexed reports whether a part of a sequence can be found without a scan. It decides only what is quickest.
func (s *Source) isIndexed() (indexed bool, err error) {
	keys := s.By
	if s.Time != nil && s.Time[0] != "rowid" {
		keys = slices.Concat(s.By, s.Time[:1])
	}
	if keys == nil || s.isCopy() {
		return keys == nil, nil
	}
	err = s.DB.Get(&indexed, `SELECT count(*) > 0 FROM (
		SELECT c.seqno, c.name FROM pragma_index_list(?1) i, pragma_index_info(i.name) c WHERE NOT i.partial
		UNION SELECT pk - 1, name FROM pragma_table_info(?1)) WHERE seqno = ?2 AND name = ?3`,
		s.Table, len(keys)-1, keys[len(keys)-1])
	return indexed, err
}
