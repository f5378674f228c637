package sqlfunc

import (
	"math"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/document"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sequence"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
)

// timeColumn is where the rows of a fit have their t.
const timeColumn = 1

// locate gives each outlier the name and the t of its row. rows is nil where each row was a whole sequence. Those
// have no names, and their numbers would make the report depend on their order.
func (f *fit) locate(outliers []hmm.Outlier, rows []*sequence.Rows) (located []document.Outlier) {
	for _, o := range outliers {
		found := document.Outlier{Outlier: o}
		if own := rows[o.Sequence]; own != nil {
			found.Name, found.T = asJSON(f.names[o.Sequence]), asJSON(own.At(own.Row(o.Position), timeColumn))
		}
		located = append(located, found)
	}
	return located
}

// asJSON returns nil for a blob, which JSON cannot hold.
func asJSON(v sqlite.Value) []byte {
	if v.Type == sqlite.Real && v.Float() == math.Trunc(v.Float()) && math.Abs(v.Float()) < 1<<53 {
		v = sqlite.IntValue(int64(v.Float())) // 1 and 1.0 name one sequence, and either may come first
	}
	text, err := sequence.AppendValue(nil, v)
	if err != nil {
		return nil
	}
	return text
}

// blank makes the numbers missing at each step that has an outlier. The inputs, which follow so many channels, stay.
func blank(sequences []hmm.Sequence, channels int, outliers []hmm.Outlier) {
	for _, o := range outliers {
		for _, channel := range sequences[o.Sequence][:channels] {
			if len(channel.Values) > 0 {
				channel.Values[o.Position] = math.NaN()
			}
		}
	}
}
