package sqlfunc

import (
	"fmt"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/bridge"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/document"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
)

// counts is the aggregate hmm_counts(model, obs).
type counts struct {
	s       *session
	model   groupModel
	counter *hmm.Counter
	row     int
}

func (s *session) newCounts() bridge.Aggregate { return &counts{s: s, row: -1} }

func (c *counts) Step(call *bridge.Call) error {
	first, err := c.model.check(c.s, call)
	if err != nil || c.model.Entry == nil {
		return err
	}
	c.row++
	if first {
		if c.counter, err = c.s.space.NewCounter(c.model.Model.Model); err != nil {
			return err
		}
	}
	if call.Args()[1].Type == sqlite.Null {
		return nil
	}
	seq, err := c.s.read(&c.model.Layout, call.Args()[1])
	if err == nil {
		err = c.counter.Add(seq)
	}
	if err != nil {
		return fmt.Errorf("sequence %d: %w", c.row, explainImpossible(err))
	}
	return nil
}

func (c *counts) Final(bridge.Frame) (sqlite.Value, error) {
	if c.counter == nil {
		return sqlite.NullValue, nil
	}
	fingerprint, err := c.model.Fingerprint(&c.s.meter)
	if err != nil {
		return sqlite.NullValue, err
	}
	total, err := c.counter.Counts()
	if err != nil {
		return sqlite.NullValue, err
	}
	text, err := document.WriteCounts(total, fingerprint, &c.s.meter)
	return sqlite.JSONValue(text), err
}
