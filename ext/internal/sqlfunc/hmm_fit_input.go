package sqlfunc

import (
	"errors"
	"fmt"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/document"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/jsontext"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sequence"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// A fitForm is one of the ways to call hmm_fit and hmm_fit_labeled.
type fitForm struct{ rows, labeled bool }

// A fit collects a group's sequences as JSON, since what they hold decides how they are read.
type fit struct {
	s *session
	fitForm

	argument constant
	options  *document.Options
	start    *document.Model // from the option init

	obs, labels [][]byte
	names       []string // of the sequences, for messages; by row number if nil
	skipped     []int    // for each NULL row, how many sequences came before it
	bytes       int

	groups []*sequence.Rows
	byName map[string]*sequence.Rows
	name   []byte
}

func (s *session) newFit(form fitForm) func() sqlite.Aggregate {
	return func() sqlite.Aggregate { return &fit{s: s, fitForm: form, byName: map[string]*sequence.Rows{}} }
}

func (f *fit) Step(call *sqlite.Call) (err error) {
	args, data := call.Args(), 1
	if f.rows {
		data = 3
	}
	labels := sqlite.NullValue
	if f.labeled {
		labels, data = args[data], data+1
	}
	if err := f.setOptions(optional(args, data), call.Since()); err != nil {
		return err
	}
	if f.rows {
		err = f.addRow(args[0], args[1], args[2], labels)
	} else if err = f.addSequence(args[0], labels); err != nil {
		err = f.inSequence(len(f.obs), err)
	}
	if err != nil {
		return err
	}
	return pointToStreaming(hmm.CheckMemory(float64(f.bytes), f.s.space.MemoryLimit))
}

func pointToStreaming(err error) error {
	if _, ok := errors.AsType[*hmm.MemoryError](err); ok {
		return fmt.Errorf("%w; hmm_counts and hmm_update train on data of any size", err)
	}
	return err
}

func (f *fit) setOptions(arg sqlite.Value, since uint64) error {
	first, err := f.argument.check(f.s, "the options argument", arg)
	if !first {
		return err
	}
	if f.options, err = f.s.options(arg); err != nil || f.options.Init == nil {
		return err
	}
	// Tables are read now: SQLite also calls Final while it cleans up after an error.
	start, err := f.s.models.Find(sqlite.TextValue(jsontext.Borrow(f.options.Init.Name(new([]byte)))), since)
	if err != nil {
		return fmt.Errorf("option init: %w", err)
	}
	f.start = start.Model
	return f.options.CheckAgainst(f.start)
}

func (f *fit) addSequence(obs, labels sqlite.Value) (err error) {
	if obs.Type == sqlite.Null {
		f.skipped = append(f.skipped, len(f.obs))
		return nil
	}
	var texts [2][]byte
	for i, arg := range []sqlite.Value{obs, labels} {
		if arg.Type != sqlite.Null {
			if texts[i], err = sequence.Text(arg, &f.s.scratch, &f.s.meter); err == nil {
				texts[i], err = work.Append(&f.s.meter, nil, texts[i])
			}
			if err != nil {
				return err
			}
		}
	}
	f.obs, f.labels = append(f.obs, texts[0]), append(f.labels, texts[1])
	f.bytes += 64 + len(texts[0]) + len(texts[1])
	return nil
}

// addRow takes NULL as a sequence's name like any other, as GROUP BY does.
func (f *fit) addRow(seq, t, value, label sqlite.Value) error {
	switch name := f.name[:0]; seq.Type {
	case sqlite.Integer, sqlite.Real:
		name, _ = sequence.AppendValue(append(name, '"'), seq)
		f.name = append(name, '"')
	case sqlite.Null:
		f.name = append(name, "NULL"...)
	default:
		f.name = jsontext.AppendString(name, seq.Bytes())
	}
	rows := f.byName[string(f.name)]
	if rows == nil {
		rows = new(sequence.Rows)
		f.groups, f.names = append(f.groups, rows), append(f.names, string(f.name))
		f.byName[f.names[len(f.names)-1]] = rows
		f.bytes += rows.Size() + len(f.name)
	}
	before := rows.Size()
	if err := rows.Add(t, value, label); err != nil {
		return fmt.Errorf("sequence %s: %w", f.name, err)
	}
	f.bytes += rows.Size() - before
	return nil
}

// inSequence says which sequence an error is in: by its name, or by its row in the group, from 0.
func (f *fit) inSequence(index int, err error) error {
	if _, fromSQLite := errors.AsType[*sqlite.Error](err); fromSQLite {
		return err
	}
	if f.names != nil {
		return fmt.Errorf("sequence %s: %w", f.names[index], err)
	}
	row := index
	for _, before := range f.skipped {
		if before <= index {
			row++
		}
	}
	return fmt.Errorf("sequence %d: %w", row, err)
}

// joinRows turns the rows into the JSON that the other form is given.
func (f *fit) joinRows() error {
	nest := !slices.ContainsFunc(f.groups, (*sequence.Rows).Bare)
	if f.start != nil {
		nest = mayNest(&f.start.Layout)
	}
	for i, rows := range f.groups {
		if err := rows.Sort(&f.s.meter); err != nil {
			return f.inSequence(i, err)
		}
		obs, err := rows.Values(nest, &f.s.meter)
		var labels []byte
		if f.labeled && err == nil {
			labels, err = rows.Labels(&f.s.meter)
		}
		if err != nil {
			return err
		}
		f.bytes += len(obs) + len(labels) - rows.Size()
		f.obs, f.labels, *rows = append(f.obs, obs), append(f.labels, labels), sequence.Rows{}
	}
	return nil
}
