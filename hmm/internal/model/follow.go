package model

import (
	"cmp"
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/param"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/solve"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/tally"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
	"gonum.org/v1/gonum/floats"
)

// A model has one center, but an update must not depend on it. So where a line is steep, or has a frozen intercept,
// each line is updated at an origin of its own: where it has its data, or where it was frozen. The center then
// follows, to a place at which floats can hold them all.

// An mStep updates a model at its center.
type mStep func(*Model, *work.Meter, *tally.Counts, *param.Options) (*Model, error)

// shares are those of a step that are tried in turn, while no center can hold its result.
var shares = []float64{1, 0.1, 0.01}

// followed takes a step, and moves the center if it has to.
func (m *Model) followed(meter *work.Meter, counts *tally.Counts, o *param.Options, step mStep) (*Model, error) {
	if !m.Given.pinnedElsewhere(&o.Mask) {
		if next, err := step(m, meter, counts, o); err != nil || !next.IsSteep() {
			return next, err
		}
	}
	// If no center serves, the lines that are free are bounded at the present one.
	center, shorter := m.Given.Centers(), *o
	for _, origins := range [][][]float64{m.origins(meter, counts, &o.Mask), m.Given.homes(&o.Mask)} {
		for _, share := range shares {
			shorter.StepSize = share * o.StepSize
			next, err := m.stepApart(meter, counts, &shorter, origins, step)
			if err != nil {
				return nil, err
			}
			if common := next.levels().center(center, origins); common != nil {
				return Compile(meter, next.joined(common))
			}
		}
	}
	return m, nil
}

// Confined returns the anchor of a line that the next update would take further than any center can hold, if there
// is one. The model is then not at a maximum.
func (m *Model) Confined(meter *work.Meter, counts *tally.Counts, o *param.Options) (*param.Key, error) {
	center, origins, squares := m.Given.Centers(), m.origins(meter, counts, &o.Mask), m.squares(counts)
	next, err := m.stepApart(meter, counts, o, origins, (*Model).update)
	if err != nil {
		return nil, err
	}
	all := next.levels()
	if all.center(center, origins) == nil {
		worst := slices.MaxFunc(all, func(a, b level) int { return cmp.Compare(a.excess(center), b.excess(center)) })
		return &worst.anchor, nil
	}
	for _, l := range all { // the outcomes of one logit may be steep in different places too
		own := &squares[l.line][l.Outcome]
		if math.Abs(l.Log) > l.Most-slack && own.Count[0] >= stats.LeastCount &&
			l.at(meanOf(own, l.on, center)) < param.MostReadableLog {
			return &l.anchor, nil
		}
	}
	return nil, nil
}

// apart are parameters whose lines each hold at an origin of their own, whatever the center says.
type apart struct {
	Params
	origins [][]float64
}

func (a apart) levels() levels { return levelsOf(a.Lines(), a.origins) }

// joined moves every line to one center, in place.
func (a apart) joined(center []float64) Params {
	a.moveLines(a.origins, a.everywhere(center))
	a.setCenter(center)
	return a.Params
}

func (m *Model) stepApart(
	meter *work.Meter, counts *tally.Counts, o *param.Options, origins [][]float64, step mStep,
) (apart, error) {
	p := m.Given.Clone(meter)
	p.moveLines(p.everywhere(p.Centers()), origins)
	moved, err := Compile(meter, p)
	if err == nil {
		moved, err = step(moved, meter, m.countedFrom(counts, origins), o)
	}
	if err != nil {
		return apart{}, err
	}
	return apart{moved.Given.Clone(meter), origins}, nil
}

// origins returns for each line where it was frozen, or else where its steepest outcomes have their data.
func (m *Model) origins(meter *work.Meter, counts *tally.Counts, mask *param.Mask) [][]float64 {
	center, origins, squares := m.Given.Centers(), m.Given.homes(mask), m.squares(counts)
	for i, line := range m.Given.Lines() {
		if line.Pinned(mask) || line.Levels == nil {
			continue
		}
		own, pooled := levelsOf([]param.Line{line}, origins[i:]), stats.NewMoments(meter, 1, len(center), false)[0]
		copy(pooled.Mean, center)
		for _, l := range own {
			if s := &squares[i][l.Outcome]; s.Count[0] >= stats.LeastCount {
				for j, input := range l.on {
					const flattest = 1e-100 // gives outcomes without slopes equal weights
					pooled.AddChannel(input, flattest+l.Slopes[j]*l.Slopes[j], center[input]+s.Mean[j], 0)
				}
			}
		}
		if origin := own.nearestCenter(pooled.Mean, [][]float64{center}); origin != nil {
			origins[i] = origin
		}
	}
	return origins
}

// meanOf returns the center, but for the inputs of a least squares, which get their means.
func meanOf(squares *stats.Moments, on []int, center []float64) []float64 {
	mean := slices.Clone(center)
	for j, input := range on {
		mean[input] += squares.Mean[j]
	}
	return mean
}

// squares returns the least squares of each line's outcomes, in the order of [Params.Lines].
// Their inputs count from the model's center.
func (m *Model) squares(counts *tally.Counts) (squares [][]stats.Moments) {
	if m.Given.Start.On() != nil {
		squares = append(squares, counts.StartLogits)
	}
	squares = slices.AppendSeq(squares, slices.Chunk(counts.Logits, m.States))
	for i, shape := range m.Given.Shapes() {
		if len(shape.On) > 0 {
			outcomes := 1
			if shape.Symbols > 0 {
				outcomes = solve.Pairs(shape.Symbols)
			}
			squares = slices.AppendSeq(squares, slices.Chunk(counts.Emissions[i].Moments[:m.States*outcomes], outcomes))
		}
	}
	return squares
}

// countedFrom returns a copy of some counts in which each line's inputs count from its origin.
func (m *Model) countedFrom(counts *tally.Counts, origins [][]float64) *tally.Counts {
	moved, center := *counts, m.Given.Centers()
	moved.StartLogits, moved.Logits = slices.Clone(counts.StartLogits), slices.Clone(counts.Logits)
	moved.Emissions = slices.Clone(counts.Emissions)
	for i, e := range counts.Emissions {
		moved.Emissions[i].Moments = slices.Clone(e.Moments)
	}
	squares := m.squares(&moved)
	for i, line := range m.Given.Lines() {
		by := floats.SubTo(make([]float64, len(center)), origins[i], center)
		for outcome := range squares[i] {
			s := &squares[i][outcome]
			s.Mean = slices.Clone(s.Mean)
			floats.Sub(s.Mean[:len(line.On)], vec.Pick(by, line.On))
		}
	}
	return &moved
}
