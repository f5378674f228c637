package sqlfunc

import (
	"fmt"
	"math"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/jsontext"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// fits returns an error unless a result of about the given bytes can be returned.
func (s *session) fits(bytes float64) error {
	if bytes > jsontext.MaxLength {
		return fmt.Errorf("the result could take %.0f bytes, over SQLite's limit of %d; ask for fewer steps, "+
			"or use hmm_steps", bytes, jsontext.MaxLength)
	}
	return hmm.CheckMemory(bytes, s.space.MemoryLimit)
}

// begin starts a result that will take at most about the given bytes.
func (s *session) begin(bytes float64) (*jsontext.Writer, error) {
	if err := s.fits(bytes); err != nil {
		return nil, err
	}
	s.out.Bytes = work.Grow(s.out.Bytes[:0], int(bytes)+512)
	return &s.out, nil
}

// beginShort starts a result whose size needs no check.
func (s *session) beginShort() *jsontext.Writer {
	s.out.Bytes = s.out.Bytes[:0]
	return &s.out
}

func writeProbability(w *jsontext.Writer, logProb float64) {
	w.Raw(`"log_prob":`)
	w.Real(logProb)
	w.Raw(`"prob":`)
	w.Rounded(math.Exp(logProb))
}

// gaps counts the observations that were missing, and the symbols outside the alphabet.
type gaps struct{ missing, unknown int }

// gaps returns those of the sequence that was read last.
func (s *session) gaps() gaps { return gaps{s.reader.Missing(), s.reader.Unknown} }

// finish ends a result with the counts that are not 0.
func (g gaps) finish(w *jsontext.Writer) sqlite.Value {
	if g.missing > 0 {
		w.Key("missing").Int(g.missing)
	}
	if g.unknown > 0 {
		w.Key("unknown").Int(g.unknown)
	}
	w.Close('}')
	return sqlite.JSONValue(w.Bytes)
}

// keyedSize bounds the bytes of an object with a number for each name.
func keyedSize(names []string) (bytes float64) {
	for _, name := range names {
		bytes += float64(len(name) + 28)
	}
	return bytes
}
