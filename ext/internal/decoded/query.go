package decoded

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/bridge"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sequence"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
)

// A question asks for the sequences whose columns of by may equal a value of a class each.
type question struct {
	by        []lookup
	classes   []class
	bounds    []interval // by the places of by; nil if none has bounds
	ordered   bool
	mostBytes int64 // if not 0, a sequence of more bytes ends the answer with a longSequence error
}

// A condition is a WHERE clause on the source, for which s stands.
type condition struct {
	sql  string
	args []sqlite.Value
}

// and returns the condition with one more term, which has a ? for each argument.
func (c condition) and(term string, args ...sqlite.Value) condition {
	return c.joined(" AND ", term, args)
}

// or is like and.
func (c condition) or(term string, args ...sqlite.Value) condition {
	return c.joined(" OR ", term, args)
}

func (c condition) joined(operator, term string, args []sqlite.Value) condition {
	if c.sql == "" {
		operator = ""
	}
	return condition{c.sql + operator + term, slices.Concat(c.args, args)}
}

// andIn adds that a column equals one of some values, as the source itself compares them.
func (c condition) andIn(column string, values []sqlite.Value) condition {
	if values[0].Type == sqlite.Null {
		return c.and(column + " IS NULL")
	}
	return c.and(column+" IN (?"+strings.Repeat(", ?", len(values)-1)+")", values...)
}

func (c condition) clause() string {
	if c.sql == "" {
		return ""
	}
	return " WHERE " + c.sql
}

func (t *table) from(c condition) string { return "FROM " + t.src.table + " s" + c.clause() }

// indexedLookups returns the numbers of those that an index of the source serves, in the index's order.
func (t *table) indexedLookups(by []lookup) (indexed []int, err error) {
	var name []byte
	for _, l := range by {
		name = append(name, byte(l.place))
	}
	if indexed, known := t.indexed[string(name)]; known {
		return indexed, nil
	}
	var where condition
	for i, served := 0, 0; i < len(by); i++ {
		if slices.Contains(indexed, i) {
			continue
		}
		further := where.and(t.src.sql(t.byColumns[by[i].place]) + " = ?")
		count, err := t.s.Conn.IndexedEqualities("SELECT * " + t.from(further))
		if err != nil {
			return nil, err
		}
		if count > served {
			where, served, indexed, i = further, count, append(indexed, i), -1
		}
	}
	t.indexed[string(name)] = indexed
	return indexed, nil
}

// where returns a condition that holds for whole sequences, among them all that a question wants.
func (r *reader) where(q *question) (where condition, err error) {
	indexed, err := r.indexedLookups(q.by)
	if err != nil {
		return where, err
	}
	for place, in := range q.bounds {
		where = where.within(r.src.sql(r.byColumns[place]), in)
	}
	// Under a host's own collation, nothing is known of where the spellings of a number sort, or what they equal.
	unknown := func(i int) bool {
		return r.mayBeSpelled(q.by[i], q.classes[i][0]) && !isBuiltIn(r.byColumn(q.by[i].place).collation)
	}
	for _, i := range indexed {
		if unknown(i) {
			continue
		}
		values, err := r.spellings(where, q.by[i], q.classes[i])
		if err != nil {
			return where, err
		}
		where = where.andIn(r.src.sql(r.byColumns[q.by[i].place]), values)
	}
	for i, l := range q.by {
		if slices.Contains(indexed, i) || unknown(i) {
			continue
		}
		column := r.src.sql(r.byColumns[l.place])
		either := condition{}.andIn(column, q.classes[i])
		for _, v := range q.classes[i] {
			switch {
			case r.mayBeSpelled(l, v):
				either = either.or(column+" = CAST(? AS NUMERIC)", v)
			case !r.mayBeRespelled(l, v):
			case strings.EqualFold(r.byColumn(l.place).collation, sqlite.Binary):
				// Without the plus, SQLite makes an IN of these for an index, and forgets their collations.
				either = either.or("+"+column+" = ? COLLATE NOCASE", v).or("+"+column+" = ? COLLATE RTRIM", v)
			default: // either of those would take only some rows of a sequence
				either = either.or("rtrim("+column+") = rtrim(?) COLLATE NOCASE AND typeof("+column+") = 'text'", v)
			}
		}
		where = where.and("("+either.sql+")", either.args...)
	}
	return where, nil
}

type scanText struct{ columns, keys, rest string }

// start runs "SELECT columns, keys rest" on a statement that the reader keeps.
func (r *reader) start(columns, keys []string, rest string, args []sqlite.Value) (scan *bridge.Scan, err error) {
	text := scanText{strings.Join(columns, ", "), strings.Join(keys, ", "), rest}
	if scan = r.scans[text]; scan == nil {
		if scan, err = r.s.Conn.NewScan(columns, keys, rest); err != nil {
			return nil, err
		}
		r.scans[text] = scan
	}
	return scan, scan.Start(args...)
}

func (r *reader) step(scan *bridge.Scan, into *bridge.Buffer, limit int64) (bool, error) {
	r.reading = true
	defer func() { r.reading = false }()
	return scan.Next(into, limit)
}

// selectRow returns some keys of the next row of a scan without columns, or nil.
func (r *reader) selectRow(scan *bridge.Scan, keys int) ([]sqlite.Value, error) {
	if r.scratch == nil {
		r.scratch = bridge.NewBuffer()
	}
	if found, err := r.step(scan, r.scratch, r.s.Space.MemoryLimit); !found || err != nil {
		return nil, err
	}
	return keysOf(scan, keys)
}

func keysOf(scan *bridge.Scan, count int) (keys []sqlite.Value, err error) {
	keys = make([]sqlite.Value, count)
	for i := 0; i < count && err == nil; i++ {
		keys[i], err = scan.Key(i)
	}
	return keys, err
}

// bySQL returns the columns of by, each after a prefix.
func (t *table) bySQL(prefix string) (columns []string) {
	for _, column := range t.byColumns {
		columns = append(columns, prefix+t.src.sql(column))
	}
	return columns
}

// A stream reads the answer to a question from the source, a sequence at a time.
type stream struct {
	r       *reader
	scan    *bridge.Scan
	where   condition
	ordered bool
	by      []lookup
	folds   string // those that the sequences must have in the columns of by
	again   bool   // whether the rows are read again for want of room
	begun   bool
	limit   int64         // of a sequence's bytes
	long    *longSequence // once it has met one
}

// A longSequence ends a capped stream. That sequence and all later ones are still to be read.
type longSequence struct{ key []sqlite.Value }

func (*longSequence) Error() string { return "a sequence is too long to read at once" }

// stopAt returns the error for the sequence whose first rows are in q.
func (st *stream) stopAt(q *sourceSequence) (err error) {
	r := st.r
	st.long = &longSequence{key: []sqlite.Value{}}
	if r.src.rowid != "" {
		st.long.key, _, err = r.locate(q.rows.At(0, r.places[len(r.src.columns)]))
		return cmp.Or(err, error(st.long))
	}
	for _, column := range r.byColumns {
		st.long.key = append(st.long.key, q.rows.At(0, r.places[column]).Clone())
	}
	return st.long
}

func (r *reader) newStream(q *question) (st *stream, err error) {
	st = &stream{r: r, ordered: q.ordered || q.mostBytes > 0, by: q.by, limit: cmp.Or(q.mostBytes, r.s.Space.MemoryLimit)}
	if st.where, err = r.where(q); err != nil {
		return nil, err
	}
	if st.folds, err = r.folds(q.by, func(i int) sqlite.Value { return q.classes[i][0] }); err != nil {
		return nil, err
	}
	return st, st.start()
}

func (t *table) folds(by []lookup, value func(i int) sqlite.Value) (_ string, err error) {
	var folds []byte
	for i := 0; i < len(by) && err == nil; i++ {
		folds, err = t.appendFold(append(folds, byte(by[i].place)), by[i].place, value(i))
	}
	return string(folds), err
}

func (t *table) foldsOf(q *sourceSequence, by []lookup) (string, error) {
	return t.folds(by, func(i int) sqlite.Value { return q.key[by[i].place] })
}

func (st *stream) start() (err error) {
	r, prefix, rest := st.r, "", st.r.from(st.where)
	// A plus hides the columns from any index, so that SQLite sorts a copy of all the rows before it groups them.
	if r == r.snapshot || st.ordered && r.heldBack[rest] {
		prefix = "+"
	}
	if groups := strings.Join(r.bySQL(prefix), ", "); groups != "" && st.ordered {
		rest += " GROUP BY " + groups + " ORDER BY " + groups
	} else if groups != "" {
		rest += " GROUP BY " + groups
	}
	st.scan, err = r.start(r.columns, r.bySQL(""), rest, st.where.args)
	return err
}

// next replaces q with the next sequence. It reads its key if that is asked for, or needed.
func (st *stream) next(q *sourceSequence, withKey bool) (found bool, err error) {
	r := st.r
	for st.long == nil {
		found, err = r.step(st.scan, q.buffer, st.limit)
		if errors.Is(err, bridge.ErrGroupsHeldBack) && !st.begun {
			st.begun, r.heldBack[r.from(st.where)] = true, true
			if err = st.start(); err == nil {
				continue
			}
		}
		st.begun = true
		*q = sourceSequence{buffer: q.buffer, rows: sequence.Rows{Rows: q.buffer.Rows(len(r.columns))}}
		if size := int64(q.buffer.Size()); size > st.limit && st.limit < r.s.Space.MemoryLimit {
			return false, st.stopAt(q)
		}
		if tooLarge := r.s.Reserve(&q.bytes, sequenceBytes+q.buffer.Size()); tooLarge != nil {
			return false, tooLarge
		}
		if !found {
			return false, err
		}
		if err := r.countRead(q, st.again); err != nil || !withKey && st.by == nil {
			return err == nil, err
		}
		if q.key, err = keysOf(st.scan, len(r.byColumns)); err != nil {
			return false, err
		}
		if folds, err := r.foldsOf(q, st.by); folds == st.folds || err != nil {
			return err == nil, err
		}
	}
	return false, st.long
}
