package bridge

import (
	"fmt"
	"maps"
	"regexp"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
)

// A program is the bytecode of a statement, or of one of its triggers.
type program []instruction

type instruction struct {
	opcode     string
	p1, p2, p3 int
	p4         string
}

func (c *Conn) programs(sql string) (programs []program, err error) {
	err = c.QueryOnce("EXPLAIN "+sql, func(row []sqlite.Value) error {
		if address := row[0].Int(); address == 0 {
			programs = append(programs, nil)
		}
		last := &programs[len(programs)-1]
		*last = append(*last, instruction{
			row[1].String(), int(row[2].Int()), int(row[3].Int()), int(row[4].Int()), row[5].String(),
		})
		return nil
	})
	return programs, err
}

// storage names the b-tree or the virtual table that an instruction opens or writes.
func (in instruction) storage() string {
	if in.opcode == "VOpen" || in.opcode == "VUpdate" {
		return in.p4
	}
	return fmt.Sprint(in.p3, in.p2)
}

func (in instruction) scans(mark string) bool { return in.opcode == "VFilter" && in.p4 == mark }

// count returns how many instructions pass a test.
func (p program) count(test func(instruction) bool) (n int) {
	for _, in := range p {
		if test(in) {
			n++
		}
	}
	return n
}

// writesTo returns a test of whether an instruction changes a row in some storage.
func (p program) writesTo(storage map[string]bool) func(instruction) bool {
	cursors := map[int]bool{}
	for _, in := range p {
		if in.opcode == "OpenWrite" && storage[in.storage()] {
			cursors[in.p1] = true
		}
	}
	return func(in instruction) bool {
		switch in.opcode {
		case "Insert", "IdxInsert", "Delete", "IdxDelete":
			return cursors[in.p1]
		}
		return in.opcode == "VUpdate" && storage[in.storage()]
	}
}

// loopsOver reports whether one loop has an instruction that passes each of two tests.
func (p program) loopsOver(first, second func(instruction) bool) bool {
	const afterPrologue = 1 // to which the end of a program jumps back once
	for end, in := range p {
		if in.p2 <= afterPrologue || in.p2 >= end || in.opcode != "Goto" && !branches.MatchString(in.opcode) {
			continue
		}
		if loop := p[in.p2:end]; slices.ContainsFunc(loop, first) && slices.ContainsFunc(loop, second) {
			return true
		}
	}
	return false
}

// branches matches the opcodes that go on either to the next instruction or to that of P2.
var branches = regexp.MustCompile(`^(If.*|Is(Null|Type|NullOrType)|NotNull|Eq|Ne|[LG][te]|ElseEq|(Seek|Idx)[LG][TE]|` +
	`SeekRowid|SeekScan|Found|NotFound|NotExists|Rewind|Last|Sort|Sorter(Sort|Next|Compare)|Next|Prev|VFilter|VNext|` +
	`RowSet(Read|Test)|DecrJumpZero|MustBeInt|Filter|SequenceTest)$`)

// A path is how far one possible run of a program has come.
type path struct {
	address int
	resume  map[int]int // by register, where a subroutine returns to or a coroutine goes on
	passed  bool        // for the caller to set
}

// follow returns the ways in which a path may go on.
func (p program) follow(at path) (next []path) {
	in := p[at.address]
	to := func(addresses ...int) []path {
		for _, address := range addresses {
			if address > 0 && address < len(p) {
				next = append(next, path{address, at.resume, at.passed})
			}
		}
		return next
	}
	resume, called := at.resume[in.p1]
	setResume := func(address int) {
		at.resume = maps.Clone(at.resume)
		if at.resume[in.p1] = address; address == 0 {
			delete(at.resume, in.p1)
		}
	}
	switch {
	case in.opcode == "Halt":
		return nil
	case in.opcode == "Goto":
		return to(in.p2)
	case in.opcode == "Jump":
		return to(in.p1, in.p2, in.p3)
	case in.opcode == "Gosub":
		setResume(at.address + 1)
		return to(in.p2)
	case in.opcode == "Return" && called:
		setResume(0)
		return to(resume)
	case in.opcode == "InitCoroutine":
		setResume(in.p3)
		return to(max(in.p2, at.address+1))
	case in.opcode == "Yield" && called:
		setResume(at.address + 1)
		return to(resume)
	case in.opcode == "EndCoroutine" && called:
		setResume(0)
		return to(p[resume-1].p2)
	case in.opcode == "Yield", in.opcode == "EndCoroutine": // of a coroutine that has ended, or began before the path
		return to(at.address+1, in.p2)
	case branches.MatchString(in.opcode):
		return to(at.address+1, in.p2)
	}
	return to(at.address + 1)
}
