package chain

import (
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/kernel"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// varying is the chain of a [Law] over one sequence. It takes each stretch of steps with equal drivers
// as a chain of one matrix, so regular rows run at the speed of a plain model. Where those are short and the states
// few, its sums go by tiles. It serves one goroutine.
type varying struct {
	Markov // as it is for this sequence
	// drivers has a series for each of the law's. The values at a step lead into that step.
	drivers [][]float64
	delayed work.Buffer // holds those that come from the step before

	plan      *Markov
	generator generator
	key       []float64
	matrices  []*stepMatrix // by a hash of their drivers
	version   int           // of the law, which tells stale matrices

	tiled bool
	tiles [2]tile // by direction

	part         kernel.Sweep
	extendedPart ExtendedSweep
}

// bind readies the chain for a plan with a law, and the inputs of a sequence of one step or more.
// If the sequence continues another, its first step is entered by a transition too.
func (v *varying) bind(m *work.Meter, plan *Markov, s Span) error {
	if err := m.Reserve(varyingBytes(plan.States)); err != nil {
		return err
	}
	v.drivers = plan.appendDrivers(v.drivers[:0], s, &v.delayed)
	first := 1
	if s.continues() {
		first = 0
	}
	if first == 0 || !s.Checked {
		if err := plan.law.Check(v.drivers, first); err != nil {
			return err
		}
	}
	if v.law != plan.law { // parts of a sequence have plans of their own, but one law
		v.generator, v.key = plan.law.open(), make([]float64, len(v.drivers))
		v.version++
		v.tiles[forward].classes.forget()
		v.tiles[backward].classes.forget()
		if count := max(2, 1<<12/(plan.Kernels.Stride*plan.Kernels.Stride)); len(v.matrices) != count {
			v.matrices = make([]*stepMatrix, count)
		}
	}
	v.Markov, v.plan = *plan, plan
	v.Chain, v.Sparse = v, false
	if plan.Mixing && !v.generator.mixes(m, v.drivers) {
		v.Mixing = false
		v.Start = v.NewVector(plan.Start.Extended)
	}
	v.tiled = plan.States > 1 && plan.States <= kernel.MostLanes &&
		m.Reserve(varyingBytes(plan.States)+tileBytes) == nil && v.generator.suitsTiles(v.drivers)
	v.tiles[forward].hi, v.tiles[backward].hi = 0, 0
	return nil
}

// appendDrivers appends the series of each of the law's, so that the values at a step lead into it.
func (c *Markov) appendDrivers(drivers [][]float64, s Span, delayed *work.Buffer) [][]float64 {
	for k, input := range c.law.Drivers() {
		values := s.Inputs[input].Values
		if steps := len(values); k < c.Earlier {
			later := delayed.Resize(c.Earlier * steps)[k*steps:][:steps]
			if later[0] = math.NaN(); s.continues() && input < len(s.Previous.Inputs) {
				later[0] = s.Previous.Inputs[input]
			}
			copy(later[1:], values)
			values = later
		}
		drivers = append(drivers, values)
	}
	return drivers
}

// stretch returns the end of the steps from lo up to hi that have the drivers of the first, and sets key to those.
// The sequence's first and last transitions also stand for those just outside it.
func stretch(key []float64, drivers [][]float64, lo, hi int) (end int) {
	last := len(drivers[0]) - 1
	at := min(max(lo, 1), last)
	end = min(hi, last+1)
	for k, values := range drivers {
		key[k] = values[at]
		same := at + 1
		for same < end && values[same] == key[k] {
			same++
		}
		end = min(end, same)
	}
	if end > last {
		return hi
	}
	return end
}

// into returns the transitions into step lo, and the end of the steps up to hi that share them.
func (v *varying) into(m *work.Meter, lo, hi int) (_ oneMatrix, end int) {
	if len(v.drivers[0]) == 1 { // there is no transition, and its drivers may be missing
		return v.plan.Chain, hi
	}
	end = stretch(v.key, v.drivers, lo, hi)
	return v.matrixOf(m), end
}

// backInto is [varying.into] for the step before hi, with the first of the steps from lo on that share them.
func (v *varying) backInto(m *work.Meter, lo, hi int) (_ oneMatrix, first int) {
	matrix, _ := v.into(m, hi-1, hi)
	if len(v.drivers[0]) == 1 {
		return matrix, lo
	}
	first = max(lo, 1)
	for k, values := range v.drivers {
		same := min(hi-1, len(values))
		for same > first && values[same-1] == v.key[k] {
			same--
		}
		first = max(first, same)
	}
	if first == 1 {
		return matrix, lo
	}
	return matrix, first
}

// matrixOf returns that of the key. It is valid until the next call.
func (v *varying) matrixOf(m *work.Meter) oneMatrix {
	if clock, ok := v.law.(*Clock); ok && clock.Rate == 0 && v.key[0] == 1 {
		return v.plan.Chain
	}
	slot := &v.matrices[slotOf(v.key, len(v.matrices))]
	if *slot == nil {
		*slot = new(stepMatrix)
	}
	if s := *slot; s.version != v.version || !slices.Equal(s.key, v.key) {
		s.reset(v.Kernels)
		v.generator.fill(m, s.probs, v.key)
		s.version, s.key = v.version, append(s.key[:0], v.key...)
	}
	return *slot
}

// slotOf hashes some drivers to one of so many slots.
func slotOf(key []float64, slots int) int {
	var hash uint64
	for _, x := range key {
		hash = (hash ^ math.Float64bits(x) ^ math.Float64bits(x)>>32) * 0x9e3779b97f4a7c15
	}
	return int(hash >> 32 * uint64(slots) >> 32)
}

// each visits the stretches of a sweep in the order that it runs. A step of a forward sweep
// is followed by the transition out of it, and one of a reverse sweep by that into it.
func (v *varying) each(m *work.Meter, at, steps int, reverse bool, visit func(matrix oneMatrix, lo, hi int)) {
	for lo := 0; lo < steps && !reverse; {
		matrix, end := v.into(m, at+1+lo, at+1+steps)
		visit(matrix, lo, end-at-1)
		lo = end - at - 1
	}
	for hi := steps; hi > 0 && reverse; {
		matrix, first := v.backInto(m, at, at+hi)
		visit(matrix, first-at, hi)
		hi = first - at
	}
}

// narrow makes p the part of a sweep from one step up to another.
func narrow(p, s *kernel.Sweep, stride, lo, hi int) *kernel.Sweep {
	offset := lo * stride
	if s.InPlace {
		offset = 0
	}
	p.Table, p.Rows, p.Before, p.After = s.Table, s.Rows[lo:hi], s.Before[offset:], s.After[offset:]
	p.Reverse, p.InPlace = s.Reverse, s.InPlace
	return p
}

// sumPart has a chain run the part of a sweep that begins at its step lo, and at a position in the sequence.
func sumPart(m *work.Meter, c Chain, at int, s, part *kernel.Sweep, lo int) {
	part.Scales = s.Scales[lo:][:len(part.Rows)]
	c.Sum(m, at, part)
	s.Exponent += part.Exponent
	if part.Least < s.Least {
		s.Least = part.Least
	}
}

// sumExtendedPart is [sumPart] in extended range, for the steps from lo up to hi.
func sumExtendedPart(m *work.Meter, c Chain, at int, s, part *ExtendedSweep, lo, hi int) {
	*part = *s
	part.Rows, part.Levels = s.Rows[lo:hi], s.Levels[lo:hi]
	part.Before, part.After = s.Before[lo*s.Advance:], s.After[lo*s.Advance:]
	c.SumExtended(m, at, part)
	s.LogScale, s.Halo = part.LogScale, part.Halo
}

// Sum implements [Chain].
func (v *varying) Sum(m *work.Meter, at int, s *kernel.Sweep) {
	if v.tiled {
		v.Kernels.Varying().Sum(s, v.matricesFor(m, at, s))
		return
	}
	s.Exponent, s.Least = 0, math.Inf(1)
	v.each(m, at, len(s.Rows), s.Reverse, func(matrix oneMatrix, lo, hi int) {
		sumPart(m, matrix, 0, s, narrow(&v.part, s, v.Kernels.Stride, lo, hi), lo)
	})
}

// SumBoth implements [Chain].
func (v *varying) SumBoth(m *work.Meter, forwardAt, backwardAt int, f, b *kernel.Sweep) {
	if v.tiled {
		v.Kernels.Varying().SumBoth(f, b, v.matricesFor(m, forwardAt, f), v.matricesFor(m, backwardAt, b))
		return
	}
	steps := len(f.Rows)
	if back, end := v.into(m, backwardAt, backwardAt+steps); end == backwardAt+steps && len(v.key) == 1 {
		key := v.key[0]
		if _, end := v.into(m, forwardAt+1, forwardAt+1+steps); end == forwardAt+1+steps && v.key[0] == key {
			back.SumBoth(m, 0, 0, f, b)
			return
		}
	}
	v.Sum(m, backwardAt, b)
	v.Sum(m, forwardAt, f)
}

// SumExtended implements [Chain].
func (v *varying) SumExtended(m *work.Meter, at int, s *ExtendedSweep) {
	v.each(m, at, len(s.Rows), s.Reverse, func(matrix oneMatrix, lo, hi int) {
		sumExtendedPart(m, matrix, 0, s, &v.extendedPart, lo, hi)
	})
}

// NeedsExtended implements [Chain].
func (v *varying) NeedsExtended(*work.Meter) bool { return false }

// Max implements [Chain].
func (v *varying) Max(m *work.Meter, at int, s *kernel.Sweep) {
	v.each(m, at, len(s.Rows), false, func(matrix oneMatrix, lo, hi int) {
		matrix.Max(m, 0, narrow(&v.part, s, v.Kernels.Stride, lo, hi))
	})
}

// Trace implements [Chain].
func (v *varying) Trace(m *work.Meter, at int, s *kernel.Sweep, path []int32, state int) {
	if v.Kernels.HasBackpointers() {
		v.Kernels.Trace(path, s, nil, state)
		return
	}
	v.each(m, at+1, len(path), true, func(matrix oneMatrix, lo, hi int) {
		v.part.Before, v.part.After = s.Before[lo*v.Kernels.Stride:], s.After[lo*v.Kernels.Stride:]
		matrix.Trace(m, 0, &v.part, path[lo:hi], state)
		state = int(path[lo])
	})
}

// Predecessors implements [Chain]. Position -1 is that of an earlier belief.
func (v *varying) Predecessors(m *work.Meter, at int) (*Edges, int) {
	for k, values := range v.drivers {
		v.key[k] = values[at+1]
	}
	edges, _ := v.matrixOf(m).Predecessors(m, 0)
	return edges, at
}

// row sets dst to the transitions from a state into step t.
func (v *varying) row(m *work.Meter, dst []float64, state, t int) {
	if matrix, _ := v.into(m, t, t+1); matrix == v.plan.Chain {
		copy(dst, v.plan.rows[state])
	} else {
		copy(dst, matrix.(*stepMatrix).probs[state*v.States:])
	}
}

// varyingBytes bounds the memory of one goroutine's tables for a law.
func varyingBytes(states int) float64 {
	return 1<<20 + 8*400*float64(kernel.Stride(states)*kernel.Stride(states))
}

// release lets go of the law and the sequence.
func (v *varying) release() {
	clear(v.drivers)
	clear(v.tiles[forward].drivers)
	clear(v.tiles[backward].drivers)
	*v = varying{drivers: v.drivers[:0], matrices: v.matrices, version: v.version, tiles: v.tiles}
}
