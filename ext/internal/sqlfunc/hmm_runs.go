package sqlfunc

import (
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
)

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
		row[0], row[1], row[2] = d.model.States.Value(int(run.State)), sqlite.IntValue(int64(run.First)),
			sqlite.IntValue(int64(run.Last))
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
