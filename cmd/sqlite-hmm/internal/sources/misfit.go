package sources

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/database"
	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/ident"
	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/models"
	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/output"
	"github.com/sqlite-hmm/sqlite-hmm/ext/driver"
)

// Any model gives any rows some path, so a wrong column would decode without a word. These checks catch that.
const (
	sampledRows = 1000
	// farPValue is that of a value about 6 standard deviations from every state.
	farPValue = 1e-9
	// A short sentence may consist of new words.
	leastUnknownWords = 10

	DecodedTable = "hmm_decoded"
)

func misfit(model, problem string) error {
	return fmt.Errorf("model %q %s; check --value and --model, or give --force", model, problem)
}

// CheckFit refuses rows that a model cannot have been meant for, given their decoded table. To spare a pass over them,
// it leaves impossible sequences to a condition on that table, which is quickest if the query reads the path anyway.
func (s *Source) CheckFit(
	db *database.DB, name string, model *driver.Model, readsPath bool,
) (condition string, err error) {
	sample := *s
	err = sample.replaceWith(db, fmt.Sprintf(
		"SELECT * FROM %s WHERE %s %% (SELECT 1 + count(*) / %d FROM %[1]s) = 0", s.From(), s.Rowid, sampledRows))
	if err = cmp.Or(err, sample.CreateDecoded(db, "hmm_some_decoded", name)); err != nil {
		return "", err
	}
	// The sample only suggests a fault. All the rows confirm it, and say where an error lies.
	if unknown, err := sample.allUnknown(db, name, model); err == nil && unknown != "" {
		if unknown, err = s.allUnknown(db, name, model); err != nil || unknown != "" {
			return "", cmp.Or(err, misfit(name, fmt.Sprintf("knows none of the symbols in column %q", unknown)))
		}
	}
	if share, err := sample.shareFar(db, "hmm_some_decoded"); err == nil && share > 0.25 {
		if share, err = s.shareFar(db, DecodedTable); err != nil || share > 0.5 {
			return "", cmp.Or(err, misfit(name, fmt.Sprintf("has no state near %.0f%% of the values", 100*share)))
		}
	}
	witness := "filtered"
	if readsPath {
		witness = "state"
	}
	sequence := cmp.Or(s.ByLiterals(), "''")
	return fmt.Sprintf("(%s IS NOT NULL OR hmm_impossible(concat_ws(',', %s)))", s.StepColumn(witness), sequence),
		db.Define("hmm_impossible", func(sequence string) (bool, error) {
			if sequence != "" {
				sequence = fmt.Sprintf(" with %s = %s", ident.Joined(s.By, output.Printable), sequence)
			}
			return false, misfit(name, "gives the rows"+sequence+" probability 0, so they have no states")
		})
}

// allUnknown returns a column that has none of the model's symbols, or "".
func (s *Source) allUnknown(db *database.DB, name string, model *driver.Model) (string, error) {
	var spelled bool
	if err := db.Get(&spelled, "SELECT ? -> 'rare_words' IS NOT NULL", model); err != nil {
		return "", err
	}
	for i, only := range s.Values {
		if models.ChannelsOf(model).Family(i).Numeric() || slices.Contains(s.Absent, only) {
			continue
		}
		alone := ident.Joined(slices.Concat(s.Values, models.Labels(model.Inputs)), func(name string) string {
			if name != only && slices.Contains(s.Values, name) {
				return "NULL"
			}
			return s.Value(name)
		})
		var counts struct{ Unknown, Observed int }
		err := db.Get(&counts, fmt.Sprintf(`SELECT coalesce(sum(unknown), 0) AS unknown, coalesce(sum(seen), 0) AS observed
			FROM (SELECT hmm_prob(?, %s, %s) ->> 'unknown' AS unknown, count(nullif(%s, '')) AS seen FROM %s GROUP BY %s)`,
			s.Order(), alone, Column(only), s.From(), s.Groups()), name)
		enough := !spelled || counts.Observed >= leastUnknownWords
		if err != nil || counts.Unknown > 0 && counts.Unknown >= counts.Observed && enough {
			return only, err
		}
	}
	return "", nil
}

// shareFar returns that of the observed rows that are possible, but far from every state.
func (s *Source) shareFar(db *database.DB, decoded string) (share float64, err error) {
	err = db.Get(&share, fmt.Sprintf("SELECT coalesce(avg(%s < ?), 0) FROM temp.%s r WHERE %s < 1e308",
		s.StepColumn("p_value"), decoded, s.StepColumn("surprise")), farPValue)
	return share, err
}
