package sqlfunc

import (
	"errors"
	"fmt"
	"math"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/bridge"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/document"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/jsontext"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sequence"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
)

func (s *session) reachTable() bridge.TableFunction {
	return bridge.TableFunction{
		Name: "hmm_reach", Arguments: []string{"model", "target", "within"}, Required: 2,
		Columns: []string{"state NUMERIC", "prob REAL", "mean_time REAL"},
		Select:  s.reach,
	}
}

func (s *session) reach(q *bridge.Query) (bridge.Result, error) {
	rows, err := s.modelRows(q)
	if rows == nil || q.Args[1].Type == sqlite.Null {
		return nil, err
	}
	for _, arg := range q.Args[1:] {
		rows.args = append(rows.args, arg.Clone())
	}
	m := rows.Model.Model
	target, err := s.target(m, q.Args[1])
	if err != nil {
		return nil, err
	}
	within, err := horizon(m.Layout.Clock, optional(q.Args, 2))
	if err != nil {
		return nil, err
	}
	passages, err := s.space.Reach(m.Model, target, within)
	if errors.Is(err, hmm.ErrVaryingMoves) {
		return nil, fmt.Errorf("%w; fix those with hmm_at(model, inputs), and give its result as the model", err)
	}
	rows.end = len(passages)
	rows.fill = func(row []sqlite.Value, state int) error {
		copy(row, []sqlite.Value{
			m.States.Value(state), sqlite.RealValue(passages[state].Prob), sqlite.RealValue(passages[state].MeanTime),
		})
		return nil
	}
	return rows, err
}

// target reads the name of a state, or a JSON array of names.
func (s *session) target(m *document.Model, arg sqlite.Value) ([]int, error) {
	text, err := s.json(arg)
	if arg.Type == sqlite.Real {
		text = jsontext.AppendPlain(nil, arg.Float())
	}
	if err != nil {
		return nil, err
	}
	names := []string{string(text)}
	_, isName := m.States.Find(text)
	if list, err := jsontext.Parse(text, &s.meter); !isName && err == nil && list.Kind() == jsontext.Array {
		names = nil
		for _, item := range list.Items() {
			names = append(names, item.Text())
		}
	}
	if names == nil {
		return nil, errors.New("the target is an empty list; name at least one state")
	}
	target := make([]int, len(names))
	for i, name := range names {
		if target[i], isName = m.States.Find([]byte(name)); !isName {
			return nil, fmt.Errorf("the target %s is no state of %s (its states: %s); give one of those, or a JSON array "+
				"of them", jsontext.Excerpt(name), m.Layout.Owner, m.States)
		}
	}
	return target, nil
}

// horizon reads a number of steps or units, or a span of time if the model's clock has one. NULL is for ever.
func horizon(clock *sequence.Clock, arg sqlite.Value) (float64, error) {
	if arg.Type == sqlite.Null {
		return math.Inf(1), nil
	}
	within, ok := arg.Float(), arg.IsNumber()
	if arg.IsText() {
		if within, ok = jsontext.ParseDecimal(arg.Bytes()); !ok {
			within, ok = clock.Measure(arg)
		}
	}
	if !ok || within < 0 {
		return 0, fmt.Errorf(`within is %s; it must be a number of steps or units from 0, or a span such as "180d" `+
			"if the model's step or time_unit is one", sequence.Shown(arg))
	}
	return within, nil
}
