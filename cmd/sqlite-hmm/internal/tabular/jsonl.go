package tabular

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"
)

// useJSONLines makes a column of each key, in order of first appearance.
func (t *Table) useJSONLines() {
	t.options.Decimal = "."
	t.scan = func(text io.Reader, visit visitor) error {
		return t.lines(text, func(number int, line string) error {
			if !utf8.ValidString(line) {
				return notUTF8(number)
			}
			cells, err := t.object(strings.TrimSpace(line))
			if err != nil {
				return fmt.Errorf("line %d is not one JSON object: %w; mend it, or leave it out with --skip %[1]d", number, err)
			}
			return visit(number, cells)
		})
	}
}

func (t *Table) object(line string) (cells []string, err error) {
	if line[0] == '[' {
		return nil, errors.New("it opens an array, which jq -c '.[]' turns into JSON Lines")
	}
	if err := json.Unmarshal([]byte(line), &struct{}{}); err != nil {
		return nil, err
	}
	// A map would lose the order of the keys.
	decoder, seen := json.NewDecoder(strings.NewReader(line)), map[int]bool{}
	for _, err = decoder.Token(); err == nil && decoder.More(); {
		var raw json.RawMessage
		key, keyErr := decoder.Token()
		if err = errors.Join(keyErr, decoder.Decode(&raw)); err != nil {
			break
		}
		name := strings.TrimSpace(fmt.Sprint(key))
		if t.column(name) < 0 {
			t.addColumn(name)
		}
		i := t.column(name)
		if seen[i] {
			return nil, fmt.Errorf("it has the key %q twice", name)
		}
		seen[i], cells = true, append(cells, make([]string, len(t.Columns)-len(cells))...)
		c := t.Columns[i]
		c.strings = c.strings || raw[0] == '"'
		c.others = c.others || raw[0] != '"' && raw[0] != 'n'
		cells[i] = string(raw)
		if raw[0] == '"' || raw[0] == 'n' {
			cells[i] = ""
			err = json.Unmarshal(raw, &cells[i])
		}
	}
	return cells, err
}
