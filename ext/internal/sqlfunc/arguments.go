package sqlfunc

import (
	"fmt"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/bridge"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/document"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/jsontext"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sequence"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/store"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// json returns the text of an argument that holds JSON. A blob's is valid until the next is read.
func (s *session) json(arg sqlite.Value) ([]byte, error) {
	switch arg.Type {
	case sqlite.Blob:
		return jsontext.FromBlob(arg.Bytes(), &s.scratch, &s.meter)
	case sqlite.Integer, sqlite.Real:
		return []byte(arg.String()), nil
	}
	return arg.Bytes(), nil
}

// keep returns an argument that outlasts its call.
func (s *session) keep(arg sqlite.Value) (sqlite.Value, error) {
	copied, err := work.Append(&s.meter, nil, arg.Bytes())
	if err != nil {
		return sqlite.NullValue, err
	}
	return arg.WithBytes(copied), nil
}

// optional returns an argument, or NULL if the call has too few.
func optional(args []sqlite.Value, index int) sqlite.Value {
	if index < len(args) {
		return args[index]
	}
	return sqlite.NullValue
}

// wholeNumber reads an argument that is a number, or the text of one.
func wholeNumber(arg sqlite.Value, name string, low, high int64) (int64, error) {
	n, ok := arg.Whole()
	if !ok {
		n, ok = jsontext.PlainInt(arg.String())
	}
	if !ok || n < low || n > high {
		return 0, fmt.Errorf("%s is %s; it must be a whole number from %d to %d", name, sequence.Shown(arg), low, high)
	}
	return n, nil
}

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
		return false, fmt.Errorf("%s changes within a group, from %s to %s; add it to GROUP BY", name,
			sequence.Shown(c.value), sequence.Shown(arg))
	}
	return false, nil
}

// A groupModel is an aggregate's first argument. Its Entry is nil for NULL.
type groupModel struct {
	*store.Entry
	argument constant
}

func (g *groupModel) check(s *session, call *bridge.Call) (first bool, err error) {
	arg := call.Args()[0]
	first, err = g.argument.check(s, "the model", arg)
	if first && arg.Type != sqlite.Null {
		g.Entry, err = s.models.Find(arg, call.Since())
	}
	return first, err
}

func (s *session) options(arg sqlite.Value) (*document.Options, error) {
	text, err := s.json(arg)
	if err != nil {
		return nil, err
	}
	return document.ParseOptions(text, &s.meter)
}
