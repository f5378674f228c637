package stats

import (
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
	"gonum.org/v1/gonum/floats"
)

// KMeans returns k centers. It seeds them far apart, as k-means++ does, or less so, which outliers
// sway less. It then takes a random few of Lloyd's steps, so that repeated calls differ.
func KMeans(m *work.Meter, points [][]float64, k int, rng *Random) [][]float64 {
	roots := [...]int{0, 0, 1, 3}[rng.IntN(4)]
	centers := make([][]float64, k)
	chances := vec.Filled(len(points), math.MaxFloat64/float64(2*len(points)))
	for i := range centers {
		centers[i] = slices.Clone(points[max(0, rng.Choose(Cumulative(chances)))])
		for p, point := range points {
			chance := squaredDistance(point, centers[i])
			for range roots {
				chance = math.Sqrt(chance)
			}
			chances[p] = min(chances[p], chance)
		}
		m.Add(len(points) * (200 + 4*len(points[0])))
	}
	for range [...]int{8, 0, 2}[rng.IntN(3)] {
		lloydStep(m, points, centers)
	}
	return centers
}

// lloydStep moves each center to the mean of the points nearest to it.
func lloydStep(m *work.Meter, points, centers [][]float64) {
	sums, sizes := vec.Matrix(len(centers), len(points[0])), make([]float64, len(centers))
	for _, point := range points {
		i := Nearest(centers, point)
		floats.Add(sums[i], point)
		sizes[i]++
		m.Add(4 * len(centers) * len(point))
	}
	for i, size := range sizes {
		if size > 0 {
			centers[i] = vec.Divided(sums[i], size)
		}
	}
}

// Nearest returns the index of the center nearest to a point.
func Nearest(centers [][]float64, point []float64) (best int) {
	least := math.Inf(1)
	for i, center := range centers {
		if distance := squaredDistance(center, point); distance < least {
			best, least = i, distance
		}
	}
	return best
}

func squaredDistance(a, b []float64) (total float64) {
	for i, x := range a {
		total += (x - b[i]) * (x - b[i])
	}
	return total
}
