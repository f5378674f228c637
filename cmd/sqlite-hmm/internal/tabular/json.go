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
	lastSeen []int // for each column, the count of objects when its key last came
	count    int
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
	object := gjson.Parse(text)
	switch {
	case !json.Valid([]byte(text)):
		return json.Unmarshal([]byte(text), new(any))
	case object.IsArray():
		return o.readArray(object)
	case !object.IsObject():
		return fmt.Errorf("it is %.30s", strings.TrimSpace(text))
	}
	clear(o.cells)
	o.count++
	object.ForEach(func(key, value gjson.Result) bool {
		i := o.columnFor(key.Str, object)
		if o.lastSeen[i] == o.count {
			err = fmt.Errorf("it has the key %q twice, or beside another spelling that earlier rows have in its place",
				key.Str)
		}
		o.lastSeen[i] = o.count
		o.cells[i] = jsonCell(value)
		return err == nil
	})
	return err
}

// readArray takes a row without keys, whose columns the user must name.
func (o *objects) readArray(array gjson.Result) error {
	items := itemCells(array)
	if len(items) != len(o.options.Columns) {
		return fmt.Errorf("it is an array of %d values, for which --columns must give as many names", len(items))
	}
	clear(o.cells)
	for i, name := range o.options.Columns {
		column := o.columnFor(name, array)
		o.cells[column] = items[i]
	}
	return nil
}

// columnFor takes keys that differ only in case for one column, unless the object that brings the second has both.
func (o *objects) columnFor(key string, object gjson.Result) int {
	if i, known := o.columnOf[key]; known {
		return i
	}
	name := appendText(nil, strings.TrimSpace(key))
	_ = o.normalize(0, name) // the whole object is valid UTF-8
	column := o.column(name[0].text)
	if column >= 0 && o.hasKeyFor(column, object) {
		name[0].text, column = unusedName(name[0].text, o.Names()), -1
		o.note("the name %q is repeated, so column %d is %q", key, len(o.Columns)+1, name[0].text)
	}
	if column < 0 {
		column = len(o.Columns)
		o.addColumn(name[0].text)
		o.cells, o.lastSeen = append(o.cells, cell{}), append(o.lastSeen, 0)
	}
	o.columnOf[key] = column
	return column
}

func (o *objects) hasKeyFor(column int, object gjson.Result) (found bool) {
	object.ForEach(func(key, _ gjson.Result) bool {
		own, known := o.columnOf[key.Str]
		found = known && own == column
		return !found
	})
	return found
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
