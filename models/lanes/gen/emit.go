package main

import (
	"fmt"
	"slices"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// stride is lanes.Width, the number of lanes that a loop takes at a time.
const stride = 8

// vector is the registers that hold a value for that many lanes: one for AVX-512, and two for AVX2. The two
// halves' instructions alternate, so that the processor works on one while the other waits for a result.
type vector []reg.VecVirtual

// unit emits formulas for one instruction set.
type unit struct {
	name string
	// bytes is the size of a register.
	bytes int
	// spare is how many constants can stay in registers through a loop.
	spare  int
	held   map[uint64]vector
	inputs map[string]vector
	done   map[*node]vector
	uses   map[*node]int
}

func units() []*unit {
	all := []*unit{{name: "avx512", bytes: 64, spare: 22}, {name: "avx2", bytes: 32}}
	for _, u := range all {
		u.held, u.inputs = map[uint64]vector{}, map[string]vector{}
	}
	return all
}

func (u *unit) wide() bool { return u.bytes == 64 }

func (u *unit) parts() int { return 8 * stride / u.bytes }

func (u *unit) register() reg.VecVirtual {
	if u.wide() {
		return build.ZMM()
	}
	return build.YMM()
}

// apply emits an instruction that writes a new register.
func (u *unit) apply(instruction func(...operand.Op), sources ...operand.Op) reg.VecVirtual {
	r := u.register()
	instruction(append(sources, r)...)
	return r
}

// each builds a vector from its parts.
func (u *unit) each(part func(i int) reg.VecVirtual) (v vector) {
	for i := range u.parts() {
		v = append(v, part(i))
	}
	return v
}

// broadcast loads one number for all lanes. The parts share a register.
func (u *unit) broadcast(from operand.Mem) vector {
	return slices.Repeat(vector{u.apply(build.VBROADCASTSD, from)}, u.parts())
}

func (u *unit) load(from operand.Mem) vector {
	return u.each(func(i int) reg.VecVirtual { return u.apply(build.VMOVUPD, from.Offset(i*u.bytes)) })
}

func (u *unit) store(v vector, to operand.Mem) {
	for i, r := range v {
		build.VMOVUPD(r, to.Offset(i*u.bytes))
	}
}

func (u *unit) zero(int) reg.VecVirtual {
	r := u.register()
	build.VXORPD(r, r, r)
	return r
}

var constants = map[uint64]operand.Mem{}

func (u *unit) constant(b uint64) vector {
	if v, ok := u.held[b]; ok {
		return v
	}
	if _, ok := constants[b]; !ok {
		constants[b] = build.GLOBL(fmt.Sprintf("c%016x", b), attr.RODATA|attr.NOPTR)
		build.DATA(0, operand.U64(b))
	}
	return u.broadcast(constants[b])
}

// hold loads a formula's constants ahead of its loop, as far as there is room.
func (u *unit) hold(n *node) {
	if n.op == "const" && len(u.held) < u.spare {
		u.held[n.bits] = u.constant(n.bits)
	}
	for _, arg := range n.args {
		u.hold(arg)
	}
}

// compute emits a formula and returns its result.
func (u *unit) compute(n *node) vector {
	u.done, u.uses = map[*node]vector{}, map[*node]int{}
	u.count(n)
	return u.value(n)
}

func (u *unit) count(n *node) {
	if u.uses[n]++; u.uses[n] == 1 {
		for _, arg := range n.args {
			u.count(arg)
		}
	}
}

// spent reports whether the one user of a value may overwrite the register of a part.
func (u *unit) spent(n *node, part int) bool {
	return u.uses[n] == 1 && n.op != "" && (n.op != "const" || u.held[n.bits] == nil && part == u.parts()-1)
}

func (u *unit) value(n *node) vector {
	switch {
	case u.done[n] != nil:
	case n.op == "":
		u.done[n] = u.inputs[n.name]
	case n.op == "const":
		u.done[n] = u.constant(n.bits)
	default:
		// Constants are loaded last, so that they take up a register only briefly.
		for _, constant := range []bool{false, true} {
			for _, arg := range n.args {
				if (arg.op == "const") == constant {
					u.value(arg)
				}
			}
		}
		u.done[n] = u.each(func(part int) reg.VecVirtual { return u.emit(n, part) })
	}
	return u.done[n]
}

var binary = map[string]func(...operand.Op){
	"add": build.VADDPD, "sub": build.VSUBPD, "div": build.VDIVPD, "min": build.VMINPD, "max": build.VMAXPD,
	"and": build.VANDPD, "or": build.VORPD, "iadd": build.VPADDQ, "mul": build.VMULPD,
	"product": build.VMULPD, // never fused with an addition
}

// emit writes one part of an operation whose arguments have been computed.
func (u *unit) emit(n *node, part int) reg.VecVirtual {
	var a []reg.VecVirtual
	for _, arg := range n.args {
		a = append(a, u.done[arg][part])
	}
	switch n.op {
	case "sqrt":
		return u.apply(build.VSQRTPD, a[0])
	case "shl32", "shl52":
		return u.apply(build.VPSLLQ, shifts[n.op], a[0])
	case "shr32", "shr52":
		return u.apply(build.VPSRLQ, shifts[n.op], a[0])
	case "fma", "fnma":
		if n.op == "fma" && u.spent(n.args[0], part) {
			build.VFMADD213PD(a[2], a[1], a[0])
			return a[0]
		}
		r := a[2]
		if !u.spent(n.args[2], part) {
			r = u.apply(build.VMOVAPD, r)
		}
		map[string]func(...operand.Op){"fma": build.VFMADD231PD, "fnma": build.VFNMADD231PD}[n.op](a[0], a[1], r)
		return r
	case "floor":
		const down = operand.U8(9)
		if u.wide() {
			return u.apply(build.VRNDSCALEPD, down, a[0])
		}
		r := u.register()
		build.VROUNDPD(down, a[0], r)
		return r
	case "ifless", "ifatmost", "ifequal":
		// These comparisons are false for NaN, and raise no exception.
		comparison := map[string]operand.U8{"ifless": 0x11, "ifatmost": 0x12, "ifequal": 0}[n.op]
		if u.wide() {
			mask := build.K()
			build.VCMPPD(comparison, a[1], a[0], mask)
			r := u.zero(part) // avo takes a masked instruction to read its destination, which would keep it alive from the start.
			build.VBLENDMPD(a[2], a[3], mask, r)
			return r
		}
		mask, r := u.apply(build.VCMPPD, comparison, a[1], a[0]), u.register()
		build.VBLENDVPD(mask, a[2], a[3], r)
		return r
	}
	return u.apply(binary[n.op], a[1], a[0])
}

var shifts = map[string]operand.U8{"shl32": 32, "shr32": 32, "shl52": 52, "shr52": 52}
