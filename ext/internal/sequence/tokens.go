package sequence

import (
	"encoding/binary"
	"math/bits"
	"math/rand/v2"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/jsontext"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
)

// The fast path for symbols does not parse. It cuts the text at commas and looks
// each piece up among the exact JSON spellings of the alphabet. A piece that
// matches is valid JSON by construction, and any other goes to the parser.

//go:generate go run -C ../../../cmd/generate ./scanner -out ../../ext/internal/sequence/scanner_amd64.s -stubs ../../ext/internal/sequence/stubs_amd64.go -pkg sequence

const (
	chunkSize    = 4096
	longestToken = 24
)

// A chunk is a copy of part of the text, with room to read past its end.
type chunk struct {
	text   [chunkSize + 64]byte
	commas [chunkSize + 64]uint16
}

// load copies text, of 1 to chunkSize bytes, and returns the positions of its commas.
func (c *chunk) load(text []byte) []uint16 {
	*(*[64]byte)(c.text[copy(c.text[:], text):]) = [64]byte{}
	return c.commas[:findCommas(c, len(text))]
}

func findCommasGo(c *chunk, size int) (count int) {
	for at, b := range c.text[:size] {
		c.commas[count] = uint16(at)
		if b == ',' {
			count++
		}
	}
	return count
}

// A token includes the comma after it, so equal words mean equal lengths.
type token struct {
	a, b, c uint64 // its bytes, and zeros after them; all 0 in an empty slot
	symbol  int32
}

// tokenMasks keeps the first so many bytes of a piece, and its comma.
var tokenMasks = func() (masks [longestToken][4]uint64) {
	for length := range masks {
		for at := range min(length+1, longestToken) {
			masks[length][at/8] |= 0xff << (at % 8 * 8)
		}
	}
	return masks
}()

// A tokenTable is a hash table with linear probing.
type tokenTable struct {
	slots      []token
	multiplier uint64
	shift      uint
}

func (n *Names) tokens() *tokenTable {
	if n.table == nil {
		var tokens []token
		add := func(spelling string, symbol int) {
			var padded [longestToken]byte
			if copy(padded[:], spelling+",") > len(spelling) {
				word := func(i int) uint64 { return binary.LittleEndian.Uint64(padded[8*i:]) }
				tokens = append(tokens, token{word(0), word(1), word(2), int32(symbol)})
			}
		}
		for symbol, name := range n.List {
			add(string(jsontext.AppendString(nil, name)), symbol)
			if _, end := jsontext.ScanNumber([]byte(name), 0); end == len(name) && jsontext.Value(name).Text() == name {
				add(name, symbol)
			}
		}
		add("null", hmm.Missing)
		add(`""`, hmm.Missing)
		n.table = newTokenTable(tokens)
	}
	return n.table
}

// newTokenTable looks for a multiplier without collisions, each of which would cost mispredicted branches.
func newTokenTable(tokens []token) (best *tokenTable) {
	size, attempts := 2*len(tokens), 1
	if len(tokens) <= 256 {
		size, attempts = len(tokens)*min(8, 1+len(tokens)/4)+1, 32
	}
	width := bits.Len(uint(size))
	rng, fewest := rand.NewPCG(1, 1), 0
	trial := &tokenTable{}
	for range attempts {
		*trial = tokenTable{append(trial.slots[:0], make([]token, 1<<width)...), rng.Uint64() | 1, uint(64 - width)}
		collisions := 0
		for _, t := range tokens {
			slot := trial.home(t.a, t.b, t.c)
			for ; trial.slots[slot].a != 0; slot = (slot + 1) % uint64(len(trial.slots)) {
				collisions++
			}
			trial.slots[slot] = t
		}
		if best == nil || collisions < fewest {
			best, trial, fewest = trial, &tokenTable{}, collisions
		}
		if fewest == 0 {
			break
		}
	}
	return best
}

func (t *tokenTable) home(a, b, c uint64) uint64 {
	return (a + bits.RotateLeft64(b, 21) + bits.RotateLeft64(c, 43)) * t.multiplier >> (t.shift & 63)
}

// find returns the slot of a token, or an empty one.
func (t *tokenTable) find(a, b, c uint64) *token {
	for slot := t.home(a, b, c); ; slot++ {
		if s := &t.slots[slot&uint64(len(t.slots)-1)]; s.a == 0 || (s.a^a)|(s.b^b)|(s.c^c) == 0 {
			return s
		}
	}
}

// matchGo looks up the pieces of a chunk from start on that end at commas, until
// one is not a known spelling. It returns how many it wrote to symbols.
func (t *tokenTable) matchGo(symbols []int32, text *chunk, start uint, commas []uint16) int {
	for i, comma := range commas {
		if text.text[start] == ' ' { // as Python writes them
			start++
		}
		length := uint(comma) - start
		if length >= longestToken {
			return i
		}
		piece, mask := text.text[start:][:longestToken], &tokenMasks[length]
		a, b, c := binary.LittleEndian.Uint64(piece)&mask[0], binary.LittleEndian.Uint64(piece[8:])&mask[1],
			binary.LittleEndian.Uint64(piece[16:])&mask[2]
		found := t.find(a, b, c)
		if found.a == 0 {
			return i
		}
		symbols[i], start = found.symbol, uint(comma)+1
	}
	return len(commas)
}
