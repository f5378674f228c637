package train

import (
	"cmp"
	"errors"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/fault"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/infer"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/model"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// A dataset is the sequences of a fit, in an order that depends on their content alone.
type dataset struct {
	data         []sample
	emissions    *emit.Set // of the kinds to be fitted
	steps        int
	gap          float64   // the typical one in real time, and otherwise 0
	center       []float64 // of the inputs
	observations int64
	floors       [][]stats.Floor // for each emission
	cuttings     *[uncut + 1]work.Lazy[*cutting]
}

// withData returns a dataset of other sequences, with the same floors.
func (d *dataset) withData(meter *work.Meter, data []sample) *dataset {
	other := &dataset{data: data, emissions: d.emissions, floors: d.floors, gap: d.gap, center: d.center,
		cuttings: new([uncut + 1]work.Lazy[*cutting])}
	for level := range other.cuttings {
		other.cuttings[level].Build = func(meter *work.Meter) *cutting { return other.cut(meter, level) }
	}
	for _, s := range data {
		other.steps += s.Len()
		other.observations += d.emissions.Observations(meter, s.Sequence)
	}
	return other
}

type sample struct {
	emit.Source
	index int // as the caller numbered it
}

func newDataset(
	meter *work.Meter, checker *model.Model, sequences []emit.Sequence, labels [][]int32, o *emit.Options,
) (*dataset, error) {
	d := &dataset{data: make([]sample, len(sequences)), emissions: checker.Emissions}
	for i, seq := range sequences {
		s := &d.data[i]
		s.index = i
		if err := checkForFitting(&s.Source, checker, seq); err != nil {
			return nil, &fault.Sequence{Sequence: i, Err: err}
		}
		if labels != nil {
			s.SetLabels(labels[i])
		}
	}
	d = d.withData(meter, d.data)
	if d.observations == 0 {
		return nil, errors.New("there are no observations to fit, or none with all their inputs and lags")
	}
	slices.SortFunc(d.data, func(a, b sample) int {
		meter.Add(200)
		return cmp.Or(emit.Compare(&a.Source, &b.Source), a.index-b.index)
	})
	d.floors = make([][]stats.Floor, len(checker.Emissions.Emitters))
	for i, e := range checker.Emissions.Emitters {
		if checker.Given.Emissions[i].Shape().Continuous {
			d.floors[i] = d.findFloors(meter, e, o, checker.Emissions.Channels == 1)
		}
	}
	return d, nil
}

func (d *dataset) findFloors(meter *work.Meter, e emit.Placed, o *emit.Options, alone bool) []stats.Floor {
	counts := e.NewCounts(meter)
	for _, s := range d.data {
		if s.Len() > 0 && o.MinVariance == 0 {
			counts.Summarize(meter, e.Of(s.Sequence))
		}
	}
	counts.FindFloors(o, alone)
	return counts.Floors
}

// newCounter returns a counter whose counts know the floors.
func (d *dataset) newCounter(w *infer.Workspace, m *model.Model) *Counter {
	counter := new(Counter)
	counter.Begin(w, m)
	for i, floors := range d.floors {
		counter.counts.Emissions[i].Floors = floors
	}
	return counter
}

// chunkCount keeps each chunk's work well above the cost of its own counts. Past
// a few chunks it asks for more work still, since all their counts are held at once.
func (d *dataset) chunkCount(states int, modelSize float64) int {
	operations := float64(d.steps) * float64(400+states*states)
	few, many := min(4, operations/(2e6+20*modelSize)), min(64, operations/(2e6+200*modelSize))
	return int(max(1, few, many))
}

// inChunks splits items into at most so many parts with about equally many steps.
func inChunks[T any](items []T, count int, stepsOf func(*T) int) (chunks [][]T) {
	first, steps, total := 0, 0, 0
	for i := 0; i < len(items) && count > 1; i++ {
		total += stepsOf(&items[i])
	}
	for i := 0; i < len(items) && len(chunks) < count-1; i++ {
		steps += stepsOf(&items[i])
		if steps*count >= (len(chunks)+1)*total {
			chunks = append(chunks, items[first:i+1])
			first = i + 1
		}
	}
	if first < len(items) {
		chunks = append(chunks, items[first:])
	}
	return chunks
}

func (d *dataset) chunksFor(m *model.Model) int {
	return d.chunkCount(m.States, model.EstimateSize(m.States, 0, m.Given.Shapes()))
}

// knownLabels counts the labelled steps.
func (d *dataset) knownLabels() (known int) {
	for _, s := range d.data {
		for _, label := range s.Labels {
			if label != emit.Missing {
				known++
			}
		}
	}
	return known
}
