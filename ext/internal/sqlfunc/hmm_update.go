package sqlfunc

import (
	"errors"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/bridge"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/document"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
)

// update is the aggregate hmm_update(model, counts [, options]).
type update struct {
	s           *session
	model       groupModel
	argument    constant
	options     *document.Options
	fingerprint string
	total       *hmm.Counts
}

func (s *session) newUpdate() bridge.Aggregate { return &update{s: s} }

func (u *update) Step(call *bridge.Call) error {
	if _, err := u.model.check(u.s, call); err != nil || u.model.Entry == nil {
		return err
	}
	first, err := u.argument.check(u.s, "the options argument", optional(call.Args(), 2))
	if first {
		err = u.begin()
	}
	if err != nil || call.Args()[1].Type == sqlite.Null {
		return err
	}
	text, err := u.s.json(call.Args()[1])
	if err != nil {
		return err
	}
	part, err := u.model.ParseCounts(text, u.fingerprint, &u.s.meter)
	if err != nil {
		return err
	}
	return u.s.space.AddCounts(u.total, part)
}

func (u *update) begin() (err error) {
	if u.options, err = u.s.options(u.argument.value); err != nil {
		return err
	}
	if u.options.Init != nil {
		return errors.New("option init does not apply, since the first argument is the model to update; leave it out")
	}
	if u.options.StdErrors {
		return errors.New("option std_errors needs the data, and not only their counts; ask hmm_fit for it, " +
			"with the model as init")
	}
	if u.options.Extends(u.model.Model) {
		return errors.New("the counts of a plain model say nothing of real time, inputs or durations; " +
			"give the model those first, or leave out the option")
	}
	if err := u.options.CheckAgainst(u.model.Model, &u.s.space); err != nil {
		return err
	}
	none, err := u.s.space.NewCounter(u.model.Model.Model)
	if err == nil {
		u.total, err = none.Counts()
	}
	if err != nil {
		return err
	}
	u.fingerprint, err = u.model.Fingerprint(&u.s.meter)
	return err
}

func (u *update) Final(bridge.Frame) (sqlite.Value, error) {
	if u.total == nil {
		return sqlite.NullValue, nil
	}
	if u.total.Observations == 0 {
		return sqlite.NullValue, errors.New("the counts hold no observations; check that hmm_counts was given rows")
	}
	next, err := u.s.space.Update(u.model.Model.Model, u.total, u.options.Options)
	if err != nil {
		return sqlite.NullValue, err
	}
	m, err := document.Name(next, u.model.States, u.model.Clusters, &u.model.Layout)
	if err != nil {
		return sqlite.NullValue, err
	}
	text, err := m.JSON(nil, &u.s.meter)
	return sqlite.JSONValue(text), err
}
