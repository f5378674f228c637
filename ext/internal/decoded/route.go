package decoded

import (
	"hash/maphash"
	"regexp"
	"slices"
	"strings"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
)

// A question is answered by walking its sequences a window at a time, or by reading each whole. The rows are the same.
// Walking takes several probes for each sequence and keeps nothing, so whole sequences are quicker where they are
// short, or where a join will come to most of their rows.
const (
	// A sequence is short up to so many rows, and a window costs as much again as reading them.
	shortRows = 128
	// All the sequences are taken to be short if so many at the beginning are.
	sampledSequences = 8
	// A plain scan walks if its first sequence has more rows, or from the first one that takes more bytes.
	longRows, longBytes = 1 << 17, 24 << 20
	// A join reads a sequence whole once that would take no more than so many times what its windows have taken.
	patience = 8
	// About what a row takes in a cache, once it is decoded and indexed.
	cachedRowBytes = 150
)

// A tab is what the windows for one question have cost so far, in rows.
type tab struct {
	asks, rows int
	whole      bool // whether its sequences are read whole from now on
}

// canWalk reports whether a reader's questions may be answered by walking.
func (r *reader) canWalk() (_ bool, err error) {
	if r.isWritten() || r.shortInARow >= sampledSequences || r.needsWhole() {
		return false, nil
	}
	if r.order == nil {
		r.order, err = r.findOrdering()
	}
	return r.order.byTime, err
}

// isWritten reports whether the statement changes the rows, and so must keep what it has read.
func (r *reader) isWritten() bool { return r == r.snapshot || r.rewritten }

// needsWhole reports whether it is known beforehand that no window will do.
func (r *reader) needsWhole() bool {
	return r.needs&needsStart != 0 || r.results != 0 && r.modelAt < 0 && !r.model.Forgets()
}

// isRewritten reports whether a running statement may update what this table decodes. A cache of whole sequences then
// shows the rows as they were, where each new window would show the changes so far.
func (t *table) isRewritten(columns func() []int) bool {
	for sql := range t.s.Conn.Writers() {
		if !strings.Contains(strings.ToUpper(sql), "UPDATE") {
			continue
		}
		for _, name := range oneName.FindAllStringSubmatch(strings.Join(assignment.FindAllString(sql, -1), " "), -1) {
			if column := t.src.index(unquote(name[1])); t.src.view || column >= 0 && slices.Contains(columns(), column) {
				return true
			}
		}
	}
	return false
}

// assignment finds the columns that a SET assigns, and some other names.
var assignment = regexp.MustCompile(`(?i)(?:\bSET\b|,)(?:` + namePattern + `|\s*\([^()]*\)\s*)=`)

// shouldWalk returns the tab to charge the windows to, or nil if the sequences are to be read whole.
func (r *reader) shouldWalk(q *question, p *scanPlan, want *selection) (*tab, error) {
	r.name = q.appendName(r.name[:0])
	if r.answers[string(r.name)] != nil || q.ordered && !r.order.byKey {
		return nil, nil
	}
	if want.isAll() && !p.limited {
		if long, err := r.beginsLong(q); !long {
			return nil, err
		}
		return new(tab), nil
	}
	hash := maphash.Bytes(hashSeed, r.name)
	if r.tabs == nil {
		r.tabs = map[uint64]*tab{}
	}
	t := r.tabs[hash]
	if t == nil {
		t = new(tab)
		r.tabs[hash] = t
	}
	var err error
	switch t.asks++; {
	case t.whole, t.asks&(t.asks-1) != 0: // a look at each doubling costs no more than the windows did
	case t.asks == 1 && len(q.by) < len(r.byColumns):
		t.whole, err = r.areShort(q)
	case r.begun:
		t.whole, err = r.isCheaperWhole(q, p, t)
	}
	if t.whole {
		return nil, err
	}
	return t, err
}

// isCheaperWhole weighs a question's sequences against its windows. With a range of times each later ask must go
// through all their rows again, and with an equality none need.
func (r *reader) isCheaperWhole(q *question, p *scanPlan, t *tab) (bool, error) {
	rows := patience * t.rows
	if p.step == allSteps {
		rows /= t.asks
	}
	where, err := r.where(q)
	if err != nil {
		return false, err
	}
	longer, err := r.hasRows(where, max(shortRows, min(rows, int(r.s.Space.MemoryLimit/2/cachedRowBytes))))
	return !longer, err
}

func (r *reader) areShort(q *question) (bool, error) {
	keys := r.newKeyWalk(q)
	for range sampledSequences {
		if key, err := keys.next(); key == nil {
			return true, err
		}
		if longer, err := r.hasRows(keys.condition(), shortRows); longer || err != nil {
			return false, err
		}
	}
	return true, nil
}

func (r *reader) beginsLong(q *question) (bool, error) {
	if r.begun {
		return false, nil
	}
	if r.src.rowid != "" {
		if spread, err := r.rowidSpread(interval{}); spread < longRows {
			return false, err
		}
	}
	keys := r.newKeyWalk(q)
	if key, err := keys.next(); key == nil {
		return false, err
	}
	return r.hasRows(keys.condition(), longRows)
}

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
	return spread <= smallShare*all, err
}

// walkersOfRowids looks up the sequence and the time of each wanted rowid.
func (r *reader) walkersOfRowids(q *question, want selection, cost *tab) (walkerList, error) {
	where, err := r.where(q)
	if err != nil {
		return nil, err
	}
	where = where.within(r.rowidSQL(), want.rowids)
	rest := strings.Replace(r.from(where), " s WHERE ", " s NOT INDEXED WHERE ", 1)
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
	if _, cached := r.byRowid[id]; cached {
		return nil, nil
	}
	if can, err := r.canWalk(); !can {
		return nil, err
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
