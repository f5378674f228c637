package sequence

import (
	"fmt"
	"math"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/jsontext"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
)

// step reads any one step, and the comma or bracket after it.
func (r *Reader) step(text []byte, at int) (next int, closed bool, err error) {
	for c := range r.seq {
		if channel := &r.seq[c]; r.layout.Channels[c].Family == hmm.CategoricalFamily {
			channel.Symbols = append(channel.Symbols, hmm.Missing)
		} else {
			channel.Values = append(channel.Values, math.NaN())
		}
	}
	// Steps such as null are short in the text and long in memory.
	if len(r.seq) > 1 && r.steps%1024 == 1023 {
		if err := hmm.CheckMemory(16*float64(r.steps)*float64(len(r.seq)), r.MemoryLimit); err != nil {
			return 0, false, err
		}
	}
	if at, err = r.element(text, at); err != nil {
		return 0, false, err
	}
	r.steps++
	at, first := jsontext.Peek(text, at)
	if first != ',' && first != ']' {
		return 0, false, jsontext.Expected("a comma or ]", text, at)
	}
	return at + 1, first == ']', nil
}

// element reads one step into channels that have room for it.
func (r *Reader) element(text []byte, at int) (int, error) {
	switch at, first := jsontext.Peek(text, at); {
	case first == '[' || first == '{':
		return r.channels(text, at)
	case len(r.seq) == 1:
		return r.observation(0, text, at)
	default:
		return r.wholeStep(text, at)
	}
}

// wholeStep reads a bare value where several channels are due: a missing step, or channels that were turned into
// a string.
func (r *Reader) wholeStep(text []byte, at int) (int, error) {
	end, err := jsontext.Skip(text, at)
	if err != nil {
		return 0, err
	}
	value := jsontext.Value(text[at:end])
	if isMissing(value) {
		return end, nil
	}
	if inner := []byte(value.Text()); value.Kind() == jsontext.String && holdsChannels(inner) {
		_, err = r.channels(inner, 0)
		return end, err
	}
	return 0, r.wrongWidth(value.String())
}

func (r *Reader) wrongWidth(found string) error {
	return fmt.Errorf("the step at position %d is %s, but %s has %s (%s); give a value for each, in an array or an object",
		r.steps, found, r.layout.Owner, Count(len(r.seq), "channel"), r.layout.Names)
}

func (r *Reader) channels(text []byte, start int) (int, error) {
	var given [hmm.MaxChannels]bool
	count := 0
	if r.layout.Ends != nil && text[start] == '{' { // whose first channel may come after the others
		if value := member(text, start, r.layout.Names.List[0], &r.scratch); value != nil {
			r.readEnd(0, value)
		}
	}
	end, err := jsontext.Walk(text, start, func(key jsontext.Value, at int) (int, error) {
		c := count
		count++
		if key != nil {
			var known bool
			c, known = r.layout.Names.Find(key.Name(&r.scratch))
			if !known {
				return 0, fmt.Errorf("channel %s at position %d is not in %s (its channels: %s)", key, r.steps, r.layout.Owner,
					r.layout.Names)
			}
			if given[c] {
				return 0, fmt.Errorf("channel %s is repeated at position %d; give each channel once", key, r.steps)
			}
			given[c] = true
		} else if c >= len(r.seq) {
			return jsontext.Skip(text, at)
		}
		return r.observation(c, text, at)
	})
	if err == nil && text[start] == '[' && count != len(r.seq) {
		err = r.wrongWidth(jsontext.Value(text[start:end]).String())
	}
	return end, err
}

func isMissing(v jsontext.Value) bool { return v.Kind() == jsontext.Null || string(v) == `""` }

func notAnObservation(value jsontext.Value, position int) error {
	return fmt.Errorf("value %s at position %d is not an observation; use a string, a number or null", value, position)
}

func (r *Reader) observation(c int, text []byte, at int) (int, error) {
	spec, channel := &r.layout.Channels[c], &r.seq[c]
	if spec.Family != hmm.CategoricalFamily {
		if x, end := jsontext.ScanNumber(text, at); end > at {
			channel.Values[r.steps] = x
			return end, nil
		}
	}
	end, err := jsontext.Skip(text, at)
	if err != nil {
		return 0, err
	}
	value := jsontext.Value(text[at:end])
	switch {
	case isMissing(value), r.layout.Ends != nil && r.readEnd(c, value):
	case value.Kind() != jsontext.String && value.Kind() != jsontext.Number:
		return 0, notAnObservation(value, r.steps)
	case spec.Family == hmm.CategoricalFamily:
		channel.Symbols[r.steps], err = r.symbol(spec, channel, value)
	default:
		var ok bool
		if channel.Values[r.steps], ok = jsontext.ParseDecimal(value.Name(&r.scratch)); !ok && spec.Input {
			err = fmt.Errorf("value %s at position %d is not a number, which an input must be; make an input of 0 or 1 "+
				"for each category but one, as day = 'Sun' is, and use NULL for a gap", value, r.steps)
		} else if !ok {
			err = fmt.Errorf("value %s at position %d is not a number, which the %s family needs; if it marks a gap, "+
				"use NULL, as nullif(value, 'NA') does",
				value, r.steps, spec.Family)
		}
	}
	return end, err
}

func (r *Reader) symbol(spec *Channel, channel *hmm.Channel, value jsontext.Value) (int32, error) {
	name := value.Name(&r.scratch)
	if symbol, known := spec.Symbols.Find(name); known {
		return int32(symbol), nil
	}
	if !spec.Unknown {
		return 0, fmt.Errorf("symbol %s at position %d is not in %s (its symbols: %s)", value, r.steps, r.layout.Owner,
			spec.Symbols)
	}
	r.Unknown++
	if err := hmm.CheckMemory(48*float64(len(channel.Unseen)), r.MemoryLimit); err != nil {
		return 0, err
	}
	symbol := spec.Symbols.Len() + len(channel.Unseen)
	if spec.Spelled {
		channel.Unseen = append(channel.Unseen, string(name))
	}
	return int32(symbol), nil
}
