package commands

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/database"
	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/ident"
	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/models"
	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/output"
	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/sources"
)

type scorer struct {
	application
	given []string
}

// A rival is one of several models that are compared, under a label.
type rival struct {
	name, label string
	ofAll       bool // whether NAME/* stands for it
}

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
	if len(rivals) > 1 || rivals[0].ofAll {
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
			more, err := s.expand(name)
			if err != nil {
				return nil, err
			}
			rivals = append(rivals, more...)
		}
	}
	return rivals, nil
}

// expand returns the models of all the groups for NAME/*, and otherwise the one that is named.
func (s *scorer) expand(name string) (rivals []rival, err error) {
	stem, wantsAll := strings.CutSuffix(name, "/*")
	if exists, err := models.Exists(s.DB, name); exists || !wantsAll {
		return []rival{{name: name, label: name}}, err
	}
	groups, err := models.FindGroups(s.DB, stem)
	if groups == nil {
		return nil, cmp.Or(err, fmt.Errorf("there are no groups named %q; make them with fit --per", stem))
	}
	for _, value := range groups.Values {
		rivals = append(rivals, rival{groups.Prefix() + value, value, true})
	}
	return rivals, err
}

// repeated returns a text that occurs twice.
func repeated(texts []string) (text string, found bool) {
	for i, text := range texts {
		if slices.Contains(texts[:i], text) {
			return text, true
		}
	}
	return "", false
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
	var names, labels []string
	for _, r := range rivals {
		names, labels = append(names, r.name), append(labels, r.label)
	}
	if name, found := repeated(names); found {
		return "", fmt.Errorf("--model has %q twice; give each once", name)
	} else if _, clash := repeated(labels); clash {
		labels = names
	}
	readers, err := s.UseRivals(names)
	if err != nil {
		return "", err
	}
	var scores, columns, cases, odds []string
	top, observed := s.named("hmm_top"), s.named("hmm_observed")
	taken := slices.Clone(s.By) // SQL takes the names of columns for the same whatever their case
	for i, label := range labels {
		taken = append(taken, ident.Unused("log_prob_"+label, taken...))
		column := ident.Quote(taken[len(taken)-1])
		scores = append(scores, logProb(readers[i])+" AS "+column)
		columns = append(columns, column)
		cases = append(cases, fmt.Sprintf("WHEN %s THEN %s", column, ident.Literal(label)))
		odds = append(odds, fmt.Sprintf("exp(%s - %s)", column, top))
	}
	scores = append(scores, fmt.Sprintf("max(%s) AS %s", readers[0].IsObserved(), observed))
	// A sequence has no best if nothing of it was observed, or if it is impossible under every model.
	highest := fmt.Sprintf("iif(%s, nullif(max(%s, %g), %[3]g), NULL) AS %s", observed, strings.Join(columns, ", "),
		-output.Infinity, top)
	verdict := []string{
		s.named("length"),
		fmt.Sprintf("CASE %s %s END AS %s", top, strings.Join(cases, " "), s.named("best")),
		fmt.Sprintf("1 / (%s) AS %s", strings.Join(odds, " + "), s.named("prob")),
	}
	return fmt.Sprintf(`WITH hmm_scores AS MATERIALIZED (%s), hmm_tops AS MATERIALIZED (SELECT *, %s FROM hmm_scores)
		SELECT %s FROM hmm_tops`, s.perSequence(strings.Join(scores, ", ")), highest,
		strings.Join(slices.Concat(ident.Spelled(s.By, ident.Quote), verdict, columns), ", ")), nil
}
