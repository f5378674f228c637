package sequence

import (
	"bytes"
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/advice"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/jsontext"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// Text returns the JSON of a sequence argument that is not NULL, in the value itself or in scratch.
// It checks only that this opens an array.
func Text(v sqlite.Value, scratch *[]byte, meter *work.Meter) (text []byte, err error) {
	text = v.Bytes()
	if v.Type == sqlite.Blob {
		if text, err = jsontext.FromBlob(text, scratch, meter); err != nil {
			return nil, err
		}
	}
	at, first := jsontext.Peek(text, 0)
	if first == '[' {
		return text[at:], nil
	}
	found := jsontext.Excerpt(text)
	if v.IsNumber() {
		found = v.String()
	}
	return nil, advice.New(advice.NotASequence, "a sequence must be a JSON array, but this is "+found,
		"make one from rows with hmm_seq(t, value), or from text with hmm_split(text)")
}

// A Reader scans sequences into memory that it reuses.
type Reader struct {
	Meter       *work.Meter
	MemoryLimit int64

	// Unknown counts the symbols outside the alphabet in the latest sequence.
	Unknown int
	// Extent has its times, if its layout has a clock.
	Extent Extent

	layout   *Layout
	seq      hmm.Sequence
	steps    int
	modelled int     // how many of the channels are not inputs
	ends     []int32 // of the steps up to the last that is known to be in one
	scratch  []byte
	cell     []byte // one value of a row, as JSON
	chunk    *chunk
}

// Read scans the result of [Text] in one pass, and leaves any times to [Reader.ReadData].
// The sequence is valid until the next call.
func (r *Reader) Read(layout *Layout, text []byte) (hmm.Sequence, error) {
	r.modelled, layout = len(layout.Channels), layout.Step()
	if err := r.reset(layout, text); err != nil {
		return nil, err
	}
	at, first := jsontext.Peek(text, 1)
	closed := first == ']'
	if closed {
		at++
	}
	for !closed {
		var err error
		before := r.steps
		switch only := &layout.Channels[0]; {
		case len(layout.Channels) > 1:
			at, closed, err = r.step(text, at)
		case only.Family == hmm.CategoricalFamily:
			at, closed, err = r.symbols(text, at, only.Symbols.tokens())
		default:
			at, closed, err = r.numbers(text, at)
		}
		if err == nil {
			err = r.Meter.AddValues((r.steps - before) * len(r.seq))
		}
		if err != nil {
			return nil, err
		}
	}
	r.markEnds()
	return r.seq, jsontext.ExpectEnd(text, at)
}

const longText = 1 << 16

func (r *Reader) empty(layout *Layout) {
	r.layout, r.steps, r.Unknown, r.ends = layout, 0, 0, nil
	r.Extent = Extent{sqlite.NullValue, sqlite.NullValue}
	r.seq = slices.Grow(r.seq[:0], len(layout.Channels))[:len(layout.Channels)]
	for c := range r.seq {
		channel := &r.seq[c]
		channel.Symbols, channel.Values, channel.Unseen = channel.Symbols[:0], channel.Values[:0], channel.Unseen[:0]
		channel.Ends = nil
	}
}

func (r *Reader) reset(layout *Layout, text []byte) error {
	r.empty(layout)
	if len(text) < longText || len(r.seq) > 1 {
		return nil
	}
	// Growing by doubling would leave as much garbage as there is data.
	steps := 1 + bytes.Count(text, []byte{','})
	if err := hmm.CheckMemory(8*float64(steps), r.MemoryLimit); err != nil {
		return err
	}
	switch only, symbolic := &r.seq[0], layout.Channels[0].Family == hmm.CategoricalFamily; {
	case symbolic && cap(only.Symbols) <= steps:
		only.Symbols = work.Grow[int32](nil, steps+1)
	case !symbolic && cap(only.Values) < steps:
		only.Values = work.Grow[float64](nil, steps)
	}
	return nil
}

// symbols reads about a chunk of steps of one categorical channel.
func (r *Reader) symbols(text []byte, at int, table *tokenTable) (next int, closed bool, err error) {
	if at == len(text) {
		return r.step(text, at)
	}
	if r.chunk == nil {
		r.chunk = new(chunk)
	}
	base, end := at, min(at+chunkSize, len(text))
	commas := r.chunk.load(text[base:end])
	if end == len(text) && text[end-1] == ']' {
		commas, r.chunk.text[end-1-base] = append(commas, uint16(end-1-base)), ','
	}
	channel := &r.seq[0]
	for {
		channel.Symbols = slices.Grow(channel.Symbols, len(commas))
		matched := table.match(channel.Symbols[r.steps:cap(channel.Symbols)], r.chunk, uint(at-base), commas)
		if matched > 0 {
			r.steps += matched
			channel.Symbols, at = channel.Symbols[:r.steps], base+int(commas[matched-1])+1
			commas = commas[matched:]
			if len(commas) == 0 {
				return at, text[at-1] == ']', nil
			}
		}
		if at, closed, err = r.step(text, at); err != nil || closed {
			return at, closed, err
		}
		for len(commas) > 0 && base+int(commas[0]) < at {
			commas = commas[1:]
		}
		if len(commas) == 0 {
			return at, false, nil
		}
	}
}

// numbers reads a stretch of steps of one numeric channel.
func (r *Reader) numbers(text []byte, at int) (next int, closed bool, err error) {
	values := r.seq[0].Values
	for range chunkSize {
		if at < len(text) && text[at] == ' ' {
			at++
		}
		x, end := jsontext.ScanNumber(text, at)
		if end == at || end == len(text) || text[end] != ',' {
			break
		}
		values, at = append(values, x), end+1
	}
	r.seq[0].Values, r.steps = values, len(values)
	return r.step(text, at)
}

// Missing counts the absent observations in the latest sequence.
func (r *Reader) Missing() (count int) {
	for c := range r.modelled {
		for _, symbol := range r.seq[c].Symbols {
			count -= int(symbol >> 31)
		}
		for _, x := range r.seq[c].Values {
			if math.IsNaN(x) {
				count++
			}
		}
	}
	if r.ends != nil {
		count -= r.modelled * (r.steps - r.seq.Lifetime())
	}
	return count
}

// Keep returns the latest sequence for good: a copy or, if it is long and fills them, the reader's own buffers.
func (r *Reader) Keep() hmm.Sequence {
	if first := r.seq[0]; r.steps > longText && 2*r.steps > cap(first.Symbols)+cap(first.Values) {
		kept := r.seq
		r.seq = nil
		return kept
	}
	kept := make(hmm.Sequence, len(r.seq))
	for c, channel := range r.seq {
		kept[c].Symbols = append(kept[c].Symbols, channel.Symbols...)
		kept[c].Values = append(kept[c].Values, channel.Values...)
		kept[c].Ends = channel.Ends // which the reader does not use again
		kept[c].Unseen = append(kept[c].Unseen, channel.Unseen...)
	}
	return kept
}

// Trim lets go of the last layout, and releases the reader's memory if it holds more than about the given bytes.
func (r *Reader) Trim(bytes int) {
	r.layout, r.Extent, r.ends = nil, Extent{}, nil
	held := cap(r.scratch) + cap(r.cell)
	for _, channel := range r.seq[:cap(r.seq)] {
		clear(channel.Unseen[:cap(channel.Unseen)])
		held += 4*cap(channel.Symbols) + 8*cap(channel.Values) + 32*cap(channel.Unseen) + 4*cap(channel.Ends)
	}
	if held > bytes {
		r.seq, r.scratch, r.cell = nil, nil, nil
	}
}
