package steps

import (
	"math"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/store"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// A Decoding is what has been worked out for one sequence.
// Each part is computed when a query first reads a column that needs it.
type Decoding struct {
	Model *store.Entry
	Seq   hmm.Sequence
	Bytes int
	// Margins are how many steps at the beginning and at the end are only evidence, and will not be shown.
	Margins [2]int

	decoded    bool
	Path       []int32 // nil if impossible
	runNumbers []int32
	probs      []float64
	estimates  []hmm.Estimate
	smoothed   []float64 // a row for each step; nil if impossible
	followed   []float64 // two rows for each step: predicted and filtered
	pValues    []float64

	expected, residuals hmm.Sequence
}

// Hold accounts for memory that d is about to take.
func (dec *Decoder) Hold(d *Decoding, bytes int) error {
	d.Bytes += bytes
	return hmm.CheckMemory(float64(d.Bytes), dec.Space.MemoryLimit)
}

// Decode sets the path.
func (dec *Decoder) Decode(d *Decoding) error {
	if d.decoded {
		return nil
	}
	path, err := dec.Viterbi(d.Model.Model, d.Seq)
	if err == nil && path.States != nil {
		d.Path, err = work.Append(dec.Meter, []int32{}, path.States)
	}
	d.decoded, d.Bytes = err == nil, d.Bytes+4*len(d.Path)
	return err
}

func (dec *Decoder) weighPath(d *Decoding) error {
	if err := dec.Decode(d); err != nil || d.probs != nil || d.Path == nil {
		return err
	}
	if err := dec.Hold(d, 8*len(d.Path)); err != nil {
		return err
	}
	probs := work.Grow[float64](nil, len(d.Path))
	_, err := dec.Posterior(d.Model.Model, d.Seq, func(t int, step []float64) { probs = append(probs, step[d.Path[t]]) })
	if err == nil {
		d.probs = probs
	}
	return err
}

func (dec *Decoder) track(d *Decoding) error {
	if d.estimates != nil {
		return nil
	}
	if err := dec.Hold(d, 24*d.Seq.Len()); err != nil {
		return err
	}
	dec.ForwardRuns++
	estimates, err := dec.Space.Track(d.Model.Model.Model, d.Seq)
	if err == nil {
		d.estimates = estimates
	}
	return err
}

// BeginsRun reports whether a step has another state than the one before, or follows steps that have no row.
func (d *Decoding) BeginsRun(t int) bool {
	return t == 0 || d.Path[t] != d.Path[t-1] || d.FollowsGap(t, 0)
}

// FollowsGap reports whether a step comes later after the one before than both the model's step and a tolerated time.
func (d *Decoding) FollowsGap(t int, tolerated float64) bool {
	const rounding = 1 + 1e-9 // as of 0.3 / 0.1
	if !d.Model.Params.Stepped {
		return false
	}
	steps := d.Seq.Gaps()[t]
	return steps > 1 && steps > rounding*tolerated/d.Model.Layout.Clock.Tick()
}

func (dec *Decoder) numberRuns(d *Decoding) error {
	if err := dec.Decode(d); err != nil || d.runNumbers != nil {
		return err
	}
	d.runNumbers = make([]int32, len(d.Path))
	for t := 1; t < len(d.Path); t++ {
		d.runNumbers[t] = d.runNumbers[t-1]
		if d.BeginsRun(t) {
			d.runNumbers[t]++
		}
	}
	return dec.Hold(d, 4*len(d.Path))
}

func (dec *Decoder) smooth(d *Decoding) error {
	if err := dec.Decode(d); err != nil || d.smoothed != nil || d.Path == nil {
		return err
	}
	size := d.Seq.Len() * d.Model.States.Len()
	if err := dec.Hold(d, 8*size); err != nil {
		return err
	}
	rows := work.Grow[float64](nil, size)
	_, err := dec.Posterior(d.Model.Model, d.Seq, func(_ int, probs []float64) { rows = append(rows, probs...) })
	if err == nil {
		d.smoothed = rows
	}
	return err
}

func (dec *Decoder) follow(d *Decoding) error {
	if d.followed != nil {
		return nil
	}
	n := d.Model.States.Len()
	size := 2 * n * d.Seq.Len()
	if err := dec.Hold(d, 8*size); err != nil {
		return err
	}
	rows := work.Grow[float64](nil, size)[:size]
	dec.ForwardRuns++
	err := dec.Space.Follow(d.Model.Model.Model, d.Seq, func(t int, predicted, filtered []float64) {
		for i, probs := range [...][]float64{predicted, filtered} {
			row := rows[(2*t+i)*n:][:n]
			row[0] = math.NaN()
			copy(row, probs)
		}
	})
	if err == nil {
		d.followed = rows
	}
	return err
}

// check sets one of the parts that compare each step with its forecast, unless it is set.
func check[T ~[]E, E any](dec *Decoder, d *Decoding, part *T, compare func(*hmm.Model, hmm.Sequence) (T, error)) error {
	if *part != nil {
		return nil
	}
	if err := dec.Hold(d, 8*len(d.Seq)*d.Seq.Len()); err != nil {
		return err
	}
	dec.ForwardRuns++
	result, err := compare(d.Model.Model.Model, d.Seq)
	if err == nil {
		*part = result
	}
	return err
}

func (dec *Decoder) expect(d *Decoding) error { return check(dec, d, &d.expected, dec.Space.Expected) }

func (dec *Decoder) findPValues(d *Decoding) error {
	return check(dec, d, &d.pValues, func(m *hmm.Model, seq hmm.Sequence) ([]float64, error) {
		return dec.Space.PValuesOf(m, seq, d.Margins[0], seq.Len()-d.Margins[1])
	})
}

func (dec *Decoder) findResiduals(d *Decoding) error {
	return check(dec, d, &d.residuals, dec.Space.Residuals)
}
