package neon

import (
	"fmt"
	"slices"

	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// An encoded instruction is one that Go's assembler lacks. Its registers m, n and d go at bits 16, 5 and 0.
type encoded struct {
	name string
	word int
}

// The maximum and the minimum pass over a NaN, as the kernels rely on amd64 to do.
var encodings = map[string]encoded{
	"VADDPD": {"FADD", 0x4e60d400}, "VSUBPD": {"FSUB", 0x4ee0d400},
	"VMULPD": {"FMUL", 0x6e60dc00}, "VDIVPD": {"FDIV", 0x6e60fc00},
	"VMAXPD": {"FMAXNM", 0x4e60c400}, "VMINPD": {"FMINNM", 0x4ee0c400},
}

var greater, notLess = encoded{"FCMGT", 0x6ee0e400}, encoded{"FCMGE", 0x6e60e400}

// A spelled instruction has a name in Go's assembler, and takes its operands in the order of amd64.
var spelled = map[string]struct{ name, lanes string }{
	"VFMADD231PD": {"VFMLA", "D2"}, "VFNMADD231PD": {"VFMLS", "D2"}, "VPADDQ": {"VADD", "D2"}, "VPSUBQ": {"VSUB", "D2"},
	"VANDPD": {"VAND", "B16"}, "VORPD": {"VORR", "B16"}, "VPOR": {"VORR", "B16"}, "VUNPCKLPD": {"VZIP1", "D2"},
}

var shifts = map[string]string{"VPSLLQ": "VSHL", "VPSRLQ": "VUSHR"}

func isWide(op operand.Op) bool { return operand.IsYMM(op) }

// findSplats starts from all wide registers, and strikes out each that some instruction gives two different halves.
func (t *translation) findSplats(instructions []*ir.Instruction) {
	t.splats, t.writes = map[reg.ID]bool{}, map[reg.ID]int{}
	for _, i := range instructions {
		for _, r := range i.OutputRegisters() {
			t.splats[r.ID()] = true
			t.writes[r.ID()]++
		}
	}
	for changed := true; changed; {
		changed = false
		for _, i := range instructions {
			for _, r := range i.OutputRegisters() {
				if t.splats[r.ID()] && (!isWide(r) || !t.keepsSplat(i)) {
					t.splats[r.ID()], changed = false, true
				}
			}
		}
	}
}

func (t *translation) keepsSplat(i *ir.Instruction) bool {
	switch order, _ := immediate(i.Operands[0]); i.Opcode {
	case "VBROADCASTSD", "VXORPD":
		return true
	case "VPERMPD":
		return order>>4 == order&15
	}
	return !slices.ContainsFunc(i.Inputs, func(op operand.Op) bool {
		r, ok := op.(reg.Register)
		return operand.IsMem(op) || ok && !t.splats[r.ID()]
	})
}

func (t *translation) halves(op operand.Op) [2]reg.Register {
	id := op.(reg.Register).ID()
	if _, ok := t.vectors[id]; !ok {
		low, high := t.registers.XMM(), t.registers.XMM()
		if t.splats[id] {
			high = low
		}
		t.vectors[id] = [2]reg.Register{low, high}
	}
	return t.vectors[id]
}

// distinct returns the halves that an instruction must write.
func (t *translation) distinct(op operand.Op) []reg.Register {
	both := t.halves(op)
	if !isWide(op) || both[0] == both[1] {
		return both[:1]
	}
	return both[:]
}

// fetch returns the halves of a source, which it loads if they are in memory.
func (t *translation) fetch(op operand.Op, wide bool) [2]reg.Register {
	if !operand.IsMem(op) {
		return t.halves(op)
	}
	loaded := [2]reg.Register{t.registers.XMM(), t.registers.XMM()}
	t.loadVector(op, loaded, wide)
	return loaded
}

func (t *translation) loadVector(from operand.Op, to [2]reg.Register, wide bool) {
	if wide {
		t.load("FLDPQ", from, "(F%d, F%d)", out(to[0]), out(to[1]))
	} else {
		t.load("FMOVQ", from, "F%d", out(to[0]))
	}
}

func (t *translation) move(from, to reg.Register) { t.emit("VMOV V%d.B16, V%d.B16", in(from), out(to)) }

func (t *translation) duplicate(from reg.Register, lane int64, to reg.Register) {
	t.emit("VDUP V%d.D[%d], V%d.D2", in(from), lane, out(to))
}

func (t *translation) encode(e encoded, m, n, d reg.Register) {
	t.add([]use{in(m), in(n), out(d)}, func(r []any) string {
		return fmt.Sprintf("WORD $%#x // %s V%d.D2, V%d.D2, V%d.D2", e.word|r[0].(int)<<16|r[1].(int)<<5|r[2].(int), e.name,
			r[0], r[1], r[2])
	})
}

func (t *translation) broadcast(from operand.Mem, to operand.Op) {
	loadInto := func(r reg.Register) {
		if from.Index != nil && from.Disp == 0 {
			t.addIndex(from, scratchAddress)
			t.emit("VLD1R (R%d), [V%d.D2]", scratchAddress, out(r))
			return
		}
		t.load("FMOVD", from, "F%d", out(r))
		t.duplicate(r, 0, r)
	}
	if !t.hoist || from.Base != reg.StaticBase {
		targets := t.distinct(to)
		loadInto(targets[0])
		for _, high := range targets[1:] {
			t.move(targets[0], high)
		}
		return
	}
	constant := t.constants[from.Symbol.Name]
	if constant == nil {
		constant = t.registers.XMM()
		t.constants[from.Symbol.Name] = constant
		t.entry, t.nodes = t.nodes, t.entry
		loadInto(constant)
		t.entry, t.nodes = t.nodes, t.entry
	}
	if id := to.(reg.Register).ID(); t.writes[id] == 1 {
		t.vectors[id] = [2]reg.Register{constant, constant}
		return
	}
	for _, target := range t.distinct(to) {
		t.move(constant, target)
	}
}

// pick sets a register to two lanes of a source, which are the same one, or in one half.
func (t *translation) pick(from [2]reg.Register, first, second int64, to reg.Register) {
	switch half := from[first/2]; {
	case first == second:
		t.duplicate(half, first%2, to)
	case first < second:
		t.move(half, to)
	default:
		t.emit("VEXT $8, V%d.B16, V%d.B16, V%d.B16", in(half), in(half), out(to))
	}
}

func (t *translation) lowerVector(i *ir.Instruction) {
	ops := i.Operands
	first, last := ops[0], ops[len(ops)-1]
	constant, _ := immediate(first)
	switch opcode := i.Opcode; {
	case opcode == "VBROADCASTSD", opcode == "VMOVDDUP":
		t.broadcast(first.(operand.Mem), last)
	case (opcode == "VMOVUPD" || opcode == "VMOVAPD") && operand.IsMem(first):
		t.loadVector(first, t.halves(last), isWide(last))
	case opcode == "VMOVUPD" && operand.IsMem(last) && isWide(first):
		t.store("FSTPQ", last, "(F%d, F%d)", in(t.halves(first)[0]), in(t.halves(first)[1]))
	case opcode == "VMOVUPD" && operand.IsMem(last):
		t.store("FMOVQ", last, "F%d", in(t.halves(first)[0]))
	case (opcode == "VMOVSD" || opcode == "MOVSD" || opcode == "VMOVQ") && operand.IsMem(last):
		t.store("FMOVD", last, "F%d", in(t.halves(first)[0]))
	case opcode == "VMOVQ":
		t.emit("FMOVD F%d, R%d", in(t.halves(first)[0]), out(t.scalar(last.(reg.Register))))
	case opcode == "VUCOMISD":
		t.emit("FCMPD F%d, F%d", in(t.halves(first)[0]), in(t.halves(last)[0]))
	case opcode == "VADDSD":
		term := t.registers.XMM()
		t.load("FMOVD", first, "F%d", out(term))
		t.emit("FADDD F%d, F%d, F%d", in(term), in(t.halves(ops[1])[0]), out(t.halves(last)[0]))
	case opcode == "VEXTRACTI128":
		t.move(t.halves(ops[1])[constant], t.halves(last)[0])
	case opcode == "VSHUFPD" && constant == 2 && !isWide(last):
		t.move(t.halves(ops[2])[0], t.halves(last)[0])
		t.emit("VMOV V%d.D[1], V%d.D[1]", in(t.halves(ops[1])[0]), inOut(t.halves(last)[0]))
	case opcode == "VPSHUFB" && !isWide(last):
		t.emit("VTBL V%d.B16, [V%d.B16], V%d.B16", in(t.halves(first)[0]), in(t.halves(ops[1])[0]), out(t.halves(last)[0]))
	case opcode == "VMOVMSKPD": // of a comparison, whose lanes are all ones or all zeros
		mask, weights := t.registers.XMM(), t.registers.XMM()
		t.emit("VUZP1 V%d.S4, V%d.S4, V%d.S4", in(t.halves(first)[1]), in(t.halves(first)[0]), out(mask))
		t.emit("VMOVQ $0x200000001, $0x800000004, V%d", out(weights))
		t.emit("VAND V%d.B16, V%d.B16, V%d.B16", in(weights), in(mask), out(mask))
		t.emit("VADDV V%d.S4, V%d", in(mask), out(mask))
		t.emit("VMOV V%d.S[0], R%d", in(mask), out(t.scalar(last.(reg.Register))))
	default:
		t.lowerByHalves(i)
	}
}

func (t *translation) lowerByHalves(i *ir.Instruction) {
	const less, notBelow = 1, 5 // the comparisons of VCMPPD
	last := i.Operands[len(i.Operands)-1]
	constant, _ := immediate(i.Operands[0])
	var sources [][2]reg.Register
	for _, op := range i.Operands[:len(i.Operands)-1] {
		if _, ok := op.(operand.Constant); !ok {
			sources = append(sources, t.fetch(op, isWide(last)))
		}
	}
	for half, d := range t.distinct(last) {
		m, n, lowLane := sources[0][half], sources[len(sources)-1][half], int64(2*half)
		switch opcode, named := i.Opcode, spelled[i.Opcode]; {
		case encodings[opcode].word != 0:
			t.encode(encodings[opcode], m, n, d)
		case named.name != "":
			result := use{d, slices.Contains(i.Inputs[2:], last), true} // a multiplication may add to it
			t.emit("%s V%d.%s, V%d.%s, V%d.%s", named.name, in(m), named.lanes, in(n), named.lanes, result, named.lanes)
		case shifts[opcode] != "":
			t.emit("%s $%d, V%d.D2, V%d.D2", shifts[opcode], constant, in(m), out(d))
		case opcode == "VMOVUPD", opcode == "VMOVAPD":
			t.move(m, d)
		case opcode == "VXORPD" && m == n:
			t.emit("VMOVI $0, V%d.B16", out(d))
		case opcode == "VCMPPD" && constant == less:
			t.encode(greater, n, m, d)
		case opcode == "VCMPPD" && constant == notBelow:
			t.encode(notLess, m, n, d)
		case opcode == "VPERMILPD":
			t.pick(sources[0], lowLane+constant>>lowLane&1, lowLane+constant>>(lowLane+1)&1, d)
		case opcode == "VPERMPD":
			t.pick(sources[0], constant>>(4*half)&3, constant>>(4*half+2)&3, d)
		default:
			panic(unsupported(i))
		}
	}
}
