package tabular

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"
)

// mostNames bounds the memory of the search for a repeated name. One that escapes it is a repeated time to any
// function.
const mostNames = 1 << 16

// letters turns named runs of letters into rows.
type letters struct {
	name     string
	position int
	seen     map[string]bool
	cells    []cell
}

func (t *Table) addLetterColumns() {
	t.addColumn("sequence").verbatim = true
	t.addColumn("position")
	t.addColumn("base").verbatim = true
}

// begin takes the first word of a title as the name.
func (l *letters) begin(line int, title string) error {
	l.name, l.position = append(strings.Fields(title), "")[0], 0
	if l.name == "" || l.seen[l.name] {
		return fmt.Errorf("line %d gives a sequence the name %q, which is empty or taken; give each its own", line, l.name)
	}
	if len(l.seen) < mostNames {
		l.seen[l.name] = true
	}
	return nil
}

// row gives a letter in upper case, since lower case only marks repeats.
func (l *letters) row(letter rune) (cells []cell, ok bool) {
	letter = unicode.ToUpper(letter)
	l.position++
	ok = l.name != "" && (letter >= 'A' && letter <= 'Z' || letter == '*' || letter == '-' || letter == '.')
	l.cells = appendText(l.cells[:0], l.name, strconv.Itoa(l.position), string(letter))
	return l.cells, ok
}

// openFASTA gives a row for each letter.
func (t *Table) openFASTA() {
	t.addLetterColumns()
	t.scanText(func(text io.Reader, visit visitor) error {
		l, firstComment := letters{seen: map[string]bool{}}, ""
		return t.lines(text, func(number int, line string) error {
			if title, opens := strings.CutPrefix(strings.TrimSpace(line), ">"); opens {
				return l.begin(number, title)
			}
			line, comment, _ := strings.Cut(line, ";")
			if firstComment == "" {
				firstComment = strings.TrimSpace(comment)
			}
			for _, letter := range strings.Join(strings.Fields(line), "") {
				if l.name == "" && firstComment != "" {
					_ = l.begin(number, firstComment) // the first name is neither empty nor taken
				}
				cells, ok := l.row(letter)
				if !ok {
					return fmt.Errorf("line %d has %q; FASTA has a line that starts with >, and then letters", number, letter)
				}
				if err := visit(number, cells); err != nil {
					return err
				}
			}
			return nil
		})
	})
}

// openFASTQ gives a row for each letter, with its Phred score.
func (t *Table) openFASTQ() {
	const phredOffset = '!'
	t.addLetterColumns()
	t.addColumn("quality")
	t.scanText(func(text io.Reader, visit visitor) error {
		l, last := letters{seen: map[string]bool{}}, 0
		malformed := func() error {
			return fmt.Errorf("the read that ends at line %d is not FASTQ: a line that starts with @, letters, +, "+
				"and a score for each letter", last)
		}
		var read []string
		err := t.lines(text, func(number int, line string) error {
			read, last = append(read, strings.TrimSpace(line)), number
			if len(read) < 4 {
				return nil
			}
			title, bases, plus, scores := read[0], read[1], read[2], read[3]
			read = read[:0]
			if title[0] != '@' || plus[0] != '+' || len(scores) != len(bases) {
				return malformed()
			}
			err := l.begin(number-3, title[1:])
			for i := 0; i < len(bases) && err == nil; i++ {
				cells, ok := l.row(rune(bases[i]))
				if !ok || scores[i] < phredOffset {
					return malformed()
				}
				err = visit(number-2, appendText(cells, strconv.Itoa(int(scores[i]-phredOffset))))
			}
			return err
		})
		if err == nil && len(read) > 0 {
			return malformed()
		}
		return err
	})
}
