package search

import (
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
	"gonum.org/v1/gonum/floats"
)

// A split is evident if its threshold gains so much log-likelihood, or if what it follows lasts by so many standard
// errors. Chance seldom gives either.
const evidentGain, evidentPersistence = 10, 4

// A proposal labels the steps 0 or 1, with a weight for [Searcher.startFrom].
type proposal struct {
	labels        []int32
	uniformWeight float64
}

// Where the halves overlap, each step gives so much to both. A half that began with none of some kind of value, such as
// the counts above 0, could otherwise never gain it.
const overlap = 0.1

// proposals returns some ways to part the steps. With evident, it returns only the evident ones.
func (x *features) proposals(meter *work.Meter, evident bool, rng *stats.Random) (proposals []proposal) {
	add := func(b blocks, values []float64, threshold, uniformWeight float64) {
		labels := b.labels(func(i int) int32 {
			if math.IsNaN(values[i]) {
				return emit.Missing
			} else if values[i] > threshold {
				return 1
			}
			return 0
		})
		same := func(p proposal) bool { return p.uniformWeight == uniformWeight && muchTheSame(p.labels, labels) }
		if slices.Contains(labels, 0) && slices.Contains(labels, 1) && !slices.ContainsFunc(proposals, same) {
			proposals = append(proposals, proposal{labels, uniformWeight})
		}
	}
	// Two levels that lie apart in one channel, however rare one is.
	for _, numbers := range [][]number{x.numbers, x.unlagged} {
		if values, threshold, gain := clearestChannel(meter, numbers); values != nil && (!evident || gain > evidentGain) {
			add(blocks{size: 1, steps: x.steps}, values, threshold, vanishingWeight)
		}
	}
	size := 1
	if evident { // shorter blocks would have shown in the sample
		size += x.steps / leastSample
	}
	const farthest = 3 // or a heavy tail would drown what lasts
	b := x.inBlocks(meter, size, farthest)
	if len(b.columns) == 0 {
		return proposals
	}
	// Two levels that overlap, along the axis in which the steps vary most.
	if !evident {
		add(b, project(meter, b.columns[:b.levels], slices.Clone, rng), 0, overlap)
	}
	// Whatever lasts: in stretches that stand apart, however rare, or else in about half of the steps.
	b, values, persistence := b.mostLasting(meter, rng)
	if values == nil || evident && persistence <= evidentPersistence {
		return proposals
	}
	if threshold, gain := bestThreshold(values, narrowestLevel); gain > 0 {
		add(b, values, threshold, vanishingWeight)
	} else {
		add(b, values, 0, vanishingWeight)
	}
	// Noise cuts those stretches short, and EM is slow to join them. One of a few long stays is a better beginning.
	if persistence > 0 {
		add(b, widestSwing(values), 0, vanishingWeight)
	}
	return proposals
}

// widestSwing returns 1 between the lowest and the highest point of the cumulative sum of values about 0.
func widestSwing(values []float64) []float64 {
	sums, within := floats.CumSum(make([]float64, len(values)), values), make([]float64, len(values))
	low, high := floats.MinIdx(sums), floats.MaxIdx(sums)
	vec.Fill(within[min(low, high)+1:max(low, high)+1], 1)
	return within
}

// muchTheSame reports whether two proposals part the steps alike, but for a share of the smaller side.
func muchTheSame(a, b []int32) bool {
	const share = 0.25
	var pairs [2][2]float64
	for t, label := range a {
		if label != emit.Missing && b[t] != emit.Missing {
			pairs[label][b[t]]++
		}
	}
	agree, differ := pairs[0][0]+pairs[1][1], pairs[0][1]+pairs[1][0]
	return min(agree, differ) <= share*min(pairs[0][0]+pairs[0][1], pairs[1][0]+pairs[1][1])
}

func clearestChannel(meter *work.Meter, numbers []number) (values []float64, threshold, gain float64) {
	gain = vec.NegInf
	for _, n := range numbers {
		if at, own := bestThreshold(n.values, narrowestLevel); own > gain {
			values, threshold, gain = n.values, at, own
		}
		meter.AddNumbers(4 * len(n.values))
	}
	return values, threshold, gain
}

// narrowestLevel is a least variance under which a repeated value does not win every threshold.
const narrowestLevel = 0.04

// bestThreshold parts values about 0 into two normals, and returns how much likelier those make them than one does.
// Neither side gains by having less than a least share of the whole variance.
func bestThreshold(values []float64, leastVariance float64) (threshold, gain float64) {
	const bins = 64
	var low, high float64
	for _, x := range values {
		if x < low {
			low = x
		} else if x > high {
			high = x
		}
	}
	type sums [3]float64 // of 1, x and x²
	var below [bins + 1]sums
	for _, x := range values {
		if bin := (x - low) / (high - low) * bins; bin >= 0 {
			s := &below[min(int(bin), bins-1)+1]
			s[0], s[1], s[2] = s[0]+1, s[1]+x, s[2]+x*x
		}
	}
	for i := range bins {
		floats.Add(below[i+1][:], below[i][:])
	}
	all := below[bins]
	side := func(s sums) float64 {
		variance := (s[2] - s[1]*s[1]/s[0]) / s[0] / (all[2] / all[0])
		return s[0] * (math.Log(s[0]/all[0]) - math.Log(max(variance, leastVariance))/2)
	}
	gain = vec.NegInf
	for i := 1; i < bins && all[0] > 0; i++ {
		s := below[i]
		if s[0] == below[i-1][0] {
			continue
		}
		if own := side(s) + side(sums{all[0] - s[0], all[1] - s[1], all[2] - s[2]}); own > gain {
			threshold, gain = low+(high-low)*float64(i)/bins, own
		}
	}
	return threshold, gain
}

// mostLasting finds the length of blocks, and the mix of features, in which neighbours are most surely correlated.
// persistence is that correlation in standard errors, less what the choice among mixes would give by chance.
func (b blocks) mostLasting(meter *work.Meter, rng *stats.Random) (best blocks, values []float64, persistence float64) {
	const leastBlocks = 8
	for persistence = vec.NegInf; len(b.columns[0]) >= leastBlocks; b = b.doubled() {
		own := project(meter, b.columns, neighbours, rng)
		around := neighbours(own)
		correlation := floats.Dot(own, around) / floats.Dot(own, own)
		if z := math.Abs(correlation)*math.Sqrt(float64(len(own))) - math.Sqrt(2*float64(len(b.columns))); z > persistence {
			// States may also take turns, as vowels and consonants do, and neighbours then count against a block.
			floats.AddScaled(own, math.Copysign(1, correlation), around)
			best, values, persistence = b, own, z
		}
	}
	return best, values, persistence
}

// neighbours returns the mean of the two beside each value.
func neighbours(values []float64) []float64 {
	around := make([]float64, len(values))
	floats.AddScaled(around[1:], 0.5, values[:len(values)-1])
	floats.AddScaled(around[:len(values)-1], 0.5, values[1:])
	return around
}

// project returns the mix of columns that covaries most with a linear function of itself, by the power method.
func project(meter *work.Meter, columns [][]float64, of func([]float64) []float64, rng *stats.Random) []float64 {
	const rounds = 8
	weights, mix := vec.Generate(len(columns), func(int) float64 { return rng.Normal() }), make([]float64, len(columns[0]))
	for round := 1; ; round++ {
		clear(mix)
		for j, column := range columns {
			floats.AddScaled(mix, weights[j], column)
		}
		if round == rounds || len(columns) == 1 {
			return mix
		}
		image := of(mix)
		weights = vec.Map(columns, func(column []float64) float64 { return floats.Dot(column, image) })
		vec.Divide(weights, floats.Norm(weights, 2))
		meter.AddNumbers(len(mix) * len(columns))
	}
}
