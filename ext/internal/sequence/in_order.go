package sequence

import (
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// InOrder is [Rows.Sort] for rows whose times may be equal. It visits them from the earliest on, and says of each
// whether its time is later than that of the one before.
func (r *Rows) InOrder(times []int, meter *work.Meter, visit func(row int, later bool)) error {
	o := ordering{Rows: r, times: times, meter: meter}
	if sorted, err := o.isSorted(); err != nil {
		return err
	} else if sorted {
		for t := 0; t < r.Steps() && err == nil; t++ {
			visit(r.Row(t), true)
			err = meter.AddValues(1)
		}
		return err
	}
	stamps, err := o.stamps()
	if err == nil {
		stamps, err = o.sort(stamps)
	}
	for t := 0; t < len(stamps) && err == nil; t++ {
		visit(int(stamps[t].row), t == 0 || o.compare(stamps[t-1], stamps[t]) != 0)
		err = meter.AddValues(1)
	}
	return err
}

// HasParts reports whether a valid time is a JSON array.
func HasParts(t sqlite.Value) bool { return t.IsText() && holdsChannels(t.Bytes()) }
