package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	sumSignature = "func(matrix, table []float64, rows []int32, before, after, scales []float64, states, stride, advance int, reverse bool) (exponent int, least float64)"
	maxSignature = "func(matrix, table []float64, rows []int32, before, after []float64, states, stride int)"
)

// sweep holds what the small and the tiled kernels share: the walk over steps.
type sweep struct {
	vector
	rows, before, after, stride reg.Register
	table, steps, advance       Mem // on the stack, as registers run short
}

func spill(r reg.Register) Mem {
	slot := AllocLocal(8)
	MOVQ(r, slot)
	return slot
}

func (v vector) newSweep(advance string) sweep {
	return sweep{
		vector: v, rows: base("rows"), before: base("before"), after: base("after"), stride: inBytes("stride"),
		table: spill(base("table")), steps: spill(length("rows")), advance: spill(inBytes(advance)),
	}
}

func (s sweep) emissions() reg.Register { return tableRow(s.table, s.rows, s.stride) }

// maxSteps emits step once for each step, going forward.
func (s sweep) maxSteps(step func()) {
	repeat(s.steps, func() {
		step()
		ADDQ(U8(4), s.rows)
		ADDQ(s.stride, s.after)
	})
	end()
}

// scaling is the state that a sum kernel carries besides its rows.
type scaling struct {
	sweep
	scales, exponent reg.Register
	direction        Mem
	least            reg.VecVirtual
}

func (v vector) newScaling() scaling {
	s := scaling{sweep: v.newSweep("advance"), scales: base("scales"), exponent: GP64(), least: v.constant(math.Inf(1))}
	s.direction = AllocLocal(8)
	MOVQ(U32(4), s.direction)
	IMUL3Q(I32(-1023), s.steps, s.exponent)

	forward := newLabel("forward")
	CMPB(argument("reverse"), U8(0))
	JEQ(LabelRef(forward))
	last := clone(s.steps)
	DECQ(last)
	LEAQ(Mem{Base: s.rows, Index: last, Scale: 4}, s.rows)
	LEAQ(Mem{Base: s.scales, Index: last, Scale: 8}, s.scales)
	IMULQ(s.advance, last)
	ADDQ(last, s.after)
	ADDQ(last, s.before)
	ADDQ(s.advance, s.before)
	NEGQ(s.advance)
	NEGQ(s.direction)
	Label(forward)
	return s
}

// watch lowers least to the nonzero lanes of x. Subtracting one bit turns zero
// into a NaN, which VMINPD ignores in this operand order.
func (s scaling) watch(x reg.VecVirtual) {
	VMINPD(s.least, s.apply(VPSUBQ, s.broadcast(bits(1)), x), s.least)
}

// scaleFor records and returns the power of two that brings top into [1, 2).
func (s scaling) scaleFor(top reg.VecVirtual) reg.VecVirtual {
	biased := s.apply(VANDPD, s.broadcast(bits(exponentBits)), top)
	scale := s.apply(VPSUBQ, biased, s.broadcast(bits(2046<<52)))
	VMOVSD(scale.AsX(), at(s.scales, 0))
	field := GP64()
	VMOVQ(biased.AsX(), field)
	SHRQ(U8(52), field)
	ADDQ(field, s.exponent)
	return scale
}

// sumSteps emits step once for each step, in the direction asked for.
func (s scaling) sumSteps(step func()) {
	repeat(s.steps, func() {
		step()
		direction := clone(s.direction)
		ADDQ(direction, s.rows)
		LEAQ(Mem{Base: s.scales, Index: direction, Scale: 2}, s.scales)
		ADDQ(s.advance, s.after)
	})
	Store(s.exponent, Return("exponent"))
	Store(s.reduce(VMINPD, s.least).AsX(), Return("least"))
	end()
}
