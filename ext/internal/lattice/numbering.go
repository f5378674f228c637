package lattice

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"hash/maphash"
	"math"
	"math/bits"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// A numbering gives a number to each distinct SQL value, as it first comes. NULL is none. A Go map in its place would
// cost more than SQLite takes to read the rows.
type numbering struct {
	meter  *work.Meter
	values []sqlite.Value
	slots  []slot // a hash table that is at most half full
}

// A key is a whole value, but for long text and blobs, of which it is a hash.
type key struct {
	word uint64
	kind sqlite.Type // or, for short text, shortText plus its length
}

type slot struct {
	word   uint64
	kind   sqlite.Type
	number int32
}

const (
	shortText = 16
	// valueBytes bounds what a distinct value takes here while the tables grow, and in the steps that follow.
	valueBytes = 160
)

func newNumbering(meter *work.Meter) *numbering {
	return &numbering{meter, []sqlite.Value{none: sqlite.NullValue}, make([]slot, 1<<8)}
}

var seed = maphash.MakeSeed()

// keyOf takes a value from [sqlite.Rows.At]. As in SQL, a whole REAL equals its INTEGER.
func keyOf(v sqlite.Value) key {
	switch size := len(v.Bytes()); {
	case v.IsText() && size <= 8:
		return key{binary.LittleEndian.Uint64(v.Padded()) & (1<<(8*size) - 1), shortText + sqlite.Type(size)}
	case v.IsText():
		return key{maphash.Bytes(seed, v.Bytes()), sqlite.Text}
	case v.Type == sqlite.Blob:
		return key{maphash.Bytes(seed, v.Bytes()), sqlite.Blob}
	}
	if n, whole := v.Whole(); whole {
		return key{uint64(n), sqlite.Integer}
	}
	return key{math.Float64bits(v.Float()), v.Type}
}

// scatter lets every bit of a word bear on the low ones.
func scatter(word uint64) uint64 {
	const goldenRatio, rootOfThree = 0x9e3779b97f4a7c15, 0xbb67ae8584caa73b // their fractions
	high, low := bits.Mul64(word^rootOfThree, goldenRatio)
	return high ^ low
}

// of returns the number of a value.
func (n *numbering) of(v sqlite.Value) int32 {
	k := key{uint64(v.Int()), sqlite.Integer}
	if v.Type == sqlite.Null {
		return none
	} else if v.Type != sqlite.Integer {
		k = keyOf(v)
	}
	mask := uint64(len(n.slots) - 1)
	for at := scatter(k.word) & mask; ; at = (at + 1) & mask {
		switch s := &n.slots[at]; {
		case s.number == none:
			*s = slot{k.word, k.kind, int32(len(n.values))}
			return n.add(v)
		case s.word != k.word || s.kind != k.kind:
		case k.kind == sqlite.Integer && v.Type == sqlite.Real:
			n.values[s.number] = v // so that the order of the rows does not decide which spelling is shown
			return s.number
		case k.kind != sqlite.Text && k.kind != sqlite.Blob || bytes.Equal(v.Bytes(), n.values[s.number].Bytes()):
			return s.number
		}
	}
}

func (n *numbering) add(v sqlite.Value) int32 {
	if n.values = append(n.values, v); 2*len(n.values) > len(n.slots) {
		old := n.slots
		n.slots = work.Zeros[slot](n.meter, 2*len(old))
		mask := uint64(len(n.slots) - 1)
		for _, s := range old {
			if s.number == none {
				continue
			}
			at := scatter(s.word) & mask
			for n.slots[at].number != none {
				at = (at + 1) & mask
			}
			n.slots[at] = s
			n.meter.AddNumbers(4)
		}
	}
	return int32(len(n.values) - 1)
}

// precedes is the order of SQL: numbers by value, and then text by its bytes.
func (n *numbering) precedes(a, b int32) bool {
	x, y := n.values[a], n.values[b]
	switch {
	case x.IsNumber() != y.IsNumber():
		return x.IsNumber()
	case x.IsNumber():
		i, _ := x.Whole()
		j, _ := y.Whole()
		return cmp.Or(cmp.Compare(x.Float(), y.Float()), cmp.Compare(i, j)) < 0
	}
	return bytes.Compare(x.Bytes(), y.Bytes()) < 0
}
