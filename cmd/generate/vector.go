package main

import (
	"fmt"
	"math"

	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// vector is a number of float64 lanes: 2 or 4 for AVX2, 8 for AVX-512.
type vector int

const exponentBits = 0x7ff << 52

func (v vector) bytes() int { return 8 * int(v) }

func (v vector) name(kernel string) string { return fmt.Sprint(kernel, int(v)) }

func begin(name, signature string) {
	TEXT(name, NOSPLIT, signature)
	Pragma("noescape")
}

func end() {
	VZEROUPPER()
	RET()
}

func (v vector) register() reg.VecVirtual {
	switch v {
	case 2:
		return XMM()
	case 4:
		return YMM()
	}
	return ZMM()
}

func (v vector) zero() reg.VecVirtual {
	r := v.register()
	VXORPD(r, r, r)
	return r
}

func (v vector) load(from Op) reg.VecVirtual {
	r := v.register()
	VMOVUPD(from, r)
	return r
}

// broadcast fills a new register with one float64 from memory.
func (v vector) broadcast(from Op) reg.VecVirtual {
	r := v.register()
	if v == 2 {
		VMOVDDUP(from, r)
	} else {
		VBROADCASTSD(from, r)
	}
	return r
}

// apply emits a two-operand instruction into a new register. Operands are in
// Go's order, so apply(VSUBPD, a, b) is b - a.
func (v vector) apply(instruction func(...Op), a, b Op) reg.VecVirtual {
	r := v.register()
	instruction(a, b, r)
	return r
}

// addProduct adds a × b to total, which it returns.
func (v vector) addProduct(total, a, b reg.VecVirtual) reg.VecVirtual {
	VFMADD231PD(a, b, total)
	return total
}

// fold combines registers as a tree, for the shortest chain of dependencies.
func (v vector) fold(instruction func(...Op), terms []reg.VecVirtual) reg.VecVirtual {
	if len(terms) == 1 {
		return terms[0]
	}
	half := len(terms) / 2
	return v.apply(instruction, v.fold(instruction, terms[:half]), v.fold(instruction, terms[half:]))
}

// reduce combines the lanes of r and leaves the result in every lane.
func (v vector) reduce(instruction func(...Op), r reg.VecVirtual) reg.VecVirtual {
	for distance := 1; distance < int(v); distance *= 2 {
		swapped := v.register()
		switch distance {
		case 1:
			VPERMILPD(U8(0x55), r, swapped)
		case 2:
			VPERMPD(U8(0x4e), r, swapped)
		default:
			VSHUFF64X2(U8(0x4e), r, r, swapped)
		}
		r = v.apply(instruction, swapped, r)
	}
	return r
}

var constants = map[uint64]Mem{}

// bits returns the address of a constant with the given bit pattern.
func bits(pattern uint64) Mem {
	if _, ok := constants[pattern]; !ok {
		constants[pattern] = ConstData(fmt.Sprintf("c%016x", pattern), U64(pattern))
	}
	return constants[pattern]
}

func (v vector) constant(x float64) reg.VecVirtual {
	if x == 0 {
		return v.zero()
	}
	return v.broadcast(bits(math.Float64bits(x)))
}

func base(slice string) reg.Register { return Load(Param(slice).Base(), GP64()) }

func length(slice string) reg.Register { return Load(Param(slice).Len(), GP64()) }

// inBytes loads a parameter that counts lanes.
func inBytes(parameter string) reg.Register {
	r := Load(Param(parameter), GP64())
	SHLQ(U8(3), r)
	return r
}

func argument(parameter string) Mem { return addressOf(Param(parameter)) }

func addressOf(c gotypes.Component) Mem {
	resolved, err := c.Resolve()
	if err != nil {
		panic(err)
	}
	return resolved.Addr
}

func clone(from Op) reg.Register {
	r := GP64()
	MOVQ(from, r)
	return r
}

func at(pointer reg.Register, displacement int) Mem { return Mem{Base: pointer, Disp: displacement} }

func indexed(pointer, offset reg.Register) Mem { return Mem{Base: pointer, Index: offset, Scale: 1} }

var labels int

func newLabel(purpose string) string {
	labels++
	return fmt.Sprint(purpose, labels)
}

// repeat emits body count times, which may be none. It consumes count.
func repeat(count Op, body func()) {
	loop, done := newLabel("loop"), newLabel("done")
	CMPQ(count, U8(0))
	JLE(LabelRef(done))
	Label(loop)
	body()
	DECQ(count)
	JNZ(LabelRef(loop))
	Label(done)
}

// upTo emits body for offset = 0, step, ... below limit, and at least once.
func upTo(limit Op, step int, body func(offset reg.Register)) {
	offset, loop := GP64(), newLabel("loop")
	XORQ(offset, offset)
	Label(loop)
	body(offset)
	ADDQ(U32(step), offset)
	CMPQ(offset, limit)
	JLT(LabelRef(loop))
}

// tableRow returns the address of the table row that *rows selects.
func tableRow(table Op, rows reg.Register, stride Op) reg.Register {
	row := GP64()
	MOVLQSX(at(rows, 0), row)
	INCQ(row)
	IMULQ(stride, row)
	ADDQ(table, row)
	return row
}
