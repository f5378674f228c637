package hmm

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// A span is the steps from lo up to hi of one sequence.
type span struct{ sequence, lo, hi int }

func (s span) contains(t int) bool { return s.lo <= t && t < s.hi }

// A fold is the part of the data that one model must not see. It has at most one span of each sequence.
type fold struct {
	spans    []span    // in an order that depends on the content alone
	outliers []Outlier // of the other steps, and then of its own
	dropped  int       // its own
}

func (f *fold) bySequence() map[int]span {
	held := map[int]span{}
	for _, s := range f.spans {
		held[s.sequence] = s
	}
	return held
}

// Without a sequence that holds more than this share of the evidence, too little is left to learn from.
const mostHeldOutShare = 0.8

// comparisonCost is the work of comparing two sequences, which mostly differ within their first steps.
const comparisonCost = 200

// cut shares out the evidence, which is the labelled steps if there are any, and otherwise the observed ones.
// It deals whole sequences, or if those are too few cuts each into blocks.
func (d trainingSet) cut(meter *work.Meter, count, channels int) (folds []fold, byBlocks bool, err error) {
	weights := vec.Generate(len(d.sequences), func(i int) int {
		meter.AddNumbers(d.sequences[i].Len())
		return len(d.evidence(i, channels, d.labels != nil))
	})
	total, holders := 0, 0
	for _, weight := range weights {
		total, holders = total+weight, holders+min(weight, 1)
	}
	if total < count {
		kind := "observed"
		if d.labels != nil {
			kind = "labelled"
		}
		return nil, false, fmt.Errorf("there are %d folds, but the %s steps number only %d; give fewer folds", count, kind,
			total)
	}
	order := slices.DeleteFunc(vec.Identity(len(weights)), func(i int) bool { return d.sequences[i].Len() == 0 })
	slices.SortFunc(order, func(a, b int) int {
		meter.Add(comparisonCost)
		return cmp.Or(weights[b]-weights[a], emit.Compare(d.source(a), d.source(b)))
	})
	if holders >= count && float64(weights[order[0]]) <= mostHeldOutShare*float64(total) {
		return d.deal(order, weights, count), false, nil
	}
	folds = make([]fold, count)
	for _, i := range order {
		steps, lo := d.evidence(i, channels, d.labels != nil && weights[i] > 0), 0
		for k := range count {
			// The last block takes the rest, which for a sequence without evidence is all: its stop or its end counts too.
			hi := d.sequences[i].Len()
			if k+1 < count && len(steps) == 0 {
				continue
			} else if k+1 < count {
				hi = steps[(k+1)*len(steps)/count]
			}
			if lo < hi {
				folds[k].spans, lo = append(folds[k].spans, span{i, lo, hi}), hi
			}
		}
	}
	return slices.DeleteFunc(folds, func(f fold) bool { return f.spans == nil }), true, nil
}

func (d trainingSet) source(i int) *emit.Source {
	src := &emit.Source{Sequence: d.sequences[i]}
	if d.labels != nil {
		src.Labels = d.labels[i]
	}
	return src
}

// evidence returns the steps of a sequence that have a label, or else those that have an observation.
// None is in an end, so that an end lies in the last block with all its repeats.
func (d trainingSet) evidence(i, channels int, labeled bool) (steps []int) {
	seq := d.sequences[i]
	for t := range seq.Lifetime() {
		if labeled && d.labels[i][t] != Missing || !labeled && seq[:channels].Observed(t) {
			steps = append(steps, t)
		}
	}
	return steps
}

// deal gives each sequence in turn to the fold that has the least so far.
func (d trainingSet) deal(order, weights []int, count int) []fold {
	folds, loads := make([]fold, count), make([]int, count)
	for _, i := range order {
		k := slices.Index(loads, slices.Min(loads))
		loads[k] += max(1, weights[i])
		folds[k].spans = append(folds[k].spans, span{i, 0, d.sequences[i].Len()})
	}
	return folds
}

// without returns the data but for a fold, and the number that each of their sequences had before.
// A block is blanked rather than cut out, so that what follows it is no new beginning, and its edge is no end.
func (d trainingSet) without(f *fold, o *Options) (rest trainingSet, numbers []int) {
	held := f.bySequence()
	for i, seq := range d.sequences {
		labels := d.source(i).Labels
		switch s, ok := held[i]; {
		case s.hi-s.lo == seq.Len():
			continue
		case s.hi == seq.Len() && !o.learnsStops():
			seq, labels = prefix(seq, s.lo), labels[:min(s.lo, len(labels))]
		case ok:
			seq, labels = blanked(seq, s, o), blankedSymbols(labels, s)
		}
		rest.sequences, numbers = append(rest.sequences, seq), append(numbers, i)
		if d.labels != nil {
			rest.labels = append(rest.labels, labels)
		}
	}
	return rest, numbers
}

func (o *Options) learnsStops() bool { return o.Stop || o.Init != nil && o.Init.given.Stop != nil }

func (o *Options) channels() int { return len(byChannel(o.shapes())) }

// prefix returns so many first steps.
func prefix(seq Sequence, steps int) Sequence {
	return (&emit.Source{Sequence: seq}).Slice(0, steps).Sequence
}

// blanked makes the observations of a span missing. A chain may need inputs, so those repeat a value from outside it.
// Only the times stay.
func blanked(seq Sequence, s span, o *Options) Sequence {
	channels, inputs := o.channels(), o.Inputs
	if o.Init != nil {
		inputs = max(inputs, o.Init.given.Inputs)
	}
	seq = slices.Clone(seq)
	for c := range seq[:channels+inputs] {
		channel, filler := &seq[c], math.NaN()
		if len(channel.Symbols) > 0 {
			channel.Symbols = blankedSymbols(channel.Symbols, s)
			continue
		}
		if c >= channels {
			filler = neighbour(channel.Values, s)
		}
		channel.Values = slices.Clone(channel.Values)
		vec.Fill(channel.Values[s.lo:s.hi], filler)
	}
	return seq
}

func blankedSymbols(symbols []int32, s span) []int32 {
	if symbols = slices.Clone(symbols); symbols != nil {
		vec.Fill(symbols[s.lo:s.hi], Missing)
	}
	return symbols
}

// neighbour returns the last value before a span, or else the first after it, or else 0.
func neighbour(values []float64, s span) float64 {
	for _, x := range slices.Backward(values[:s.lo]) {
		if !math.IsNaN(x) {
			return x
		}
	}
	for _, x := range values[s.hi:] {
		if !math.IsNaN(x) {
			return x
		}
	}
	return 0
}
