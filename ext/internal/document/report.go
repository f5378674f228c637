package document

import (
	"cmp"
	"math"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/jsontext"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
)

// Report returns the "fit" member of a document.
func (m *Model) Report(r *hmm.Report, outliers []Outlier, space *hmm.Workspace) ([]byte, error) {
	var w jsontext.Writer
	scores := func(r *hmm.Report) {
		w.Key("log_likelihood").Real(r.LogLikelihood)
		w.Key("aic").Real(r.AIC)
		w.Key("bic").Real(r.BIC)
		w.Key("icl").Real(r.ICL)
		w.Key("parameters").Int(r.Parameters)
		w.Key("converged").Bool(r.Converged)
	}
	w.Open('{')
	scores(r)
	w.Key("iterations").Int(len(r.History))
	w.Key("sequences").Int(r.Sequences)
	w.Key("observations").Int(int(r.Observations))
	w.Key("warnings").Open('[')
	for _, warning := range r.Warnings {
		w.Open('{').Key("code").Text(warning.Code)
		w.Key("message").Text(m.warningMessage(warning))
		w.Close('}')
	}
	w.Close(']')
	if outliers != nil {
		m.writeOutliers(&w, outliers)
	}
	if r.Candidates != nil {
		w.Key("at_range_end").Bool(r.AtRangeEnd)
		w.Key("candidates").Open('[')
		for i := range r.Candidates {
			w.Open('{').Key("states").Int(r.Candidates[i].States)
			scores(&r.Candidates[i])
			w.Close('}')
		}
		w.Close(']')
	}
	if r.StdErrors != nil {
		parameters, err := space.Parameters(m.Model)
		if err != nil {
			return nil, err
		}
		// By place and not by path, so that they survive a renaming.
		w.Key(stdErrorsKey).Open('[')
		for _, p := range parameters {
			p.Value = 0
			w.Real(cmp.Or(r.StdErrors[p.Parameter], math.NaN()))
		}
		w.Close(']')
	}
	w.Key("history").Reals(r.History)
	w.Close('}')
	return w.Bytes, nil
}

const stdErrorsKey = "std_errors"

// StdErrors returns those in a report, with NaN for none, or nil unless it has one for each of so many parameters.
func StdErrors(report jsontext.Value, count int) (stdErrors []float64) {
	for key, member := range report.Items() {
		if key.Text() != stdErrorsKey || member.Len() != count {
			continue
		}
		for _, item := range member.Items() {
			x, _ := item.Float()
			stdErrors = append(stdErrors, cmp.Or(x, math.NaN()))
		}
	}
	return stdErrors
}

func (m *Model) warningMessage(warning hmm.Warning) string {
	if warning.State < 0 {
		return warning.Problem
	}
	subject := "state " + jsontext.Excerpt(m.States.List[warning.State])
	if warning.Channel >= 0 && !m.Layout.Simple() {
		subject += " in channel " + jsontext.Excerpt(m.Layout.Names.List[warning.Channel])
	}
	return subject + " " + warning.Problem
}
