package kernel

import (
	"math"
)

// portable holds the Go twin of each assembly kernel.
var portable = routines{
	panel: quad,
	sum:   sumGo, max: maxGo, trace: traceGo, band: bandGo, flow: flowGo, combine: combineGo, outer: outerGo,
	gather: gatherGo, scatter: scatterGo,
	quadratic: quadraticGo, normalize: normalizeGo, exp: expGo, moments: momentsGo,
}

func traceGo(path []int32, before, after, into []float64, stride, state int) {
	for t := len(path) - 1; t >= 0; t-- {
		best, entering := before[(t+1)*stride+state], into[state*stride:][:stride]
		for i, score := range after[t*stride:][:stride] {
			if score+entering[i] >= best {
				state = i
				break
			}
		}
		path[t] = int32(state)
	}
}

// pairProduct returns the product of the first pairs of a and b.
func pairProduct(a, b []float64) (mantissa, level float64) { return a[0] * b[0], a[1] + b[1] }

func bandGo(dst, src, weights []float64, offsets []int, stride int) {
	for j := range stride {
		total, top := 0.0, math.Inf(-1)
		for d, offset := range offsets {
			_, level := pairProduct(src[2*(offset+j):], weights[2*(d*stride+j):])
			top = max(top, level)
		}
		for d, offset := range offsets {
			if mantissa, level := pairProduct(src[2*(offset+j):], weights[2*(d*stride+j):]); level-top > -4 {
				total += math.Ldexp(mantissa, 256*int(level-top))
			}
		}
		if total > 1 {
			total, top = total*0x1p-256, top+1
		}
		for total > 0 && total <= 0x1p-256 {
			total, top = total*0x1p256, top-1
		}
		dst[2*j], dst[2*j+1] = total, top
	}
}

func flowGo(dst, _, own, src, weights []float64, offsets []int, stride int) {
	for d, offset := range offsets {
		for j := range stride {
			mantissa, level := pairProduct(src[2*(offset+j):], weights[2*(d*stride+j):])
			level += own[2*j+1]
			if level > -8 {
				dst[d*stride+j] += math.Ldexp(own[2*j]*mantissa, 256*int(min(level, 6)))
			}
		}
	}
}

func combineGo(alpha, beta, scales []float64, stride int) {
	for t, scale := range scales {
		a, b := alpha[t*stride:][:stride], beta[t*stride:][:stride]
		total := 0.0
		for i := range a {
			total += a[i] * b[i]
		}
		for i := range a {
			share := a[i] / total
			a[i], b[i] = share*scale, share*b[i]
		}
	}
}

func outerGo(dst, left, right []float64, states, stride int) {
	for at := 0; at < len(left); at += stride {
		for i, x := range left[at : at+states] {
			row := dst[i*stride:][:stride]
			for j, y := range right[at:][:stride] {
				row[j] += x * y
			}
		}
	}
}

func gatherGo(table []float64, rows []int32, dst []float64, stride int) {
	for t, row := range rows {
		own := dst[t*stride:][:stride]
		for i, x := range table[int(row+1)*stride:][:stride] {
			own[i] += x
		}
	}
}

func scatterGo(table []float64, rows []int32, src []float64, stride int) {
	for t, row := range rows {
		dst := table[int(row+1)*stride:][:stride]
		for i, x := range src[t*stride:][:stride] {
			dst[i] += x
		}
	}
}

func quadraticGo(dst, values, terms []float64, stride int) {
	m, h, g, c := terms[:stride], terms[stride:], terms[2*stride:], terms[3*stride:]
	for t, value := range values {
		if math.IsNaN(value) {
			continue
		}
		for i := range m {
			d := value - m[i]
			dst[t*stride+i] += max(d*(g[i]+h[i]*d), LeastTerm) + c[i]
		}
	}
}

func normalizeGo(logs, offsets []float64, stride int) {
	for t := range offsets {
		row, top := logs[t*stride:][:stride], leastOffset
		for _, x := range row {
			top = max(top, x)
		}
		for i := range row {
			row[i] -= top
		}
		offsets[t] += top
	}
}

func expGo(dst, src []float64, floor, zeroBelow float64) {
	for i, x := range src {
		if x < zeroBelow {
			dst[i] = 0
		} else {
			dst[i] = math.Exp(max(x, floor))
		}
	}
}

func momentsGo(dst, weights, values, centers []float64, stride int) {
	clear(dst)
	for t, value := range values {
		if math.IsNaN(value) {
			continue
		}
		for i, weight := range weights[t*stride:][:stride] {
			d := value - centers[i]
			dst[i] += weight
			dst[stride+i] += weight * d
			dst[2*stride+i] += weight * d * d
		}
	}
}
