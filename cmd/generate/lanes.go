package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// lanes writes the kernels that take a sequence in each lane, unrolled for a number of states.
type lanes struct {
	vector
	states int
}

func (l lanes) begin(kernel, signature string) {
	begin(fmt.Sprintf("lane%s%dOf%d", kernel, int(l.vector), l.states), signature)
}

// nth addresses one of a run of vectors.
func (l lanes) nth(pointer reg.Register, i int) Mem { return at(pointer, i*l.bytes()) }

// eachStep runs body until it has passed over a slice that has so many vectors for each step.
func (l lanes) eachStep(slice string, vectors int, body func()) {
	left, loop := length(slice), newLabel("step")
	Label(loop)
	body()
	SUBQ(U32(vectors*int(l.vector)), left)
	JGT(LabelRef(loop))
}

func (l lanes) advance(by int, pointers ...reg.Register) {
	for _, pointer := range pointers {
		LEAQ(l.nth(pointer, by), pointer)
	}
}

// product returns Σ terms[k] × entry(k).
func (l lanes) product(terms []reg.VecVirtual, entry func(k int) Mem) reg.VecVirtual {
	total := l.apply(VMULPD, entry(0), terms[0])
	for k := 1; k < len(terms); k++ {
		VFMADD231PD(entry(k), terms[k], total)
	}
	return total
}

func (l lanes) sum(terms []reg.VecVirtual) reg.VecVirtual { return l.fold(VADDPD, terms) }

// inverse returns 1 / power, given a power of two.
func (l lanes) inverse(power reg.VecVirtual) reg.VecVirtual {
	return l.apply(VPSUBQ, power, l.broadcast(bits(2046<<52)))
}

func (l lanes) powerOf(x reg.VecVirtual) reg.VecVirtual {
	return l.apply(VANDPD, l.broadcast(bits(exponentBits)), x)
}

// weight returns the third vector of counted where step lies within its first two, and else 0.
func (l lanes) weight(step reg.VecVirtual, counted reg.Register) reg.VecVirtual {
	one := l.constant(1)
	inside := l.apply(VADDPD, one, l.apply(VSUBPD, l.nth(counted, 0), step))
	VMINPD(l.apply(VSUBPD, step, l.load(l.nth(counted, 1))), inside, inside)
	VMINPD(one, inside, inside)
	return l.apply(VMULPD, l.nth(counted, 2), l.apply(VMAXPD, l.zero(), inside))
}

// observe returns a step's values with a finite stand-in for NaN, and 1 where they are not NaN, else 0.
// A maximum with NaN gives its first operand.
func (l lanes) observe(values reg.Register) (x, seen reg.VecVirtual) {
	x, zero := l.load(at(values, 0)), l.zero()
	seen = l.constant(1)
	VFMADD231PD(zero, x, seen)
	return l.apply(VMAXPD, l.constant(-1e150), x), l.apply(VMAXPD, zero, seen)
}

func (l lanes) forward() {
	l.begin("Forward", "func(posteriors, emissions, matrix, entry, totals []float64)")
	alphas, emissions, matrix, entry := base("posteriors"), base("emissions"), base("matrix"), base("entry")
	exponents, least := l.zero(), l.constant(1)
	l.eachStep("emissions", l.states, func() {
		var alpha []reg.VecVirtual
		for i := range l.states {
			alpha = append(alpha, l.apply(VMULPD, l.nth(emissions, i), l.load(l.nth(entry, i))))
			VMOVUPD(alpha[i], l.nth(alphas, i))
		}
		power := l.powerOf(l.sum(alpha))
		VMINPD(power, least, least)
		VPADDQ(l.apply(VPSRLQ, U8(52), power), exponents, exponents)
		scale := l.inverse(power)
		for j := range l.states {
			next := l.product(alpha, func(i int) Mem { return l.nth(matrix, i*l.states+j) })
			VMOVUPD(l.apply(VMULPD, scale, next), l.nth(entry, j))
		}
		l.advance(l.states, alphas, emissions)
	})
	totals := base("totals")
	VMOVUPD(exponents, l.nth(totals, 0))
	VMOVUPD(least, l.nth(totals, 1))
	end()
}

func (l lanes) backward() {
	l.begin("Backward", "func(posteriors, emissions, matrix, scratch, outer, counted []float64, last float64)")
	alphas, emissions, size := base("posteriors"), base("emissions"), length("emissions")
	matrix, betas, outer, counted := base("matrix"), base("scratch"), base("outer"), base("counted")
	for _, pointer := range []reg.Register{alphas, emissions} {
		LEAQ(Mem{Base: pointer, Index: size, Scale: 8}, pointer)
	}
	step := l.broadcast(argument("last"))
	var later []reg.VecVirtual // β of the next step times its emission
	for range l.states {
		later = append(later, l.constant(1))
	}
	l.eachStep("emissions", l.states, func() {
		l.advance(-l.states, alphas, emissions)
		weight, total := l.weight(step, counted), l.zero()
		for i := range l.states {
			beta := l.product(later, func(j int) Mem { return l.nth(matrix, i*l.states+j) })
			VMOVUPD(beta, l.nth(betas, i))
			VFMADD231PD(l.nth(alphas, i), beta, total)
		}
		inverse := l.apply(VDIVPD, total, l.constant(1))
		for i := range l.states {
			alpha := l.apply(VMULPD, l.nth(alphas, i), inverse)
			VMOVUPD(l.apply(VMULPD, l.nth(betas, i), alpha), l.nth(alphas, i))
			VMULPD(weight, alpha, alpha)
			for j := range l.states {
				count := l.load(l.nth(outer, i*l.states+j))
				VFMADD231PD(alpha, later[j], count)
				VMOVUPD(count, l.nth(outer, i*l.states+j))
			}
		}
		for i := range l.states {
			VMULPD(l.nth(emissions, i), l.load(l.nth(betas, i)), later[i])
		}
		scale := l.inverse(l.powerOf(l.sum(later)))
		for i := range l.states {
			VMULPD(scale, later[i], later[i])
		}
		VSUBPD(l.constant(1), step, step)
	})
	end()
}

func (l lanes) normals() {
	l.begin("Normals", "func(logs, values, terms []float64)")
	logs, values, means, stride := base("logs"), base("values"), base("terms"), length("terms")
	// The four rows of terms are 2 × their length apart in bytes.
	curvatures, constants := GP64(), GP64()
	LEAQ(Mem{Base: means, Index: stride, Scale: 2}, curvatures)
	LEAQ(Mem{Base: curvatures, Index: stride, Scale: 4}, constants)
	least := l.constant(leastTerm)
	l.eachStep("values", 1, func() {
		x, seen := l.observe(values)
		for i := range l.states {
			d := l.apply(VSUBPD, l.broadcast(at(means, 8*i)), x)
			term := l.apply(VMAXPD, least, l.apply(VMULPD, d, l.apply(VMULPD, l.broadcast(at(curvatures, 8*i)), d)))
			VADDPD(l.broadcast(at(constants, 8*i)), term, term)
			VFMADD213PD(l.nth(logs, i), seen, term)
			VMOVUPD(term, l.nth(logs, i))
		}
		l.advance(l.states, logs)
		l.advance(1, values)
	})
	end()
}

func (l lanes) normalize() {
	l.begin("Normalize", "func(logs, offsets []float64)")
	logs, total, least := base("logs"), l.zero(), l.constant(leastOffset)
	l.eachStep("logs", l.states, func() {
		var row []reg.VecVirtual
		for i := range l.states {
			row = append(row, l.load(l.nth(logs, i)))
		}
		top := l.apply(VMAXPD, least, l.fold(VMAXPD, row))
		for i := range l.states {
			VMOVUPD(l.apply(VSUBPD, top, row[i]), l.nth(logs, i))
		}
		VADDPD(top, total, total)
		l.advance(l.states, logs)
	})
	VMOVUPD(total, at(base("offsets"), 0))
	end()
}

// moments takes as many states in each pass as there are registers for.
func (l lanes) moments() {
	l.begin("Moments", "func(sums, values, posteriors, counted, centers []float64)")
	counted, centers, perPass := base("counted"), base("centers"), int(l.vector)-2
	for first := 0; first < l.states; first += perPass {
		values, posteriors, step := base("values"), base("posteriors"), l.zero()
		var sums []reg.VecVirtual
		for range 3 * min(perPass, l.states-first) {
			sums = append(sums, l.zero())
		}
		l.eachStep("values", 1, func() {
			weight := l.weight(step, counted)
			x, seen := l.observe(values)
			VMULPD(seen, weight, weight)
			for k := range len(sums) / 3 {
				w := l.apply(VMULPD, l.nth(posteriors, first+k), weight)
				d := l.apply(VSUBPD, l.broadcast(at(centers, 8*(first+k))), x)
				VADDPD(w, sums[3*k], sums[3*k])
				VMULPD(d, w, w)
				VADDPD(w, sums[3*k+1], sums[3*k+1])
				VFMADD231PD(d, w, sums[3*k+2])
			}
			VADDPD(l.constant(1), step, step)
			l.advance(l.states, posteriors)
			l.advance(1, values)
		})
		for k, sum := range sums {
			VMOVUPD(sum, l.nth(base("sums"), 3*first+k))
		}
	}
	end()
}
