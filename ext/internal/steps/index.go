package steps

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/jsontext"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
)

// An Index finds the steps whose key may equal a value.
type Index struct {
	Keys  []sqlite.Value // as NUMERIC affinity compares them
	built bool
	// Keys in strictly rising order, as hmm_seq(t, t) mostly gives them, need no map.
	latest int // the step found last, since lookups tend to come in order too
	first  map[indexKey]int32
	next   []int32
}

type indexKey struct {
	number float64
	text   string
}

func indexKeyOf(v sqlite.Value) indexKey {
	if v.IsNumber() {
		return indexKey{number: v.Float()}
	}
	return indexKey{text: jsontext.Borrow(v.Bytes())}
}

func (a indexKey) compare(b indexKey) int {
	return cmp.Or(cmp.Compare(a.number, b.number), strings.Compare(a.text, b.text))
}

// Find returns the first step whose key may equal a value, or -1.
func (x *Index) Find(value sqlite.Value) int {
	keys, wanted := x.Keys, indexKeyOf(value)
	if x.first != nil {
		if position, ok := x.first[wanted]; ok {
			return int(position)
		}
		return -1
	}
	x.latest++
	if x.latest < len(keys) && indexKeyOf(keys[x.latest]) == wanted {
		return x.latest
	}
	var found bool
	x.latest, found = slices.BinarySearchFunc(keys, wanted,
		func(key sqlite.Value, wanted indexKey) int { return indexKeyOf(key).compare(wanted) })
	if !found {
		return -1
	}
	return x.latest
}

// After returns the following step with the same key, or -1.
func (x *Index) After(position int) int {
	if x.next == nil {
		return -1
	}
	return int(x.next[position])
}

// BuildIndex readies an index once its keys are set, and adds its memory to some bytes.
func (dec *Decoder) BuildIndex(bytes *int, x *Index) error {
	if x.built {
		return nil
	}
	rising := 1
	for rising < len(x.Keys) && indexKeyOf(x.Keys[rising-1]).compare(indexKeyOf(x.Keys[rising])) < 0 {
		rising++
	}
	if rising == len(x.Keys) {
		x.built = true
		return nil
	}
	if err := dec.Reserve(bytes, 64*len(x.Keys)); err != nil {
		return err
	}
	x.first, x.next = make(map[indexKey]int32, len(x.Keys)), make([]int32, len(x.Keys))
	for position, value := range slices.Backward(x.Keys) {
		key := indexKeyOf(value)
		next, repeated := x.first[key]
		if !repeated {
			next = -1
		}
		x.first[key], x.next[position] = int32(position), next
		if err := dec.Meter.AddValues(1); err != nil {
			return err
		}
	}
	x.built = true
	return nil
}
