package stats

import (
	"math"

	"gonum.org/v1/gonum/mathext"
)

// gonum's incomplete gamma and beta functions cut their series short at large shapes, and their factors cancel there.
const (
	// From this shape on, the first term of the uniform expansion keeps about nine digits.
	largeShape = 1e5
	// Up to this sum of two shapes, gonum's beta keeps eleven.
	plainBetaShapes = 1e4
)

// GammaBelow returns P(X < x) for a gamma distribution of scale 1.
func GammaBelow(shape, x float64) float64 {
	switch {
	case x > math.MaxFloat64:
		return 1
	case shape >= largeShape:
		return uniformBelow(largeGamma(shape, x))
	}
	return mathext.GammaIncReg(shape, x)
}

// GammaAbove returns P(X > x) for a gamma distribution of scale 1.
func GammaAbove(shape, x float64) float64 {
	switch {
	case !(x <= math.MaxFloat64):
		return 0
	case shape >= largeShape:
		deviance, z, skewness := largeGamma(shape, x)
		return uniformBelow(deviance, -z, -skewness)
	}
	return mathext.GammaIncRegComp(shape, x)
}

func largeGamma(shape, x float64) (deviance, z, skewness float64) {
	return halfDeviance(shape, x, x-shape), (x - shape) / math.Sqrt(shape), 2 / math.Sqrt(shape)
}

// BetaBelow returns P(X < x) for a beta distribution. rest is 1 − x, with all its digits.
func BetaBelow(a, b, x, rest float64) float64 {
	n := a + b
	if n <= plainBetaShapes || x == 0 || rest == 0 {
		return mathext.RegIncBeta(a, b, x)
	}
	excess := b*x - a*rest
	deviance := halfDeviance(a, n*x, excess) + halfDeviance(b, n*rest, -excess)
	spread := math.Sqrt(a * (b / n))
	if min(a, b) >= largeShape {
		return uniformBelow(deviance, excess/spread, 2*(b-a)/n/spread)
	}
	// This is xᵃ (1 − x)ᵇ / B(a, b), with the large terms of Stirling's series cancelled by hand.
	factor := spread / math.Sqrt(2*math.Pi) * math.Exp(stirlingRest(n)-stirlingRest(a)-stirlingRest(b)-deviance)
	if excess < rest-x { // where the fraction converges quickly
		return factor / betaFraction(a, b, x, rest)
	}
	return max(0, 1-factor/betaFraction(b, a, rest, x))
}

// uniformBelow is Temme's uniform expansion to its first term, given half the deviance of a value and its z-score.
func uniformBelow(halfDeviance, z, skewness float64) float64 {
	const nearMean = 1e-4 // where the correction is as good as its limit, and its terms would cancel
	w, correction := math.Copysign(math.Sqrt(2*halfDeviance), z), skewness/6
	if math.Abs(z) > nearMean {
		correction = 1/w - 1/z
	}
	return max(0, NormalAbove(-w)+correction*math.Exp(-halfDeviance)/math.Sqrt(2*math.Pi))
}

// halfDeviance returns x − a − a log(x / a), given also x − a with all its digits.
func halfDeviance(a, x, excess float64) float64 {
	const near, lastPower = 0.1, 19 // within which the series has converged by then
	v := excess / (x + a)
	if math.Abs(v) > near {
		return excess - a*math.Log(x/a)
	}
	sum := 0.0 // log(x / a) is 2 artanh v
	for power := float64(lastPower); power > 1; power -= 2 {
		sum = (sum + 1/power) * v * v
	}
	return v * (excess - 2*a*sum)
}

// stirlingRest returns what Stirling's formula lacks of log Γ(x).
func stirlingRest(x float64) float64 {
	const leastForSeries = 100
	if x >= leastForSeries {
		return (1.0/12 - (1.0/360-1/(1260*x*x))/(x*x)) / x
	}
	logGamma, _ := math.Lgamma(x)
	return logGamma - (x-0.5)*math.Log(x) + x - math.Log(2*math.Pi)/2
}

// betaFraction is the continued fraction of DiDonato and Morris (1992), by Lentz's method.
func betaFraction(a, b, x, rest float64) float64 {
	const mostTerms, tolerance = 5000, 1e-15 // some hundreds are needed at the mean of the largest shapes
	lead := a*rest - b*x + 1
	value := a * lead / (a + 1)
	c, d := value, 0.0
	for m := 1.0; m < mostTerms; m++ {
		part := m * (b - m) * x / (a + 2*m - 1)
		numerator := part * (a + m - 1) / (a + 2*m - 1) * (a + b + m - 1) * x
		denominator := m + part + (a+m)/(a+2*m+1)*(lead+m*(1+rest))
		c, d = denominator+numerator/c, 1/(denominator+numerator*d)
		if value *= c * d; math.Abs(c*d-1) < tolerance {
			break
		}
	}
	return value
}
