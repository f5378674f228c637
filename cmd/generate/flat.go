package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// sumOver emits add for each vector of a slice, and returns the sum of what that added to the totals that it was given.
// It takes four vectors at a time while it can, so that no addition waits for the last.
func (v vector) sumOver(slice string, add func(total reg.VecVirtual, place func(pointer reg.Register) Mem)) {
	totals := []reg.VecVirtual{v.zero(), v.zero(), v.zero(), v.zero()}
	left, offset := length(slice), GP64()
	XORQ(offset, offset)
	for _, vectors := range []int{len(totals), 1} {
		loop, done := newLabel("loop"), newLabel("done")
		Label(loop)
		CMPQ(left, U8(vectors*int(v)))
		JLT(LabelRef(done))
		for i, total := range totals[:vectors] {
			add(total, func(pointer reg.Register) Mem { return indexed(pointer, offset).Offset(i * v.bytes()) })
		}
		ADDQ(U32(vectors*v.bytes()), offset)
		SUBQ(U8(vectors*int(v)), left)
		JMP(LabelRef(loop))
		Label(done)
	}
	Store(v.reduce(VADDPD, v.fold(VADDPD, totals)).AsX(), ReturnIndex(0))
	end()
}

func (v vector) dot() {
	begin(v.name("dot"), "func(a, b []float64) float64")
	a, b := base("a"), base("b")
	v.sumOver("a", func(total reg.VecVirtual, place func(reg.Register) Mem) {
		VFMADD231PD(place(a), v.load(place(b)), total)
	})
}

func (v vector) credit() {
	begin(v.name("credit"), "func(first, second, a, b []float64, weight float64) float64")
	first, second, a, b, weight := base("first"), base("second"), base("a"), base("b"), v.broadcast(argument("weight"))
	v.sumOver("first", func(total reg.VecVirtual, place func(reg.Register) Mem) {
		product := v.apply(VMULPD, place(a), v.load(place(b)))
		one := v.addProduct(v.load(place(first)), product, weight)
		other := v.addProduct(v.load(place(second)), product, weight)
		VMOVUPD(one, place(first))
		VMOVUPD(other, place(second))
		VADDPD(one, total, total)
	})
}
