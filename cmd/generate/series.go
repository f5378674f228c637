package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// series writes the kernels that run along steps. Their lengths are whole numbers of vectors.
func (v vector) series() {
	type value = reg.VecVirtual
	for _, k := range []struct {
		name string
		of   func(dst, a, b Mem, p, q value) value
	}{
		{"affine", func(_, a, _ Mem, p, q value) value { return v.addProduct(v.load(q), p, v.load(a)) }},
		{"addScaled", func(_, a, b Mem, p, _ value) value { return v.addProduct(v.load(a), p, v.load(b)) }},
		{"product", func(_, a, b Mem, _, _ value) value { return v.apply(VMULPD, b, v.load(a)) }},
		{"addProduct", func(dst, a, b Mem, _, _ value) value { return v.addProduct(v.load(dst), v.load(a), v.load(b)) }},
		{"quotient", func(_, a, b Mem, _, _ value) value { return v.apply(VDIVPD, b, v.load(a)) }},
		{"larger", func(_, a, b Mem, _, _ value) value { return v.apply(VMAXPD, b, v.load(a)) }},
		{"clamp", func(_, a, _ Mem, p, q value) value { return v.apply(VMINPD, q, v.apply(VMAXPD, p, v.load(a))) }},
		{"cos", func(_, a, _ Mem, _, _ value) value { return v.wave(v.load(a), 0) }},
		{"sin", func(_, a, _ Mem, _, _ value) value { return v.wave(v.load(a), 1) }},
	} {
		begin(v.name(k.name), "func(dst, a, b []float64, p, q float64)")
		dst, a, b, p, q := base("dst"), base("a"), base("b"), v.broadcast(argument("p")), v.broadcast(argument("q"))
		v.along(length("dst"), 1, func(offset reg.Register, _ int) {
			VMOVUPD(k.of(indexed(dst, offset), indexed(a, offset), indexed(b, offset), p, q), indexed(dst, offset))
		})
		end()
	}
	v.combination()
	v.dots()
	v.whiten()
	v.gram()
}

// along emits body for so many vectors at a time while they last, and then for one at a time. It consumes count.
func (v vector) along(count reg.Register, together int, body func(offset reg.Register, vectors int)) {
	offset := GP64()
	XORQ(offset, offset)
	for _, vectors := range []int{together, 1}[:min(together, 2)] {
		loop, done := newLabel("loop"), newLabel("done")
		Label(loop)
		CMPQ(count, U32(vectors*int(v)))
		JLT(LabelRef(done))
		body(offset, vectors)
		ADDQ(U32(vectors*v.bytes()), offset)
		SUBQ(U32(vectors*int(v)), count)
		JMP(LabelRef(loop))
		Label(done)
	}
}

// wave writes x as kπ + r with |r| <= π / 2, and sums the Taylor series of cos r or, from the power 1, of sin r.
func (v vector) wave(x reg.VecVirtual, firstPower int) reg.VecVirtual {
	const (
		terms = 11
		piLow = 1.2246467991473532e-16 // π less the nearest float
	)
	shifted := v.addProduct(v.constant(rounder), v.constant(1/math.Pi), x)
	k := v.apply(VSUBPD, v.constant(rounder), shifted)
	VFNMADD231PD(v.constant(math.Pi), k, x)
	VFNMADD231PD(v.constant(piLow), k, x)
	coefficient := func(term int) reg.VecVirtual {
		return v.constant(float64(1-2*(term%2)) / factorial(2*term+firstPower))
	}
	square, series := v.apply(VMULPD, x, x), coefficient(terms-1)
	for term := terms - 2; term >= 0; term-- {
		series = v.addProduct(coefficient(term), square, series)
	}
	if firstPower == 1 {
		VMULPD(x, series, series)
	}
	return v.apply(VPADDQ, v.apply(VPSLLQ, U8(63), shifted), series) // an odd k changes the sign
}

func (v vector) zeros(count int) []reg.VecVirtual {
	totals := make([]reg.VecVirtual, count)
	for i := range totals {
		totals[i] = v.zero()
	}
	return totals
}

func (v vector) combination() {
	begin(v.name("combination"), "func(dst, rows, weights []float64, pitch int)")
	dst, pitch := base("dst"), inBytes("pitch")
	v.along(length("dst"), int(v), func(offset reg.Register, vectors int) {
		row, weights, totals := base("rows"), base("weights"), v.zeros(vectors)
		ADDQ(offset, row)
		repeat(length("weights"), func() {
			weight := v.broadcast(at(weights, 0))
			for i, total := range totals {
				VFMADD231PD(at(row, i*v.bytes()), weight, total)
			}
			ADDQ(U8(8), weights)
			ADDQ(pitch, row)
		})
		for i, total := range totals {
			VMOVUPD(total, indexed(dst, offset).Offset(i*v.bytes()))
		}
	})
	end()
}

// dots takes four rows, which it is given the places of.
func (v vector) dots() {
	begin(v.name("dots"), "func(x []float64, a, b, c, d *float64) (xa, xb, xc, xd float64)")
	x, together := base("x"), int(v)/4
	var rows []reg.Register
	for _, name := range []string{"a", "b", "c", "d"} {
		rows = append(rows, Load(Param(name), GP64()))
	}
	totals := v.zeros(together * len(rows))
	v.along(length("x"), together, func(offset reg.Register, vectors int) {
		for i := range vectors {
			own := v.load(indexed(x, offset).Offset(i * v.bytes()))
			for r, row := range rows {
				VFMADD231PD(indexed(row, offset).Offset(i*v.bytes()), own, totals[r*together+i])
			}
		}
	})
	for r := range rows {
		VMOVSD(v.reduce(VADDPD, v.fold(VADDPD, totals[r*together:][:together])).AsX(), addressOf(ReturnIndex(r)))
	}
	end()
}

// whiten takes all the rows of a few vectors of steps at a time, which stay in the first-level cache.
func (v vector) whiten() {
	begin(v.name("whiten"), "func(distances, z, values, means, weights []float64, pitch int)")
	pitch := inBytes("pitch")
	v.along(length("distances"), int(v), func(offset reg.Register, vectors int) {
		weights, means, row := base("weights"), base("means"), clone(offset)
		each := func(slice string, offset reg.Register, do func(i int, place Mem)) {
			first := base(slice)
			ADDQ(offset, first)
			for i := range vectors {
				do(i, at(first, i*v.bytes()))
			}
		}
		upTo(addressOf(Param("means").Len()), 1, func(earlier reg.Register) {
			totals, mean := make([]reg.VecVirtual, vectors), v.broadcast(at(means, 0))
			each("values", row, func(i int, place Mem) { totals[i] = v.apply(VSUBPD, mean, v.load(place)) })
			z := base("z")
			ADDQ(offset, z)
			repeat(clone(earlier), func() {
				weight := v.broadcast(at(weights, 0))
				for i, total := range totals {
					VFNMADD231PD(at(z, i*v.bytes()), weight, total)
				}
				ADDQ(U8(8), weights)
				ADDQ(pitch, z)
			})
			scale := v.broadcast(at(weights, 0))
			each("distances", offset, func(i int, place Mem) {
				own := v.apply(VMULPD, scale, totals[i])
				VMOVUPD(own, at(z, i*v.bytes()))
				VMOVUPD(v.addProduct(v.load(place), own, own), place)
			})
			ADDQ(U8(8), weights)
			ADDQ(U8(8), means)
			ADDQ(pitch, row)
		})
	})
	end()
}

// gram sums a tile of weighted products: half as many rows from a as a vector has lanes, by four rows from b.
func (v vector) gram() {
	const width = 4
	begin(v.name("gram"), "func(tile, weights, a, b []float64, pitch int)")
	weights, pitch, totals := base("weights"), inBytes("pitch"), v.zeros(int(v)/2*width)
	rows := func(slice string, count int) []reg.Register {
		places := []reg.Register{base(slice)}
		for len(places) < count {
			next := clone(places[len(places)-1])
			ADDQ(pitch, next)
			places = append(places, next)
		}
		return places
	}
	a, b := rows("a", int(v)/2), rows("b", width)
	v.along(length("weights"), 1, func(offset reg.Register, _ int) {
		weight, weighted := v.load(indexed(weights, offset)), make([]reg.VecVirtual, len(a))
		for i, row := range a {
			weighted[i] = v.apply(VMULPD, indexed(row, offset), weight)
		}
		for j, row := range b {
			other := v.load(indexed(row, offset))
			for i, own := range weighted {
				VFMADD231PD(own, other, totals[i*width+j])
			}
		}
	})
	tile := base("tile")
	for i, total := range totals {
		VMOVSD(v.reduce(VADDPD, total).AsX(), at(tile, 8*i))
	}
	end()
}

func (v vector) digits() {
	begin(v.name("digits"), "func(dst, digits []int32, radix int) (top uint64)")
	dst, digits, count, radix, top := base("dst"), base("digits"), length("dst"), v.register(), v.zero()
	VPBROADCASTD(argument("radix"), radix)
	SHRQ(U8(1), count) // two to a lane
	v.along(count, 1, func(offset reg.Register, _ int) {
		own := v.load(indexed(digits, offset))
		VPMAXUD(own, top, top)
		VMOVUPD(v.apply(VPADDD, own, v.apply(VPMULLD, indexed(dst, offset), radix)), indexed(dst, offset))
	})
	top = v.reduce(VPMAXUD, top)
	VMOVQ(v.apply(VPMAXUD, top, v.apply(VPSRLQ, U8(32), top)).AsX(), addressOf(ReturnIndex(0)))
	end()
}
