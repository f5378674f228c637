package lattice

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"hash/maphash"
	"math"
	"math/bits"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// A numbering gives a number to each distinct SQL value, as it first comes. NULL is none. A Go map in its place would
// cost more than SQLite takes to read the rows.
type numbering struct {
	meter  *work.Meter
	values []sqlite.Value
	keys   []key
	slots  []int32 // a hash table of numbers
	batch  []key
}

// A key is a number, or text of up to 15 bytes, or else a hash. Its last byte is the length of such text, or a mark.
type key struct{ low, high uint64 }

const (
	lastByte = 56
	// The marks. No stored key has one of the last two, which stand for the two before them and ask for a closer look.
	nullMark, realMark, blobMark = 16 << lastByte, 17 << lastByte, 18 << lastByte
	integerMark, longTextMark    = 19 << lastByte, 20 << lastByte
	wholeRealMark, hashMark      = 21 << lastByte, 22 << lastByte

	// slotsPerValue keeps most values in the first slot that is tried.
	slotsPerValue = 4
	// valueBytes bounds what a distinct value takes here while the tables grow, and in the steps that follow.
	valueBytes = 160
)

func newNumbering(meter *work.Meter) *numbering {
	const firstSlots = 64
	return &numbering{meter: meter, values: []sqlite.Value{none: sqlite.NullValue}, keys: []key{none: {0, nullMark}},
		slots: make([]int32, firstSlots)}
}

var seed = maphash.MakeSeed()

// keyOf takes a value from [sqlite.Rows.At] that is no INTEGER.
func keyOf(v sqlite.Value) key {
	switch size := uint64(len(v.Bytes())); {
	case v.IsText() && size < 16:
		text := v.Padded()
		low, high := binary.LittleEndian.Uint64(text), binary.LittleEndian.Uint64(text[8:])
		return key{low & (1<<(8*size) - 1), high&(1<<(8*max(size, 8)-64)-1) | size<<lastByte}
	case v.IsText():
		return key{maphash.Bytes(seed, v.Bytes()), hashMark}
	case v.Type == sqlite.Null:
		return key{0, nullMark}
	case v.Type == sqlite.Blob: // which is refused, so one is as good as another
		return key{0, blobMark}
	}
	if n, whole := v.Whole(); whole {
		return key{uint64(n), wholeRealMark}
	}
	return key{math.Float64bits(v.Float()), realMark}
}

// hash lets every bit of a key bear on the low ones.
func (k key) hash() uint64 {
	const goldenRatio, rootOfThree = 0x9e3779b97f4a7c15, 0xbb67ae8584caa73b // their fractions
	high, low := bits.Mul64(k.low^rootOfThree, k.high^goldenRatio)
	return high ^ low
}

// read sets dst to the numbers of a column's values, from a row on. Each stage has a loop of its own, in which the
// processor can wait for many places in memory at once.
func (n *numbering) read(dst []int32, rows *sqlite.Rows, first, column int) {
	n.batch = slices.Grow(n.batch[:0], len(dst))[:len(dst)]
	batch, slots := n.batch, n.slots
	for i := range batch {
		if v := rows.At(first+i, column); v.Type == sqlite.Integer {
			batch[i] = key{uint64(v.Int()), integerMark}
		} else {
			batch[i] = keyOf(v)
		}
	}
	for i, k := range batch {
		dst[i] = slots[k.hash()&uint64(len(slots)-1)]
	}
	for i, k := range batch {
		if n.keys[dst[i]] != k {
			dst[i] = n.find(k, rows.At(first+i, column))
		}
	}
	n.meter.AddNumbers(10 * len(dst))
}

// find adds a value if it is new. As in SQL, a whole REAL equals its INTEGER.
func (n *numbering) find(k key, v sqlite.Value) int32 {
	switch k.high {
	case nullMark:
		return none
	case wholeRealMark:
		k.high = integerMark
	case hashMark:
		k.high = longTextMark
	}
	mask := uint64(len(n.slots) - 1)
	for at := k.hash() & mask; ; at = (at + 1) & mask {
		switch number := n.slots[at]; {
		case number == none:
			n.slots[at] = int32(len(n.keys))
			return n.add(k, v)
		case n.keys[number] != k:
		case v.Type == sqlite.Real:
			n.values[number] = v // so that the order of the rows does not decide which spelling is shown
			return number
		case k.high != longTextMark || bytes.Equal(v.Bytes(), n.values[number].Bytes()):
			return number
		}
	}
}

func (n *numbering) add(k key, v sqlite.Value) int32 {
	n.keys, n.values = append(n.keys, k), append(n.values, v)
	if slotsPerValue*len(n.keys) > len(n.slots) {
		n.slots = work.Zeros[int32](n.meter, 2*len(n.slots))
		mask := uint64(len(n.slots) - 1)
		for number := none + 1; number < len(n.keys); number++ {
			at := n.keys[number].hash() & mask
			for n.slots[at] != none {
				at = (at + 1) & mask
			}
			n.slots[at] = int32(number)
			n.meter.AddNumbers(4)
		}
	}
	return int32(len(n.keys) - 1)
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
