package em

import (
	"cmp"
	"errors"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/fault"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/infer"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/model"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/param"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// Data are the sequences of a fit, in an order that depends on their content alone.
type Data struct {
	Samples      []Sample
	Emissions    *emit.Set // of the kinds to be fitted
	Steps        int
	Gap          float64 // the typical one in real time, and otherwise 0
	Observations int64
	Floors       [][]stats.Floor // for each emission
	cuttings     *[uncut + 1]work.Lazy[*cutting]
}

// A Sample is one sequence.
type Sample struct {
	emit.Source
	Index int // as the caller numbered it
}

// With returns data of other sequences, with the same floors.
func (d *Data) With(meter *work.Meter, samples []Sample) *Data {
	other := &Data{Samples: samples, Emissions: d.Emissions, Floors: d.Floors, Gap: d.Gap,
		cuttings: new([uncut + 1]work.Lazy[*cutting])}
	for level := range other.cuttings {
		other.cuttings[level].Build = func(meter *work.Meter) *cutting { return other.cut(meter, level) }
	}
	for _, s := range samples {
		other.Steps += s.Len()
		other.Observations += d.Emissions.Observations(meter, s.Sequence)
	}
	return other
}

// NewData checks some sequences against a model of the kinds to be fitted. labels may be nil.
func NewData(
	meter *work.Meter, checker *model.Model, sequences []emit.Sequence, labels [][]int32, gap float64, o *param.Options,
) (*Data, error) {
	d := &Data{Samples: make([]Sample, len(sequences)), Emissions: checker.Emissions, Gap: gap}
	for i, seq := range sequences {
		s := &d.Samples[i]
		s.Index = i
		if err := checkForFitting(&s.Source, checker, seq); err != nil {
			return nil, &fault.Sequence{Sequence: i, Err: err}
		}
		if s.Labels != nil {
			return nil, &fault.Sequence{Sequence: i, Err: errors.New("it carries labels; give those to FitLabeled apart")}
		}
		if labels != nil {
			s.SetLabels(labels[i])
		}
	}
	d = d.With(meter, d.Samples)
	if d.Observations == 0 {
		return nil, errors.New("there are no observations to fit, or none with all their inputs and lags")
	}
	slices.SortFunc(d.Samples, func(a, b Sample) int {
		meter.Add(200)
		return cmp.Or(emit.Compare(&a.Source, &b.Source), a.Index-b.Index)
	})
	d.Floors = make([][]stats.Floor, len(checker.Emissions.Emitters))
	for i, e := range checker.Emissions.Emitters {
		if checker.Given.Emissions[i].Shape().Continuous {
			d.Floors[i] = d.findFloors(meter, e, o, checker.Emissions.Channels == 1)
		}
	}
	return d, nil
}

func (d *Data) findFloors(meter *work.Meter, e emit.Placed, o *param.Options, alone bool) []stats.Floor {
	counts := e.NewCounts(meter)
	for _, s := range d.Samples {
		if s.Len() > 0 && o.MinVariance == 0 {
			counts.Summarize(meter, e.Of(s.Sequence))
		}
	}
	counts.FindFloors(o, alone)
	return counts.Floors
}

// NewCounter returns a counter whose counts know the floors.
func (d *Data) NewCounter(w *infer.Workspace, m *model.Model) *Counter {
	counter := new(Counter)
	const many = 8 // sequences, which repay the memory of a backlog
	if counter.Begin(w, m); len(d.Samples) >= many {
		counter.backlog = new(emit.Backlog)
	}
	for i, floors := range d.Floors {
		counter.counts.Emissions[i].Floors = floors
	}
	return counter
}

// ChunkCount keeps each chunk's work well above the cost of its own counts. Past
// a few chunks it asks for more work still, since all their counts are held at once.
func (d *Data) ChunkCount(states int, modelSize float64) int {
	const (
		stepOperations        = 400 // what a step costs besides its transitions
		leastOperations       = 2e6 // of a chunk, to be worth handing to a thread
		fewChunks, mostChunks = 4, 64
		// The operations that a chunk must have for each byte of the model, among a few chunks and among more.
		perByteOfFew, perByteOfMany = 20, 200
	)
	operations := float64(d.Steps) * float64(stepOperations+states*states)
	few := min(fewChunks, operations/(leastOperations+perByteOfFew*modelSize))
	many := min(mostChunks, operations/(leastOperations+perByteOfMany*modelSize))
	return int(max(1, few, many))
}

// InChunks splits items into at most so many parts with about equally many steps.
func InChunks[T any](items []T, count int, stepsOf func(*T) int) (chunks [][]T) {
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

// ChunksFor is [Data.ChunkCount] for a model.
func (d *Data) ChunksFor(m *model.Model) int {
	return d.ChunkCount(m.States, model.EstimateSize(m.States, 0, m.Given.Shapes()))
}

// EachWindow cuts each sequence into windows of about one length, and visits some at even distances that hold about
// size steps together. The first comes the sooner, the nearer phase is to 1.
func (d *Data) EachWindow(size, length int, phase float64, visit func(sample, window, windows int)) {
	// Each window is taken with the same chance, by adding that up.
	chance, due := float64(size)/float64(d.Steps), phase
	for i, s := range d.Samples {
		windows := max(1, s.Len()/length)
		for k := 0; k < windows && s.Len() > 0; k++ {
			if due += chance; due >= 1 {
				due--
				visit(i, k, windows)
			}
		}
	}
}

// KnownLabels counts the labelled steps.
func (d *Data) KnownLabels() (known int) {
	for _, s := range d.Samples {
		for _, label := range s.Labels {
			if label != emit.Missing {
				known++
			}
		}
	}
	return known
}

// HasValue reports whether a step has one in some channel. Inputs do not count.
func (d *Data) HasValue(s *Sample, t int) bool { return s.Sequence[:d.Emissions.Channels].Observed(t) }

// Sum adds up a function of each sequence, in an order that threads do not change.
func (d *Data) Sum(
	schedule Scheduler, m *model.Model, of func(w *infer.Workspace, s *Sample) (float64, error),
) (float64, error) {
	chunks := InChunks(d.Samples, d.ChunksFor(m), (*Sample).Len)
	totals := make([]float64, len(chunks))
	err := schedule(len(chunks), func(w *infer.Workspace, i int) error {
		for k := range chunks[i] {
			x, err := of(w, &chunks[i][k])
			if err != nil {
				return err
			}
			totals[i] += x
		}
		return nil
	})
	return vec.Sum(totals), err
}

// LogLikelihood returns that of the observations alone.
func (d *Data) LogLikelihood(schedule Scheduler, m *model.Model) (float64, error) {
	return d.Sum(schedule, m, func(w *infer.Workspace, s *Sample) (float64, error) {
		var src emit.Source
		if err := m.Emissions.Check(&src, s.Sequence); err != nil {
			return 0, err
		}
		return w.LogLikelihood(&m.Model, &src)
	})
}

// JointLogLikelihood returns that of the observations with any labels.
func (d *Data) JointLogLikelihood(w *infer.Workspace, m *model.Model) (total float64, err error) {
	pieces := d.cuttings[uncut].Get(&w.Meter).pieces
	for i := 0; i < len(pieces) && err == nil; i++ {
		var own float64
		own, err = w.LogLikelihood(&m.Model, &pieces[i].Source)
		total += pieces[i].weight * own
	}
	return total, err
}
