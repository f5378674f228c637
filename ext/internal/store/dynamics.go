package store

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/document"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/jsontext"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sequence"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
	"gonum.org/v1/gonum/floats"
)

// dynamicsVersion is the first schema that has hmm_dynamics.
const dynamicsVersion = 3

// axesOf returns what its last columns run over, for a parameter with some path.
func axesOf(path []string) []string {
	if slices.Contains(path, document.WaveAxis) {
		return []string{document.StateAxis, document.NextAxis, document.WaveAxis}
	}
	return []string{document.StateAxis, document.NextAxis, document.InputAxis}
}

// settingKeys are the parameters that belong to no state, and need not be numbers.
var settingKeys = []string{document.StepKey, document.CycleKey, document.TimeUnitKey, document.FirstStayKey}

func (l *loader) readDynamics() (err error) {
	if l.version < dynamicsVersion {
		return nil
	}
	var list []hmm.Parameter
	l.waves = sequence.NewNames()
	settings, clusters := map[string]sqlite.Value{}, make([]string, l.states.Len())
	for _, key := range settingKeys {
		settings[key] = sqlite.NullValue
	}
	err = l.rows("hmm_dynamics", "parameter, value, state, next_state, input", inAnyOrder, func(row []sqlite.Value) error {
		if _, ok := settings[row[0].String()]; ok {
			settings[row[0].String()] = row[1].Clone()
			return checkUnused(row, nil)
		}
		if row[0].String() == document.ClusterKey {
			return l.readCluster(row, clusters)
		}
		if row[0].String() == document.EndsKey {
			return l.readEnd(row)
		}
		p, err := l.chainParameter(row)
		list = append(list, p)
		return err
	})
	l.params.Clusters, l.clusters = document.GroupStates(clusters)
	if err == nil {
		err = l.setClock(settings, list)
	}
	if l.params.Inputs = l.inputs.Len(); err == nil {
		err = l.params.SetChainParameters(list)
	}
	if missing, ok := errors.AsType[*hmm.MissingParameterError](err); ok {
		return fmt.Errorf("hmm_dynamics lacks the %s of state %s; insert it", missing.Name,
			jsontext.Excerpt(l.states.List[missing.State]))
	} else if err != nil {
		return err
	}
	if l.params.Rates != nil &&
		!slices.ContainsFunc(l.params.Transition, func(row []float64) bool { return floats.Norm(row, 1) > 0 }) {
		l.params.Transition = nil
	}
	return cmp.Or(err, document.SetFirstStay(&l.params, settings[document.FirstStayKey]))
}

// readCluster notes that of one state.
func (l *loader) readCluster(row []sqlite.Value, clusters []string) error {
	state, err := l.state(row[2])
	if err == nil {
		clusters[state], err = nameIn(row[1], document.ClusterKey)
	}
	return cmp.Or(err, checkUnused(row, []string{document.StateAxis}))
}

// setClock also numbers the waves of some parameters as the cycle does.
func (l *loader) setClock(settings map[string]sqlite.Value, list []hmm.Parameter) (err error) {
	continuous := slices.ContainsFunc(list, func(p hmm.Parameter) bool { return p.Name == hmm.RatesParameter })
	l.clock, err = document.NewClock(settings[document.StepKey], settings[document.TimeUnitKey], continuous)
	if err == nil {
		l.clock, err = document.WithCycle(l.clock, settings[document.CycleKey])
	}
	if err != nil {
		return err
	}
	waves := cmp.Or(l.clock.WaveNames(), sequence.NewNames())
	if l.clock.HasCycle() {
		l.params.Cycles = l.clock.Lengths
	}
	for i, p := range list {
		if p.Name != hmm.CycleCoefParameter {
			continue
		}
		name, known := l.waves.List[p.Component], false
		if list[i].Component, known = waves.Find([]byte(name)); !known {
			return fmt.Errorf("hmm_dynamics has a %s for %s, which is not the sine or the cosine of the model's cycle (%s); "+
				"change its input, or delete it", p.Name, jsontext.Excerpt(name), waves)
		}
	}
	return nil
}

// wave numbers those of the rows as they come, since the cycle may come later.
func (l *loader) wave(v sqlite.Value) (int, error) {
	index, _ := l.waves.Add(strings.Clone(v.String()))
	return index, nil
}

func (l *loader) chainParameter(row []sqlite.Value) (p hmm.Parameter, err error) {
	key := document.FindChainKey(row[0].String())
	if key == nil {
		known := append(slices.Clone(settingKeys), document.ClusterKey, document.EndsKey)
		for _, k := range document.ChainKeys {
			known = append(known, k.Name)
		}
		return p, fmt.Errorf("the parameter %s is unknown; use one of %s", jsontext.Excerpt(row[0].String()),
			strings.Join(known, ", "))
	}
	if err := checkUnused(row, key.Path); err != nil {
		return p, err
	}
	p.Name = key.Name
	for i, axis := range axesOf(key.Path) {
		find := l.state
		switch axis {
		case document.InputAxis:
			find = l.input
		case document.WaveAxis:
			find = l.wave
		}
		if index, _ := (document.Axes{}).Index(&p, axis); slices.Contains(key.Path, axis) {
			if *index, err = find(row[2+i]); err != nil {
				return p, err
			}
		}
	}
	if slices.Contains(key.Path, document.StateAxis) {
		p.Value, err = number(row[1], p.Name, row[2])
	} else {
		p.Value, err = numberOf(row[1], p.Name, "input", row[4])
	}
	return p, err
}

// checkUnused refuses a row that fills a column which is not on its parameter's path, since it would pass for another.
func checkUnused(row []sqlite.Value, path []string) error {
	for i, column := range []string{"state", "next_state", "input"} {
		if cell := row[2+i]; cell.Type != sqlite.Null && cell.String() != "" && !slices.Contains(path, axesOf(path)[i]) {
			return fmt.Errorf("a row of %s has the %s %s, but that parameter has none; delete the row, or set its %[2]s to ''",
				row[0].String(), column, jsontext.Excerpt(cell.String()))
		}
	}
	return nil
}

// setting writes no row for NULL.
func (l *layout) setting(key string, v sqlite.Value) {
	if v.IsNumber() {
		l.row(key, v.Float(), "", "", "")
	} else if v.Type != sqlite.Null {
		l.row(key, v.Text(), "", "", "")
	}
}

func (l *layout) dynamics() {
	l.setting(l.ClockKey())
	l.setting(document.CycleKey, l.Cycle())
	if l.Params.Ongoing {
		l.row(document.FirstStayKey, document.Ongoing, "", "", "")
	}
	for state, name := range l.States.List {
		if cluster := l.ClusterOf(state); cluster != "" {
			l.row(document.ClusterKey, cluster, name, "", "")
		}
	}
	l.ends()
	shown := l.ShownChainParameters()
	if l.Params.Rates != nil &&
		!slices.ContainsFunc(shown, func(p hmm.Parameter) bool { return p.Name == hmm.RatesParameter }) {
		// Without any row, the model would not be known as continuous.
		shown = append(shown, hmm.Parameter{Name: hmm.RatesParameter})
	}
	for _, p := range shown {
		cells := []any{p.Name, p.Value, "", "", ""}
		path := document.FindChainKey(p.Name).Path
		for i, axis := range axesOf(path) {
			if slices.Contains(path, axis) {
				cells[2+i] = l.Segment(p, axis)
			}
		}
		l.row(cells...)
	}
}
