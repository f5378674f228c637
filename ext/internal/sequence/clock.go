package sequence

import (
	"errors"
	"fmt"
	"math"

	"github.com/sqlite-hmm/sqlite-hmm/ext/instant"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/jsontext"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// A Clock turns the times of rows into the gaps that a model in real time reads.
type Clock struct {
	Continuous bool
	// Unit is the step or the unit of rates, as it was given: a number, a span such as "5m", or NULL for none.
	Unit sqlite.Value
	Cycle

	size float64 // of the unit; in seconds for a span
}

// NewClock takes the step or, for continuous time, the time_unit.
func NewClock(continuous bool, unit sqlite.Value) (*Clock, error) {
	c := &Clock{Continuous: continuous, Unit: unit.Clone()}
	if seconds, ok := instant.ParseSpan(unit.Text()); ok {
		c.size = seconds
	} else if x, ok := jsontext.ParseDecimal([]byte(unit.String())); ok && !continuous {
		c.Unit, c.size = sqlite.RealValue(x), x
	}
	const spans = `a span such as "250ms", "10s", "5m", "1h", "1d" or "2w"`
	switch {
	case c.size > 0 && !math.IsInf(c.size, 0), continuous && unit.Type == sqlite.Null:
		return c, nil
	case continuous:
		return nil, fmt.Errorf("time_unit is %s; it must be %s", jsontext.Excerpt(unit.String()), spans)
	}
	return nil, fmt.Errorf("step is %s; it must be a number above 0, or %s", jsontext.Excerpt(unit.String()), spans)
}

// Same reports whether two clocks, which may be nil, give the same gaps.
func (c *Clock) Same(other *Clock) bool {
	return c == other || c != nil && other != nil && c.Continuous == other.Continuous && c.size == other.size
}

// Tick returns the numeric t that is a gap of 1 after 0.
func (c *Clock) Tick() float64 {
	if c.Continuous {
		return 1
	}
	return c.size
}

// IsDated reports whether a time is a date or a time of day, and not a number.
func IsDated(t sqlite.Value) bool {
	return isTime(momentOf(t).kind) && momentOf(t).kind != numberMoment
}

// since returns the time from an earlier moment of the same kind, in seconds for dates.
func (a moment) since(earlier moment) float64 {
	minor := float64(a.minor - earlier.minor)
	if a.kind != numberMoment {
		minor /= 1e9
	}
	return a.major - earlier.major + minor
}

// unitFor returns what differences of a kind of time are divided by.
func (c *Clock) unitFor(t sqlite.Value, kind momentKind) (float64, error) {
	switch {
	case !isTime(kind):
		return 0, notATime(t)
	case kind == numberMoment:
		return c.Tick(), nil
	case c.Unit.Type == sqlite.Null:
		return 0, fmt.Errorf(`t is %s (%s), but the model's rates are per unit of a number; give it a "time_unit" `+
			`such as "1d", or give t as a number`, kind, t)
	case c.Unit.IsNumber():
		return 0, fmt.Errorf(`t is %s (%s), but step is the bare number %s; give it a unit, as in "10s", "5m" or "1d"`,
			kind, t, jsontext.AppendPlain(nil, c.size))
	}
	return c.size, nil
}

// Gap returns the gap between two times.
func (c *Clock) Gap(earlier, later sqlite.Value) (float64, error) {
	var gaps [2]float64
	_, err := c.fill(gaps[:], nil, func(t int) sqlite.Value { return [...]sqlite.Value{earlier, later}[t] }, nil)
	return gaps[1], err
}

// fill sets the gaps of some times, of which the first is 0, and their phases unless those are nil.
// With an error it returns the step that caused it.
func (c *Clock) fill(gaps, phases []float64, timeOf func(t int) sqlite.Value, meter *work.Meter) (int, error) {
	last := momentOf(timeOf(0))
	unit, err := c.unitFor(timeOf(0), last.kind)
	if err != nil {
		return 0, err
	}
	if gaps[0] = 0; phases != nil {
		phases[0] = c.phaseOf(last)
	}
	elapsed, gap := 0.0, 0.0
	for t := 1; t < len(gaps); t++ {
		next := momentOf(timeOf(t))
		if since := next.measuredSince(last); next.kind != last.kind || since != elapsed {
			elapsed = since
			if gap, err = c.gapOf(elapsed/unit, last, next); err != nil {
				return t, fmt.Errorf("t %s %w t %s; %s", timeOf(t), err, timeOf(t-1), timeRemedies[err])
			}
		}
		if gaps[t], last = gap, next; phases != nil {
			phases[t] = c.phaseOf(next)
		}
		if t%stepsPerPoll == 0 {
			if err := meter.AddValues(stepsPerPoll / 2); err != nil {
				return t, err
			}
		}
	}
	return 0, nil
}

// measuredSince is since, but gives a short decimal where the rounding of the times cannot tell the two apart.
// Decimal times that are evenly spaced would otherwise differ in their last bits, which costs a matrix for each.
// It depends on no other times, so that a gap is the same wherever the reading began.
func (a moment) measuredSince(earlier moment) float64 {
	const digits, mostMoved = 1e6, 1e-6
	span := a.since(earlier)
	if a.kind != numberMoment || span == math.Trunc(span) {
		return span
	}
	rounding := min(0x1p-51*math.Abs(a.major), mostMoved*span)
	for scale := 1.0; scale <= digits; scale *= 10 {
		if short := math.RoundToEven(span*scale) / scale; math.Abs(short-span) < rounding {
			return short
		}
	}
	return span
}

// isWithinStep reports whether time would stand still over a gap that is too short for the step.
func (c *Clock) isWithinStep(units float64) bool { return !c.Continuous && units > 0 && units <= 0.5 }

var (
	errOtherKind  = errors.New("is not the same kind of time as")
	errBackward   = errors.New("is earlier than the previous")
	errTooFar     = errors.New("is too far from")
	errWithinStep = errors.New("is no more than half a step after")

	timeRemedies = map[error]string{
		errOtherKind: "use numbers throughout, or ISO 8601 times",
		errBackward:  "give the steps in order of time",
		errTooFar:    "a gap is at most 1e30 steps or units",
		errWithinStep: `give a shorter step, keep one row for each step, or use "time": "continuous", ` +
			"which takes any times",
	}
)

func (c *Clock) gapOf(units float64, earlier, later moment) (float64, error) {
	switch {
	case earlier.kind != later.kind:
		return 0, errOtherKind
	case units < 0:
		return 0, errBackward
	case !(units <= hmm.MaxGap):
		return 0, errTooFar
	case c.Continuous:
		return units, nil
	case c.isWithinStep(units):
		return 0, errWithinStep
	}
	return math.Round(units), nil
}
