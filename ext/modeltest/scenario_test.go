package modeltest

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
)

// A scenario is a true model, data from it, and the options of a fit.
type scenario struct {
	session
	*rand.Rand
	traits []string // the families and features that were drawn

	states   []string
	channels []string
	families []family // of each channel
	inputs   []string
	spacing  float64
	lengths  []int
	gap      func() float64 // draws the time between two steps, if the model measures it

	written        object // the true model as it was drawn, before hmm_model gave it its usual form
	truth, options object
	data           dataset
	path           []string // the true state of each step
	fitted         fit
}

// A dataset has sequences of steps, each of which has its channels and then its inputs.
type dataset struct {
	values [][][]any
	times  [][]float64
	labels [][]any
	text   *json.RawMessage // of obs, once it is known
}

// obs returns the list of sequences as the SQL functions take them.
func (d dataset) obs() json.RawMessage {
	if *d.text == nil {
		sequences := make([][]any, len(d.values))
		for i, steps := range d.values {
			for t, values := range steps {
				var step any = values
				if d.times != nil {
					step = object{"t": d.times[i][t], "value": values}
				}
				sequences[i] = append(sequences[i], step)
			}
		}
		*d.text, _ = json.Marshal(sequences) // they came from JSON
	}
	return *d.text
}

// mapped returns a copy in which f has changed the numbers of one channel or input.
func (d dataset) mapped(column int, f func(float64) float64) dataset {
	d.values, d.text = convert[[][][]any](d.values), new(json.RawMessage)
	for _, step := range slices.Concat(d.values...) {
		if x, ok := step[column].(float64); ok {
			step[column] = f(x)
		}
	}
	return d
}

// opening returns the first steps of the first sequence, for a check that is no sharper on more.
func (d dataset) opening() dataset {
	const steps = 60
	first := d.values[0][:min(steps, len(d.values[0]))]
	return dataset{values: [][][]any{first}, times: d.times, text: new(json.RawMessage)}
}

func (d dataset) unlabeled() dataset {
	d.labels = nil
	return d
}

// manySequences is about as many as tell how the start depends on an input.
const manySequences = 20

// The distances between the levels of neighbouring states.
const overlapping, distant = 2.0, 7.0

func (s *scenario) draw() {
	s.states = []string{"a", "b", "c"}[:pick(s, 1, 2, 2, 2, 2, 3, 3, 3)]
	s.lengths = pick(s, []int{2 + s.IntN(10)}, []int{1, 3, 8}, []int{100}, []int{150}, []int{200}, []int{90, 1, 40},
		slices.Repeat([]int{12}, 12), slices.Repeat([]int{4}, 3*manySequences),
		slices.Repeat([]int{40}, 4), []int{600 + s.IntN(2000)})
	s.drawEmissions()
	s.truth["start"] = keyed(s.states, func(int) any { return 1 / float64(len(s.states)) })
	s.setTransitions(func() float64 { return 0.05 + 0.2*s.Float64() })
	s.addFeatures(modelFeatures)
	s.written, s.truth = s.truth, s.mustDocument(`SELECT hmm_model(%s)`, s.truth)
	if s.has("scored") {
		s.sampleScores()
	} else {
		s.sample()
	}
	s.addFeatures(fitFeatures)
}

func (s *scenario) drawEmissions() {
	var names []string
	f := pick(s, families...)
	for range pick(s, 1, 1, 1, 2, 2, 3) {
		if s.chance(0.5) {
			f = pick(s, families[0], pick(s, families...), pick(s, families...)) // Gaussians have the most options
		}
		if f.name == "multinomial" && slices.Contains(names, f.name) {
			continue
		}
		s.families, names = append(s.families, f), append(names, f.name)
		if first := f.emission; f.name == "multinomial" {
			rest := f
			rest.emission = func(l float64) object { return object{"probs": 1 - number(first(l), "probs")} }
			s.families, names = append(s.families, rest), append(names, f.name)
		}
	}
	for c := range names {
		s.channels = append(s.channels, fmt.Sprint("y", c))
	}
	s.spacing, s.traits = pick(s, overlapping, distant, distant), slices.Clone(names)
	levels := []float64{0, s.spacing, s.spacing * (2 + s.Float64())}
	s.options = object{"family": names, "channels": s.channels, "states": s.states}
	s.truth = with(s.options, object{"emission": keyed(s.states, func(i int) any {
		return keyed(s.channels, func(c int) any { return s.families[c].emission(levels[i]) })
	})})
}

// setTransitions draws the probability of each move, and gives what remains to staying.
func (s *scenario) setTransitions(move func() float64) {
	s.truth["transition"] = keyed(s.states, func(i int) any {
		row, stay := s.moves(i, func() any { return move() / float64(len(s.states)-1) }), 1.0
		for _, next := range s.states {
			stay -= numberOrZero(row, next)
		}
		return with(row, object{s.states[i]: stay})
	})
}

// moves returns a value for each state but the one given.
func (s *scenario) moves(from int, value func() any) object {
	return keyed(slices.Delete(slices.Clone(s.states), from, from+1), func(int) any { return value() })
}

// eachEmission visits what each state emits in each channel, in a model that has a family for each channel.
func (s *scenario) eachEmission(model object, visit func(state, channel int, emission object)) {
	for i, state := range s.states {
		for c, channel := range s.channels {
			visit(i, c, child(child(model["emission"], state), channel).(object))
		}
	}
}

func (s *scenario) addInput(name string) {
	if !slices.Contains(s.inputs, name) {
		s.inputs = append(s.inputs, name)
		s.truth["inputs"], s.options["inputs"] = s.inputs, s.inputs
	}
}

func (s *scenario) sample() {
	s.data.text = new(json.RawMessage)
	for _, length := range s.lengths {
		var future []any
		var times []float64
		for now := 0.0; len(future) < length; {
			var step any = keyed(s.inputs, func(int) any { return s.NormFloat64() })
			if s.gap != nil {
				now += s.gap()
				times, step = append(times, now), object{"t": now, "value": step}
			}
			if s.gap != nil && s.inputs == nil {
				step = now
			}
			future = append(future, step)
		}
		var steps any = future
		if s.gap == nil && s.inputs == nil {
			steps = length
		}
		drawn := s.mustDocument(`SELECT hmm_sample(%s, %v, %v)`, s.truth, steps, int(s.Int32()))
		var values [][]any
		for t, step := range drawn["obs"].([]any) {
			if s.gap != nil { // an end comes sooner than planned
				times[t], step = number(step.(object), "t"), child(step, "value")
			}
			row := []any{step}
			if named, ok := step.(object); ok {
				row = nil
				for _, name := range slices.Concat(s.channels, s.inputs) {
					row = append(row, named[name])
				}
			}
			values = append(values, row)
		}
		s.data.values, s.path = append(s.data.values, values), append(s.path, convert[[]string](drawn["path"])...)
		if s.gap != nil {
			s.data.times = append(s.data.times, times[:len(values)])
		}
	}
}

func pick[T any](s *scenario, choices ...T) T { return choices[s.IntN(len(choices))] }

func (s *scenario) chance(p float64) bool { return s.Float64() < p }

// has reports whether any of these families or features was drawn.
func (s *scenario) has(traits ...string) bool {
	return slices.ContainsFunc(traits, func(trait string) bool { return slices.Contains(s.traits, trait) })
}

func (s *scenario) count(wanted func(family) bool) (channels int) {
	for _, f := range s.families {
		if wanted(f) {
			channels++
		}
	}
	return channels
}

func (s *scenario) gaussians() int {
	return s.count(func(f family) bool { return f.name == "gaussian" })
}

// gaussiansApart reports whether a channel of another family lies between two Gaussian ones.
func (s *scenario) gaussiansApart() bool {
	isGaussian := func(f family) bool { return f.name == "gaussian" }
	first := max(0, slices.IndexFunc(s.families, isGaussian))
	return slices.ContainsFunc(s.families[first+s.gaussians():], isGaussian)
}

func (s *scenario) familyOf(e estimate) family {
	return s.families[max(0, slices.Index(s.channels, e.Channel))]
}

// long reports whether the data are enough for a fit to cut them into pieces, and too many to search quickly.
func (s *scenario) long() bool { return s.lengths[0] > 500 }

// ample reports whether each state shows each channel often enough to determine its parameters.
func (s *scenario) ample() bool {
	const enough = 25
	seen := s.stepsOfStates(func(step []any) bool { return !slices.Contains(step, nil) })
	return !slices.ContainsFunc(s.states, func(state string) bool { return seen[state] < enough })
}

// stepsOfStates returns how many of the steps that count each true state has.
func (s *scenario) stepsOfStates(counts func(step []any) bool) map[string]int {
	seen := map[string]int{}
	for t, step := range slices.Concat(s.data.values...) {
		if counts(step) {
			seen[s.path[t]]++
		}
	}
	return seen
}

// separated reports whether the first channel tells the states apart so plainly that there is one sensible fit.
func (s *scenario) separated() bool {
	return s.ample() && !s.long() && s.families[0].ordered && s.spacing == distant &&
		!s.has("mixture", "zero", "a diffuse state")
}
