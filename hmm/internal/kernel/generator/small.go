package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// With up to 8 states a step is bound by latency, so these kernels keep the row in a register.

// spread returns, for each lane of x, a register filled with it.
func (v vector) spread(x reg.VecVirtual) []reg.VecVirtual {
	lanes := make([]reg.VecVirtual, v)
	for i := range lanes {
		lanes[i] = v.register()
		switch v {
		case 2:
			VPERMILPD(U8(3*i), x, lanes[i])
		case 4:
			VPERMPD(U8(0x55*i), x, lanes[i])
		default:
			VPERMPD(x, v.broadcast(bits(uint64(i))), lanes[i])
		}
	}
	return lanes
}

func (v vector) sumSmall() {
	begin(v.name("sumSmall"), sumSignature)
	s, matrix := v.newScaling(), base("matrix")
	entry := v.load(at(s.before, 0))
	s.sumSteps(func() {
		x := v.apply(VMULPD, at(s.emissions(), 0), entry)
		VMOVUPD(x, at(s.after, 0))
		s.watch(x)
		lanes := v.spread(x)
		scale := s.scaleFor(v.fold(VMAXPD, lanes))
		for i, lane := range lanes {
			VMULPD(at(matrix, i*v.bytes()), lane, lane)
		}
		VMULPD(scale, v.fold(VADDPD, lanes), entry)
		ADDQ(s.advance, s.before)
		VMOVUPD(entry, at(s.before, 0))
	})
}

func (v vector) maxSmall() {
	begin(v.name("maxSmall"), maxSignature)
	s, matrix := v.newSweep("stride"), base("matrix")
	entry := v.load(at(s.before, 0))
	s.maxSteps(func() {
		candidates := v.spread(v.apply(VADDPD, at(s.emissions(), 0), entry))
		for i, candidate := range candidates {
			VADDPD(at(matrix, i*v.bytes()), candidate, candidate)
		}
		half := len(candidates) / 2
		VMAXPD(v.fold(VMAXPD, candidates[:half]), v.fold(VMAXPD, candidates[half:]), entry)
		ADDQ(s.stride, s.before)
		VMOVUPD(entry, at(s.before, 0))
		VMOVUPD(v.firstWinner(candidates, entry), at(s.after, 0))
	})
}

// firstWinner counts, in each lane, the candidates that come before the first one to equal best.
func (v vector) firstWinner(candidates []reg.VecVirtual, best reg.VecVirtual) reg.VecVirtual {
	const less = 1
	count := v.zero()
	losers := candidates[:len(candidates)-1]
	if v == 8 {
		losing, one := K(), v.broadcast(bits(1))
		KXNORW(reg.K0, reg.K0, losing)
		for _, candidate := range losers {
			VCMPPD(U8(less), best, candidate, losing, losing)
			VPADDQ(one, count, losing, count)
		}
		return count
	}
	for i, losing := range losers {
		VCMPPD(U8(less), best, losing, losing)
		if i > 0 {
			VANDPD(losers[i-1], losing, losing)
		}
		VPSUBQ(losing, count, count)
	}
	return count
}
