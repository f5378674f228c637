package hmm

import (
	"cmp"
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/train"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
)

// A choice compares whole fits of several forms: a family for each channel, and a number of lags.
type choice struct {
	trainingSet
	o     *Options
	space *Workspace

	outliers   []Outlier
	candidates []Report
	planned    int     // about how many there will be
	done       float64 // the share of the work

	best       fitted
	bestShapes []Shape
	bestScore  float64
}

// usualAlternatives is about how many other families a channel allows. It serves the progress until they are known.
const usualAlternatives = 4

// choose fits the best of the forms that the options leave open.
func (d trainingSet) choose(o *Options) (fitted, error) {
	if o.ChooseFamily == nil && o.LagsFrom == nil {
		return d.fit(o)
	}
	c := &choice{trainingSet: d, o: o, bestScore: math.Inf(1),
		space: &Workspace{Interrupt: o.Interrupt, MemoryLimit: o.MemoryLimit}}
	allowed := make([][]Shape, len(o.ChooseFamily))
	// The form that was given comes first, so that it checks the data and finds the outliers.
	c.planned = c.lagCounts() * min(len(families), 1+usualAlternatives*len(allowed))
	if err := c.try(o.Shapes); err != nil {
		return fitted{}, err
	}
	for i, channel := range o.ChooseFamily {
		allowed[i] = c.alternatives(channel)
	}
	forms := [][]Shape{o.Shapes}
	for _, family := range Families() {
		for _, zero := range []bool{false, true} {
			forms = c.withForm(forms, func(open int) (Shape, bool) { return nearest(allowed[open], family, zero) })
		}
	}
	c.planned = c.lagCounts() * len(forms)
	for _, shapes := range forms[1:] {
		if err := c.try(shapes); err != nil {
			return fitted{}, err
		}
	}
	if err := c.tryEachAlone(forms, allowed); err != nil {
		return fitted{}, err
	}
	return c.result()
}

// alternatives returns those of an open channel, with the most lags. Where there may be none, a family need not take
// any, and its Lags then only say which steps are scored.
func (c *choice) alternatives(channel int) []Shape {
	own := byChannel(c.o.Shapes)[channel]
	most := own.Lags
	own.Lags = max(0, most-c.lagCounts()+1)
	return vec.Map(alternatives(&c.space.begin().Meter, c.sequences, channel, own), func(s Shape) Shape {
		s.Lags = most
		return s
	})
}

// nearest returns a shape of some family, which has or lacks a mass at zero as wanted if there is a choice.
func nearest(shapes []Shape, family Family, zero bool) (shape Shape, found bool) {
	for _, s := range shapes {
		if s.Family == family && (!found || s.Zero == zero) {
			shape, found = s, true
		}
	}
	return shape, found
}

// withFewerLags returns shapes with so many fewer, or with none where the family takes none.
func withFewerLags(shapes []Shape, fewer int) []Shape {
	return vec.Map(shapes, func(s Shape) Shape {
		if s.Lags = max(0, s.Lags-fewer); !s.Family.Describe().TakesLags {
			s.Lags = 0
		}
		return s
	})
}

func mostLags(shapes []Shape) int {
	return slices.Max(vec.Map(shapes, func(s Shape) int { return s.Lags }))
}

func (c *choice) lagCounts() int {
	if c.o.LagsFrom == nil {
		return 1
	}
	return mostLags(c.o.Shapes) - *c.o.LagsFrom + 1
}

// withForm adds the form in which each open channel has the shape that is wanted for it, if there is one.
// It adds none that is there already, or that the other options rule out.
func (c *choice) withForm(forms [][]Shape, wanted func(open int) (Shape, bool)) [][]Shape {
	o, changes := *c.o, map[int]Shape{}
	for i, channel := range o.ChooseFamily {
		// Only families that add to a mean have a variance to share.
		if shape, ok := wanted(i); ok && (!o.SharedVariance || shape.Family.Describe().TakesLags) {
			changes[channel] = shape
		}
	}
	if len(changes) == 0 {
		return forms
	}
	if o.Shapes = nil; o.Covariance == Diagonal { // which is true of every family
		o.Covariance = DefaultCovariance
	}
	channel := 0
	for _, shape := range c.o.Shapes {
		parts := []Shape{shape}
		if shape.Family == GaussianFamily && o.Covariance <= Diagonal && o.Components <= 1 {
			parts = byChannel(parts)
		}
		for _, part := range parts {
			if changed, ok := changes[channel]; ok && part.Channels <= 1 {
				part = changed
			}
			o.Shapes, channel = append(o.Shapes, part), channel+max(1, part.Channels)
		}
	}
	same := func(form []Shape) bool {
		return slices.EqualFunc(byChannel(form), byChannel(o.Shapes), func(a, b Shape) bool {
			return a.Family == b.Family && a.Zero == b.Zero
		})
	}
	if o.checkShapes(o.Shapes) != nil || slices.ContainsFunc(forms, same) {
		return forms
	}
	return append(forms, o.Shapes)
}

func familiesOf(shapes []Shape) []Family {
	return vec.Map(byChannel(shapes), func(s Shape) Family { return s.Family })
}

// tryEachAlone tries the form in which each channel has the family that suits it best in the states found so far.
// To try every combination would take too long.
func (c *choice) tryEachAlone(forms [][]Shape, allowed [][]Shape) error {
	if len(allowed) < 2 {
		return nil
	}
	r, err := newReview(c.best, c.o, 1)
	if err != nil {
		return err
	}
	more := c.withForm(forms, func(open int) (Shape, bool) {
		channel := c.o.ChooseFamily[open]
		own := byChannel(c.o.Shapes)[channel]
		most := own.Lags
		own.Lags = min(most, mostLags(c.bestShapes))
		others := vec.Map(allowed[open], func(s Shape) Shape { return withFewerLags([]Shape{s}, most-own.Lags)[0] })
		alone := vec.Identity(c.best.model.States())
		other, score := r.bestOf(channel, others, alone)
		other.Lags = most
		return other, score < r.score(channel, own, alone)
	})
	if r.interrupted != nil || len(more) == len(forms) {
		return r.interrupted
	}
	return c.try(more[len(forms)])
}

// optionsFor returns those of one candidate.
func (c *choice) optionsFor(shapes []Shape) *Options {
	o, done := *c.o, len(c.candidates)
	o.Shapes, o.StdErrors, o.KeepOutliers = shapes, false, o.KeepOutliers || done > 0
	o.SharedLags = o.SharedLags && mostLags(shapes) > 0
	if o.Progress != nil {
		o.Progress = func(share float64) {
			c.done = min(1, max(c.done, (float64(done)+share)/float64(c.planned)))
			c.o.Progress(c.done)
		}
	}
	return &o
}

// try fits some families with each number of lags, from the most.
func (c *choice) try(longest []Shape) error {
	for fewer := range c.lagCounts() {
		shapes := withFewerLags(longest, fewer)
		if fewer > 0 && mostLags(withFewerLags(longest, fewer-1)) == 0 {
			break
		}
		f, err := c.fit(c.optionsFor(shapes))
		if err != nil {
			return err
		}
		if f.report.Outliers != nil {
			c.outliers, c.sequences = f.report.Outliers, train.Without(c.sequences, f.report.Outliers)
		}
		scores, err := c.comparable(f, longest, !slices.EqualFunc(shapes, longest, sameLags))
		if err != nil {
			return err
		}
		candidate := reportOf(&scores, f.report.Sequences, f.report.States)
		candidate.Families, candidate.Lags = familiesOf(shapes), mostLags(shapes)
		candidate.Zero = slices.ContainsFunc(shapes, func(s Shape) bool { return s.Zero })
		candidate.HeldOut = f.report.HeldOut
		c.candidates = append(c.candidates, candidate)
		if score := c.o.lossOf(&scores, candidate.HeldOut); score < c.bestScore || c.bestShapes == nil {
			c.best, c.bestShapes, c.bestScore = f, shapes, score
		}
	}
	return nil
}

func sameLags(a, b Shape) bool { return a.Lags == b.Lags }

// comparable returns a fit's scores on the steps that have all the longest lags, on the grid of the values, and without
// any gain from a collapse.
func (c *choice) comparable(f fitted, longest []Shape, shorter bool) (train.Result, error) {
	scored, data := f, c.trainingSet
	if shorter {
		data.sequences = withoutUnlagged(data.sequences, longest)
		o := DefaultOptions(0)
		o.MaxIter, o.Tol, o.KeepOutliers = 0, 0, true
		o.Threads, o.Interrupt, o.MemoryLimit = c.o.Threads, c.o.Interrupt, c.o.MemoryLimit
		var err error
		if o.Init, err = withLags(f.model, longest); err != nil {
			return train.Result{}, err
		}
		if scored, err = data.fit(&o); err != nil {
			return train.Result{}, err
		}
	}
	scores := train.Result{LogLikelihood: scored.LogLikelihood, PathLogProb: scored.PathLogProb,
		Observations: scored.Observations, Parameters: f.Parameters, Converged: f.Converged}
	excess := f.Spurious.Collapse // of its own slopes, without those that were added
	if c.o.ChooseFamily != nil {
		overGrid, err := c.space.excessOverGrid(scored, data.sequences)
		if err != nil {
			return train.Result{}, err
		}
		excess += overGrid
	}
	scores.LogLikelihood, scores.PathLogProb = scores.LogLikelihood-excess, scores.PathLogProb-excess
	return scores, nil
}

// withLags returns the same model with further slopes of 0, so that it scores only the steps that have those lags.
func withLags(m *Model, shapes []Shape) (*Model, error) {
	p := m.Params()
	for i, emission := range p.Emissions {
		if shapes[i].Lags == 0 || !shapes[i].Family.Describe().TakesLags {
			continue
		}
		if v, ok := asVector(emission); ok && shapes[i].Channels > 1 {
			p.Emissions[i] = v.withLags(shapes[i].Lags)
			continue
		}
		e, ok := emission.(Extended)
		if !ok {
			e = Extended{Base: emission}
		}
		slopes := vec.Matrix(m.States(), shapes[i].Lags)
		for state, row := range e.AR {
			copy(slopes[state], row)
		}
		e.AR = slopes
		p.Emissions[i] = e
	}
	return Adopt(p)
}

// withoutUnlagged does the same for the families that take no lags, by making the other steps missing.
func withoutUnlagged(sequences []Sequence, shapes []Shape) []Sequence {
	var unlagged []Outlier
	for channel, shape := range byChannel(shapes) {
		if shape.Lags == 0 || shape.Family.Describe().TakesLags {
			continue
		}
		for i, seq := range sequences {
			known := 0
			for t := range seq.Len() {
				if math.IsNaN(seq[channel].Values[t]) {
					known = 0
				} else if known++; known <= shape.Lags {
					unlagged = append(unlagged, Outlier{Sequence: i, Position: t, Channel: channel})
				}
			}
		}
	}
	return train.Without(sequences, unlagged)
}

// result completes the winner's report.
func (c *choice) result() (f fitted, err error) {
	if f = c.best; c.o.StdErrors {
		o := c.optionsFor(c.bestShapes)
		o.StdErrors = true
		if f, err = c.fit(o); err != nil {
			return f, err
		}
	}
	r := &f.report
	if r.Outliers == nil && c.outliers != nil {
		r.Outliers, r.Warnings = c.outliers, append(r.Warnings, train.OutlierWarning(c.outliers))
	}
	slices.SortStableFunc(c.candidates, func(a, b Report) int {
		return cmp.Or(slices.Compare(a.Families, b.Families), a.Lags-b.Lags)
	})
	r.Candidates, r.Families, r.Lags = c.candidates, familiesOf(c.bestShapes), mostLags(c.bestShapes)
	if c.lagCounts() > 1 {
		r.AtRangeEnd = r.AtRangeEnd || r.Lags == mostLags(c.o.Shapes) || r.Lags > 0 && r.Lags == *c.o.LagsFrom
	}
	return f, nil
}
