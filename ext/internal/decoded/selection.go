package decoded

import (
	"cmp"
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
)

// A selection is the rows that a scan wants of each sequence, and perhaps more. The zero value is all.
type selection struct {
	times       interval       // of the first column of time
	listed      []sqlite.Value // if not nil, the only ones of those, in order
	tail        int            // if not 0, how many of the last steps
	rowids      interval
	none        bool
	mayEndEarly bool // whether a LIMIT may want only the first of those
	rows        int  // how many those are likely to be, or 0
}

func (s *selection) isAll() bool { return s.times.isAll() && s.tail == 0 && s.rowids.isAll() }

// list narrows a selection to some times, which it takes over.
func (s selection) list(times []sqlite.Value) selection {
	slices.SortFunc(times, compare)
	if times[0].Type != sqlite.Null {
		s.listed, s.times = times, s.times.and(closed(times[0], times[len(times)-1]))
	}
	return s
}

// comparable returns a value that a column compares with just as SQLite will with v, under any affinity. That holds
// where the column has no text that spells a number, or converts all such text itself.
func (s *Session) comparable(column *sourceColumn, v sqlite.Value) (_ sqlite.Value, ok bool, err error) {
	converted, err := s.Conn.Numeric(v)
	switch {
	case column.isNumeric():
		return converted.Clone(), true, err
	case v.IsNumber():
		return v, !column.isText() && !column.untyped, err
	}
	return v.Clone(), !converted.IsNumber(), err
}

var integerColumn = sourceColumn{declared: "INTEGER", collation: sqlite.Binary}

// column returns one of the source's, or what its rowid is like.
func (src *source) column(number int) *sourceColumn {
	if number == len(src.columns) {
		return &integerColumn
	}
	return &src.columns[number]
}

// choose turns the values of a plan's conditions into its selection, and into bounds on the columns of by.
func (c *cursor) choose(keys [][]sqlite.Value) (err error) {
	p := c.plan
	c.want, c.question.bounds = selection{mayEndEarly: p.mayEndEarly || p.merged, rows: p.rows}, nil
	if p.step == stepsByTime && !c.r.allWhole { // whole sequences have an index of their times
		if err := c.listTimes(keys[len(p.by)]); err != nil {
			return err
		}
	}
	for i, l := range p.limits {
		values := keys[len(keys)-len(p.limits)+i]
		if c.want.none = c.want.none || len(values) == 0; len(values) == 0 {
			continue
		}
		for i := 0; i < len(values) && l.on == onFromEnd && err == nil; i++ { // of a list, the largest number
			values[i], err = c.t.s.Conn.Numeric(values[i])
		}
		if err = cmp.Or(err, c.limit(l, slices.MaxFunc(values, compare))); err != nil {
			return err
		}
	}
	return nil
}

func (c *cursor) listTimes(values []sqlite.Value) error {
	times := make([]sqlite.Value, len(values))
	for i, v := range values {
		var ok bool
		var err error
		times[i], ok, err = c.t.s.comparable(c.t.src.column(c.t.timeColumns[0]), v)
		if !ok || err != nil || v.IsText() && c.plan.anyTimeCollation {
			return err
		}
	}
	if len(times) > 0 {
		c.want = c.want.list(times)
	}
	return nil
}

func (c *cursor) limit(l limit, v sqlite.Value) error {
	t, column := c.t, &integerColumn
	switch l.on {
	case onTime:
		column = t.src.column(t.timeColumns[0])
	case onKey:
		column = t.byColumn(l.place)
	}
	v, ok, err := t.s.comparable(column, v)
	if !ok || err != nil || v.Type == sqlite.Null {
		c.want.none = c.want.none || v.Type == sqlite.Null
		return err
	}
	switch b := (bound{v, l.strict}); {
	case l.on == onTime:
		c.want.times = c.want.times.narrowed(l.side, b)
	case l.on == onRowid:
		c.want.rowids = c.want.rowids.narrowed(l.side, b)
	case l.on == onKey:
		return c.limitKey(l, b)
	case v.IsNumber() && v.Float() < math.MaxInt32:
		c.want.tail = 1 + int(max(0, v.Float()))
	}
	return nil
}

// mayBeNumerals has all the texts that spell a number.
var mayBeNumerals = interval{{value: sqlite.TextValue("")}, {sqlite.TextValue(":"), true}}

// limitKey leaves out a bound that text in the column might pass by being taken for a number.
func (c *cursor) limitKey(l limit, b bound) error {
	r, q := c.r, &c.question
	if !r.byColumn(l.place).isNumeric() && l.side == upper && compare(b.value, mayBeNumerals[upper].value) < 0 {
		column := r.src.sql(r.byColumns[l.place])
		if found, err := r.hasRows(condition{}.within(column, mayBeNumerals), 0); found || err != nil {
			return err
		}
	}
	if q.bounds == nil {
		q.bounds = make([]interval, len(r.byColumns))
	}
	q.bounds[l.place][l.side] = b
	return nil
}
