package sqlfunc

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
)

// A selection is the sequences whose by columns may equal some keys.
type selection struct {
	by       []int
	keys     []sqlite.Value
	constant uint // a bit for each key that is known not to come from a column
	ordered  bool
}

// keptSequences serves a join, which returns to each sequence once for each of its rows.
type keptSequences struct {
	all     []*sourceSequence
	bytes   int
	byKey   map[string][]*sourceSequence
	byRowid map[int64]rowStep

	// Without an index each lookup reads the whole source. After a few such, all of it is kept, if it fits.
	latest     *sqlite.Scan
	unindexed  int
	tooLarge   bool
	everything []*sourceSequence
	loosely    map[string][]*sourceSequence // everything, by the loose keys of some columns
	looseBy    []int

	key    []byte
	oneRow *sqlite.Buffer
}

type rowStep struct {
	q    *sourceSequence
	step int
}

const mostUnindexedLookups = 2

func (k *keptSequences) forget() {
	for _, q := range k.all {
		q.buffer.Free()
	}
	if k.oneRow != nil {
		k.oneRow.Free()
	}
	*k = keptSequences{tooLarge: k.tooLarge || k.everything != nil}
}

func (r *sourceReader) isFull() bool { return int64(r.bytes) > r.s.space.MemoryLimit/2 }

// makeRoom starts over when memory runs short, unless all that is kept is one sequence.
func (r *sourceReader) makeRoom() {
	if r.isFull() && len(r.all) > 1 {
		r.forget()
	}
}

// findSequences returns a list if they are or are to be kept, and else a scan that reads them.
func (r *sourceReader) findSequences(sel selection, keep bool) ([]*sourceSequence, *sqlite.Scan, error) {
	r.key = r.key[:0]
	for i, v := range sel.keys {
		r.key = appendKey(binary.AppendUvarint(r.key, uint64(2*sel.by[i])+uint64(sel.constant>>i&1)), v)
	}
	if found, ok := r.byKey[string(r.key)]; ok && !sel.ordered {
		return found, nil, nil
	}
	if found, ok, err := r.findLoosely(sel); ok || err != nil {
		return found, nil, err
	}
	scan, err := r.start(r.columns, r.clauses(sel, keep), sel.keys...)
	if len(sel.by) > 0 {
		r.latest = scan
	}
	if !keep || err != nil {
		return nil, scan, err
	}
	key := string(r.key)
	found, fits, err := r.keepAll(scan)
	if err != nil || !fits {
		return nil, scan, cmp.Or(err, scan.Start(sel.keys...))
	}
	if r.byKey == nil {
		r.byKey = map[string][]*sourceSequence{}
	}
	r.byKey[key] = found
	r.bytes += 100 + len(key)
	return found, nil, nil
}

func appendKey(dst []byte, v sqlite.Value) []byte {
	dst = binary.LittleEndian.AppendUint64(append(dst, byte(v.Type)), uint64(v.Int())+uint64(len(v.Bytes())))
	return append(dst, v.Bytes()...)
}

// clauses returns the rest of the query for a selection.
func (r *sourceReader) clauses(sel selection, allAtOnce bool) (clauses string) {
	var conditions, groups []string
	for i, column := range sel.by {
		condition := "%[1]s IS ?%[2]d"
		// A numeric column on the other side of a join also equals text such as '007'. All such text sorts before a colon.
		if sel.keys[i].IsNumber() && sel.constant>>i&1 == 0 && !r.src.columns[column].hasNumericAffinity() {
			condition = "(%[1]s IS ?%[2]d OR %[1]s COLLATE BINARY BETWEEN '' AND ':' AND %[1]s = CAST(?%[2]d AS NUMERIC))"
		}
		conditions = append(conditions, fmt.Sprintf(condition, r.src.sql(column), i+1))
	}
	for _, column := range r.byColumns {
		group := r.src.sql(column)
		// A statement must not read the rows that it inserts. The plus has SQLite sort a copy of them all first.
		if r.writing && !allAtOnce && len(sel.by) < len(r.byColumns) {
			group = "+" + group
		}
		groups = append(groups, group)
	}
	if conditions != nil {
		clauses = "WHERE " + strings.Join(conditions, " AND ")
	}
	if groups != nil {
		clauses += " GROUP BY " + strings.Join(groups, ", ")
	}
	if sel.ordered && groups != nil {
		clauses += " ORDER BY " + strings.Join(groups, ", ")
	}
	return clauses
}

// keepAll reads a scan to its end, unless its sequences are several and do not fit in memory.
func (r *sourceReader) keepAll(scan *sqlite.Scan) (found []*sourceSequence, fits bool, err error) {
	for bytes := int64(0); len(found) < 2 || bytes <= r.s.space.MemoryLimit/4; {
		q := &sourceSequence{buffer: sqlite.NewBuffer()}
		if more, err := r.read(scan, q); !more || err != nil {
			q.buffer.Free()
			return found, true, err
		}
		q.kept = true
		r.all, found = append(r.all, q), append(found, q)
		r.bytes += q.bytes
		bytes += int64(q.bytes)
	}
	r.forget()
	r.tooLarge = true
	return nil, false, nil
}

// findLoosely reports false unless the source lacks an index for the selection, and is kept whole.
func (r *sourceReader) findLoosely(sel selection) (found []*sourceSequence, ok bool, err error) {
	if r.latest != nil && !r.latest.Indexed() {
		r.unindexed++
	}
	r.latest = nil
	custom := slices.ContainsFunc(sel.by, func(column int) bool {
		return !slices.Contains([]string{sqlite.Binary, "NOCASE", "RTRIM"}, strings.ToUpper(r.src.columns[column].collation))
	})
	if len(sel.by) == 0 || r.unindexed < mostUnindexedLookups || r.tooLarge || custom {
		return nil, false, nil
	}
	if r.everything == nil {
		scan, err := r.start(r.columns, r.clauses(selection{ordered: true}, true))
		if err == nil {
			r.everything, ok, err = r.keepAll(scan)
		}
		if !ok || err != nil {
			return nil, false, err
		}
	}
	if !slices.Equal(r.looseBy, sel.by) {
		r.loosely, r.looseBy = map[string][]*sourceSequence{}, sel.by
		for _, q := range r.everything {
			key, err := r.looseKey(sel.by, func(i int) sqlite.Value { return q.rows.At(0, r.places[sel.by[i]]) })
			if err != nil {
				return nil, false, err
			}
			r.loosely[key] = append(r.loosely[key], q)
		}
	}
	key, err := r.looseKey(sel.by, func(i int) sqlite.Value { return sel.keys[i] })
	return r.loosely[key], true, err
}

// looseKey is the same for all values that SQLite could find equal, whatever their affinities.
func (r *sourceReader) looseKey(by []int, value func(i int) sqlite.Value) (string, error) {
	var key []byte
	for i, column := range by {
		v, err := r.s.numeric(value(i))
		switch {
		case err != nil:
			return "", err
		case v.IsNumber():
			v = sqlite.RealValue(v.Float() + 0)
		case v.IsText() && strings.EqualFold(r.src.columns[column].collation, sqlite.Binary):
			v = sqlite.TextValue(v.Text())
		case v.IsText():
			v = sqlite.TextValue(strings.ToLower(strings.TrimRight(v.Text(), " ")))
		}
		key = appendKey(key, v)
	}
	return string(key), r.s.meter.AddValues(len(by))
}

// findTime returns the first step of a sorted sequence whose time may equal a value, or -1.
func (r *sourceReader) findTime(q *sourceSequence, wanted sqlite.Value) (step int, err error) {
	before := q.bytes
	defer func() { r.bytes += q.bytes - before }()
	if q.times.keys == nil {
		if err := r.s.hold(&q.decoding, 24*q.rows.Steps()); err != nil {
			return -1, err
		}
		keys := make([]sqlite.Value, q.rows.Steps())
		for t := range keys {
			keys[t], err = r.s.numeric(q.rows.At(q.rows.Row(t), r.times[0]))
			if err = cmp.Or(err, r.s.meter.AddValues(1)); err != nil {
				return -1, err
			}
		}
		q.times.keys = keys
	}
	return r.s.findKey(&q.decoding, &q.times, wanted)
}

// findRow returns the sequence and the step of a rowid, or step -1.
func (r *sourceReader) findRow(key sqlite.Value) (*sourceSequence, int, error) {
	key, err := r.s.numeric(key)
	id, whole := key.Whole()
	if err != nil || !whole {
		return nil, -1, err
	}
	if _, known := r.byRowid[id]; !known {
		if err := r.keepSequenceOf(id); err != nil {
			return nil, -1, err
		}
	}
	if found, known := r.byRowid[id]; known {
		return found.q, found.step, nil
	}
	return nil, -1, nil
}

func (r *sourceReader) keepSequenceOf(id int64) error {
	rowid := len(r.src.columns)
	columns := []string{r.src.sql(rowid)}
	for _, column := range r.byColumns {
		columns = append(columns, "+"+r.src.sql(column))
	}
	scan, err := r.start(columns, "WHERE "+columns[0]+" = ?1", sqlite.IntValue(id))
	if err != nil {
		return err
	}
	if r.oneRow == nil {
		r.oneRow = sqlite.NewBuffer()
	}
	if exists, err := scan.Next(r.oneRow, r.s.space.MemoryLimit); !exists || err != nil {
		return err
	}
	row, sel := r.oneRow.Rows(len(columns)), selection{by: r.byColumns, constant: math.MaxUint}
	for i := range r.byColumns {
		sel.keys = append(sel.keys, row.At(0, 1+i).Clone())
	}
	found, _, err := r.findSequences(sel, true)
	for i := 0; i < len(found) && err == nil; i++ {
		err = r.addRowids(found[i])
	}
	return err
}

func (r *sourceReader) addRowids(q *sourceSequence) error {
	if err := r.sort(q); err != nil || q.inRowids {
		return err
	}
	const entryBytes = 48
	r.bytes += entryBytes * q.rows.Steps()
	if err := r.s.hold(&q.decoding, entryBytes*q.rows.Steps()); err != nil {
		return err
	}
	if r.byRowid == nil {
		r.byRowid = make(map[int64]rowStep, q.rows.Steps())
	}
	q.inRowids = true
	for t := range q.rows.Steps() {
		r.byRowid[q.rows.At(q.rows.Row(t), r.places[len(r.src.columns)]).Int()] = rowStep{q, t}
		if err := r.s.meter.AddValues(1); err != nil {
			return err
		}
	}
	return nil
}
