package steps

import (
	"math"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/jsontext"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
	"gonum.org/v1/gonum/floats"
)

// A Column is one that hmm_steps and decoded tables both have.
type Column struct {
	Name, Declared string
	// Results are those of the algorithms that it shows.
	Results hmm.Results
	// Compute works it out for a whole sequence, unless that has been done.
	Compute func(*Decoder, *Decoding) error
	// Value may write JSON at the end of w.
	Value func(d *Decoding, t int, w *jsontext.Writer) sqlite.Value
}

// Columns begins with those that SELECT * shows: two in a decoded table, and six in hmm_steps.
var Columns = []Column{
	{"state", "NUMERIC", hmm.PathResult, (*Decoder).Decode,
		func(d *Decoding, t int, _ *jsontext.Writer) sqlite.Value {
			if d.Path == nil {
				return sqlite.NullValue
			}
			return d.Model.States.Value(int(d.Path[t]))
		}},
	{"prob", "REAL", hmm.PathResult | hmm.PosteriorResult, (*Decoder).weighPath,
		func(d *Decoding, t int, _ *jsontext.Writer) sqlite.Value {
			return realAt(d.probs, t)
		}},
	{"filtered", "NUMERIC", hmm.FilteredResult, (*Decoder).track,
		func(d *Decoding, t int, _ *jsontext.Writer) sqlite.Value {
			return d.Model.States.Value(int(d.estimates[t].Filtered))
		}},
	{"filtered_prob", "REAL", hmm.FilterResult, (*Decoder).track,
		func(d *Decoding, t int, _ *jsontext.Writer) sqlite.Value {
			return sqlite.RealValue(d.estimates[t].Prob)
		}},
	{"predicted", "NUMERIC", hmm.PredictedResult, (*Decoder).track,
		func(d *Decoding, t int, _ *jsontext.Writer) sqlite.Value {
			return d.Model.States.Value(int(d.estimates[t].Predicted))
		}},
	{"surprise", "REAL", hmm.FilterResult, (*Decoder).track,
		func(d *Decoding, t int, _ *jsontext.Writer) sqlite.Value {
			return sqlite.RealValue(d.estimates[t].Surprise)
		}},
	{"run", "INTEGER", hmm.PathResult, (*Decoder).numberRuns,
		func(d *Decoding, t int, _ *jsontext.Writer) sqlite.Value {
			if d.Path == nil {
				return sqlite.NullValue
			}
			return sqlite.IntValue(int64(d.runs[t].Number))
		}},
	{"probs", "TEXT", hmm.PosteriorResult, (*Decoder).smooth,
		func(d *Decoding, t int, w *jsontext.Writer) sqlite.Value {
			return d.byState(w, d.smoothed, t)
		}},
	{"filtered_probs", "TEXT", hmm.FilterResult, (*Decoder).follow,
		func(d *Decoding, t int, w *jsontext.Writer) sqlite.Value {
			return d.byState(w, d.followed, 2*t+1)
		}},
	{"predicted_probs", "TEXT", hmm.FilterResult, (*Decoder).follow,
		func(d *Decoding, t int, w *jsontext.Writer) sqlite.Value {
			return d.byState(w, d.followed, 2*t)
		}},
	{"expected", "NUMERIC", hmm.ExpectedResult, (*Decoder).expect,
		func(d *Decoding, t int, w *jsontext.Writer) sqlite.Value {
			return d.byChannel(w, d.expected, t)
		}},
	{"p_value", "REAL", hmm.PValueResult, (*Decoder).findPValues,
		func(d *Decoding, t int, _ *jsontext.Writer) sqlite.Value {
			return realAt(d.pValues, t)
		}},
	{"residual", "NUMERIC", hmm.ResidualResult, (*Decoder).findResiduals,
		func(d *Decoding, t int, w *jsontext.Writer) sqlite.Value {
			return d.byChannel(w, d.residuals, t)
		}},
	{"expected_low", "NUMERIC", hmm.IntervalResult, (*Decoder).findIntervals,
		func(d *Decoding, t int, w *jsontext.Writer) sqlite.Value {
			return d.byChannel(w, d.intervals[:len(d.intervals)/2], t)
		}},
	{"expected_high", "NUMERIC", hmm.IntervalResult, (*Decoder).findIntervals,
		func(d *Decoding, t int, w *jsontext.Writer) sqlite.Value {
			return d.byChannel(w, d.intervals[len(d.intervals)/2:], t)
		}},
	// A chain with several clusters never forgets, so these always have the whole sequence.
	{"cluster", "NUMERIC", hmm.PosteriorResult, (*Decoder).findCluster,
		func(d *Decoding, _ int, _ *jsontext.Writer) sqlite.Value {
			if d.clusterProbs == nil {
				return sqlite.NullValue
			}
			return d.Model.Clusters.Value(floats.MaxIdx(d.clusterProbs))
		}},
	{"cluster_prob", "REAL", hmm.PosteriorResult, (*Decoder).findCluster,
		func(d *Decoding, _ int, _ *jsontext.Writer) sqlite.Value {
			if d.clusterProbs == nil {
				return sqlite.NullValue
			}
			return sqlite.RealValue(floats.Max(d.clusterProbs))
		}},
}

func realAt(values []float64, t int) sqlite.Value {
	if values == nil {
		return sqlite.NullValue
	}
	return sqlite.RealValue(values[t])
}

// jsonFrom returns what write adds to w as a value of its own.
func jsonFrom(w *jsontext.Writer, write func()) sqlite.Value {
	w.Open('[') // so that no comma comes before it
	start := len(w.Bytes)
	write()
	return sqlite.JSONValue(w.Bytes[start:])
}

// byState returns one row of probabilities, which are NaN where they are undefined.
func (d *Decoding) byState(w *jsontext.Writer, rows []float64, row int) sqlite.Value {
	n := d.Model.States.Len()
	if rows == nil || math.IsNaN(rows[row*n]) {
		return sqlite.NullValue
	}
	return jsonFrom(w, func() { d.Model.States.WriteProbs(w, rows[row*n:][:n]) })
}

// byChannel returns a step: bare if there is one channel, and NULL if all are missing.
func (d *Decoding) byChannel(w *jsontext.Writer, seq hmm.Sequence, t int) sqlite.Value {
	layout := &d.Model.Layout
	at := func(c int) sqlite.Value {
		if seq[c].Symbols != nil {
			return layout.Channels[c].Symbols.Value(int(seq[c].Symbols[t]))
		}
		if math.IsNaN(seq[c].Values[t]) {
			return sqlite.NullValue
		}
		return sqlite.RealValue(seq[c].Values[t])
	}
	if len(seq) == 1 {
		return at(0)
	}
	for c := range seq {
		if at(c).Type != sqlite.Null {
			return jsonFrom(w, func() { layout.AppendReals(w, seq, t) })
		}
	}
	return sqlite.NullValue
}
