package sqlfunc

import (
	"bytes"
	"cmp"
	"fmt"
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

// sqlValue returns a JSON value as SQL. A string that plainly spells a whole number is that number.
func sqlValue(v jsontext.Value) sqlite.Value {
	switch v.Kind() {
	case jsontext.Null:
		return sqlite.NullValue
	case jsontext.String, jsontext.Number:
		text := jsontext.Borrow(v.Name(new([]byte)))
		if n, ok := jsontext.PlainInt(text); ok {
			return sqlite.IntValue(n)
		}
		if v.Kind() == jsontext.String {
			return sqlite.TextValue(text)
		}
		x, _ := v.Float()
		return sqlite.RealValue(x)
	}
	return sqlite.JSONValue(v)
}

// elements returns the items of an argument that is a JSON array, which must have one for each step.
func (s *session) elements(d *decoding, argument int) ([]sqlite.Value, error) {
	text, err := s.text(d, argument)
	if err == nil {
		err = s.hold(d, 24*d.seq.Len())
	}
	if err != nil {
		return nil, err
	}
	values, count := make([]sqlite.Value, 0, d.seq.Len()), 0
	end, err := jsontext.Walk(text, 0, func(_ jsontext.Value, at int) (int, error) {
		end, err := jsontext.Skip(text, at)
		if err != nil {
			return 0, err
		}
		count++
		if count <= cap(values) {
			values = append(values, sqlValue(text[at:end]))
		}
		return end, s.meter.AddValues(1)
	})
	if err != nil {
		return nil, err
	}
	if count != d.seq.Len() {
		return nil, fmt.Errorf("there are %d for %d steps; make them from the same rows, with hmm_seq(t, t)", count,
			d.seq.Len())
	}
	return values, jsontext.ExpectEnd(text, end)
}

func (s *session) readKeys(d *decoding) error {
	if d.keys != nil || d.args[2].Type == sqlite.Null {
		return nil
	}
	keys, err := s.elements(d, 2)
	compared, shared := keys, true
	for i := 0; i < len(keys) && err == nil; i++ {
		var number sqlite.Value
		number, err = s.numeric(keys[i])
		if number.Type == keys[i].Type {
			continue
		}
		if plain := jsontext.AppendPlain(s.scratch[:0], number.Float()); bytes.Equal(plain, keys[i].Bytes()) {
			keys[i] = number
		} else if shared { // the number would lose the key's spelling, as 7 would that of 007
			compared, shared = slices.Clone(keys), false
		}
		compared[i] = number
	}
	if err != nil {
		return fmt.Errorf("keys: %w", err)
	}
	d.keys, d.comparedKeys = keys, compared
	return nil
}

func (d *decoding) key(position int) sqlite.Value {
	if d.keys == nil {
		return sqlite.IntValue(int64(position))
	}
	return d.keys[position]
}

// A keyIndex finds the steps whose key may equal a value.
type keyIndex struct {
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

func (x *keyIndex) find(keys []sqlite.Value, wanted indexKey) int {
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

// firstWith returns the first step that a lookup by pos or t may want, or -1.
func (s *session) firstWith(d *decoding, wanted sqlite.Value, byKey bool) (int, error) {
	wanted, err := s.numeric(wanted)
	if err != nil || wanted.Type == sqlite.Null {
		return -1, err
	}
	if !byKey {
		if position, ok := wanted.Whole(); ok && position >= 0 && position < int64(d.seq.Len()) {
			return int(position), nil
		}
		return -1, nil
	}
	if d.index == nil {
		if err := s.indexKeys(d); err != nil {
			return -1, err
		}
	}
	return d.index.find(d.comparedKeys, indexKeyOf(wanted)), nil
}

func (s *session) indexKeys(d *decoding) error {
	rising := 1
	for rising < len(d.comparedKeys) &&
		indexKeyOf(d.comparedKeys[rising-1]).compare(indexKeyOf(d.comparedKeys[rising])) < 0 {
		rising++
	}
	if rising == len(d.comparedKeys) {
		d.index = &keyIndex{}
		return nil
	}
	if err := s.hold(d, 64*len(d.comparedKeys)); err != nil {
		return err
	}
	index := &keyIndex{first: make(map[indexKey]int32, len(d.comparedKeys)), next: make([]int32, len(d.comparedKeys))}
	for position := len(d.comparedKeys) - 1; position >= 0; position-- {
		key := indexKeyOf(d.comparedKeys[position])
		next, repeated := index.first[key]
		if !repeated {
			next = -1
		}
		index.first[key], index.next[position] = int32(position), next
		if err := s.meter.AddValues(1); err != nil {
			return err
		}
	}
	d.index = index
	return nil
}
