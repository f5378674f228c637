package emit

import (
	"math"
	"sync/atomic"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/kernel"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
)

// Counts repeat, and so do the zeros of a mass at zero. Each such value is scored and counted just once.

const (
	// leastRepeating is the fewest steps that are worth looking through for repeats.
	leastRepeating = 16
	// tabulatedCounts is how many counts from 0 may have a row in a table.
	tabulatedCounts = 1024
)

// repeats reports whether to look for them in so many steps. The formula of a plain family with sufficient
// statistics is quicker than that.
func (e *scalar) repeats(steps int) bool {
	return steps >= leastRepeating && e.covariates() == 0 && (e.Zero != nil || !e.Continuous && e.regressible != nil)
}

// A valueTable has the row and the offset of a missing value, and then those of some others.
type valueTable struct{ rows, offsets []float64 }

// tabulate returns one that lies in some zeros, of which it needs (Stride + 1) × (len(values) + 1).
func (e *scalar) tabulate(w *Workspace, zeros, values []float64) valueTable {
	size := (len(values) + 1) * e.k.Stride
	table := valueTable{zeros[:size], zeros[size:]}
	e.addValues(w, table.rows[e.k.Stride:], table.offsets[1:], values, nil, 0)
	return table
}

func (v valueTable) add(k kernel.Set, rows, offsets []float64, places []int32) {
	k.Gather(rows, places, v.rows)
	for t, place := range places {
		offsets[t] += v.offsets[place+1]
	}
}

// withOneZero returns 0 and then the other values, with the place of each step among those.
func (w *Workspace) withOneZero(values []float64) (kept []float64, places []int32) {
	kept, places = w.distinct.Resize(len(values)+1), w.placesFor(len(values))
	next := int32(1)
	for t, x := range values {
		// Zeros come at random, so this is written to need no branch.
		own := int32(0)
		if math.Float64bits(x)<<1 != 0 {
			own = 1
		}
		places[t], kept[next] = own*next, x
		next += own
	}
	kept[0] = 0
	return kept[:next], places
}

// smallCounts returns the counts that are to be tabulated, with [Missing] for the others, and one more than
// their largest. If there are any others, large has just those.
func (w *Workspace) smallCounts(values []float64) (places []int32, size int, large []float64) {
	places, top := w.placesFor(len(values)), int32(0)
	for t, x := range values {
		if x < tabulatedCounts {
			places[t], top = int32(x), max(top, int32(x))
			continue
		}
		if places[t] = Missing; large == nil && !math.IsNaN(x) {
			large = w.distinct.Resize(len(values))
			kernel.Fill(large, math.NaN())
		}
		if large != nil {
			large[t] = x
		}
	}
	return places, int(top) + 1, large
}

func firstCounts(size int) []float64 {
	return vec.Generate(size, func(x int) float64 { return float64(x) })
}

// A countTable grows as larger counts are seen.
type countTable struct {
	steps  atomic.Int64
	latest atomic.Pointer[valueTable]
}

// tableFor returns one that has so many counts, or nil until enough steps have been seen to pay for it.
func (e *scalar) tableFor(w *Workspace, size, steps int) *valueTable {
	table := e.counts.latest.Load()
	if table != nil && len(table.offsets) > size {
		return table
	}
	if size = min(size+size/2, tabulatedCounts); e.counts.steps.Add(int64(steps)) < int64(size) {
		return nil
	}
	table = new(e.tabulate(w, w.Floats((size+1)*(e.k.Stride+1)), firstCounts(size)))
	e.counts.latest.Store(table)
	return table
}

func (e *scalar) addRepeats(w *Workspace, rows, offsets, values []float64) {
	if e.Continuous {
		kept, places := w.withOneZero(values)
		zeros := w.table.Resize((len(kept) + 1) * (e.k.Stride + 1))
		clear(zeros)
		e.tabulate(w, zeros, kept).add(e.k, rows, offsets, places)
		return
	}
	places, size, large := w.smallCounts(values)
	if table := e.tableFor(w, size, len(values)); table != nil {
		table.add(e.k, rows, offsets, places)
	} else {
		e.tabulateSteps(w, places).add(e.k, rows, offsets, places)
	}
	if large != nil {
		e.addValues(w, rows, offsets, large, nil, 0)
	}
}

// tabulateSteps gives each step's count a row of its own, and points places to those. Whether there is a shared
// table depends on other calls, so the steps must be rounded just as they would be by way of one.
func (e *scalar) tabulateSteps(w *Workspace, places []int32) valueTable {
	size := (len(places) + 1) * (e.k.Stride + 1)
	zeros := w.table.Resize(size + len(places))
	clear(zeros)
	counts := zeros[size:]
	for t, count := range places {
		if count != Missing {
			counts[t], places[t] = float64(count), int32(t)
		}
	}
	return e.tabulate(w, zeros[:size], counts)
}

// countRepeats sums gamma for each small count, and leaves those sums for flush.
func (e *scalar) countRepeats(w *Workspace, counts *Counts, gamma, values []float64) {
	if e.Continuous {
		kept, places := w.withOneZero(values)
		table := w.table.Resize((len(kept) + 1) * e.k.Stride)
		clear(table)
		e.k.Scatter(table, places, gamma)
		e.countValues(w, counts, table[e.k.Stride:], kept, nil, 0)
		return
	}
	places, size, large := w.smallCounts(values)
	if more := (size+1)*e.k.Stride - len(counts.table); more > 0 {
		counts.table = append(counts.table, make([]float64, more)...)
	}
	e.k.Scatter(counts.table, places, gamma)
	if large != nil {
		e.countValues(w, counts, gamma, large, nil, 0)
	}
}

// Flush completes counts that [Set.Count] has added to.
func (s *Set) Flush(w *Workspace, counts []Counts) {
	for i, placed := range s.Emitters {
		if e, ok := placed.Emitter.(*scalar); ok && counts[i].table != nil {
			sums := counts[i].table[e.k.Stride:]
			e.countValues(w, &counts[i], sums, firstCounts(len(sums)/e.k.Stride), nil, 0)
			counts[i].table = nil
		}
	}
}
