package document

import (
	"errors"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sequence"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
)

// The keys about time that are no parameters of package hmm.
const (
	StepKey     = "step"
	TimeUnitKey = "time_unit"
)

// NewClock returns nil for a model that is not in real time. step and timeUnit are NULL if they are not given.
func NewClock(step, timeUnit sqlite.Value, continuous bool) (*sequence.Clock, error) {
	switch {
	case continuous && step.Type != sqlite.Null:
		return nil, errors.New("step and continuous time do not combine; keep one")
	case continuous:
		return sequence.NewClock(true, timeUnit)
	case timeUnit.Type != sqlite.Null:
		return nil, errors.New(`time_unit belongs to continuous time; leave it out, give it with ` +
			`"time": "continuous", or give the span as "step"`)
	case step.Type != sqlite.Null:
		return sequence.NewClock(false, step)
	}
	return nil, nil
}

func (p *parser) readClock() (err error) {
	setting := func(key string) sqlite.Value { return sequence.SQLValue(orNull(p.top[key])) }
	if p.clock, err = NewClock(setting(StepKey), setting(TimeUnitKey), p.top[hmm.RatesParameter] != nil); err == nil {
		p.clock, err = WithCycle(p.clock, setting(CycleKey))
	}
	return err
}

func orNull(v value) value {
	if v == nil {
		return value("null")
	}
	return v
}

// ClockKey returns the key and the value that say how the model measures time, or NULL if it has none.
func (m *Model) ClockKey() (key string, unit sqlite.Value) {
	switch clock := m.Layout.Clock; {
	case clock == nil:
		return "", sqlite.NullValue
	case clock.Continuous:
		return TimeUnitKey, clock.Unit
	default:
		return StepKey, clock.Unit
	}
}
