package train

import (
	"math"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/em"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/model"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/param"
)

// A Result is a fitted model with what is known of the fit.
type Result struct {
	Model         *model.Model
	LogLikelihood float64
	History       []float64
	Converged     bool
	confined      *param.Key // the anchor of a line that has stopped at its bound
	stalled       bool
	Parameters    int
	Observations  int64
	Warnings      []Warning
	Outliers      []Outlier
	StdErrors     map[param.Key]float64
	PathLogProb   float64 // of the observations with their Viterbi paths
	Observed      []Observed
	Excerpt       []emit.Sequence // of the data, to check the model on
	NoMoreStates  error           // why one more was impossible, if it was
	Spurious      em.Spurious

	run    *em.Run
	visits []float64
}

// AIC returns 2k − 2 log L.
func (r *Result) AIC() float64 { return 2*float64(r.Parameters) - 2*r.LogLikelihood }

// BIC returns k log n − 2 log L.
func (r *Result) BIC() float64 {
	return math.Log(float64(r.Observations))*float64(r.Parameters) - 2*r.LogLikelihood
}

// ICL returns the BIC of the observations together with their likeliest states.
func (r *Result) ICL() float64 { return r.BIC() + 2*(r.LogLikelihood-r.PathLogProb) }

// A Criterion chooses the number of states.
type Criterion int

// The criteria, as package hmm documents them.
const (
	BIC Criterion = iota
	AIC
	ICL
)

// Of returns a result's score, of which less is better.
func (c Criterion) Of(r *Result) float64 {
	return [...]float64{BIC: r.BIC(), AIC: r.AIC(), ICL: r.ICL()}[c] + 2*r.Spurious.Total()
}
