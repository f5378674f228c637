package ext

import (
	"errors"
	"fmt"
	"runtime"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/jsontext"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sequence"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/store"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
)

const (
	defaultMemoryLimit = 2 << 30
	// keptBytes is the most that a buffer holds on to between statements.
	keptBytes = 4 << 20
)

// A session is the extension's state on one connection, whose calls never overlap.
type session struct {
	conn     *sqlite.Conn
	progress func(share float64)
	threads  int

	pace    jsontext.Pace
	models  store.Store
	reader  sequence.Reader
	work    hmm.Workspace
	out     jsontext.Writer
	scratch []byte

	memo      memo
	decodings map[string]*decodings // by table-valued function
	// How often each algorithm has run, for hmm_debug.
	viterbiRuns, forwardRuns, posteriorRuns int
}

func newSession(conn *sqlite.Conn, progress func(float64)) *session {
	s := &session{conn: conn, progress: progress, threads: runtime.GOMAXPROCS(0), decodings: map[string]*decodings{}}
	s.pace.Interrupt, s.work.Interrupt = conn.Interrupted, conn.Interrupted
	s.models.Conn, s.models.Pace, s.reader.Pace = conn, &s.pace, &s.pace
	s.setMemoryLimit(defaultMemoryLimit)
	conn.OnRunEnd, conn.Explain = s.trim, explain
	return s
}

func (s *session) setMemoryLimit(bytes int64) {
	s.work.MemoryLimit, s.models.MemoryLimit, s.reader.MemoryLimit = bytes, bytes, bytes
}

// trim forgets a statement's results, and the buffers that only a large call needed.
func (s *session) trim() {
	s.memo.forget()
	s.work.Trim(keptBytes)
	s.reader.Trim(keptBytes)
	s.out.Bytes, s.scratch = trimmed(s.out.Bytes), trimmed(s.scratch)
}

func trimmed(buffer []byte) []byte {
	if cap(buffer) > keptBytes {
		return nil
	}
	return buffer[:0]
}

// explain adds what only SQL users can do about an error.
func explain(err error) error {
	if _, ok := errors.AsType[*hmm.MemoryError](err); ok {
		return fmt.Errorf("%w; hmm_config('memory_limit', bytes) raises the limit", err)
	}
	return err
}

// model returns the model of a scalar function's first argument, or nil for NULL.
func (s *session) model(call *sqlite.Call) (*store.Entry, error) {
	arg := call.Args()[0]
	if arg.Type == sqlite.Null {
		return nil, nil
	}
	if token := call.Pinned(); token != 0 {
		if e := s.models.Document(token); e != nil {
			return e, nil
		}
	}
	e, err := s.models.Find(arg, call.Since())
	if err == nil && !e.Stored() {
		call.Pin(e.Token) // spares reading a constant document again for each row
	}
	return e, err
}

// read scans a sequence argument, which is valid until the next one is read.
func (s *session) read(layout *sequence.Layout, obs sqlite.Value) (hmm.Sequence, error) {
	text, err := sequence.Text(obs, &s.scratch, &s.pace)
	if err != nil {
		return nil, err
	}
	return s.reader.Read(layout, text)
}

// json returns the text of an argument that holds JSON. A blob's is valid until the next is read.
func (s *session) json(arg sqlite.Value) ([]byte, error) {
	switch arg.Type {
	case sqlite.Blob:
		return jsontext.FromBlob(arg.Bytes(), &s.scratch, &s.pace)
	case sqlite.Integer, sqlite.Real:
		return []byte(arg.String()), nil
	}
	return arg.Bytes(), nil
}

// fits returns an error unless a result of about the given bytes can be returned.
func (s *session) fits(bytes float64) error {
	if bytes > jsontext.MaxLength {
		return fmt.Errorf("the result could take %.0f bytes, over SQLite's limit of %d; ask for fewer steps, or use hmm_steps", bytes, jsontext.MaxLength)
	}
	return hmm.CheckMemory(bytes, s.work.MemoryLimit)
}

// begin starts a result that will take at most about the given bytes.
func (s *session) begin(bytes float64) (*jsontext.Writer, error) {
	if err := s.fits(bytes); err != nil {
		return nil, err
	}
	s.out.Bytes = jsontext.Grow(s.out.Bytes[:0], int(bytes)+512)
	return &s.out, nil
}

// beginShort starts a result whose size needs no check.
func (s *session) beginShort() *jsontext.Writer {
	s.out.Bytes = s.out.Bytes[:0]
	return &s.out
}

// keep returns an argument that outlasts its call.
func (s *session) keep(arg sqlite.Value) (sqlite.Value, error) {
	copied, err := jsontext.AppendPaced(nil, arg.Bytes(), &s.pace)
	if err != nil {
		return sqlite.NullValue, err
	}
	return arg.WithBytes(copied), nil
}

// optional returns an argument, or NULL if the call has too few.
func optional(args []sqlite.Value, index int) sqlite.Value {
	if index < len(args) {
		return args[index]
	}
	return sqlite.NullValue
}

// wholeNumber reads an argument that is a number, or the text of one.
func wholeNumber(arg sqlite.Value, name string, low, high int64) (int64, error) {
	n, ok := arg.Whole()
	if !ok {
		n, ok = jsontext.PlainInt(arg.String())
	}
	if !ok || n < low || n > high {
		return 0, fmt.Errorf("%s is %s; it must be a whole number from %d to %d", name, shown(arg), low, high)
	}
	return n, nil
}

// shown spells a value for a message.
func shown(v sqlite.Value) string {
	if v.IsNumber() || v.Type == sqlite.Null {
		return v.String()
	}
	return jsontext.Excerpt(v.Bytes())
}
