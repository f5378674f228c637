// Command commas writes the assembly with which the sequence scanner finds commas.
package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// burst is how many positions are written without asking how many there are:
// a branch per comma would be mispredicted once per block.
const burst = 12

func main() {
	ConstraintExpr("!purego")
	TEXT("findCommasAVX2", NOSPLIT, "func(positions *uint16, text *byte, blocks int) int")
	Pragma("noescape")
	out, text, blocks := Load(Param("positions"), GP64()), Load(Param("text"), GP64()), Load(Param("blocks"), GP64())
	comma, offset, total := YMM(), GP64(), GP64()
	VPBROADCASTB(ConstData("comma", U8(',')), comma)
	XORQ(offset, offset)
	XORQ(total, total)

	Label("block")
	mask, high := GP64(), GP64()
	for half, bits := range []Op{mask.As32(), high.As32()} {
		equal := YMM()
		VPCMPEQB(Mem{Base: text, Index: offset, Scale: 1, Disp: 32 * half}, comma, equal)
		VPMOVMSKB(equal, bits)
	}
	SHLQ(U8(32), high)
	ORQ(high, mask)
	next, count := GP64(), GP64()
	LEAQ(Mem{Base: out, Index: total, Scale: 2}, next)
	POPCNTQ(mask, count)
	ADDQ(count, total)

	Label("burst")
	for i := range burst {
		position := GP64()
		TZCNTQ(mask, position)
		ADDQ(offset, position)
		MOVW(position.As16(), Mem{Base: next, Disp: 2 * i})
		BLSRQ(mask, mask)
	}
	ADDQ(U8(2*burst), next)
	TESTQ(mask, mask)
	JNZ(LabelRef("burst"))

	ADDQ(U8(64), offset)
	DECQ(blocks)
	JNZ(LabelRef("block"))
	Store(total, ReturnIndex(0))
	VZEROUPPER()
	RET()
	Generate()
}
