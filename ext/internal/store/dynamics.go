package store

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/document"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/jsontext"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
	"gonum.org/v1/gonum/floats"
)

// dynamicsVersion is the first schema that has hmm_dynamics.
const dynamicsVersion = 3

// dynamicsAxes are what its last columns run over.
var dynamicsAxes = []string{document.StateAxis, document.NextAxis, document.InputAxis}

// settingKeys are the parameters that belong to no state, and need not be numbers.
var settingKeys = []string{document.StepKey, document.TimeUnitKey, document.FirstStayKey}

func (l *loader) readDynamics() (err error) {
	if l.version < dynamicsVersion {
		return nil
	}
	var list []hmm.Parameter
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
		p, err := l.chainParameter(row)
		list = append(list, p)
		return err
	})
	l.params.Clusters, l.clusters = document.GroupStates(clusters)
	if l.params.Inputs = l.inputs.Len(); err == nil {
		err = l.params.SetChainParameters(list)
	}
	if missing, ok := errors.AsType[*hmm.MissingParameterError](err); ok {
		return fmt.Errorf("hmm_dynamics lacks the %s of state %s; insert it", missing.Name,
			jsontext.Excerpt(l.states.List[missing.State]))
	} else if err != nil {
		return err
	}
	continuous := l.params.Rates != nil
	if continuous &&
		!slices.ContainsFunc(l.params.Transition, func(row []float64) bool { return floats.Norm(row, 1) > 0 }) {
		l.params.Transition = nil
	}
	l.clock, err = document.NewClock(settings[document.StepKey], settings[document.TimeUnitKey], continuous)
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

func (l *loader) chainParameter(row []sqlite.Value) (p hmm.Parameter, err error) {
	key := document.FindChainKey(row[0].String())
	if key == nil {
		known := append(slices.Clone(settingKeys), document.ClusterKey)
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
	for i, find := range []func(sqlite.Value) (int, error){l.state, l.state, l.input} {
		if index, _ := document.Index(&p, dynamicsAxes[i], nil, nil); slices.Contains(key.Path, dynamicsAxes[i]) {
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
		if cell := row[2+i]; cell.Type != sqlite.Null && cell.String() != "" && !slices.Contains(path, dynamicsAxes[i]) {
			return fmt.Errorf("a row of %s has the %s %s, but that parameter has none; delete the row, or set its %[2]s to ''",
				row[0].String(), column, jsontext.Excerpt(cell.String()))
		}
	}
	return nil
}

func (l *layout) dynamics() {
	if key, unit := l.ClockKey(); unit.IsNumber() {
		l.row(key, unit.Float(), "", "", "")
	} else if unit.Type != sqlite.Null {
		l.row(key, unit.Text(), "", "", "")
	}
	if l.Params.Ongoing {
		l.row(document.FirstStayKey, document.Ongoing, "", "", "")
	}
	for state, name := range l.States.List {
		if cluster := l.ClusterOf(state); cluster != "" {
			l.row(document.ClusterKey, cluster, name, "", "")
		}
	}
	shown := l.ShownChainParameters()
	if l.Params.Rates != nil &&
		!slices.ContainsFunc(shown, func(p hmm.Parameter) bool { return p.Name == hmm.RatesParameter }) {
		// Without any row, the model would not be known as continuous.
		shown = append(shown, hmm.Parameter{Name: hmm.RatesParameter})
	}
	for _, p := range shown {
		cells := []any{p.Name, p.Value, "", "", ""}
		for i, axis := range dynamicsAxes {
			if slices.Contains(document.FindChainKey(p.Name).Path, axis) {
				cells[2+i] = l.Segment(p, axis)
			}
		}
		l.row(cells...)
	}
}
