package decoded

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/bridge"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
)

// A scanPlan says which conditions a scan of a decoded table uses. Those on by choose whole
// sequences, and the others choose rows within them, so none changes a row's state.
type scanPlan struct {
	used uint64   // as in a request
	by   []lookup // those of the first keys
	step stepLookup
	// anyTimeCollation is as in a lookup.
	anyTimeCollation bool
	limits           []limit // those of the last keys
	ordered          bool    // whether the sequences must come in order of by
	mayEndEarly      bool    // whether a LIMIT may end it early
	rows             int     // about how many that takes, if it is known and they are few
	merged           bool    // whether the rows must come in order of time
	toward           side
}

// A limit is a bound on a column. For from_end it may be an equality.
type limit struct {
	on     limitKind
	place  int // in by
	side   side
	strict bool
}

type limitKind int

const (
	onTime limitKind = iota
	onRowid
	onKey
	onFromEnd
)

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
	// A bound is always worth having, but no reason to change the order of a join.
	boundedShare = 0.99
)

// A table keeps its plans, so they tell only so many values of a LIMIT apart.
const knownRowsStep, mostKnownRows = 8, 2048

// Plan implements [bridge.Table].
func (t *table) Plan(r *bridge.Request) bridge.Plan {
	p, plan := &scanPlan{used: r.Used}, bridge.Plan{Cost: scanCost, Rows: scanRows}
	if t.broken == nil {
		t.chooseKeys(r, p, &plan)
		if p.step != stepByRowid {
			t.chooseLimits(r, p, &plan)
			t.chooseMerge(r, p)
		}
		p.ordered = p.step == allSteps && !r.Descending && len(r.OrderBy) > 0 && len(r.OrderBy) <= len(t.byColumns) &&
			slices.Equal(r.OrderBy, t.byColumns[:len(r.OrderBy)]) &&
			!slices.ContainsFunc(plan.Keys, func(e bridge.Equality) bool { return e.List })
		p.merged = p.merged && !p.ordered
		p.mayEndEarly = r.Limited && (p.ordered || len(r.OrderBy) == 0)
		if r.Limited && r.Rows < mostKnownRows {
			p.rows = (r.Rows + knownRowsStep - 1) / knownRowsStep * knownRowsStep
		}
	}
	name := fmt.Sprint(*p)
	if _, known := t.planIDs[name]; !known {
		t.planIDs[name], t.plans = len(t.plans), append(t.plans, p)
	}
	plan.ID, plan.Ordered = t.planIDs[name], p.ordered || p.merged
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
		key := plan.Keys[len(plan.Keys)-1]
		p.anyTimeCollation = key.List || !strings.EqualFold(key.Collation, sqlite.Binary)
		p.step, plan.Cost, plan.Rows = stepsByTime, rowCost, 1
		if !whole {
			plan.Cost, plan.Rows = 100*rowCost, 100
		}
	}
}

// sourceColumnOf numbers a column of a request as the source does, with one number for the rowid and its alias.
func (t *table) sourceColumnOf(column int) int {
	switch {
	case t.src.rowid != "" && (column == bridge.RowID || column == t.src.rowidColumn):
		return len(t.src.columns)
	case column >= len(t.src.columns):
		return absent
	}
	return column
}

func (t *table) isTime(column int) bool {
	first := t.timeColumns[0]
	if first == t.src.rowidColumn {
		first = len(t.src.columns)
	}
	return t.sourceColumnOf(column) == first
}

func (t *table) chooseLimits(r *bridge.Request, p *scanPlan, plan *bridge.Plan) {
	add := func(key bridge.Equality, l limit) {
		if len(plan.Keys) < bridge.MaxKeys {
			plan.Keys, p.limits, plan.Cost = append(plan.Keys, key), append(p.limits, l), boundedShare*plan.Cost
		}
	}
	fromEnd := t.addedNumber(fromEndName)
	for _, e := range r.Equalities {
		if e.Column == fromEnd && !e.IS {
			add(e, limit{on: onFromEnd})
		}
	}
	for _, b := range r.Bounds {
		l := limit{place: slices.Index(t.byColumns, b.Column), side: side(bit(b.Upper)), strict: b.Strict}
		switch {
		case b.Column == fromEnd && b.Upper:
			l.on = onFromEnd
		case t.isTime(b.Column) && strings.EqualFold(b.Collation, sqlite.Binary):
			l.on = onTime
		case t.sourceColumnOf(b.Column) == len(t.src.columns):
			l.on = onRowid
		case l.place >= 0 && isBuiltIn(b.Collation) && strings.EqualFold(b.Collation, t.byColumn(l.place).collation) &&
			!t.byColumn(l.place).untyped:
			l.on = onKey
		default:
			continue
		}
		add(b.Equality, l)
	}
}

// chooseMerge leaves the order to SQLite unless a LIMIT and an index promise that few rows will be read.
// Any error will come up again when the scan begins.
func (t *table) chooseMerge(r *bridge.Request, p *scanPlan) {
	if !r.Limited || len(r.OrderBy) != 1 || !t.isTime(r.OrderBy[0]) || t.reading {
		return
	}
	if t.knownOrder != nil && !t.knownOrder.byTime { // an index may have been created since
		t.knownOrder = nil
	}
	t.reading = true
	order, err := t.ordering()
	t.reading = false
	p.merged, p.toward = err == nil && order.byTime, side(bit(!r.Descending))
}
