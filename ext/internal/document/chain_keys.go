package document

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/jsontext"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sequence"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
	"gonum.org/v1/gonum/floats"
)

// A ChainKey says where one of [hmm.Model.ChainParameters] is in a document. Documents, the rows of hmm_dynamics,
// hmm_estimates and the paths of freeze all follow from that.
type ChainKey struct {
	Name   string
	Path   []string // of keys and axes
	format int      // the first that has it
	// shown reports whether a parameter is written.
	shown func(m *Model, p hmm.Parameter) bool
}

// The axes of a path.
const (
	StateAxis = "<state>"
	NextAxis  = "<next state>"
	InputAxis = "<input>"
	WaveAxis  = "<wave>" // the sine and the cosine of each cycle
)

// ChainKeys lists them in the order of a document.
var ChainKeys = []ChainKey{
	{hmm.RatesParameter, []string{"rates", StateAxis, NextAxis}, 2, unlessZero},
	{hmm.TransitionCoefParameter, []string{"transition_coef", StateAxis, NextAxis, InputAxis}, 2, showsCoefs},
	{hmm.CycleCoefParameter, []string{"cycle_coef", StateAxis, NextAxis, WaveAxis}, 3, showsCycleCoefs},
	{hmm.DurationMeanParameter, []string{"duration", StateAxis, "mean"}, 2, always},
	{hmm.DurationSizeParameter, []string{"duration", StateAxis, "size"}, 2, always},
	{hmm.StartCoefParameter, []string{"start_coef", StateAxis, InputAxis}, 3, always},
	{hmm.CenterParameter, []string{"center", InputAxis}, 3, unlessZero},
}

func always(*Model, hmm.Parameter) bool         { return true }
func unlessZero(_ *Model, p hmm.Parameter) bool { return p.Value != 0 }

// showsCoefs leaves out those of an impossible move or of staying if they are 0, unless no others could show
// which inputs there are.
func showsCoefs(m *Model, p hmm.Parameter) bool {
	return m.canMove(p) || floats.Norm(m.Params.TransitionCoef[p.State][p.Other], 1) > 0 ||
		p.State == 0 && p.Other == 0 && !m.hasMoves()
}

func (m *Model) hasMoves() bool {
	for from, row := range m.moves() {
		if floats.Sum(row[:from])+floats.Sum(row[from+1:]) > 0 {
			return true
		}
	}
	return false
}

func showsCycleCoefs(m *Model, p hmm.Parameter) bool {
	return m.canMove(p) || floats.Norm(m.Params.CycleCoef[p.State][p.Other], 1) > 0
}

// canMove reports whether a parameter is about a change of state that is possible.
func (m *Model) canMove(p hmm.Parameter) bool {
	return p.State != p.Other && m.moves()[p.State][p.Other] > 0
}

func (m *Model) moves() [][]float64 {
	if m.Params.Rates != nil {
		return m.Params.Rates
	}
	return m.Params.Transition
}

// FindChainKey returns nil for a name that is none.
func FindChainKey(name string) *ChainKey {
	if i := slices.IndexFunc(ChainKeys, func(k ChainKey) bool { return k.Name == name }); i >= 0 {
		return &ChainKeys[i]
	}
	return nil
}

// Axes are the names along each.
type Axes struct{ States, Inputs, Waves *sequence.Names }

func (m *Model) axes() Axes { return Axes{m.States, m.Layout.Inputs, m.Layout.Clock.WaveNames()} }

// Index returns the field of a parameter that an axis runs over, and the names along it. A plain key has neither.
func (a Axes) Index(p *hmm.Parameter, axis string) (*int, *sequence.Names) {
	switch axis {
	case StateAxis:
		return &p.State, a.States
	case NextAxis:
		return &p.Other, a.States
	case InputAxis:
		return &p.Component, a.Inputs
	case WaveAxis:
		return &p.Component, a.Waves
	}
	return nil, nil
}

// Segment returns the key that leads to a parameter at one step of its path.
func (m *Model) Segment(p hmm.Parameter, step string) string {
	if index, names := m.axes().Index(&p, step); index != nil {
		return names.List[*index]
	}
	return step
}

// ShownChainParameters returns those that are written, in the order of a document.
func (m *Model) ShownChainParameters() []hmm.Parameter {
	return slices.DeleteFunc(m.ChainParameters(), func(p hmm.Parameter) bool { return !FindChainKey(p.Name).shown(m, p) })
}

// branches returns the distinct keys at one depth of some paths.
func branches(keys []ChainKey, depth int) []string {
	var steps []string
	for _, k := range keys {
		steps = append(steps, k.Path[depth])
	}
	return slices.Compact(steps)
}

func beneath(keys []ChainKey, depth int, step string) []ChainKey {
	return slices.DeleteFunc(slices.Clone(keys), func(k ChainKey) bool { return k.Path[depth] != step })
}

// chainParameters reads all that the document has of them.
func (p *parser) chainParameters(params *hmm.Params) (err error) {
	var list []hmm.Parameter
	if p.top[hmm.RatesParameter] != nil { // even without any move
		list = append(list, hmm.Parameter{Name: hmm.RatesParameter})
	}
	for _, key := range branches(ChainKeys, 0) {
		if err := p.readBranch(&list, p.top[key], beneath(ChainKeys, 0, key), 1, hmm.Parameter{}, key); err != nil {
			return err
		}
	}
	if params.Inputs = p.inputs.Len(); p.clock.HasCycle() {
		params.Cycles = p.clock.Lengths
	}
	err = params.SetChainParameters(list)
	if missing, ok := errors.AsType[*hmm.MissingParameterError](err); ok {
		path := FindChainKey(missing.Name).Path
		return fmt.Errorf("%s has no %s; it needs a finite number", p.of(path[0], missing.State), path[len(path)-1])
	}
	for i, row := range params.Rates { // a generator as textbooks print it
		if own := row[i]; own < 0 && math.Abs(floats.Sum(row)) <= -0.01*own {
			row[i] = 0
		}
	}
	return err
}

// readBranch appends the parameters under a value, which lies at a depth of some paths. at has their indices so far.
func (p *parser) readBranch(
	list *[]hmm.Parameter, v value, keys []ChainKey, depth int, at hmm.Parameter, what string,
) error {
	switch {
	case v == nil || v.Kind() == jsontext.Null && depth < len(keys[0].Path):
		return nil
	case depth == len(keys[0].Path):
		x, err := number(v, what)
		at.Name, at.Value = keys[0].Name, x
		*list = append(*list, at)
		return cmp.Or(err, hmm.CheckMemory(parameterBytes*float64(len(*list)), p.budget.Limit))
	}
	step := keys[0].Path[depth]
	if index, _ := (Axes{}).Index(&at, step); index != nil {
		along := p.states
		if step == InputAxis {
			if along = p.inputs; along.Len() == 0 && v.Len() > 0 {
				return fmt.Errorf(`%s needs inputs; list their names in "inputs"`, what)
			}
		}
		if step == WaveAxis {
			if along = (axis{"wave", p.clock.WaveNames(), p.meter}); along.Len() == 0 {
				return fmt.Errorf(`%s needs a cycle; give its span as "cycle"`, what)
			}
		}
		return along.each(v, what, func(i int, item value) error {
			if *index = i; step == StateAxis {
				return p.readBranch(list, item, keys, depth+1, at, p.of(what, i))
			}
			return p.readBranch(list, item, keys, depth+1, at, what)
		})
	}
	members, err := fields(v, p.meter, what, branches(keys, depth)...)
	for _, key := range branches(keys, depth) {
		if err == nil {
			err = p.readBranch(list, orNull(members[key]), beneath(keys, depth, key), depth+1, at, "the "+key+" in "+what)
		}
	}
	return err
}

// parameterBytes bounds what one parameter takes while it is read.
const parameterBytes = 200

// chainParameters writes all that the model has of them.
func (w *writer) chainParameters() {
	all := w.ChainParameters()
	for _, key := range branches(ChainKeys, 0) {
		own := slices.DeleteFunc(slices.Clone(all), func(p hmm.Parameter) bool { return FindChainKey(p.Name).Path[0] != key })
		if len(own) > 0 {
			w.Key(key)
			w.writeBranch(own, 1)
		}
	}
}

// writeBranch takes the parameters under one key, in order. A state keeps its key even if none of its own is shown.
func (w *writer) writeBranch(list []hmm.Parameter, depth int) {
	if depth == len(FindChainKey(list[0].Name).Path) {
		w.Real(list[0].Value)
		w.err = cmp.Or(w.err, w.AddValues(w.meter, 1))
		return
	}
	step := func(p hmm.Parameter) string { return FindChainKey(p.Name).Path[depth] }
	w.Open('{')
	for len(list) > 0 && w.err == nil {
		key, end := w.Segment(list[0], step(list[0])), 1
		for end < len(list) && w.Segment(list[end], step(list[end])) == key {
			end++
		}
		if step(list[0]) == StateAxis ||
			slices.ContainsFunc(list[:end], func(p hmm.Parameter) bool { return FindChainKey(p.Name).shown(w.Model, p) }) {
			w.Key(key)
			w.writeBranch(list[:end], depth+1)
		}
		list = list[end:]
	}
	w.Close('}')
}
