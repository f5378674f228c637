package sqlfunc

import (
	"math"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/bridge"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/document"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sequence"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
)

// A likelihood is what hmm_prob and hmm_loglik report.
type likelihood struct {
	logProb  float64
	length   int
	clusters []float64 // the probability of each; nil if the sequence has none
	gaps
}

// A likelihoodForm gives the result of one of them.
type likelihoodForm struct {
	json bool
}

var loglik, prob = likelihoodForm{json: false}, likelihoodForm{json: true}

func (f likelihoodForm) of(s *session, m *document.Model, seq hmm.Sequence, _ []sqlite.Value) (sqlite.Value, error) {
	s.decoder.ForwardRuns++
	logProb, err := s.space.LogLikelihood(m.Model, seq)
	l := likelihood{logProb: logProb, length: seq.Len()}
	if f.json {
		l.gaps = s.gaps()
	}
	if f.json && err == nil && !math.IsInf(logProb, -1) {
		l.clusters, err = s.space.ClusterProbs(m.Model, seq)
	}
	return f.result(s, m, l), err
}

func (f likelihoodForm) result(s *session, m *document.Model, l likelihood) sqlite.Value {
	if !f.json {
		return sqlite.RealValue(l.logProb)
	}
	w := s.beginShort()
	writeProbability(w.Open('{'), l.logProb)
	w.Key("length").Int(l.length)
	if l.clusters != nil {
		m.Clusters.WriteReals(w.Key(document.ClustersKey), l.clusters, true)
	} else if m.Clusters != nil {
		w.Key(document.ClustersKey).Raw("null")
	}
	return l.finish(w)
}

// A runningLikelihood is the row form. Over a window that grows in order of time, it filters only the new rows.
type runningLikelihood struct {
	rowAggregate
	form likelihoodForm

	belief  document.Belief // after the first rows of the frame
	gaps    gaps
	lastRow int // the latest of those in time
}

func (s *session) onRunningRows(form likelihoodForm) func() bridge.Aggregate {
	function := form.of
	return func() bridge.Aggregate {
		return &runningLikelihood{rowAggregate: rowAggregate{s: s, function: function}, form: form,
			belief: document.NoBelief}
	}
}

func (r *runningLikelihood) Final(frame bridge.Frame) (sqlite.Value, error) {
	grown := r.latest.asked && frame.Dropped == 0 && frame.Len() > r.latest.rows
	if !grown || frame.Len() > r.belief.Steps && !r.advance(frame.Rows) {
		return r.rowAggregate.Final(frame)
	}
	l := likelihood{r.model.Ended(r.belief.Belief), r.belief.Steps, r.model.ClusterProbsAfter(r.belief.Belief), r.gaps}
	if r.form.json && r.model.Clusters != nil && l.clusters == nil {
		return r.rowAggregate.Final(frame)
	}
	return r.form.result(r.s, r.model.Model, l), nil
}

// advance reports false unless the new rows are valid and come after the others. A pass over all rows then sees why.
func (r *runningLikelihood) advance(rows sqlite.Rows) bool {
	done := r.belief.Steps
	seq, err := r.read(rows.From(done))
	if err != nil {
		return false
	}
	first, last := done+r.s.rows.Row(0), done+r.s.rows.Row(seq.Len()-1)
	if all := (sequence.Rows{Rows: rows}); done > 0 && !all.Precedes(r.lastRow, first, firstColumn) {
		return false
	}
	if r.s.advance(r.model.Model, &r.belief, seq) != nil {
		return false
	}
	added := r.s.gaps()
	r.lastRow, r.gaps = last, gaps{r.gaps.missing + added.missing, r.gaps.unknown + added.unknown}
	return true
}
