package chain

import (
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/kernel"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/tally"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/wide"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// stateStays follows the stays of one state for [Segments]. All of them meet the same emissions, so each is held as
// its entry: the probability of entering, over the product of the state's emissions before then.
type stateStays struct {
	k       *kernel.Flat
	lengths stayLengths
	keeps   bool

	product  wide.Number   // of the emissions so far
	emission wide.Number   // the latest
	entries  []wide.Number // by the step at which they begin; without keeps, only the latest
	// The window is the entries from oldest on. shares has them as floats, with level taken out.
	shares         work.Buffer
	oldest, widest int
	level, sum     float64
	rescaleBelow   float64     // the sum of the window at which a lower level is worth a try
	first          wide.Number // the probability that an ongoing first stay goes on

	steps       []stayStep
	firstShares []float64 // of each step's leaving

	// The backward pass sums the posteriors of whole stays: by the step at which they begin, by their length in the
	// order of the tables, and likewise those that the end of the sequence cuts off.
	begun, ended, cut work.Buffer
	firstLasts        float64
}

// A stayStep is what the forward pass leaves for the backward one.
type stayStep struct {
	leaving wide.Number
	level   float64
	weight  float64 // makes a term of the window's sum a share of leaving
	oldest  int
}

const (
	// The oldest stay is dropped once it can never again have this share of the younger ones, whatever the later
	// steps hold. See [stayLengths].
	negligibleStay = 0x1p-64
	// Terms of a window may underflow, and must then be negligible beside its sum.
	leastWindowSum = 0x1p-880
	// A sum may fall so far before the level follows it.
	rescaleFall = 0x1p-300
	// Levels are floats, and must stay whole numbers when they are added.
	leastProductLevel = -0x1p48
	// Without keeps, the window moves back to the front of its buffer, which it finds at least so long.
	leastEntries = 256
)

// begin takes the probability of starting in the state, and returns that of a stay's beginning at the first step.
func (s *stateStays) begin(m *work.Meter, start wide.Number, length int, keeps bool) (entering wide.Number) {
	s.keeps, s.product, s.first = keeps, wide.One, wide.Zero
	s.oldest, s.widest, s.level, s.rescaleBelow = 0, 0, 0, rescaleFall
	s.entries, s.steps, s.firstShares = s.entries[:0], s.steps[:0], s.firstShares[:0]
	if !keeps {
		length = min(length, leastEntries)
	} else if cap(s.steps) < length {
		s.steps = work.Zeros[stayStep](m, length)[:0]
	}
	if cap(s.entries) < length {
		s.entries, s.shares = work.Zeros[wide.Number](m, length)[:0], m.Floats(length+kernel.MostLanes)
	}
	if s.lengths.ongoing {
		s.first = start
		return wide.Zero
	}
	return start
}

// cost returns the rough operations of the latest step.
func (s *stateStays) cost() int { return 200 + 2*s.widest }

// enter begins a step, and sums each share of the window times the probability of its length or, at the last step,
// of at least that. It reports false if it gives up.
func (s *stateStays) enter(m *work.Meter, entering, emission wide.Number, last bool) bool {
	for end := len(s.entries); s.oldest < end; s.oldest++ {
		if s.shares[s.oldest]*s.lengths.bounds[end-1-s.oldest] > negligibleStay*s.sum {
			break
		}
	}
	if len(s.entries) == cap(s.entries) {
		s.makeRoom(m)
	}
	entry := entering.DividedBy(s.product).Normal()
	s.entries, s.emission, s.sum = append(s.entries, entry), emission, 0
	if s.product = s.product.Times(emission).Normal(); s.product.Level < leastProductLevel {
		s.product, s.oldest = wide.One, len(s.entries)
		return emission.Mantissa == 0
	}
	end := len(s.entries)
	if width := end - s.oldest; width > s.widest {
		if s.widest = width; width > MostAges {
			return false
		}
		s.lengths.reach(m, width)
	}
	if s.shares[end-1] = shareAt(entry, s.level); entry.Level > s.level {
		s.level, s.rescaleBelow = entry.Level, rescaleFall
		s.fillShares(s.oldest, end)
	}
	s.sumWindow(last)
	return true
}

func (s *stateStays) sumWindow(last bool) {
	s.sum = s.k.Dot(s.shares[s.oldest:len(s.entries)], s.lengths.window(len(s.entries)-s.oldest, last))
}

// leave ends step t. It returns the probability of leaving after it or, if it is the last, of being in the state.
func (s *stateStays) leave(m *work.Meter, t int, last bool) (_ wide.Number, sound bool) {
	if s.sum < s.rescaleBelow && !s.lowerLevel(last) {
		return wide.Zero, false
	}
	window := wide.Number{Mantissa: s.sum, Level: s.level}.Normal().Times(s.product).Normal()
	step := stayStep{leaving: window, level: s.level, weight: 1 / s.sum, oldest: s.oldest}
	if s.first.Mantissa > 0 {
		s.addFirst(m, &step, t, last)
	}
	if s.keeps {
		s.steps = append(s.steps, step)
	}
	return step.leaving, true
}

// lowerLevel sums the window again at its top level, and reports whether that sum can be trusted.
func (s *stateStays) lowerLevel(last bool) bool {
	top := topLevel(s.entries[s.oldest:])
	if top == vec.NegInf {
		s.oldest = len(s.entries)
		return true
	}
	s.level = top
	s.fillShares(s.oldest, len(s.entries))
	s.sumWindow(last)
	s.rescaleBelow = max(leastWindowSum, s.sum*rescaleFall)
	return s.sum >= leastWindowSum
}

// makeRoom moves the window to the front of buffers that it fills by half at most.
func (s *stateStays) makeRoom(m *work.Meter) {
	entries, shares := s.entries[s.oldest:], s.shares[s.oldest:len(s.entries)]
	if size := max(leastEntries, 2*len(entries)); size > cap(s.entries) {
		s.entries, s.shares = work.Zeros[wide.Number](m, 2*size), m.Floats(2*size+kernel.MostLanes)
	}
	s.entries, s.oldest = append(s.entries[:0], entries...), 0
	copy(s.shares, shares)
}

func topLevel(numbers []wide.Number) float64 {
	top := vec.NegInf
	for _, x := range numbers {
		if x.Level > top {
			top = x.Level
		}
	}
	return top
}

var levelsDown = [...]float64{1, 0x1p-256, 0x1p-512, 0x1p-768}

// shareAt returns a normalised number as a float, with a level taken out. It is 0 if the number lies above that.
func shareAt(x wide.Number, level float64) float64 {
	if down := level - x.Level; down >= 0 && down < float64(len(levelsDown)) {
		return x.Mantissa * levelsDown[int(down)]
	}
	return 0
}

func (s *stateStays) fillShares(lo, hi int) {
	for at := lo; at < hi; at++ {
		s.shares[at] = shareAt(s.entries[at], s.level)
	}
}

// addFirst adds an ongoing first stay to a step. It has lengths of its own, and is never dropped.
func (s *stateStays) addFirst(m *work.Meter, step *stayStep, t int, last bool) {
	ending, lasting := s.lengths.firstHazards(m, t)
	there := s.first.Times(s.emission).Normal()
	if s.first = there.Scaled(lasting).Normal(); !last {
		there = there.Scaled(ending).Normal()
	}
	window := step.leaving
	step.leaving = window.Plus(there).Normal()
	if s.keeps && there.Mantissa > 0 {
		step.weight *= window.Over(step.leaving)
		if share := there.Over(step.leaving); share > 0 {
			s.firstShares = append(append(s.firstShares, make([]float64, t-len(s.firstShares))...), share)
		}
	}
}

// turn readies the backward pass, in which the shares from oldest on are those at the level.
func (s *stateStays) turn(m *work.Meter) {
	if cap(s.begun) < len(s.steps)+kernel.MostLanes {
		s.begun = m.Floats(len(s.steps) + kernel.MostLanes)
	}
	s.begun = s.begun[:cap(s.begun)]
	clear(s.begun[:len(s.steps)+kernel.MostLanes])
	clear(s.ended.Resize(s.widest + kernel.MostLanes))
	clear(s.cut.Resize(s.widest + kernel.MostLanes))
	s.oldest, s.firstLasts = len(s.steps), 0
}

// backward takes the posterior of a stay's end at step t. It returns those of being in the state, and of
// a stay's beginning there. It turns firstShares into the posteriors of the first stay's end.
func (s *stateStays) backward(t int, end float64, last bool) (gamma, begins float64) {
	step := &s.steps[t]
	if width := t + 1 - step.oldest; width > 0 {
		if step.level != s.level {
			s.level, s.oldest = step.level, t+1
		}
		s.fillShares(step.oldest, min(s.oldest, t+1))
		s.oldest = step.oldest
		byLength := s.ended
		if last {
			byLength = s.cut
		}
		gamma = s.k.Credit(s.begun[s.oldest:t+1], byLength[s.widest-width:], s.shares[s.oldest:],
			s.lengths.window(width, last), end*step.weight)
		begins, s.begun[t] = s.begun[t], 0
	}
	if t < len(s.firstShares) {
		s.firstShares[t] *= end
		s.firstLasts += s.firstShares[t]
	}
	return gamma + s.firstLasts, begins
}

// count adds the stays of a backward pass to the counts by age, whose order it leaves them in.
func (s *stateStays) count(m *work.Meter, counts *tally.Counts, times float64) {
	ended, cut := s.ended[:s.widest], s.cut[:s.widest]
	slices.Reverse(ended)
	slices.Reverse(cut)
	row := s.lengths.state
	s.countAges(m, counts, row, times, len(ended), func(age int) (_, _ float64) { return ended[age], cut[age] })
	if s.lengths.ongoing {
		s.countAges(m, counts, len(counts.Transition)+row, times, len(s.firstShares), func(age int) (_, _ float64) {
			if age == len(s.steps)-1 {
				return 0, s.firstShares[age]
			}
			return s.firstShares[age], 0
		})
	}
}

// countAges takes the stays that ended at each age, and those that were cut off there. All have lasted the ages before.
func (s *stateStays) countAges(
	m *work.Meter, counts *tally.Counts, row int, times float64, ages int, at func(age int) (ended, cut float64),
) {
	kept, older, state := s.lengths.distinctAges(m, ages), 0.0, s.lengths.state
	counts.MakeRoom(row, max(1, kept))
	for age := ages - 1; age >= 0; age-- {
		ended, cut := at(age)
		counts.Ended[row][min(age, kept-1)] += times * ended
		counts.Lasted[row][min(age, kept-1)] += times * older
		counts.Transition[state][state] += times * older
		older += ended + cut
	}
	m.AddNumbers(4 * ages)
}
