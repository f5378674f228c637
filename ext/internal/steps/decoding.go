package steps

import (
	"cmp"
	"math"
	"slices"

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
	Level   float64 // of the intervals; 0 for [hmm.DefaultLevel]

	decoded   bool
	Path      []int32 // nil if impossible
	runs      []Run
	probs     []float64
	estimates []hmm.Estimate
	smoothed  []float64 // a row for each step; nil if impossible
	followed  []float64 // two rows for each step: predicted and filtered
	pValues   []float64

	expected, residuals hmm.Sequence
	intervals           hmm.Sequence // the low ends of all channels, and then the high ones

	clustered    bool
	clusterProbs []float64 // nil if there are none, or it is impossible
}

// Hold accounts for memory that d is about to take.
func (dec *Decoder) Hold(d *Decoding, bytes int) error { return dec.Reserve(&d.Bytes, bytes) }

// Reserve adds to a total of memory, and fails if that is then over the limit.
func (dec *Decoder) Reserve(total *int, bytes int) error {
	*total += bytes
	return hmm.CheckMemory(float64(*total), dec.Space.MemoryLimit)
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

func (dec *Decoder) findIntervals(d *Decoding) error {
	return check(dec, d, &d.intervals, func(m *hmm.Model, seq hmm.Sequence) (hmm.Sequence, error) {
		if err := dec.Hold(d, 8*len(seq)*seq.Len()); err != nil { // for the second end
			return nil, err
		}
		level := cmp.Or(d.Level, hmm.DefaultLevel)
		low, high, err := dec.Space.IntervalsOf(m, seq, level, d.Margins[0], seq.Len()-d.Margins[1])
		return slices.Concat(low, high), err
	})
}

func (dec *Decoder) findCluster(d *Decoding) error {
	if d.clustered || d.Model.Clusters == nil {
		return nil
	}
	_, err := dec.Posterior(d.Model.Model, d.Seq, func(t int, probs []float64) {
		if t == 0 {
			d.clusterProbs = d.Model.ClusterProbsAt(probs)
		}
	})
	d.clustered = err == nil
	return err
}
