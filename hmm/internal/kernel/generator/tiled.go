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
	accumulate func(entry Op, x, total reg.VecVirtual)
	merge      func(...Op)
	finish     func(total reg.VecVirtual) reg.VecVirtual
}

func (v vector) multiplyAdd(entry Op, x, total reg.VecVirtual) { VFMADD231PD(entry, x, total) }

func (v vector) addMax(entry Op, x, total reg.VecVirtual) {
	VMAXPD(v.apply(VADDPD, entry, x), total, total)
}

func (v vector) sumTiled() {
	begin(v.name("sumTiled"), sumSignature)
	s := v.newScaling()
	s.sumSteps(func() {
		top := v.zero()
		s.emit(VMULPD, func(x reg.VecVirtual) {
			VMAXPD(x, top, top)
			s.watch(x)
		})
		scale := s.scaleFor(v.reduce(VMAXPD, top))
		s.product(semiring{0, v.multiplyAdd, VADDPD, func(total reg.VecVirtual) reg.VecVirtual {
			return v.apply(VMULPD, scale, total)
		}})
	})
}

func (v vector) maxTiled() {
	begin(v.name("maxTiled"), maxSignature)
	s := v.newSweep("stride")
	s.maxSteps(func() {
		s.emit(VADDPD, func(reg.VecVirtual) {})
		s.product(semiring{math.Inf(-1), v.addMax, VMAXPD, func(total reg.VecVirtual) reg.VecVirtual { return total }})
	})
}

// emit combines the Before row with the step's emissions into the After row.
func (s sweep) emit(instruction func(...Op), observe func(x reg.VecVirtual)) {
	emissions := s.emissions()
	upTo(s.stride, s.bytes(), func(offset reg.Register) {
		x := s.apply(instruction, indexed(emissions, offset), s.load(indexed(s.before, offset)))
		VMOVUPD(x, indexed(s.after, offset))
		observe(x)
	})
}

// product multiplies the After row by the matrix into the next Before row:
// full panels first, then one narrower panel chosen by what is left.
func (s sweep) product(ring semiring) {
	ADDQ(s.advance, s.before)
	matrix, out, left := base("matrix"), clone(s.before), clone(s.stride)
	full, narrow, done := newLabel("full"), newLabel("narrow"), newLabel("done")

	Label(full)
	CMPQ(left, U32(panelVectors*s.bytes()))
	JLT(LabelRef(narrow))
	s.panel(ring, panelVectors, matrix, out)
	ADDQ(U32(panelVectors*s.bytes()), out)
	SUBQ(U32(panelVectors*s.bytes()), left)
	JNZ(LabelRef(full))
	JMP(LabelRef(done))

	Label(narrow)
	for lanes := 8; lanes < panelVectors*int(s.vector); lanes += 8 {
		wider := newLabel("wider")
		CMPQ(left, U32(8*lanes))
		JNE(LabelRef(wider))
		s.panel(ring, lanes/int(s.vector), matrix, out)
		JMP(LabelRef(done))
		Label(wider)
	}
	Label(done)
}

// panel computes width vectors of the product. A narrow panel takes several
// matrix rows at a time, running into the padding, to keep its accumulators many.
func (s sweep) panel(ring semiring, width int, matrix, out reg.Register) {
	unroll := 1
	for unroll < 4 && 2*unroll*width <= panelVectors {
		unroll *= 2
	}
	totals := make([][]reg.VecVirtual, width)
	for column := range totals {
		for range unroll {
			totals[column] = append(totals[column], s.constant(ring.identity))
		}
	}
	upTo(argument("states"), unroll, func(state reg.Register) {
		for row := range unroll {
			x := s.broadcast(Mem{Base: s.after, Index: state, Scale: 8, Disp: 8 * row})
			for column := range totals {
				ring.accumulate(at(matrix, (row*width+column)*s.bytes()), x, totals[column][row])
			}
		}
		ADDQ(U32(unroll*width*s.bytes()), matrix)
	})
	for column := range totals {
		VMOVUPD(ring.finish(s.fold(ring.merge, totals[column])), at(out, column*s.bytes()))
	}
}

// peak emits a loop of a kernel's arithmetic on registers alone, 12 vectors a
// round. The benchmarks measure the processor's limit with it.
func (v vector) peak(kernel string, accumulate func(entry Op, x, total reg.VecVirtual)) {
	TEXT(v.name(kernel), NOSPLIT, "func(rounds int)")
	x := v.constant(0.5)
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
