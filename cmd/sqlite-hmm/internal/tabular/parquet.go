package tabular

import (
	"cmp"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/big"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"
)

// A leaf is a column of a Parquet file.
type leaf struct {
	spell  func(parquet.Value) string
	isText bool
	isList bool
}

// openParquet gives a column for each field. Those of a struct have dots in their names, and a list becomes JSON.
func (t *Table) openParquet() error {
	t.noun, t.options.Decimal = "row", "."
	var leaves []leaf
	var file *parquet.File
	err := guardParquet(func() (err error) {
		if file, err = parquet.OpenFile(t.file, t.file.Size, parquet.SkipBloomFilters(true)); err == nil {
			leaves, err = t.addLeaves(file.Schema())
		}
		return err
	})
	t.scan = func(visit visitor) error {
		var visitErr error
		err := guardParquet(func() error {
			return t.readParquet(file, leaves, func(line int, cells []string) bool {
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

func (t *Table) addLeaves(schema *parquet.Schema) (leaves []leaf, err error) {
	for _, path := range schema.Columns() {
		column, _ := schema.Lookup(path...)
		name := strings.NewReplacer(".list.element", "", ".list.item", "").Replace(strings.Join(path, "."))
		l := leafOf(column.Node.Type())
		l.isList = column.MaxRepetitionLevel > 0
		if l.spell == nil || column.MaxRepetitionLevel > 1 {
			return nil, fmt.Errorf("column %q holds half-precision numbers or lists of lists", name)
		}
		if err := t.addColumns([]string{name}, 1); err != nil {
			return nil, err
		}
		c, kind := t.Columns[len(leaves)], column.Node.Type().Kind()
		c.strings = l.isText || l.isList
		c.numeric = c.numeric || !c.strings && kind >= parquet.Float
		leaves = append(leaves, l)
	}
	return leaves, nil
}

func (t *Table) readParquet(file *parquet.File, leaves []leaf, visit func(line int, cells []string) bool) error {
	cells, batch, line := make([]string, len(leaves)), make([]parquet.Row, 256), 0
	rows := parquet.NewReader(file)
	defer func() { _ = rows.Close() }() // it only releases buffers
	for {
		n, err := rows.ReadRows(batch)
		for _, row := range batch[:n] {
			row.Range(func(i int, values []parquet.Value) bool {
				cells[i] = leaves[i].cell(values)
				return true
			})
			if line++; !t.skips(line) && !visit(line, cells) {
				return nil
			}
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}

func (l *leaf) cell(values []parquet.Value) string {
	switch {
	case len(values) == 1 && values[0].IsNull():
		return ""
	case !l.isList:
		return l.spell(values[0])
	}
	items := make([]string, len(values))
	for i, value := range values {
		switch {
		case value.IsNull():
			items[i] = "null"
		case l.isText:
			quoted, _ := json.Marshal(l.spell(value)) // a string cannot fail
			items[i] = string(quoted)
		default:
			items[i] = strings.Replace(l.spell(value), "NaN", "null", 1)
		}
	}
	return "[" + strings.Join(items, ",") + "]"
}

// leafOf goes by a column's logical type, which says what its numbers and bytes stand for.
func leafOf(of parquet.Type) leaf {
	var logical format.LogicalTypeValue
	if of.LogicalType() != nil {
		logical = of.LogicalType().Value
	}
	text := func(spell func(parquet.Value) string) leaf { return leaf{spell: spell, isText: true} }
	switch logical := logical.(type) {
	case *format.DateType:
		return text(func(v parquet.Value) string { return time.Unix(v.Int64()*24*60*60, 0).UTC().Format(time.DateOnly) })
	case *format.TimestampType:
		if logical.IsAdjustedToUTC {
			return text(spellTime(logical.Unit, isoMoment+"Z"))
		}
		return text(spellTime(logical.Unit, isoMoment))
	case *format.TimeType:
		return text(spellTime(logical.Unit, "15:04:05.999999999"))
	case *format.DecimalType:
		return leaf{spell: func(v parquet.Value) string { return spellDecimal(v, int(logical.Scale)) }}
	case *format.UUIDType:
		return text(func(v parquet.Value) string { return hex.EncodeToString(v.ByteArray()) })
	case *format.Float16Type:
		return leaf{}
	case *format.IntType:
		if !logical.IsSigned && of.Kind() == parquet.Int32 {
			return leaf{spell: func(v parquet.Value) string { return strconv.FormatUint(uint64(v.Uint32()), 10) }}
		} else if !logical.IsSigned {
			return leaf{spell: func(v parquet.Value) string { return strconv.FormatUint(v.Uint64(), 10) }}
		}
	}
	kind := of.Kind()
	return leaf{spell: spellPlain, isText: kind == parquet.Int96 || kind >= parquet.ByteArray}
}

const isoMoment = "2006-01-02 15:04:05.999999999"

func spellPlain(v parquet.Value) string {
	switch v.Kind() {
	case parquet.Boolean:
		return strconv.FormatBool(v.Boolean())
	case parquet.Int32:
		return strconv.Itoa(int(v.Int32()))
	case parquet.Int64:
		return strconv.FormatInt(v.Int64(), 10)
	case parquet.Float:
		return strconv.FormatFloat(float64(v.Float()), 'g', -1, 32)
	case parquet.Double:
		return strconv.FormatFloat(v.Double(), 'g', -1, 64)
	case parquet.Int96: // Spark's timestamps: nanoseconds and a Julian day
		const julian1970 = 2_440_588
		words := v.Int96()
		return time.Unix((int64(words[2])-julian1970)*24*60*60, words.Int64()).UTC().Format(isoMoment)
	}
	if !utf8.Valid(v.ByteArray()) {
		return hex.EncodeToString(v.ByteArray())
	}
	return string(v.ByteArray())
}

func spellTime(unit format.TimeUnit, layout string) func(parquet.Value) string {
	perSecond := int64(1e9)
	switch unit.Value.(type) {
	case *format.MilliSeconds:
		perSecond = 1e3
	case *format.MicroSeconds:
		perSecond = 1e6
	}
	return func(v parquet.Value) string {
		return time.Unix(v.Int64()/perSecond, v.Int64()%perSecond*(1e9/perSecond)).UTC().Format(layout)
	}
}

func spellDecimal(v parquet.Value, scale int) string {
	unscaled := big.NewInt(v.Int64())
	if v.Kind() >= parquet.ByteArray { // in two's complement
		digits := v.ByteArray()
		if unscaled.SetBytes(digits); len(digits) > 0 && digits[0] >= 0x80 {
			unscaled.Sub(unscaled, new(big.Int).Lsh(big.NewInt(1), uint(8*len(digits))))
		}
	}
	if scale == 0 {
		return unscaled.String()
	}
	return fmt.Sprintf("%se%d", unscaled, -scale)
}
