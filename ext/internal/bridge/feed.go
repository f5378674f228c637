package bridge

import (
	"fmt"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
)

// SQLite runs the SELECT of an INSERT to its end first if it reads the table that is written, if that has a trigger
// for inserts, or if there is a RETURNING. Otherwise it inserts each row as it comes. It cannot see what a virtual
// table reads, so that danger is looked for here.

// A Derived table gets its rows from a query on the same connection.
type Derived interface {
	Query() string
}

// A Feed says how a statement inserts the rows of a derived table, as they come, into what that table reads.
type Feed struct {
	Exists bool
	// Late is whether it may insert a row before it first scans the table.
	Late bool
	// Others is whether the table is also scanned outside that SELECT, as by another statement of a trigger.
	// Interleaved is whether that may happen between two of its rows.
	Others, Interleaved bool
	// Rewrites is whether some loop both scans the table and changes what it reads, as a subquery of an UPDATE does.
	// That has nothing to do with the other fields.
	Rewrites bool
}

// FeedOf examines a statement for the table with a mark.
func (c *Conn) FeedOf(statement, mark string) (feed Feed, err error) {
	programs, err := c.programs(statement)
	if sqlite.IsGeneric(err) { // such as CREATE TABLE ... AS, whose table exists by now
		return feed, nil
	}
	isScan := func(in instruction) bool { return in.scans(mark) }
	allScans := slices.Concat(programs...).count(isScan)
	if allScans == 0 || err != nil {
		return feed, err
	}
	read := map[string]bool{}
	if err := c.addReads(read, mark); err != nil {
		return feed, err
	}
	anyTriggerWrites := slices.ContainsFunc(programs[1:], func(p program) bool { return p.count(p.writesTo(read)) > 0 })
	for _, p := range programs {
		writes := p.writesTo(read)
		feed.Rewrites = feed.Rewrites || p.loopsOver(isScan, func(in instruction) bool {
			return writes(in) || in.opcode == "Program" && anyTriggerWrites
		})
		for _, insert := range p.streamingInserts() {
			scans := p[insert.start:insert.end].count(isScan)
			if scans == 0 || !slices.ContainsFunc(insert.writes, func(storage string) bool { return read[storage] }) {
				continue
			}
			between := p[insert.loop:p[insert.loop].p2].count(func(in instruction) bool {
				return in.opcode == "Program" || isScan(in)
			})
			feed.Exists, feed.Late = true, feed.Late || p.mayScanLate(insert, mark)
			feed.Others = feed.Others || scans < allScans
			feed.Interleaved = feed.Interleaved || scans < allScans && between > 0
		}
	}
	return feed, err
}

// addReads notes a mark and all that the derived tables with that mark read, also through others.
func (c *Conn) addReads(read map[string]bool, mark string) error {
	if read[mark] {
		return nil
	}
	read[mark] = true
	for t := range c.tables {
		derived, ok := t.Table.(Derived)
		if !ok || t.name != mark {
			continue
		}
		programs, err := c.programs(derived.Query())
		if err != nil && !sqlite.IsGeneric(err) { // a table whose query is broken reads nothing
			return err
		}
		for _, in := range slices.Concat(programs...) {
			switch in.opcode {
			case "OpenRead", "ReopenIdx", "VOpen":
				read[in.storage()] = true
			case "VFilter":
				if err := c.addReads(read, in.p4); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// A streamingInsert takes its rows one at a time from a coroutine.
type streamingInsert struct {
	start, end int // the addresses of the coroutine
	loop       int // that of the Yield which asks it for a row
	writes     []string
}

func (p program) streamingInserts() (inserts []streamingInsert) {
	for start, in := range p {
		if in.opcode != "InitCoroutine" || in.p2 <= start {
			continue
		}
		yield := slices.IndexFunc(p[in.p2:], func(y instruction) bool { return y.opcode == "Yield" && y.p1 == in.p1 })
		insert := streamingInsert{start: start, end: in.p2, loop: in.p2 + yield}
		if yield < 0 || p[insert.loop].p2 < insert.loop {
			continue
		}
		for i, w := range p[insert.end:p[insert.loop].p2] {
			if w.opcode == "OpenWrite" && i < yield || w.opcode == "VUpdate" {
				insert.writes = append(insert.writes, w.storage())
			}
		}
		if insert.writes != nil {
			inserts = append(inserts, insert)
		}
	}
	return inserts
}

// mostPaths bounds the search in a SELECT with very many subqueries, which is then taken to scan late.
const mostPaths = 100_000

// mayScanLate reports whether some path through an insert's SELECT gives a row, and only then first scans a table.
func (p program) mayScanLate(insert streamingInsert, mark string) bool {
	seen := map[string]bool{}
	for paths := []path{{address: insert.start + 1, resume: map[int]int{}}}; len(paths) > 0; {
		at := paths[len(paths)-1]
		paths = paths[:len(paths)-1]
		in, name := p[at.address], fmt.Sprint(at)
		switch {
		case in.scans(mark) && at.passed, len(seen) > mostPaths:
			return true
		case in.scans(mark), seen[name], at.address >= insert.end:
			continue
		}
		seen[name] = true
		at.passed = at.passed || in.opcode == "Yield" && in.p1 == p[insert.start].p1
		paths = append(paths, p.follow(at)...)
	}
	return false
}
