package tabular

import (
	"bytes"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
)

var (
	// A token of CoNLL-U has its number and these fields.
	universalNames = []string{"word", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc"}
	universalToken = regexp.MustCompile(`(?m)^\d+(\t[^\t\n]*){9}$`)
)

func tokenFields(line string) []string {
	if strings.Contains(line, "\t") {
		return strings.Split(strings.Trim(line, " "), "\t")
	}
	return strings.Fields(line)
}

// openCoNLL gives a row for each token, with its sentence and its position. An empty line ends a sentence.
func (t *Table) openCoNLL(sample []byte) error {
	universal := universalToken.Match(sample)
	names, width := universalNames, len(universalNames)
	if !universal {
		first, _, _ := bytes.Cut(bytes.TrimSpace(sample), []byte("\n"))
		width = len(tokenFields(string(first)))
		names = make([]string, width)
		for i := range names {
			names[i] = numberedName(i)
		}
		names[width-1] = "tag"
		names[0] = "word"
	}
	if t.options.Columns != nil {
		names, width = t.options.Columns, len(t.options.Columns)
	}
	t.addColumns(append([]string{"sentence", "position"}, names...), 2+width)
	for _, c := range t.Columns[2:] {
		c.verbatim = c.Name != "head" && !c.numeric
	}
	t.scanText(func(text io.Reader, visit visitor) error {
		sentence, position, previous := t.options.sequencesBefore, 0, -1
		var cells []cell
		return t.lines(text, func(number int, line string) error {
			for previous++; previous < number && t.skips(previous); {
				previous++
			}
			if previous < number {
				position = 0
			}
			previous = number
			fields, isToken := tokenFields(line), !strings.HasPrefix(line, "-DOCSTART-")
			if universal {
				fields, isToken = universalFields(fields)
			}
			switch {
			case !isToken:
				return nil
			case len(fields) != width:
				return fmt.Errorf("line %d has %d fields for its token, but there are %d columns; mend it, "+
					"or leave it out with --skip %[1]d", number, len(fields), width)
			case position == 0:
				sentence++
				t.sequences = sentence - t.options.sequencesBefore
			}
			position++
			cells = appendText(appendText(cells[:0], strconv.Itoa(sentence), strconv.Itoa(position)), fields...)
			return visit(number, cells)
		})
	})
	return nil
}

// universalFields passes over comments, and the lines for contractions and elided words, whose numbers are 1-2 and 1.1.
func universalFields(all []string) (fields []string, isToken bool) {
	const upos = 3 // before it, an underscore may be the word itself
	for i := upos; i < len(all); i++ {
		if all[i] == "_" {
			all[i] = ""
		}
	}
	return all[1:], !strings.HasPrefix(all[0], "#") && !strings.ContainsAny(all[0], "-.")
}
