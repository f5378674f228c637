// Command scanner writes the assembly of the sequence scanner, whose Go twins are in ext/internal/sequence.
package main

import (
	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// burst is how many positions are written without asking how many there are:
// a branch per comma would be mispredicted once per block.
const burst = 12

func main() {
	ConstraintExpr("!purego")
	findCommas()
	match()
	Generate()
}

func findCommas() {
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
}

func match() {
	const longestToken, tokenShift, symbolOffset = 24, 5, 24
	TEXT("matchBMI2", NOSPLIT, "func(symbols []int32, commas []uint16, text *byte, start uint, masks, slots *uint64, "+
		"multiplier uint64, shift uint) int")
	Pragma("noescape")
	load := func(parameter string) reg.Register { return Load(Param(parameter), GP64()) }
	inMemory := func(parameter gotypes.Component) Mem {
		resolved, err := parameter.Resolve()
		if err != nil {
			panic(err)
		}
		return resolved.Addr
	}
	symbols, commas := Load(Param("symbols").Base(), GP64()), Load(Param("commas").Base(), GP64())
	text, start, slots, shift, i := load("text"), load("start"), load("slots"), load("shift"), GP64()
	XORQ(i, i)

	Label("piece")
	CMPQ(i, inMemory(Param("commas").Len()))
	JGE(LabelRef("done"))
	CMPB(Mem{Base: text, Index: start, Scale: 1}, U8(' '))
	JNE(LabelRef("trimmed"))
	INCQ(start)
	Label("trimmed")
	mask := GP64()
	MOVWQZX(Mem{Base: commas, Index: i, Scale: 2}, mask)
	SUBQ(start, mask)
	CMPQ(mask, U8(longestToken))
	JCC(LabelRef("done"))
	SHLQ(U8(5), mask)
	ADDQ(inMemory(Param("masks")), mask)
	words := []reg.Register{GP64(), GP64(), GP64()}
	for w, word := range words {
		MOVQ(Mem{Base: text, Index: start, Scale: 1, Disp: 8 * w}, word)
		ANDQ(Mem{Base: mask, Disp: 8 * w}, word)
	}
	slot, scratch := GP64(), GP64()
	RORXQ(U8(64-21), words[1], slot)
	RORXQ(U8(64-43), words[2], scratch)
	ADDQ(words[0], slot)
	ADDQ(scratch, slot)
	IMULQ(inMemory(Param("multiplier")), slot)

	// The slot's number stays in the top bits, where moving on wraps around by itself.
	Label("probe")
	token := GP64()
	SHRXQ(shift, slot, token)
	SHLQ(U8(tokenShift), token)
	ADDQ(slots, token)
	CMPQ(Mem{Base: token}, U8(0))
	JEQ(LabelRef("done"))
	for w, word := range words {
		CMPQ(word, Mem{Base: token, Disp: 8 * w})
		JNE(LabelRef("collision"))
	}
	MOVL(Mem{Base: token, Disp: symbolOffset}, scratch.As32())
	MOVL(scratch.As32(), Mem{Base: symbols, Index: i, Scale: 4})
	MOVWQZX(Mem{Base: commas, Index: i, Scale: 2}, start)
	INCQ(start)
	INCQ(i)
	JMP(LabelRef("piece"))

	Label("collision")
	MOVQ(U32(1), scratch)
	SHLXQ(shift, scratch, scratch)
	ADDQ(scratch, slot)
	JMP(LabelRef("probe"))

	Label("done")
	Store(i, ReturnIndex(0))
	RET()
}
