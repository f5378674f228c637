package decoded

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/bridge"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
)

// A scanPlan says which equalities a scan of a decoded table uses. Those on by choose whole
// sequences, and the last may choose steps within them, so none changes a row's state.
type scanPlan struct {
	used    uint64   // as in a request
	by      []lookup // those of the first keys
	step    stepLookup
	ordered bool // whether the sequences must come in order of by
}

// A lookup is an equality on a column of by.
type lookup struct {
	place int // in by
	// anyCollation says that the comparison may find texts equal that the column's own collation does not.
	anyCollation bool
}

type stepLookup int

const (
	allSteps stepLookup = iota
	stepsByTime
	stepByRowid
)

// The costs make a join look sequences up, since all lookups together cost what one scan does.
// It looks single rows up only for a small table, since that keeps sequences in memory.
const (
	scanCost, scanRows         = 1e9, 1_000_000
	sequenceCost, sequenceRows = 500, 1000
	rowCost                    = 1e4
)

// Plan implements [bridge.Table].
func (t *table) Plan(r *bridge.Request) bridge.Plan {
	p, plan := &scanPlan{used: r.Used}, bridge.Plan{Cost: scanCost, Rows: scanRows}
	if t.broken == nil {
		t.chooseKeys(r, p, &plan)
		p.ordered = p.step == allSteps && len(r.OrderBy) > 0 && len(r.OrderBy) <= len(t.byColumns) &&
			slices.Equal(r.OrderBy, t.byColumns[:len(r.OrderBy)]) &&
			!slices.ContainsFunc(plan.Keys, func(e bridge.Equality) bool { return e.List })
	}
	name := fmt.Sprint(*p)
	if _, known := t.planIDs[name]; !known {
		t.planIDs[name], t.plans = len(t.plans), append(t.plans, p)
	}
	plan.ID, plan.Ordered = t.planIDs[name], p.ordered
	return plan
}

func (t *table) chooseKeys(r *bridge.Request, p *scanPlan, plan *bridge.Plan) {
	// A collation that a host has added can only be asked about, so it must be the column's own.
	use := func(column int, collation string) (anyCollation, ok bool) {
		for _, e := range r.Equalities {
			own := strings.EqualFold(e.Collation, collation) || strings.EqualFold(e.Collation, sqlite.Binary)
			if e.Column == column && len(plan.Keys) < bridge.MaxKeys && (own || isBuiltIn(e.Collation) && isBuiltIn(collation)) {
				e.List = e.List && isBuiltIn(collation)
				plan.Keys = append(plan.Keys, e)
				return e.List || !own, true
			}
		}
		return false, false
	}
	uses := func(column int) bool {
		_, ok := use(column, sqlite.Binary)
		return ok
	}
	if t.src.rowid != "" && (uses(bridge.RowID) || t.src.rowidColumn >= 0 && uses(t.src.rowidColumn)) {
		p.step, plan.Cost, plan.Rows = stepByRowid, rowCost, 1
		return
	}
	for place, column := range t.byColumns {
		if anyCollation, ok := use(column, t.src.columns[column].collation); ok {
			p.by = append(p.by, lookup{place, anyCollation})
		}
	}
	whole := len(p.by) == len(t.byColumns)
	if len(p.by) > 0 {
		plan.Cost, plan.Rows = sequenceCost, sequenceRows
		if !whole {
			plan.Cost, plan.Rows = 1.5*sequenceCost, 10*sequenceRows
		}
	}
	if first := t.timeColumns[0]; first < len(t.src.columns) && isBuiltIn(t.src.columns[first].collation) &&
		uses(first) {
		p.step, plan.Cost, plan.Rows = stepsByTime, rowCost, 1
		if !whole {
			plan.Cost, plan.Rows = 100*rowCost, 100
		}
	}
}
