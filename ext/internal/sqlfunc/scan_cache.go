package sqlfunc

import (
	"hash/maphash"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sequence"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/store"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// A decoding is what a table-valued function has worked out for one set of
// arguments. Each part is computed when a query first reads a column that needs it.
type decoding struct {
	args      []sqlite.Value
	staticIDs [3]uint64
	model     *store.Entry
	seq       hmm.Sequence
	unknown   bool // whether seq has symbols outside the alphabet
	bytes     int
	firstID   int64

	decoded      bool
	path         []int32 // nil if impossible
	probs        []float64
	estimates    []hmm.Estimate
	observed     []sqlite.Value
	keys         []sqlite.Value
	comparedKeys []sqlite.Value // the keys as NUMERIC affinity compares them
	index        *keyIndex

	runs  []hmm.Run
	paths []hmm.Path
	cells []hmm.Cell
}

// Argument implements part of [sqlite.Rows].
func (d *decoding) Argument(index int) sqlite.Value { return d.args[index] }

// FirstID implements part of [sqlite.Rows].
func (d *decoding) FirstID() int64 {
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

// decodings serves a join, which scans a table-valued function once for each
// outer row. It lasts while the function has cursors open.
type decodings struct {
	last, newest *decoding
	byHash       map[uint64]*decoding
	bytes        int
}

var hashSeed = maphash.MakeSeed()

func (s *session) endScans(table string) {
	*s.decodings[table] = decodings{}
	s.trim()
}

// decoding returns nil if the model or the sequence is NULL.
func (s *session) decoding(table string, q *sqlite.Query) (*decoding, error) {
	if q.Args[0].Type == sqlite.Null {
		return nil, nil
	}
	model, err := s.models.Find(q.Args[0], q.Since)
	if err != nil || q.Args[1].Type == sqlite.Null {
		return nil, err
	}
	kept := s.decodings[table]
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
	d, err := s.newDecoding(model, q.Args)
	if err != nil {
		return nil, err
	}
	if q.Lookup >= 0 {
		kept.add(hash, d, s.space.MemoryLimit)
	}
	kept.last = d
	return d, nil
}

// add charges for the previous decoding, whose size is known by now, and starts over when memory runs short.
func (kept *decodings) add(hash uint64, d *decoding, memoryLimit int64) {
	if kept.newest != nil {
		kept.bytes += 1024 + kept.newest.bytes
	}
	if kept.byHash == nil || int64(kept.bytes) > memoryLimit/2 {
		kept.byHash, kept.bytes = map[uint64]*decoding{}, 0
	}
	kept.byHash[hash], kept.newest = d, d
}

func (s *session) matches(d *decoding, model *store.Entry, args []sqlite.Value) bool {
	if d.model != model {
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

func (s *session) newDecoding(model *store.Entry, args []sqlite.Value) (*decoding, error) {
	if _, err := s.read(&model.Layout, args[1]); err != nil {
		return nil, err
	}
	d := &decoding{model: model, seq: s.reader.Keep(), unknown: s.reader.Unknown > 0}
	for _, arg := range args {
		kept, err := s.keep(arg)
		if err != nil {
			return nil, err
		}
		d.args = append(d.args, kept)
	}
	return d, s.hold(d, len(args[0].Bytes())+len(args[1].Bytes())+len(optional(args, 2).Bytes())+8*len(d.seq)*d.seq.Len())
}

// hold accounts for memory that d is about to take.
func (s *session) hold(d *decoding, bytes int) error {
	d.bytes += bytes
	return hmm.CheckMemory(float64(d.bytes), s.space.MemoryLimit)
}

func (s *session) decode(d *decoding) error {
	if d.decoded {
		return nil
	}
	path, err := s.viterbi(d.model.Model, d.seq)
	if err == nil && path.States != nil {
		d.path, err = work.Append(&s.meter, []int32{}, path.States)
	}
	d.decoded, d.bytes = err == nil, d.bytes+4*len(d.path)
	return err
}

// text returns the JSON of the argument that is a sequence, in memory that lasts as long as d.
func (s *session) text(d *decoding, argument int) ([]byte, error) {
	return sequence.Text(d.args[argument], new([]byte), &s.meter)
}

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
