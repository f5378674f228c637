package main

import (
	"fmt"
	"strings"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// varying writes the kernels that have a matrix for each step, whose rows are one register each.
type varying struct {
	vector
	states int
}

func (k varying) all() {
	k.sum("Forward", false)
	k.sum("Backward", true)
	k.both()
	stages := []stage{{k, k.vector, 1}}
	if k.vector == 4 {
		stages = append(stages, stage{k, 8, 2})
	}
	for _, s := range stages {
		s.series()
		s.seriesAdjoint()
	}
	k.residuals()
}

func (k varying) begin(kernel, signature string) {
	begin(fmt.Sprintf("varying%sOf%d", kernel, k.states), signature)
}

func (k varying) row(matrix reg.Register, i int) Mem { return at(matrix, i*k.bytes()) }

func (k varying) sum(name string, reverse bool) {
	k.begin(name, strings.NewReplacer("matrix,", "matrices []float64, which []int32,",
		"states, stride,", "stride,", ", reverse bool", "").Replace(sumSignature))
	s := k.newSweep("advance").scaled("")
	if reverse {
		s.reverse()
	}
	sumSteps(k.recursion(s, reverse))
}

func (k varying) both() {
	k.begin("Both", strings.NewReplacer("matrix,", "matrices []float64, which []int32,",
		", matrixBack []float64", ", matricesBack []float64, whichBack []int32").
		Replace(bothSignature))
	forward, backward := k.bothWays()
	sumSteps(k.recursion(forward, false), k.recursion(backward, true))
}

// recursion reads the same matrices in both directions: forward it adds up their rows, and in reverse it sums each.
func (k varying) recursion(s scaling, reverse bool) recursion {
	which, next, entry := base("which"+s.suffix), 4, k.load(at(s.before, 0))
	if reverse {
		LEAQ(Mem{Base: which, Index: clone(s.steps), Scale: 4, Disp: -4}, which)
		next = -4
	}
	matrices, size := spill(base("matrices"+s.suffix)), spill(clone(U32(k.states*k.bytes())))
	return recursion{s, func() {
		x := k.apply(VMULPD, at(s.emissions(), 0), entry)
		VMOVUPD(x, at(s.after, 0))
		s.watch(x)
		var scale, product reg.VecVirtual
		if reverse {
			scale = s.scaleFor(k.reduce(VMAXPD, x))
			product = k.rowSums(nth(matrices, which, size), x)
		} else {
			lanes := k.spread(x, k.states)
			scale = s.scaleFor(k.fold(VMAXPD, lanes))
			matrix := nth(matrices, which, size)
			for i, lane := range lanes {
				VMULPD(k.row(matrix, i), lane, lane)
			}
			product = k.fold(VADDPD, lanes)
		}
		VMULPD(scale, product, entry)
		ADDQ(s.advance, s.before)
		VMOVUPD(entry, at(s.before, 0))
		LEAQ(at(which, next), which)
	}}
}

// nth returns the address of the item, of some size, that *which selects.
func nth(first Op, which reg.Register, size Op) reg.Register {
	item := GP64()
	MOVLQSX(at(which, 0), item)
	IMULQ(size, item)
	ADDQ(first, item)
	return item
}

// rowSums returns a matrix times x. Each round halves the registers, and the terms that each holds of a sum.
func (k varying) rowSums(matrix reg.Register, x reg.VecVirtual) reg.VecVirtual {
	var sums []reg.VecVirtual
	for i := range k.states {
		sums = append(sums, k.apply(VMULPD, k.row(matrix, i), x))
	}
	for round := 1; round < int(k.vector); round *= 2 {
		if len(sums)%2 == 1 {
			sums = append(sums, k.zero())
		}
		for i := range len(sums) / 2 {
			a, b, even, odd := sums[2*i], sums[2*i+1], k.register(), k.register()
			switch {
			case round == 1:
				VUNPCKLPD(b, a, even)
				VUNPCKHPD(b, a, odd)
			case k.vector == 4:
				VPERM2F128(U8(0x20), b, a, even)
				VPERM2F128(U8(0x31), b, a, odd)
			default:
				VSHUFF64X2(U8(0x88), b, a, even)
				VSHUFF64X2(U8(0xdd), b, a, odd)
			}
			sums[i] = k.apply(VADDPD, even, odd)
		}
		sums = sums[:len(sums)/2]
	}
	return sums[0]
}

// A stage is the terms of a series that are taken at once: one, or two in registers that are twice as wide as a row.
type stage struct {
	varying
	wide  vector
	terms int
}

func (s stage) begin(kernel, signature string) {
	if s.terms > 1 {
		kernel += "Paired"
	}
	s.varying.begin(kernel, signature)
}

func (s stage) size() int { return s.states * s.wide.bytes() }

// eachTable emits body for each step, with its table and the bytes of that, its x and its factor, and
// what x is multiplied by from one stage to the next.
func (s stage) eachTable(body func(table, bytes reg.Register, x, factor, power reg.VecVirtual)) {
	tables, which, xs, factors, bytes := base("tables"), base("which"), base("x"), base("factors"), GP64()
	IMUL3Q(U32(s.states*s.bytes()), clone(argument("terms")), bytes)
	repeat(length("which"), func() {
		power := s.wide.broadcast(at(xs, 0))
		if s.terms > 1 {
			VMULPD(power, power, power)
		}
		body(nth(tables, which, bytes), bytes, s.broadcast(at(xs, 0)), s.broadcast(at(factors, 0)), power)
		ADDQ(U8(4), which)
		ADDQ(U8(8), xs)
		ADDQ(U8(8), factors)
	})
	end()
}

// series is Horner's rule.
func (s stage) series() {
	s.begin("Series", "func(dst, tables []float64, which []int32, x, factors []float64, terms int, floor float64)")
	dst, floor, huge := base("dst"), s.broadcast(argument("floor")), s.constant(0x1p1000)
	s.eachTable(func(table, bytes reg.Register, x, factor, power reg.VecVirtual) {
		var sums []reg.VecVirtual
		for range s.states {
			sums = append(sums, s.wide.zero())
		}
		left, loop := clone(bytes), newLabel("term")
		Label(loop)
		for i, sum := range sums {
			VFMADD213PD(indexed(table, left).Offset(i*s.wide.bytes()-s.size()), power, sum)
		}
		SUBQ(U32(s.size()), left)
		JGT(LabelRef(loop))
		half := func(i int) reg.VecVirtual {
			row := s.register()
			VEXTRACTF64X4(U8(i%2), sums[i/2], row)
			return row
		}
		for i, row := range sums {
			if s.terms > 1 {
				row = s.addProduct(half(i), half(s.states+i), x)
			}
			VMULPD(factor, row, row)
			VMOVUPD(s.apply(VMAXPD, row, s.apply(VMINPD, floor, s.apply(VMULPD, huge, row))), s.row(dst, i))
		}
		ADDQ(U32(s.states*s.bytes()), dst)
	})
}

func (s stage) seriesAdjoint() {
	s.begin("Adjoint", "func(tables []float64, which []int32, x, factors, alpha, beta []float64, terms int)")
	alpha, beta := base("alpha"), base("beta")
	s.eachTable(func(table, bytes reg.Register, x, factor, power reg.VecVirtual) {
		var rows []reg.VecVirtual
		later := s.apply(VMULPD, at(beta, 0), factor)
		for i := range s.states {
			rows = append(rows, s.apply(VMULPD, s.broadcast(at(alpha, 8*i)), later))
		}
		if s.terms > 1 {
			rows = s.paired(rows, x)
		}
		left, weight, loop := clone(bytes), s.wide.constant(1), newLabel("term")
		Label(loop)
		for i, row := range rows {
			place := at(table, i*s.wide.bytes())
			VMOVUPD(s.addProduct(s.wide.load(place), row, weight), place)
		}
		VMULPD(power, weight, weight)
		ADDQ(U32(s.size()), table)
		SUBQ(U32(s.size()), left)
		JGT(LabelRef(loop))
		ADDQ(U8(s.bytes()), alpha)
		ADDQ(U8(s.bytes()), beta)
	})
}

// paired returns some rows and then x times each, two to a register.
func (s stage) paired(rows []reg.VecVirtual, x reg.VecVirtual) (pairs []reg.VecVirtual) {
	for _, row := range rows {
		rows = append(rows, s.apply(VMULPD, x, row))
	}
	for i := 0; i < len(rows); i += 2 {
		pairs = append(pairs, s.wide.register())
		VINSERTF64X4(U8(1), rows[i+1], rows[i].AsZ(), pairs[i/2])
	}
	return pairs
}

func (k varying) residuals() {
	k.begin("Residuals",
		"func(residuals, weights, totals, matrices, alpha, beta []float64, steps int, leastCurvature float64)")
	residuals, weights, totals := base("residuals"), base("weights"), base("totals")
	matrices, alpha, beta := base("matrices"), base("alpha"), base("beta")
	least, one, tiny := k.broadcast(argument("leastCurvature")), k.constant(1), k.constant(0x1p-1000)
	repeat(clone(argument("steps")), func() {
		later := k.load(at(beta, 0))
		for i := range k.states {
			p := k.load(k.row(matrices, i))
			moves := k.apply(VMULPD, k.broadcast(at(alpha, 8*i)), k.apply(VMULPD, p, later))
			gamma := k.reduce(VADDPD, moves)
			residual := k.apply(VSUBPD, k.apply(VMULPD, gamma, p), moves)
			weight := k.apply(VMULPD, gamma, k.apply(VMAXPD, least, k.apply(VMULPD, p, k.apply(VSUBPD, p, one))))
			VMOVUPD(residual, k.row(residuals, i))
			VMOVUPD(weight, k.row(weights, i))
			VMOVUPD(k.apply(VADDPD, k.row(totals, i), moves), k.row(totals, i))
			response := k.apply(VDIVPD, k.apply(VMAXPD, tiny, weight), residual)
			VMOVUPD(k.addProduct(k.load(k.row(totals, k.states+i)), response, residual), k.row(totals, k.states+i))
		}
		for _, pointer := range []reg.Register{residuals, weights, matrices} {
			ADDQ(U32(k.states*k.bytes()), pointer)
		}
		ADDQ(U8(k.bytes()), alpha)
		ADDQ(U8(k.bytes()), beta)
	})
	end()
}
