package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// trace finds each step's winner as the first candidate that reaches the best
// score. It compares up to 64 at a time, so that no branch depends on where that is.
func (v vector) trace() {
	const notBelow = 5
	begin(v.name("trace"), "func(path []int32, before, after, into []float64, stride, state int)")
	stride, state, steps := inBytes("stride"), Load(Param("state"), GP64()), length("path")
	path, before, after, into := base("path"), base("before"), base("after"), base("into")
	size, group := clone(steps), clone(stride)
	IMULQ(stride, size)
	ADDQ(size, before)
	ADDQ(size, after)
	CMPQ(group, U32(512))
	CMOVQGT(bits(512), group)
	repeat(steps, func() {
		best, entering, first := v.broadcast(Mem{Base: before, Index: state, Scale: 8}), clone(state), GP64()
		IMULQ(stride, entering)
		ADDQ(into, entering)
		SUBQ(stride, before)
		SUBQ(stride, after)
		nextGroup, nextVector, found := newLabel("group"), newLabel("vector"), newLabel("found")
		XORQ(first, first)
		Label(nextGroup)
		offset, winners := GP64(), GP64()
		LEAQ(indexed(first, group), offset)
		CMPQ(offset, stride)
		CMOVQGT(stride, offset)
		XORQ(winners, winners)
		Label(nextVector)
		SUBQ(U8(v.bytes()), offset)
		candidates, mask := v.apply(VADDPD, indexed(entering, offset), v.load(indexed(after, offset))), GP64()
		if v == 8 {
			k := K()
			VCMPPD(U8(notBelow), best, candidates, k)
			KMOVB(k, mask.As32())
		} else {
			VCMPPD(U8(notBelow), best, candidates, candidates)
			VMOVMSKPD(candidates, mask.As32())
		}
		SHLQ(U8(uint8(v)), winners)
		ORQ(mask, winners)
		CMPQ(offset, first)
		JGT(LabelRef(nextVector))
		TZCNTQ(winners, winners)
		JCC(LabelRef(found))
		ADDQ(group, first)
		CMPQ(first, stride)
		JLT(LabelRef(nextGroup))
		XORQ(first, first) // unreachable, since some candidate gave the best score
		XORQ(winners, winners)
		Label(found)
		SHRQ(U8(3), first)
		ADDQ(first, winners)
		// A branch, so that while the state stays the next step need not wait for this one.
		stays := newLabel("stays")
		CMPQ(winners, state)
		JEQ(LabelRef(stays))
		MOVQ(winners, state)
		Label(stays)
		MOVL(state.(reg.GPVirtual).As32(), Mem{Base: path, Index: steps, Scale: 4, Disp: -4})
	})
	end()
}
