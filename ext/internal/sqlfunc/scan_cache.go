package sqlfunc

import (
	"hash/maphash"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/bridge"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sequence"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/steps"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/store"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
)

// A tableCall is what a table-valued function has worked out for one set of arguments.
type tableCall struct {
	steps.Decoding
	args      []sqlite.Value
	obs       sequence.Data
	staticIDs [3]uint64
	unknown   bool // whether seq has symbols outside the alphabet
	firstID   int64

	observed []sqlite.Value
	keys     []sqlite.Value
	index    steps.Index

	runs  []hmm.Run
	paths []hmm.Path
	cells []hmm.Cell
}

// Argument implements part of [bridge.Result].
func (d *tableCall) Argument(index int) sqlite.Value { return d.args[index] }

// FirstID implements part of [bridge.Result].
func (d *tableCall) FirstID() int64 {
	if d.firstID == 0 {
		var hash maphash.Hash
		hash.SetSeed(hashSeed)
		for _, arg := range d.args {
			if whole, ok := arg.Whole(); ok {
				arg = sqlite.IntValue(whole)
			}
			maphash.WriteComparable(&hash, [...]int64{arg.Int(), int64(len(arg.Bytes()))})
			_, _ = hash.Write(arg.Bytes()) // it cannot fail
		}
		d.firstID = int64(hash.Sum64() >> 2)
	}
	return d.firstID
}

// A scanCache serves a join, which scans a table-valued function once for each
// outer row. It lasts while the function has cursors open.
type scanCache struct {
	last, newest *tableCall
	byHash       map[uint64]*tableCall
	bytes        int
}

var hashSeed = maphash.MakeSeed()

func (s *session) endScans(table string) {
	*s.scans[table] = scanCache{}
	s.trim()
}

// tableCall returns nil if the model or the sequence is NULL.
func (s *session) tableCall(table string, q *bridge.Query) (*tableCall, error) {
	if q.Args[0].Type == sqlite.Null {
		return nil, nil
	}
	model, err := s.models.Find(q.Args[0], q.Since)
	if err != nil || q.Args[1].Type == sqlite.Null {
		return nil, err
	}
	kept := s.scans[table]
	if kept.last != nil && s.matches(kept.last, model, q.Args) {
		return kept.last, nil
	}
	// A plain scan never returns to a sequence, but lookups do when the outer rows interleave.
	var hash uint64
	if q.Lookup >= 0 {
		hash = uint64(model.Token)
		for _, arg := range q.Args[1:] {
			hash = 31*hash + maphash.Bytes(hashSeed, arg.Bytes())
		}
		if d := kept.byHash[hash]; d != nil && s.matches(d, model, q.Args) {
			kept.last = d
			return d, nil
		}
	}
	d, err := s.newTableCall(model, q.Args, table == "hmm_steps" || table == "hmm_runs")
	if err != nil {
		return nil, err
	}
	if q.Lookup >= 0 {
		kept.add(hash, d, s.space.MemoryLimit)
	}
	kept.last = d
	return d, nil
}

// add charges for the previous tableCall, whose size is known by now, and starts over when memory runs short.
func (kept *scanCache) add(hash uint64, d *tableCall, memoryLimit int64) {
	if kept.newest != nil {
		kept.bytes += 1024 + kept.newest.Bytes
	}
	if kept.byHash == nil || int64(kept.bytes) > memoryLimit/2 {
		kept.byHash, kept.bytes = map[uint64]*tableCall{}, 0
	}
	kept.byHash[hash], kept.newest = d, d
}

func (s *session) matches(d *tableCall, model *store.Entry, args []sqlite.Value) bool {
	if d.Model != model {
		return false
	}
	for i, arg := range args {
		id := s.conn.StaticID(arg)
		if (id == 0 || id != d.staticIDs[i]) && !arg.Equal(d.args[i]) {
			return false
		}
		d.staticIDs[i] = id
	}
	return true
}

func (s *session) newTableCall(model *store.Entry, args []sqlite.Value, hasKeys bool) (d *tableCall, err error) {
	d = &tableCall{Decoding: steps.Decoding{Model: model}}
	for _, arg := range args {
		kept, err := s.keep(arg)
		if err != nil {
			return nil, err
		}
		d.args = append(d.args, kept)
		d.Bytes += len(arg.Bytes())
	}
	if d.obs.Text, err = s.text(d, 1); err == nil && model.Layout.Clock != nil {
		err = s.findTimes(d, hasKeys && args[2].Type != sqlite.Null)
	}
	if err == nil {
		_, err = s.reader.ReadData(&model.Layout, d.obs)
	}
	if err != nil {
		return nil, err
	}
	d.Seq, d.unknown = s.reader.Keep(), s.reader.Unknown > 0
	return d, s.decoder.Hold(&d.Decoding, 8*len(d.Seq)*d.Seq.Len()+24*len(d.obs.Times))
}

// findTimes takes them from the steps or, if those have none, from the keys.
func (s *session) findTimes(d *tableCall, hasKeys bool) (err error) {
	if !hasKeys || sequence.HasTimes(d.obs.Text) && !slices.Contains(d.Model.Layout.Step().Names.List, sequence.TimeKey) {
		d.obs, err = s.reader.SplitTimes(d.obs.Text, false)
		return err
	}
	text, err := s.text(d, 2)
	var keys sequence.Data
	if err == nil {
		keys, err = s.reader.SplitTimes(text, true)
	}
	d.obs.Times = keys.Times
	return err
}

// text returns the JSON of an argument that is an array, in memory that lasts as long as d.
func (s *session) text(d *tableCall, argument int) ([]byte, error) {
	return sequence.Text(d.args[argument], new([]byte), &s.meter)
}

// listRows serves rows next up to end of a result that is already computed.
type listRows struct {
	*tableCall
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
