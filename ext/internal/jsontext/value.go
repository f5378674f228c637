package jsontext

import (
	"bytes"
	"cmp"
	"errors"
	"iter"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// A Value is valid JSON with no white space around it. It is taken apart on
// demand, so reading a document needs no memory beyond its text. nil is an absent value.
type Value []byte

// A Kind is a type of JSON value.
type Kind int

// The kinds. An absent value is Null.
const (
	Null Kind = iota
	Bool
	Number
	String
	Array
	Object
)

// Parse validates text.
func Parse(text []byte, meter *work.Meter) (Value, error) {
	at, _ := Peek(text, 0)
	end, err := skip(text, at, 0, meter)
	if err != nil {
		return nil, err
	}
	return text[at:end], ExpectEnd(text, end)
}

// Kind returns the type of v.
func (v Value) Kind() Kind {
	if len(v) == 0 {
		return Null
	}
	switch v[0] {
	case 'n', 'N':
		return Null
	case 't', 'f':
		return Bool
	case '"':
		return String
	case '[':
		return Array
	case '{':
		return Object
	}
	return Number
}

var errStop = errors.New("stop")

// Items returns the keys and values of an object, or nil and the elements of an array.
func (v Value) Items() iter.Seq2[Value, Value] {
	return func(yield func(key, value Value) bool) {
		// Without a meter, the only error is the one that stops the walk.
		_ = v.Each(nil, func(key, value Value) error {
			if !yield(key, value) {
				return errStop
			}
			return nil
		})
	}
}

// Each is [Value.Items] for what may be very long. An error from visit ends it.
func (v Value) Each(meter *work.Meter, visit func(key, value Value) error) error {
	if v.Kind() < Array {
		return nil
	}
	_, err := Walk(v, 0, func(key Value, at int) (int, error) {
		end, err := v.itemEnd(at, meter)
		if err == nil {
			err = visit(key, v[at:end])
		}
		return end, cmp.Or(err, meter.AddValues(1))
	})
	return err
}

var structural = [256]bool{'"': true, '[': true, ']': true, '{': true, '}': true}

// itemEnd is Skip for valid JSON, in which only brackets and strings need a look.
func (v Value) itemEnd(at int, meter *work.Meter) (end int, err error) {
	if v[at] != '[' && v[at] != '{' {
		return Skip(v, at)
	}
	for depth, paid := 0, at; ; at++ {
		for !structural[v[at]] {
			at++
		}
		switch v[at] {
		case '"':
			for at++; v[at] != '"'; at++ {
				if v[at] == '\\' {
					at++
				}
			}
		case '[', '{':
			depth++
		default:
			depth--
			if depth == 0 {
				return at + 1, nil
			}
			if err := meter.AddValues(1 + (at-paid)/work.BytesPerValue); err != nil {
				return 0, err
			}
			paid = at
		}
	}
}

// Len returns the number of items.
func (v Value) Len() (n int) {
	for range v.Items() {
		n++
	}
	return n
}

// Float returns the value of a number, or of a string that spells one.
func (v Value) Float() (float64, bool) {
	switch v.Kind() {
	case Number:
		x, _ := ScanNumber(v, 0)
		return x, true
	case String:
		return ParseDecimal(v.Name(new([]byte)))
	}
	return 0, false
}

// Name returns the content of a string or the plain spelling of a number, in v itself or in scratch.
func (v Value) Name(scratch *[]byte) []byte {
	if v.Kind() == String {
		content := v[1 : len(v)-1]
		if bytes.IndexByte(content, '\\') < 0 {
			return content
		}
		*scratch = AppendUnescaped((*scratch)[:0], content)
		return *scratch
	}
	if v.Kind() != Number || digitsEnd(v, 1) == len(v) && string(v) != "-0" {
		return v
	}
	x, _ := ScanNumber(v, 0)
	*scratch = AppendPlain((*scratch)[:0], x)
	return *scratch
}

// Text is [Value.Name] as a new string.
func (v Value) Text() string {
	var scratch []byte
	return string(v.Name(&scratch))
}

// String returns the beginning of v for a message.
func (v Value) String() string {
	switch {
	case v.Kind() == String:
		return Excerpt(v.Text())
	case len(v) == 0:
		return "nothing"
	case len(v) > 60:
		return string(bytes.ToValidUTF8(v[:60], nil)) + "..."
	}
	return string(v)
}
