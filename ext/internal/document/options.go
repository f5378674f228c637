package document

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/jsontext"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sequence"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// "auto" counts states up from 1, until two more have not helped.
const autoStates, autoPatience = 12, 2

// mostOptionBytes bounds a list of names in an option.
const mostOptionBytes = 16 << 20

// Options are the fitting options as given. Family, Init and Align need the data and the database to be understood.
type Options struct {
	hmm.Options
	Family, Init, Align            jsontext.Value
	Channels, StateNames, EndNames *sequence.Names
	regression
	dynamics
	structure
	paths   []string // to freeze
	Ordered bool     // whether order_by is given
}

var optionNames = []string{
	"states", "family", "channels", "covariance", "components", "min_variance", "init", "freeze",
	"max_iter", "tol", "restarts", "seed", "smoothing", "stop", "order_by", "align", "criterion", "folds",
	"inputs", "regress_on", "lags", "shared", "zero", "start", "std_errors", "outliers", EndsKey,
}

// ParseOptions reads an object of options, or a bare number of states. Empty text gives the defaults.
func ParseOptions(text []byte, meter *work.Meter) (*Options, error) {
	o := &Options{Options: hmm.DefaultOptions(0)}
	if _, bare := jsontext.ParseDecimal(text); bare || string(text) == "auto" {
		return o, o.set("states", jsontext.AppendString(nil, text))
	}
	if len(text) == 0 {
		return o, nil
	}
	text, err := work.Append(meter, nil, text)
	if err != nil {
		return nil, err
	}
	doc, err := jsontext.Parse(text, meter)
	if _, malformed := errors.AsType[*jsontext.SyntaxError](err); malformed {
		err = fmt.Errorf("the options must be a number of states or a JSON object: %w", err)
	}
	if err != nil {
		return nil, err
	}
	members, err := fields(doc, meter, "the options", slices.Concat(optionNames, dynamicsOptions(), structureOptions)...)
	for i := 0; i < len(optionNames) && err == nil; i++ {
		if v := members[optionNames[i]]; v != nil {
			err = o.set(optionNames[i], v)
		}
	}
	if err == nil {
		err = cmp.Or(o.setDynamics(members), o.setStructure(members))
	}
	return o, err
}

func (o *Options) set(name string, v value) (err error) {
	what := "option " + name
	atLeast := func(least float64, words string) float64 {
		x, ok := v.Float()
		if !ok || x < least || x > 1e18 && name == "smoothing" || x > 1e300 {
			err = fmt.Errorf("%s is %s; it must be a finite number %s", what, v, words)
		}
		return x
	}
	switch name {
	case "states":
		err = o.setStates(v)
	case EndsKey:
		err = o.setEnds(v)
	case "family":
		o.Family = v
	case "channels":
		o.Channels, err = nameList(v, what)
	case "align":
		o.Align = v
	case "order_by":
		var index int
		index, err = oneOf(v, what, "mean", "variance", "share")
		o.OrderBy, o.Ordered = hmm.Order(index), true
	case "criterion":
		var index int
		index, err = oneOf(v, what, "bic", "aic", "icl", "held_out")
		o.Criterion = hmm.Criterion(index)
	case "folds":
		o.Folds, err = wholeNumber(v, what, 2, hmm.MaxFolds)
	case "init":
		o.Init = v
	case "covariance":
		var index int
		index, err = oneOf(v, what, "diag", "full", "tied", "spherical")
		o.Covariance = hmm.Diagonal + hmm.Covariance(index)
	case "freeze":
		err = o.setFreeze(v)
	case "components":
		o.Components, err = wholeNumber(v, what, 1, hmm.MaxComponents)
	case "max_iter":
		o.MaxIter, err = wholeNumber(v, what, 0, 1e6)
	case "restarts":
		o.Restarts, err = wholeNumber(v, what, 1, hmm.MaxRestarts)
	case "seed":
		seed, ok := jsontext.PlainInt(v.Text())
		o.Seed = uint64(seed)
		if !ok {
			err = fmt.Errorf("%s is %s; it must be a whole number", what, v)
		}
	case "min_variance":
		o.MinVariance = atLeast(math.SmallestNonzeroFloat64, "above 0")
	case "tol":
		o.Tol = atLeast(0, "from 0")
	case "smoothing":
		o.Smoothing = atLeast(0, "from 0")
	case "stop":
		o.Stop, err = boolean(v, what)
	case "std_errors":
		o.StdErrors, err = boolean(v, what)
	case "outliers":
		var index int
		index, err = oneOf(v, what, "drop", "keep")
		o.KeepOutliers = index == 1
	case "start":
		var index int
		index, err = oneOf(v, what, "free", "stationary", "first")
		o.Stationary, o.StartFirst = index == 1, index == 2
	default:
		err = o.regression.set(name, v)
	}
	return err
}

// asList lets one item stand for a list of it.
func asList(v value) value {
	if v.Kind() != jsontext.Array {
		return slices.Concat([]byte("["), v, []byte("]"))
	}
	return v
}

func nameList(v value, what string) (*sequence.Names, error) {
	return (&parser{budget: Budget{Limit: mostOptionBytes}}).names(asList(v), what)
}

func oneOf(v value, what string, choices ...string) (int, error) {
	if index := slices.Index(choices, v.Text()); index >= 0 {
		return index, nil
	}
	return 0, fmt.Errorf("%s is %s; it must be one of: %s", what, v, strings.Join(choices, ", "))
}

// ChooseStates sets states to "auto".
func (o *Options) ChooseStates() {
	o.States, o.UpToStates, o.Patience = 1+o.Ends, autoStates+o.Ends, autoPatience
}

func (o *Options) setStates(v value) (err error) {
	const what = "option states"
	if v.Text() == "auto" {
		o.ChooseStates()
		return nil
	}
	if v.Kind() != jsontext.Array {
		if o.States, err = wholeNumber(v, what, 1, hmm.MaxStates); err != nil {
			err = fmt.Errorf(`%w, "auto", [low, high] or a list of names`, err)
		}
		return err
	}
	for _, item := range v.Items() {
		if _, numeric := item.Float(); !numeric {
			if o.StateNames, err = nameList(v, what); err == nil {
				o.States = o.StateNames.Len()
			}
			return err
		}
	}
	o.States, o.UpToStates, err = wholeRange(v, what, 1, hmm.MaxStates)
	return err
}

// wholeRange reads [low, high].
func wholeRange(v value, what string, least, most int) (low, high int, err error) {
	ends, err := axis{noun: "end", Names: sequence.Numbered(2)}.spread(v, what)
	if err == nil {
		low, err = wholeNumber(ends[0], "the low end of "+what, least, most)
	}
	if err == nil {
		high, err = wholeNumber(ends[1], "the high end of "+what, low, most)
	}
	return low, high, err
}

func (o *Options) setFreeze(v value) error {
	for _, part := range asList(v).Items() {
		if strings.HasPrefix(part.Text(), "$") {
			o.paths = append(o.paths, part.Text())
			continue
		}
		index, err := oneOf(part, "a part in option freeze", "start", "transition", "emission", "mean", "variance",
			"duration")
		if err != nil {
			return fmt.Errorf("%w, or a path such as $.emission.calm.mean", err)
		}
		o.Freeze |= hmm.FreezeStart << index
	}
	return nil
}

// Families returns the family of each channel, as the option gives them. Where that is "auto" it asks detect, and
// leaves a numeric channel open to the fit.
func (o *Options) Families(
	channels *sequence.Names, detect func(channel int) (hmm.Family, error),
) (families []hmm.Family, independent bool, err error) {
	return readFamilies(o.Family, axis{noun: "channel", Names: channels}, func(c int, name string) (hmm.Family, error) {
		if name != "auto" {
			return ParseFamily(name)
		}
		family, err := detect(c)
		if family.Describe().Numeric() {
			o.ChooseFamily = append(o.ChooseFamily, c)
		}
		return family, err
	})
}

// AllowsStates reports whether the option states is absent, or asks for just that many.
func (o *Options) AllowsStates(count int) bool {
	return o.States == 0 || o.States == count && o.UpToStates <= o.States
}

// CheckAgainst returns an error for an option that contradicts a starting model, and looks up the names of the
// others in it.
func (o *Options) CheckAgainst(m *Model, space *hmm.Workspace) error {
	states, err := o.checkStructure(m)
	if err := cmp.Or(err, o.checkEnds(m), o.checkDynamics(m), o.checkRegression(m), o.findPaths(m, space)); err != nil {
		return err
	}
	asFitted := o.StateNames != nil && slices.Equal(o.withEndsLast(o.StateNames).List, states.List)
	if !asFitted && !o.AllowsStates(states.Len()) {
		return fmt.Errorf("option states does not match the starting model, which has %d; leave it out", states.Len())
	}
	if o.Ordered || o.StateNames != nil && !asFitted && !slices.Equal(o.StateNames.List, states.List) {
		return errors.New("the starting model's states keep their names and order; " +
			"leave out order_by and any names in states")
	}
	if o.Channels != nil && !slices.Equal(o.Channels.List, m.Layout.Names.List) {
		return fmt.Errorf("option channels is %s, but the starting model's are %s; give the values in that order, "+
			"and leave it out", o.Channels, m.Layout.Names)
	}
	if o.Family != nil {
		families, _, err := o.Families(m.Layout.Names, func(int) (hmm.Family, error) { return 0, formMismatch("family") })
		if err != nil {
			return err
		}
		for c, family := range families {
			if has := m.Layout.Channels[c].Family; has != family {
				return fmt.Errorf("option family is %s, but the starting model's is %s; leave it out", family, has)
			}
		}
	}
	return nil
}

func (o *Options) findPaths(m *Model, space *hmm.Workspace) error {
	if o.paths == nil {
		return nil
	}
	estimates, err := m.Estimates(space)
	for i := 0; i < len(o.paths) && err == nil; i++ {
		var found []hmm.Parameter
		found, err = under(estimates, o.paths[i])
		o.Hold = append(o.Hold, found...)
	}
	return err
}
