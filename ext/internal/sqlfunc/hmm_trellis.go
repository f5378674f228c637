package sqlfunc

import (
	"math"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/bridge"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
)

const trellisPos = 0

func (s *session) trellis(q *bridge.Query) (bridge.Result, error) {
	d, err := s.tableCall("hmm_trellis", q)
	if d == nil {
		return nil, err
	}
	if d.cells == nil {
		if d.cells, err = s.space.Trellis(d.Model.Model.Model, d.Seq); err != nil {
			return nil, err
		}
		d.Bytes += 40 * len(d.cells)
	}
	states := d.Model.States
	rows := &listRows{d, 0, len(d.cells), func(row []sqlite.Value, index int) error {
		cell := &d.cells[index]
		row[0], row[1], row[6] = sqlite.IntValue(int64(index/states.Len())), states.Value(index%states.Len()),
			states.Value(int(cell.Psi))
		row[2], row[3] = sqlite.RealValue(math.Exp(cell.LogAlpha)), sqlite.RealValue(math.Exp(cell.LogBeta))
		row[4], row[5] = sqlite.RealValue(cell.Gamma), sqlite.RealValue(math.Exp(cell.LogDelta))
		row[7], row[8], row[9] = sqlite.RealValue(cell.LogAlpha), sqlite.RealValue(cell.LogBeta),
			sqlite.RealValue(cell.LogDelta)
		return nil
	}}
	if q.Lookup == trellisPos {
		position, err := s.firstWith(d, q.Key, false)
		if position < 0 {
			return nil, err
		}
		rows.next, rows.end = position*states.Len(), (position+1)*states.Len()
	}
	return rows, nil
}
