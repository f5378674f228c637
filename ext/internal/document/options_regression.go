package document

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/jsontext"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sequence"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
)

// regression is the options that decide the shapes of emissions beyond their families.
type regression struct {
	inputs, on, shared *sequence.Names // nil if not given
	byChannel          value           // regress_on, if it is an object. Its inputs together are then on
	lags               int
	fewestLags         *int // if the fit is to choose
	zero               *bool
}

func (r *regression) set(name string, v value) (err error) {
	switch what := "option " + name; name {
	case "inputs":
		r.inputs, err = nameList(v, what)
	case "regress_on":
		err = r.setOn(v, what)
	case "shared":
		r.shared, err = nameList(v, what)
	case "lags":
		err = r.setLags(v, what)
	case "zero":
		r.zero = new(bool)
		*r.zero, err = boolean(v, what)
	}
	return err
}

func (r *regression) setOn(v value, what string) (err error) {
	if v.Kind() != jsontext.Object {
		r.on, err = nameList(v, what)
		return err
	}
	r.byChannel, r.on = v, sequence.NewNames()
	for _, item := range v.Items() {
		if item.Kind() == jsontext.Null {
			continue
		}
		own, err := nameList(item, what)
		if err != nil {
			return err
		}
		for _, name := range own.List {
			r.on.Add(name)
		}
	}
	return nil
}

// regressesLast reports whether a list of inputs reaches a channel only if no channel of another kind can regress.
func regressesLast(c sequence.Channel) bool {
	return c.Family == hmm.CategoricalFamily || c.Family == hmm.LogNormalFamily
}

// inputsByChannel returns those that regress_on gives to each channel.
func (r *regression) inputsByChannel(layout *sequence.Layout) (on [][]int, err error) {
	const what = "option regress_on"
	on = make([][]int, len(layout.Channels))
	takes := func(c sequence.Channel) bool { return c.Family.Describe().TakesInputs }
	if r.byChannel == nil {
		all, err := findInputs(r.on, layout.Inputs, "regress_on")
		others := slices.ContainsFunc(layout.Channels, func(c sequence.Channel) bool { return takes(c) && !regressesLast(c) })
		for c, channel := range layout.Channels {
			if takes(channel) && regressesLast(channel) != others {
				on[c] = all
			}
		}
		return on, err
	}
	lists, err := axis{noun: "channel", Names: layout.Names}.spread(r.byChannel, what)
	for c := 0; c < len(lists) && err == nil; c++ {
		if lists[c] == nil {
			continue
		}
		names, _ := nameList(lists[c], what) // as setOn has done
		if on[c], err = findInputs(names, layout.Inputs, "regress_on"); on[c] != nil && !takes(layout.Channels[c]) {
			err = fmt.Errorf(`%s does not apply to channel %s, of the %s family; leave it out, or give another "family"`,
				what, jsontext.Excerpt(layout.Names.List[c]), layout.Channels[c].Family)
		}
	}
	return on, err
}

func (r *regression) setLags(v value, what string) (err error) {
	if v.Kind() == jsontext.Array {
		r.fewestLags = new(int)
		*r.fewestLags, r.lags, err = wholeRange(v, what, 0, hmm.MaxLags)
	} else if r.lags, err = wholeNumber(v, what, 0, hmm.MaxLags); err != nil {
		err = fmt.Errorf("%w, or [low, high]", err)
	}
	return err
}

// InputNames returns the inputs of a fit without a starting model, or nil.
// Without that option they are those of regress_on, and then those of the chain.
func (o *Options) InputNames() *sequence.Names {
	names := o.inputs
	if names == nil {
		none := sequence.NewNames()
		all := slices.Clone(cmp.Or(o.on, none).List)
		for _, option := range inputOptions {
			all = append(all, cmp.Or(o.chainInputs[option.name], none).List...)
		}
		names = sequence.NewNames(all...)
	}
	if names.Len() == 0 {
		return nil
	}
	return names
}

// findInputs returns the numbers of the inputs that an option names, in rising order.
func findInputs(named, inputs *sequence.Names, option string) (on []int, err error) {
	for i := range named.Len() {
		name := named.List[i]
		if inputs == nil || !slices.Contains(inputs.List, name) {
			return nil, fmt.Errorf("option %s has %s, which is not among the inputs; add it there", option,
				jsontext.Excerpt(name))
		}
		on = append(on, slices.Index(inputs.List, name))
	}
	slices.Sort(on)
	return on, nil
}

// SetShapes finds the emissions of a fit without a starting model. hasZeros tells which channels hold a 0.
func (o *Options) SetShapes(layout *sequence.Layout, independent, labeled bool, hasZeros func(channel int) bool) error {
	on, err := o.inputsByChannel(layout)
	if err == nil {
		err = o.findChainInputs(layout.Inputs)
	}
	if err != nil {
		return err
	}
	if o.paths != nil {
		return errors.New("freeze holds parts of a starting model; give one as init")
	}
	regresses := o.on.Len() > 0 || o.lags > 0
	var families []hmm.Family
	for _, channel := range layout.Channels {
		families = append(families, channel.Family)
		independent = independent || regresses || channel.Family != families[0]
	}
	if o.ChooseFamily != nil && o.zero != nil {
		return errors.New(`with the family "auto", the values decide on a mass at zero; leave out zero, or name the family`)
	}
	o.Inputs, o.LagsFrom = layout.Inputs.Len(), o.fewestLags
	for c := 0; c < len(families); {
		family, symbols := families[c].Describe(), layout.Channels[c].Symbols
		shape := hmm.Shape{Family: families[c], Channels: sequence.Span(families, c, independent), Symbols: symbols.Len()}
		if symbols != nil && labeled && len(families) == 1 && on[c] == nil {
			shape.Words = symbols.List
		}
		if shape.On = on[c]; symbols != nil && shape.On != nil {
			if err := checkRegressing(symbols); err != nil {
				return fmt.Errorf("option regress_on: %w", err)
			}
		}
		shape.Zero = family.TakesZero && (o.zero != nil && *o.zero || o.zero == nil && !family.Whole && hasZeros(c))
		if family.TakesLags {
			shape.Lags = o.lags
		}
		o.Shapes = append(o.Shapes, shape)
		c += shape.Channels
	}
	if unmet := o.unmet(o.Shapes); unmet != "" {
		return fmt.Errorf(`option %s does not apply to the %s family; leave it out, or give another "family"`, unmet,
			families[0])
	}
	return o.findShared(o.Shapes, layout.Inputs)
}

// unmet names an option that no shape answers.
func (o *Options) unmet(shapes []hmm.Shape) string {
	switch {
	case o.on.Len() > 0 && !slices.ContainsFunc(shapes, func(s hmm.Shape) bool { return s.On != nil }):
		return "regress_on"
	case o.lags > 0 && !slices.ContainsFunc(shapes, func(s hmm.Shape) bool { return s.Lags == o.lags }):
		return "lags"
	case o.zero != nil && *o.zero && !slices.ContainsFunc(shapes, func(s hmm.Shape) bool { return s.Zero }):
		return "zero"
	}
	return ""
}

func (o *Options) checkRegression(m *Model) error {
	matches, err := o.matchesInputs(m)
	unmet := o.unmet(m.Shapes())
	if !matches && err == nil {
		unmet = "regress_on"
	}
	if own := o.inputsFrom(m); o.inputs.Len() > 0 && (own == nil || !slices.Equal(o.inputs.List, own.List)) {
		unmet = "inputs"
	}
	if o.fewestLags != nil && *o.fewestLags < o.lags {
		unmet = "lags"
	}
	if unmet != "" {
		return formMismatch(unmet)
	}
	return cmp.Or(err, o.findShared(m.Shapes(), m.Layout.Inputs))
}

// CheckOrderOfInputs refuses options under which the same columns would be other inputs without the starting model.
func (o *Options) CheckOrderOfInputs(m *Model) error {
	named, own := o.InputNames(), m.Layout.Inputs
	if own.Len() == 0 || named.Len() != own.Len() || slices.Equal(named.List, own.List) {
		return nil
	}
	return fmt.Errorf(`the options name the inputs in the order %s, but the starting model reads them as %s; `+
		`give the values in the model's order, and name them so in the option "inputs"`, named, own)
}

// matchesInputs reports whether a list in regress_on is that of some channel of a model, or an object that of each.
func (o *Options) matchesInputs(m *Model) (bool, error) {
	if o.byChannel == nil {
		on, err := findInputs(o.on, m.Layout.Inputs, "regress_on")
		return on == nil || slices.ContainsFunc(m.Shapes(), func(s hmm.Shape) bool { return slices.Equal(s.On, on) }), err
	}
	on, err := o.inputsByChannel(&m.Layout)
	for c, wanted := range on {
		if e, _ := m.EmissionOf(c); !slices.Equal(e.Shape().On, wanted) {
			return false, err
		}
	}
	return true, err
}

func formMismatch(option string) error {
	return fmt.Errorf("option %s does not match the starting model, whose form a fit keeps; "+
		"change that model, or leave it out", option)
}

func (o *Options) findShared(shapes []hmm.Shape, inputs *sequence.Names) error {
	for i := range o.shared.Len() {
		name, input := o.shared.List[i], -1
		if inputs != nil {
			input = slices.Index(inputs.List, name)
		}
		has := func(test func(s hmm.Shape) bool) bool { return slices.ContainsFunc(shapes, test) }
		switch {
		case has(func(s hmm.Shape) bool { return slices.Contains(s.On, input) }):
			o.SharedInputs = append(o.SharedInputs, input)
		case name == "lags" && has(func(s hmm.Shape) bool { return s.Lags > 0 }):
			o.SharedLags = true
		case name == varianceKey:
			o.SharedVariance = true
		default:
			return fmt.Errorf(`option shared has %s, which the model has not; it takes "variance", `+
				`"lags" and the inputs of regress_on`, jsontext.Excerpt(name))
		}
	}
	return nil
}
