package decoded

import (
	"strings"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
)

// A walkerList gives a walker for each sequence of a question, and then nil.
type walkerList func() (*walker, error)

// walkers lists those that have wanted rows, and perhaps others. With a key, it begins at that sequence.
func (r *reader) walkers(q *question, want selection, cost *tab, from []sqlite.Value) (walkerList, error) {
	if few, err := r.areFew(want.rowids); err != nil {
		return nil, err
	} else if few && from == nil {
		return r.walkersOfRowids(q, want, cost)
	}
	keys := r.newKeyWalk(q)
	keys.from = from
	return func() (*walker, error) {
		key, err := keys.next()
		if key == nil {
			return nil, err
		}
		return r.newWalker(keys.condition(), want, cost), nil
	}, nil
}

// areFew reports whether it is quicker to sort the rows of some rowids than to go through all.
// The times of those rows are kept, so they must also fit in memory.
func (r *reader) areFew(rowids interval) (bool, error) {
	const alwaysFew, smallShare = 1024, 0.25
	if rowids.isAll() {
		return false, nil
	}
	spread, err := r.rowidSpread(rowids)
	if spread <= alwaysFew || err != nil {
		return true, err
	}
	all, err := r.rowidSpread(interval{})
	return spread <= min(smallShare*all, float64(r.cacheableRows())), err
}

// walkersOfRowids looks up the sequence and the time of each wanted rowid.
func (r *reader) walkersOfRowids(q *question, want selection, cost *tab) (walkerList, error) {
	where, err := r.where(q)
	if err != nil {
		return nil, err
	}
	where = where.within(r.rowidSQL(), want.rowids)
	rest := "FROM " + r.src.table + " s NOT INDEXED" + where.clause()
	if groups := strings.Join(r.bySQL("+"), ", "); groups != "" {
		rest += " GROUP BY " + groups + " ORDER BY " + groups
	}
	scan, err := r.start([]string{r.timeSQL()}, r.bySQL(""), rest, where.args)
	return func() (*walker, error) {
		for {
			key, err := r.selectRow(scan, len(r.byColumns))
			if key == nil {
				return nil, err
			}
			if asked, err := r.isAsked(q, key); err != nil {
				return nil, err
			} else if !asked {
				continue
			}
			rows := r.scratch.Rows(1)
			times := make([]sqlite.Value, rows.Len())
			for row := range times {
				times[row] = rows.At(row, 0).Clone()
			}
			return r.newWalker(r.conditionOf(key), want.list(times), cost), nil
		}
	}, err
}

// locate returns the key of a rowid's sequence and its time, or a nil key if there is no such row.
func (r *reader) locate(id sqlite.Value) (key []sqlite.Value, time sqlite.Value, err error) {
	where := condition{}.and(r.rowidSQL()+" = ?", id)
	scan, err := r.start(nil, append(r.bySQL(""), r.timeSQL()), r.from(where), where.args)
	if err == nil {
		key, err = r.selectRow(scan, len(r.byColumns)+1)
	}
	if key == nil || err != nil {
		return nil, time, err
	}
	return key[:len(key)-1], key[len(key)-1], nil
}

// questionOf asks for the sequence with a key.
func questionOf(key []sqlite.Value) *question {
	q := new(question)
	for place, v := range key {
		q.by, q.classes = append(q.by, lookup{place: place}), append(q.classes, class{v})
	}
	return q
}

// walkerOfRow returns nil if the row is to be found in its whole sequence.
func (r *reader) walkerOfRow(p *scanPlan, id int64) (*walker, error) {
	if can, err := r.canWalk(); !can {
		return nil, err
	}
	if _, cached := r.byRowid[id]; cached {
		return nil, nil
	}
	rowid := sqlite.IntValue(id)
	key, time, err := r.locate(rowid)
	if key == nil {
		return nil, err
	}
	want := selection{rowids: closed(rowid, rowid)}.list([]sqlite.Value{time})
	cost, err := r.shouldWalk(questionOf(key), p, &want)
	if cost == nil {
		return nil, err
	}
	return r.newWalker(r.conditionOf(key), want, cost), err
}
