package decoded

import (
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
)

// A keyWalk lists the keys of a question's sequences by hopping along an index, from each value to the next.
type keyWalk struct {
	r    *reader
	q    *question
	from []sqlite.Value // if not nil, the first key

	key []sqlite.Value // the latest, by the places of by
	// Both have an entry for each column that has its value so far, in the order of the index.
	prefixes []condition // that the key agrees up to this column
	choices  []class     // the values that the question allows, or nil for any
	begun    bool
}

func (r *reader) newKeyWalk(q *question) *keyWalk {
	return &keyWalk{r: r, q: q, key: make([]sqlite.Value, len(r.byColumns)), prefixes: []condition{{}}}
}

// condition returns the one for the rows of the latest key.
func (k *keyWalk) condition() condition { return k.prefixes[len(k.prefixes)-1] }

// conditionOf returns the one for the rows of a key.
func (r *reader) conditionOf(key []sqlite.Value) (where condition) {
	for _, place := range r.order.places {
		where = where.and(r.src.sql(r.byColumns[place])+" IS ?", key[place])
	}
	return where
}

// next returns nil after the last key.
func (k *keyWalk) next() ([]sqlite.Value, error) {
	for onward := k.begun; ; {
		k.begun = true
		switch depth := len(k.choices); {
		case onward && depth == 0:
			return nil, nil
		case !onward && depth == len(k.key):
			if asked, err := k.r.isAsked(k.q, k.key); err != nil {
				return nil, err
			} else if asked {
				return k.key, nil
			}
			onward = true
		default:
			found, err := k.hop(onward)
			if err != nil {
				return nil, err
			}
			onward = !found
		}
	}
}

// hop gives the last column that has a value its next one or, if not onward, the following column its first.
// A column that has no more is left without one.
func (k *keyWalk) hop(onward bool) (found bool, err error) {
	r := k.r
	if onward {
		k.prefixes, k.from = k.prefixes[:len(k.prefixes)-1], nil
	} else if err := k.descend(); err != nil {
		return false, err
	}
	depth := len(k.choices) - 1
	place, choices := r.order.places[depth], k.choices[depth]
	column, where := r.src.sql(r.byColumns[place]), k.condition()
	switch {
	case k.from != nil:
		k.key[place], found = k.from[place], true
	case len(choices) == 1 && choices[0].Type != sqlite.Real: // which alone may find another as text
		k.key[place], found = choices[0], !onward
	default:
		if choices != nil {
			where = where.andIn(column, choices)
		}
		var in interval
		if k.q.bounds != nil {
			in = k.q.bounds[place]
		}
		if onward && k.key[place].Type == sqlite.Null {
			where = where.and(column + " IS NOT NULL")
		} else if onward {
			in[lower] = bound{k.key[place], true}
		}
		k.key[place], found, err = r.seek(column, where.within(column, in), upper, 0)
	}
	if found {
		k.prefixes = append(k.prefixes, k.condition().and(column+" IS ?", k.key[place]))
	} else {
		k.choices = k.choices[:depth]
	}
	return found, err
}

func (k *keyWalk) descend() (err error) {
	var choices class
	place := k.r.order.places[len(k.choices)]
	if i := slices.IndexFunc(k.q.by, func(l lookup) bool { return l.place == place }); i >= 0 {
		choices, err = k.r.spellings(k.condition(), k.q.by[i], k.q.classes[i])
	}
	k.choices = append(k.choices, choices)
	return err
}

// isAsked reports whether a key belongs to this question, so that no other of the same scan finds it too.
func (t *table) isAsked(q *question, key []sqlite.Value) (bool, error) {
	asked, err := t.folds(q.by, func(i int) sqlite.Value { return q.classes[i][0] })
	if err != nil {
		return false, err
	}
	own, err := t.folds(q.by, func(i int) sqlite.Value { return key[q.by[i].place] })
	return own == asked, err
}
