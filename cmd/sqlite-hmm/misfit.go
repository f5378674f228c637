package main

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	"github.com/sqlite-hmm/sqlite-hmm/ext/driver"
)

// Any model gives any rows some path, so a wrong column would decode without a word. These checks catch that.
const (
	sampledRows = 1000
	// farSurprise is how much a step's surprise must exceed that of the model's own steps to be far from
	// every state. It is that of a value about 6 standard deviations out.
	farSurprise = 15
	// A short sentence may consist of new words.
	leastUnknownWords = 10
)

func forceFlag(cmd *cobra.Command, force *bool) {
	cmd.Flags().BoolVar(force, "force", false, "decode the rows even if the model does not fit them")
}

// checkFit refuses rows that a model cannot have been meant for.
func (s *source) checkFit(db *database, name string, model *driver.Model) error {
	for _, check := range []func(*database, string, *driver.Model) (string, error){s.impossible, s.allUnknown,
		s.farFromStates} {
		problem, err := check(db, name, model)
		if err != nil {
			return err
		}
		if problem != "" {
			return fmt.Errorf("model %q %s; check --value and --model, or give --force", name, problem)
		}
	}
	return nil
}

func (s *source) impossible(db *database, name string, model *driver.Model) (string, error) {
	sequences, err := db.names(fmt.Sprintf("SELECT quote(%s) FROM %s GROUP BY %[1]s HAVING hmm_loglik(?, %[3]s, "+
		"%[4]s) < -1e308 LIMIT 1",
		s.sequence(), s.from, s.order(), s.value(model)), name)
	switch {
	case len(sequences) == 0:
		return "", err
	case s.by == "":
		return "gives the rows probability 0, so they have no states", err
	}
	return fmt.Sprintf("gives the rows with %s = %s probability 0, so they have no states", s.by, sequences[0]), err
}

// sample returns a query for a sequence of at most about sampledRows rows, from all over the table.
func (s *source) sample(value string) string {
	return fmt.Sprintf("(SELECT hmm_seq(%[1]s, %[2]s) FROM %[3]s WHERE %[1]s %% (SELECT 1 + count(*) "+
		"/ %[4]d FROM %[3]s) = 0)",
		s.rowid, value, s.from, sampledRows)
}

func (s *source) allUnknown(db *database, name string, model *driver.Model) (string, error) {
	var spelled bool
	if err := db.get(&spelled, "SELECT ? -> 'rare_words' IS NOT NULL", model); err != nil {
		return "", err
	}
	for _, only := range s.values {
		alone := *s
		alone.only = only
		var counts driver.Prob
		if err := db.get(&counts, "SELECT hmm_prob(?, "+s.sample(alone.value(model))+")", name); err != nil {
			return "", err
		}
		observed := counts.Length*len(s.values) - counts.Missing
		if counts.Unknown > 0 && counts.Unknown >= observed && (!spelled || observed >= leastUnknownWords) {
			return fmt.Sprintf("knows none of the symbols in column %q", only), nil
		}
	}
	return "", nil
}

func (s *source) farFromStates(db *database, name string, model *driver.Model) (string, error) {
	// A model with inputs cannot be sampled without them, which is how the usual surprise is found.
	if model.Inputs != nil ||
		!slices.ContainsFunc(channelsOf(model).families, func(family string) bool { return family != "categorical" }) {
		return "", nil
	}
	var usual, share float64
	err := db.get(&usual, `WITH seeds(seed) AS (SELECT 1 UNION ALL SELECT seed + 1 FROM seeds WHERE seed < 10)
		SELECT max(surprise) FROM seeds, hmm_steps(?1, hmm_sample(?1, 100, seed) -> 'obs')`, name)
	if err == nil {
		err = db.get(&share, "SELECT coalesce(avg(surprise > ?), 0) FROM ("+s.sequences(model)+"), hmm_steps(?, "+
			"obs) WHERE observed IS NOT NULL",
			usual+farSurprise, name)
	}
	if share > 0.5 {
		return fmt.Sprintf("has no state near %.0f%% of the values", 100*share), err
	}
	return "", err
}
