package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func (v vector) combine() {
	begin(v.name("combine"), "func(alpha, beta, scales []float64, stride int)")
	alpha, beta, scales, stride := base("alpha"), base("beta"), base("scales"), inBytes("stride")
	one := v.constant(1)
	repeat(length("scales"), func() {
		total := v.zero()
		upTo(stride, v.bytes(), func(offset reg.Register) {
			VFMADD231PD(indexed(beta, offset), v.load(indexed(alpha, offset)), total)
		})
		inverse, scale := v.apply(VDIVPD, v.reduce(VADDPD, total), one), v.broadcast(at(scales, 0))
		upTo(stride, v.bytes(), func(offset reg.Register) {
			share := v.apply(VMULPD, indexed(alpha, offset), inverse)
			VMOVUPD(v.apply(VMULPD, indexed(beta, offset), share), indexed(beta, offset))
			VMOVUPD(v.apply(VMULPD, scale, share), indexed(alpha, offset))
		})
		ADDQ(stride, alpha)
		ADDQ(stride, beta)
		ADDQ(U8(8), scales)
	})
	end()
}

// outer accumulates tiles of height rows and one vector over all the steps.
func (v vector) outer(name string, height int) {
	begin(name, "func(dst, left, right []float64, states, stride int)")
	stride, size := inBytes("stride"), length("left")
	SHLQ(U8(3), size)
	upTo(argument("states"), height, func(first reg.Register) {
		upTo(stride, v.bytes(), func(column reg.Register) {
			left, right := base("left"), base("right")
			LEAQ(Mem{Base: left, Index: first, Scale: 8}, left)
			ADDQ(column, right)
			totals := make([]reg.VecVirtual, height)
			for i := range totals {
				totals[i] = v.zero()
			}
			step, loop := GP64(), newLabel("step")
			XORQ(step, step)
			Label(loop)
			y := v.load(indexed(right, step))
			for i, total := range totals {
				VFMADD231PD(v.broadcast(indexed(left, step).Offset(8*i)), y, total)
			}
			ADDQ(stride, step)
			CMPQ(step, size)
			JLT(LabelRef(loop))

			dst := clone(first)
			IMULQ(stride, dst)
			ADDQ(base("dst"), dst)
			for _, total := range totals {
				VMOVUPD(v.apply(VADDPD, indexed(dst, column), total), indexed(dst, column))
				ADDQ(stride, dst)
			}
		})
	})
	end()
}

func (v vector) gather() {
	v.overTable("gather", func(inTable, own Mem) { VMOVUPD(v.apply(VADDPD, own, v.load(inTable)), own) })
}

func (v vector) scatter() {
	v.overTable("scatter", func(inTable, own Mem) { VMOVUPD(v.apply(VADDPD, inTable, v.load(own)), inTable) })
}

// overTable writes a kernel that pairs each step's row with one of a table.
func (v vector) overTable(name string, body func(inTable, own Mem)) {
	begin(v.name(name), "func(table []float64, rows []int32, steps []float64, stride int)")
	table, rows, steps, stride := base("table"), base("rows"), base("steps"), inBytes("stride")
	repeat(length("rows"), func() {
		row := tableRow(table, rows, stride)
		upTo(stride, v.bytes(), func(offset reg.Register) { body(indexed(row, offset), indexed(steps, offset)) })
		ADDQ(U8(4), rows)
		ADDQ(stride, steps)
	})
	end()
}

// overValues emits body for each value that is not NaN, with the address of its lanes in a column of rows.
func (v vector) overValues(rows string, column, stride reg.Register, body func(value reg.VecVirtual, lanes Mem)) {
	values, row := base("values"), base(rows)
	repeat(length("values"), func() {
		value, missing := v.broadcast(at(values, 0)), newLabel("missing")
		VUCOMISD(value.AsX(), value.AsX())
		JPS(LabelRef(missing))
		body(value, indexed(row, column))
		Label(missing)
		ADDQ(U8(8), values)
		ADDQ(stride, row)
	})
}

func (v vector) moments() {
	begin(v.name("moments"), "func(dst, weights, values, centers []float64, stride int)")
	stride := inBytes("stride")
	upTo(stride, v.bytes(), func(column reg.Register) {
		center := v.load(indexed(base("centers"), column))
		sums := []reg.VecVirtual{v.zero(), v.zero(), v.zero()}
		v.overValues("weights", column, stride, func(value reg.VecVirtual, lanes Mem) {
			weight, d := v.load(lanes), v.apply(VSUBPD, center, value)
			weighted := v.apply(VMULPD, d, weight)
			VADDPD(weight, sums[0], sums[0])
			VADDPD(weighted, sums[1], sums[1])
			VFMADD231PD(weighted, d, sums[2])
		})
		dst := base("dst")
		for _, sum := range sums {
			VMOVUPD(sum, indexed(dst, column))
			ADDQ(stride, dst)
		}
	})
	end()
}
