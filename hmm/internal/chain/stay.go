package chain

import (
	"math"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// A Duration is the length of a stay: 1 step plus a negative binomial number with a mean of Mean − 1.
// A Size of 1 gives the geometric stays of a plain model.
type Duration struct{ Mean, Size float64 }

// Limits on a duration, and on how far the age in a state is followed.
const (
	MostMeanStay  = 1e9
	LeastStaySize = 1e-3
	// MostAges bounds the stays that a duration makes likely, and MostRareAges those that only the data do.
	MostAges     = 1 << 16
	MostRareAges = 1 << 12

	rareStay = 1e-9
)

// ratio returns P(k + 1) / P(k) for the negative binomial number.
func (d Duration) ratio(k float64) float64 {
	return (k + d.Size) / (d.Mean - 1 + d.Size) * (d.Mean - 1) / (k + 1)
}

func (d Duration) logProb(k float64) float64 {
	extra := d.Mean - 1
	return stats.LogRisingRatio(d.Size, k) + k*math.Log(extra) - stats.LogFactorial(k) -
		(d.Size+k)*math.Log1p(extra/d.Size)
}

// Hazards sets ending and lasting to the chances that a stay ends, and that it does not, at each age from one on,
// where that of its first step is 0.
// They follow from R(k) = P(k or more) / P(k) = 1 + ratio(k) R(k + 1), which is stable from the end backward.
func (d Duration) Hazards(m *work.Meter, from int, ending, lasting []float64) {
	if d.Mean == 1 {
		for k := range ending {
			ending[k], lasting[k] = 1, 0
		}
		return
	}
	r := d.survivalRatio(m, from+len(ending))
	for k := len(ending) - 1; k >= 0; k-- {
		odds := d.ratio(float64(from+k)) * r
		r = 1 + odds
		ending[k], lasting[k] = max(1/r, LeastProb), max(odds/r, LeastProb)
		if r > math.MaxFloat64 {
			lasting[k] = 1
		}
	}
	m.AddNumbers(4 * len(ending))
}

// ToOngoing turns the results of Hazards into those of a stay that is met at a random step, by the steps since then.
// It has k more steps with probability P(k or more) / Mean. So the odds that it goes on are the mean number of steps
// that an ordinary stay of that age has left, which is lasting(k) × (1 + left(k + 1)), and has a closed form.
func (d Duration) ToOngoing(from int, ending, lasting []float64) {
	if d.Mean == 1 || len(ending) == 0 {
		return
	}
	last, extra := len(ending)-1, d.Mean-1
	age := float64(from + last)
	left := max(lasting[last], extra-age+age*(1+extra/d.Size)*ending[last])
	for k := last; k >= 0; k-- {
		if k < last {
			left = lasting[k] * (1 + left)
		}
		ending[k], lasting[k] = 1/(1+left), left/(1+left)
	}
}

// mode returns the likeliest age at which to end, and its probability.
func (d Duration) mode() (age, prob float64) {
	age = max(0, math.Floor((d.Mean-1)*(1-1/d.Size)))
	return age, math.Exp(d.logProb(age))
}

// survivalRatio sums whichever side of k loses no digits and ends soon.
func (d Duration) survivalRatio(m *work.Meter, k int) float64 {
	if survival, _ := d.survival(m, k, 0); survival > 1e-3 {
		return survival * math.Exp(-d.logProb(float64(k)))
	}
	total := 1.0
	for term := 1.0; term > 1e-18*total; k++ {
		term *= d.ratio(float64(k))
		total += term
		m.AddNumbers(2)
	}
	return total
}

// survival returns P(k or more), or stops at an earlier k where that is below least.
func (d Duration) survival(m *work.Meter, most int, least float64) (survival float64, k int) {
	prob := 0.0
	for survival = 1; k < most && survival >= least; k++ {
		if prob < 1e-200 { // which the recurrence could not raise again
			prob = math.Exp(d.logProb(float64(k)))
		}
		survival -= prob
		prob *= d.ratio(float64(k))
		m.AddNumbers(4)
	}
	return survival, k
}

// likelyAges returns the age that a stay rarely reaches, or one more than [MostAges].
func (d Duration) likelyAges(m *work.Meter) int {
	if d.Mean == 1 {
		return 1
	}
	_, k := d.survival(m, MostAges, rareStay)
	return k + 1
}

// Sample draws the length of a stay.
func (d Duration) Sample(rng *stats.Random) float64 {
	return 1 + rng.Poisson((d.Mean-1)*(rng.Gamma(min(d.Size, 1e15))/min(d.Size, 1e15)))
}

// SampleOngoing draws the steps that are left of a stay which is met at a random one. Stays are met in proportion to
// their length, and a negative binomial number weighted by itself is 1 plus another, of a size that is greater by 1.
func (d Duration) SampleOngoing(rng *stats.Random) float64 {
	length := d.Sample(rng)
	if rng.Open()*d.Mean > 1 {
		length = 1 + Duration{1 + (d.Mean-1)*(1+1/d.Size), d.Size + 1}.Sample(rng)
	}
	return math.Ceil(rng.Open() * length)
}
