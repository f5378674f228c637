package document

import (
	"cmp"
	"math"
	"slices"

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
	w.Key(observedShareKey).Open('[')
	for _, observed := range r.Observed {
		w.Real(observed.Share)
	}
	w.Close(']')
	w.Key(observedStayKey).Open('[')
	for _, observed := range r.Observed {
		w.Real(observed.Stay)
	}
	w.Close(']')
	m.writeHeldOut(&w, r.HeldOut, false)
	if outliers != nil {
		m.writeOutliers(&w, outliers)
	}
	if r.Candidates != nil {
		w.Key("at_range_end").Bool(r.AtRangeEnd)
		w.Key("candidates").Open('[')
		for i := range r.Candidates {
			w.Open('{').Key("states").Int(r.Candidates[i].States)
			m.writeForm(&w, &r.Candidates[i])
			scores(&r.Candidates[i])
			m.writeHeldOut(&w, r.Candidates[i].HeldOut, true)
			w.Close('}')
		}
		w.Close(']')
	}
	if r.StdErrors != nil {
		parameters, err := space.Parameters(m.Model)
		if err != nil {
			return nil, err
		}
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

// writeForm adds a candidate's families and lags, if the fit chose among those.
func (m *Model) writeForm(w *jsontext.Writer, r *hmm.Report) {
	if r.Families == nil {
		return
	}
	w.Key("family")
	if len(slices.Compact(slices.Clone(r.Families))) == 1 {
		w.Text(r.Families[0].String())
	} else {
		w.Open('[')
		for _, family := range r.Families {
			w.Text(family.String())
		}
		w.Close(']')
	}
	w.Key("lags").Int(r.Lags)
	if r.Zero {
		w.Key("zero").Bool(true)
	}
}

// These lists go by place, so that they survive a renaming.
const stdErrorsKey, observedShareKey, observedStayKey = "std_errors", "observed_share", "observed_stay"

// StdErrors returns those in a report, with NaN for none, or nil unless it has one for each of so many parameters.
func StdErrors(report jsontext.Value, count int) (stdErrors []float64) {
	for _, x := range reportList(report, stdErrorsKey, count) {
		stdErrors = append(stdErrors, cmp.Or(x, math.NaN()))
	}
	return stdErrors
}

// Observed returns what a report says of each of so many states, with NaN where it says nothing.
func Observed(report jsontext.Value, states int) []hmm.Observed {
	observed := slices.Repeat([]hmm.Observed{{Share: math.NaN(), Stay: math.NaN()}}, states)
	for i, share := range reportList(report, observedShareKey, states) {
		observed[i].Share = share
	}
	for i, stay := range reportList(report, observedStayKey, states) {
		observed[i].Stay = stay
	}
	return observed
}

// reportList returns a list of so many numbers, with NaN for anything else in it, or nil.
func reportList(report jsontext.Value, name string, count int) (list []float64) {
	for key, member := range report.Items() {
		if key.Text() != name || member.Len() != count || list != nil {
			continue
		}
		for _, item := range member.Items() {
			x, ok := item.Float()
			if !ok {
				x = math.NaN()
			}
			list = append(list, x)
		}
	}
	return list
}

func (m *Model) warningMessage(warning hmm.Warning) string {
	if warning.State < 0 && warning.Channel >= 0 && !m.Layout.Simple() {
		return "in channel " + jsontext.Excerpt(m.Layout.Names.List[warning.Channel]) + ", " + warning.Problem
	}
	if warning.State < 0 {
		return warning.Problem
	}
	subject := "state " + jsontext.Excerpt(m.States.List[warning.State])
	if warning.Channel >= 0 && !m.Layout.Simple() {
		subject += " in channel " + jsontext.Excerpt(m.Layout.Names.List[warning.Channel])
	}
	return subject + " " + warning.Problem
}
