package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// These two repeat constants of package kernel, whose tests compare the results.
const (
	leastTerm   = -1e280
	leastOffset = -1e300
)

// rounder, added to a number, leaves the nearest integer in the low bits.
const rounder = 3 << 51

func (v vector) quadratic() {
	begin(v.name("quadratic"), "func(dst, values, terms []float64, stride int)")
	stride, least := inBytes("stride"), v.constant(leastTerm)
	upTo(stride, v.bytes(), func(column reg.Register) {
		terms := base("terms")
		next := func() reg.VecVirtual {
			term := v.load(indexed(terms, column))
			ADDQ(stride, terms)
			return term
		}
		m, h, g, c := next(), next(), next(), next()
		v.overValues("dst", column, stride, func(value reg.VecVirtual, lanes Mem) {
			d, slope := v.apply(VSUBPD, m, value), v.load(g)
			VFMADD231PD(h, d, slope)
			term := v.apply(VMAXPD, least, v.apply(VMULPD, d, slope))
			VMOVUPD(v.apply(VADDPD, lanes, v.apply(VADDPD, c, term)), lanes)
		})
	})
	end()
}

func (v vector) normalize() {
	begin(v.name("normalize"), "func(logs, offsets []float64, stride int)")
	logs, offsets, stride := base("logs"), base("offsets"), inBytes("stride")
	repeat(length("offsets"), func() {
		top := v.constant(leastOffset)
		upTo(stride, v.bytes(), func(offset reg.Register) { VMAXPD(indexed(logs, offset), top, top) })
		top = v.reduce(VMAXPD, top)
		upTo(stride, v.bytes(), func(offset reg.Register) {
			VMOVUPD(v.apply(VSUBPD, top, v.load(indexed(logs, offset))), indexed(logs, offset))
		})
		VADDSD(at(offsets, 0), top.AsX(), top.AsX())
		VMOVSD(top.AsX(), at(offsets, 0))
		ADDQ(stride, logs)
		ADDQ(U8(8), offsets)
	})
	end()
}

// exp writes x as k·ln 2 + r with |r| <= ln 2 / 2, sums the Taylor series of
// exp(r) until its remainder is below one bit, and adds k to the exponent.
func (v vector) exp() {
	const (
		degree   = 12
		ln2High  = float64(math.Ln2)
		ln2Low   = 2.3190468138462996e-17 // ln 2 - ln2High
		notBelow = 5
	)
	begin(v.name("exp"), "func(dst, src []float64, floor, zeroBelow float64)")
	dst, src, count := base("dst"), base("src"), length("src")
	floor, zeroBelow := v.broadcast(argument("floor")), v.broadcast(argument("zeroBelow"))
	round, log2e, high, low := v.constant(rounder), v.constant(math.Log2E), v.constant(ln2High), v.constant(ln2Low)
	SHRQ(U8(uint8(math.Log2(float64(v)))), count)
	repeat(count, func() {
		x := v.load(at(src, 0))
		r, shifted := v.apply(VMAXPD, floor, x), v.load(round)
		VFMADD231PD(log2e, r, shifted)
		k := v.apply(VSUBPD, round, shifted)
		VFNMADD231PD(high, k, r)
		VFNMADD231PD(low, k, r)
		series := v.constant(1 / factorial(degree))
		for power := degree - 1; power >= 0; power-- {
			series = v.addProduct(v.constant(1/factorial(power)), r, series)
		}
		result := v.apply(VPADDQ, v.apply(VPSLLQ, U8(52), shifted), series)
		if v == 8 {
			keep := K()
			VCMPPD(U8(notBelow), zeroBelow, x, keep)
			VMOVAPD_Z(result, keep, result)
		} else {
			VCMPPD(U8(notBelow), zeroBelow, x, x)
			VANDPD(x, result, result)
		}
		VMOVUPD(result, at(dst, 0))
		ADDQ(U8(v.bytes()), src)
		ADDQ(U8(v.bytes()), dst)
	})
	end()
}

// log writes x as 2^k × m with m between √½ and √2, and sums log m = 2 atanh((m − 1) / (m + 1)).
func (v vector) log() {
	const (
		terms   = 10
		raised  = 54 // powers of two, which make a subnormal number normal
		integer = 1 << 52
	)
	begin(v.name("log"), "func(dst, src []float64)")
	dst, src, count := base("dst"), base("src"), length("src")
	one, root := v.constant(1), v.constant(math.Sqrt2/2)
	SHRQ(U8(uint8(math.Log2(float64(v)))), count)
	repeat(count, func() {
		x := v.apply(VMULPD, at(src, 0), v.constant(1<<raised))
		shifted := v.apply(VPADDQ, v.apply(VPSUBQ, root, one), x)
		k := v.apply(VORPD, v.constant(integer), v.apply(VPSRLQ, U8(52), shifted))
		VSUBPD(v.constant(integer+1023+raised), k, k)
		m := v.apply(VPADDQ, root, v.apply(VANDPD, v.broadcast(bits(integer-1)), shifted))
		s := v.apply(VDIVPD, v.apply(VADDPD, one, m), v.apply(VSUBPD, one, m))
		square, series := v.apply(VMULPD, s, s), v.constant(2.0/(2*terms+1))
		for term := terms - 1; term >= 0; term-- {
			series = v.addProduct(v.constant(2/float64(2*term+1)), square, series)
		}
		series = v.addProduct(v.apply(VSUBPD, x, x), s, series) // which keeps NaN
		VFMADD231PD(v.constant(math.Ln2), k, series)
		VMOVUPD(series, at(dst, 0))
		ADDQ(U8(v.bytes()), src)
		ADDQ(U8(v.bytes()), dst)
	})
	end()
}

func factorial(n int) float64 {
	if n == 0 {
		return 1
	}
	return float64(n) * factorial(n-1)
}
