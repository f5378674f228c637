package document

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/jsontext"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
)

// A segment is one step of a JSON path: a key, or the index of a list, which a name may stand for.
type segment struct {
	text, name string
	index      bool
}

func key(text string) segment { return segment{text: text} }

func index(i int, name string) segment { return segment{strconv.Itoa(i), name, true} }

// An Estimate describes a parameter as the document has it.
type Estimate struct {
	hmm.Bounded
	Key            string
	Channel, Other sqlite.Value // NULL where they do not apply
	Lagged         sqlite.Value // the channel whose earlier value a slope of a vector autoregression is on
	path           []segment
	alias          []segment // the path that a variance among covariances would have alone
	hidden         bool
}

// Estimates lists the parameters, in the order of [hmm.Workspace.Parameters].
func (m *Model) Estimates(w *hmm.Workspace) ([]Estimate, error) {
	parameters, err := w.Parameters(m.Model)
	estimates, independent := make([]Estimate, len(parameters)), m.Independent()
	for i, p := range parameters {
		e := Estimate{Bounded: p, Key: p.Name, Channel: sqlite.NullValue, Other: sqlite.NullValue, Lagged: sqlite.NullValue}
		if chainKey := FindChainKey(p.Name); chainKey != nil {
			m.placeInChain(&e, chainKey)
		} else if e.path = []segment{key(p.Name), key(m.States.List[p.State])}; p.Name == hmm.TransitionParameter {
			e.Other, e.path = m.States.Value(p.Other), append(e.path, key(m.States.List[p.Other]))
		} else if p.Name != hmm.StartParameter && p.Name != hmm.StopParameter {
			m.placeInEmission(&e, independent)
		}
		estimates[i] = e
	}
	return estimates, err
}

// placeInChain puts an input in Other, or in Channel if a next state is there.
func (m *Model) placeInChain(e *Estimate, k *ChainKey) {
	e.hidden = !k.shown(m, e.Parameter)
	for _, step := range k.Path {
		e.path = append(e.path, key(m.Segment(e.Parameter, step)))
		switch index, names := m.axes().Index(&e.Parameter, step); {
		case step == NextAxis, step == InputAxis && e.Other.Type == sqlite.Null:
			e.Other = names.Value(*index)
		case step == InputAxis, step == WaveAxis:
			e.Channel = names.Value(*index)
		}
	}
}

func (m *Model) placeInEmission(e *Estimate, independent bool) {
	p, names := e.Parameter, m.Layout.Names
	channel := func(c int) segment { return index(c, names.List[c]) }
	if p.Name != hmm.UnknownParameter {
		e.path[0] = key("emission")
	}
	if !m.Layout.Simple() && p.Name != hmm.WeightParameter || independent {
		e.Channel = names.Value(p.Channel)
	}
	if independent && names.Numbered() {
		e.path = append(e.path, channel(p.Channel))
	} else if independent {
		e.path = append(e.path, key(names.List[p.Channel]))
	}
	emission, first := m.EmissionOf(p.Channel)
	_, isVector := emission.(hmm.VectorRegression)
	full := isVector
	if g, ok := emission.(hmm.Gaussian); ok && p.Name != hmm.WeightParameter {
		full = len(g.States[p.State].Components[p.Component].Covariance) > 1
		if g.States[p.State].Weights != nil {
			e.path = append(e.path, key(componentsKey), index(p.Component, ""))
		}
	}
	switch {
	case p.Name == hmm.UnknownParameter:
	case p.Name == hmm.SymbolParameter:
		symbols := m.Layout.Channels[first].Symbols
		e.Other, e.path = symbols.Value(p.Other), append(e.path, key(symbols.List[p.Other]))
	case p.Name == hmm.WeightParameter:
		e.Key, e.path = weightsKey, append(e.path, key(weightsKey), index(p.Component, ""))
	case p.Name == hmm.CoefParameter:
		e.Other, e.path = m.Layout.Inputs.Value(p.Other), append(e.path, key(p.Name))
		if symbols := m.Layout.Channels[first].Symbols; symbols != nil {
			e.path = append(e.path, key(symbols.List[p.Component]))
		}
		if e.path = append(e.path, key(m.Layout.Inputs.List[p.Other])); isVector && !independent {
			e.path = append(e.path, channel(p.Channel))
		}
	case p.Name == hmm.ARParameter:
		e.Other, e.path = sqlite.IntValue(int64(p.Component+1)), append(e.path, key(p.Name), index(p.Component, ""))
		if isVector {
			e.Lagged = names.Value(first + p.Other)
		}
		if isVector && independent {
			e.path = append(e.path, key(names.List[first+p.Other]))
		} else if isVector {
			e.path = append(e.path, channel(p.Channel), channel(p.Other))
		}
	case p.Name == hmm.CovarianceParameter, p.Name == varianceKey && full:
		if p.Name == varianceKey {
			if e.alias = append(slices.Clone(e.path), key(varianceKey)); !independent {
				e.alias = append(e.alias, channel(p.Channel))
			}
		}
		other := max(p.Other, p.Channel)
		e.Key, e.Other = hmm.CovarianceParameter, names.Value(other)
		if independent {
			e.path = append(e.path, key(e.Key), key(names.List[other]))
		} else {
			e.path = append(e.path, key(e.Key), channel(p.Channel), channel(other))
		}
	case !independent && names.Len() > 1 && !m.Scored():
		e.path = append(e.path, key(p.Name), channel(p.Channel))
	default:
		e.path = append(e.path, key(p.Name))
	}
}

// Written reports false for what a document leaves out, such as a probability of 0.
func (e *Estimate) Written() bool {
	sparse := []string{hmm.StartParameter, hmm.StopParameter, hmm.TransitionParameter, hmm.SymbolParameter}
	return !e.hidden && (e.Value != 0 || !slices.Contains(sparse, e.Name))
}

var bareKey = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_]*$`)

// Path returns where the parameter is, as SQLite's JSON functions take it.
func (e *Estimate) Path() string {
	path := []byte("$")
	for _, s := range e.path {
		switch {
		case s.index:
			path = fmt.Appendf(path, "[%s]", s.text)
		case bareKey.MatchString(s.text):
			path = append(append(path, '.'), s.text...)
		default:
			path = jsontext.AppendString(append(path, '.'), s.text)
		}
	}
	return string(path)
}

var pathSegment = regexp.MustCompile(`^(?:\.("(?:[^"\\]|\\.)*")|\.([^."\[][^.\[]*)|\[(\d+)\])`)

// splitPath returns nil for a path that is malformed.
func splitPath(path string) (texts []string) {
	for path = path[1:]; path != ""; {
		match := pathSegment.FindStringSubmatch(path)
		if match == nil {
			return nil
		}
		if match[1] != "" {
			match[1] = jsontext.Value(match[1]).Text()
		}
		texts, path = append(texts, match[1]+match[2]+match[3]), path[len(match[0]):]
	}
	return texts
}

// under returns the parameters at or below a path. That of a variance still serves once a fit has added covariances,
// so that the same options suit the next fit.
func under(estimates []Estimate, path string) (found []hmm.Parameter, err error) {
	texts := splitPath(path)
	leadsTo := func(whole []segment) bool {
		return texts != nil && len(texts) <= len(whole) &&
			slices.EqualFunc(texts, whole[:len(texts)], func(text string, s segment) bool {
				return text == s.text || text == s.name && s.index
			})
	}
	for _, e := range estimates {
		if leadsTo(e.path) || leadsTo(e.alias) {
			found = append(found, e.Parameter)
		}
	}
	if found == nil {
		err = fmt.Errorf("the path %s in option freeze leads to no parameter of the starting model; "+
			"hmm_estimates(model) lists their paths", jsontext.Excerpt(path))
	}
	return found, err
}
