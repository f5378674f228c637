// Package stderr finds standard errors from the observed information, which is the curvature of the log-likelihood
// in unbounded coordinates. That comes from central differences of the score, at two E-steps for each coordinate.
// The delta method takes the errors back to the parameters.
//
// Differences keep about five digits, so they cannot see the curvature along a narrow ridge, such as that of the
// slopes of two inputs that are all but alike. Where there is one, the information is measured again along its own
// eigenvectors, each with a step of the length that suits it.
package stderr

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/em"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/infer"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/model"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/param"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

const (
	// MostParameters bounds the work, which is some ten passes over the data for each.
	MostParameters = 300
	// Each step lowers the log-likelihood by about so much: far above its rounding, and where it is still quadratic.
	stepDrop = 1e-3
	// A drop below this is too near to the rounding to be scaled up.
	leastDrop = 1e-7
	// A logarithm with less information than this is at an end of its range, as a share that no step has used is.
	leastInformation = 0.05
	// A parameter that would move by so many errors if it could is against a bound.
	mostPull = 0.5
	// An eigenvalue below this, beside a diagonal of 1, has fewer than three good digits.
	leastEigenvalue = 1e-2
	// Each round may lengthen a step by mostGrowth. A ridge that is still there after the last is flat.
	mostRounds, mostGrowth = 3, 1e6
	// A parameter is undetermined if more than this share of its gradient lies along flat ridges.
	mostFlatShare = 1e-4
	// An intercept whose step is below this share of its line's terms is lost in their rounding, as are its slopes.
	leastLevelStep = 4e-14
	// A curvature that changes by more than this share when its step is halved belongs to a bend, not to a parabola.
	mostBend = 0.02
)

type curvature struct {
	*coordinates
	fitter *em.Fitter
	pool   *work.Pool[infer.Workspace]
	peak   float64
}

// A probe is a step in the coordinates, with the drops on its two sides added.
type probe struct {
	step []float64
	drop float64
}

func (p probe) drops() bool { return math.Abs(p.drop) > leastDrop }

// length returns how many standard errors the step would be long, if all other directions were frozen.
// A step that has found no drop counts as a whole one, so that its information is all but 0.
func (p probe) length() float64 {
	if !p.drops() {
		return math.Sqrt(2 * stepDrop)
	}
	return math.Sqrt(math.Abs(p.drop))
}

func scaled(step []float64, by float64) []float64 {
	return floats.ScaleTo(make([]float64, len(step)), by, step)
}

// logLikelihood returns NaN for an invalid model.
func (c *curvature) logLikelihood(w *infer.Workspace, step []float64) (float64, error) {
	m := c.modelAt(&w.Meter, step)
	if m == nil {
		return math.NaN(), nil
	}
	return c.fitter.JointLogLikelihood(w, m)
}

// around returns how far the log-likelihood falls on both sides together, and how much higher it is on the first.
func (c *curvature) around(w *infer.Workspace, step []float64) (drop, rise float64, err error) {
	ahead, err := c.logLikelihood(w, step)
	if err != nil {
		return 0, 0, err
	}
	behind, err := c.logLikelihood(w, scaled(step, -1))
	return 2*c.peak - ahead - behind, ahead - behind, err
}

// probe looks for the multiple of a direction, from first up to longest, that has the right drop.
func (c *curvature) probe(
	w *infer.Workspace, direction []float64, first, longest float64,
) (p probe, rise float64, err error) {
	const attempts = 30
	for attempt, size := 0, first; attempt < attempts; attempt++ {
		p.step = scaled(direction, size)
		p.drop, rise, err = c.around(w, p.step)
		switch drop := math.Abs(p.drop); {
		case err != nil, drop > stepDrop && drop < 4*stepDrop, drop <= stepDrop && size >= longest:
			return p, rise, err
		case math.IsNaN(drop) || math.IsInf(drop, 0):
			size /= 10
		default:
			size = min(longest, size*math.Sqrt(2*stepDrop/max(drop, 1e-6*stepDrop)))
		}
	}
	return probe{step: scaled(direction, first)}, 0, nil
}

// probeCoordinate returns no step for a coordinate that is on a boundary.
func (c *curvature) probeCoordinate(w *infer.Workspace, coordinate int) (probe, error) {
	slot, direction := c.free[c.moves[coordinate][0]], make([]float64, len(c.moves))
	direction[coordinate] = 1
	first, longest := 0.01, math.Sqrt(2*stepDrop/leastInformation)
	if slot.Range == param.Real {
		first, longest = cmp.Or(1e-4*math.Abs(*slot.Value), 1e-4), math.Inf(1)
	}
	p, rise, err := c.probe(w, direction, first, longest)
	if !(p.drop > stepDrop) || math.Abs(rise)/2 > mostPull*p.length() {
		return probe{}, err
	}
	return p, err
}

// probeRidge takes a direction that has the length of one step in each of the latest probes.
func (c *curvature) probeRidge(w *infer.Workspace, direction []float64) (probe, error) {
	p, _, err := c.probe(w, direction, 1, mostGrowth)
	for err == nil && p.drops() {
		half := probe{step: scaled(p.step, 0.5)}
		if half.drop, _, err = c.around(w, half.step); math.Abs(4*half.drop-p.drop) <= mostBend*math.Abs(p.drop) {
			break
		}
		p = half
	}
	return p, err
}

// alongVectors returns a probe for each eigenvector.
func (c *curvature) alongVectors(probes []probe, vectors *mat.Dense) ([]probe, error) {
	next := make([]probe, len(probes))
	return next, c.pool.Each(len(next), func(w *infer.Workspace, b int) (err error) {
		direction := make([]float64, len(c.moves))
		for a, p := range probes {
			floats.AddScaled(direction, vectors.At(a, b)*math.Sqrt(2*stepDrop)/p.length(), p.step)
		}
		next[b], err = c.probeRidge(w, direction)
		return err
	})
}

// unmeasured marks the slots that get no error, given the probe of each coordinate.
func (c *curvature) unmeasured(m *model.Model, probes []probe) map[param.Key]bool {
	// The slots of a coordinate on a boundary change only as their neighbours push them.
	without := map[param.Key]bool{}
	for coordinate, slots := range c.moves {
		for _, i := range slots {
			without[c.free[i].Key] = probes[coordinate].step == nil
		}
	}
	for coordinate, slots := range c.moves {
		for slope, pivot := range c.pivots {
			terms := math.Abs(*c.free[pivot.intercept].Value) + math.Abs(*c.free[slope].Value*pivot.level)
			if step := probes[coordinate].step; slices.Contains(slots, pivot.intercept) &&
				(step == nil || step[coordinate] < leastLevelStep*terms) {
				without[c.free[slope].Key], without[c.free[pivot.intercept].Key] = true, true
			}
		}
	}
	for _, line := range m.Given.Lines() { // a frozen anchor moves with its slopes at any center but its home
		for _, slot := range line.Anchors {
			without[slot.Key] = without[slot.Key] || c.mask.Frozen(slot.Key, slot.Role)
		}
	}
	return without
}

// Of takes a model at the center of its fit, and returns the errors of its parameters as they are written.
// It leaves out those that are frozen, on a boundary, or not determined by the data.
func Of(
	m, written *model.Model, data *em.Data, mask *param.Mask, pool *work.Pool[infer.Workspace],
) (_ map[param.Key]float64, err error) {
	caller := pool.Caller()
	c := &curvature{coordinates: newCoordinates(&caller.Meter, m.Given, mask), pool: pool,
		fitter: &em.Fitter{Data: data, Labeled: data.KnownLabels() > 0, UnlabeledWeight: 1}}
	counts, err := c.fitter.Counts(pool.Each, &caller.Meter, m)
	if err != nil {
		return nil, err
	}
	c.setPivots(m.Emissions.Pivots(counts.Emissions))
	if c.peak, err = c.logLikelihood(caller, nil); err != nil {
		return nil, err
	}
	probes := make([]probe, len(c.moves))
	err = pool.Each(len(probes), func(w *infer.Workspace, i int) (err error) {
		probes[i], err = c.probeCoordinate(w, i)
		return err
	})
	without := c.unmeasured(m, probes)
	probes = slices.DeleteFunc(probes, func(p probe) bool { return p.step == nil })
	for round := 1; err == nil && len(probes) > 0; round++ {
		values, vectors, err := c.information(probes)
		if values == nil {
			return nil, err
		}
		// Another round can tell no more about ridges that have been probed and found flat.
		ridges, _ := slices.BinarySearch(values, leastEigenvalue)
		if flat := slices.DeleteFunc(slices.Clone(probes), probe.drops); ridges <= len(flat) || round == mostRounds {
			found := c.propagate(probes, values, vectors, written.Given)
			maps.DeleteFunc(found, func(key param.Key, _ float64) bool { return without[key] })
			return found, nil
		}
		if probes, err = c.alongVectors(probes, vectors); err != nil {
			return nil, err
		}
	}
	return nil, err
}

// propagate is the delta method. It works on logs and logits, which a change of center moves in a straight line.
func (c *curvature) propagate(
	probes []probe, values []float64, vectors *mat.Dense, written model.Params,
) map[param.Key]float64 {
	slots, meter := param.Slots(written), &c.pool.Caller().Meter
	at := func(step []float64) []float64 {
		p, err := c.at(meter, step)
		if err != nil {
			return vec.Filled(len(slots), math.NaN())
		}
		p, _ = p.Recentered(meter, written.Centers())
		return vec.Map(param.Slots(p), func(slot param.Slot) float64 { return slot.Range.Unbounded(*slot.Value) })
	}
	jacobian := mat.NewDense(len(slots), len(probes), nil)
	for a, p := range probes {
		const part = 0.01 // of a step
		ahead, behind := at(scaled(p.step, part)), at(scaled(p.step, -part))
		for i := range slots {
			jacobian.Set(i, a, (ahead[i]-behind[i])/(2*part*p.length()))
		}
	}
	var along mat.Dense
	along.Mul(jacobian, vectors)
	found := map[param.Key]float64{}
	for i, slot := range slots {
		var variance, flat float64
		length := floats.Norm(jacobian.RawRowView(i), 2)
		for direction, value := range values {
			if x := along.At(i, direction) / length; value >= leastEigenvalue {
				variance += x * x / value
			} else {
				flat += x * x
			}
		}
		// A frozen share is moved only by the rounding of the others.
		const leastShareError = 1e-9
		stdError := length * math.Sqrt(variance)
		if flat < mostFlatShare && !math.IsInf(stdError, 0) && (slot.Range != param.Share || stdError > leastShareError) {
			found[slot.Key] = stdError * slot.Range.Slope(*slot.Value)
		}
	}
	return found
}
