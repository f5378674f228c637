package hmm

import "slices"

// edges lists the nonzero transitions by destination, and runs the exact
// recursions at a cost in proportion to their number.
type edges struct {
	starts   []int32 // the edges into state j are starts[j] up to starts[j+1]
	from, to []int32
	// spans lists the states by their number of edges, so that the processor foresees where each loop ends.
	spans []span

	probs, logs []float64
	raised      []float64 // as the scaled recursion of a sparse model without a band needs them
	band        *band     // nil unless the edges lie on a few diagonals
}

type span struct{ state, first, end int32 }

func (m *Model) newEdges(w *Workspace, reverse bool) *edges {
	each := func(visit func(from, to int, p float64)) {
		for i, row := range w.rows(m.transition) {
			for j, p := range row {
				if p > 0 && reverse {
					visit(j, i, p)
				} else if p > 0 {
					visit(i, j, p)
				}
			}
		}
	}
	e := &edges{starts: make([]int32, m.n+1), from: zerosOf[int32](w, m.edgeCount), to: zerosOf[int32](w, m.edgeCount)}
	each(func(_, to int, _ float64) { e.starts[to+1]++ })
	for j := range m.n {
		e.starts[j+1] += e.starts[j]
		e.spans = append(e.spans, span{int32(j), e.starts[j], e.starts[j+1]})
	}
	slices.SortStableFunc(e.spans, func(a, b span) int { return int((a.end - a.first) - (b.end - b.first)) })
	e.probs, e.logs = w.zeros(m.edgeCount), w.zeros(m.edgeCount)
	next := slices.Clone(e.starts)
	each(func(from, to int, p float64) {
		edge := next[to]
		e.from[edge], e.to[edge], next[to] = int32(from), int32(to), edge+1
		e.probs[edge], e.logs[edge] = p, logProb(p)
		w.handle(20)
	})
	if e.band = newBand(e, m.kernels); m.sparse && e.band == nil {
		e.raised = mapped(e.probs, m.raise)
	}
	return e
}

// propagate sets next to x times the transition matrix.
func (e *edges) propagate(next, x []wide, scratch *[]float64) {
	if e.band != nil {
		e.band.propagate(next, x, scratch)
		return
	}
	from, probs := e.from, e.probs[:len(e.from)]
	for _, s := range e.spans {
		total := wideZero
		for edge := s.first; edge < s.end; edge++ {
			weight := wide{probs[edge], 0}
			if weight.mantissa < levelDown {
				weight = weight.normal()
			}
			switch term := x[from[edge]].times(weight); {
			case term.level == total.level:
				total.mantissa += term.mantissa
			case term.level > total.level+2:
				total = term
			default:
				total = total.plus(term)
			}
		}
		next[s.state] = total.normal()
	}
}

// flowSize returns the length of a flow, which holds a number for each edge at its slot.
func (e *edges) flowSize() int {
	if e.band != nil {
		return len(wides(e.band.weights))
	}
	return len(e.from)
}

func (e *edges) slot(edge int) int {
	if e.band != nil {
		return int(e.band.slots[edge])
	}
	return edge
}

// addFlow adds alpha(i) × A(i, j) × beta(j) to the flow of each edge of the backward
// direction, which lists them by i. Where a state's posterior is 0, so is its flow.
func (e *edges) addFlow(flow, posterior []float64, alpha, beta []wide, scratch *[]float64) {
	if e.band != nil {
		e.band.addFlow(flow, posterior, alpha, beta, scratch)
		return
	}
	for i, source := range alpha {
		if posterior[i] == 0 {
			continue
		}
		for edge := e.starts[i]; edge < e.starts[i+1]; edge++ {
			if product, p := source.times(beta[e.from[edge]]), e.probs[edge]; p >= levelDown {
				flow[edge] += wide{product.mantissa * p, product.level}.float()
			} else {
				flow[edge] += product.normal().times(widen(p)).float()
			}
		}
	}
}

// bestInto returns the best predecessor of a state, given their scores, or -1 if none leads there.
func (e *edges) bestInto(state int, scores []float64) int {
	best, winner := negInf, -1
	for edge := e.starts[state]; edge < e.starts[state+1]; edge++ {
		if score := scores[e.from[edge]] + e.logs[edge]; score > best {
			best, winner = score, int(e.from[edge])
		}
	}
	return winner
}
