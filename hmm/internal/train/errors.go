package train

import (
	"cmp"
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/fault"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/infer"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/model"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Standard errors come from the observed information, which is the curvature of the log-likelihood in
// the coordinates of a chart, by central differences. The delta method takes them back to the parameters.
const (
	// mostErrors bounds the parameters, since the work grows with their square.
	mostErrors = 300
	// Each coordinate's step lowers the log-likelihood by about so much: far above its rounding, and where it is
	// still quadratic.
	stepDrop = 1e-3
	// A logarithm with less information than this is at an end of its range, as a share that no step has used is.
	leastInformation = 0.05
	// A parameter that would move by so many errors if it could is against a bound.
	mostPull = 0.5
	// A direction whose information is below this share of a single coordinate's is not determined.
	leastEigenvalue = 1e-7
)

type curvature struct {
	*fitter
	*chart
	center float64
}

// A probe is the step of a coordinate that is not on a boundary, with the drops on its two sides added.
type probe struct {
	shift
	drop float64
}

// logLikelihood returns NaN for an invalid model.
func (c *curvature) logLikelihood(w *infer.Workspace, shifts ...shift) (total float64, err error) {
	m, err := model.Compile(&w.Meter, c.at(&w.Meter, shifts...))
	if fault.IsParam(err) {
		return math.NaN(), nil
	}
	pieces := c.cuttings[uncut].Get(&w.Meter).pieces
	for i := 0; i < len(pieces) && err == nil; i++ {
		var own float64
		own, err = w.LogLikelihood(&m.Model, &pieces[i].Source)
		total += pieces[i].weight * own
	}
	return total, err
}

// around returns how far the log-likelihood falls on both sides together, and how much higher it is on the first.
func (c *curvature) around(w *infer.Workspace, shifts ...shift) (drop, rise float64, err error) {
	ahead, err := c.logLikelihood(w, shifts...)
	if err != nil {
		return 0, 0, err
	}
	behind, err := c.logLikelihood(w, vec.Map(shifts, func(s shift) shift { return shift{s.coordinate, -s.by} })...)
	return 2*c.center - ahead - behind, ahead - behind, err
}

// probe returns a step of 0 for a coordinate that is on a boundary.
func (c *curvature) probe(w *infer.Workspace, coordinate int) (probe, error) {
	slot := c.slots[c.coordinates[coordinate][0]]
	step, longest := 0.01, math.Sqrt(2*stepDrop/leastInformation)
	if slot.Range == emit.Real {
		step, longest = cmp.Or(1e-4*math.Abs(*slot.Value), 1e-4), math.Inf(1)
	}
	for range 20 {
		drop, rise, err := c.around(w, shift{coordinate, step})
		switch {
		case err != nil:
			return probe{}, err
		case drop > stepDrop && drop < 4*stepDrop:
			if math.Abs(rise)/2 > mostPull*math.Sqrt(drop) {
				return probe{}, nil
			}
			return probe{shift{coordinate, step}, drop}, nil
		case math.IsNaN(drop) || math.IsInf(drop, 0):
			step /= 10
		case drop <= stepDrop && step >= longest:
			return probe{}, nil
		default:
			step = min(longest, step*math.Sqrt(2*stepDrop/max(drop, 1e-6*stepDrop)))
		}
	}
	return probe{}, nil
}

// standardErrors leaves out the parameters that are frozen, on a boundary, or not determined by the data.
func (f *fitter) standardErrors(m *model.Model) (_ map[emit.Key]float64, err error) {
	if err := work.CheckMemory(float64(f.Threads+1)*m.SlotBytes(), f.MemoryLimit); err != nil {
		return nil, err
	}
	c := &curvature{fitter: f, chart: newChart(m.Given, &f.UpdateOptions)}
	if c.center, err = c.logLikelihood(f.pool.Caller()); err != nil {
		return nil, err
	}
	probes := make([]probe, len(c.coordinates))
	err = f.pool.Each(len(probes), func(w *infer.Workspace, i int) (err error) {
		probes[i], err = c.probe(w, i)
		return err
	})
	probes = slices.DeleteFunc(probes, func(p probe) bool { return p.by == 0 })
	if err != nil || len(probes) == 0 {
		return map[emit.Key]float64{}, err
	}
	// In units of each coordinate's own error, the information has 1 on its diagonal.
	k := len(probes)
	information := mat.NewSymDense(k, nil)
	err = f.pool.Each(k, func(w *infer.Workspace, a int) error {
		information.SetSym(a, a, 1)
		for b := range a {
			both, _, err := c.around(w, probes[a].shift, probes[b].shift)
			if err != nil {
				return err
			}
			information.SetSym(a, b, (both-probes[a].drop-probes[b].drop)/2/math.Sqrt(probes[a].drop*probes[b].drop))
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return c.propagate(probes, information), nil
}

func (c *curvature) propagate(probes []probe, information *mat.SymDense) map[emit.Key]float64 {
	found := map[emit.Key]float64{}
	var eigen mat.EigenSym
	if math.IsNaN(mat.Sum(information)) || !eigen.Factorize(information, true) {
		return found
	}
	jacobian := mat.NewDense(len(c.slots), len(probes), nil)
	for a, p := range probes {
		const part = 0.01 // of a step
		ahead := c.at(c.meter(), shift{p.coordinate, part * p.by}).Slots()
		for i, behind := range c.at(c.meter(), shift{p.coordinate, -part * p.by}).Slots() {
			jacobian.Set(i, a, (*ahead[i].Value-*behind.Value)/(2*part*math.Sqrt(p.drop)))
		}
	}
	var vectors, along mat.Dense
	eigen.VectorsTo(&vectors)
	along.Mul(jacobian, &vectors)
	moved := c.moved(probes)
	for i, slot := range c.slots {
		var variance, undetermined float64
		for direction, value := range eigen.Values(nil) {
			if x := along.At(i, direction); value > leastEigenvalue {
				variance += x * x / value
			} else {
				undetermined += x * x
			}
		}
		length := floats.Norm(jacobian.RawRowView(i), 2)
		if moved[i] && variance > 1e-18**slot.Value**slot.Value && undetermined < 1e-4*length*length {
			found[slot.Key] = math.Sqrt(variance)
		}
	}
	return found
}

// moved is false for the slots of coordinates on a boundary, which change only as their neighbours push them.
func (c *curvature) moved(probes []probe) []bool {
	moved := slices.Repeat([]bool{true}, len(c.slots))
	for coordinate, slots := range c.coordinates {
		inside := slices.ContainsFunc(probes, func(p probe) bool { return p.coordinate == coordinate })
		for _, i := range slots {
			moved[i] = inside
		}
	}
	return moved
}
