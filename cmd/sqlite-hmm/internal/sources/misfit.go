package sources

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/ident"
	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/output"
)

// Any model gives any rows some path, so a wrong column would decode without a word. These checks catch that.
const (
	sampledRows = 1000
	// farPValue is that of a value about 6 standard deviations from every state.
	farPValue = 1e-9
	// A short sentence may consist of new words.
	leastUnknownWords = 10
)

func (s *Source) misfit(problem string) error {
	return fmt.Errorf("model %q %s; check --value and --model, or give --force", s.Model.Name, problem)
}

// CheckFit refuses rows that the model cannot have been meant for. If only a part of them is to be shown, part is its
// condition on the decoded table. To spare a pass over the rows, it leaves impossible sequences to the condition
// that it returns, which is quickest if the query reads the path anyway.
func (s *Source) CheckFit(part string, readsPath bool) (condition string, err error) {
	// A part may be a glitch or an outage, so it can clear the rows but not condemn them.
	fits := false
	if part != "" {
		fits, err = s.partFits(part)
	}
	if !fits && err == nil {
		err = s.checkFit(s.Only)
	}
	if err != nil {
		return "", err
	}
	return s.possible(readsPath)
}

// partFits judges the first rows that meet a condition, and reads no others. Without an index it
// leaves them unjudged, since a sample of all the rows is then the quicker.
func (s *Source) partFits(condition string) (bool, error) {
	if indexed, err := s.isIndexed(); !indexed {
		return false, err
	}
	sample := *s
	err := sample.replaceWith(fmt.Sprintf("SELECT * FROM %s WHERE %s IN (SELECT %[2]s FROM %s WHERE %s LIMIT %d)",
		s.From(), s.Rowid, Decoded, condition, sampledRows))
	if err = cmp.Or(err, sample.createDecoded("hmm_first_decoded")); err != nil {
		return false, err
	}
	return !sample.suggestsUnknown() && !sample.suggestsFar("temp.hmm_first_decoded r"), nil
}

// checkFit judges the rows, or only those that meet a condition.
func (s *Source) checkFit(only string) error {
	if only == "" {
		return s.checkAllFit(Decoded)
	}
	part := *s
	if err := part.replaceWith(fmt.Sprintf("SELECT * FROM %s WHERE %s ORDER BY %s", s.From(), only, s.Rowid)); err != nil {
		return err
	}
	if err := part.createDecoded("hmm_part_decoded"); err != nil {
		return err
	}
	return part.checkAllFit("temp.hmm_part_decoded r")
}

func (s *Source) checkAllFit(decoded string) error {
	sample := *s
	err := sample.replaceWith(fmt.Sprintf(
		"SELECT * FROM %s WHERE %s %% (SELECT 1 + count(*) / %d FROM %[1]s) = 0", s.From(), s.Rowid, sampledRows))
	if err = cmp.Or(err, sample.createDecoded("hmm_some_decoded")); err != nil {
		return err
	}
	// The sample only suggests a fault. All the rows confirm it, and say where an error lies.
	if sample.suggestsUnknown() {
		if unknown, err := s.allUnknown(); err != nil || unknown != "" {
			return cmp.Or(err, s.misfit(fmt.Sprintf("knows none of the symbols in column %q", unknown)))
		}
	}
	if sample.suggestsFar("temp.hmm_some_decoded r") {
		if share, err := s.shareFar(decoded); err != nil || share > 0.5 {
			return cmp.Or(err, s.misfit(fmt.Sprintf("has no state near %.0f%% of the values", 100*share)))
		}
	}
	return nil
}

func (s *Source) suggestsUnknown() bool {
	unknown, err := s.allUnknown()
	return err == nil && unknown != ""
}

func (s *Source) suggestsFar(decoded string) bool {
	share, err := s.shareFar(decoded)
	return err == nil && share > 0.25
}

// possible returns a condition that fails with an error in a sequence of probability 0.
func (s *Source) possible(readsPath bool) (string, error) {
	witness := "filtered"
	if readsPath {
		witness = "state"
	}
	sequence := cmp.Or(s.ByLiterals(), "''")
	return fmt.Sprintf("(%s IS NOT NULL OR hmm_impossible(concat_ws(',', %s)))", s.StepColumn(witness), sequence),
		s.DB.Define("hmm_impossible", func(sequence string) (bool, error) {
			if sequence != "" {
				sequence = fmt.Sprintf(" with %s = %s", ident.Joined(s.By, output.Printable), sequence)
			}
			if s.Label != "" {
				sequence += " and their labels"
			}
			return false, s.misfit("gives the rows" + sequence + " probability 0, so they have no states")
		})
}

// allUnknown returns a column that has none of the model's symbols, or "".
func (s *Source) allUnknown() (string, error) {
	for i, only := range s.Values {
		if s.Model.Numeric(i) || slices.Contains(s.Absent, only) {
			continue
		}
		alone := *s
		alone.Absent = ident.Without(s.Values, []string{only})
		var counts struct{ Unknown, Observed int }
		err := s.DB.Get(&counts, fmt.Sprintf(`SELECT coalesce(sum(unknown), 0) AS unknown, coalesce(sum(seen), 0) AS observed
			FROM (SELECT hmm_prob(%s, %s, %s) ->> 'unknown' AS unknown, count(nullif(%s, '')) AS seen FROM %s GROUP BY %s)`,
			s.ModelName(), s.Order(), alone.Observation(), Column(only), s.From(), s.Groups()))
		enough := counts.Observed >= leastUnknownWords || !s.Model.Key("rare_words").Exists()
		if err != nil || counts.Unknown > 0 && counts.Unknown >= counts.Observed && enough {
			return only, err
		}
	}
	return "", nil
}

// shareFar returns that of the observed rows that are possible, but far from every state.
func (s *Source) shareFar(decoded string) (share float64, err error) {
	err = s.DB.Get(&share, fmt.Sprintf("SELECT coalesce(avg(%s < ?), 0) FROM %s WHERE %s < ?",
		s.StepColumn("p_value"), decoded, s.StepColumn("surprise")), farPValue, output.Infinity)
	return share, err
}
