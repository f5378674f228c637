package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The band kernels read rows of pairs: a mantissa, then a level. Unpacking two
// vectors of them shuffles the lanes, but in the same way wherever they start.

const integerBits = 1 << 52 // adding it leaves a small whole number in the low bits

// pairs is as many pairs as a vector has lanes.
type pairs struct{ first, second reg.VecVirtual }

func (v vector) loadPairs(from Mem) pairs { return pairs{v.load(from), v.load(from.Offset(v.bytes()))} }

func (v vector) mantissas(p pairs) reg.VecVirtual { return v.apply(VUNPCKLPD, p.second, p.first) }

func (v vector) levels(p pairs) reg.VecVirtual { return v.apply(VUNPCKHPD, p.second, p.first) }

// each applies an instruction to both vectors of a and b.
func (v vector) each(instruction func(...Op), a, b pairs) pairs {
	return pairs{v.apply(instruction, a.first, b.first), v.apply(instruction, a.second, b.second)}
}

// diagonals emits visit for each diagonal's pairs at a column. Both stride and column are in bytes of floats.
func (v vector) diagonals(stride, column reg.Register, visit func(source, weight pairs)) {
	offsets, src, weights := base("offsets"), base("src"), base("weights")
	LEAQ(Mem{Base: src, Index: column, Scale: 2}, src)
	LEAQ(Mem{Base: weights, Index: column, Scale: 2}, weights)
	repeat(length("offsets"), func() {
		offset := clone(at(offsets, 0))
		SHLQ(U8(4), offset)
		visit(v.loadPairs(indexed(src, offset)), v.loadPairs(at(weights, 0)))
		ADDQ(U8(8), offsets)
		LEAQ(Mem{Base: weights, Index: stride, Scale: 2}, weights)
	})
}

// powers returns an emitter of 2^(perLevel × level), or 0 if that is no normal float. It consumes level.
func (v vector) powers(perLevel float64) func(level reg.VecVirtual) reg.VecVirtual {
	factor, bias, vanished := v.constant(perLevel), v.constant(integerBits+1023), v.constant(integerBits)
	return func(level reg.VecVirtual) reg.VecVirtual {
		VFMADD213PD(bias, factor, level)
		return v.apply(VPSLLQ, U8(52), v.apply(VMAXPD, vanished, level))
	}
}

// band finds the highest level among a lane's terms, and then sums them at that level.
func (v vector) band() {
	begin(v.name("band"), "func(dst, src, weights []float64, offsets []int, stride int)")
	dst, stride, power := base("dst"), inBytes("stride"), v.powers(256)
	upTo(stride, v.bytes(), func(column reg.Register) {
		top, total := v.constant(math.Inf(-1)), v.zero()
		v.diagonals(stride, column, func(source, weight pairs) { VMAXPD(v.levels(v.each(VADDPD, source, weight)), top, top) })
		v.diagonals(stride, column, func(source, weight pairs) {
			// Without any term the difference is NaN, whose power is 0.
			VFMADD231PD(v.mantissas(v.each(VMULPD, source, weight)),
				power(v.apply(VSUBPD, top, v.levels(v.each(VADDPD, source, weight)))), total)
		})
		mantissa, level := v.normalPair(total, top)
		out := Mem{Base: dst, Index: column, Scale: 2}
		VMOVUPD(v.apply(VUNPCKLPD, level, mantissa), out)
		VMOVUPD(v.apply(VUNPCKHPD, level, mantissa), out.Offset(v.bytes()))
	})
	end()
}

// normalPair brings a mantissa into (2^-256, 1]. Moved by one binade, the
// top bits of its exponent count its levels, and read 3 in that range.
func (v vector) normalPair(mantissa, level reg.VecVirtual) (_, _ reg.VecVirtual) {
	count := v.apply(VPSRLQ, U8(60), v.apply(VPADDQ, v.broadcast(bits(1<<52-1)), mantissa))
	factor := v.apply(VPSUBQ, v.apply(VPSLLQ, U8(60), count), v.constant(0x1p768))
	moved := v.apply(VSUBPD, v.constant(integerBits+3), v.apply(VPADDQ, v.constant(integerBits), count))
	return v.apply(VMULPD, factor, mantissa), v.apply(VADDPD, moved, level)
}

// flow applies each level in two halves, since the whole may be no float.
func (v vector) flow() {
	begin(v.name("flow"), "func(dst, posterior, own, src, weights []float64, offsets []int, stride int)")
	stride, power, highest := inBytes("stride"), v.powers(128), v.constant(6)
	upTo(stride, v.bytes(), func(column reg.Register) {
		next := newLabel("next")
		v.jumpIfZero(v.load(indexed(base("posterior"), column)), next)
		own := v.loadPairs(Mem{Base: base("own"), Index: column, Scale: 2})
		mantissa, level, dst := v.mantissas(own), v.levels(own), base("dst")
		v.diagonals(stride, column, func(source, weight pairs) {
			half := power(v.apply(VMINPD, v.apply(VADDPD, level, v.levels(v.each(VADDPD, source, weight))), highest))
			product := v.apply(VMULPD, v.apply(VMULPD, half, mantissa),
				v.apply(VMULPD, half, v.mantissas(v.each(VMULPD, source, weight))))
			VMOVUPD(v.apply(VADDPD, indexed(dst, column), v.unshuffled(product)), indexed(dst, column))
			ADDQ(stride, dst)
		})
		Label(next)
	})
	end()
}

// unshuffled puts unpacked lanes back in order.
func (v vector) unshuffled(r reg.VecVirtual) reg.VecVirtual {
	if v == 4 {
		return v.apply(VPERMPD, U8(0xd8), r)
	}
	order := v.register()
	VPMOVZXBQ(bits(0x0705030106040200), order)
	return v.apply(VPERMPD, r, order)
}

func (v vector) jumpIfZero(r reg.VecVirtual, label string) {
	if v == 4 {
		VPTEST(r, r)
	} else {
		nonzero := K()
		VPTESTMQ(r, r, nonzero)
		KORTESTW(nonzero, nonzero)
	}
	JZ(LabelRef(label))
}
