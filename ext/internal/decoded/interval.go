package decoded

import (
	"bytes"
	"cmp"
	"math"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
)

// compare orders values as SQLite does under the collation BINARY.
func compare(a, b sqlite.Value) int {
	switch {
	case a.Type == sqlite.Integer && b.Type == sqlite.Integer:
		return cmp.Compare(a.Int(), b.Int())
	case !a.IsNumber() || !b.IsNumber():
		return cmp.Or(cmp.Compare(ranks[a.Type], ranks[b.Type]), bytes.Compare(a.Bytes(), b.Bytes()))
	case a.Float() != b.Float() || a.Type == b.Type:
		return cmp.Compare(a.Float(), b.Float())
	case a.Type == sqlite.Real:
		return -compare(b, a)
	case b.Float() > math.MaxInt64-1024: // the first float beyond the integers
		return -1
	}
	return cmp.Compare(a.Int(), int64(b.Float()))
}

var ranks = [...]int{sqlite.Null: 0, sqlite.Integer: 1, sqlite.Real: 1, sqlite.Text: 2, sqlite.JSON: 2, sqlite.Blob: 3}

// A side is an end of an interval, and the direction that leads to it.
type side int

const (
	lower side = iota
	upper
)

func (s side) other() side { return 1 - s }

// beyond returns a positive number if a is further to this side than b, and 0 if they are equal.
func (s side) beyond(a, b sqlite.Value) int { return int(2*s-1) * compare(a, b) }

// A bound is a value other than NULL. The zero bound is none.
type bound struct {
	value  sqlite.Value
	strict bool
}

func (b bound) isSet() bool { return b.value.Type != 0 }

// An interval is the values between a bound on each side. It has NULL only if it has no bounds.
type interval [2]bound

func closed(low, high sqlite.Value) interval { return interval{{value: low}, {value: high}} }

func (in *interval) isAll() bool { return !in[lower].isSet() && !in[upper].isSet() }

// reaches reports whether the bound on one side admits a value.
func (in *interval) reaches(s side, v sqlite.Value) bool {
	if !in[s].isSet() {
		return true
	}
	order := s.beyond(in[s].value, v)
	return order > 0 || order == 0 && !in[s].strict
}

func (in *interval) contains(v sqlite.Value) bool {
	if v.Type == sqlite.Null {
		return in.isAll()
	}
	return in.reaches(lower, v) && in.reaches(upper, v)
}

func (in *interval) isEmpty() bool {
	return in[lower].isSet() && in[upper].isSet() &&
		(!in.reaches(lower, in[upper].value) || !in.reaches(upper, in[lower].value))
}

// narrowed returns the interval with one more bound.
func (in interval) narrowed(s side, b bound) interval {
	if b.isSet() && in.reaches(s, b.value) {
		in[s] = b
	}
	return in
}

func (in interval) and(other interval) interval {
	return in.narrowed(lower, other[lower]).narrowed(upper, other[upper])
}

// past returns the part of the interval that lies further to one side than a value.
func (in interval) past(s side, v sqlite.Value) interval {
	return in.narrowed(s.other(), bound{v, true})
}

// within adds that a column is in an interval.
func (c condition) within(column string, in interval) condition {
	for s, b := range in {
		if b.isSet() {
			c = c.and(column+[2][2]string{{" >= ?", " > ?"}, {" <= ?", " < ?"}}[s][bit(b.strict)], b.value)
		}
	}
	return c
}
