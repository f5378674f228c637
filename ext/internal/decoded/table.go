// Package decoded implements decoded tables, which show a source's rows with their states.
//
// A plan (plan.go) picks the conditions that a cursor (cursor.go) turns into questions for sequences, and a selection
// of their rows. A reader answers a question by one of two routes (route.go), perhaps with too many rows, and SQLite
// then judges each. It reads whole sequences, from its cache (lookup.go, cache.go) or by a query on the source
// (query.go). Or it walks along an index (walker_list.go, walker.go), and reads windows whose margins are proven wide
// enough (window.go). Either way the rows become a part for each model (parts.go), which gives the columns
// (columns.go). Under ORDER BY time they are merged (merge.go) or ranked (ranking.go).
package decoded

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sqlite-hmm/sqlite-hmm/ext/classname"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/bridge"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sequence"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/steps"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/store"
)

// A Session is what decoded tables share with the other functions of a connection.
type Session struct {
	*steps.Decoder
	Conn   *bridge.Conn
	Models *store.Store
	Reader *sequence.Reader
	// Trim releases the buffers that only a large sequence needed.
	Trim func()
}

// Module returns the one that makes decoded tables.
func Module(s *Session) bridge.Module { return bridge.Module{Name: "hmm", Connect: s.connect} }

// A table is a source's rows with their step columns: CREATE VIRTUAL TABLE ... USING hmm(...).
type table struct {
	s    *Session
	home string // its database
	mark string // of its scans, in a statement's program
	*definition
	src *source
	// broken is why the source could not be used when the connection met this table, which DROP TABLE must survive.
	broken error

	// Numbers of the source's columns.
	byColumns, timeColumns, valueColumns []int
	modelAt, labelAt                     int // or -1

	plans   []*scanPlan
	planIDs map[string]int

	reading    bool    // whether a query on the source is running
	snapshot   *reader // the one that all cursors share while a statement inserts into the source
	snapshotAt int     // the connection's count of changes when that was taken

	// What has been found out since the schema last changed.
	compilations int              // of the query that notices such changes
	indexed      map[string][]int // by the columns of a lookup, those that an index serves
	heldBack     map[string]bool  // the queries whose groups SQLite would sort
	knownOrder   *ordering
	writer       writer
}

func (s *Session) connect(def bridge.Definition) (bridge.Table, error) {
	t := &table{s: s, home: def.Database, mark: def.Mark, modelAt: -1, labelAt: -1, planIDs: map[string]int{},
		indexed: map[string][]int{}}
	err := t.resolve(def.Arguments)
	if err == nil && def.Creating && t.modelAt < 0 {
		var model *store.Entry
		if model, err = t.findModel(t.model, s.Conn.Clock()); err == nil {
			_, err = t.valuesFor(model)
		}
		if err == nil && t.runGap > 0 && !model.Params.Stepped {
			err = fmt.Errorf("run_gap is for a model with a step, but %s has none, so no gap ends its runs; leave it out",
				model.Layout.Owner)
		}
	}
	if _, fromSQLite := errors.AsType[*sqlite.Error](err); err == nil || def.Creating || fromSQLite {
		return t, err
	}
	t.broken = err
	if t.src == nil {
		t.src = &source{rowidColumn: -1}
	}
	if t.definition != nil { // a query on these then gets the true cause, and not "no such column"
		for _, name := range slices.Concat(t.by, t.time, t.value, t.label) {
			if t.src.index(name) < 0 {
				t.src.columns = append(t.src.columns, sourceColumn{name: name, collation: sqlite.Binary})
			}
		}
	}
	return t, nil
}

func (t *table) resolve(arguments []string) (err error) {
	if t.definition, err = parseDefinition(arguments); err != nil {
		return err
	}
	if t.src, err = t.s.findSource(t.home, t.definition); err != nil {
		return err
	}
	var byErr, timeErr, valueErr, labelErr error
	t.byColumns, byErr = t.src.findAll(t.by, "by")
	t.timeColumns, timeErr = t.src.findAll(t.time, "time")
	t.valueColumns, valueErr = t.src.findAll(t.value, "value")
	if t.modelColumn != "" {
		t.modelAt, err = t.src.find(t.modelColumn, "model")
	}
	if t.label != nil {
		t.labelAt, labelErr = t.src.find(t.label[0], "label")
	}
	if t.time == nil {
		t.timeColumns = []int{len(t.src.columns)}
		if t.src.rowid == "" {
			timeErr = fmt.Errorf("the source %q has no rowid to order it by; give time=column", t.src.name)
		}
	}
	return cmp.Or(byErr, timeErr, valueErr, labelErr, err)
}

// check returns an error if the source is not what it was.
func (t *table) check() error {
	if t.broken != nil {
		return fmt.Errorf("%w; if that is mended, open the database anew", t.broken)
	}
	// SQLite compiles a statement again after each change of schema.
	watch := "SELECT 1 FROM " + sqlite.Quote(t.src.database) + ".sqlite_master LIMIT 0"
	if err := t.s.Conn.Query(watch, nil); err == nil && t.s.Conn.Compilations(watch) == t.compilations {
		return nil
	}
	now, err := t.s.findSource(t.home, t.definition)
	if err == nil {
		err = t.src.checkSame(now)
	}
	if err == nil {
		t.compilations = t.s.Conn.Compilations(watch)
		t.indexed, t.heldBack, t.knownOrder, t.writer = map[string][]int{}, map[string]bool{}, nil, writer{}
	}
	return err
}

func (t *table) findModel(arg sqlite.Value, since uint64) (*store.Entry, error) {
	if strings.EqualFold(t.src.database, "temp") { // which holds no models
		return t.s.Models.Find(arg, since)
	}
	return t.s.Models.FindIn(t.src.database, arg, since)
}

// absent stands for the column of a channel that value leaves out.
const absent = -1

// valuesFor returns the columns of a model's channels and inputs. Inputs that value has no room for go by name.
func (t *table) valuesFor(model *store.Entry) ([]int, error) {
	layout := &model.Layout
	if layout.Inputs == nil || len(t.value) > layout.Names.Len() {
		return t.columnsFor(layout.Step())
	}
	inputs, missing := t.src.findAll(layout.Inputs.List, "an input of "+layout.Owner)
	if missing != nil && len(t.value) == 1 && layout.Names.Len() > 1 { // one column may hold whole steps
		return t.valueColumns, nil
	}
	channels, err := t.columnsFor(layout)
	return slices.Concat(channels, inputs), cmp.Or(err, missing)
}

// columnsFor goes by name where the names allow it, and else in the given order.
func (t *table) columnsFor(layout *sequence.Layout) ([]int, error) {
	names, owner := layout.Names, layout.Owner
	if t.value == nil {
		columns, err := t.src.findAll(names.List, "a channel of "+owner)
		if err != nil && names.Numbered() {
			err = fmt.Errorf("the channels of %s have no names to find their columns by; give value=column", owner)
		}
		return columns, err
	}
	if columns := t.classColumns(layout); columns != nil {
		return columns, nil
	}
	named, matches, displaced := slices.Repeat([]int{absent}, names.Len()), 0, false
	for c, name := range names.List {
		if place := slices.Index(t.valueColumns, t.src.index(name)); place >= 0 {
			named[c], displaced = t.valueColumns[place], displaced || place != c
			matches++
		}
	}
	switch {
	case matches == len(t.value):
		return named, nil
	case displaced || len(t.value) > 1 && len(t.value) != names.Len():
		return nil, fmt.Errorf("value is (%s), but %s has %s (%s); give a column for each, in that order",
			strings.Join(t.value, ", "), owner, sequence.Count(names.Len(), "channel"), names)
	}
	return t.valueColumns, nil
}

// classColumns returns nil unless the channels are scores, and the first values spell their states. Inputs may follow.
func (t *table) classColumns(layout *sequence.Layout) []int {
	states, count := layout.Names.List, 0
	for count < len(layout.Channels) && layout.Channels[count].Family.Describe().Scored {
		count++
	}
	if count == 0 || len(t.value) != len(states) {
		return nil
	}
	classes, columns := classname.Of(t.value[:count], states[:count]), slices.Clone(t.valueColumns)
	if classes == nil {
		return nil
	}
	for c, state := range states[:count] {
		columns[c] = t.valueColumns[slices.Index(classes, state)]
	}
	for c := count; c < len(states); c++ { // which must not be displaced
		if place := slices.Index(t.valueColumns, t.src.index(states[c])); place >= 0 && place != c {
			return nil
		}
	}
	return columns
}

// Declaration implements [bridge.Table]. A virtual source may be one that views are not to read.
func (t *table) Declaration() (columns []string, innocuous bool) {
	for _, c := range t.src.columns {
		declared := ""
		if c.declares("HIDDEN") { // a virtual table would hide such a column
			declared = c.affinity()
		} else if c.declared != "" {
			declared = sqlite.Quote(c.declared)
		}
		columns = append(columns, sqlite.Quote(c.name)+" "+declared+" COLLATE "+sqlite.Quote(c.collation))
	}
	const visible = 2
	for i, c := range addedColumns {
		if c.Name == sinceName && t.broken == nil { // which compares as the time does
			c.Declared = t.src.column(t.timeColumns[0]).affinity()
		}
		for t.src.index(c.Name) >= 0 {
			c.Name = "hmm_" + c.Name
		}
		if i >= visible {
			c.Declared += " HIDDEN"
		}
		columns = append(columns, c.Name+" "+c.Declared)
	}
	return columns, !t.src.virtual
}
