package ext

import (
	"fmt"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sequence"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/store"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
)

// A constant is an argument that must be the same in every row of a group.
type constant struct {
	value sqlite.Value
	seen  bool
}

// check reports whether this is the first row.
func (c *constant) check(s *session, name string, arg sqlite.Value) (first bool, err error) {
	if !c.seen {
		c.value, err = s.keep(arg)
		c.seen = err == nil
		return c.seen, err
	}
	if !c.value.Equal(arg) {
		return false, fmt.Errorf("%s changes within a group, from %s to %s; add it to GROUP BY", name, shown(c.value), shown(arg))
	}
	return false, nil
}

// A groupModel is an aggregate's first argument. Its Entry is nil for NULL.
type groupModel struct {
	*store.Entry
	argument constant
}

func (g *groupModel) check(s *session, call *sqlite.Call) (first bool, err error) {
	arg := call.Args()[0]
	if first, err = g.argument.check(s, "the model", arg); first && arg.Type != sqlite.Null {
		g.Entry, err = s.models.Find(arg, call.Since())
	}
	return first, err
}

// mayNest reports whether text such as [1] in a row can only mean channels, and not a symbol.
func mayNest(layout *sequence.Layout) bool {
	return !layout.Simple() || layout.Channels[0].Family != hmm.CategoricalFamily
}

// A rowSequence is the aggregate hmm_seq(t, value).
type rowSequence struct {
	s    *session
	rows sequence.Rows
}

func (s *session) newSeq() sqlite.Aggregate { return &rowSequence{s: s} }

func (r *rowSequence) Step(call *sqlite.Call) error { return r.add(call.Args()) }

func (r *rowSequence) add(args []sqlite.Value) error {
	if err := r.rows.Add(args[0], args[1], sqlite.NullValue); err != nil {
		return err
	}
	return hmm.CheckMemory(float64(r.rows.Size()), r.s.work.MemoryLimit)
}

func (r *rowSequence) Final() (sqlite.Value, error) { return r.sorted(!r.rows.Bare()) }

func (r *rowSequence) sorted(nest bool) (sqlite.Value, error) {
	if err := r.rows.Sort(&r.s.pace); err != nil {
		return sqlite.NullValue, err
	}
	text, err := r.rows.Values(nest, &r.s.pace)
	return sqlite.JSONValue(text), err
}

// A rowQuestion is the aggregate form (model, t, value) of a question.
type rowQuestion struct {
	rowSequence
	ask   question
	model groupModel
}

func (s *session) onRows(ask question) func() sqlite.Aggregate {
	return func() sqlite.Aggregate { return &rowQuestion{rowSequence: rowSequence{s: s}, ask: ask} }
}

func (r *rowQuestion) Step(call *sqlite.Call) error {
	if _, err := r.model.check(r.s, call); err != nil || r.model.Entry == nil {
		return err
	}
	return r.add(call.Args()[1:])
}

func (r *rowQuestion) Final() (sqlite.Value, error) {
	if r.model.Entry == nil {
		return sqlite.NullValue, nil
	}
	obs, err := r.sorted(mayNest(&r.model.Layout))
	if err != nil {
		return sqlite.NullValue, err
	}
	seq, err := r.s.read(&r.model.Layout, obs)
	if err != nil {
		return sqlite.NullValue, err
	}
	return r.ask(r.s, r.model.Model, seq, sqlite.NullValue)
}
