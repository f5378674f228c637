package sources

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"strings"
	"time"

	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/output"
)

// A Period is the range between --from and --to. It goes by the first column of the time, or without one by the
// number of a row in its sequence.
type Period struct {
	Label string // that column, or "row"
	Time  string // as SQL, in the decoded table
	// Conditions on the decoded table, in SQL that begins with AND. Within is exact, and includes Bounds,
	// which lets the table read little more than the period. Both are empty for all the rows.
	Within, Bounds string
	CountsRows     bool // so that it takes all the rows to find the period

	kind      timeKind
	perSecond float64 // the units of a Unix time, or else 0
	low, high limit
}

// A limit is one end of a period.
type limit struct {
	point
	excluded bool
}

// Period returns the one between two flags, either of which may be empty. It follows [Source.CreateDecoded].
func (s *Source) Period(from, to string) (p *Period, err error) {
	p = &Period{Label: "row", Time: s.rowNumber(), kind: numberTime}
	p.low.major, p.high.major = math.Inf(-1), math.Inf(1)
	if s.Time != nil {
		p.Label, p.Time = s.Time[0], Column(s.Time[0])
	}
	if from+to == "" {
		return p, nil
	}
	if p.CountsRows = s.Time == nil; !p.CountsRows {
		if err := s.findKind(p); err != nil || p.kind == noTime { // an empty table has no kind
			return p, err
		}
	}
	if from != "" {
		p.low, err = p.limit("--from", from, false)
	}
	if to != "" && err == nil {
		p.high, err = p.limit("--to", to, true)
	}
	if !p.CountsRows && err == nil {
		p.Bounds, err = s.bounds(p)
	}
	if err != nil {
		return nil, err
	}
	p.Within = p.Bounds + " AND hmm_within(" + p.Time + ")"
	return p, s.DB.Define("hmm_within", p.Contains)
}

var errFound = errors.New("found a valid time")

// findKind goes by the first valid time.
func (s *Source) findKind(p *Period) error {
	var invalid error
	p.kind = noTime
	err := s.DB.Each(fmt.Sprintf("SELECT %s FROM %s", p.Time, s.From()), nil, func(row []any) error {
		var first point
		if first, p.kind = pointOf(row[0]); p.kind == noTime {
			if invalid == nil {
				invalid = p.incomparable(row[0])
			}
			return nil
		}
		if perSecond, isUnix := unixUnit(first.major); isUnix && p.kind == numberTime {
			p.perSecond = perSecond
		}
		return errFound
	})
	if errors.Is(err, errFound) {
		return nil
	}
	return cmp.Or(err, invalid)
}

func (p *Period) incomparable(t any) error {
	return fmt.Errorf("cannot compare %s %q with --from and --to, which need all the times to be numbers, all dates "+
		"or all times of day", p.Label, output.Plain(t))
}

// Contains reports whether a time is in the period.
func (p *Period) Contains(t any) (bool, error) {
	at, kind := pointOf(t)
	if kind != p.kind {
		return false, p.incomparable(t)
	}
	toHigh := at.compare(p.high.point)
	return at.compare(p.low.point) >= 0 && (toHigh < 0 || toHigh == 0 && !p.high.excluded), nil
}

var yearForm = regexp.MustCompile(`^\d{4}$`)

// spans are the dates that name more than an instant.
var spans = []struct {
	form         *regexp.Regexp
	months, days int
}{
	{yearForm, 12, 0},
	{regexp.MustCompile(`[Qq]\d$`), 3, 0},
	{regexp.MustCompile(`^-?\d{4}-\d\d$`), 1, 0},
	{regexp.MustCompile(`W\d\d$`), 0, 7},
	{regexp.MustCompile(`^-?\d{4}-\d\d-\d\d$|W\d\d-?\d$`), 0, 1},
}

// limit reads one end of the period. At the upper end a span counts whole.
func (p *Period) limit(flag, text string, upper bool) (limit, error) {
	text = strings.TrimSpace(text)
	dated := p.kind == dateTime || p.perSecond > 0
	at, kind := pointOf(text)
	if dated && yearForm.MatchString(text) {
		at, kind = pointOf(text + "-01")
	}
	_, isUnix := unixUnit(at.major)
	switch {
	case dated && kind == dateTime:
		end := limit{point: at}
		for _, span := range spans {
			if upper && span.form.MatchString(text) {
				next := time.Unix(int64(at.major), 0).UTC().AddDate(0, span.months, span.days)
				end = limit{point{major: float64(next.Unix())}, true}
			}
		}
		if p.kind == numberTime {
			end.point = end.asUnix(p.perSecond)
		}
		return end, nil
	case kind == p.kind:
		return limit{point: at}, nil
	case p.kind == dateTime && kind == numberTime && isUnix:
		return limit{point: at.asDate()}, nil
	case dated:
		return limit{}, fmt.Errorf("%s is %q; it must be a time with a date, such as 2024, 2024-05-01 or '2024-05-01 14:30'",
			flag, text)
	case p.kind == clockTime:
		return limit{}, fmt.Errorf("%s is %q; it must be a time of day, as %s is", flag, text, p.Label)
	}
	return limit{}, fmt.Errorf("%s is %q; it must be a number, as %s is", flag, text, p.Label)
}
