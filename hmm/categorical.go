package hmm

import (
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/kernel"
	"gonum.org/v1/gonum/floats"
)

// Categorical emits one symbol of an alphabet.
type Categorical struct {
	Prob [][]float64 // [state][symbol]

	// Unknown, if not nil, is each state's probability of a symbol outside the
	// alphabet; its row of Prob sums to 1 with it. Otherwise such a symbol is an error.
	Unknown []float64

	// Backoff lets a state emit the symbols for which its Prob is 0, as it does unknown ones. It needs Unknown.
	// Without it, two channels could each rule out the states that the other allows.
	Backoff bool

	// Spelling, if not nil, scores rare and unknown words by how they are written. It needs Unknown.
	Spelling *Spelling
}

// Shape implements [Emission].
func (c Categorical) Shape() Shape {
	shape := Shape{Family: CategoricalFamily, Channels: 1, Unknown: c.Unknown != nil}
	if len(c.Prob) > 0 {
		shape.Symbols = len(c.Prob[0])
	}
	if c.Spelling != nil {
		shape.Words = c.Spelling.Words
	}
	return shape
}

func (c Categorical) reordered(w *Workspace, order []int) Emission {
	copied := Categorical{Prob: w.mapRows(picked(c.Prob, order), slices.Clone), Unknown: picked(c.Unknown, order), Backoff: c.Backoff}
	if c.Spelling != nil {
		copied.Spelling = &Spelling{slices.Clone(c.Spelling.Words), picked(c.Spelling.Tokens, order)}
	}
	return copied
}

type categorical struct {
	Categorical // rescaled
	given       Categorical
	k           kernel.Set
	symbols     int
	logs        lazy[[]float64] // see layOut
	guesser     lazy[*guesser]  // nil without Spelling
}

func (c Categorical) compile(w *Workspace, k kernel.Set) (emitter, error) {
	e := &categorical{Categorical: c, given: c, k: k, symbols: c.Shape().Symbols}
	var err error
	if e.Prob, e.Unknown, err = w.distributions("emission", c.Prob, k.States, e.symbols, "unknown", c.Unknown); err != nil {
		return nil, err
	}
	if c.Backoff && (c.Unknown == nil || c.Spelling != nil) {
		return nil, badParam("backoff", -1, "needs an unknown share for each state, and no rare words")
	}
	if c.Spelling != nil {
		if err := c.Spelling.check(e); err != nil {
			return nil, err
		}
		e.guesser = lazily(e.newGuesser)
	}
	e.logs = lazily(func(w *Workspace) []float64 { return e.layOut(w, logProb, negInf) })
	return e, nil
}

// layOut returns f of the probabilities as kernel rows: a missing step's, each symbol's, and an unknown symbol's.
func (e *categorical) layOut(w *Workspace, f func(float64) float64, padding float64) []float64 {
	n, stride := e.k.States, e.k.Stride
	table := kernel.Uncleared((e.symbols + 2) * stride)
	for symbol := Missing; symbol <= e.symbols; symbol++ {
		row := table[(symbol+1)*stride:][:stride]
		for i := range n {
			switch symbol {
			case Missing:
				row[i] = 1
			case e.symbols:
				row[i] = valueOr(e.Unknown, i, 0)
			default:
				if row[i] = e.Prob[i][symbol]; row[i] == 0 && e.Backoff {
					row[i] = e.Unknown[i]
				}
			}
		}
		if e.guesser != nil && symbol != Missing && symbol < e.symbols {
			e.guesser(w).complete(row[:n], symbol)
		}
		for i, p := range row[:n] {
			row[i] = f(p)
		}
		fill(row[n:], padding)
		w.handle(stride)
	}
	return table
}

// peaks returns each symbol's highest probability.
func (c Categorical) peaks(w *Workspace) []float64 {
	peaks := make([]float64, len(c.Prob[0]))
	for _, row := range w.rows(c.Prob) {
		for symbol, p := range row {
			if p > peaks[symbol] {
				peaks[symbol] = p
			}
		}
	}
	return peaks
}

// leastPeak returns the least peak of a possible symbol, the unknown one included.
func (e *categorical) leastPeak(w *Workspace) float64 {
	peaks := e.peaks(w)
	if e.Unknown != nil {
		peaks = append(peaks, slices.Max(e.Unknown))
	}
	least := 1.0
	for _, peak := range peaks {
		if peak > 0 {
			least = min(least, peak)
		}
	}
	return least
}

func (e *categorical) check(channels []Channel, steps int) (plain bool, err error) {
	c := &channels[0]
	if len(c.Symbols) != steps || len(c.Values) != 0 {
		return false, errChannelShape
	}
	plain = true
	rows := uint32(e.symbols + 1)
	for t, symbol := range c.Symbols {
		if uint32(symbol+1) < rows {
			continue
		}
		if symbol < 0 || e.Unknown == nil {
			return false, &ValueError{t, float64(symbol), "is not a symbol of the model"}
		}
		plain = plain && int(symbol) == e.symbols && (e.guesser == nil || len(c.Unseen) == 0)
	}
	return plain, nil
}

func (e *categorical) cost() int { return 4 * e.k.Stride }

func (e *categorical) addLogs(w *Workspace, rows, offsets []float64, channels []Channel, lo int) {
	c, stride, logs := &channels[0], e.k.Stride, e.logs(w)
	for t, symbol := range c.Symbols[lo:][:len(offsets)] {
		emission := logs[(min(int(symbol), e.symbols)+1)*stride:][:stride]
		if unseen := int(symbol) - e.symbols; e.guesser != nil && unseen >= 0 && unseen < len(c.Unseen) {
			emission = sized(&w.scratch[0], stride)
			clear(emission)
			e.guesser(w).guess(emission[:e.k.States], c.Unseen[unseen])
			for i, p := range emission {
				emission[i] = math.Log(p)
			}
		}
		floats.Add(rows[t*stride:][:stride], emission)
	}
}

func (e *categorical) newCounts(w *Workspace) EmissionCounts {
	counts := EmissionCounts{table: w.zeros((e.symbols + 2) * e.k.Stride), Symbols: make([][]float64, e.symbols+1)}
	for symbol := range counts.Symbols {
		counts.Symbols[symbol] = counts.table[(symbol+1)*e.k.Stride:][:e.k.States]
	}
	return counts
}

func (e *categorical) tally(_ *Workspace, counts *EmissionCounts, gamma []float64, channels []Channel, lo int) {
	symbols := channels[0].Symbols[lo:][:len(gamma)/e.k.Stride]
	if last := int32(e.symbols); e.Unknown != nil && slices.Max(symbols) > last {
		symbols = mapped(symbols, func(symbol int32) int32 { return min(symbol, last) })
	}
	e.k.Scatter(counts.table, symbols, gamma)
}

// update gives the pseudocount to the unknown share, and to symbols that the
// data lack, but not to every pair of state and symbol: the model stays sparse.
func (e *categorical) update(w *Workspace, counts *EmissionCounts, o *Options) (Emission, error) {
	if o.Freeze&FreezeEmission != 0 {
		return e.given, nil
	}
	n := e.k.States
	next := Categorical{Prob: w.matrix(n, e.symbols), Unknown: slices.Clone(counts.Symbols[e.symbols])}
	tokens, singles := make([]float64, n), make([]float64, n)
	for symbol, row := range w.rows(counts.Symbols[:e.symbols]) {
		total := 0.0
		for i, count := range row {
			if e.Prob[i][symbol] > 0 {
				next.Prob[i][symbol], total = count, total+count
			} else if e.Backoff {
				next.Unknown[i] += count
			}
		}
		for i := range row {
			if total == 0 && e.Prob[i][symbol] > 0 {
				next.Prob[i][symbol] = o.Smoothing
			}
			if tokens[i] += next.Prob[i][symbol]; total < 1.5 {
				singles[i] += next.Prob[i][symbol]
			}
		}
	}
	spelled := e.Spelling != nil && o.Smoothing > 0
	for i := range n {
		if next.Unknown[i] += o.Smoothing; spelled {
			next.Unknown[i] += singles[i] // Good and Turing's estimate of the unseen
		}
		total := tokens[i] + next.Unknown[i]
		if tokens[i] < leastCount {
			next.Prob[i], next.Unknown[i] = e.Prob[i], valueOr(e.Unknown, i, 0)
			continue
		}
		divide(next.Prob[i], total)
		next.Unknown[i] /= total
		w.handle(e.symbols)
	}
	if nonzeros(next.Unknown) == 0 {
		next.Unknown = nil
	} else if spelled {
		next.Spelling = &Spelling{e.Spelling.Words, tokens}
	} else {
		next.Backoff = e.Backoff
	}
	return next, nil
}

func (e *categorical) parameters(w *Workspace, o *Options) (count int) {
	if o.Freeze&FreezeEmission != 0 {
		return 0
	}
	for _, row := range w.rows(e.Prob) {
		count += max(0, nonzeros(row)-1)
	}
	return count
}

func (e *categorical) expect(w *Workspace, states []float64) []Expectation {
	next := Expectation{Symbols: make([]float64, e.symbols)}
	for i, row := range w.rows(e.Prob) {
		floats.AddScaled(next.Symbols, states[i], row)
		next.Unknown += states[i] * valueOr(e.Unknown, i, 0)
	}
	return []Expectation{next}
}

func (e *categorical) sampler(w *Workspace, rng *random) func(state int, channels []Channel) {
	draw := rng.chooser(w, e.k.States, func(state int) []float64 { return e.Prob[state] })
	return func(state int, channels []Channel) {
		channels[0].Symbols = append(channels[0].Symbols, int32(draw(state)))
	}
}
