package sequence

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/jsontext"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// A LayoutDetector finds the channels, families and alphabets of data that have no model yet.
// What it finds does not depend on the order of the sequences.
type LayoutDetector struct {
	Meter       *work.Meter
	MemoryLimit int64
	Ends        *Names // nil if there are none

	byName        map[string]*detected // from objects
	byPlace       []*detected          // from arrays and bare values
	scratch, cell []byte
	inputs        *Names    // nil if there are none
	first         *detected // of those by name, once [LayoutDetector.FindEnds] knows it
	visit         visitor
	position      int
	ended         bool // whether the step at that is in an end
	symbols       int  // collected so far
}

// detected is what one channel has held.
type detected struct {
	name     string
	place    int  // in an array, or the last that it had in an object
	earliest int  // the first place that it had in an object
	namesEnd bool // whether it has, in an object

	evidence
	symbols *Names // collected on the second pass only
}

// Data is one sequence: the result of [Text], or rows, or neither if it holds nothing.
type Data struct {
	Text  []byte
	Times []sqlite.Value // of the steps in Text, in real time
	Rows  *Rows
}

// Add looks at a sequence.
func (s *LayoutDetector) Add(data Data) error {
	return s.walk(data, visitor{s.count, (*detected).addPlain})
}

// A visitor is a pass over the observations. number may take one from a row, and spare it being spelled as JSON.
type visitor struct {
	value  func(*detected, jsontext.Value) error
	number func(*detected, float64) (taken bool)
}

func (s *LayoutDetector) walk(data Data, visit visitor) error {
	s.visit = visit
	if data.Rows != nil {
		return s.walkRows(data.Rows)
	}
	if data.Text == nil {
		return nil
	}
	s.position = -1
	end, err := jsontext.Walk(data.Text, 0, func(_ jsontext.Value, start int) (int, error) {
		s.position++
		return s.step(data.Text, start)
	})
	if err != nil {
		return err
	}
	return jsontext.ExpectEnd(data.Text, end)
}

func (s *LayoutDetector) walkRows(rows *Rows) (err error) {
	width := len(rows.Values)
	for s.position = 0; s.position < rows.Steps() && err == nil; s.position++ {
		if s.ended = false; width > 1 {
			err = s.setWidth(width)
		}
		for c := 0; c < width && err == nil; c++ {
			err = s.walkCell(rows, c)
		}
		err = cmp.Or(err, s.Meter.AddValues(width))
	}
	return err
}

func (s *LayoutDetector) walkCell(rows *Rows, c int) (err error) {
	if v := rows.At(rows.Row(s.position), rows.Values[c]); len(s.byPlace) == len(rows.Values) {
		x, numeric := v.Float(), v.IsNumber()
		if v.Type == sqlite.Text {
			x, numeric = jsontext.ParseDecimal(v.Bytes())
		}
		if s.ended = s.ended || c == 0 && numeric && s.Ends != nil && s.Ends.findNumber(x) >= 0; s.ended {
			return nil
		}
		if numeric && s.visit.number(s.byPlace[c], x) {
			return nil
		}
	}
	if s.cell, err = rows.appendCell(s.cell[:0], s.position, rows.Values[c]); err != nil {
		return err
	}
	if len(rows.Values) > 1 {
		_, err = s.observe(s.byPlace[c], s.cell, 0)
	} else {
		_, err = s.step(s.cell, 0)
	}
	return err
}

func (s *LayoutDetector) step(text []byte, start int) (int, error) {
	s.ended = false
	if _, first := jsontext.Peek(text, start); first != '[' && first != '{' {
		if first == 'n' || first == 'N' || bytes.HasPrefix(text[start:], []byte(`""`)) {
			return jsontext.Skip(text, start)
		}
		if err := s.setWidth(1); err != nil {
			return 0, err
		}
		return s.observe(s.byPlace[0], text, start)
	}
	if text[start] == '[' {
		end, err := jsontext.Skip(text, start)
		if err == nil {
			err = s.setWidth(jsontext.Value(text[start:end]).Len())
		}
		if err != nil {
			return 0, err
		}
	}
	if s.first != nil && text[start] == '{' {
		s.ended = s.namesEnd(member(text, start, s.first.name, &s.scratch))
	}
	place := -1
	return jsontext.Walk(text, start, func(key jsontext.Value, at int) (int, error) {
		place++
		if key == nil {
			return s.observe(s.byPlace[place], text, at)
		}
		channel, err := s.named(key, place)
		if err != nil {
			return 0, err
		}
		return s.observe(channel, text, at)
	})
}

func (s *LayoutDetector) observe(channel *detected, text []byte, at int) (int, error) {
	end, err := jsontext.Skip(text, at)
	if err != nil {
		return 0, err
	}
	switch value := jsontext.Value(text[at:end]); {
	case isMissing(value), s.isEnd(channel, value):
	case value.Kind() == jsontext.String || value.Kind() == jsontext.Number:
		if err := s.visit.value(channel, value); err != nil {
			return 0, err
		}
	default:
		return 0, notAnObservation(value, s.position)
	}
	return end, s.Meter.AddValues(1)
}

var errTooManyChannels = fmt.Errorf("a step has more than %d channels, which is the limit; "+
	"check that no sequence is nested in another", hmm.MaxChannels)

func (s *LayoutDetector) setWidth(width int) error {
	switch {
	case width == len(s.byPlace) && width > 0:
		return nil
	case width > hmm.MaxChannels:
		return errTooManyChannels
	case width == 0:
		return fmt.Errorf("the step at position %d is []; use null for a missing step", s.position)
	case s.byPlace != nil:
		return fmt.Errorf("the step at position %d has %s, but others have %d; use null for a missing one", s.position,
			Count(width, "channel"), len(s.byPlace))
	}
	for place := range width {
		s.byPlace = append(s.byPlace, &detected{name: strconv.Itoa(place), place: place})
	}
	return nil
}

func (s *LayoutDetector) named(key jsontext.Value, place int) (*detected, error) {
	name := key.Name(&s.scratch)
	channel := s.byName[string(name)]
	if channel == nil {
		if len(s.byName) == hmm.MaxChannels {
			return nil, errTooManyChannels
		}
		if len(name) == 0 {
			return nil, fmt.Errorf("a channel at position %d has an empty name; give it one", s.position)
		}
		channel = &detected{name: string(name), earliest: place}
		if s.byName == nil {
			s.byName = map[string]*detected{}
		}
		s.byName[channel.name] = channel
	}
	channel.place, channel.earliest = max(channel.place, place), min(channel.earliest, place)
	return channel, nil
}

func (s *LayoutDetector) count(channel *detected, value jsontext.Value) error {
	text := []byte(value)
	if value.Kind() == jsontext.String {
		text = value.Name(&s.scratch)
	}
	channel.add(text, value)
	return nil
}

// SetInputs says that some of what has been added are inputs: the last values of a step, or those of their names.
func (s *LayoutDetector) SetInputs(names *Names) error {
	s.inputs = names
	if s.byPlace != nil && len(s.byPlace) <= names.Len() {
		return fmt.Errorf("a step has %s, but needs its channels and then %s (%s)", Count(len(s.byPlace), "value"),
			Count(names.Len(), "input"), names)
	}
	for _, name := range names.List {
		if s.byName != nil && s.byName[name] == nil {
			return fmt.Errorf("no step has the input %s; give it in each, or leave it out", jsontext.Excerpt(name))
		}
	}
	return nil
}

func (s *LayoutDetector) byPlaceModelled() []*detected {
	return s.byPlace[:max(0, len(s.byPlace)-s.inputs.Len())]
}

// HasPlaces reports whether some step is an array, a row of columns or a bare value.
func (s *LayoutDetector) HasPlaces() bool { return s.byPlace != nil }

// HasZeros reports whether a channel has held 0.
func (s *LayoutDetector) HasZeros(channel int) bool { return s.channels()[channel].zeros }

// Rename gives names to channels that the data tell apart by their place.
func (s *LayoutDetector) Rename(names *Names) error {
	switch {
	case s.byName != nil:
		return errors.New("the steps name their channels themselves; leave out the option channels")
	case s.byPlace != nil && len(s.byPlaceModelled()) != names.Len():
		return fmt.Errorf("option channels has %s (%s), but a step has %s; give one name for each",
			Count(names.Len(), "name"), names, Count(len(s.byPlaceModelled()), "channel"))
	}
	for place, channel := range s.byPlaceModelled() {
		channel.name = names.List[place]
	}
	return nil
}

// Channels returns the names of the channels.
func (s *LayoutDetector) Channels() (*Names, error) {
	if s.byName != nil && s.byPlace != nil {
		return nil, errors.New("some steps name their channels and others do not; use json_object or json_array throughout")
	}
	names := NewNames()
	for _, channel := range s.channels() {
		names.Add(channel.name)
		if !channel.observed() && names.Len() == 1 && s.Ends != nil {
			return nil, errors.New("the first channel holds nothing but ends; give the other rows a value, " +
				"as iif(died, 'dead', 'alive') does")
		}
		if !channel.observed() {
			return nil, fmt.Errorf("channel %s has no observations; leave it out", jsontext.Excerpt(channel.name))
		}
	}
	if names.Len() == 0 {
		return nil, errors.New("there are no observations to fit; every value is missing")
	}
	return names, nil
}

func (s *LayoutDetector) channels() []*detected {
	channels := slices.Clone(s.byPlaceModelled())
	for _, channel := range s.byName {
		if s.inputs == nil || !slices.Contains(s.inputs.List, channel.name) {
			channels = append(channels, channel)
		}
	}
	slices.SortFunc(channels[len(s.byPlaceModelled()):],
		func(a, b *detected) int { return cmp.Or(a.place-b.place, cmp.Compare(a.name, b.name)) })
	if i := slices.Index(channels, s.first); i > 0 {
		channels = slices.Insert(slices.Delete(channels, i, i+1), 0, s.first)
	}
	return channels
}

// Families chooses a family for each channel where the data leave no doubt.
func (s *LayoutDetector) Families() ([]hmm.Family, error) {
	channels := s.channels()
	families := make([]hmm.Family, len(channels))
	hasWords := slices.ContainsFunc(channels, func(c *detected) bool { return c.words > 0 })
	hasFractions := slices.ContainsFunc(channels, func(c *detected) bool { return c.fraction != "" })
	for i, c := range channels {
		var err error
		if families[i], err = c.family(c.inMessages(len(channels)), hasFractions && !hasWords); err != nil {
			return nil, err
		}
	}
	return families, nil
}

// FirstFamily is for a channel whose family the fit is to choose: that of symbols, or else one that takes any numbers.
func (s *LayoutDetector) FirstFamily(channel int) (hmm.Family, error) {
	channels := s.channels()
	return channels[channel].family(channels[channel].inMessages(len(channels)), true)
}

func (d *detected) inMessages(channels int) string {
	if channels == 1 {
		return "the values"
	}
	return "the values of channel " + jsontext.Excerpt(d.name)
}

// Layout collects the alphabets of the categorical channels from the sequences that were added.
func (s *LayoutDetector) Layout(names *Names, families []hmm.Family, data []Data) (*Layout, error) {
	channels := s.channels()
	for i, channel := range channels {
		if families[i] == hmm.CategoricalFamily {
			channel.symbols = NewNames()
		}
	}
	for i := 0; i < len(data) && slices.Contains(families, hmm.CategoricalFamily); i++ {
		if err := s.walk(data[i],
			visitor{s.collect, func(c *detected, _ float64) bool { return c.symbols == nil }}); err != nil {
			return nil, err
		}
	}
	layout := &Layout{Owner: "the data", Names: names, Inputs: s.inputs, Ends: s.Ends}
	for i, channel := range channels {
		layout.Channels = append(layout.Channels, Channel{Family: families[i]})
		if channel.symbols != nil {
			var err error
			if layout.Channels[i].Symbols, err = channel.symbols.Sorted(s.Meter); err != nil {
				return nil, err
			}
		}
	}
	return layout, layout.CheckInputs()
}

func (s *LayoutDetector) collect(channel *detected, value jsontext.Value) error {
	if channel.symbols == nil {
		return nil
	}
	name := value.Name(&s.scratch)
	if _, known := channel.symbols.Find(name); known {
		return nil
	}
	channel.symbols.Add(string(name))
	s.symbols++
	return hmm.CheckMemory(NameBytes*float64(s.symbols), s.MemoryLimit)
}
