package document

import (
	"bytes"
	"cmp"
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/jsontext"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
)

// An Outlier is a value that a fit dropped, with the Name of its sequence and its T as JSON, or nil for none.
type Outlier struct {
	hmm.Outlier
	Name, T []byte
}

// A report lists at most so many outliers, and leaves out a name or a t of more bytes than this.
const mostListedOutliers, longestListedName = 100, 200

// writeOutliers lists the largest first, in an order that the order of the rows does not change.
func (m *Model) writeOutliers(w *jsontext.Writer, outliers []Outlier) {
	slices.SortFunc(outliers, func(a, b Outlier) int {
		return cmp.Or(cmp.Compare(math.Abs(b.Value), math.Abs(a.Value)), bytes.Compare(a.Name, b.Name),
			a.Position-b.Position, a.Channel-b.Channel, cmp.Compare(a.Value, b.Value))
	})
	w.Key("dropped").Int(len(outliers))
	w.Key("outliers").Open('[')
	for _, o := range outliers[:min(len(outliers), mostListedOutliers)] {
		w.Open('{')
		if o.Name != nil && len(o.Name) <= longestListedName {
			w.Key("sequence").Raw(string(o.Name))
		}
		if o.T != nil && len(o.T) <= longestListedName {
			w.Key("t").Raw(string(o.T))
		}
		w.Key("position").Int(o.Position)
		if !m.Layout.Simple() {
			w.Key("channel").Text(m.Layout.Names.List[o.Channel])
		}
		w.Key("value").Real(o.Value)
		w.Close('}')
	}
	w.Close(']')
}
