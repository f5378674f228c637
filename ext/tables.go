package ext

import (
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/jsontext"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
)

// listRows serves rows next up to end of a result that is already computed.
type listRows struct {
	*decoding
	next, end int
	fill      func(row []sqlite.Value, index int) error
}

func (r *listRows) Next(row []sqlite.Value) (id int, ok bool, err error) {
	if r.next >= r.end {
		return 0, false, nil
	}
	r.next++
	return r.next - 1, true, r.fill(row, r.next-1)
}

func (s *session) runs(q *sqlite.Query) (sqlite.Rows, error) {
	d, err := s.decoding("hmm_runs", q)
	if d == nil {
		return nil, err
	}
	for _, compute := range []func(*decoding) error{s.readKeys, s.decode, s.findRuns} {
		if err := compute(d); err != nil {
			return nil, err
		}
	}
	return &listRows{d, 0, len(d.runs), func(row []sqlite.Value, index int) error {
		run := d.runs[index]
		row[0], row[1], row[2] = d.model.States.Value(int(run.State)), sqlite.IntValue(int64(run.First)), sqlite.IntValue(int64(run.Last))
		row[3], row[4], row[5] = d.key(run.First), d.key(run.Last), sqlite.IntValue(int64(run.Last-run.First+1))
		return nil
	}}, nil
}

func (s *session) findRuns(d *decoding) error {
	if d.runs != nil {
		return nil
	}
	runs, count := hmm.Path{States: d.path}.Runs(), 0
	for range runs {
		count++
	}
	if err := s.hold(d, 24*count); err != nil {
		return err
	}
	d.runs = slices.AppendSeq(make([]hmm.Run, 0, count), runs)
	return nil
}

func (s *session) paths(q *sqlite.Query) (sqlite.Rows, error) {
	k, err := wholeNumber(q.Args[2], "k", 1, hmm.MaxPaths)
	if err != nil {
		return nil, err
	}
	d, err := s.decoding("hmm_paths", q)
	if d == nil {
		return nil, err
	}
	if d.paths == nil {
		s.viterbiRuns++
		if d.paths, err = s.work.BestPaths(d.model.Model.Model, d.seq, int(k)); err != nil {
			return nil, err
		}
	}
	const pathColumn = 1
	var w jsontext.Writer
	used := q.Used
	return &listRows{d, 0, len(d.paths), func(row []sqlite.Value, index int) error {
		path := d.paths[index]
		if w.Bytes = w.Bytes[:0]; used&(1<<pathColumn) != 0 {
			if err := s.fits(float64(d.model.States.PathSize(path.States))); err != nil {
				return err
			}
			if err := d.model.States.WritePath(&w, path.States, &s.pace); err != nil {
				return err
			}
		}
		row[0], row[pathColumn] = sqlite.IntValue(int64(index+1)), sqlite.JSONValue(w.Bytes)
		row[2], row[3] = sqlite.RealValue(path.LogProb), sqlite.RealValue(math.Exp(path.LogProb))
		return nil
	}}, nil
}

const trellisPos = 0

func (s *session) trellis(q *sqlite.Query) (sqlite.Rows, error) {
	d, err := s.decoding("hmm_trellis", q)
	if d == nil {
		return nil, err
	}
	if d.cells == nil {
		if d.cells, err = s.work.Trellis(d.model.Model.Model, d.seq); err != nil {
			return nil, err
		}
		d.bytes += 40 * len(d.cells)
	}
	states := d.model.States
	rows := &listRows{d, 0, len(d.cells), func(row []sqlite.Value, index int) error {
		cell := &d.cells[index]
		row[0], row[1], row[6] = sqlite.IntValue(int64(index/states.Len())), states.Value(index%states.Len()), states.Value(int(cell.Psi))
		row[2], row[3] = sqlite.RealValue(math.Exp(cell.LogAlpha)), sqlite.RealValue(math.Exp(cell.LogBeta))
		row[4], row[5] = sqlite.RealValue(cell.Gamma), sqlite.RealValue(math.Exp(cell.LogDelta))
		row[7], row[8], row[9] = sqlite.RealValue(cell.LogAlpha), sqlite.RealValue(cell.LogBeta), sqlite.RealValue(cell.LogDelta)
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
