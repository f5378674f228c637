package sqlfunc

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/bridge"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/document"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/jsontext"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sequence"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// The two fits.
const unlabeled, labeled = false, true

// A fit collects a group's sequences as they are given, since what they hold decides how they are read.
type fit struct {
	s       *session
	labeled bool

	argument         constant
	options          *document.Options
	start, reference *document.Model // from the options init and align

	obs, labels []sequence.Data
	names       []sqlite.Value // of the sequences, for messages; by row number if nil
	skipped     []int          // for each NULL row, how many sequences came before it
	bytes       int
}

func (s *session) newFit(labeled bool) func() bridge.Aggregate {
	return func() bridge.Aggregate { return &fit{s: s, labeled: labeled} }
}

func (f *fit) Step(call *bridge.Call) (err error) {
	args := call.Args()
	if frame := call.Frame(); frame.Width > 0 || len(args) < 2 {
		forms, width := "(obs, options) or (seq, t, value, ..., options)", 3
		if f.labeled {
			forms, width = "(obs, labels, options) or (seq, t, value, ..., label, options)", 4
		}
		if err := f.s.checkFrame(frame, width, forms); err != nil {
			return pointToStreaming(err)
		}
		return f.setOptions(optional(args, 0), call.Since())
	}
	labels, options := sqlite.NullValue, args[1]
	if f.labeled {
		labels, options = args[1], optional(args, 2)
	}
	if err := f.setOptions(options, call.Since()); err != nil {
		return err
	}
	if err := f.addSequence(args[0], labels); err != nil {
		return f.inSequence(len(f.obs), err)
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
	if f.options, err = f.s.options(arg); err != nil {
		return err
	}
	switch o := f.options; {
	case f.labeled && (o.Align != nil || o.Ordered && o.States == 0) && !o.Scored():
		return errors.New("the labels name the states; leave out align and order_by")
	case o.Align != nil && o.StateNames != nil:
		return errors.New("both align and states give names; give states a number")
	}
	// Tables are read now: SQLite also calls Final while it cleans up after an error.
	if f.reference, err = f.s.modelOption("align", f.options.Align, since); err != nil {
		return err
	}
	f.start, err = f.s.modelOption("init", f.options.Init, since)
	if f.start == nil {
		return err
	}
	return f.options.CheckAgainst(f.start, &f.s.space)
}

// modelOption returns nil for an absent option.
func (s *session) modelOption(name string, option jsontext.Value, since uint64) (*document.Model, error) {
	if option == nil {
		return nil, nil
	}
	found, err := s.models.Find(sqlite.TextValue(option.Text()), since)
	if err != nil {
		return nil, fmt.Errorf("option %s: %w", name, err)
	}
	return found.Model, nil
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
	data := sequence.Data{Text: texts[0]}
	if f.options.Clock != nil || f.start != nil && f.start.Layout.Clock != nil {
		if data, err = f.s.reader.SplitTimes(texts[0], false); err != nil {
			return err
		}
	}
	f.obs, f.labels = append(f.obs, data), append(f.labels, sequence.Data{Text: texts[1]})
	f.bytes += 64 + len(texts[0]) + len(texts[1]) + 24*len(data.Times)
	return nil
}

// inSequence says which sequence an error is in: by its name, or by its row in the group, from 0.
func (f *fit) inSequence(index int, err error) error {
	if _, fromSQLite := errors.AsType[*sqlite.Error](err); fromSQLite {
		return err
	}
	if len(f.names) == 1 && f.names[0].Type == sqlite.Null { // a single series, which has no name
		return err
	}
	if f.names != nil {
		return fmt.Errorf("sequence %s: %w", appendName(nil, f.names[index]), err)
	}
	row := index
	for _, before := range f.skipped {
		if before <= index {
			row++
		}
	}
	return fmt.Errorf("sequence %d: %w", row, err)
}

// appendName spells what tells a sequence from others. NULL is a name like any other, as it is to GROUP BY.
func appendName(dst []byte, name sqlite.Value) []byte {
	switch name.Type {
	case sqlite.Integer, sqlite.Real:
		dst, _ = sequence.AppendValue(append(dst, '"'), name)
		return append(dst, '"')
	case sqlite.Null:
		return append(dst, "NULL"...)
	}
	return jsontext.AppendString(dst, name.Bytes())
}

// group returns the numbers of each sequence's rows, by the names in their first column.
func (f *fit) group(rows *sqlite.Rows) (groups [][]int32, err error) {
	byName, current := map[string]int{}, 0
	var name []byte
	for row := 0; row < rows.Len() && err == nil; row++ {
		if v := rows.At(row, 0); row == 0 || !v.Equal(f.names[current]) {
			name = appendName(name[:0], v)
			var known bool
			current, known = byName[string(name)]
			if !known {
				current = len(groups)
				byName[string(name)], groups, f.names = current, append(groups, nil), append(f.names, v)
				f.bytes += 400 + len(name)
			}
		}
		groups[current] = append(groups[current], int32(row))
		err = cmp.Or(f.s.meter.AddValues(1), hmm.CheckMemory(float64(f.bytes), f.s.space.MemoryLimit))
	}
	return groups, err
}

// addRows takes rows of (seq, t, v1, v2... [, label]).
func (f *fit) addRows(all sqlite.Rows) error {
	f.bytes += all.Size() + 4*all.Len()
	groups, err := f.group(&all)
	if err != nil {
		return err
	}
	values, label := columnsOf(2, all.Width), []int{all.Width - 1}
	if f.labeled {
		values = values[:len(values)-1]
	}
	nested := true
	for i, members := range groups {
		rows := &sequence.Rows{Rows: all, Order: members, Values: values}
		if err := rows.Sort([]int{timeColumn}, &f.s.meter); err != nil {
			return f.inSequence(i, err)
		}
		nested = nested && !rows.HasBare()
		f.obs = append(f.obs, sequence.Data{Rows: rows})
		if f.labeled {
			f.labels = append(f.labels, sequence.Data{Rows: &sequence.Rows{Rows: all, Order: rows.Order, Values: label}})
		}
	}
	for _, obs := range f.obs {
		obs.Rows.Nested = f.start == nil && nested || f.start != nil && f.start.Layout.MayNest()
	}
	return nil
}
