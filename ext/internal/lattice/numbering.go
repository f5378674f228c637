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
	rows  *sqlite.Rows
	meter *work.Meter
	cells []cell // where each value is
	keys  []key
	slots []int32 // a hash table of numbers
	small []int32 // the numbers of the integers from 0, which most ids and steps are
	batch []lookup
}

// A cell is the place of a value among the rows, in a sixth of the room that the value would take.
type cell uint32

func cellAt(row, column int) cell { return cell(row)*columns + cell(column) }

func (c cell) row() int32 { return int32(c / columns) }

func (c cell) in(rows *sqlite.Rows) sqlite.Value { return rows.At(int(c/columns), int(c%columns)) }

// A lookup is a key, with its place in a batch.
type lookup struct {
	key
	at int
}

// A key is a number, or text of up to 15 bytes, or else a hash. Its last byte is the length of such text, or a mark.
type key struct{ low, high uint64 }

const (
	lastByte = 56
	// The marks. No stored key has one of the last two, which stand for the two before them and ask for a closer look.
	nullMark, realMark, blobMark = 16 << lastByte, 17 << lastByte, 18 << lastByte
	integerMark, longTextMark    = 19 << lastByte, 20 << lastByte
	wholeRealMark, hashMark      = 21 << lastByte, 22 << lastByte

	// mostSmall bounds the integers that need no hash, so that their table stays in the processor's cache.
	mostSmall = 1 << 20
	// slotsPerValue keeps most values in the first slot that is tried.
	slotsPerValue = 4
	// valueBytes bounds what a distinct value takes: its key, its cell and up to eight slots, with their room to grow,
	// and then a state's latest nodes or a time's count and step.
	valueBytes = 72
)

func newNumbering(rows *sqlite.Rows, meter *work.Meter) *numbering {
	const firstSlots = 64
	return &numbering{rows: rows, meter: meter, cells: []cell{none: 0}, keys: []key{none: {0, nullMark}},
		slots: make([]int32, firstSlots), small: make([]int32, min(rows.Len(), mostSmall))}
}

func (n *numbering) value(number int32) sqlite.Value {
	if number == none {
		return sqlite.NullValue
	}
	return n.cells[number].in(n.rows)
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
func (n *numbering) read(dst []int32, first, column int) {
	batch, small, slots := n.batch[:0], n.small, n.slots
	for i := range dst {
		switch v := n.rows.At(first+i, column); {
		case v.Type != sqlite.Integer:
			batch = append(batch, lookup{keyOf(v), i})
		case uint64(v.Int()) < uint64(len(small)) && small[v.Int()] != none:
			dst[i] = small[v.Int()]
		default:
			batch = append(batch, lookup{key{uint64(v.Int()), integerMark}, i})
		}
	}
	for _, l := range batch {
		dst[l.at] = slots[l.hash()&uint64(len(slots)-1)]
	}
	for _, l := range batch {
		if n.keys[dst[l.at]] != l.key {
			dst[l.at] = n.find(l.key, cellAt(first+l.at, column))
		}
	}
	n.batch = batch
	n.meter.AddNumbers(10 * len(dst))
}

// find adds a value if it is new. As in SQL, a whole REAL equals its INTEGER.
func (n *numbering) find(k key, c cell) int32 {
	v := c.in(n.rows)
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
			return n.add(k, c)
		case n.keys[number] != k:
		case v.Type == sqlite.Real:
			n.cells[number] = c // so that the order of the rows does not decide which spelling is shown
			return number
		case k.high != longTextMark || bytes.Equal(v.Bytes(), n.value(number).Bytes()):
			return number
		}
	}
}

func (n *numbering) add(k key, c cell) int32 {
	if k.high == integerMark && k.low < uint64(len(n.small)) {
		n.small[k.low] = int32(len(n.keys))
	}
	n.keys, n.cells = append(n.keys, k), append(n.cells, c)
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
	x, y := n.value(a), n.value(b)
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
