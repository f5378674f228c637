package hmm

import (
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
)

// The option Covariance makes one emission of Gaussian channels that are side by side.

func isPlainGaussian(s Shape) bool {
	return s.Family == GaussianFamily && s.Lags+len(s.On) == 0 && !s.Zero
}

func joinNeighbours[T any](items []T, join func(a, b T) (T, bool)) []T {
	joined := slices.Clone(items[:1])
	for _, item := range items[1:] {
		if both, ok := join(joined[len(joined)-1], item); ok {
			joined[len(joined)-1] = both
		} else {
			joined = append(joined, item)
		}
	}
	return joined
}

// joinGaussians returns the same distribution as one emission, unless there are mixtures or covariances.
func joinGaussians(first, second Emission) (Emission, bool) {
	if !isPlainGaussian(first.Shape()) {
		return joinRegressions(first, second)
	}
	a, isA := first.(Gaussian)
	b, isB := second.(Gaussian)
	if !isA || !isB || max(a.Shape().Components, b.Shape().Components) > 1 || a.Shape().Full || b.Shape().Full {
		return nil, false
	}
	return Normals(vec.Generate(len(a.States), func(i int) Normal {
		x, y := a.States[i].Components[0], b.States[i].Components[0]
		return Normal{Mean: slices.Concat(x.Mean, y.Mean),
			Variance: slices.Concat(x.Variance, slices.Concat(x.Covariance...), y.Variance, slices.Concat(y.Covariance...))}
	})...), true
}

// joinRegressions returns the same distribution as one emission, if both have the same inputs and number of lags.
// The channels of each get slopes of 0 on those of the other.
func joinRegressions(first, second Emission) (Emission, bool) {
	a, isA := asVector(first)
	b, isB := asVector(second)
	if !isA || !isB || !sameCovariates(first.Shape(), second.Shape()) || b.Shape().Channels > 1 {
		return nil, false
	}
	d, inputs := a.Shape().Channels, len(a.On)
	joined := VectorRegression{On: a.On, Lags: a.Lags}
	for i, own := range a.internal().(emit.VectorRegression).Base.States {
		x, y := own.Components[0], b.Base.States[i].Components[0]
		normal := Normal{Mean: slices.Concat(x.Mean, y.Mean), Covariance: vec.Matrix(d+1, d+1)}
		slopes := vec.Matrix(d+1, inputs+a.Lags*(d+1))
		for c, row := range a.Slopes[i] {
			copy(normal.Covariance[c], x.Covariance[c])
			copy(slopes[c], row[:inputs])
			for lag := range a.Lags {
				copy(slopes[c][inputs+lag*(d+1):], row[inputs+lag*d:][:d])
			}
		}
		normal.Covariance[d][d] = y.Variance[0]
		copy(slopes[d], b.Slopes[i][0][:inputs])
		for lag, slope := range b.Slopes[i][0][inputs:] {
			slopes[d][inputs+lag*(d+1)+d] = slope
		}
		joined.Base.States = append(joined.Base.States, Mixture{Components: []Normal{normal}})
		joined.Slopes = append(joined.Slopes, slopes)
	}
	return joined, true
}

func sameCovariates(a, b Shape) bool { return a.Lags == b.Lags && slices.Equal(a.On, b.On) }
