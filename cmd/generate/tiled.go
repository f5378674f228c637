package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// panelVectors is the width of a full panel: enough accumulators to hide the latency of FMA.
const panelVectors = 8

// semiring is the arithmetic of a vector-matrix product.
type semiring struct {
	identity   float64
	times      func(...Op)
	plus       func(...Op)
	accumulate func(entry Op, x, total reg.VecVirtual)

	// rescale, if not nil, sees each vector of an After row, and then gives the factor for the next Before row.
	rescale func() (observe func(x reg.VecVirtual), scale func() reg.VecVirtual)
}

func (v vector) multiplyAdd() func(entry Op, x, total reg.VecVirtual) {
	return func(entry Op, x, total reg.VecVirtual) { VFMADD231PD(entry, x, total) }
}

// addMax adds by multiplying with 1, which is exact. On AMD that runs beside VMAXPD, where VADDPD queues with it.
func (v vector) addMax() func(entry Op, x, total reg.VecVirtual) {
	one := v.constant(1)
	return func(entry Op, x, total reg.VecVirtual) {
		candidate := v.load(entry)
		VFMADD231PD(one, x, candidate)
		VMAXPD(candidate, total, total)
	}
}

func (v vector) sumTiled() {
	begin(v.name("sumTiled"), sumSignature)
	s := v.newScaling()
	s.tiled(func(step func()) { sumSteps(recursion{s, step}) },
		semiring{0, VMULPD, VADDPD, v.multiplyAdd(), func() (func(reg.VecVirtual), func() reg.VecVirtual) {
			top, one := v.zero(), v.broadcast(bits(1))
			observe := func(x reg.VecVirtual) {
				VMAXPD(x, top, top)
				s.watchWith(one, x)
			}
			return observe, func() reg.VecVirtual { return s.scaleFor(v.reduce(VMAXPD, top)) }
		}})
}

func (v vector) maxTiled() {
	begin(v.name("maxTiled"), maxSignature)
	s := v.newSweep("stride")
	s.tiled(s.maxSteps, semiring{math.Inf(-1), VADDPD, VMAXPD, v.addMax(), nil})
}

// tiled emits a loop for each stride whose row fits in a few registers, which
// spares each step a trip through memory, and one loop for all the wider ones.
func (s sweep) tiled(steps func(step func()), ring semiring) {
	for lanes := 2 * int(s.vector); lanes <= 4*int(s.vector); lanes += 8 {
		wider := newLabel("wider")
		CMPQ(s.stride, U32(8*lanes))
		JNE(LabelRef(wider))
		entry := make([]reg.VecVirtual, lanes/int(s.vector))
		for i := range entry {
			entry[i] = s.load(at(s.before, i*s.bytes()))
		}
		steps(func() { s.narrowStep(ring, entry) })
		Label(wider)
	}
	steps(func() { s.wideStep(ring) })
}

// emit stores an After row, whose vectors each visits, and returns the scale of the next Before row, or nil.
func (s sweep) emit(
	ring semiring, each func(visit func(entry reg.VecVirtual, emission, after Mem) reg.VecVirtual),
) reg.VecVirtual {
	observe, scale := func(reg.VecVirtual) {}, func() reg.VecVirtual { return nil }
	if ring.rescale != nil {
		observe, scale = ring.rescale()
	}
	each(func(entry reg.VecVirtual, emission, after Mem) reg.VecVirtual {
		x := s.apply(ring.times, emission, entry)
		VMOVUPD(x, after)
		observe(x)
		return x
	})
	ADDQ(s.advance, s.before)
	return scale()
}

func (s sweep) narrowStep(ring semiring, entry []reg.VecVirtual) {
	emissions, after := s.emissions(), make([]reg.VecVirtual, len(entry))
	scale := s.emit(ring, func(visit func(reg.VecVirtual, Mem, Mem) reg.VecVirtual) {
		for i := range entry {
			after[i] = visit(entry[i], at(emissions, i*s.bytes()), at(s.after, i*s.bytes()))
		}
	})
	for i, next := range s.panel(ring, scale, len(entry), base("matrix"), s.before, after) {
		VMOVAPD(next, entry[i])
	}
}

// wideStep takes full panels first, then one narrower panel chosen by what is left.
func (s sweep) wideStep(ring semiring) {
	emissions := s.emissions()
	scale := s.emit(ring, func(visit func(reg.VecVirtual, Mem, Mem) reg.VecVirtual) {
		upTo(s.stride, s.bytes(), func(offset reg.Register) {
			visit(s.load(indexed(s.before, offset)), indexed(emissions, offset), indexed(s.after, offset))
		})
	})
	matrix, out, left := base("matrix"), clone(s.before), clone(s.stride)
	full, narrow, done := newLabel("full"), newLabel("narrow"), newLabel("done")

	Label(full)
	CMPQ(left, U32(panelVectors*s.bytes()))
	JLT(LabelRef(narrow))
	s.panel(ring, scale, panelVectors, matrix, out, nil)
	ADDQ(U32(panelVectors*s.bytes()), out)
	SUBQ(U32(panelVectors*s.bytes()), left)
	JNZ(LabelRef(full))
	JMP(LabelRef(done))

	Label(narrow)
	for lanes := 8; lanes < panelVectors*int(s.vector); lanes += 8 {
		wider := newLabel("wider")
		CMPQ(left, U32(8*lanes))
		JNE(LabelRef(wider))
		s.panel(ring, scale, lanes/int(s.vector), matrix, out, nil)
		JMP(LabelRef(done))
		Label(wider)
	}
	Label(done)
}

// panel stores and returns width vectors of the product. The After row is in the
// given registers or, if nil, in memory. A narrow panel deals the matrix rows out
// among several accumulators, and its loop runs on into the padding.
func (s sweep) panel(
	ring semiring, scale reg.VecVirtual, width int, matrix, out reg.Register, after []reg.VecVirtual,
) (results []reg.VecVirtual) {
	unroll := max(1, min(4, 2*int(s.vector)/width))
	if after == nil {
		unroll = max(1, min(4, panelVectors/width))
	}
	if *forNEON { // where each vector is two registers, and so two chains already
		unroll = 1
	}
	totals := make([][]reg.VecVirtual, width)
	for column := range totals {
		for range unroll {
			totals[column] = append(totals[column], s.constant(ring.identity))
		}
	}
	take := func(row int, x reg.VecVirtual) {
		for column := range totals {
			ring.accumulate(at(matrix, (row*width+column)*s.bytes()), x, totals[column][row%unroll])
		}
	}
	if after == nil {
		var states Op = argument("states")
		if *forNEON { // which cannot compare with memory
			states = Load(Param("states"), GP64())
		}
		upTo(states, unroll, func(state reg.Register) {
			for row := range unroll {
				take(row, s.broadcast(Mem{Base: s.after, Index: state, Scale: 8, Disp: 8 * row}))
			}
			ADDQ(U32(unroll*width*s.bytes()), matrix)
		})
	} else {
		done, lanes := newLabel("done"), width*int(s.vector)
		for row := range lanes {
			if row > lanes-8 {
				CMPQ(argument("states"), U8(row))
				JEQ(LabelRef(done))
			}
			take(row, s.lane(after[row/int(s.vector)], row%int(s.vector)))
		}
		Label(done)
	}
	for column := range totals {
		result := s.fold(ring.plus, totals[column])
		if scale != nil {
			VMULPD(scale, result, result)
		}
		VMOVUPD(result, at(out, column*s.bytes()))
		results = append(results, result)
	}
	return results
}

// peak emits a loop of a kernel's arithmetic on registers alone, 12 vectors a
// round. The benchmarks measure the processor's limit with it.
func (v vector) peak(kernel string, arithmetic func() func(entry Op, x, total reg.VecVirtual)) {
	TEXT(v.name(kernel), NOSPLIT, "func(rounds int)")
	x, accumulate := v.constant(0.5), arithmetic()
	var totals []reg.VecVirtual
	for range 12 {
		totals = append(totals, v.zero())
	}
	repeat(Load(Param("rounds"), GP64()), func() {
		for _, total := range totals {
			accumulate(x, x, total)
		}
	})
	end()
}
