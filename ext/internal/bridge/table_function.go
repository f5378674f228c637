package bridge

import (
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
)

// A TableFunction is a table-valued function.
type TableFunction struct {
	Name      string
	Columns   []string // each a name and a type
	Hidden    int      // how many of the last columns SELECT * leaves out
	Arguments []string // each becomes a hidden column with _ before its name
	Required  int      // how many of the arguments
	Lookups   []int    // the columns by which Result can be found, best first
	// Select answers a query, with nil for no rows.
	Select func(*Query) (Result, error)
	// OnIdle, if not nil, is called when the last cursor closes.
	OnIdle func()

	cursors int
}

// A Query is one scan of a table. It is valid until Select returns.
type Query struct {
	Since uint64         // as for a [Call]
	Args  []sqlite.Value // NULL where not given
	Used  uint           // a bit for each column that the statement reads

	// If Lookup is not -1, only rows in which that column equals Key are wanted. SQLite checks them again.
	Lookup int
	Key    sqlite.Value
}

// Result is the answer to a query.
type Result interface {
	// Next fills in the used columns of the next row and returns its number, or false at the end.
	Next(row []sqlite.Value) (id int, ok bool, err error)
	// Argument returns an argument of the query.
	Argument(index int) sqlite.Value
	// FirstID returns the rowid of row number 0. SQLite takes rows with one rowid for the same row
	// when it joins the branches of an OR, so other arguments must give a distant one.
	FirstID() int64
}

// A plan's ID has a bit for each argument, then the column to look up by, and then a bit for each column.
const lookupShift, columnsShift, planBits = 4, 9, 31

// CreateTableFunction registers one.
func (c *Conn) CreateTableFunction(f TableFunction) error {
	if len(f.Arguments) > lookupShift || len(f.Columns) > planBits-columnsShift {
		return fmt.Errorf("%s has more arguments or columns than a plan has room for", f.Name)
	}
	connect := func(Definition) (Table, error) { return &f, nil }
	return c.CreateModule(Module{Name: f.Name, Connect: connect, isFunction: true})
}

// visible counts the columns before the arguments, which SQLite gives to the first hidden ones.
func (f *TableFunction) visible() int { return len(f.Columns) - f.Hidden }

// Declaration implements [Table].
func (f *TableFunction) Declaration() (columns []string, innocuous bool) {
	columns = slices.Clone(f.Columns[:f.visible()])
	for _, name := range f.Arguments {
		columns = append(columns, "_"+name+" HIDDEN")
	}
	for _, column := range f.Columns[f.visible():] {
		columns = append(columns, column+" HIDDEN")
	}
	return columns, true
}

// Plan implements [Table].
func (f *TableFunction) Plan(r *Request) Plan {
	find := func(all []Equality, column int) int {
		return slices.IndexFunc(all, func(e Equality) bool { return e.Column == column && !e.IS })
	}
	visible := uint64(1)<<f.visible() - 1
	used := (r.Used&visible | r.Used>>len(f.Arguments)&^visible) & (1<<len(f.Columns) - 1)
	plan := Plan{ID: int(used) << columnsShift, Cost: 10_000, Rows: 1000}
	add := func(i int, sure bool) {
		key := r.Equalities[i]
		key.List, key.Sure = false, sure
		plan.Keys = append(plan.Keys, key)
	}
	for argument := range f.Arguments {
		switch i := find(r.Equalities, f.visible()+argument); {
		case i >= 0:
			add(i, true)
			plan.ID |= 1 << argument
		case find(r.Later, f.visible()+argument) >= 0:
			return Plan{Refused: true}
		}
	}
	// SQLite tries the branches of an OR without the arguments, so their absence is reported only on running.
	if required := 1<<f.Required - 1; plan.ID&required != required {
		plan.Cost = 1e99
		return plan
	}
	for _, column := range f.Lookups {
		switch i := find(r.Equalities, column); {
		case i >= 0 && strings.EqualFold(r.Equalities[i].Collation, sqlite.Binary):
			add(i, false)
			plan.ID, plan.Cost, plan.Rows = plan.ID|(column+1)<<lookupShift, 100, 1
			return plan
		case i < 0 && find(r.Later, column) >= 0:
			// A join on text can use no index for our numbers, so only a real one should beat looking up here.
			plan.Cost, plan.Rows = 1e6, 1e6
		}
	}
	return plan
}

// Open implements [Table].
func (f *TableFunction) Open(since uint64) Cursor {
	f.cursors++
	row := make([]sqlite.Value, len(f.Columns))
	return &functionCursor{f: f, query: Query{Since: since}, row: row, source: NewBuffer()}
}

type functionCursor struct {
	f      *TableFunction
	query  Query
	result Result
	places []int

	// The latest batch.
	row    []sqlite.Value
	ids    []int
	source *Buffer
}

func (c *functionCursor) Close() {
	c.source.Free()
	if c.f.cursors--; c.f.cursors == 0 && c.f.OnIdle != nil {
		c.f.OnIdle()
	}
}

func (c *functionCursor) Filter(plan int, keys [][]sqlite.Value) (err error) {
	f, q := c.f, &c.query
	if used := uint(plan >> columnsShift); c.places == nil || used != q.Used {
		q.Used, c.places = used, nil
		for column := range f.Columns {
			if c.places = append(c.places, -1); used>>column&1 != 0 {
				c.places[column] = bits.OnesCount(used & (1<<column - 1))
			}
		}
		c.places = slices.Insert(c.places, f.visible(), slices.Repeat([]int{-1}, len(f.Arguments))...)
	}
	q.Args, c.result = q.Args[:0], nil
	for i, name := range f.Arguments {
		switch {
		case plan>>i&1 != 0:
			q.Args, keys = append(q.Args, keys[0][0]), keys[1:]
		case i < f.Required:
			return fmt.Errorf("the argument %s is missing; call it as %s(%s)", name, f.Name,
				strings.Join(f.Arguments[:f.Required], ", "))
		default:
			q.Args = append(q.Args, sqlite.NullValue)
		}
	}
	if q.Lookup = plan&(1<<columnsShift-1)>>lookupShift - 1; q.Lookup >= 0 {
		q.Key = keys[0][0]
	}
	c.result, err = f.Select(q)
	return err
}

// A batch is short, since a query may want only its first rows, and a row may hold a long path.
const batchRows, batchText = 128, 64 << 10

func (c *functionCursor) Next(b *Batch) error {
	b.Source, b.Width, b.Places, b.RowID = c.source, bits.OnesCount(c.query.Used), c.places, -1
	types, numbers, err := c.source.reset(batchRows * b.Width)
	ids, more, cell := c.ids[:0], c.result != nil, 0
	for more && err == nil && len(ids) < batchRows && c.source.text_size < batchText {
		var id int
		if id, more, err = c.result.Next(c.row); !more || err != nil {
			break
		}
		ids = append(ids, id)
		for used := c.query.Used; used != 0 && err == nil; used &= used - 1 {
			v := &c.row[bits.TrailingZeros(used)]
			if types[cell], numbers[cell] = uint8(v.Type), uint64(v.Int()); v.HasBytes() {
				numbers[cell], err = c.source.addBytes(v.Bytes())
			}
			cell++
		}
	}
	c.ids, b.Rows, b.Last = ids, b.Rows[:len(ids)], !more
	for row := range b.Rows {
		b.Rows[row] = int32(row)
	}
	return err
}

func (c *functionCursor) Compute(column int, values []sqlite.Value) ([]sqlite.Value, error) {
	switch argument := column - c.f.visible(); {
	case column == RowID:
		for i, id := range c.ids {
			values[i] = sqlite.IntValue(c.result.FirstID() + int64(id))
		}
		return values, nil
	case argument >= 0 && argument < len(c.f.Arguments):
		return append(values[:0], c.result.Argument(argument)), nil
	}
	return append(values[:0], sqlite.NullValue), nil
}
