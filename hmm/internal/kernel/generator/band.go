package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// band finds the highest level among a lane's terms, and then sums them at that level.
func (v vector) band() {
	const integerBits = 1 << 52 // adding it leaves a small whole number in the low bits
	begin(v.name("band"), "func(dst, src, weights []float64, offsets []int, stride int)")
	stride, half := inBytes("stride"), length("src")
	SHLQ(U8(2), half)
	perLevel, bias, vanished := v.constant(256), v.constant(integerBits+1023), v.constant(integerBits)
	upTo(stride, v.bytes(), func(column reg.Register) {
		terms := func(visit func(level reg.VecVirtual, source, weight Mem)) {
			offsets, weights := base("offsets"), base("weights")
			ADDQ(column, weights)
			repeat(length("offsets"), func() {
				source := clone(at(offsets, 0))
				LEAQ(Mem{Base: column, Index: source, Scale: 8}, source)
				ADDQ(base("src"), source)
				visit(v.apply(VADDPD, indexed(weights, stride), v.load(indexed(source, half))), at(source, 0), at(weights, 0))
				ADDQ(U8(8), offsets)
				LEAQ(Mem{Base: weights, Index: stride, Scale: 2}, weights)
			})
		}
		top, total := v.constant(-math.MaxFloat64), v.zero()
		terms(func(level reg.VecVirtual, _, _ Mem) { VMAXPD(level, top, top) })
		terms(func(level reg.VecVirtual, source, weight Mem) {
			exponent := v.apply(VSUBPD, top, level)
			VFMADD213PD(bias, perLevel, exponent)
			factor := v.apply(VPSLLQ, U8(52), v.apply(VMAXPD, vanished, exponent))
			VFMADD231PD(v.apply(VMULPD, weight, v.load(source)), factor, total)
		})
		dst := base("dst")
		ADDQ(column, dst)
		VMOVUPD(total, at(dst, 0))
		VMOVUPD(top, indexed(dst, stride))
	})
	end()
}
