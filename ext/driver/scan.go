package driver

import (
	"bytes"
	"unsafe"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/jsontext"
)

// A labels reads names, and gives one string for all that are spelled alike.
type labels struct {
	spellings []jsontext.Value
	known     []Label
}

func (l *labels) of(v jsontext.Value) Label {
	const mostKnown = 16
	for i, spelling := range l.spellings {
		if string(spelling) == string(v) {
			return l.known[i]
		}
	}
	label := Label(v.Text())
	if len(l.known) < mostKnown {
		l.spellings, l.known = append(l.spellings, v), append(l.known, label)
	}
	return label
}

// path reads the list of names at an offset, and returns its end.
func (l *labels) path(text []byte, at int) (path []Label, end int, err error) {
	path = make([]Label, 0, 1+bytes.Count(text[at:at+max(0, bytes.IndexByte(text[at:], ']'))], []byte{','}))
	var last jsontext.Value
	var label Label
	end, err = jsontext.Walk(text, at, func(_ jsontext.Value, at int) (end int, err error) {
		// A state mostly follows itself.
		end = at + len(last)
		if last == nil || end >= len(text) || text[end] != ',' || string(text[at:end]) != string(last) {
			if end, err = jsontext.Skip(text, at); err != nil {
				return 0, err
			}
			last = text[at:end]
			label = l.of(last)
		}
		path = append(path, label)
		return end, nil
	})
	return path, end, err
}

// probs reads a list of objects that have a number for each name.
func (l *labels) probs(text []byte, at int) (probs []map[Label]float64, end int, err error) {
	probs = []map[Label]float64{}
	end, err = jsontext.Walk(text, at, func(_ jsontext.Value, at int) (int, error) {
		if _, first := jsontext.Peek(text, at); first != '{' {
			return 0, jsontext.Expected("an object", text, at)
		}
		step := make(map[Label]float64, len(l.known))
		probs = append(probs, step)
		return jsontext.Walk(text, at, func(key jsontext.Value, at int) (end int, err error) {
			step[l.of(key)], end = jsontext.ScanNumber(text, at)
			return end, nil
		})
	})
	return probs, end, err
}

// scanLong is scan for a result that grows with its sequence, over which encoding/json takes
// longer than the query does. The members named in numbers are read there.
func scanLong(source any, path *[]Label, probs *[]map[Label]float64, numbers map[string]*float64) (err error) {
	var text []byte
	switch source := source.(type) {
	case string:
		text = unsafe.Slice(unsafe.StringData(source), len(source))
	case []byte:
		text = source
	}
	at, first := jsontext.Peek(text, 0)
	if first != '{' {
		return notAResult(source, "a result")
	}
	var names labels
	_, err = jsontext.Walk(text, at, func(key jsontext.Value, at int) (end int, err error) {
		switch _, first := jsontext.Peek(text, at); {
		case first == '[' && string(key) == `"path"`:
			*path, end, err = names.path(text, at)
		case first == '[' && string(key) == `"probs"` && probs != nil:
			*probs, end, err = names.probs(text, at)
		case first != 'n' && numbers[string(key)] != nil:
			*numbers[string(key)], end = jsontext.ScanNumber(text, at)
		default:
			end, err = jsontext.Skip(text, at)
		}
		return end, err
	})
	return err
}
