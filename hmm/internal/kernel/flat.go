package kernel

// Flat are the kernels that take plain runs of floats. They work in whole vectors, so each slice must have the
// capacity to finish its last [MostLanes], and what lies there takes part.
type Flat struct {
	dot    func(a, b []float64) float64
	credit func(first, second, a, b []float64, weight float64) float64
}

var portableFlat = Flat{dotGo, creditGo}

// Flat returns them.
func (k Set) Flat() *Flat { return flatFor(k.Level) }

func wholeVectors(n int) int { return (n + MostLanes - 1) &^ (MostLanes - 1) }

// fewTerms are added sooner than a kernel is called.
const fewTerms = 3

// Dot returns the sum of the products of a and b.
func (k *Flat) Dot(a, b []float64) float64 {
	if len(a) <= fewTerms {
		total := 0.0
		for i, x := range a {
			total += x * b[i]
		}
		return total
	}
	n := wholeVectors(len(a))
	return k.dot(a[:n], b[:n])
}

// Credit adds a × b × weight to both first, which is not empty, and second. It returns the sum of first.
func (k *Flat) Credit(first, second, a, b []float64, weight float64) float64 {
	n := wholeVectors(len(first))
	return k.credit(first[:n], second[:n], a[:n], b[:n], weight)
}

func dotGo(a, b []float64) float64 {
	var s0, s1, s2, s3 float64
	left, right := quads(a), quads(b)[:len(a)/quad]
	for i := range left {
		x, y := &left[i], &right[i]
		s0, s1, s2, s3 = s0+x[0]*y[0], s1+x[1]*y[1], s2+x[2]*y[2], s3+x[3]*y[3]
	}
	return s0 + s1 + (s2 + s3)
}

func creditGo(first, second, a, b []float64, weight float64) (total float64) {
	second, a, b = second[:len(first)], a[:len(first)], b[:len(first)]
	for i := range first {
		term := a[i] * b[i] * weight
		first[i] += term
		second[i] += term
		total += first[i]
	}
	return total
}
