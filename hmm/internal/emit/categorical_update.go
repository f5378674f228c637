package emit

import (
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/param"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

func (e *categorical) NewCounts(m *work.Meter) Counts {
	counts := Counts{table: m.Floats((e.symbols + 2) * e.k.Stride), Symbols: make([][]float64, e.symbols+1)}
	for symbol := range counts.Symbols {
		counts.Symbols[symbol] = counts.table[(symbol+1)*e.k.Stride:][:e.k.States]
	}
	return counts
}

func (e *categorical) Count(w *Workspace, counts *Counts, gamma []float64, channels Sequence, lo int) {
	e.k.Scatter(counts.table, e.known(w, channels[0].Symbols[lo:][:len(gamma)/e.k.Stride]), gamma)
}

func (e *categorical) Update(m *work.Meter, counts *Counts, o *param.Options) (Params, error) {
	var words []string
	if e.Spelling != nil {
		words = e.Spelling.Words
	}
	return e.update(m, counts, o, words), nil
}

// UpdateWithSpelling is the M-step of a set's one categorical emitter, for a model of rare words.
func (s *Set) UpdateWithSpelling(m *work.Meter, counts *Counts, o *param.Options, words []string) Params {
	return s.table.update(m, counts, o, words)
}

// update gives the pseudocount to the unknown share, and to symbols that the data lack,
// but not to every pair of state and symbol: the model stays sparse.
func (e *categorical) update(m *work.Meter, counts *Counts, o *param.Options, words []string) Categorical {
	if o.Freezes(param.FreezeEmission) {
		return e.given
	}
	n := e.k.States
	next := Categorical{Prob: m.Matrix(n, e.symbols), Unknown: slices.Clone(counts.Symbols[e.symbols])}
	tokens, singletons := make([]float64, n), make([]float64, n)
	for symbol, row := range m.Rows(counts.Symbols[:e.symbols]) {
		total := 0.0
		for i, count := range row {
			if e.Prob[i][symbol] > 0 {
				next.Prob[i][symbol] = count
				total += count
			} else if e.Backoff {
				next.Unknown[i] += count
			}
		}
		for i := range row {
			if total == 0 && e.Prob[i][symbol] > 0 {
				next.Prob[i][symbol] = o.Smoothing
			}
			tokens[i] += next.Prob[i][symbol]
			if total < 1.5 {
				singletons[i] += next.Prob[i][symbol]
			}
		}
	}
	spelled := words != nil && o.Smoothing > 0
	for i := range n {
		next.Unknown[i] += o.Smoothing
		if spelled {
			next.Unknown[i] += singletons[i] // Good and Turing's estimate of the unseen
		}
		if tokens[i] < stats.LeastCount {
			next.Prob[i], next.Unknown[i] = e.Prob[i], vec.AtOr(e.Unknown, i, 0)
			continue
		}
		total := tokens[i] + next.Unknown[i]
		vec.Divide(next.Prob[i], total)
		next.Unknown[i] /= total
		m.AddNumbers(e.symbols)
	}
	switch {
	case vec.Nonzeros(next.Unknown) == 0:
		next.Unknown = nil
	case spelled:
		next.Spelling = &Spelling{words, tokens}
	default:
		next.Backoff = e.Backoff
	}
	return next
}

func (e *categorical) Smoothed() [][]float64 { return [][]float64{e.Unknown} }
