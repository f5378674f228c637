package decoded

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sequence"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
)

// SQLite tells a virtual table the value that a column must equal, but not the affinity of the comparison, and for
// an IN not always its collation. So a lookup finds every row that could be equal, and SQLite judges each of them.

// A class is some values with the same fold.
type class []sqlite.Value

// fold gives the same for any two values that an affinity or a built-in collation could make equal.
func (s *Session) fold(v sqlite.Value) (sqlite.Value, error) {
	v, err := s.Conn.Numeric(v)
	switch {
	case v.IsNumber():
		return sqlite.RealValue(v.Float() + 0), err // without the sign of -0
	case v.IsText():
		return sqlite.TextValue(strings.ToUpper(strings.TrimRight(v.Text(), " "))), err
	}
	return v, err
}

// canonical gives one spelling of a sequence's key, whichever of its rows that was read from.
func (c *sourceColumn) canonical(v sqlite.Value) sqlite.Value {
	switch n, whole := v.Whole(); {
	case whole:
		return sqlite.IntValue(n)
	case v.IsText() && strings.EqualFold(c.collation, "RTRIM"):
		return sqlite.TextValue(strings.TrimRight(v.Text(), " "))
	case v.IsText() && strings.EqualFold(c.collation, "NOCASE"): // which knows only ASCII
		text := []byte(v.Text())
		for i, b := range text {
			if 'A' <= b && b <= 'Z' {
				text[i] += 'a' - 'A'
			}
		}
		return sqlite.TextValue(string(text))
	}
	return v
}

func isBuiltIn(collation string) bool {
	return strings.EqualFold(collation, sqlite.Binary) || strings.EqualFold(collation, "NOCASE") ||
		strings.EqualFold(collation, "RTRIM")
}

// appendValue appends bytes that tell a value from all others.
func appendValue(dst []byte, v sqlite.Value) []byte {
	dst = binary.LittleEndian.AppendUint64(append(dst, byte(v.Type)), uint64(v.Int())+uint64(len(v.Bytes())))
	return append(dst, v.Bytes()...)
}

// appendFold appends that of a value of by. A host's own collation may find any two equal.
func (t *table) appendFold(dst []byte, place int, v sqlite.Value) ([]byte, error) {
	if !isBuiltIn(t.byColumn(place).collation) {
		return dst, nil
	}
	v, err := t.s.fold(v)
	return appendValue(dst, v), err
}

func (t *table) byColumn(place int) *sourceColumn { return &t.src.columns[t.byColumns[place]] }

// appendClasses parts the values that a column is to equal, so that no row is found for two of them.
func (s *Session) appendClasses(classes []class, column *sourceColumn, values []sqlite.Value) ([]class, error) {
	for _, v := range values {
		var converted sqlite.Value
		var err error
		switch {
		case v.Type == sqlite.Real && column.isText(): // as text, it may lose digits
			err = s.Conn.Query("SELECT CAST(?1 AS TEXT)", func(row []sqlite.Value) error {
				converted = row[0].Clone()
				return nil
			}, v)
		case v.IsText() && column.untyped: // for checkTyped
			converted, err = s.Conn.Numeric(v)
		default:
			continue
		}
		if err != nil {
			return nil, err
		}
		if converted.Type != v.Type {
			values = append(values, converted)
		}
	}
	if len(values) == 1 {
		return append(classes, values), nil
	}
	places := map[string]int{}
	for _, v := range values {
		folded, err := s.fold(v)
		if err != nil {
			return nil, err
		}
		name := string(appendValue(nil, folded))
		if !isBuiltIn(column.collation) {
			name = ""
		}
		if _, known := places[name]; !known {
			places[name], classes = len(classes), append(classes, nil)
		}
		classes[places[name]] = append(classes[places[name]], v)
	}
	return classes, s.Meter.AddValues(len(values))
}

// checkTyped refuses the one comparison that a virtual table cannot make as its source does. An expression without
// affinity turns its number into text to compare it with a text column, and no declared type does only that.
func (t *table) checkTyped(q *question, found *sourceSequence) error {
	for i, l := range q.by {
		if column := t.byColumn(l.place); column.untyped && found.key[l.place].IsNumber() {
			if text := slices.IndexFunc(q.classes[i], sqlite.Value.IsText); text >= 0 {
				return fmt.Errorf("the column %q is an expression without a type, so its number %s cannot be compared with "+
					"the text %s; give it one in the view %q, as in CAST(... AS INTEGER)", column.name, found.key[l.place],
					sequence.Shown(q.classes[i][text]), t.src.name)
			}
		}
	}
	return nil
}
