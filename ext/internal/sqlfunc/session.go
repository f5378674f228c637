package sqlfunc

import (
	"runtime"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/bridge"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/jsontext"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sequence"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/steps"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/store"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// keptBytes is the most that a buffer holds on to between statements.
const keptBytes = 4 << 20

// A session is the extension's state on one connection, whose calls never overlap.
type session struct {
	conn    *bridge.Conn
	host    Host
	threads int
	// defaultLimit is the memory limit that the connection began with.
	defaultLimit int64

	meter   work.Meter
	models  store.Store
	reader  sequence.Reader
	rows    sequence.Rows // those that an aggregate read last
	space   hmm.Workspace
	decoder steps.Decoder
	out     jsontext.Writer
	scratch []byte

	results resultCache
	scans   map[string]*scanCache // by table-valued function
}

func newSession(conn *bridge.Conn, host Host) *session {
	s := &session{conn: conn, host: host, threads: runtime.GOMAXPROCS(0), scans: map[string]*scanCache{}}
	s.meter.Interrupt, s.space.Interrupt = conn.Interrupted, conn.Interrupted
	s.models.Conn, s.models.Meter, s.reader.Meter = conn, &s.meter, &s.meter
	s.decoder = steps.Decoder{Space: &s.space, Meter: &s.meter}
	s.defaultLimit = defaultMemoryLimit()
	s.setMemoryLimit(s.defaultLimit)
	conn.OnRunEnd, conn.Explain = s.trim, s.explain
	return s
}

func (s *session) setMemoryLimit(bytes int64) {
	s.space.MemoryLimit, s.models.MemoryLimit, s.reader.MemoryLimit = bytes, bytes, bytes
}

// trim forgets a statement's results, and the buffers that only a large call needed.
func (s *session) trim() {
	s.results.forget()
	s.rows = sequence.Rows{}
	s.space.Trim(keptBytes)
	s.reader.Trim(keptBytes)
	s.out.Bytes, s.scratch = trimmed(s.out.Bytes), trimmed(s.scratch)
}

func trimmed(buffer []byte) []byte {
	if cap(buffer) > keptBytes {
		return nil
	}
	return buffer[:0]
}

// model returns the model of a scalar function's first argument, or nil for NULL.
func (s *session) model(call *bridge.Call) (*store.Entry, error) {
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
	text, err := sequence.Text(obs, &s.scratch, &s.meter)
	if err != nil {
		return nil, err
	}
	if layout.Clock == nil {
		return s.reader.Read(layout, text)
	}
	data, err := s.reader.SplitTimes(text, false)
	if err != nil {
		return nil, err
	}
	return s.reader.ReadData(layout, data)
}
