package emit

import (
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/fault"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/kernel"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/param"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
	"gonum.org/v1/gonum/floats"
)

// Categorical emits one symbol of an alphabet.
type Categorical struct {
	Prob [][]float64 // [state][symbol]

	// Unknown, if not nil, is each state's probability of a symbol outside the
	// alphabet; its row of Prob sums to 1 with it. Otherwise such a symbol is an error.
	Unknown []float64

	// Spelling, if not nil, scores rare and unknown words by how they are written. It needs Unknown.
	Spelling *Spelling

	// Backoff lets a state emit the symbols for which its Prob is 0, as it does unknown ones. It needs Unknown.
	// Without it, two channels could each rule out the states that the other allows.
	Backoff bool

	// Coef, if not nil, has for each state and symbol a slope for each of the inputs that On numbers. A symbol's
	// probability is then in proportion to Prob × exp(Σ c·x), and the unknown share stays as it is. A step that lacks
	// one of those inputs counts as missing in this channel.
	On   []int
	Coef [][][]float64
}

// Shape implements [Params].
func (c Categorical) Shape() Shape {
	shape := Shape{Channels: 1, On: c.On, Stepwise: len(c.On) > 0}
	if len(c.Prob) > 0 {
		shape.Symbols = len(c.Prob[0])
	}
	if c.Spelling != nil {
		shape.Words = len(c.Spelling.Words)
	}
	return shape
}

// Reordered implements [Params].
func (c Categorical) Reordered(m *work.Meter, order []int) Params {
	c.Prob = m.MapRows(vec.Pick(c.Prob, order), slices.Clone)
	c.Unknown, c.On, c.Coef = vec.Pick(c.Unknown, order), slices.Clone(c.On), cloned(m, c.Coef, order)
	if c.Spelling != nil {
		c.Spelling = &Spelling{slices.Clone(c.Spelling.Words), vec.Pick(c.Spelling.Tokens, order)}
	}
	return c
}

// Flat implements [Params].
func (c Categorical) Flat(states int) Params {
	symbols := c.Shape().Symbols
	flat := Categorical{Prob: slices.Repeat([][]float64{vec.Uniform(symbols)}, states), On: c.On}
	if len(c.On) > 0 {
		flat.Coef = slices.Repeat([][][]float64{vec.Matrix(symbols, len(c.On))}, states)
	}
	return flat
}

// peaks returns each symbol's highest probability.
func (c Categorical) peaks(m *work.Meter) []float64 {
	peaks := make([]float64, len(c.Prob[0]))
	for _, row := range m.Rows(c.Prob) {
		for symbol, p := range row {
			if p > peaks[symbol] {
				peaks[symbol] = p
			}
		}
	}
	return peaks
}

// pruned leaves each symbol the states that explain it.
func (c Categorical) pruned(m *work.Meter) Categorical {
	peaks := c.peaks(m)
	negligible := 1e-10 / float64(len(peaks))
	c.Prob, c.Unknown = m.MapRows(c.Prob, slices.Clone), slices.Clone(c.Unknown)
	for i, row := range m.Rows(c.Prob) {
		dropped := 0.0
		for symbol, p := range row {
			// Under backoff, a probability below the unknown share would make a symbol rarer than one never seen.
			if p < negligible*peaks[symbol] || c.Backoff && p < c.Unknown[i] && p < peaks[symbol] {
				row[symbol] = 0
				dropped += p
			}
		}
		if c.Backoff {
			vec.Divide(row, 1-dropped)
			c.Unknown[i] /= 1 - dropped
		}
	}
	return c
}

type categorical struct {
	Categorical // rescaled
	given       Categorical
	k           kernel.Set
	symbols     int
	logs        work.Lazy[[]float64] // see layOut
	rankings    work.Lazy[[]ranking]
	suffixes    work.Lazy[*suffixModel] // only with Spelling
}

// Compile implements [Params].
func (c Categorical) Compile(m *work.Meter, k kernel.Set, inputs param.Inputs) (Emitter, error) {
	e := &categorical{Categorical: c, given: c, k: k, symbols: c.Shape().Symbols}
	var err error
	rows := stats.Distribution{Part: "emission", Extra: "unknown", Size: e.symbols}
	if e.Prob, e.Unknown, err = rows.RescaleRows(m, k.States, c.Prob, c.Unknown); err != nil {
		return nil, err
	}
	if c.Backoff && (c.Unknown == nil || c.Spelling != nil) {
		return nil, fault.BadParam("backoff", -1, "needs an unknown share for each state, and no rare words")
	}
	if c.Spelling != nil {
		if err := c.Spelling.check(e); err != nil {
			return nil, err
		}
		e.suffixes.Build = e.newSuffixModel
	}
	e.rankings.Build = e.rank
	e.logs.Build = func(m *work.Meter) []float64 { return e.layOut(m, vec.LogProb, vec.NegInf) }
	if len(c.On) > 0 || c.Coef != nil {
		return newLogitEmitter(e, inputs)
	}
	return e, nil
}

// layOut returns f of the probabilities as kernel rows: a missing step's, each symbol's, and an unknown symbol's.
func (e *categorical) layOut(m *work.Meter, f func(float64) float64, padding float64) []float64 {
	n, stride := e.k.States, e.k.Stride
	table := work.UnclearedFloats((e.symbols + 2) * stride)
	for symbol := Missing; symbol <= e.symbols; symbol++ {
		row := table[(symbol+1)*stride:][:stride]
		e.symbolProbs(m, row[:n], symbol)
		for i, p := range row[:n] {
			row[i] = f(p)
		}
		vec.Fill(row[n:], padding)
		m.AddNumbers(stride)
	}
	return table
}

// symbolProbs sets probs to each state's probability of a symbol, which may be missing or the unknown one.
func (e *categorical) symbolProbs(m *work.Meter, probs []float64, symbol int) {
	switch symbol {
	case Missing:
		vec.Fill(probs, 1)
	case e.symbols:
		clear(probs[copy(probs, e.Unknown):])
	default:
		for i := range probs {
			probs[i] = e.Prob[i][symbol]
			if probs[i] == 0 && e.Backoff {
				probs[i] = e.Unknown[i]
			}
		}
		if e.Spelling != nil {
			e.suffixes.Get(m).fillZeros(probs, symbol)
		}
	}
}

// leastPeak returns the least peak of a possible symbol, the unknown one included.
func (e *categorical) leastPeak(m *work.Meter) float64 {
	peaks := e.peaks(m)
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

func (e *categorical) Check(channels Sequence, steps int) (direct bool, err error) {
	c := &channels[0]
	if len(c.Symbols) != steps || len(c.Values) != 0 {
		return false, errChannelShape
	}
	direct = true
	rows := uint32(e.symbols + 1)
	for t, symbol := range c.Symbols {
		if uint32(symbol+1) < rows {
			continue
		}
		if symbol < 0 || e.Unknown == nil {
			return false, &fault.Value{Position: t, Value: float64(symbol), Problem: "is not a symbol of the model"}
		}
		direct = direct && int(symbol) == e.symbols && (e.Spelling == nil || len(c.Unseen) == 0)
	}
	return direct, nil
}

func (e *categorical) StepCost() int { return 4 * e.k.Stride }

// known returns symbols in which all the unknown ones are alike.
func (e *categorical) known(w *Workspace, symbols []int32) []int32 {
	if e.Unknown == nil {
		return symbols
	}
	places := w.placesFor(len(symbols))
	for t, symbol := range symbols {
		places[t] = min(symbol, int32(e.symbols))
	}
	return places
}

func (e *categorical) AddLogs(w *Workspace, rows, offsets []float64, channels Sequence, lo int) {
	c, stride, logs := &channels[0], e.k.Stride, e.logs.Get(&w.Meter)
	if e.Spelling == nil || len(c.Unseen) == 0 {
		e.k.Gather(rows, e.known(w, c.Symbols[lo:][:len(offsets)]), logs)
		return
	}
	for t, symbol := range c.Symbols[lo:][:len(offsets)] {
		emission := logs[(min(int(symbol), e.symbols)+1)*stride:][:stride]
		if unseen := int(symbol) - e.symbols; unseen >= 0 && unseen < len(c.Unseen) {
			emission = w.unseenWord.Resize(stride)
			clear(emission)
			e.suffixes.Get(&w.Meter).estimate(emission[:e.k.States], c.Unseen[unseen])
			for i, p := range emission {
				emission[i] = math.Log(p)
			}
		}
		floats.Add(rows[t*stride:][:stride], emission)
	}
}

func (e *categorical) Predict(m *work.Meter, states []float64) []Expectation {
	next := Expectation{Symbols: make([]float64, e.symbols)}
	for i, row := range m.Rows(e.Prob) {
		floats.AddScaled(next.Symbols, states[i], row)
		next.Unknown += states[i] * vec.AtOr(e.Unknown, i, 0)
	}
	return []Expectation{next}
}

func (e *categorical) Sampler(m *work.Meter, rng *stats.Random) func(state int, channels Sequence) {
	draw := rng.Chooser(m, e.k.States, func(state int) []float64 { return e.Prob[state] })
	return func(state int, channels Sequence) {
		channels[0].Symbols = append(channels[0].Symbols, int32(draw(state)))
	}
}

// EachSlot implements [Params]. Smoothing alone decides the unknown share, which comes last in each state.
func (c Categorical) EachSlot(visit func(param.Slot)) {
	lines := c.Lines()
	for i, row := range c.Prob {
		for j := 0; lines != nil && j < len(lines[i].Slopes); j++ {
			visit(lines[i].Slopes[j])
		}
		group := param.Key{Name: param.Symbol, State: i}
		for symbol := range row {
			visit(param.ShareSlot(param.Key{Name: param.Symbol, State: i, Other: symbol}, group, param.OtherRole, &row[symbol]))
		}
		if c.Unknown != nil {
			slot := param.ShareSlot(param.Key{Name: param.Unknown, State: i}, group, param.OtherRole, &c.Unknown[i])
			slot.Fixed = true
			visit(slot)
		}
	}
}
