package neon

import (
	"fmt"
	"math/bits"
	"strconv"
	"strings"

	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A general register is one that avo allocates, or the number of one that it never does.
type general = any

// scratch holds an address or a value from memory for one instruction.
const scratchAddress, scratchValue = 16, 17

// spillRegisters hold what amd64 keeps on its stack.
var spillRegisters = []int{4, 19, 20, 21, 22, 23, 24, 25, 26}

func (t *translation) scalar(r reg.Register) reg.Register {
	if t.scalars[r.ID()] == nil {
		t.scalars[r.ID()] = t.registers.GP64()
	}
	return t.scalars[r.ID()]
}

// held returns the register that an operand is in, if it is in one.
func (t *translation) held(op operand.Op, as func(reg.Register) use) (_ general, ok bool) {
	if r, ok := op.(reg.Register); ok {
		return as(t.scalar(r)), true
	}
	if m, ok := op.(operand.Mem); ok && m.Base == reg.StackPointer && m.Disp/8 < len(spillRegisters) {
		return spillRegisters[m.Disp/8], true
	}
	return nil, false
}

// address returns a format for a place in memory, and its arguments.
func (t *translation) address(m operand.Mem) (format string, arguments []any) {
	switch {
	case m.Base == reg.StackPointer:
		return "%d(RSP)", []any{8 + m.Disp}
	case m.Symbol.Name != "":
		return "%s", []any{m.Asm()}
	case m.Index == nil:
		return "%d(R%d)", []any{m.Disp, in(t.scalar(m.Base))}
	}
	t.addIndex(m, scratchAddress)
	return "%d(R%d)", []any{m.Disp, scratchAddress}
}

func (t *translation) addIndex(m operand.Mem, to general) {
	t.emit("ADD R%d<<%d, R%d, R%d", in(t.scalar(m.Index)), bits.TrailingZeros8(m.Scale), in(t.scalar(m.Base)), to)
}

// load and store take the rest of a format, and its arguments.
func (t *translation) load(opcode string, from operand.Op, rest string, arguments ...any) {
	format, place := t.address(from.(operand.Mem))
	t.emit(opcode+" "+format+", "+rest, append(place, arguments...)...)
}

func (t *translation) store(opcode string, to operand.Op, rest string, arguments ...any) {
	format, place := t.address(to.(operand.Mem))
	t.emit(opcode+" "+rest+", "+format, append(arguments, place...)...)
}

func immediate(op operand.Op) (value int64, ok bool) {
	if _, ok := op.(operand.Constant); !ok {
		return 0, false
	}
	value, err := strconv.ParseInt(strings.TrimPrefix(op.Asm(), "$"), 0, 64)
	return value, err == nil
}

// read returns a register with an operand's value, which may be the given one.
func (t *translation) read(op operand.Op, spare general) general {
	if r, ok := t.held(op, in); ok {
		return r
	}
	if value, ok := immediate(op); ok {
		t.emit("MOVD $%d, R%d", value, spare)
	} else {
		t.load("MOVD", op, "R%d", spare)
	}
	return spare
}

// source is read for instructions that also take a constant. It returns a format and its argument.
func (t *translation) source(op operand.Op) (format string, argument any) {
	if value, ok := immediate(op); ok {
		return "$%d", value
	}
	return "R%d", t.read(op, scratchValue)
}

// modify has change work on an operand in place.
func (t *translation) modify(op operand.Op, change func(r general)) {
	if r, ok := t.held(op, inOut); ok {
		change(r)
		return
	}
	change(t.read(op, scratchAddress))
	t.store("MOVD", op, "R%d", scratchAddress)
}

var arithmetic = map[string]string{"ADDQ": "ADD", "SUBQ": "SUBS", "ORQ": "ORR", "SHLQ": "LSL", "SHRQ": "LSR",
	"IMULQ": "MUL"}

func (t *translation) lowerScalar(i *ir.Instruction) {
	first, last := i.Operands[0], i.Operands[len(i.Operands)-1]
	target, inRegister := t.held(last, out)
	switch opcode := i.Opcode; {
	case arithmetic[opcode] != "":
		format, argument := t.source(first)
		t.modify(last, func(r general) { t.emit(arithmetic[opcode]+" "+format+", R%d", argument, r) })
	case opcode == "INCQ", opcode == "DECQ":
		t.modify(last, func(r general) { t.emit(map[string]string{"INCQ": "ADD", "DECQ": "SUBS"}[opcode]+" $1, R%d", r) })
	case opcode == "NEGQ":
		t.modify(last, func(r general) { t.emit("NEG R%d, R%d", r, r) })
	case opcode == "XORQ" && first == last:
		t.emit("MOVD ZR, R%d", target)
	case opcode == "MOVQ" && inRegister:
		if from := t.read(first, target); from != target {
			t.emit("MOVD R%d, R%d", from, target)
		}
	case opcode == "MOVQ", opcode == "MOVL":
		t.store(map[string]string{"MOVQ": "MOVD", "MOVL": "MOVW"}[opcode], last, "R%d", t.read(first, scratchValue))
	case opcode == "MOVLQSX":
		t.load("MOVW", first, "R%d", target)
	case opcode == "LEAQ" && first.(operand.Mem).Disp == 0:
		t.addIndex(first.(operand.Mem), target)
	case opcode == "IMUL3Q":
		t.emit("MUL R%d, R%d, R%d", t.read(first, scratchValue), t.read(i.Operands[1], scratchAddress), target)
	case opcode == "CMPQ":
		format, argument := t.source(last)
		t.emit("CMP "+format+", R%d", argument, t.read(first, scratchAddress))
	case opcode == "CMPB":
		t.load("MOVBU", first, "R%d", scratchValue)
		t.emit(fmt.Sprintf("CMP %s, R%%d", last.Asm()), scratchValue)
	case opcode == "CMOVQGT":
		from := t.read(first, scratchValue)
		t.modify(last, func(r general) { t.emit("CSEL GT, R%d, R%d, R%d", from, r, r) })
	case opcode == "TZCNTQ":
		t.emit("CMP $0, R%d", t.read(first, scratchValue))
		t.emit("RBIT R%d, R%d", t.read(first, scratchValue), scratchValue)
		t.emit("CLZ R%d, R%d", scratchValue, target)
	default:
		panic(unsupported(i))
	}
}
