package tabular

import (
	"cmp"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"
)

// A leaf is a column of a Parquet file.
type leaf struct {
	read func(parquet.Value) cell
	// lists has, for each list that the column is nested in, the definition level from which that list has an item.
	lists []int
	kind  parquet.Kind
}

// openParquet gives a column for each field. Those of a struct have dots in their names, and a list becomes JSON.
func (t *Table) openParquet() error {
	t.noun = "row"
	var leaves []leaf
	var file *parquet.File
	var index *rangeIndex
	err := guardParquet(func() (err error) {
		file, err = parquet.OpenFile(t.file, t.file.Size, parquet.SkipBloomFilters(true), parquet.SkipPageIndex(true),
			parquet.FileCompressionCodecs(checkedSnappy{&parquet.Snappy}))
		if err == nil {
			leaves = t.addLeaves(file.Root(), nil)
			index = t.readPandasMetadata(file)
		}
		return err
	})
	t.scan = func(visit visitor) error {
		var visitErr error
		err := guardParquet(func() error {
			return t.readParquet(file, leaves, func(line int, cells []cell) bool {
				if index != nil {
					cells = append(cells, integerCell(index.label(int64(line-1))))
				}
				visitErr = visit(line, cells)
				return visitErr == nil
			})
		})
		return cmp.Or(visitErr, err)
	}
	return err
}

// guardParquet also turns into an error the panic with which the library meets some damage.
func guardParquet(read func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
		if err != nil {
			err = fmt.Errorf("it cannot be read as Parquet: %w; export it again, or as CSV", err)
		}
	}()
	return read()
}

// checkedSnappy refuses a page that claims an impossible length, which the library would try to allocate.
type checkedSnappy struct{ compress.Codec }

func (c checkedSnappy) Decode(dst, src []byte) ([]byte, error) {
	const mostGrowth = 22 // three bytes can stand for 64
	if length, _ := binary.Uvarint(src); length > mostGrowth*uint64(len(src)) {
		return nil, fmt.Errorf("a page of %d bytes claims to hold %d", len(src), length)
	}
	return c.Codec.Decode(dst, src)
}

var listLevels = strings.NewReplacer(".list.element", "", ".list.item", "")

func (t *Table) addLeaves(group *parquet.Column, outerLists []int) (leaves []leaf) {
	for _, column := range group.Columns() {
		lists := outerLists
		if column.Repeated() {
			lists = append(slices.Clip(lists), column.MaxDefinitionLevel())
		}
		if !column.Leaf() {
			leaves = append(leaves, t.addLeaves(column, lists)...)
			continue
		}
		t.addColumns([]string{listLevels.Replace(strings.Join(column.Path(), "."))}, 1)
		leaves = append(leaves, t.leafFor(t.Columns[len(t.Columns)-1], column.Type(), lists))
	}
	return leaves
}

// leafFor leaves strings as they are, unless the user says that they are numbers or dates.
func (t *Table) leafFor(c *Column, of parquet.Type, lists []int) leaf {
	read, typ := cellReader(of, c.verbatim)
	c.textual = c.textual || typ != numberCell
	c.verbatim = c.verbatim || !c.numeric && (lists != nil || typ == stringCell && t.options.Dates == "")
	return leaf{read, lists, of.Kind()}
}

func (t *Table) readParquet(file *parquet.File, leaves []leaf, visit func(line int, cells []cell) bool) error {
	cells, batch, line := make([]cell, len(leaves), len(t.Columns)), make([]parquet.Row, 256), 0
	rows := parquet.NewReader(file)
	defer func() { _ = rows.Close() }() // it only releases buffers
	for {
		n, err := rows.ReadRows(batch)
		for _, row := range batch[:n] {
			found := 0
			row.Range(func(i int, values []parquet.Value) bool {
				cells[i], found = leaves[i].cell(values), found+1
				return true
			})
			if line++; found < len(leaves) {
				return fmt.Errorf("a column ends before row %d", line)
			}
			if !t.skips(line) && !visit(line, cells) {
				return nil
			}
		}
		switch {
		case errors.Is(err, io.EOF) && int64(line) != file.NumRows():
			return fmt.Errorf("it should have %d rows, and has %d", file.NumRows(), line)
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		}
	}
}

func (l *leaf) cell(values []parquet.Value) cell {
	switch {
	case l.lists != nil && values[0].DefinitionLevel() >= l.lists[0]-1:
		return cell{l.array(values), stringCell}
	case values[0].IsNull():
		return cell{}
	}
	return l.read(values[0])
}

// array nests a row's values. Each one's repetition level is the count of lists that it shares with the one before.
func (l *leaf) array(values []parquet.Value) string {
	var text []byte
	open := 0
	for i, value := range values {
		for ; open > value.RepetitionLevel(); open-- {
			text = append(text, ']')
		}
		if i > 0 {
			text = append(text, ',')
		}
		for ; open < len(l.lists) && value.DefinitionLevel() >= l.lists[open]; open++ {
			text = append(text, '[')
		}
		if open < len(l.lists) && value.DefinitionLevel() == l.lists[open]-1 {
			text = append(text, "[]"...)
		} else {
			text = append(text, l.item(value)...)
		}
	}
	return string(text) + strings.Repeat("]", open)
}

func (l *leaf) item(value parquet.Value) string {
	if value.IsNull() {
		return "null"
	}
	switch item := l.read(value); {
	case item == cell{}:
		return "null"
	case item.typ == numberCell, l.kind == parquet.Boolean:
		return strings.Replace(strings.TrimPrefix(item.text, "+"), "Inf", "9e999", 1) // as SQLite writes it in JSON
	default:
		quoted, _ := json.Marshal(item.text) // a string cannot fail
		return string(quoted)
	}
}
