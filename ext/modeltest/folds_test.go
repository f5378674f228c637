package modeltest

import (
	"encoding/json"
	"strings"
)

type heldOut struct {
	LogLikelihood         float64 `json:"log_likelihood"`
	Observations, Dropped int
	By                    string
	Labeled               int
	Accuracy              float64
}

func heldOutOf(f fit) heldOut { return convert[heldOut](at(f.model, "fit.held_out")) }

func (h heldOut) total() float64 { return h.LogLikelihood * float64(h.Observations) }

// part returns the sequences whose numbers are wanted.
func (d dataset) part(wanted func(i int) bool) dataset {
	kept := dataset{text: new(json.RawMessage)}
	for i := range d.values {
		if !wanted(i) {
			continue
		}
		kept.values = append(kept.values, d.values[i])
		if d.times != nil {
			kept.times = append(kept.times, d.times[i])
		}
		if d.labels != nil {
			kept.labels = append(kept.labels, d.labels[i])
		}
	}
	return kept
}

// foldsAddUpToTheWhole cross-validates a model that learns nothing, so that each step must be scored just once.
func foldsAddUpToTheWhole(s *scenario) {
	options := object{"init": s.truth, "max_iter": 0, "outliers": "keep", "folds": 2 + s.IntN(3)}
	f := s.fit(s.data.unlabeled(), options)
	h := heldOutOf(f)
	if !near(h.total(), f.LogLikelihood, rounding) || float64(h.Observations) != number(f.model, "fit.observations") {
		s.Errorf("the whole scores %v, and its folds %+v", f.LogLikelihood, h)
	}
}

// foldsAreFitsToTheRest holds out each of a few sequences by hand. Any other data only have to give a sound report.
func foldsAreFitsToTheRest(s *scenario) {
	const few, updates = 4, 4
	count := len(s.data.values)
	options := with(s.options, object{"max_iter": updates, "restarts": 1})
	folds := object{"folds": min(max(2, count), few), "criterion": pick(s, "bic", "held_out")}
	f, err := s.tryFit(s.data, with(options, folds))
	if err != nil {
		if tooFew := strings.Contains(err.Error(), " folds"); !tooFew || !s.has("some labels", "clusters") {
			s.Errorf("with %v: %v", folds, err)
		}
		return
	}
	if d := difference("$", without(f.model, "fit"), without(s.fit(s.data, options).model, "fit"), exactly); d != "" {
		s.Errorf("with and without folds, %s", d)
	}
	h := heldOutOf(f)
	labeled := 0
	for i, labels := range s.data.labels {
		for t, label := range labels {
			if label != nil && !hasEnded(s.data.values[i][t]) {
				labeled++
			}
		}
	}
	if h.Labeled != labeled || h.Observations == 0 {
		s.Errorf("of %d labels, the report is %+v", labeled, h)
	}
	if h.By != "sequence" || count > few || h.Dropped > 0 || h.LogLikelihood < -1e300 {
		return
	}
	total, right, leastStates := 0.0, 0, 2
	if s.has("ends", "moves", "first") { // which give each state its place
		leastStates = len(f.model["states"].([]any))
	}
	for i := range count {
		rest, own := s.data.part(func(k int) bool { return k != i }), s.data.part(func(k int) bool { return k == i })
		other, err := s.tryFit(rest, options)
		if err != nil || len(other.model["states"].([]any)) < leastStates && labeled > 0 {
			return // the folds keep the form of the whole fit, where these rows alone would not give it
		}
		total += s.logLikelihood(other.model, own)
		for t, state := range s.decode(other.model, own) {
			if labeled > 0 && own.labels[0][t] == state && !hasEnded(own.values[0][t]) {
				right++
			}
		}
	}
	if !near(h.total(), total, amplifiedRounding) || !near(h.Accuracy*float64(labeled), float64(right), rounding) {
		s.Errorf("by hand the folds score %v with %d right, but the report is %+v", total, right, h)
	}
}
