// Package neon translates kernels from AVX2 to arm64, so that each is written once. A 256-bit register becomes
// two NEON registers, or one where its halves are known to be equal. avo then allocates the registers anew.
package neon

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/pass"
	"github.com/mmcloughlin/avo/reg"
)

// Compile takes the place of avo's own passes.
var Compile = pass.Concat(
	pass.FunctionPass(pass.PruneJumpToFollowingLabel),
	pass.FunctionPass(pass.PruneDanglingLabels),
	pass.FunctionPass(translate),
	pass.Func(pass.IncludeTextFlagHeader),
)

// A translation is one function on its way.
type translation struct {
	registers *reg.Collection
	scalars   map[reg.ID]reg.Register
	vectors   map[reg.ID][2]reg.Register
	splats    map[reg.ID]bool // registers whose halves are equal
	writes    map[reg.ID]int

	hoist     bool // whether constants are loaded once, at the entry
	constants map[string]reg.Register
	entry     []ir.Node
	nodes     []ir.Node
	spell     map[*ir.Instruction]func(numbers []any) string
}

func translate(fn *ir.Function) (err error) {
	source := fn.Nodes
	for _, hoist := range []bool{true, false} { // a kernel that needs every register has none for constants
		t := &translation{
			registers: reg.NewCollection(), scalars: map[reg.ID]reg.Register{}, vectors: map[reg.ID][2]reg.Register{},
			hoist: hoist, constants: map[string]reg.Register{}, spell: map[*ir.Instruction]func([]any) string{},
		}
		fn.Nodes = source
		t.findSplats(fn.Instructions())
		for _, node := range source {
			if i, ok := node.(*ir.Instruction); ok {
				t.lower(i)
			} else {
				t.nodes = append(t.nodes, node)
			}
		}
		fn.Nodes = slices.Concat(t.entry, t.nodes)
		if err = t.allocate(fn); err == nil {
			return nil
		}
	}
	return fmt.Errorf("%s: %w", fn.Name, err)
}

// allocate gives each instruction its text. Register number n of amd64 stands for number n of arm64.
func (t *translation) allocate(fn *ir.Function) error {
	for _, step := range []func(*ir.Function) error{
		pass.LabelTarget, pass.CFG, pass.Liveness, pass.AllocateRegisters, pass.BindRegisters, pass.VerifyAllocation,
	} {
		if err := step(fn); err != nil {
			return err
		}
	}
	idle := map[ir.Node]bool{}
	for _, i := range fn.Instructions() {
		var numbers []any
		for _, r := range i.Registers() {
			numbers = append(numbers, int(r.(reg.Physical).PhysicalIndex()))
		}
		opcode, operands, _ := strings.Cut(t.spell[i](numbers), " ")
		from, to, _ := strings.Cut(operands, ", ")
		idle[i] = opcode == "VMOV" && from == to
		i.Opcode, i.Operands = opcode, nil
		if operands != "" {
			i.Operands = []operand.Op{text(operands)}
		}
	}
	fn.Nodes = slices.DeleteFunc(fn.Nodes, func(node ir.Node) bool { return idle[node] })
	return nil
}

// text is an operand as arm64 spells it.
type text string

func (t text) Asm() string { return string(t) }

// A use is a register that an instruction reads, writes or both.
type use struct {
	reg.Register
	read, written bool
}

func in(r reg.Register) use    { return use{r, true, false} }
func out(r reg.Register) use   { return use{r, false, true} }
func inOut(r reg.Register) use { return use{r, true, true} }

// emit adds an instruction whose format takes the number of each register. Other arguments fill the format at once.
func (t *translation) emit(format string, arguments ...any) *ir.Instruction {
	var uses []use
	for _, argument := range arguments {
		if u, ok := argument.(use); ok {
			uses = append(uses, u)
		}
	}
	return t.add(uses, func(numbers []any) string {
		filled := slices.Clone(arguments)
		for k, argument := range filled {
			if _, ok := argument.(use); ok {
				filled[k], numbers = numbers[0], numbers[1:]
			}
		}
		return fmt.Sprintf(format, filled...)
	})
}

func (t *translation) add(uses []use, spell func(numbers []any) string) *ir.Instruction {
	i := new(ir.Instruction)
	for _, u := range uses {
		i.Operands = append(i.Operands, u.Register)
		if u.read {
			i.Inputs = append(i.Inputs, u.Register)
		}
		if u.written {
			i.Outputs = append(i.Outputs, u.Register)
		}
	}
	t.nodes, t.spell[i] = append(t.nodes, i), spell
	return i
}

// conditions follow a comparison or a subtraction, except that JCC follows TZCNTQ and JPS follows VUCOMISD.
var conditions = map[string]string{
	"JMP": "B", "JEQ": "BEQ", "JNE": "BNE", "JNZ": "BNE", "JLT": "BLT", "JLE": "BLE", "JGT": "BGT", "JCC": "BNE",
	"JPS": "BVS",
}

func (t *translation) lower(i *ir.Instruction) {
	switch {
	case i.Opcode == "VZEROUPPER":
	case i.IsTerminal:
		t.emit("RET").IsTerminal = true
	case conditions[i.Opcode] != "":
		branch := t.emit("%s %s", conditions[i.Opcode], i.Operands[0].Asm())
		branch.Operands, branch.IsBranch, branch.IsConditional = i.Operands, true, i.IsConditional
	case i.Opcode[0] == 'V' || i.Opcode == "MOVSD":
		t.lowerVector(i)
	default:
		t.lowerScalar(i)
	}
}

func unsupported(i *ir.Instruction) string {
	return fmt.Sprintf("package neon cannot translate %s %v; add it there", i.Opcode, i.Operands)
}
