package search

import (
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
	"gonum.org/v1/gonum/floats"
)

// Among many channels the noise of the others can drown one that tells the states apart, so one start in so many
// looks at the clearest alone.
const startsPerClearest = 6

// guess varies its method with the start, because no one method suits all data: regimes show in long blocks,
// but vowels and consonants in single steps.
func (x *features) guess(meter *work.Meter, states, start int, rng *stats.Random) []int32 {
	const longestBlock, sampledBlocks = 4096, 500
	if x.unlagged != nil && rng.IntN(2) == 0 {
		x = &features{steps: x.steps, numbers: x.unlagged}
	}
	if len(x.numbers) > 2 && start%startsPerClearest == 2 {
		if values, _, _ := clearestChannel(meter, x.numbers); values != nil {
			x = &features{steps: x.steps, numbers: []number{{values: values}}}
		}
	}
	size := 1
	if start%2 == 1 {
		size = int(2 * math.Pow(max(4, min(float64(x.steps)/float64(4*states), longestBlock))/2, rng.Open()))
	} else if len(x.numbers) == 0 {
		return partition(x.symbols[rng.IntN(len(x.symbols))], states, rng)
	}
	b := x.inBlocks(meter, size, math.Inf(1))
	if len(b.columns) == 0 {
		return make([]int32, x.steps)
	}
	if size == 1 && len(b.columns) == b.levels+len(x.numbers) { // one step says nothing of its spread
		b.columns = b.columns[:b.levels]
	}
	for _, column := range b.columns { // so that starts attend to different features
		floats.Scale(math.Exp(rng.Normal()/2), column)
	}
	point := func(dst []float64, block int) []float64 {
		for _, column := range b.columns {
			dst = append(dst, column[block])
		}
		meter.AddNumbers(states * len(dst))
		return dst
	}
	count := len(b.columns[0])
	centers := stats.KMeans(meter, vec.Generate(max(min(sampledBlocks, count), 2*states),
		func(int) []float64 { return point(nil, rng.IntN(count)) }), states, rng)
	buffer := point(nil, 0)
	return b.labels(func(block int) int32 { return int32(stats.Nearest(centers, point(buffer[:0], block))) })
}

// kinds sorts single steps into so many kinds, at random. Unlike a guess, it gives equal steps the same kind.
func (x *features) kinds(meter *work.Meter, count int, rng *stats.Random) []int32 {
	if len(x.numbers) > 0 {
		return x.guess(meter, count, 0, rng)
	}
	kinds := make([]int32, x.steps)
	for _, symbols := range x.symbols {
		shifts := rng.Perm(max(count, int(slices.Max(symbols))+1))
		for t, symbol := range symbols {
			if symbol != emit.Missing {
				kinds[t] = (kinds[t] + int32(shifts[symbol])) % int32(count)
			}
		}
		meter.AddNumbers(x.steps)
	}
	return kinds
}

// partition shares out the symbols of one channel among the states, at random.
func partition(symbols []int32, states int, rng *stats.Random) []int32 {
	count := max(1, int(slices.Max(symbols))+1)
	owners, order := make([][]int32, count), rng.Perm(count)
	// With few symbols some get several owners, so that every state has one.
	for i, state := range rng.Perm(max(count, states)) {
		if state >= states {
			state = rng.IntN(states)
		}
		owners[order[i%count]] = append(owners[order[i%count]], int32(state))
	}
	return vec.Map(symbols, func(symbol int32) int32 {
		if symbol == emit.Missing {
			return emit.Missing
		}
		return owners[symbol][rng.IntN(len(owners[symbol]))]
	})
}
