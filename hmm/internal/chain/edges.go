package chain

import (
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/wide"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// Edges lists the nonzero transitions by destination.
type Edges struct {
	starts   []int32 // the edges into state j are starts[j] up to starts[j+1]
	from, to []int32
	// spans lists the states by their number of edges, so that the processor foresees where each loop ends.
	spans []span

	probs, logs []float64
	raised      []float64 // as the scaled recursion of a sparse chain without a band needs them
	band        *band     // nil unless the edges lie on a few diagonals
}

type span struct{ state, first, end int32 }

// entries visits the nonzero entries of a matrix, row by row.
type entries func(m *work.Meter, visit func(from, to int, p float64))

func entriesOf(rows [][]float64) entries {
	return func(m *work.Meter, visit func(from, to int, p float64)) {
		for i, row := range m.Rows(rows) {
			for j, p := range row {
				if p > 0 {
					visit(i, j, p)
				}
			}
		}
	}
}

// newEdges lists the edges of a matrix or, in reverse, of its transpose.
func newEdges(m *work.Meter, plan *Markov, all entries, reverse bool) *Edges {
	each := func(visit func(from, to int, p float64)) {
		all(m, func(i, j int, p float64) {
			if reverse {
				i, j = j, i
			}
			visit(i, j, p)
		})
	}
	e := &Edges{
		starts: make([]int32, plan.States+1),
		from:   work.Zeros[int32](m, plan.Edges),
		to:     work.Zeros[int32](m, plan.Edges),
		probs:  m.Floats(plan.Edges),
		logs:   m.Floats(plan.Edges),
	}
	each(func(_, to int, _ float64) { e.starts[to+1]++ })
	for j := range plan.States {
		e.starts[j+1] += e.starts[j]
		e.spans = append(e.spans, span{int32(j), e.starts[j], e.starts[j+1]})
	}
	slices.SortStableFunc(e.spans, func(a, b span) int { return int((a.end - a.first) - (b.end - b.first)) })
	next := slices.Clone(e.starts)
	each(func(from, to int, p float64) {
		edge := next[to]
		next[to]++
		e.from[edge], e.to[edge] = int32(from), int32(to)
		e.probs[edge], e.logs[edge] = p, vec.LogProb(p)
		m.AddNumbers(20)
	})
	if plan.Cells != nil {
		return e
	}
	e.band = newBand(e, plan.Kernels)
	if plan.Sparse && e.band == nil {
		e.raised = vec.Map(e.probs, wide.Raiser(plan.Mixing))
	}
	return e
}

// Into returns the states that lead to a state, and the logs of those transitions.
func (e *Edges) Into(state int) (from []int32, logs []float64) {
	lo, hi := e.starts[state], e.starts[state+1]
	return e.from[lo:hi], e.logs[lo:hi]
}

// BestInto returns the best predecessor of a state, given their scores, or -1 if none leads there.
func (e *Edges) BestInto(state int, scores []float64) int {
	best, winner := vec.NegInf, -1
	for edge := e.starts[state]; edge < e.starts[state+1]; edge++ {
		if score := scores[e.from[edge]] + e.logs[edge]; score > best {
			best, winner = score, int(e.from[edge])
		}
	}
	return winner
}

// Propagate sets next to x times the matrix.
func (e *Edges) Propagate(next, x []wide.Number, halo *work.Buffer) {
	if e.band != nil {
		e.band.propagate(next, x, halo)
		return
	}
	from, probs := e.from, e.probs[:len(e.from)]
	for _, s := range e.spans {
		total := wide.Zero
		for edge := s.first; edge < s.end; edge++ {
			weight := wide.From(probs[edge])
			if weight.Mantissa < wide.LevelDown {
				weight = weight.Normal()
			}
			switch term := x[from[edge]].Times(weight); {
			case term.Level == total.Level:
				total.Mantissa += term.Mantissa
			case term.Level > total.Level+2:
				total = term
			default:
				total = total.Plus(term)
			}
		}
		next[s.state] = total.Normal()
	}
}
