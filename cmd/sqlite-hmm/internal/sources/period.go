package sources

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/ident"
	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/output"
	"github.com/sqlite-hmm/sqlite-hmm/ext/instant"
)

// A Period places rows by their time, and knows which lie between --from and --to. Any row tells its kind.
type Period struct {
	Label    string // the column of time, or "row"
	Time     string // as SQL, in the decoded table
	Calendar bool   // whether a place is in seconds since 1970

	byRow     bool
	from, to  string
	perSecond float64 // units of a numeric time, or 0 before the first row
	low, high float64
}

// Period returns the one between two flags, either of which may be empty. A time of several parts
// fits no axis, so rows then go by their number, as they do without a time.
func (s *Source) Period(from, to string) *Period {
	if s.Time != nil && (len(s.Time) == 1 || s.Time[1] == "rowid") {
		return &Period{Label: s.Time[0], Time: Column(s.Time[0]), from: from, to: to}
	}
	return &Period{Label: "row", Time: s.StepColumn("pos") + " + 1", byRow: true, from: from, to: to}
}

// Number returns NaN for anything that is none.
func Number(value any) float64 {
	switch value := value.(type) {
	case float64:
		return value
	case int64:
		return float64(value)
	case string:
		if x, err := strconv.ParseFloat(strings.TrimSpace(value), 64); err == nil && !math.IsInf(x, 0) {
			return x
		}
	}
	return math.NaN()
}

func seconds(at instant.Instant) float64 { return float64(at.Seconds) + float64(at.Nanos)/1e9 }

// unixUnit returns the units in a second if a number is a Unix time of 1979 to 2096, from seconds to nanoseconds.
func unixUnit(x float64) (perSecond float64, isUnix bool) {
	for _, perSecond := range []float64{1, 1e3, 1e6, 1e9} {
		if x >= 3e8*perSecond && x < 4e9*perSecond {
			return perSecond, true
		}
	}
	return 1, false
}

// Place returns where a time lies, and whether that is within the period.
func (p *Period) Place(t any) (x float64, inRange bool, err error) {
	text, _ := t.(string)
	at, isInstant := instant.Parse(text)
	if x = seconds(at); !isInstant {
		x = Number(t)
	}
	if math.IsNaN(x) {
		return 0, false, fmt.Errorf("cannot place %s %q on an axis; leave out --time to go by row",
			p.Label, output.Plain(t))
	}
	if p.perSecond == 0 {
		if p.perSecond, p.Calendar = 1, true; !isInstant {
			p.perSecond, p.Calendar = unixUnit(x)
		}
		if p.low, err = p.bound("--from", p.from, false); err == nil {
			p.high, err = p.bound("--to", p.to, true)
		}
	}
	x /= p.perSecond
	return x, x >= p.low && x <= p.high, err
}

// bound reads one end of the range. At the upper end a year, a month or a day counts whole.
func (p *Period) bound(flag, text string, upper bool) (float64, error) {
	switch {
	case text == "" && upper:
		return math.Inf(1), nil
	case text == "":
		return math.Inf(-1), nil
	case p.Calendar:
		for layout, span := range map[string][3]int{"2006": {1, 0, 0}, "2006-01": {0, 1, 0}, time.DateOnly: {0, 0, 1}} {
			if at, err := time.Parse(layout, text); err == nil && upper {
				return math.Nextafter(float64(at.AddDate(span[0], span[1], span[2]).Unix()), math.Inf(-1)), nil
			} else if err == nil {
				return float64(at.Unix()), nil
			}
		}
		if at, ok := instant.Parse(text); ok {
			return seconds(at), nil
		}
	}
	if x := Number(text); !math.IsNaN(x) {
		return x / p.perSecond, nil
	}
	if p.Calendar {
		return 0, fmt.Errorf("%s is %q; it must be a time such as 2024, 2024-05-01 or '2024-05-01 14:30'", flag, text)
	}
	return 0, fmt.Errorf("%s is %q; it must be a number, as %s is", flag, text, p.Label)
}

// Bounds returns conditions that let the decoded table read little more than a period, in SQL that begins with AND.
// They go by how the column compares, so there are none unless all its times are numbers, or all begin with a date.
func (s *Source) Bounds(p *Period) (sql string, err error) {
	if p.from+p.to == "" || p.byRow {
		return "", nil
	}
	var first any
	var numbers, dates bool
	err = s.DB.Each(fmt.Sprintf("SELECT +%s FROM %s LIMIT 1", p.Time, s.From()), nil, func(row []any) error {
		first = row[0]
		_, _, err := p.Place(first)
		return err
	})
	if _, isText := first.(string); err == nil && isText {
		err = s.DB.Get(&dates, fmt.Sprintf(
			"SELECT NOT EXISTS (SELECT 1 FROM %s WHERE %s NOT GLOB '[0-9][0-9][0-9][0-9]-[01][0-9]-*')", s.From(), p.Time))
	} else if err == nil && first != nil {
		err = s.DB.Get(&numbers, fmt.Sprintf("SELECT max(%s) < '' FROM %s", p.Time, s.From()))
	}
	for _, end := range []struct {
		operator   string
		at, toward float64
	}{{">=", p.low, -1}, {"<=", p.high, 1}} {
		// Zones put a date up to two days from its instant, and a change of units rounds.
		const slackSeconds, slackShare = 3 * 86_400, 1e-9
		day := time.Unix(int64(end.at+end.toward*slackSeconds), 0).UTC()
		switch x := end.at * p.perSecond; {
		case math.IsInf(x, 0):
		case numbers:
			sql += fmt.Sprintf(" AND %s %s %v", p.Time, end.operator, x+end.toward*slackShare*math.Abs(x))
		case dates && day.Year() > 0 && day.Year() < 10_000:
			sql += fmt.Sprintf(" AND %s %s %s", p.Time, end.operator, ident.Literal(day.Format(time.DateOnly)))
		}
	}
	return sql, err
}

// Within returns the condition that a row is in a period, in SQL that begins with AND.
func (s *Source) Within(p *Period) (string, error) {
	if p.from+p.to == "" {
		return "", nil
	}
	bounds, err := s.Bounds(p)
	if err != nil {
		return "", err
	}
	return bounds + " AND hmm_within(" + p.Time + ")", s.DB.Define("hmm_within", func(t any) (bool, error) {
		_, within, err := p.Place(t)
		return within, err
	})
}
