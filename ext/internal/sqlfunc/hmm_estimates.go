package sqlfunc

import (
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/bridge"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/document"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/steps"
)

// modelRows starts the result of a table-valued function of a model alone. It returns nil for NULL.
func (s *session) modelRows(q *bridge.Query) (*listRows, error) {
	if q.Args[0].Type == sqlite.Null {
		return nil, nil
	}
	model, err := s.models.Find(q.Args[0], q.Since)
	if err != nil {
		return nil, err
	}
	call := &tableCall{Decoding: steps.Decoding{Model: model}, args: []sqlite.Value{q.Args[0].Clone()}}
	return &listRows{tableCall: call}, nil
}

func (s *session) estimates(q *bridge.Query) (bridge.Result, error) {
	rows, err := s.modelRows(q)
	if rows == nil {
		return nil, err
	}
	report, err := s.models.Fit(rows.Model)
	if err != nil {
		return nil, err
	}
	all, err := rows.Model.Estimates(&s.space)
	stdErrors := document.StdErrors(report, len(all))
	written := slices.DeleteFunc(columnsOf(0, len(all)), func(i int) bool { return !all[i].Written() })
	rows.end = len(written)
	rows.fill = func(row []sqlite.Value, index int) error {
		e, stdError := &all[written[index]], math.NaN()
		if stdErrors != nil {
			stdError = stdErrors[written[index]]
		}
		low, high := e.Interval(stdError)
		copy(row, []sqlite.Value{
			sqlite.TextValue(e.Path()), rows.Model.States.Value(e.State), sqlite.TextValue(e.Key), e.Channel, e.Other,
			sqlite.RealValue(e.Value), sqlite.RealValue(stdError), sqlite.RealValue(low), sqlite.RealValue(high),
			e.Lagged,
		})
		return nil
	}
	return rows, err
}
