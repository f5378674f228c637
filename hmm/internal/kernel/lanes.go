package kernel

import (
	"math"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// MostLanes is the number of floats in the widest vector, and the most states that [Lanes] take.
const MostLanes = 8

// Lanes returns the floats in a vector, or 0 for a level without [Lanes].
func (l Level) Lanes() int { return [...]int{Portable: 0, AVX2: 4, AVX512: 8, NEON: 0}[l] }

// Lanes are the kernels that take a sequence in each lane of a vector. Their tables have
// a vector for each step and state. Package train tests them against the ordinary E-step.
type Lanes struct {
	States, Width int
	stride        int
	run           *laneRoutines
}

type laneRoutines struct {
	forward   func(posteriors, emissions, matrix, entry, totals []float64)
	backward  func(posteriors, emissions, matrix, scratch, outer, counted []float64, last float64)
	normals   func(logs, values, terms []float64)
	normalize func(logs, offsets []float64)
	moments   func(sums, values, posteriors, counted, centers []float64)
}

// HasLanes reports whether [Set.Lanes] exist for this level and number of states.
func (k Set) HasLanes() bool {
	return k.Level == Best() && k.Level.Lanes() > 0 && k.States >= 2 && k.States <= MostLanes
}

// Lanes returns them.
func (k Set) Lanes() Lanes {
	return Lanes{k.States, k.Level.Lanes(), k.Stride, laneRoutinesFor(k.Level, k.States)}
}

// Vectors returns zeros.
func (k Lanes) Vectors(count int) []float64 { return work.Floats(count * k.Width) }

// A LaneSweep is the forward-backward algorithm on a mixing chain.
type LaneSweep struct {
	Emissions, Posteriors []float64
	Entry                 []float64 // for each state; both passes overwrite it
	// Counted has three vectors: the first step that counts, the step after the last, and their weight.
	Counted []float64
	// Outer sums, for each pair of states, what gives the expected transitions when multiplied by the matrix.
	Outer []float64

	matrix, totals []float64
}

// NewSweep returns one for a matrix of transitions.
func (k Lanes) NewSweep(transition [][]float64) LaneSweep {
	n := k.States
	s := LaneSweep{Entry: k.Vectors(n), Counted: k.Vectors(3), Outer: k.Vectors(n * n), matrix: k.Vectors(n * n),
		totals: k.Vectors(2)}
	for at := range s.matrix {
		s.matrix[at] = transition[at/k.Width/n][at/k.Width%n]
	}
	return s
}

// leastLaneTotal is below any total that a step of a mixing chain can have, unless it is the first or impossible.
const leastLaneTotal = 0x1p-220

// Forward leaves α in Posteriors, and returns the log-likelihoods. They are not sound if any step came near an
// underflow.
func (k Lanes) Forward(s *LaneSweep) (logLikelihoods []float64, sound bool) {
	k.run.forward(s.Posteriors[:len(s.Emissions)], s.Emissions, s.matrix, s.Entry, s.totals)
	steps := len(s.Emissions) / k.States / k.Width
	for lane, exponents := range s.totals[:k.Width] {
		if !(s.totals[k.Width+lane] >= leastLaneTotal) {
			return nil, false
		}
		rest := 0.0
		for i := range k.States {
			rest += s.Entry[i*k.Width+lane]
		}
		const bias = 1023
		s.totals[lane] = math.Log(rest) + math.Ln2*float64(int(math.Float64bits(exponents))-bias*steps)
	}
	return s.totals[:k.Width], true
}

// Backward follows Forward. It completes Posteriors, and adds the transitions out of the counted steps to Outer.
func (k Lanes) Backward(s *LaneSweep) {
	last := len(s.Emissions)/k.States/k.Width - 1
	k.run.backward(s.Posteriors[:len(s.Emissions)], s.Emissions, s.matrix, s.Entry, s.Outer, s.Counted, float64(last))
}

// Normals is [Set.Quadratic] for terms without g.
func (k Lanes) Normals(logs, values, terms []float64) {
	k.run.normals(logs[:len(values)*k.States], values, terms[:4*k.stride])
}

// Normalize moves the largest log of each step into offsets.
func (k Lanes) Normalize(logs, offsets []float64) { k.run.normalize(logs, offsets[:k.Width]) }

// Moments sets three vectors of sums for each state, as [Set.Moments] does rows.
func (k Lanes) Moments(sums, values, posteriors, counted, centers []float64) {
	k.run.moments(sums[:3*k.States*k.Width], values, posteriors[:len(values)*k.States], counted, centers[:k.States])
}

// Gather adds the rows of a table to dst. Each float of rows holds the bits of a row's number.
func (k Lanes) Gather(dst, rows, table []float64) {
	last := len(table)/k.stride - 1
	for t := range len(rows) / k.Width {
		step := dst[t*k.States*k.Width:][:k.States*k.Width]
		for lane, row := range rows[t*k.Width:][:k.Width] {
			for i, x := range table[min(int(math.Float64bits(row)), last)*k.stride:][:k.States] {
				step[i*k.Width+lane] += x
			}
		}
	}
}

// Scatter adds the counted steps of posteriors to their rows of a table.
func (k Lanes) Scatter(table, rows, posteriors, counted []float64) {
	last := len(table)/k.stride - 1
	for lane := range k.Width {
		weight := counted[2*k.Width+lane]
		for t := int(counted[lane]); t < int(counted[k.Width+lane]); t++ {
			row := table[min(int(math.Float64bits(rows[t*k.Width+lane])), last)*k.stride:][:k.States]
			step := posteriors[t*k.States*k.Width+lane:]
			for i := range row {
				row[i] += weight * step[i*k.Width]
			}
		}
	}
}
