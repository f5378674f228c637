package train

import (
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/model"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stderr"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// complete does for the best result all that is not needed to choose it.
func (f *fitter) complete(r *Result) (err error) {
	optimum, err := f.withoutAbsentSymbols(r.Model)
	if err != nil {
		return err
	}
	if optimum != r.Model {
		r.Model, r.Observed = optimum, nil
	}
	if f.Tol == 0 {
		f.dropSilent(optimum)
		r.Observed = nil
	}
	if err := f.settle(r); err != nil {
		return err
	}
	if r.Model != optimum || r.Observed == nil {
		if err := f.decode(r); err != nil {
			return err
		}
	}
	if r.Warnings, err = f.warnings(r, r.visits); err != nil {
		return err
	}
	separations, err := f.separations(r.Model)
	if r.Warnings = append(r.Warnings, separations...); err != nil {
		return err
	}
	if r.Outliers, r.Excerpt = f.outliers, f.excerpt(); r.Outliers != nil {
		r.Warnings = append(r.Warnings, OutlierWarning(r.Outliers))
	}
	if f.began.Inputs > 0 {
		if r.Model, err = r.Model.Uncentered(f.meter(), f.began, &f.Mask); err == nil {
			r.LogLikelihood, err = f.logLikelihood(r.Model)
		}
	}
	if !f.asked.StdErrors || err != nil {
		return err
	}
	return f.findStdErrors(r, optimum)
}

// findStdErrors measures the curvature of the likelihood where EM ended, which the result has left if it was settled.
func (f *fitter) findStdErrors(r *Result, optimum *model.Model) (err error) {
	if err := work.CheckMemory(float64(f.Threads+1)*optimum.SlotBytes(), f.asked.MemoryLimit); err != nil {
		return err
	}
	written := optimum
	if f.began.Inputs > 0 {
		if written, err = optimum.Uncentered(f.meter(), f.began, &f.Mask); err != nil {
			return err
		}
	}
	r.StdErrors, err = stderr.Of(optimum, written, f.Data, &f.Mask, f.Pool)
	return err
}

// settle gives the best result sensible values where the data say little, and scores it again.
// A tolerance of 0 asks for plain EM, and gets nothing else.
func (f *fitter) settle(r *Result) (err error) {
	if f.Tol == 0 || f.MaxIter == 0 {
		return nil
	}
	learned := r.Model
	if r.Model, err = f.withUnseenExits(r.Model, r.visits); err == nil && r.Converged {
		r.Model, err = f.withDrawnStart(r.Model, r.visits)
	}
	if err != nil || r.Model == learned {
		return err
	}
	r.LogLikelihood, err = f.logLikelihood(r.Model)
	return err
}
