package decoded

import (
	"slices"
	"strings"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
)

// probe returns the value that a short query on the source gives, if any, after an offset. SQLite ends no read
// transaction while the user's statement is running, so all the probes and windows see one version of the database.
func (r *reader) probe(sql string, where condition, offset int) (v sqlite.Value, found bool, err error) {
	r.reading, v = true, sqlite.NullValue
	defer func() { r.reading = false }()
	r.probeArgs = append(append(r.probeArgs[:0], where.args...), sqlite.IntValue(int64(offset)))
	err = r.s.Conn.Query(sql, func(row []sqlite.Value) error {
		v, found = row[0].Clone(), true
		return nil
	}, r.probeArgs...)
	return v, found, err
}

// seek returns a column's value in the first row toward one side, after skipping some.
func (r *reader) seek(column string, where condition, toward side, skip int) (_ sqlite.Value, found bool, err error) {
	return r.probe(r.seekSQL(column, where, toward), where, skip)
}

func (t *table) seekSQL(column string, where condition, toward side) string {
	return "SELECT " + column + " " + t.from(where) + [...]string{" ORDER BY 1 DESC", " ORDER BY 1"}[toward] +
		" LIMIT 1 OFFSET ?"
}

// hasRows reports whether a condition holds in more than so many.
func (r *reader) hasRows(where condition, moreThan int) (bool, error) {
	_, found, err := r.probe("SELECT 1 "+r.from(where)+" LIMIT 1 OFFSET ?", where, moreThan)
	return found, err
}

// countRows counts no further than a limit.
func (r *reader) countRows(where condition, most int) (int, error) {
	count, _, err := r.probe("SELECT count(*) FROM (SELECT 1 "+r.from(where)+" LIMIT ?)", where, most)
	return int(count.Float()), err
}

// isLargerThan reports whether the source may have more than so many rows.
func (r *reader) isLargerThan(rows int) (bool, error) {
	if r.src.rowid != "" {
		spread, err := r.rowidSpread(interval{})
		return spread >= float64(rows), err
	}
	return r.hasRows(condition{}, rows)
}

// rowidSpread returns the difference between the first and the last rowid in an interval.
func (r *reader) rowidSpread(in interval) (float64, error) {
	where := condition{}.within(r.rowidSQL(), in)
	first, found, err := r.seek(r.rowidSQL(), where, upper, 0)
	if !found {
		return 0, err
	}
	last, _, err := r.seek(r.rowidSQL(), where, lower, 0)
	return last.Float() - first.Float(), err
}

func (t *table) rowidSQL() string { return t.src.sql(len(t.src.columns)) }

func (t *table) timeSQL() string { return t.src.sql(t.timeColumns[0]) }

// An ordering is how an index of the source lists the rows. It decides nothing but speed.
type ordering struct {
	places []int // of the columns of by, as it has them
	byTime bool  // whether it finds a sequence's rows by their time
	byKey  bool  // whether it also lists the sequences as ORDER BY would
}

func (t *table) ordering() (*ordering, error) {
	if t.knownOrder == nil {
		found, err := t.findOrdering()
		if err != nil {
			return nil, err
		}
		t.knownOrder = found
	}
	return t.knownOrder, nil
}

// findOrdering only compiles queries, so it may be called while SQLite plans one.
func (t *table) findOrdering() (o *ordering, err error) {
	o = &ordering{}
	if !t.mayWalk() {
		return o, nil
	}
	var all []lookup
	var where condition
	for place, column := range t.bySQL("") {
		all, o.places, where = append(all, lookup{place: place}), append(o.places, place), where.and(column+" IS ?")
	}
	if len(all) > 1 {
		places, err := t.indexedLookups(all)
		if err != nil {
			return o, err
		}
		if len(places) == len(all) {
			o.places = places
		}
	}
	time := t.timeSQL()
	loop, err := t.s.Conn.OuterLoop(t.seekSQL(time, where.and(time+" > ?"), upper))
	o.byTime = strings.Count(loop, "=?") >= len(all) && strings.Contains(loop, ">?")
	if o.byKey = o.byTime && slices.IsSorted(o.places); o.byKey && len(all) > 0 {
		loop, err = t.s.Conn.OuterLoop("SELECT 1 " + t.from(condition{}) + " ORDER BY " + strings.Join(t.bySQL(""), ", "))
		o.byKey = loop != ""
	}
	return o, err
}

// mayWalk reports whether keys and times compare in ways that this package can follow.
func (t *table) mayWalk() bool {
	return t.src.utf8 && !t.src.virtual && strings.EqualFold(t.src.column(t.timeColumns[0]).collation, sqlite.Binary) &&
		!slices.ContainsFunc(t.byColumns, func(column int) bool {
			return t.src.columns[column].untyped || !isBuiltIn(t.src.columns[column].collation)
		})
}
