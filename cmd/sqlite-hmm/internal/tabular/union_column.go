package tabular

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
)

// A part is one file's share of a [Field].
type part struct {
	*Column
	table *Table
}

// contents says what a column holds, in words that are the same for columns that can be one. It is empty for nothing.
func (c *Column) contents() string {
	switch e := c.evidence(); {
	case c.verbatim:
		return "text"
	case c.cells == 0:
		return ""
	case e == nil:
		return "text"
	case e == &c.dates:
		return "dates"
	case e == &c.measures:
		return "numbers in " + c.unit
	}
	return "numbers"
}

// settle gives a field a type that fits all its parts, and refuses those that hold different things.
func (u *Union) settle(f *Field) error {
	parts := u.partsOf(f.Name)
	hasText := slices.ContainsFunc(parts, func(p part) bool { return p.contents() == "text" })
	var first part // that has values in it
	var contents string
	for _, p := range parts {
		own := p.contents()
		if hasText && own == "numbers" && p.holdsIdentifiers() {
			own = "text"
		}
		switch {
		case own == "":
		case contents == "":
			first, contents, f.Type = p, own, p.Type
		case own != contents:
			return errDisagree(first, p)
		default:
			f.Type = widest(f.Type, p.Type)
		}
	}
	f.Type = cmp.Or(f.Type, parts[0].Type)
	for _, p := range parts {
		switch {
		case hasText && p.evidence() != nil: // another file shows that NA may be a word
			p.convert, p.hasGaps = nil, false
			if err := p.table.settleText(p.Column); err != nil {
				return fmt.Errorf("%s: %w", p.table.file.Name, err)
			}
		case !hasText && p.onlyMarks(): // markers such as - are gaps among numbers and dates
			p.hasGaps = p.hasGaps || contents != ""
		case f.Type == "TEXT" && p.Type != "TEXT": // another file shows that its digits are codes, as 007 is
			p.convert = nil
		}
	}
	u.noteReadings(parts)
	u.noteSpellings(parts)
	return nil
}

// partsOf finds a column in each file that has it, and spells it one way, since SQLite ignores the case of ASCII alone.
func (u *Union) partsOf(name string) (parts []part) {
	for _, t := range u.Tables {
		if i := t.column(name); i < 0 {
			u.note(t.file.Name, fmt.Sprintf("it has no column %q", name))
		} else {
			t.Columns[i].Name, parts = name, append(parts, part{t.Columns[i], t})
		}
	}
	return parts
}

// onlyMarks reports whether the column has nothing but gaps and their markers.
func (c *Column) onlyMarks() bool { return c.cells == 0 && !c.verbatim }

func errDisagree(a, b part) error {
	remedy := "mend a file, make a marker missing with --na"
	for _, pair := range [][2]part{{a, b}, {b, a}} {
		switch text, other := pair[0], pair[1]; {
		case text.contents() != "text" || !text.strings && !text.verbatim:
		case other.contents() == "dates":
			remedy += ", read strings as dates with --dates ymd (or dmy, mdy)"
		default:
			remedy += fmt.Sprintf(", read strings as numbers with --number %q", a.Name)
		}
	}
	return fmt.Errorf("column %q holds %s in %s, but %s in %s; %s, or keep the column as text with --text %[1]q",
		a.Name, a.contents(), a.table.file.Name, b.contents(), b.table.file.Name, remedy)
}

// noteReadings points out files that disagree on the decimal mark, or on whether the day or the month is first.
// That may be right, but one mistyped cell is enough to cause it.
func (u *Union) noteReadings(parts []part) {
	needing := func(reading, other int) int {
		return slices.IndexFunc(parts, func(p part) bool {
			return p.convert != nil && p.reading == reading && p.evidence().rulesOut[other].found()
		})
	}
	if i, j := needing(0, 1), needing(1, 0); i >= 0 && j >= 0 {
		a, b, k := parts[i], parts[j], parts[i].evidence().kind
		u.note(b.table.file.Name, fmt.Sprintf("column %q is read as with %s %s because of %q, but in %s as with %[2]s %[6]s",
			b.Name, k.flag, k.choices[1], b.evidence().rulesOut[0].cell, a.table.file.Name, k.choices[0]))
	}
}

// noteSpellings points out 1.10 in one file beside 1.1 in another, which may be codes or the habits of two programs.
func (u *Union) noteSpellings(parts []part) {
	seen := map[string]part{}
	for _, p := range parts {
		if p.convert == nil || p.numeric {
			continue
		}
		for _, digits := range slices.Sorted(maps.Keys(p.fractions)) {
			first, found := seen[digits]
			if found && first.fractions[digits] != p.fractions[digits] {
				u.note(p.table.file.Name, fmt.Sprintf("in column %q, %s becomes the same number as %s in %s; "+
					"if they are codes, give --text %[1]q", p.Name, p.fractions[digits], first.fractions[digits],
					first.table.file.Name))
				return
			} else if !found && len(seen) < mostFractions {
				seen[digits] = p
			}
		}
	}
}

func widest(a, b string) string {
	types := []string{"INTEGER", "REAL", "TEXT"}
	return types[max(slices.Index(types, a), slices.Index(types, b))]
}
