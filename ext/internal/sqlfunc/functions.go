// Package sqlfunc implements the SQL functions. A file is named after what a user types, and this one lists them all.
package sqlfunc

import (
	"cmp"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/bridge"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/decoded"
)

// A Host is what the program around SQLite has to say.
type Host struct {
	Version  string
	Progress func(share float64) // may be nil
	Remedies map[string]string   // by the topics of package advice
}

// Register adds everything to a connection.
func Register(conn *bridge.Conn, host Host) error {
	s := newSession(conn, host)
	for _, f := range s.functions() {
		if err := conn.CreateFunction(f); err != nil {
			return err
		}
	}
	for _, t := range s.tables() {
		s.scans[t.Name] = new(scanCache)
		t.OnIdle = func() { s.endScans(t.Name) }
		if err := conn.CreateTableFunction(t); err != nil {
			return err
		}
	}
	return cmp.Or(
		conn.CreateModule(decoded.Module(&decoded.Session{
			Conn: conn, Models: &s.models, Reader: &s.reader, Decoder: &s.decoder, Trim: s.trim,
		})),
		conn.CreateCollector("hmm_collect"),
		conn.KeepStatements("hmm_statement_keeper"))
}

const (
	// A function that may read the model tables is never deterministic, or an
	// index on it would go corrupt. It is innocuous so that views and triggers
	// can call it under trusted_schema=off.
	reads      = bridge.Innocuous
	readsJSON  = bridge.Innocuous | bridge.ReturnsJSON
	takesRows  = bridge.ReadsJSON
	rowsToJSON = readsJSON | takesRows
	pureJSON   = bridge.Innocuous | bridge.Deterministic | bridge.ReturnsJSON
)

const many = bridge.AnyArity

var (
	window        = &bridge.RowForm{Window: true}
	afterModel    = &bridge.RowForm{Constant: bridge.FirstConstant, Window: true}
	beforeOptions = &bridge.RowForm{Constant: bridge.LastConstant}
)

// functions lists every scalar and aggregate function.
func (s *session) functions() []bridge.Function {
	return []bridge.Function{
		{Name: "hmm_viterbi", Arity: 2, Flags: readsJSON, Scalar: s.onSequence(viterbi)},
		{Name: "hmm_prob", Arity: 2, Flags: readsJSON, Scalar: s.onSequence(prob.of)},
		{Name: "hmm_loglik", Arity: 2, Flags: reads, Scalar: s.onSequence(loglik.of)},
		{Name: "hmm_posterior", Arity: 2, Flags: readsJSON, Scalar: s.onSequence(posterior)},
		{Name: "hmm_filter", Arity: 2, Flags: readsJSON, Scalar: s.onSequence(filter)},
		{Name: "hmm_filter", Arity: 3, Flags: readsJSON, Scalar: s.onSequence(filter)},
		{Name: "hmm_forecast", Arity: 2, Flags: readsJSON, Scalar: s.onSequence(forecast)},
		{Name: "hmm_forecast", Arity: 3, Flags: readsJSON, Scalar: s.onSequence(forecast)},
		{Name: "hmm_forecast", Arity: 4, Flags: readsJSON, Scalar: s.onSequence(forecast)},
		{Name: "hmm_forecast", Arity: 5, Flags: readsJSON, Scalar: s.onSequence(forecast)},
		{Name: "hmm_sample", Arity: 2, Flags: readsJSON, Scalar: s.sample},
		{Name: "hmm_sample", Arity: 3, Flags: readsJSON, Scalar: s.sample},
		{Name: "hmm_model", Arity: 1, Flags: readsJSON, Scalar: s.document},
		{Name: "hmm_model", Arity: 2, Flags: readsJSON, Scalar: s.document},
		{Name: "hmm_at", Arity: 2, Flags: readsJSON, Scalar: s.at},
		{Name: "hmm_split", Arity: 1, Flags: pureJSON, Scalar: s.split},
		{Name: "hmm_split", Arity: 2, Flags: pureJSON, Scalar: s.split},
		{Name: "hmm_config", Arity: 1, Flags: bridge.DirectOnly, Scalar: s.config},
		{Name: "hmm_config", Arity: 2, Flags: bridge.DirectOnly, Scalar: s.config},
		{Name: "hmm_init", Arity: 0, Flags: bridge.DirectOnly, Scalar: s.initTables},
		{Name: "hmm_version", Arity: 0, Flags: reads, Scalar: s.version},
		{Name: "hmm_debug", Arity: 0, Flags: readsJSON, Scalar: s.debug},

		{Name: "hmm_viterbi", Arity: many, Flags: rowsToJSON, Rows: afterModel, Aggregate: s.onRows(viterbi)},
		{Name: "hmm_prob", Arity: many, Flags: rowsToJSON, Rows: afterModel, Aggregate: s.onRunningRows(prob)},
		{Name: "hmm_loglik", Arity: many, Flags: reads | takesRows, Rows: afterModel, Aggregate: s.onRunningRows(loglik)},
		{Name: "hmm_seq", Arity: many, Flags: pureJSON | takesRows, Rows: window, Aggregate: s.newSeq, Static: true},
		{Name: "hmm_best_path", Arity: 4, Flags: pureJSON | takesRows, Rows: window, Aggregate: s.newBestPath},
		{Name: "hmm_fit", Arity: many, Flags: rowsToJSON, Rows: beforeOptions, Aggregate: s.newFit(unlabeled)},
		{Name: "hmm_fit_labeled", Arity: many, Flags: rowsToJSON, Rows: beforeOptions, Aggregate: s.newFit(labeled)},
		{Name: "hmm_fit_labeled", Arity: 4, Flags: rowsToJSON, Rows: &bridge.RowForm{}, Aggregate: s.newFit(labeled)},

		{Name: "hmm_fit", Arity: 2, Flags: readsJSON, Aggregate: s.newFit(unlabeled)},
		{Name: "hmm_fit_labeled", Arity: 2, Flags: readsJSON, Aggregate: s.newFit(labeled)},
		{Name: "hmm_fit_labeled", Arity: 3, Flags: readsJSON, Aggregate: s.newFit(labeled)},
		{Name: "hmm_counts", Arity: 2, Flags: readsJSON, Aggregate: s.newCounts},
		{Name: "hmm_update", Arity: 2, Flags: readsJSON, Aggregate: s.newUpdate},
		{Name: "hmm_update", Arity: 3, Flags: readsJSON, Aggregate: s.newUpdate},

		// The trigger of the view hmm_save calls these, so stored schemas depend on them.
		{Name: "hmm_save_rows", Arity: 2, Flags: readsJSON, Scalar: s.saveRows},
		{Name: "hmm_save_rows", Arity: 3, Flags: readsJSON, Scalar: s.saveRows},
		{Name: "hmm_save_cell", Arity: 2, Flags: reads, Scalar: s.saveCell},
	}
}

// tables lists every table-valued function.
func (s *session) tables() []bridge.TableFunction {
	return []bridge.TableFunction{
		s.stepsTable(),
		s.reachTable(),
		{
			Name: "hmm_estimates", Arguments: []string{"model"}, Required: 1,
			Columns: []string{
				"path TEXT", "state NUMERIC", "parameter TEXT", "channel NUMERIC", "other NUMERIC",
				"value REAL", "std_error REAL", "low REAL", "high REAL", "lagged NUMERIC",
			},
			Select: s.estimates,
		},
		{
			Name: "hmm_summary", Arguments: []string{"model"}, Required: 1,
			Columns: []string{"state NUMERIC", "share REAL", "mean_stay REAL", "emits TEXT",
				"observed_share REAL", "observed_stay REAL", "cluster NUMERIC"},
			Select: s.summary,
		},
		{
			Name: "hmm_runs", Arguments: []string{"model", "obs", "keys"}, Required: 2,
			Columns: []string{"state NUMERIC", "first_pos INTEGER", "last_pos INTEGER", "first_t NUMERIC", "last_t NUMERIC",
				"length INTEGER"},
			Select: s.runs,
		},
		{
			Name: "hmm_paths", Arguments: []string{"model", "obs", "k"}, Required: 3,
			Columns: []string{"rank INTEGER", "path TEXT", "log_prob REAL", "prob REAL"},
			Select:  s.paths,
		},
		{
			Name: "hmm_trellis", Arguments: []string{"model", "obs"}, Required: 2, Lookups: []int{trellisPos},
			Columns: []string{
				"pos INTEGER", "state NUMERIC", "alpha REAL", "beta REAL", "gamma REAL", "delta REAL", "psi NUMERIC",
				"log_alpha REAL", "log_beta REAL", "log_delta REAL",
			},
			Select: s.trellis,
		},
	}
}
