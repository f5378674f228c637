package decoded

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/advice"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/bridge"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sequence"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/steps"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
)

// A sourceSequence is the rows of one sequence or of a window of it, and what has been worked out from them.
// Its entries are its steps, and then any rows that are left out.
type sourceSequence struct {
	buffer *bridge.Buffer
	key    []sqlite.Value // the values of by in one of its rows; a plain scan does not read them
	rows   sequence.Rows
	extent
	bytes int

	leftOut    []sequence.RowError
	unscreened bool // whether other rows of the sequence would decide which those are

	lo, hi   int                      // the steps that are wanted
	margins  [2]int                   // the steps on each side of those that are first tried
	affords  func(steps float64) bool // as in an [hmm.Window], if it is open
	parts    []*part                  // one for each of their models
	partOf   []*part                  // by step, if not all have the first; nil where the model is NULL
	runs     []steps.Run              // by step
	computed uint64                   // a bit for each added column that is ready to be filled in

	sorted, parsed, kept, inRowids bool
	times                          steps.Index
}

func (q *sourceSequence) entries() int { return q.rows.Steps() + len(q.leftOut) }

func (q *sourceSequence) row(entry int) int {
	if steps := q.rows.Steps(); entry >= steps {
		return q.leftOut[entry-steps].Row
	}
	return q.rows.Row(entry)
}

// hold accounts for memory that a sequence is about to take.
func (r *reader) hold(q *sourceSequence, bytes int) error {
	if q.kept {
		r.bytes += bytes
	}
	return r.s.Reserve(&q.bytes, bytes)
}

func (r *reader) sort(q *sourceSequence) error {
	if q.sorted {
		return nil
	}
	err := hmm.CheckMemory(float64(q.bytes+sequence.RowBytes*q.rows.Len()), r.s.Space.MemoryLimit)
	if err == nil && r.skips {
		err = r.screen(q)
	} else if err == nil {
		err = q.rows.Sort(r.times, r.s.Meter)
	}
	advice.Replace(err, advice.RepeatedTime, "a sequence has one row for each time, so name what tells the sequences "+
		"apart with by=column, or break ties with a second column, as time=(column, rowid) does")
	q.sorted, q.hi = err == nil, q.rows.Steps()
	return r.inRow(q, nil, err)
}

// position is how a message counts steps, which is wrong for all but a whole sequence.
var position = regexp.MustCompile(` at position \d+`)

// inRow adds the column and the row to an error that one value caused, perhaps in a part.
func (r *reader) inRow(q *sourceSequence, p *part, err error) error {
	if err == nil {
		return nil
	}
	if bad, ok := errors.AsType[*hmm.ValueError](err); ok && p != nil {
		first := 0
		if math.IsNaN(bad.Value) { // only an input is refused for being missing
			first = len(p.Model.Layout.Channels)
		}
		channel := first + slices.IndexFunc(p.Seq[first:], func(c hmm.Channel) bool {
			return len(c.Values) > 0 && cmp.Compare(c.Values[bad.Position], bad.Value) == 0
		})
		err = &sequence.RowError{Row: q.rows.Row(p.first + bad.Position), Column: p.placeOf(channel), Err: err}
	}
	at, ok := errors.AsType[*sequence.RowError](err)
	if !ok {
		return err
	}
	if q.open[lower] || p != nil && p.first > 0 {
		err = errors.New(position.ReplaceAllString(err.Error(), ""))
	}
	keys := []int{len(r.src.columns)}
	if r.src.rowid == "" {
		keys = slices.Concat(r.byColumns, r.timeColumns)
	}
	var row []string
	for _, column := range keys {
		row = append(row, r.src.shown(column)+" "+sequence.Shown(q.rows.At(at.Row, r.places[column])))
	}
	return fmt.Errorf("in column %s of the row with %s, %w", r.nameAt(at.Column), strings.Join(row, " and "), err)
}

// nameAt returns the name of the column at a place in a row.
func (r *reader) nameAt(place int) string { return r.src.shown(slices.Index(r.places, place)) }
