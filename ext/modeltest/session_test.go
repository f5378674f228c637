package modeltest

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/jmoiron/sqlx"
	"github.com/sqlite-hmm/sqlite-hmm/ext/driver"
)

// A session runs the SQL of one test, and leaves it as the artifact replay.sql if the test fails.
type session struct {
	*testing.T
	db     *sqlx.DB
	script *[]string
}

func connect(t *testing.T) session {
	db, err := driver.Open(":memory:")
	s := session{db: db}.within(t)
	s.must(err)
	t.Cleanup(func() { s.must(db.Close()) })
	s.must(s.query(new([]int), `SELECT hmm_config('threads', 1)`)) // more only cost time on data so small
	return s
}

func (s session) within(t *testing.T) session {
	s.T, s.script = t, new([]string)
	t.Cleanup(func() {
		if t.Failed() {
			s.must(os.WriteFile(filepath.Join(t.ArtifactDir(), "replay.sql"), []byte(strings.Join(*s.script, "")), 0o600))
		}
	})
	return s
}

func (s session) must(err error) {
	if err != nil {
		s.Helper()
		s.Fatal(err)
	}
}

// query fills a slice with the rows of a statement, in which each verb stands for an int, or else for JSON text.
func (s session) query(rows any, format string, args ...any) error {
	for i, arg := range args {
		text, err := json.Marshal(arg)
		s.must(err)
		if _, whole := arg.(int); whole {
			args[i] = string(text)
		} else {
			args[i] = "'" + string(text) + "'"
		}
	}
	statement := fmt.Sprintf(format, args...)
	*s.script = append(*s.script, statement, ";\n")
	return s.db.Select(rows, statement)
}

// document returns the JSON object that a statement gives.
func (s session) document(format string, args ...any) (doc object, err error) {
	var texts []string
	if err := s.query(&texts, format, args...); err != nil {
		return nil, err
	}
	return doc, json.Unmarshal([]byte(texts[0]), &doc)
}

func (s session) mustDocument(format string, args ...any) object {
	s.Helper()
	doc, err := s.document(format, args...)
	s.must(err)
	return doc
}

type report struct {
	LogLikelihood float64 `json:"log_likelihood"`
	History       []float64
	Converged     bool
	Warnings      []struct{ Code string }
	ObservedShare []float64 `json:"observed_share"`
	Dropped       int
	Outliers      []struct {
		Channel string
		Value   float64
	}
	Candidates []struct {
		Family any
		BIC    float64
	}
}

// A fit is a fitted model, and its report.
type fit struct {
	model object
	report
}

func (f fit) warns(code string) bool {
	for _, w := range f.Warnings {
		if w.Code == code {
			return true
		}
	}
	return false
}

func (s session) tryFit(d dataset, options object) (f fit, err error) {
	if d.labels == nil {
		f.model, err = s.document(`SELECT hmm_fit(value, %s) FROM json_each(%s)`, options, d.obs())
	} else {
		f.model, err = s.document(`SELECT hmm_fit_labeled(o.value, l.value, %s)
			FROM json_each(%s) o JOIN json_each(%s) l USING (key)`, options, d.obs(), d.labels)
	}
	f.report = convert[report](f.model["fit"])
	return f, err
}

func (s session) fit(d dataset, options object) fit {
	s.Helper()
	f, err := s.tryFit(d, options)
	s.must(err)
	return f
}

// update runs one round of hmm_counts and hmm_update, with those options of a fit that it reads.
func (s session) update(model object, d dataset, options object) object {
	s.Helper()
	options = maps.Clone(options)
	maps.DeleteFunc(options, func(name string, _ any) bool {
		return !slices.Contains([]string{"covariance", "freeze", "shared", "start", "stop", "smoothing"}, name)
	})
	return s.mustDocument(`SELECT hmm_update(%[1]s, counts, %[2]s)
		FROM (SELECT hmm_counts(%[1]s, value) AS counts FROM json_each(%[3]s))`, model, options, d.obs())
}

func (s session) logLikelihood(model object, d dataset) float64 {
	s.Helper()
	var sums []float64
	s.must(s.query(&sums, `SELECT sum(hmm_loglik(%s, value)) FROM json_each(%s)`, model, d.obs()))
	return sums[0]
}

// An estimate is a row of hmm_estimates. Its StdError is 0 where there is none.
type estimate struct {
	Path, State, Parameter, Channel, Other string
	Value, StdError                        float64
}

func (s session) estimates(model object) (rows []estimate) {
	s.Helper()
	s.must(s.query(&rows, `SELECT path, state, parameter, ifnull(channel, 'y0') AS channel, ifnull(other, '') AS other,
		value, ifnull(std_error, 0) AS stderror FROM hmm_estimates(%s) WHERE parameter != 'center'`, model))
	return rows
}

// steps returns some step columns for all the steps of the data, with JSON taken apart.
func (s session) steps(model object, d dataset, columns ...string) (rows []object) {
	s.Helper()
	var pairs, texts []string
	for _, c := range columns {
		pairs = append(pairs, fmt.Sprintf(`'%s', iif(json_valid(%[1]s), json(%[1]s), %[1]s)`, c))
	}
	s.must(s.query(&texts, `SELECT json_object(`+strings.Join(pairs, ", ")+`)
		FROM json_each(%s) AS sequence, hmm_steps(%s, sequence.value)`, d.obs(), model))
	s.must(json.Unmarshal([]byte("["+strings.Join(texts, ",")+"]"), &rows))
	return rows
}

func (s session) decode(model object, d dataset) (states []string) {
	s.Helper()
	s.must(s.query(&states, `SELECT state FROM json_each(%s) AS sequence, hmm_steps(%s, sequence.value)`, d.obs(), model))
	return states
}
