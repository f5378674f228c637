package sequence

import (
	"encoding/binary"
	"fmt"
	"math"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/jsontext"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// ReadRows is [Reader.Read] for rows.
func (r *Reader) ReadRows(layout *Layout, rows *Rows) (hmm.Sequence, error) {
	clock := layout.Clock
	r.modelled, layout = len(layout.Channels), layout.Step()
	steps, width := rows.Steps(), len(layout.Channels)
	if len(rows.Values) > 1 && len(rows.Values) != width {
		return nil, fmt.Errorf("a row has %d values, but %s has %s (%s); give a value for each", len(rows.Values),
			layout.Owner, Count(width, "channel"), layout.Names)
	}
	if err := hmm.CheckMemory(float64(rows.Size())+8*float64(steps)*float64(width), r.MemoryLimit); err != nil {
		return nil, err
	}
	r.empty(layout)
	for c := range r.seq {
		if channel := &r.seq[c]; layout.Channels[c].Symbols != nil {
			channel.Symbols = work.Grow(channel.Symbols, steps)[:steps]
		} else {
			channel.Values = work.Grow(channel.Values, steps)[:steps]
		}
	}
	// A stretch of rows stays in the processor's cache while each of its columns is read.
	for lo := 0; lo < steps; lo += stepsPerPoll {
		hi := min(lo+stepsPerPoll, steps)
		for c := range rows.Values {
			for t := r.readPlain(rows, c, lo, hi); t < hi; t = r.readPlain(rows, c, t+1, hi) {
				if err := r.readCell(rows, c, t); err != nil && rows.Skip == nil {
					return nil, &RowError{rows.Row(t), rows.Values[c], err}
				} else if err != nil {
					r.clearCell(rows, c)
					rows.Skip(RowError{rows.Row(t), rows.Values[c], err})
				}
			}
		}
		if err := r.Meter.AddValues((hi - lo) * width / 4); err != nil {
			return nil, err
		}
	}
	r.steps = steps
	r.markEnds()
	if clock != nil {
		if t, err := r.addGaps(clock, rows.TimeOf); err != nil {
			return nil, &RowError{rows.Row(t), rows.times[0], err}
		}
	}
	return r.seq, nil
}

// readPlain reads the steps of a channel from t on, and stops at hi or at a value that is not as usual.
func (r *Reader) readPlain(rows *Rows, c, t, hi int) int {
	switch symbols := r.layout.Channels[c].Symbols; {
	case len(rows.Values) < len(r.seq):
		return t
	case symbols != nil:
		return symbols.plainTable().read(r.seq[c].Symbols[:hi], rows, rows.Values[c], t)
	}
	return readNumbers(r.seq[c].Values[:hi], rows, rows.Values[c], t)
}

func readNumbers(dst []float64, rows *Rows, column, t int) int {
	for ; t < len(dst); t++ {
		switch v := rows.At(rows.Row(t), column); v.Type {
		case sqlite.Real, sqlite.Integer:
			dst[t] = v.Float()
		case sqlite.Null:
			dst[t] = math.NaN()
		case sqlite.Text:
			x, end := jsontext.ScanNumber(v.Bytes(), 0)
			if end == 0 || end < len(v.Bytes()) {
				return t
			}
			dst[t] = x
		default:
			return t
		}
	}
	return t
}

// readCell reads any value, just as it would be read in an array.
func (r *Reader) readCell(rows *Rows, c, t int) (err error) {
	r.steps = t
	if r.cell, err = rows.appendCell(r.cell[:0], t, rows.Values[c]); err != nil {
		return err
	}
	if r.clearCell(rows, c); len(rows.Values) > 1 {
		_, err = r.observation(c, r.cell, 0)
	} else {
		_, err = r.element(r.cell, 0)
	}
	return err
}

// clearCell makes the channels of a column missing in the current step.
func (r *Reader) clearCell(rows *Rows, c int) {
	if len(rows.Values) > 1 {
		r.setMissing(c)
		return
	}
	for c := range r.seq {
		r.setMissing(c)
	}
}

func (r *Reader) setMissing(c int) {
	if channel := &r.seq[c]; r.layout.Channels[c].Symbols != nil {
		channel.Symbols[r.steps] = hmm.Missing
	} else {
		channel.Values[r.steps] = math.NaN()
	}
}

// A plainTable finds the symbols that are short text or integers, as SQL gives them.
type plainTable struct{ *tokenTable }

// In place of a comma, the last byte of these tokens holds the length of text, or marks an integer.
const lengthShift, integerMark = 56, 0xff << 56

func (n *Names) plainTable() plainTable {
	if n.plain.tokenTable == nil {
		var tokens []token
		for symbol, name := range n.List {
			if number, ok := jsontext.PlainInt(name); ok {
				tokens = append(tokens, integerToken(number, symbol))
			}
			var padded [longestToken]byte
			if copy(padded[:], name) < longestToken && padded[0] != 0 {
				tokens = append(tokens, textToken(&padded, len(name), symbol))
			}
		}
		n.plain.tokenTable = newTokenTable(tokens)
	}
	return n.plain
}

func integerToken(n int64, symbol int) token { return token{1, uint64(n), integerMark, int32(symbol)} }

func textToken(text *[longestToken]byte, length, symbol int) token {
	mask := &tokenMasks[length-1]
	return token{
		binary.LittleEndian.Uint64(text[:]) & mask[0], binary.LittleEndian.Uint64(text[8:]) & mask[1],
		binary.LittleEndian.Uint64(text[16:])&mask[2] | uint64(length)<<lengthShift, int32(symbol),
	}
}

func (p plainTable) read(dst []int32, rows *Rows, column, t int) int {
	for ; t < len(dst); t++ {
		var wanted token
		switch v := rows.At(rows.Row(t), column); {
		case v.Type == sqlite.Text && uint(len(v.Bytes())-1) < longestToken-1:
			wanted = textToken((*[longestToken]byte)(v.Padded()), len(v.Bytes()), 0)
		case v.Type == sqlite.Integer:
			wanted = integerToken(v.Int(), 0)
		case v.Type == sqlite.Null:
			dst[t] = hmm.Missing
			continue
		default:
			return t
		}
		found := p.find(wanted.a, wanted.b, wanted.c)
		if found.a == 0 {
			return t
		}
		dst[t] = found.symbol
	}
	return t
}
