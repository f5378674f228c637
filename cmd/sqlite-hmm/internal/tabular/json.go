package tabular

import (
	"bytes"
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
	cells    []cell
	lastKeys []lastKey // of each column
	count    int
}

type lastKey struct {
	key      string
	count    int  // of objects when it came
	numbered bool // whether the column's name is not the key's own
}

// openJSON reads rows that stand in an array or one to a line, or else a whole table in one object.
func (t *Table) openJSON(start []byte, inLines bool) error {
	isArray := start[0] == '['
	if start[0] == '{' && !inLines {
		switch object, isAlone, err := t.firstObject(); {
		case isAlone:
			return t.openFrame(object)
		case err != nil && bytes.HasPrefix(start, []byte("{\n")): // it is not meant as an object on each line
			return err
		}
	}
	o := &objects{Table: t, columnOf: map[string]int{}}
	if isArray {
		t.noun = "item"
	}
	t.scanText(func(text io.Reader, visit visitor) error {
		take := func(number int, object string) error {
			if err := t.normalize(number, []cell{{text: object}}); err != nil {
				return err
			}
			if err := o.read(object); errors.Is(err, errOneColumn) {
				return fmt.Errorf("%s %d: %w", t.noun, number, err)
			} else if err != nil {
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
	return nil
}

func jsonCell(value gjson.Result) cell {
	switch {
	case value.Type == gjson.Null, value.Type == gjson.String && value.Str == "":
		return cell{}
	case value.Type == gjson.String:
		return cell{value.Str, stringCell}
	case value.Type == gjson.Number:
		return cell{value.Raw, numberCell}
	}
	return cell{text: value.Raw}
}

func itemCells(array gjson.Result) (cells []cell) {
	for _, item := range array.Array() {
		cells = append(cells, jsonCell(item))
	}
	return cells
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
	clear(o.cells)
	o.count++
	object := gjson.Parse(text)
	switch {
	case !json.Valid([]byte(text)):
		return json.Unmarshal([]byte(text), new(any))
	case object.IsArray():
		return o.readArray(object)
	case !object.IsObject():
		return fmt.Errorf("it is %.30s", strings.TrimSpace(text))
	}
	object.ForEach(func(key, value gjson.Result) bool {
		err = o.put(key.Str, jsonCell(value), object)
		return err == nil
	})
	return err
}

// readArray takes a row without keys, whose columns the user must name.
func (o *objects) readArray(array gjson.Result) (err error) {
	items := itemCells(array)
	if len(items) != len(o.options.Columns) {
		return fmt.Errorf("it is an array of %d values, for which --columns must give as many names", len(items))
	}
	for i := 0; i < len(items) && err == nil; i++ {
		err = o.put(o.options.Columns[i], items[i], gjson.Result{})
	}
	return err
}

func (o *objects) put(key string, value cell, object gjson.Result) (err error) {
	i, known := o.columnOf[key]
	if !known {
		if i, err = o.columnFor(key, object); err != nil {
			return err
		}
		o.columnOf[key] = i
	}
	switch last := o.lastKeys[i]; {
	case last.count == o.count && last.key == key:
		return fmt.Errorf("it has the key %q twice", key)
	case last.count == o.count:
		return clash(last.key, key)
	}
	o.cells[i], o.lastKeys[i].key, o.lastKeys[i].count = value, key, o.count
	return nil
}

// columnFor takes keys that differ only in case for one column, unless an object has both. They are then numbered by
// their spelling, since their order may differ among files.
func (o *objects) columnFor(key string, object gjson.Result) (int, error) {
	name, number := appendText(nil, strings.TrimSpace(key)), 1
	_ = o.normalize(0, name) // the whole object is valid UTF-8
	object.ForEach(func(other, _ gjson.Result) bool {
		if other.Str > key && strings.EqualFold(other.Str, key) {
			number++
		}
		return true
	})
	if number > 1 {
		name[0].text += fmt.Sprint("_", number)
		o.note("the key %q differs from another only in case, so its column is %q", key, name[0].text)
	}
	i := o.column(name[0].text)
	if i < 0 {
		o.addColumn(name[0].text)
		o.cells, o.lastKeys = append(o.cells, cell{}), append(o.lastKeys, lastKey{numbered: number > 1})
		return len(o.Columns) - 1, nil
	}
	if number > 1 || o.lastKeys[i].numbered {
		return 0, clash(o.lastKeys[i].key, key)
	}
	return i, nil
}

var errOneColumn = errors.New("would be one column; rename one of them")

func clash(key, other string) error {
	return fmt.Errorf("the names %q and %q %w", key, other, errOneColumn)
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
