package document

import (
	"maps"
	"slices"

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

// writeConfusion goes by label and then by decoded state, and leaves out zeros as the transitions do.
func (m *Model) writeConfusion(w *jsontext.Writer, counts map[[2]int]int) {
	pairs := slices.SortedFunc(maps.Keys(counts), func(a, b [2]int) int { return slices.Compare(a[:], b[:]) })
	w.Key("confusion").Open('{')
	for i, pair := range pairs {
		if i == 0 || pairs[i-1][0] != pair[0] {
			w.Key(m.States.List[pair[0]]).Open('{')
		}
		w.Key(m.States.List[pair[1]]).Int(counts[pair])
		if i+1 == len(pairs) || pairs[i+1][0] != pair[0] {
			w.Close('}')
		}
	}
	w.Close('}')
}
