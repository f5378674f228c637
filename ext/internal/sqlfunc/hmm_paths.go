package sqlfunc

import (
	"math"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/bridge"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/jsontext"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
)

func (s *session) paths(q *bridge.Query) (bridge.Result, error) {
	k, err := wholeNumber(q.Args[2], "k", 1, hmm.MaxPaths)
	if err != nil {
		return nil, err
	}
	d, err := s.tableCall("hmm_paths", q)
	if d == nil {
		return nil, err
	}
	if d.paths == nil {
		s.decoder.ViterbiRuns++
		if d.paths, err = s.space.BestPaths(d.Model.Model.Model, d.Seq, int(k)); err != nil {
			return nil, err
		}
	}
	const pathColumn = 1
	var w jsontext.Writer
	used := q.Used
	return &listRows{d, 0, len(d.paths), func(row []sqlite.Value, index int) error {
		path := d.paths[index]
		w.Bytes = w.Bytes[:0]
		if used&(1<<pathColumn) != 0 {
			if err := s.fits(float64(d.Model.States.PathSize(path.States))); err != nil {
				return err
			}
			if err := d.Model.States.WritePath(&w, path.States, &s.meter); err != nil {
				return err
			}
		}
		row[0], row[pathColumn] = sqlite.IntValue(int64(index+1)), sqlite.JSONValue(w.Bytes)
		row[2], row[3] = sqlite.RealValue(path.LogProb), sqlite.RealValue(math.Exp(path.LogProb))
		return nil
	}}, nil
}
