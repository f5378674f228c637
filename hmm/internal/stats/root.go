package stats

import "math"

// PositiveRoot returns where a falling function of a positive number crosses 0, or the bound beyond which it
// does. It steps out from a guess until the sign changes, and closes in by the Illinois form of false position.
func PositiveRoot(f func(x float64) float64, guess, least, most float64) float64 {
	a := min(max(guess, least), most)
	fa := f(a)
	b, fb := a, fa
	for factor := 1.1; fa*fb > 0; factor *= factor {
		if fb > 0 && b == most || fb < 0 && b == least {
			return b
		}
		a, fa = b, fb
		if fb > 0 {
			b = min(b*factor, most)
		} else {
			b = max(b/factor, least)
		}
		fb = f(b)
	}
	for step := 0; step < 200 && fb != 0 && math.Abs(b-a) > 1e-14*b; step++ {
		x := b - fb*(b-a)/(fb-fa)
		if a > 2*b || b > 2*a || !(x > min(a, b) && x < max(a, b)) {
			x = math.Sqrt(a) * math.Sqrt(b)
		}
		fx := f(x)
		if fx > 0 == (fb > 0) {
			fa /= 2
		} else {
			a, fa = b, fb
		}
		b, fb = x, fx
	}
	return b
}

// FirstCount returns the least whole number from 0 at which a test holds that then stays true, or [LargestCount].
// It steps out from a guess, and then bisects.
func FirstCount(holds func(x float64) bool, guess float64) float64 {
	fails, passes := -1.0, float64(LargestCount)
	x := math.Round(min(max(guess, 0), LargestCount-1))
	for step := 1.0; x > fails && x < passes; step *= 2 {
		if holds(x) {
			passes, x = x, x-step
		} else {
			fails, x = x, x+step
		}
	}
	for passes-fails > 1 {
		if x = fails + math.Floor((passes-fails)/2); holds(x) {
			passes = x
		} else {
			fails = x
		}
	}
	return passes
}

// RootBetween returns where a rising function comes within a tolerance of 0, or the bound beyond which it does.
// It takes secant steps from a guess, and bisects where those leave the bounds or shrink too slowly (Dekker's method).
func RootBetween(f func(x float64) float64, guess, low, high, tolerance float64) float64 {
	x, fx := guess, f(guess)
	next := high
	if fx > 0 {
		next = low
	}
	for step, earlier := math.Inf(1), math.Inf(1); math.Abs(fx) > tolerance; {
		if fx > 0 {
			high = x
		} else {
			low = x
		}
		if !(next >= low && next <= high && next != x && math.Abs(next-x) < earlier/2) {
			if next = middle(low, high); next <= low || next >= high {
				return high
			}
		}
		fNext := f(next)
		step, earlier = math.Abs(next-x), step
		x, fx, next = next, fNext, next-fNext*((next-x)/(fNext-fx))
	}
	return x
}

// middle halves the orders of magnitude between positive bounds that have many.
func middle(low, high float64) float64 {
	const many = 100
	if low > 0 && high > many*low {
		return math.Sqrt(low) * math.Sqrt(high)
	}
	return low/2 + high/2
}
