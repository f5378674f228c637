package sqlfunc

import (
	"errors"
	"fmt"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/advice"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/bridge"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/document"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/jsontext"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sequence"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
)

// Final is NULL for a group without sequences.
func (f *fit) Final(frame bridge.Frame) (sqlite.Value, error) {
	if frame.Len() > 0 {
		if err := f.addRows(frame.Rows); err != nil {
			return sqlite.NullValue, pointToStreaming(err)
		}
	}
	if len(f.obs) == 0 {
		return sqlite.NullValue, nil
	}
	text, err := f.learn()
	return sqlite.JSONValue(text), pointToStreaming(f.named(err))
}

// named makes an error about one sequence call it as the user does.
func (f *fit) named(err error) error {
	failure, ok := errors.AsType[*hmm.SequenceError](err)
	if !ok {
		return err
	}
	cause := explainImpossible(failure.Err)
	if _, ok := errors.AsType[*hmm.ImpossibleError](cause); ok && f.options.Stationary {
		cause = fmt.Errorf("%w; a stationary start also rules out each state that is left for good", cause)
	}
	return f.inSequence(failure.Sequence, cause)
}

func explainImpossible(err error) error {
	if _, ok := errors.AsType[*hmm.ImpossibleError](err); ok {
		return fmt.Errorf("%w; training keeps a model's zeros, so replace those that the data contradict, "+
			"or leave the sequence out", err)
	}
	return err
}

func (f *fit) learn() ([]byte, error) {
	layout, err := f.layout()
	if err != nil {
		return nil, err
	}
	var states *sequence.Names
	if f.start == nil && !f.labeled {
		if states, err = f.nameStates(layout); err != nil {
			return nil, err
		}
	}
	asReference, err := f.readAsReference(layout)
	if err != nil {
		return nil, err
	}
	irregularity, err := sequence.Irregularity(f.obs, layout.Clock, &f.s.meter)
	if err != nil {
		return nil, err
	}
	rows := make([]*sequence.Rows, len(f.obs))
	for i, data := range f.obs {
		rows[i] = data.Rows
	}
	sequences, err := f.readAll(layout, f.obs)
	if err == nil {
		err = layout.CheckEndsApart(sequences)
	}
	if err != nil {
		return nil, err
	}
	var labels [][]int32
	if f.labeled {
		if states, labels, err = f.readLabels(sequences); err != nil {
			return nil, err
		}
	}

	o := &f.options.Options
	if f.start != nil {
		o.Init, states = f.start.Model, f.start.States
	} else if o.States == 0 {
		f.options.ChooseStates()
	}
	o.Threads, o.Interrupt, o.Progress = f.s.threads, f.s.conn.Interrupted, f.s.host.Progress
	o.MemoryLimit = max(1, f.s.space.MemoryLimit-int64(f.bytes))
	var fitted *hmm.Model
	var report hmm.Report
	if f.labeled {
		fitted, report, err = hmm.FitLabeled(sequences, labels, *o)
	} else {
		fitted, report, err = hmm.Fit(sequences, *o)
	}
	if refusal, ok := errors.AsType[*hmm.MemoryError](err); ok {
		refusal.Need, refusal.Limit = refusal.Need+int64(f.bytes), f.s.space.MemoryLimit
	}
	if errors.Is(err, hmm.ErrSingleSteps) {
		err = advice.New(advice.SingleSteps, err.Error(), "check that the steps of one sequence are grouped together")
	}
	if err != nil {
		return nil, f.explainMove(err, sequences, labels, rows, states)
	}

	for i := range report.Warnings {
		switch w, last := &report.Warnings[i], report.OnlyLast; w.Code {
		case hmm.WarnOnlyEnds:
			w.Problem = last.Problem(jsontext.Excerpt(layout.Channels[last.Channel].Symbols.List[last.Symbol]))
		case hmm.WarnNoMoreStates:
			w.Problem += ": " + f.named(f.explainMove(report.NoMoreStates, sequences, labels, rows, states)).Error()
		}
	}
	if report.Families != nil {
		layout.SetFamilies(report.Families)
	}
	if states == nil && f.options.EndNames != nil {
		states = f.options.NumberedStates(fitted.States())
	}
	clusters := f.options.ClusterNames
	if f.start != nil {
		clusters = f.start.Clusters
	} else if clusters != nil {
		if states, err = f.options.NameInClusters(fitted, states); err != nil {
			return nil, err
		}
	}
	if f.reference != nil {
		blank(sequences, len(layout.Channels), report.Outliers)
		blank(asReference, len(layout.Channels), report.Outliers)
		if fitted, states, err = f.align(fitted, &report, sequences, asReference); err != nil {
			return nil, err
		}
		if fitted, clusters, err = f.alignClusters(fitted, states, clusters); err != nil {
			return nil, err
		}
	}
	if irregularity != "" {
		report.Warnings = append(report.Warnings,
			hmm.Warning{Code: hmm.WarnIrregularTime, State: -1, Channel: -1, Problem: irregularity})
	}
	if states == nil {
		states = sequence.Numbered(fitted.States())
	}
	m, err := document.Name(fitted, states, clusters, layout)
	if err != nil {
		return nil, err
	}
	text, err := m.Report(&report, f.locate(report.Outliers, rows), &f.s.space)
	if err != nil {
		return nil, err
	}
	return m.JSON(text, &f.s.meter)
}

func (f *fit) detect(data []sequence.Data, ends *sequence.Names) (*sequence.LayoutDetector, error) {
	detector := &sequence.LayoutDetector{Meter: &f.s.meter, MemoryLimit: f.s.space.MemoryLimit, Ends: ends}
	for i := range data {
		if err := detector.Add(data[i]); err != nil {
			return nil, f.inSequence(i, err)
		}
	}
	return detector, nil
}

// checkOrderOfInputs lets any order pass where every step is an object, which names its values.
func (f *fit) checkOrderOfInputs() error {
	wrongOrder := f.options.CheckOrderOfInputs(f.start)
	if wrongOrder == nil {
		return nil
	}
	if detector, err := f.detect(f.obs, f.start.Layout.Ends); err != nil || !detector.HasPlaces() {
		return err
	}
	return wrongOrder
}

// layout returns how to read the data and, unless there is a starting model, sets the shapes to fit.
func (f *fit) layout() (*sequence.Layout, error) {
	if f.start != nil {
		if err := f.checkOrderOfInputs(); err != nil {
			return nil, err
		}
		return f.options.LayoutFrom(f.start, sequence.FirstTime(f.obs))
	}
	detector, err := f.detect(f.obs, f.options.EndNames)
	if inputs := f.options.InputNames(); err == nil && inputs != nil {
		err = detector.SetInputs(inputs)
	}
	if err == nil {
		err = detector.FindEnds(f.obs)
	}
	if err == nil && f.options.Channels != nil {
		err = detector.Rename(f.options.Channels)
	}
	if err != nil {
		return nil, err
	}
	channels, err := detector.Channels()
	if err == nil && f.options.Scored() {
		channels, err = f.options.NameStatesAfter(channels)
	}
	if err != nil {
		return nil, err
	}
	families, independent, err := f.options.Families(channels, detector.FirstFamily)
	if f.options.Family == nil {
		if families, err = detector.Families(); err != nil && len(f.obs) == 1 { // its name may tell the group
			err = f.inSequence(0, err)
		}
	}
	if err != nil {
		return nil, err
	}
	layout, err := detector.Layout(channels, families, f.obs)
	if err == nil {
		layout.Clock, err = f.options.ClockFor(sequence.FirstTime(f.obs))
	}
	if err != nil {
		return nil, err
	}
	return layout, f.options.SetShapes(layout, independent, f.labeled, detector.HasZeros)
}

// readAll lets go of each text as it reads it. Data that hold nothing give a nil sequence.
func (f *fit) readAll(layout *sequence.Layout, data []sequence.Data) (sequences []hmm.Sequence, err error) {
	sequences = make([]hmm.Sequence, len(data))
	for i, given := range data {
		if given.Rows == nil && given.Text == nil {
			continue
		}
		if _, err = f.s.reader.ReadData(layout, given); err != nil {
			return nil, f.inSequence(i, err)
		}
		sequences[i], data[i] = f.s.reader.Keep(), sequence.Data{}
		for _, channel := range sequences[i] {
			f.bytes += 72 + 4*len(channel.Symbols) + 8*len(channel.Values) + 32*len(channel.Unseen)
		}
		f.bytes -= len(given.Text)
		if err := hmm.CheckMemory(float64(f.bytes), f.s.space.MemoryLimit); err != nil {
			return nil, err
		}
	}
	return sequences, nil
}

// readLabels takes NULL in place of a sequence's labels as all of them missing.
func (f *fit) readLabels(sequences []hmm.Sequence) (states *sequence.Names, labels [][]int32, err error) {
	if states, err = f.labelNames(); err != nil {
		return nil, nil, err
	}
	layout := &sequence.Layout{Owner: "the starting model's states", Names: sequence.Numbered(1),
		Channels: []sequence.Channel{{Symbols: states}}}
	if f.start == nil && f.options.Scored() {
		layout.Owner = `the names of the channels, which the option "channels" can give`
	}
	read, err := f.readAll(layout, f.labels)
	if err != nil {
		return nil, nil, fmt.Errorf("in the labels, %w", err)
	}
	for i, seq := range read {
		if seq == nil {
			labels = append(labels, slices.Repeat([]int32{hmm.Missing}, sequences[i].Len()))
		} else {
			labels = append(labels, seq[0].Symbols)
		}
	}
	return states, labels, nil
}

func (f *fit) labelNames() (*sequence.Names, error) {
	if f.start != nil {
		return f.start.States, nil
	}
	if f.options.Scored() {
		return f.options.NameStates(nil)
	}
	detector, err := f.detect(f.labels, nil)
	if err != nil {
		return nil, fmt.Errorf("in the labels, %w", err)
	}
	channels, err := detector.Channels()
	if err != nil || channels.Len() > 1 {
		return nil, errors.New("there must be at least one label, and each must be a string, a number or null; " +
			"hmm_fit learns without labels")
	}
	layout, err := detector.Layout(channels, []hmm.Family{hmm.CategoricalFamily}, f.labels)
	if err != nil {
		return nil, err
	}
	return f.options.NameStates(layout.Channels[0].Symbols)
}
