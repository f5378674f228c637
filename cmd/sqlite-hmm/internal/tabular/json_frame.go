package tabular

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/tidwall/gjson"
)

// A frame is a whole table in one JSON object, as pandas writes it. It is held in memory.
type frame struct {
	names  []string
	labels []cell // of the rows; pandas calls them the index
	rows   [][]cell
}

// firstObject returns the text's first object, and whether nothing follows it.
func (t *Table) firstObject() (object gjson.Result, isAlone bool, err error) {
	text, err := t.text()
	if err != nil {
		return object, false, err
	}
	decoder := json.NewDecoder(&withoutNaN{Reader: text})
	var raw json.RawMessage
	if err := decoder.Decode(&raw); err != nil {
		return object, false, fmt.Errorf("the object is not valid JSON: %w; mend it", err)
	}
	_, err = decoder.Token()
	return gjson.ParseBytes(raw), errors.Is(err, io.EOF), nil
}

// openFrame reads an object in any of the orients of pandas, and one that is in none of them as a single row.
func (t *Table) openFrame(object gjson.Result) (err error) {
	t.noun = "row"
	var f frame
	keys, values := members(object)
	wrapped := slices.IndexFunc(values, func(value gjson.Result) bool {
		return value.IsArray() && value.Get("0").IsObject()
	})
	switch data := object.Get("data"); {
	case data.IsArray() && object.Get("schema").IsObject():
		err = f.addRecords(nil, data.Array())
	case data.IsArray() && object.Get("columns").IsArray():
		err = f.addSplit(object)
	case data.IsArray() && object.Get("name").Exists() && isScalar(object.Get("name")) && object.Get("index").IsArray():
		err = f.addSeries(object.Get("name").String(), itemCells(object.Get("index")), data)
	case !slices.ContainsFunc(values, isNested) &&
		(t.options.Orient == "index" || t.options.Orient == "" && areLabels(keys)):
		err = f.addSeries("", appendText(nil, keys...), object)
	case t.options.Orient == "" && wrapped >= 0:
		err = fmt.Errorf("it is one object, with what seem to be rows under the key %q; import that array alone, "+
			"or read the object as one row with --format jsonl", keys[wrapped])
	case t.options.Orient != "index" && slices.ContainsFunc(values, isScalar):
		err = f.addRecords(nil, []gjson.Result{object})
	default:
		err = f.addNested(keys, values, t.options.Orient)
	}
	if err != nil {
		return err
	}
	labelled := !countsFromZero(f.labels)
	if labelled {
		f.names = slices.Insert(f.names, 0, unusedName("index", f.names))
	}
	t.scan = func(visit visitor) error {
		var cells []cell
		for i, row := range f.rows {
			if cells = cells[:0]; labelled {
				cells = append(cells, f.labels[i])
			}
			if cells = append(cells, row...); !t.skips(i + 1) {
				if err := visit(i+1, cells); err != nil {
					return err
				}
			}
		}
		return nil
	}
	return t.nameColumns(appendText(nil, f.names...), len(f.names))
}

func isScalar(value gjson.Result) bool { return value.Type != gjson.JSON }

func isNested(value gjson.Result) bool { return !isScalar(value) }

// members returns those of an object, or those of an array under their positions.
func members(parent gjson.Result) (keys []string, values []gjson.Result) {
	parent.ForEach(func(key, value gjson.Result) bool {
		keys, values = append(keys, key.String()), append(values, value)
		return true
	})
	return keys, values
}

func countsFromZero(labels []cell) bool {
	for i, label := range labels {
		if label.text != strconv.Itoa(i) {
			return false
		}
	}
	return true
}

func (f *frame) addSplit(object gjson.Result) error {
	for _, name := range object.Get("columns").Array() {
		f.names = append(f.names, name.String())
	}
	f.labels = itemCells(object.Get("index"))
	for i, items := range object.Get("data").Array() {
		if f.rows = append(f.rows, itemCells(items)); len(f.rows[i]) != len(f.names) {
			return fmt.Errorf("row %d has %d values, but there are %d columns; mend it", i+1, len(f.rows[i]), len(f.names))
		}
	}
	return f.checkLabels()
}

// addSeries takes one column, whose values are the members of an object or an array.
func (f *frame) addSeries(name string, labels []cell, parent gjson.Result) error {
	f.names, f.labels = []string{cmp.Or(name, "value")}, labels
	_, values := members(parent)
	for _, value := range values {
		f.rows = append(f.rows, []cell{jsonCell(value)})
	}
	return f.checkLabels()
}

func (f *frame) checkLabels() error {
	if f.labels != nil && len(f.labels) != len(f.rows) {
		return fmt.Errorf("its index has %d labels, but there are %d rows; mend it", len(f.labels), len(f.rows))
	}
	return nil
}

// addNested needs no orient where the outer keys are words and the inner ones numbers or dates, as pandas mostly
// writes them. The reverse may be rows of columns, or that same default with a column for each year.
func (f *frame) addNested(outer []string, values []gjson.Result, orient string) (err error) {
	if len(values) > 0 && orient == "" {
		if inner, _ := members(values[0]); areLabels(outer) || !areLabels(inner) {
			return fmt.Errorf("the key %q may name a column or a row; say which with --orient columns or --orient index, "+
				"or read the object as one row with --format jsonl", outer[0])
		}
	}
	if orient == "index" {
		return f.addRecords(outer, values)
	}
	labels, columns, err := align(values)
	f.names, f.labels, f.rows = outer, appendText(nil, labels...), make([][]cell, len(labels))
	for i, column := range columns {
		if values[i].IsArray() && len(column) < len(labels) {
			return fmt.Errorf("the array %q has %d values, and another has %d; mend it, or read the object as one row "+
				"with --format jsonl", outer[i], len(column), len(labels))
		}
		for row, value := range padded(column, len(labels)) {
			f.rows[row] = append(f.rows[row], value)
		}
	}
	return err
}

func areLabels(keys []string) bool { return countData(appendText(nil, keys...)) == len(keys) }

func (f *frame) addRecords(labels []string, records []gjson.Result) (err error) {
	f.labels = appendText(nil, labels...)
	f.names, f.rows, err = align(records)
	return err
}

// align returns the keys of some objects in order of first appearance, and each object's cells in that order.
func align(objects []gjson.Result) (keys []string, aligned [][]cell, err error) {
	positions := map[string]int{}
	var lastSeen []int // for each key, the count of objects when it last came
	for n, object := range objects {
		if isScalar(object) {
			return nil, nil, fmt.Errorf("%.30s is no object, where a row or a column should be; mend it", object.Raw)
		}
		cells := make([]cell, 0, len(keys))
		object.ForEach(func(key, value gjson.Result) bool {
			name := key.String()
			i, known := positions[name]
			if !known {
				i, positions[name], keys, lastSeen = len(keys), len(keys), append(keys, name), append(lastSeen, 0)
			}
			if lastSeen[i] == n+1 {
				err = fmt.Errorf("an object has the key %q twice; mend it", name)
			}
			cells, lastSeen[i] = padded(cells, max(len(cells), i+1)), n+1
			cells[i] = jsonCell(value)
			return err == nil
		})
		aligned = append(aligned, cells)
	}
	return keys, aligned, err
}
