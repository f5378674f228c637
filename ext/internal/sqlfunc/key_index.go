package sqlfunc

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/jsontext"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
)

// numeric applies NUMERIC affinity to a value.
func (s *session) numeric(v sqlite.Value) (sqlite.Value, error) {
	if !v.IsText() {
		return v, nil
	}
	if _, ok := jsontext.ParseDecimal(v.Bytes()); !ok {
		return v, nil
	}
	if n, err := strconv.ParseInt(strings.TrimSpace(jsontext.Borrow(v.Bytes())), 10, 64); err == nil {
		return sqlite.IntValue(n), nil
	}
	// SQLite may round the last bit otherwise than Go does, and a join must find its own text equal.
	err := s.conn.Query("SELECT CAST(?1 AS NUMERIC)", func(row []sqlite.Value) error {
		v = row[0]
		return nil
	}, v)
	return v, err
}

// A keyIndex finds the steps whose key may equal a value.
type keyIndex struct {
	keys  []sqlite.Value // as NUMERIC affinity compares them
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

func (x *keyIndex) find(wanted indexKey) int {
	keys := x.keys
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

// after returns the following step with the same key, or -1.
func (x *keyIndex) after(position int) int {
	if x.next == nil {
		return -1
	}
	return int(x.next[position])
}

// findKey returns the first step of a decoding whose key may equal a value with NUMERIC affinity, or -1.
func (s *session) findKey(d *decoding, x *keyIndex, wanted sqlite.Value) (int, error) {
	if !x.built {
		if err := s.buildIndex(d, x); err != nil {
			return -1, err
		}
	}
	return x.find(indexKeyOf(wanted)), nil
}

func (s *session) buildIndex(d *decoding, x *keyIndex) error {
	rising := 1
	for rising < len(x.keys) && indexKeyOf(x.keys[rising-1]).compare(indexKeyOf(x.keys[rising])) < 0 {
		rising++
	}
	if rising == len(x.keys) {
		x.built = true
		return nil
	}
	if err := s.hold(d, 64*len(x.keys)); err != nil {
		return err
	}
	x.first, x.next = make(map[indexKey]int32, len(x.keys)), make([]int32, len(x.keys))
	for position, value := range slices.Backward(x.keys) {
		key := indexKeyOf(value)
		next, repeated := x.first[key]
		if !repeated {
			next = -1
		}
		x.first[key], x.next[position] = int32(position), next
		if err := s.meter.AddValues(1); err != nil {
			return err
		}
	}
	x.built = true
	return nil
}
