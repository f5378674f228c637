package decoded

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
)

// An index finds a value only as its column compares. So before a lookup uses one, it asks
// the index for any other spellings of the value, such as '007' for 7. Mostly there are none.

// mayBeSpelled reports whether a value is a number that the column could hold as text.
func (t *table) mayBeSpelled(l lookup, v sqlite.Value) bool {
	return v.IsNumber() && !t.byColumn(l.place).isNumeric()
}

// mayBeRespelled reports whether a value is text that may equal the same in another case, or with spaces after it.
func (t *table) mayBeRespelled(l lookup, v sqlite.Value) bool {
	return v.IsText() && l.anyCollation
}

// spellings returns the values of a class, and those of a column that may equal them where a condition holds.
func (r *reader) spellings(where condition, l lookup, values class) (class, error) {
	all, x := slices.Clone(values), textIndex{r, where, l.place}
	for _, v := range values {
		var found []sqlite.Value
		var err error
		if r.mayBeSpelled(l, v) {
			found, err = x.spellingsOfNumber(v)
		} else if r.mayBeRespelled(l, v) {
			found, err = x.spellingsOfText(v)
		}
		if err != nil {
			return nil, err
		}
		for _, other := range found {
			if !slices.ContainsFunc(all, other.Equal) {
				all = append(all, other)
			}
		}
	}
	return all, nil
}

// A textIndex is the texts in an indexed column of by, where a condition holds.
type textIndex struct {
	r     *reader
	where condition
	place int
}

// between returns the distinct texts from low up to high, or at least so many of them.
func (x textIndex) between(low, high string, enough int) (texts []sqlite.Value, err error) {
	r, column := x.r, x.r.src.sql(x.r.byColumns[x.place])
	// In a table it hops from each text to the next. A view might do all its work again for each hop.
	for from, operator := sqlite.TextValue(low), " >= ?"; ; from, operator = texts[len(texts)-1], " > ?" {
		where, rest := x.where.and(column+operator, from).and(column+" < ?", sqlite.TextValue(high)), " ORDER BY 1 LIMIT 1"
		if r.src.view {
			rest = " GROUP BY 1"
		}
		scan, err := r.start(nil, []string{column}, r.from(where)+rest, where.args)
		before := len(texts)
		for err == nil && len(texts) != enough {
			var row []sqlite.Value
			if row, err = r.selectRow(scan, 1); row == nil {
				break
			}
			texts = append(texts, row[0])
		}
		if err != nil || len(texts) == before || len(texts) == enough || r.src.view {
			return texts, err
		}
	}
}

const allTexts = -1

// numerals are some texts of an index, by the number that each spells.
type numerals struct {
	byNumber map[float64][]sqlite.Value
	texts    int // with those that spell none
}

// numerals is between for texts that may be numbers. It keeps them, since a join asks for the same again and again.
func (x textIndex) numerals(low, high string, enough int) (numerals, error) {
	r := x.r
	name := append(append([]byte{byte(x.place), byte(enough), byte(len(low))}, low...), high...)
	name = append(append(name, 0), x.where.sql...)
	for _, arg := range x.where.args {
		name = appendValue(name, arg)
	}
	if found, known := r.numerals[string(name)]; known {
		return found, nil
	}
	texts, err := x.between(low, high, enough)
	found := numerals{map[float64][]sqlite.Value{}, len(texts)}
	for i := 0; i < len(texts) && err == nil; i++ {
		var folded sqlite.Value
		if folded, err = r.s.fold(texts[i]); folded.IsNumber() {
			found.byNumber[folded.Float()] = append(found.byNumber[folded.Float()], texts[i])
		}
	}
	if r.numerals == nil {
		r.numerals = map[string]numerals{}
	}
	r.numerals[string(name)] = found
	r.bytes += entryBytes * (1 + len(texts))
	return found, err
}

// spellingsOfNumber looks among the texts that begin with a space, a sign, a point or a zero, and those that begin with
// some of the number's leading digits and go on with something else. All of them sort before a colon.
func (x textIndex) spellingsOfNumber(number sqlite.Value) (found []sqlite.Value, err error) {
	n := number.Float()
	look := func(low, high string, enough int) bool {
		var there numerals
		if err == nil {
			there, err = x.numerals(low, high, enough)
		}
		found = append(found, there.byNumber[n]...)
		return there.texts > 0
	}
	if !look("", ":", 1) {
		return nil, err
	}
	if n < leastExact && n > -leastExact || math.IsInf(n, 0) {
		look("", ":", allTexts)
		return found, err
	}
	look("", "1", allTexts)
	// Text is rounded to a number, so 6.99999999999999999 is 7 too.
	for _, near := range [...]float64{n * (1 - rounding), n * (1 + rounding)} {
		digits := strings.Replace(strconv.FormatFloat(math.Abs(near), 'e', 16, 64), ".", "", 1)[:sureDigits]
		for end := 1; end <= len(digits) && look(digits[:end], digits[:end]+"~", 1); end++ {
			if begun := digits[:end]; end < len(digits) {
				look(begun, begun+"0", allTexts)
				look(begun+":", begun+"~", allTexts)
			} else {
				look(begun, begun+"~", allTexts)
			}
		}
	}
	return found, err
}

// A text is within this share of the number that it is read as, and so has the same first digits as
// one of the bounds. That fails for the tiniest numbers, which have fewer bits.
const rounding, sureDigits, leastExact = 1e-15, 14, 1e-290

func (x textIndex) spellingsOfText(text sqlite.Value) ([]sqlite.Value, error) {
	column, stem := x.r.byColumn(x.place), strings.TrimRight(text.Text(), " ")
	if folded, err := x.r.s.fold(text); err != nil || folded.IsNumber() && column.isNumeric() {
		return nil, err
	}
	if strings.EqualFold(column.collation, "NOCASE") {
		return x.inAnyCase(stem, len(stem))
	}
	return x.inAnyCase(stem, 0)
}

// inAnyCase returns the texts that are stem, but for spaces after it and the case of its letters from one on.
// Where no text begins as stem does up to a letter whose case is changed, no later letter need be tried.
func (x textIndex) inAnyCase(stem string, from int) ([]sqlite.Value, error) {
	const caseBit, afterSpace = 'a' - 'A', "!"
	found, err := x.between(stem, stem+afterSpace, allTexts)
	found = slices.DeleteFunc(found, func(v sqlite.Value) bool {
		return !strings.EqualFold(strings.TrimRight(v.Text(), " "), stem)
	})
	for i := from; i < len(stem) && err == nil; i++ {
		if lower := stem[i] | caseBit; lower < 'a' || lower > 'z' {
			continue
		}
		var more []sqlite.Value
		other := rune(stem[i] ^ caseBit)
		if more, err = x.between(stem[:i]+string(other), stem[:i]+string(other+1), 1); more != nil && err == nil {
			more, err = x.inAnyCase(stem[:i]+string(other)+stem[i+1:], i+1)
			found = append(found, more...)
		}
	}
	return found, err
}
