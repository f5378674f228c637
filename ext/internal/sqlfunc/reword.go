package sqlfunc

import (
	"errors"
	"fmt"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/advice"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
)

const sequenceOfRows = "(SELECT hmm_seq(t, value) AS obs FROM ...)"

// argumentsForRows says how each function takes a row for each step. Only some have a row form,
// and hmm_seq must go into a subquery for those that are themselves aggregates or tables.
var argumentsForRows = map[string]string{
	"hmm_viterbi":     "(model, t, value)",
	"hmm_prob":        "(model, t, value)",
	"hmm_loglik":      "(model, t, value)",
	"hmm_fit":         "(seq, t, value, options)",
	"hmm_fit_labeled": "(seq, t, value, label, options)",
	"hmm_posterior":   "(model, hmm_seq(t, value))",
	"hmm_filter":      "(model, hmm_seq(t, value))",
	"hmm_forecast":    "(model, hmm_seq(t, value), steps)",
	"hmm_counts":      "(model, obs) FROM " + sequenceOfRows,
	"hmm_steps":       "(model, " + sequenceOfRows + ")",
	"hmm_runs":        "(model, " + sequenceOfRows + ")",
	"hmm_trellis":     "(model, " + sequenceOfRows + ")",
	"hmm_paths":       "(model, " + sequenceOfRows + ", k)",
}

// explain adds what only SQL users can do about an error, or words its advice as the host wants it.
func (s *session) explain(function string, err error) error {
	if arguments, ok := argumentsForRows[function]; ok {
		err = advice.Reword(err, map[string]string{
			advice.NotASequence: "for one observation per row write " + function + arguments +
				", and for text use hmm_split(text)",
		})
	}
	err = advice.Reword(err, s.host.Remedies)
	switch _, overLimit := errors.AsType[*hmm.MemoryError](err); {
	case !overLimit:
		return err
	case s.space.MemoryLimit == s.defaultLimit && s.defaultLimit < usualMemoryLimit:
		return fmt.Errorf("%w; the limit follows from the cap on this process's memory, so raise that cap "+
			"(hmm_config('memory_limit', bytes) raises the limit alone, and the process may then be killed)", err)
	}
	return fmt.Errorf("%w; hmm_config('memory_limit', bytes) raises the limit", err)
}
