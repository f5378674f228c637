package sequence

import (
	"math"
	"time"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
)

// Measure returns a span such as "180d" in the steps or units of a clock, which may be nil. It fails unless those are
// a span too.
func (c *Clock) Measure(span sqlite.Value) (units float64, ok bool) {
	other, err := NewClock(true, span)
	if err != nil || c == nil || !c.Unit.IsText() {
		return 0, false
	}
	const rounding = 1 + 1e-15 // as of 0.3 / 0.1, which must not lose a step
	if units = other.size / c.size; !c.Continuous {
		units = math.Floor(units * rounding)
	}
	return units, true
}

// After is the reverse of [Clock.Gap]: it returns the time that lies a gap after a valid one, and is later than that.
func (c *Clock) After(earlier sqlite.Value, gap float64) sqlite.Value {
	from := momentOf(earlier)
	if from.kind == numberMoment {
		later := max(from.major+gap*c.Tick(), math.Nextafter(from.major, math.Inf(1)))
		return sqlite.RealValue(later)
	}
	seconds, fraction := math.Modf(gap * c.size)
	nanos := int64(math.Round(fraction * 1e9))
	if seconds == 0 {
		nanos = max(nanos, 1)
	}
	layout := time.DateTime
	if from.kind == clockMoment {
		layout = time.TimeOnly
	}
	later := time.Unix(int64(from.major+seconds), int64(from.minor)+nanos).UTC()
	return sqlite.TextValue(later.Format(layout + ".999999999"))
}
