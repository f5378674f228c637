package initial

import (
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/chain"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/fault"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/param"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/solve"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/tally"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// Clustered is a [Logit] in which the states of a cluster have the same coefficients. So the inputs choose the
// cluster, and not the state within it. A cluster's numbers are counted and keyed by its leader, which is the first
// of its states that a sequence can begin in.
type Clustered struct {
	Logit
	Of []int // the cluster of each state; the states in none form one more
}

// InClusters returns a start whose inputs, if it has any, choose among some clusters or, for nil, among the states.
func InClusters(p Part, of []int) Part {
	if clustered, ok := p.(Clustered); ok {
		p = clustered.Logit
	}
	if logit, ok := p.(Logit); ok && of != nil {
		return Clustered{logit, of}
	}
	return p
}

// leastShare keeps a state's share of its cluster's starts from becoming a structural zero, or seeming steep.
const leastShare = 1e-20

// leaders returns that of each state's cluster.
func (p Clustered) leaders() []int {
	byCluster := map[int]int{}
	for state, cluster := range p.Of {
		if leader, found := byCluster[cluster]; !found || p.Prob[leader] == 0 && p.Prob[state] > 0 {
			byCluster[cluster] = state
		}
	}
	return vec.Map(p.Of, func(cluster int) int { return byCluster[cluster] })
}

// pooled gives each leader the sum of its cluster's values, and the other states 0.
func pooled(values []float64, leaders []int) []float64 {
	sums := make([]float64, len(values))
	for state, x := range values {
		sums[leaders[state]] += x
	}
	return sums
}

// choice returns the logit in which only the leaders are possible.
func (p Clustered) choice(probs []float64) (solve.Logit, solve.Keys) {
	return p.logit(pooled(probs, p.leaders()))
}

// Lines implements [param.Regression].
func (p Clustered) Lines() []param.Line {
	line, choice, leaders := p.Logit.Lines()[0], solve.Logit.Line(p.choice(p.Prob)), p.leaders()
	line.Levels, line.EachOddsSlope = choice.Levels, choice.EachOddsSlope
	for i := range line.Slopes {
		slot, leader := &line.Slopes[i], leaders[line.Slopes[i].State]
		slot.Fixed, slot.Group = choice.Slopes[leader*len(p.Inputs)].Fixed, slot.Key
		slot.Group.State = leader
	}
	return []param.Line{line}
}

// EachSlot implements [Part].
func (p Clustered) EachSlot(visit func(param.Slot)) {
	line := p.Lines()[0]
	for _, slot := range slices.Concat(line.Anchors, line.Slopes) {
		visit(slot)
	}
}

// Check implements [Part].
func (p Clustered) Check(inputs int) ([]float64, error) {
	probs, err := p.Logit.Check(inputs)
	if err != nil {
		return nil, err
	}
	if len(p.Of) != len(p.Prob) {
		return nil, fault.WrongLength("clusters", -1, len(p.Of), len(p.Prob))
	}
	for state, leader := range p.leaders() {
		if !slices.Equal(p.Coef[state], p.Coef[leader]) {
			return nil, fault.BadParam(param.StartCoef, state,
				"differs from that of another state in its cluster; the inputs choose the cluster, so give its states the same")
		}
	}
	return probs, nil
}

// Reordered implements [Part].
func (p Clustered) Reordered(order []int) Part {
	return InClusters(p.Logit.Reordered(order), vec.Pick(p.Of, order))
}

// Rebased implements [Part].
func (p Clustered) Rebased() Part { return Clustered{p.rebased(vec.Pick(p.Prob, p.leaders())), p.Of} }

// Like implements [Part].
func (p Clustered) Like(probs []float64) Part { return InClusters(p.Logit.Like(probs), p.Of) }

// Update implements [Part]: a Newton step for the choice of cluster, and within each the shares of its counts.
func (p Clustered) Update(m *work.Meter, probs []float64, counts *tally.Counts, o *param.Options) Part {
	if o.Freezes(param.FreezeStart) {
		return p
	}
	choice, keys := p.choice(probs)
	leaders := p.leaders()
	keys.Coef = func(leader, input int) param.Key { // one that is held holds its whole cluster
		for state := range leaders {
			if key := coefKey(state, input); leaders[state] == leader && o.Held[key] {
				return key
			}
		}
		return coefKey(leader, input)
	}
	next, counted := choice.Update(m, counts.StartLogits, keys, o), pooled(counts.Start, leaders)
	shares := vec.Generate(len(probs), func(state int) float64 {
		total := counted[leaders[state]]
		if probs[state] == 0 || total < stats.LeastCount || o.Held[probKey(state)] {
			return probs[state]
		}
		return max(counts.Start[state]/total, leastShare)
	})
	totals := pooled(shares, leaders)
	for state, leader := range leaders {
		if shares[state] > 0 {
			shares[state] = shares[state] / totals[leader] * next.Prob[leader]
		}
	}
	return Clustered{Logit{shares, p.Inputs, vec.Map(vec.Pick(next.Coef, leaders), slices.Clone)}, p.Of}
}

// Score implements [Part]. The slots of a cluster's coefficients are tied, so its leader has their whole derivative.
func (p Clustered) Score(probs []float64, counts *tally.Counts, add param.Score) {
	choice, keys := p.choice(probs)
	leaders, ofCluster := p.leaders(), make([]float64, len(probs))
	choice.Score(counts.StartLogits, keys, func(key param.Key, derivative float64) {
		if key.Name == param.Start {
			ofCluster[key.State] += derivative
		} else {
			add(key, derivative)
		}
	})
	counted := pooled(counts.Start, leaders)
	for state, leader := range leaders {
		if probs[state] > 0 {
			add(probKey(state), ofCluster[leader]+counts.Start[state]/probs[state]-counted[leader]/choice.Prob[leader])
		}
	}
}

// Entry implements [Part].
func (p Clustered) Entry(probs []float64, inputs param.Inputs) chain.Entry {
	choice, _ := p.choice(probs)
	return clusteredEntry{p.Logit.Entry(probs, inputs),
		&entry{choice, p.Inputs, vec.Map(p.Inputs, inputs.CenterOf)}, p.leaders()}
}

// A clusteredEntry runs on the states, and counts the choice of cluster.
type clusteredEntry struct {
	chain.Entry
	choice  *entry
	leaders []int
}

func (e clusteredEntry) Count(counts *tally.Counts, inputs emit.Sequence, gamma []float64) {
	e.choice.Count(counts, inputs, pooled(gamma, e.leaders))
}
