package driver

import (
	"database/sql/driver"
	"encoding/json"
	"fmt"
)

// Sequence returns steps as an argument for obs. A step is a string, a number,
// nil for a missing one, or a slice or map of those for several channels.
func Sequence[T any](steps ...T) driver.Valuer { return sequence[T](steps) }

type sequence[T any] []T

func (s sequence[T]) Value() (driver.Value, error) {
	text, err := json.Marshal(append([]T{}, s...))
	return string(text), err
}

// A Label is the name of a state or a symbol, whether results spell it as a string or as a number.
type Label string

// UnmarshalJSON implements [json.Unmarshaler].
func (l *Label) UnmarshalJSON(text []byte) error {
	if text[0] == '"' || text[0] == 'n' {
		return json.Unmarshal(text, (*string)(l))
	}
	*l = Label(text)
	return nil
}

// scan replaces a result. NULL is an error; scan into a pointer or a [sql.Null] to allow it.
func scan[T any](into *T, source any) error {
	*into = *new(T)
	switch text := source.(type) {
	case string:
		return json.Unmarshal([]byte(text), into)
	case []byte:
		return json.Unmarshal(text, into)
	}
	return notAResult(source, fmt.Sprintf("%T", *into))
}

func notAResult(source any, into string) error {
	return fmt.Errorf("cannot scan %v into %s; for a result that may be NULL, scan into a pointer or sql.Null", source,
		into)
}

// Viterbi is the result of hmm_viterbi.
type Viterbi struct {
	Path    []Label `json:"path"` // nil if the sequence is impossible
	LogProb float64 `json:"log_prob"`
	Prob    float64 `json:"prob"`
	Missing int     `json:"missing"`
	Unknown int     `json:"unknown"`
}

// Scan implements [sql.Scanner].
func (r *Viterbi) Scan(source any) error {
	*r = Viterbi{}
	var missing, unknown float64
	err := scanLong(source, &r.Path, nil, map[string]*float64{
		`"log_prob"`: &r.LogProb, `"prob"`: &r.Prob, `"missing"`: &missing, `"unknown"`: &unknown,
	})
	r.Missing, r.Unknown = int(missing), int(unknown)
	return err
}

// Prob is the result of hmm_prob.
type Prob struct {
	LogProb float64 `json:"log_prob"`
	Prob    float64 `json:"prob"`
	Length  int     `json:"length"`
	Missing int     `json:"missing"`
	Unknown int     `json:"unknown"`
}

// Scan implements [sql.Scanner].
func (r *Prob) Scan(source any) error { return scan(r, source) }

// ClusterProb is the result of hmm_prob for a model with clusters. Unlike a [Prob], it cannot be compared with ==.
type ClusterProb struct {
	Prob
	Clusters map[Label]float64 `json:"clusters"`
}

// Scan implements [sql.Scanner].
func (r *ClusterProb) Scan(source any) error { return scan(r, source) }

// Posterior is the result of hmm_posterior.
type Posterior struct {
	Path  []Label             `json:"path"`
	Probs []map[Label]float64 `json:"probs"`
}

// Scan implements [sql.Scanner].
func (r *Posterior) Scan(source any) error {
	*r = Posterior{}
	return scanLong(source, &r.Path, &r.Probs, nil)
}

// Filter is the result of hmm_filter, and its argument previous. The zero value starts afresh.
type Filter struct {
	State    Label             `json:"state"`
	Probs    map[Label]float64 `json:"probs"`
	LogProb  float64           `json:"log_prob"`
	Length   int               `json:"length"`
	LogProbs map[Label]float64 `json:"log_probs,omitempty"`
	// Latest holds the last values that an autoregression needs, with nil for a missing one.
	Latest [][]*float64 `json:"latest,omitempty"`
	// Inputs holds those of the last step, where rates depend on them, with nil for a missing one.
	Inputs []*float64 `json:"inputs,omitempty"`
	// T is the time of the last step, for a model in real time.
	T json.RawMessage `json:"t,omitempty"`
	// Ages holds, with durations, the probability of each age of a stay within each state.
	Ages map[Label][]float64 `json:"ages,omitempty"`
	// Absent counts, with durations, the steps that were followed within gaps.
	Absent int `json:"absent,omitempty"`
	// Restarted says that previous was about other states, so the filter began afresh.
	Restarted bool `json:"restarted,omitempty"`
}

// Scan implements [sql.Scanner].
func (r *Filter) Scan(source any) error { return scan(r, source) }

// Value implements [driver.Valuer].
func (r Filter) Value() (driver.Value, error) {
	text, err := json.Marshal(r)
	return string(text), err
}

// Forecast is the result of hmm_forecast.
type Forecast []ForecastStep

// A ForecastStep describes one future step.
type ForecastStep struct {
	Survival float64           `json:"survival"` // the chance that the sequence lasts this long
	States   map[Label]float64 `json:"states"`
	Obs      json.RawMessage   `json:"obs"` // its form depends on the family
	// Unknown is the chance of a symbol outside the alphabet: a number, or one for each channel as in Obs.
	Unknown json.RawMessage `json:"unknown,omitempty"`
}

// UnmarshalJSON implements [json.Unmarshaler]. Only a model with stop or ends writes a survival below 1.
func (s *ForecastStep) UnmarshalJSON(text []byte) error {
	type plain ForecastStep
	s.Survival = 1
	return json.Unmarshal(text, (*plain)(s))
}

// Scan implements [sql.Scanner].
func (r *Forecast) Scan(source any) error { return scan(r, source) }

// Sample is the result of hmm_sample.
type Sample struct {
	Path []Label `json:"path"`
	Obs  []any   `json:"obs"`
}

// Scan implements [sql.Scanner].
func (r *Sample) Scan(source any) error { return scan(r, source) }

// Model is a document, as hmm_model and the fits return it. As an argument it is its JSON, unchanged.
type Model struct {
	JSON string `json:"-"`

	States     []Label                     `json:"states"`
	Ends       []Label                     `json:"ends"`
	Channels   []Label                     `json:"channels"`
	Inputs     []Label                     `json:"inputs"`
	Start      map[Label]float64           `json:"start"`
	Transition map[Label]map[Label]float64 `json:"transition"`
	Stop       map[Label]float64           `json:"stop"`
	Family     json.RawMessage             `json:"family"`
	Emission   map[Label]json.RawMessage   `json:"emission"` // its form depends on the family
	Fit        *Fit                        `json:"fit"`

	Step           json.RawMessage                       `json:"step"` // a number, or a span such as "5m"
	Rates          map[Label]map[Label]float64           `json:"rates"`
	TimeUnit       string                                `json:"time_unit"`
	TransitionCoef map[Label]map[Label]map[Label]float64 `json:"transition_coef"` // from, to and input
	Cycle          json.RawMessage                       `json:"cycle"`           // like Step, or a list of those
	CycleCoef      map[Label]map[Label]map[Label]float64 `json:"cycle_coef"`      // from, to and wave
	Duration       map[Label]Duration                    `json:"duration"`
	FirstStay      string                                `json:"first_stay"` // "ongoing", or empty for a fresh one
}

// A Duration describes the length of a state's stays.
type Duration struct {
	Mean float64 `json:"mean"`
	Size float64 `json:"size"`
}

// Fit is the report of a fit.
type Fit struct {
	LogLikelihood float64   `json:"log_likelihood"`
	History       []float64 `json:"history"`
	Iterations    int       `json:"iterations"`
	Converged     bool      `json:"converged"`
	AIC           float64   `json:"aic"`
	BIC           float64   `json:"bic"`
	ICL           float64   `json:"icl"`
	Parameters    int       `json:"parameters"`
	Sequences     int       `json:"sequences"`
	Observations  int       `json:"observations"`
	Warnings      []Warning `json:"warnings"`
	// StdErrors is nil unless they were asked for. The table hmm_estimates says what each belongs to.
	StdErrors json.RawMessage `json:"std_errors"`

	// What the data showed of each state, in the order of the states. A stay is 0 where there was none.
	ObservedShare []float64 `json:"observed_share"`
	ObservedStay  []float64 `json:"observed_stay"`
	// Dropped counts the values that were taken as missing, and Outliers lists the largest.
	Dropped  int       `json:"dropped"`
	Outliers []Outlier `json:"outliers"`

	HeldOut *HeldOut `json:"held_out"` // nil without a cross-validation

	Candidates []Fit `json:"candidates"`
	AtRangeEnd bool  `json:"at_range_end"`
	// In a candidate. Family is a name or a list of them, or nil unless the fit chose it or the lags.
	States int             `json:"states"`
	Family json.RawMessage `json:"family"`
	Lags   int             `json:"lags"`
}

// HeldOut is the result of a cross-validation.
type HeldOut struct {
	LogLikelihood float64 `json:"log_likelihood"` // for each observation
	Observations  int     `json:"observations"`
	Dropped       int     `json:"dropped"`
	Folds         int     `json:"folds"`
	By            string  `json:"by"`        // "sequence" or "block"
	FromInit      bool    `json:"from_init"` // whether each fold began from a model that may have seen its rows

	// With labels. The confident steps are those whose state had a probability above 0.9.
	Labeled           int     `json:"labeled"`
	Accuracy          float64 `json:"accuracy"`
	Confident         int     `json:"confident"`
	ConfidentAccuracy float64 `json:"confident_accuracy"`
	Confusion         [][]int `json:"confusion"` // by label and decoded state, in the order of the states
}

// An Outlier is a value that a fit took as missing. Sequence and T are nil unless each row was one step.
type Outlier struct {
	Sequence json.RawMessage `json:"sequence"`
	T        json.RawMessage `json:"t"`
	Position int             `json:"position"`
	Channel  Label           `json:"channel"`
	Value    float64         `json:"value"`
}

// A Warning reports a weakness of a fit that no default can mend.
type Warning struct {
	Code    string `json:"code"`
	Message string `json:"message"`
}

// Scan implements [sql.Scanner].
func (r *Model) Scan(source any) error {
	err := scan(r, source)
	if err == nil {
		r.JSON = fmt.Sprintf("%s", source)
	}
	return err
}

// Value implements [driver.Valuer].
func (r Model) Value() (driver.Value, error) { return r.JSON, nil }
