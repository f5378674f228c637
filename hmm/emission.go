package hmm

import "github.com/sqlite-hmm/sqlite-hmm/hmm/internal/kernel"

// An Emission is a [Categorical], a [Gaussian] or a [Poisson].
type Emission interface {
	Shape() Shape
	compile(w *Workspace, k kernel.Set) (emitter, error)
	// reordered returns a deep copy whose state i is state order[i].
	reordered(w *Workspace, order []int) Emission
}

// A Family is a kind of emission.
type Family int

// The families.
const (
	CategoricalFamily Family = iota
	GaussianFamily
	PoissonFamily
)

func (f Family) String() string { return [...]string{"categorical", "gaussian", "poisson"}[f] }

// A Shape describes an emission without its parameters.
type Shape struct {
	Family   Family
	Channels int // only a Gaussian has more than 1; 0 means 1

	Symbols int      // categorical: the size of the alphabet
	Words   []string // categorical: the spelling of each symbol, if rare words are modelled
	Unknown bool     // categorical: whether symbols outside the alphabet are allowed

	Components int  // Gaussian: the size of the largest mixture
	Full       bool // Gaussian: whether it has covariances
}

// floatsPerState bounds the memory of a compiled emission.
func (s Shape) floatsPerState() float64 {
	channels := float64(max(1, s.Channels))
	perComponent := 16 + 8*channels
	if s.Full {
		perComponent += 4 * channels * channels
	}
	return 4*float64(s.Symbols) + (longestSuffix+1)*float64(len(s.Words)) + perComponent*float64(max(1, s.Components))
}

// An emitter is an emission ready to run. It sees only its own channels, and
// works on rows with one lane per state.
type emitter interface {
	// check validates a sequence. It is plain if it can index a table of emissions directly.
	check(channels []Channel, steps int) (plain bool, err error)
	// cost is the rough number of operations for one step.
	cost() int
	// addLogs adds the log densities of steps from lo on to rows, or the part
	// that all states share to offsets, which has one element per step.
	addLogs(w *Workspace, rows, offsets []float64, channels []Channel, lo int)

	newCounts(w *Workspace) EmissionCounts
	// tally adds the steps from lo on, weighted by the rows of gamma.
	tally(w *Workspace, counts *EmissionCounts, gamma []float64, channels []Channel, lo int)
	// update returns the emission that best explains counts.
	update(w *Workspace, counts *EmissionCounts, o *Options) (Emission, error)
	// parameters counts the numbers that update is free to choose.
	parameters(w *Workspace, o *Options) int

	// expect describes each channel's next observation, given a distribution over states.
	expect(w *Workspace, states []float64) []Expectation
	// sampler returns a function that appends one observation to each channel.
	sampler(w *Workspace, rng *random) func(state int, channels []Channel)
}

// placed is an emitter with the range of channels that it reads.
type placed struct {
	emitter
	first, end int
}

func (p placed) of(seq Sequence) []Channel { return seq[p.first:p.end] }
