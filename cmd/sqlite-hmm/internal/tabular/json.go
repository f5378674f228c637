package tabular

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/tidwall/gjson"
)

// objects makes a column of each key, in order of first appearance.
type objects struct {
	*Table
	columnOf map[string]int
	cells    []string
	lastSeen []int // for each column, the count of objects when its key last came
	count    int
}

// openJSON reads objects that stand in an array, or else one to a line.
func (t *Table) openJSON(isArray bool) {
	t.options.Decimal = "."
	o := &objects{Table: t, columnOf: map[string]int{}}
	if isArray {
		t.noun = "item"
	}
	t.scanText(func(text io.Reader, visit visitor) error {
		take := func(number int, object string) error {
			if err := t.normalize(number, []string{object}); err != nil {
				return err
			}
			if err := o.read(object); err != nil {
				return fmt.Errorf("%s %d is not one JSON object: %w; mend it, or leave it out with --skip %[2]d",
					t.noun, number, err)
			}
			return visit(number, o.cells)
		}
		if isArray {
			return t.items(&withoutNaN{Reader: text}, take)
		}
		return t.lines(&withoutNaN{Reader: text}, take)
	})
}

// items visits those of an array that are not to be skipped.
func (t *Table) items(text io.Reader, visit func(number int, item string) error) error {
	decoder, number := json.NewDecoder(text), 1
	var item json.RawMessage
	_, err := decoder.Token()
	for ; err == nil && decoder.More(); number++ {
		if err = decoder.Decode(&item); err != nil {
			break
		}
		if t.skips(number) {
			continue
		}
		if err := visit(number, string(item)); err != nil {
			return err
		}
	}
	if err == nil {
		_, err = decoder.Token()
	}
	if err != nil {
		return fmt.Errorf("the array is not valid JSON at item %d: %w; mend it", number, err)
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return errors.New("more follows the end of the array; a file holds one array of objects, or an object on each line")
	}
	return nil
}

func (o *objects) read(text string) (err error) {
	object := gjson.Parse(text)
	if !object.IsObject() || !json.Valid([]byte(text)) {
		if err = json.Unmarshal([]byte(text), new(any)); err == nil {
			err = fmt.Errorf("it is %.30s", strings.TrimSpace(text))
		}
		return err
	}
	clear(o.cells)
	o.count++
	object.ForEach(func(key, value gjson.Result) bool {
		i := o.columnFor(key.Str)
		if o.lastSeen[i] == o.count {
			err = fmt.Errorf("it has the key %q twice", key.Str)
		}
		o.lastSeen[i] = o.count
		switch c := o.Columns[i]; value.Type {
		case gjson.Null:
		case gjson.String:
			o.cells[i], c.strings = value.Str, c.strings || value.Str != ""
		default:
			o.cells[i], c.others = value.Raw, true
		}
		return err == nil
	})
	return err
}

func (o *objects) columnFor(key string) int {
	if i, known := o.columnOf[key]; known {
		return i
	}
	name := []string{strings.TrimSpace(key)}
	_ = o.normalize(0, name) // the whole object is valid UTF-8
	if o.column(name[0]) < 0 {
		o.addColumn(name[0])
		o.cells, o.lastSeen = append(o.cells, ""), append(o.lastSeen, 0)
	}
	o.columnOf[key] = o.column(name[0])
	return o.columnOf[key]
}

// withoutNaN turns the NaN that Python writes, and JSON lacks, into an empty string of the same length.
type withoutNaN struct {
	io.Reader
	inString, escaped bool
	matched           int
}

func (r *withoutNaN) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	for i, b := range p[:n] {
		switch {
		case r.inString:
			r.inString, r.escaped = b != '\n' && (b != '"' || r.escaped), b == '\\' && !r.escaped
		case b == "NaN"[r.matched]:
			p[i], r.matched = `"" `[r.matched], (r.matched+1)%len("NaN")
		case r.matched > 0:
			p[i], r.matched = 0, 0 // it was invalid, and must stay so
		default:
			r.inString = b == '"'
		}
	}
	return n, err
}
