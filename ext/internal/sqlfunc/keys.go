package sqlfunc

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/advice"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/jsontext"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sequence"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
)

// elements returns the items of a JSON array, which must have one for each step.
func (s *session) elements(d *tableCall, text []byte) ([]sqlite.Value, error) {
	if err := s.decoder.Hold(&d.Decoding, 24*d.Seq.Len()); err != nil {
		return nil, err
	}
	values, count := make([]sqlite.Value, 0, d.Seq.Len()), 0
	end, err := jsontext.Walk(text, 0, func(_ jsontext.Value, at int) (int, error) {
		end, err := jsontext.Skip(text, at)
		if err != nil {
			return 0, err
		}
		count++
		if count <= cap(values) {
			values = append(values, sequence.SQLValue(text[at:end]))
		}
		return end, s.meter.AddValues(1)
	})
	if err != nil {
		return nil, err
	}
	if count != d.Seq.Len() {
		return nil, fmt.Errorf("there are %d for %d steps; make them from the same rows, with hmm_seq(t, t)", count,
			d.Seq.Len())
	}
	return values, jsontext.ExpectEnd(text, end)
}

func (s *session) readKeys(d *tableCall) error {
	if d.keys != nil || d.args[2].Type == sqlite.Null && d.obs.Times == nil {
		return nil
	}
	keys, err := s.givenKeys(d)
	compared, shared := keys, true
	for i := 0; i < len(keys) && err == nil; i++ {
		var number sqlite.Value
		number, err = s.conn.Numeric(keys[i])
		if number.Type == keys[i].Type {
			continue
		}
		if plain := jsontext.AppendPlain(s.scratch[:0], number.Float()); bytes.Equal(plain, keys[i].Bytes()) {
			keys[i] = number
		} else if shared { // the number would lose the key's spelling, as 7 would that of 007
			compared, shared = slices.Clone(keys), false
		}
		compared[i] = number
	}
	if err != nil {
		err = advice.Reword(err, map[string]string{advice.NotASequence: "make them with hmm_seq(t, t)"})
		return fmt.Errorf("keys: %w", err)
	}
	d.keys, d.index.Keys = keys, compared
	return nil
}

// givenKeys returns the argument or, without it, the times of the steps.
func (s *session) givenKeys(d *tableCall) ([]sqlite.Value, error) {
	if d.args[2].Type == sqlite.Null {
		return d.obs.Times, nil
	}
	text, err := s.text(d, 2)
	if err != nil {
		return nil, err
	}
	return s.elements(d, text)
}

func (d *tableCall) key(position int) sqlite.Value {
	if d.keys == nil {
		return sqlite.IntValue(int64(position))
	}
	return d.keys[position]
}

// firstWith returns the first step that a lookup by pos or t may want, or -1.
func (s *session) firstWith(d *tableCall, wanted sqlite.Value, byKey bool) (int, error) {
	wanted, err := s.conn.Numeric(wanted)
	if err != nil || wanted.Type == sqlite.Null {
		return -1, err
	}
	if !byKey {
		if position, ok := wanted.Whole(); ok && position >= 0 && position < int64(d.Seq.Len()) {
			return int(position), nil
		}
		return -1, nil
	}
	if err := s.decoder.BuildIndex(&d.Bytes, &d.index); err != nil {
		return -1, err
	}
	return d.index.Find(wanted), nil
}
