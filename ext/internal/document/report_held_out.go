package document

import (
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/jsontext"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
)

// writeHeldOut adds the result of a cross-validation, if there was one. A candidate's is written without its
// confusion, since its states may not be the model's.
func (m *Model) writeHeldOut(w *jsontext.Writer, v *hmm.Validation, isCandidate bool) {
	if v == nil {
		return
	}
	by := "sequence"
	if v.ByBlocks {
		by = "block"
	}
	w.Key("held_out").Open('{')
	w.Key("log_likelihood").Real(v.LogLikelihood)
	w.Key("observations").Int(int(v.Observations))
	w.Key("dropped").Int(v.Dropped)
	w.Key("folds").Int(v.Folds)
	w.Key("by").Text(by)
	if v.FromInit {
		w.Key("from_init").Bool(true)
	}
	if v.Confusion != nil {
		w.Key("labeled").Int(v.All.Steps)
		w.Key("accuracy").Real(v.All.Accuracy())
		w.Key("confident").Int(v.Confident.Steps)
		w.Key("confident_accuracy").Real(v.Confident.Accuracy())
	}
	if v.Confusion != nil && !isCandidate {
		m.writeConfusion(w, v.Confusion)
	}
	w.Close('}')
}

// writeConfusion has a row for each label and a column for each decoded state. It goes by place, to survive a renaming.
func (m *Model) writeConfusion(w *jsontext.Writer, counts map[[2]int]int) {
	w.Key("confusion").Open('[')
	for label := range m.States.List {
		w.Open('[')
		for state := range m.States.List {
			w.Int(counts[[2]int{label, state}])
		}
		w.Close(']')
	}
	w.Close(']')
}
