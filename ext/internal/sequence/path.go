package sequence

import (
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/jsontext"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// spellings holds each name as results show it.
type spellings struct {
	values  []sqlite.Value
	json    []string
	keys    []string // each between a comma and a colon
	longest int
	// slots holds each name's JSON and a comma, with their length in the last byte, if all fit.
	slots [][slotSize]byte
}

const slotSize = 32

func (n *Names) spellings() *spellings {
	if n.spelled.values == nil {
		n.spell()
	}
	return &n.spelled
}

func (n *Names) spell() {
	s := &n.spelled
	for _, name := range n.List {
		value, json := sqlite.TextValue(name), name
		if number, ok := jsontext.PlainInt(name); ok {
			value = sqlite.IntValue(number)
		} else {
			json = string(jsontext.AppendString(nil, name))
		}
		s.keys = append(s.keys, ","+string(jsontext.AppendString(nil, name))+":")
		s.values, s.json, s.longest = append(s.values, value), append(s.json, json), max(s.longest, len(json))
	}
	if s.longest+1 < slotSize {
		s.slots = make([][slotSize]byte, n.Len())
		for i, json := range s.json {
			s.slots[i][slotSize-1] = byte(copy(s.slots[i][:], json+","))
		}
	}
}

// Longest returns the most bytes that a name takes as JSON.
func (n *Names) Longest() int { return n.spellings().longest }

// WriteProbs writes an object with a probability for each name, to 15 digits.
func (n *Names) WriteProbs(w *jsontext.Writer, probs []float64) {
	out := w.Open('{').Bytes
	start := len(out) - 1
	out = out[:start]
	for i, key := range n.spellings().keys {
		out = jsontext.AppendProb(append(out, key...), probs[i])
	}
	out[start] = '{'
	w.Bytes = append(out, '}')
}

// PathSize bounds the bytes that WritePath needs.
func (n *Names) PathSize(path []int32) int { return len(path)*(n.Longest()+1) + 2 }

// WritePath writes the names of a path as an array.
func (n *Names) WritePath(w *jsontext.Writer, path []int32, meter *work.Meter) error {
	const roomForTheRest = 256
	w.Open('[')
	s, out := n.spellings(), work.Grow(w.Bytes, n.PathSize(path)+roomForTheRest)
	for part := range slices.Chunk(path, 1<<14) {
		if s.slots != nil {
			out = appendSlots(out, s.slots, part)
		} else {
			for _, state := range part {
				out = append(append(out, s.json[state]...), ',')
			}
		}
		if err := meter.AddValues(len(part) / 8); err != nil {
			return err
		}
	}
	if len(path) > 0 {
		out = out[:len(out)-1]
	}
	w.Bytes = append(out, ']')
	return nil
}

// appendSlots copies whole slots, which takes no branch on their length, and lets the next overwrite the excess.
func appendSlots(out []byte, slots [][slotSize]byte, path []int32) []byte {
	at := len(out)
	out = out[:cap(out)]
	for _, state := range path {
		// In halves, which the compiler moves without a call.
		slot, to := &slots[state], (*[slotSize]byte)(out[at:])
		*(*[16]byte)(to[:]), *(*[16]byte)(to[16:]) = [16]byte(slot[:]), [16]byte(slot[16:])
		at += int(slot[slotSize-1])
	}
	return out[:at]
}
