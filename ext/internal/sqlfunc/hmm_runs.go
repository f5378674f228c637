package sqlfunc

import (
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/bridge"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
)

func (s *session) runs(q *bridge.Query) (bridge.Result, error) {
	d, err := s.tableCall("hmm_runs", q)
	if d == nil {
		return nil, err
	}
	if err := s.readKeys(d); err != nil {
		return nil, err
	}
	if err := s.findRuns(d); err != nil {
		return nil, err
	}
	return &listRows{d, 0, len(d.runs), func(row []sqlite.Value, index int) error {
		run := d.runs[index]
		row[0], row[1], row[2] = d.Model.States.Value(int(run.State)), sqlite.IntValue(int64(run.First)),
			sqlite.IntValue(int64(run.Last))
		row[3], row[4], row[5] = d.key(run.First), d.key(run.Last), sqlite.IntValue(int64(run.Last-run.First+1))
		return nil
	}}, nil
}

func (s *session) findRuns(d *tableCall) error {
	if err := s.decoder.Decode(&d.Decoding); err != nil || d.runs != nil {
		return err
	}
	count := 0
	for t := range d.Path {
		if d.BeginsRun(t) {
			count++
		}
	}
	if err := s.decoder.Hold(&d.Decoding, 24*count); err != nil {
		return err
	}
	d.runs = make([]hmm.Run, 0, count)
	for t, state := range d.Path {
		if d.BeginsRun(t) {
			d.runs = append(d.runs, hmm.Run{State: state, First: t})
		}
		d.runs[len(d.runs)-1].Last = t
	}
	return nil
}
