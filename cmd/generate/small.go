package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// With up to 8 states a step is bound by latency, so there is a kernel for each
// number of states that keeps the row in a register.

// spread returns, for each of the first lanes of x, a register filled with it.
func (v vector) spread(x reg.VecVirtual, count int) []reg.VecVirtual {
	lanes := make([]reg.VecVirtual, count)
	for i := range lanes {
		lanes[i] = v.lane(x, i)
	}
	return lanes
}

func (v vector) lane(x reg.VecVirtual, i int) reg.VecVirtual {
	r := v.register()
	switch v {
	case 2:
		VPERMILPD(U8(3*i), x, r)
	case 4:
		VPERMPD(U8(0x55*i), x, r)
	default:
		VPERMPD(x, v.broadcast(bits(uint64(i))), r)
	}
	return r
}

func (v vector) sumSmall(states int) {
	begin(fmt.Sprint("sumOf", states), sumSignature)
	sumSteps(v.newScaling().inRegister(states))
}

// sumBoth fills the waits of the forward recursion with the backward one.
func (v vector) sumBoth(states int) {
	begin(fmt.Sprint("bothOf", states), bothSignature)
	forward, backward := v.bothWays()
	sumSteps(forward.inRegister(states), backward.inRegister(states))
}

func (s scaling) inRegister(states int) recursion {
	v, matrix := s.vector, base("matrix"+s.suffix)
	entry := v.load(at(s.before, 0))
	return recursion{s, func() {
		x := v.apply(VMULPD, at(s.emissions(), 0), entry)
		VMOVUPD(x, at(s.after, 0))
		s.watch(x)
		lanes := v.spread(x, states)
		scale := s.scaleFor(v.fold(VMAXPD, lanes))
		for i, lane := range lanes {
			VMULPD(at(matrix, i*v.bytes()), lane, lane)
		}
		VMULPD(scale, v.fold(VADDPD, lanes), entry)
		ADDQ(s.advance, s.before)
		VMOVUPD(entry, at(s.before, 0))
	}}
}

func (v vector) maxSmall(states int) {
	begin(fmt.Sprint("maxOf", states), maxSignature)
	s, matrix := v.newSweep("stride"), base("matrix")
	entry := v.load(at(s.before, 0))
	s.maxSteps(func() {
		candidates := v.spread(v.apply(VADDPD, at(s.emissions(), 0), entry), states)
		for i, candidate := range candidates {
			VADDPD(at(matrix, i*v.bytes()), candidate, candidate)
		}
		half := len(candidates) / 2
		VMAXPD(v.fold(VMAXPD, candidates[:half]), v.fold(VMAXPD, candidates[half:]), entry)
		s.record(candidates, entry)
	})
}

// sumOfTwo keeps the row both ways round, so that no step waits for a shuffle.
// It also leaves each scale to the next step, where that is ready in time.
func sumOfTwo() {
	const v = vector(2)
	begin("sumOf2", sumSignature)
	s, matrix := v.newScaling(), base("matrix")
	both := func(r reg.VecVirtual) [2]reg.VecVirtual {
		flipped := v.register()
		VPERMILPD(U8(1), r, flipped)
		return [2]reg.VecVirtual{r, flipped}
	}
	first, second, stay, move := v.load(at(matrix, 0)), v.load(at(matrix, 16)), v.register(), v.register()
	VSHUFPD(U8(2), second, first, stay)
	VSHUFPD(U8(2), first, second, move)
	stays, moves, unscaled, scale := both(stay), both(move), both(v.load(at(s.before, 0))), v.constant(1)
	sumSteps(recursion{s, func() {
		x := both(v.load(at(s.emissions(), 0)))
		for i := range x {
			VMULPD(unscaled[i], x[i], x[i])
			VMULPD(scale, x[i], x[i])
		}
		VMOVUPD(x[0], at(s.after, 0))
		s.watch(x[0])
		for i := range x {
			VADDPD(v.apply(VMULPD, stays[i], x[i]), v.apply(VMULPD, moves[i], x[1-i]), unscaled[i])
		}
		VMOVAPD(s.scaleFor(v.apply(VMAXPD, x[0], x[1])), scale)
		ADDQ(s.advance, s.before)
		VMOVUPD(v.apply(VMULPD, scale, unscaled[0]), at(s.before, 0))
	}})
}

// maxOfTwo keeps each state's score in a register of its own, so that no step waits for a shuffle.
func maxOfTwo() {
	const v = vector(2)
	begin("maxOf2", maxSignature)
	s, matrix := v.newSweep("stride"), base("matrix")
	scores := v.spread(v.load(at(s.before, 0)), 2)
	var first, second [2]reg.VecVirtual
	for i := range first {
		first[i], second[i] = v.load(at(matrix, 16*i)), v.broadcast(at(matrix, 16*i+8))
	}
	s.maxSteps(func() {
		emissions := s.emissions()
		var candidates, intoSecond []reg.VecVirtual
		for i, score := range scores {
			x := v.apply(VADDPD, v.broadcast(at(emissions, 8*i)), score)
			candidates, intoSecond = append(candidates, v.apply(VADDPD, first[i], x)), append(intoSecond,
				v.apply(VADDPD, second[i], x))
		}
		// Only the first lane of a score is on the critical path, and only that lane is right.
		VMAXPD(candidates[0], candidates[1], scores[0])
		VMAXPD(intoSecond[0], intoSecond[1], scores[1])
		s.record([]reg.VecVirtual{v.apply(VUNPCKLPD, intoSecond[0], candidates[0]), nil},
			v.apply(VUNPCKLPD, scores[1], scores[0]))
	})
}

// record stores the best scores as the next Before row, and in the After row a
// byte for each lane: 8 times the number of candidates that precede the first to equal the best.
func (s sweep) record(candidates []reg.VecVirtual, best reg.VecVirtual) {
	const less = 1
	ADDQ(s.stride, s.before)
	VMOVUPD(best, at(s.before, 0))
	count, eight := s.zero(), s.broadcast(bits(8))
	losers := candidates[:len(candidates)-1]
	if s.vector == 8 {
		losing := K()
		KXNORW(reg.K0, reg.K0, losing)
		for _, candidate := range losers {
			VCMPPD(U8(less), best, candidate, losing, losing)
			VPADDQ(eight, count, losing, count)
		}
		VPMOVQB(count, at(s.after, 0))
		return
	}
	for _, losing := range losers {
		VCMPPD(U8(less), best, losing, losing)
		VANDPD(losing, eight, eight)
		VPADDQ(eight, count, count)
	}
	if s.vector == 4 {
		high := XMM()
		VEXTRACTI128(U8(1), count, high)
		VPSLLQ(U8(16), high, high)
		VPOR(high, count.AsX(), count.AsX())
	}
	VPSHUFB(vector(2).broadcast(bits(0x0a02_0800)), count.AsX(), count.AsX())
	VMOVQ(count.AsX(), at(s.after, 0))
}
