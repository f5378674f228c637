package hmm

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
)

// A wrong family shows in the shape of the residuals or, where the fit chose the number of states, as states that
// together only make up the shape of one. Either is a reason for brief trial fits, which alone decide.
const (
	// Chance exceeds these chi-squares, with three degrees of freedom, about once in 500 and in 20 times.
	suspectShape, doubtfulShape = 15, 8
	mostSuspects                = 2 // channels
	// Another family must lower the BIC by twice what is usually called decisive, since the trials are brief.
	clearLead = 20
	// A trial has so many updates for each component, and ends sooner if one gains less than this.
	trialUpdates, trialTolerance = 9, 0.1
	// Two states belong together if they go on alike so often, and so much of the rarer might as well be the other.
	leastCommonMoves, leastConfusion = 0.5, 0.1
)

// wrongFamilies warns of those among some channels that another family fits clearly better.
func (r *review) wrongFamilies(data []Sequence, channels []int, o *Options) (warnings []Warning) {
	alone := vec.Identity(r.model.States())
	groups := alone
	if o.Init == nil && o.UpToStates > o.States { // the fit chose their number
		groups = r.groups()
	}
	merged := !slices.Equal(groups, alone)
	misfits := vec.Generate(len(r.shapes), r.misfit)
	slices.SortStableFunc(channels, func(a, b int) int { return cmp.Compare(misfits[b], misfits[a]) })
	for _, channel := range channels[:min(len(channels), mostSuspects)] {
		own := r.shapes[channel]
		if own.Components > 1 {
			continue
		}
		if !merged && misfits[channel] < suspectShape {
			r.doubtful = r.doubtful || misfits[channel] > doubtfulShape+2*math.Log(float64(len(channels)))
			continue
		}
		others := alternatives(&r.space.begin().Meter, data, channel, own)
		toBeat := r.score(channel, own, alone)
		if merged {
			toBeat = min(toBeat, r.score(channel, own, groups))
		}
		other, score := r.bestOf(channel, others, groups)
		if merged && score > toBeat-clearLead && isPlainGaussian(own) && r.thorough {
			other = own
			other.Components = largestGroup(groups)
			score = r.score(channel, other, groups)
		}
		if score > toBeat-clearLead || math.IsInf(toBeat, 1) {
			r.doubtful = r.doubtful || merged || score < toBeat+clearLead
			continue
		}
		evidence := "the residuals do not have the shape of the %s family"
		if merged {
			evidence = "some states only make up for the shape of the %s family"
		}
		warnings = append(warnings, Warning{Code: WarnWrongFamily, State: -1, Channel: channel, Problem: fmt.Sprintf(
			evidence+"; try %s, which lowered the BIC by %.0f in a trial on %d steps", own.Family,
			optionFor(own, other)+o.obstacles(own, other), toBeat-score, totalSteps(r.Excerpt))})
	}
	return warnings
}

// optionFor spells what turns one shape into another.
func optionFor(own, other Shape) string {
	switch {
	case other.Components > 1:
		return fmt.Sprintf(`"components": %d`, other.Components)
	case other.Family == own.Family:
		return `"zero": true`
	case other.Zero && !own.Zero && other.Family.Describe().Whole:
		return fmt.Sprintf(`"family": "%s" with "zero": true`, other.Family)
	}
	return fmt.Sprintf(`"family": "%s"`, other.Family)
}

// misfit tests the variance, the skewness and the kurtosis of a channel's residuals. Those of counts, or of a mass at
// zero, are not normal even under a true model, but they never vary more.
func (r *review) misfit(channel int) float64 {
	var n, variance, skewness, kurtosis float64
	for _, seq := range r.forecast {
		for _, z := range seq[channel].Values {
			if !math.IsNaN(z) {
				n, variance, skewness, kurtosis = n+1, variance+z*z-1, skewness+z*(z*z-3), kurtosis+z*z*(z*z-6)+3
			}
		}
	}
	switch shape := r.shapes[channel]; {
	case n < leastResiduals:
		return 0
	case shape.Zero || shape.Family.Describe().Whole:
		return max(0, variance) * variance / (2 * n)
	}
	return (variance*variance/2 + skewness*skewness/6 + kurtosis*kurtosis/24) / n
}

// groups returns for each state the first of those that it belongs with.
func (r *review) groups() []int {
	m := r.model.compiled
	groups := vec.Identity(m.States)
	for i := 0; i < len(r.together) && !m.Given.Transitions.Traits().Jumps; i++ {
		for j := range i {
			common := vec.Sum(vec.Generate(m.States, func(k int) float64 { return min(m.Step.Prob[i][k], m.Step.Prob[j][k]) }))
			rarer := max(min(vec.Sum(r.together[i]), vec.Sum(r.together[j])), stats.LeastCount)
			if common < leastCommonMoves || r.together[i][j] < leastConfusion*rarer {
				continue
			}
			kept, gone := min(groups[i], groups[j]), max(groups[i], groups[j])
			for k := range groups {
				if groups[k] == gone {
					groups[k] = kept
				}
			}
		}
	}
	return groups
}

func largestGroup(groups []int) int {
	sizes := make([]int, len(groups))
	for _, group := range groups {
		sizes[group]++
	}
	return slices.Max(sizes)
}

// bestOf returns the shape with the lowest [review.score], or an infinite score if there is none.
func (r *review) bestOf(channel int, shapes []Shape, groups []int) (best Shape, lowest float64) {
	lowest = math.Inf(1)
	for _, shape := range shapes {
		if score := r.score(channel, shape, groups); score < lowest {
			best, lowest = shape, score
		}
	}
	return best, lowest
}

// score returns the BIC of a brief fit to one channel of the excerpt, which begins with a state for each group of the
// model's states. It is infinite if that fit fails.
func (r *review) score(channel int, shape Shape, groups []int) float64 {
	var trial trainingSet
	first, inputs := len(r.shapes), r.model.given.Inputs
	numbers := map[int]int32{} // of the groups that the excerpt has
	for i, seq := range r.Excerpt {
		trial.sequences = append(trial.sequences, slices.Concat(seq[channel:channel+1], seq[first:first+inputs]))
		trial.labels = append(trial.labels, vec.Map(r.states[i], func(state int32) int32 {
			if _, seen := numbers[groups[state]]; !seen {
				numbers[groups[state]] = int32(len(numbers))
			}
			return numbers[groups[state]]
		}))
	}
	if len(numbers) == 0 {
		return math.Inf(1)
	}
	o := Options{States: len(numbers), Shapes: []Shape{shape}, Inputs: inputs, Components: shape.Components,
		KeepOutliers: true, Smoothing: defaultSmoothing, MaxIter: 1, Restarts: 1, Threads: 1, Interrupt: r.space.Interrupt}
	f, err := trial.fit(&o)
	if err == nil {
		trial.labels, o.Init, o.MaxIter, o.Tol = nil, f.model, trialUpdates*max(1, shape.Components), trialTolerance
		f, err = trial.fit(&o)
	}
	excess := 0.0
	if err == nil {
		excess, err = r.space.excessOverGrid(f, trial.sequences)
	}
	if err != nil {
		return math.Inf(1)
	}
	return f.BIC() + 2*excess
}
