package commands

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/database"
	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/ident"
	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/models"
	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/sources"
)

type scorer struct {
	application
	given []string
}

// A rival is one of several models that are compared, under a label.
type rival struct{ name, label string }

// Each rival is a column and a term of a sum, and SQLite limits both.
const mostRivals = 500

// Score returns the command score.
func Score() *cobra.Command {
	s := new(scorer)
	cmd := &cobra.Command{
		Use:   "score DB --model NAME --table TABLE --value COLUMN",
		Short: "Give each sequence its log-likelihood, or its best model",
		Long: `Give each sequence its length and log-likelihood. To find unusual sequences go by
log_prob_per_step, since log_prob mostly reflects length.

With several models, name the best for each sequence, and give its probability
if all were as likely beforehand. 'NAME/*' stands for all that fit --per made.`,
		Example: `  sqlite-hmm score shop.db --model visits --table clicks --by session --time at --value page --format csv
  sqlite-hmm score shop.db --model people,robots --table clicks --by session --time at --value page`,
	}
	cmd.Flags().SortFlags = false
	cmd.Flags().StringArrayVar(&s.given, "model", nil, "the `names` or ids of one or more stored models")
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("model", completions(database.ModelsQuery)))
	require(cmd, "model")
	return s.printing(cmd, s.query)
}

func (s *scorer) query() (string, error) {
	rivals, err := s.rivals()
	if err != nil {
		return "", err
	}
	if len(rivals) > 1 || rivals[0].label != rivals[0].name {
		return s.comparison(rivals)
	}
	if err := s.Use(rivals[0].name); err != nil {
		return "", err
	}
	// SQLite computes an aggregate once, however often it is named.
	return s.perSequence(fmt.Sprintf("%s AS %s, %[1]s / sum(%[3]s) AS %s", logProb(&s.Source), s.named("log_prob"),
		s.IsObserved(), s.named("log_prob_per_step"))), nil
}

// rivals returns the models that the flag names. Commas part names, unless they are within one or in a document.
func (s *scorer) rivals() (rivals []rival, err error) {
	for _, given := range s.given {
		names := []string{given}
		if exists, err := models.Exists(s.DB, given); err != nil {
			return nil, err
		} else if !exists && !strings.HasPrefix(strings.TrimSpace(given), "{") {
			names = strings.Split(given, ",")
		}
		for _, name := range names {
			stem, wantsAll := strings.CutSuffix(name, "/*")
			groups, err := models.FindGroups(s.DB, stem)
			if err != nil {
				return nil, err
			} else if !wantsAll || groups == nil {
				rivals = append(rivals, rival{name, name})
				continue
			}
			for _, value := range groups.Values {
				rivals = append(rivals, rival{groups.Prefix() + value, value})
			}
		}
	}
	return rivals, nil
}

func logProb(s *sources.Source) string {
	return fmt.Sprintf("hmm_loglik(%s, %s, %s)", s.ModelName(), s.Order(), s.Observation())
}

func (s *scorer) named(name string) string { return ident.Quote(ident.Unused(name, s.By...)) }

// perSequence returns a query for each sequence's key and length, and some more columns.
func (s *scorer) perSequence(more string) string {
	var keys string
	for _, name := range s.By {
		keys += sources.Column(name) + " AS " + ident.Quote(name) + ", "
	}
	return fmt.Sprintf("SELECT %s count(*) AS %s, %s FROM %s GROUP BY %s ORDER BY min(%s)", keys, s.named("length"), more,
		s.From(), s.Groups(), s.Rowid)
}

// comparison returns a query for each model's log-likelihood and the best of them. Among equals that is the first.
func (s *scorer) comparison(rivals []rival) (string, error) {
	if len(rivals) > mostRivals {
		return "", fmt.Errorf("there are %d models, but at most %d can be compared; use hmm_loglik in SQL", len(rivals),
			mostRivals)
	}
	var names, scores, columns, cases, odds []string
	for _, r := range rivals {
		names = append(names, r.name)
	}
	readers, err := s.UseEach(names)
	if err != nil {
		return "", err
	}
	taken := slices.Clone(s.By) // SQL takes the names of columns for the same whatever their case
	for i, r := range rivals {
		if slices.ContainsFunc(rivals[:i], func(other rival) bool { return other.label == r.label }) {
			return "", fmt.Errorf("--model has %q twice; give each once, by its whole name", r.label)
		}
		taken = append(taken, ident.Unused("log_prob_"+r.label, taken...))
		column := ident.Quote(taken[len(taken)-1])
		scores = append(scores, logProb(readers[i])+" AS "+column)
		columns = append(columns, column)
		cases = append(cases, fmt.Sprintf("WHEN %s THEN %s", column, ident.Literal(r.label)))
		odds = append(odds, fmt.Sprintf("exp(%s - %s)", column, s.named("hmm_top")))
	}
	keys, each := append(ident.Spelled(s.By, ident.Quote), s.named("length")), strings.Join(columns, ", ")
	// A sequence that is impossible under every model has no best.
	return fmt.Sprintf(`WITH hmm_scores AS MATERIALIZED (%s),
		hmm_tops AS MATERIALIZED (SELECT *, nullif(max(-1e308, %s), -1e308) AS %s FROM hmm_scores)
		SELECT %s, CASE %[3]s %[5]s END AS %s, 1 / (%s) AS %s, %[2]s FROM hmm_tops`,
		s.perSequence(strings.Join(scores, ", ")), each, s.named("hmm_top"), strings.Join(keys, ", "),
		strings.Join(cases, " "), s.named("best"), strings.Join(odds, " + "), s.named("prob")), nil
}
