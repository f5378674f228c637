package kernel

import (
	"math"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"gonum.org/v1/gonum/floats"
)

// The kernels here run along a series of steps, and pay no heed to states. Each sets dst, which may be any of its
// other slices. The assembly takes whole vectors, and Go the rest.

type elementwise func(dst, a, b []float64, p, q float64)

// seriesRoutines are nil where there is no assembly.
type seriesRoutines struct {
	affine, addScaled, product, addProduct, quotient, larger, clamp, cos, sin elementwise

	exp         func(dst, src []float64, floor, zeroBelow float64)
	log         func(dst, src []float64)
	combination func(dst, rows, weights []float64, pitch int)
	dots        func(x []float64, a, b, c, d *float64) (xa, xb, xc, xd float64)
	whiten      func(distances, z, values, means, weights []float64, pitch int)
	gram        func(tile, weights, a, b []float64, pitch int)
	gramRows    int                                               // of a tile
	digits      func(dst, digits []int32, radix int) (top uint64) // in the low half
}

var series = seriesTable[Best()]

// inVectors returns how many of some steps the assembly takes.
func inVectors(steps int) int {
	if series.log == nil {
		return 0
	}
	return steps &^ (MostLanes - 1)
}

// run returns the number of steps that it has done.
func (f elementwise) run(dst, a, b []float64, p, q float64) int {
	done := inVectors(len(dst))
	if done > 0 {
		f(dst[:done], a[:done], b[:done], p, q)
	}
	return done
}

// Affine is scale × a + shift.
func Affine(dst, a []float64, scale, shift float64) {
	for t := series.affine.run(dst, a, a, scale, shift); t < len(dst); t++ {
		dst[t] = scale*a[t] + shift
	}
}

// AddScaled is a + scale × b.
func AddScaled(dst, a []float64, scale float64, b []float64) {
	for t := series.addScaled.run(dst, a, b, scale, 0); t < len(dst); t++ {
		dst[t] = a[t] + scale*b[t]
	}
}

// Product is a × b.
func Product(dst, a, b []float64) {
	for t := series.product.run(dst, a, b, 0, 0); t < len(dst); t++ {
		dst[t] = a[t] * b[t]
	}
}

// AddProduct is dst + a × b.
func AddProduct(dst, a, b []float64) {
	for t := series.addProduct.run(dst, a, b, 0, 0); t < len(dst); t++ {
		dst[t] += a[t] * b[t]
	}
}

// Quotient is a / b.
func Quotient(dst, a, b []float64) {
	for t := series.quotient.run(dst, a, b, 0, 0); t < len(dst); t++ {
		dst[t] = a[t] / b[t]
	}
}

// Larger is the larger of a and b, neither of which may be NaN.
func Larger(dst, a, b []float64) {
	for t := series.larger.run(dst, a, b, 0, 0); t < len(dst); t++ {
		dst[t] = max(a[t], b[t])
	}
}

// Clamp is a within bounds, and the lower one for NaN.
func Clamp(dst, a []float64, least, most float64) {
	for t := series.clamp.run(dst, a, a, least, most); t < len(dst); t++ {
		if x := a[t]; x > least {
			dst[t] = min(x, most)
		} else {
			dst[t] = least
		}
	}
}

// Fill is x.
func Fill(dst []float64, x float64) {
	clear(dst)
	Affine(dst, dst, 0, x)
}

// Cos takes angles of a few turns at most. NaN stays NaN.
func Cos(dst, angles []float64) {
	for t := series.cos.run(dst, angles, angles, 0, 0); t < len(dst); t++ {
		dst[t] = math.Cos(angles[t])
	}
}

// Sin is like [Cos].
func Sin(dst, angles []float64) {
	for t := series.sin.run(dst, angles, angles, 0, 0); t < len(dst); t++ {
		dst[t] = math.Sin(angles[t])
	}
}

// Exp takes numbers from -700 to 700.
func Exp(dst, src []float64) {
	const least = -700
	done := inVectors(len(dst))
	if done > 0 {
		series.exp(dst[:done], src[:done], least, least)
	}
	for t := done; t < len(dst); t++ {
		dst[t] = math.Exp(src[t])
	}
}

// Log takes positive numbers up to 1e290, and returns as much of dst as there is of src. NaN stays NaN.
func Log(dst, src []float64) []float64 {
	dst, done := dst[:len(src)], inVectors(len(src))
	if done > 0 {
		series.log(dst[:done], src[:done])
	}
	for t := done; t < len(src); t++ {
		dst[t] = vec.Log(src[t])
	}
	return dst
}

// Log1p is log(1 + a), for a from 0 to 1e290. Its three slices must all differ.
func Log1p(dst, a, spare []float64) {
	// What rounding took from the sum is added back, divided by that sum.
	spare = spare[:len(dst)]
	Affine(dst, a, 1, 1)
	Affine(spare, dst, -1, 1)
	AddScaled(spare, spare, 1, a)
	Quotient(spare, spare, dst)
	AddScaled(dst, Log(dst, dst), 1, spare)
}

// Dot returns the inner product.
func Dot(a, b []float64) (sum float64) {
	done := inVectors(len(a))
	if done > 0 {
		sum = flatFor(Best()).Dot(a[:done], b[:done])
	}
	return sum + floats.Dot(a[done:], b[done:len(a)])
}

// Combination is the weighted sum of some rows, which begin pitch apart.
func Combination(dst, rows, weights []float64, pitch int) {
	rows = rows[:(len(weights)-1)*pitch+len(dst)]
	done := inVectors(len(dst))
	if done > 0 {
		series.combination(dst[:done], rows, weights, pitch)
	}
	for t := done; t < len(dst); t++ {
		total := 0.0
		for r, weight := range weights {
			total += weight * rows[r*pitch+t]
		}
		dst[t] = total
	}
}

// Dots sets each of sums to the inner product of x and a row. The rows begin pitch apart.
func Dots(sums, x, rows []float64, pitch int) {
	done, last := inVectors(len(x)), len(sums)-1
	rows = rows[:last*pitch+len(x)]
	clear(sums)
	for r := 0; r <= last && done > 0; r += 4 {
		row := func(i int) *float64 { return &rows[min(r+i, last)*pitch] }
		var four [4]float64
		four[0], four[1], four[2], four[3] = series.dots(x[:done], row(0), row(1), row(2), row(3))
		copy(sums[r:], four[:])
	}
	for r := 0; r <= last && done < len(x); r++ {
		sums[r] += floats.Dot(x[done:], rows[r*pitch:][done:len(x)])
	}
}

// Whiten solves L z = values − means by forward substitution, and sets distances to the squared length of z at each
// step. z and values have rows that begin pitch apart. lower has the rows of L up to its diagonal, where it has
// the reciprocals.
func Whiten(distances, z, values, means, lower []float64, pitch int) {
	d, done := len(means), inVectors(len(distances))
	size := (d-1)*pitch + len(distances)
	z, values, lower = z[:size], values[:size], lower[:d*(d+1)/2]
	if clear(distances); done > 0 {
		series.whiten(distances[:done], z, values, means, lower, pitch)
	}
	for c := 0; c < d && done < len(distances); c++ {
		own, weights := z[c*pitch:][done:len(distances)], lower[c*(c+1)/2:]
		Affine(own, values[c*pitch+done:], 1, -means[c])
		for earlier, weight := range weights[:c] {
			floats.AddScaled(own, -weight, z[earlier*pitch+done:][:len(own)])
		}
		floats.Scale(weights[c], own)
		AddProduct(distances[done:], own, own)
	}
}

// GramWidth is the number of rows that [Gram] reads together.
const GramWidth = 4

// Gram sets the lower triangle of a square matrix to the weighted inner products of so many rows, which begin pitch
// apart. They need room up to a multiple of GramWidth, and the steps must fill whole vectors. spare is scratch
// as long as a row, or as GramWidth squared if that is more.
func Gram(dst, weights, rows, spare []float64, count, pitch int) {
	if series.gram == nil {
		for a := range count {
			floats.MulTo(spare[:len(weights)], weights, rows[a*pitch:][:len(weights)])
			Dots(dst[a*count:][:a+1], spare[:len(weights)], rows, pitch)
		}
		return
	}
	rows, height := rows[:((count+GramWidth-1)&^(GramWidth-1)-1)*pitch+len(weights)], series.gramRows
	tile := spare[:height*GramWidth]
	for a := 0; a < count; a += height {
		for b := 0; b <= a; b += GramWidth {
			series.gram(tile, weights, rows[a*pitch:], rows[b*pitch:], pitch)
			for i := range min(height, count-a) {
				copy(dst[(a+i)*count:][b:a+i+1], tile[i*GramWidth:][:GramWidth])
			}
		}
	}
}

// AppendDigits is dst × radix + digit. It reports whether all the digits are from 0 and below the radix.
func AppendDigits(dst, digits []int32, radix int) bool {
	done, top := 0, uint32(0)
	if series.digits != nil {
		done = len(dst) &^ (2*MostLanes - 1)
		top = uint32(series.digits(dst[:done], digits[:done], radix))
	}
	for t := done; t < len(dst); t++ {
		dst[t], top = dst[t]*int32(radix)+digits[t], max(top, uint32(digits[t]))
	}
	return top < uint32(radix)
}
