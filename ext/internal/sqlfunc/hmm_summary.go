package sqlfunc

import (
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/bridge"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/document"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/jsontext"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
)

const emitsColumn = 3

func (s *session) summary(q *bridge.Query) (bridge.Result, error) {
	rows, err := s.modelRows(q)
	if rows == nil {
		return nil, err
	}
	m := rows.Model.Model
	report, err := s.models.Fit(rows.Model)
	if err != nil {
		return nil, err
	}
	observed := document.Observed(report, m.States.Len())
	summaries, err := s.space.Summaries(m.Model)
	rows.end = len(summaries)
	rows.fill = func(row []sqlite.Value, state int) error {
		var emits jsontext.Writer
		if !m.IsEnd(state) {
			writeExpectations(&emits, m, summaries[state].Emits, nil)
		}
		cluster := sqlite.NullValue
		if m.Clusters != nil {
			cluster = m.Clusters.Value(m.Params.Clusters[state])
		}
		copy(row, []sqlite.Value{
			m.States.Value(state), sqlite.RealValue(summaries[state].Share), sqlite.RealValue(summaries[state].MeanStay),
			sqlite.JSONValue(emits.Bytes), sqlite.RealValue(observed[state].Share), sqlite.RealValue(observed[state].Stay),
			cluster,
		})
		if m.Scored() || m.IsEnd(state) {
			row[emitsColumn] = sqlite.NullValue
		}
		return nil
	}
	return rows, err
}
