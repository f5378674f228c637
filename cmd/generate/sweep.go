package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	sumSignature = "func(matrix, table []float64, rows []int32, before, after, scales []float64, states, stride, " +
		"advance int, reverse bool) (exponent int, least float64)"
	maxSignature = "func(matrix, table []float64, rows []int32, before, after []float64, states, stride int)"
	// The suffix Back marks the backward recursion's parameters.
	bothSignature = "func(matrix, table []float64, rows []int32, before, after, scales, matrixBack []float64, " +
		"rowsBack []int32, beforeBack, afterBack, scalesBack []float64, stride int) " +
		"(exponent int, least float64, exponentBack int, leastBack float64)"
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
	suffix    string // of its parameters and results
	scales    reg.Register
	exponent  Mem
	direction Mem
	least     reg.VecVirtual
}

func (s sweep) scaled(suffix string) scaling {
	exponent := GP64()
	IMUL3Q(I32(-1023), s.steps, exponent)
	return scaling{
		sweep: s, suffix: suffix, scales: base("scales" + suffix),
		exponent: spill(exponent), direction: spill(clone(U32(4))), least: s.constant(math.Inf(1)),
	}
}

// newScaling goes in the direction that the caller asks for.
func (v vector) newScaling() scaling {
	s, forward := v.newSweep("advance").scaled(""), newLabel("forward")
	CMPB(argument("reverse"), U8(0))
	JEQ(LabelRef(forward))
	s.reverse()
	Label(forward)
	return s
}

// bothWays returns the forward and the backward recursion of bothSignature.
func (v vector) bothWays() (forward, backward scaling) {
	s := v.newSweep("stride")
	back := s
	back.rows, back.before, back.after, back.advance = base("rowsBack"), base("beforeBack"), base("afterBack"),
		spill(s.stride)
	forward, backward = s.scaled(""), back.scaled("Back")
	backward.reverse()
	return forward, backward
}

// reverse moves to the last step and turns around.
func (s scaling) reverse() {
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
}

// watch lowers least to the nonzero lanes of x. Subtracting one bit turns zero
// into a NaN, which VMINPD ignores in this operand order.
func (s scaling) watch(x reg.VecVirtual) { s.watchWith(s.broadcast(bits(1)), x) }

// watchWith is watch for those that keep the integer 1 in a register.
func (s scaling) watchWith(one, x reg.VecVirtual) { VMINPD(s.least, s.apply(VPSUBQ, one, x), s.least) }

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

// A recursion is a scaling with what emits one of its steps.
type recursion struct {
	scaling
	step func()
}

// sumSteps emits the loop of one recursion, or of several that take their steps in turn.
func sumSteps(recursions ...recursion) {
	repeat(recursions[0].steps, func() {
		for _, r := range recursions {
			r.step()
			direction := clone(r.direction)
			ADDQ(direction, r.rows)
			LEAQ(Mem{Base: r.scales, Index: direction, Scale: 2}, r.scales)
			ADDQ(r.advance, r.after)
		}
	})
	for _, r := range recursions {
		Store(clone(r.exponent), Return("exponent"+r.suffix))
		Store(r.reduce(VMINPD, r.least).AsX(), Return("least"+r.suffix))
	}
	end()
}
