package document

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/jsontext"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sequence"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
)

// leastLogProb is the log of the smallest share that "probs" holds with all its digits.
const leastLogProb = -690

// A Belief is that of a model which may be in real time.
type Belief struct {
	hmm.Belief
	Time sqlite.Value // of the last step, if the model has a clock and there was a step
}

// NoBelief is that before the first step.
var NoBelief = Belief{Time: sqlite.NullValue}

// WriteBelief writes the result of hmm_filter.
func (m *Model) WriteBelief(w *jsontext.Writer, b Belief, restarted bool) {
	state, probs := -1, []float64(nil)
	if b.Steps > 0 && !math.IsInf(b.LogLikelihood, -1) {
		state = hmm.Argmax(b.LogProbs)
		for _, x := range b.LogProbs {
			probs = append(probs, math.Exp(x))
		}
	}
	w.Open('{').Key("state").Raw(m.States.JSON(state))
	m.States.WriteReals(w.Key("probs"), probs, true)
	w.Key("log_prob").Real(b.LogLikelihood)
	w.Key("length").Int(b.Steps)
	if slices.ContainsFunc(b.LogProbs, func(x float64) bool { return x < leastLogProb && !math.IsInf(x, -1) }) {
		m.States.WriteReals(w.Key("log_probs"), b.LogProbs, true)
	}
	if b.Latest != nil {
		w.Key("latest").Open('[')
		for _, values := range b.Latest {
			w.Reals(values)
		}
		w.Close(']')
	}
	if b.Inputs != nil {
		w.Key("inputs").Reals(b.Inputs)
	}
	if b.Time.Type != sqlite.Null {
		w.Bytes, _ = sequence.AppendValue(w.Key(sequence.TimeKey).Bytes, b.Time) // only a blob can fail
	}
	if b.Ages != nil {
		w.Key("ages").Open('{')
		for i, ages := range b.Ages {
			w.Key(m.States.List[i]).Reals(ages)
		}
		w.Close('}')
	}
	if b.Absent > 0 {
		w.Key("absent").Int(b.Absent)
	}
	if restarted {
		w.Key("restarted").Bool(true)
	}
	w.Close('}')
}

var errOtherStates = errors.New("the belief is about other states")

// ParseBelief reads the result of WriteBelief. One that is about other states, as after a
// renaming or a refit, or from other dynamics, gives the belief before the first step and reports that it restarted.
func (m *Model) ParseBelief(text []byte) (b Belief, restarted bool, err error) {
	b, err = m.parseBelief(text)
	if errors.Is(err, errOtherStates) {
		return NoBelief, true, nil
	}
	if err != nil {
		err = fmt.Errorf("previous must be a result of hmm_filter, or NULL: %w", err)
	}
	return b, false, err
}

// hasOtherStates reports whether a belief's probabilities are keyed by other names than the model's states.
func (m *Model) hasOtherStates(probs value) bool {
	if probs.Kind() != jsontext.Object || probs.Len() == 0 {
		return false
	}
	var scratch []byte
	for name := range probs.Items() {
		if _, known := m.States.Find(name.Name(&scratch)); !known {
			return true
		}
	}
	return probs.Len() < m.States.Len()
}

// beliefInputs counts those that a belief keeps: all, if rates depend on some.
func (m *Model) beliefInputs() int {
	if m.Params.Rates == nil || m.Params.TransitionOn == nil {
		return 0
	}
	return m.Layout.Inputs.Len()
}

func (m *Model) parseBelief(text []byte) (b Belief, err error) {
	b = NoBelief
	doc, err := jsontext.Parse(text, nil)
	if err != nil {
		return b, err
	}
	members, err := fields(doc, nil, "it", "state", "probs", "log_prob", "length", "log_probs", "latest", "ages",
		"absent", "inputs", sequence.TimeKey, "restarted")
	if err != nil {
		return b, err
	}
	if b.Steps, err = wholeNumber(members["length"], "length", 0, 1<<53); err != nil || b.Steps == 0 {
		return b, err
	}
	if b.LogLikelihood, err = number(members["log_prob"], "log_prob"); err != nil {
		return b, err
	}
	if m.hasOtherStates(members["probs"]) || (m.Layout.Clock == nil) != (members[sequence.TimeKey] == nil) ||
		(m.Params.Durations == nil) != (members["ages"] == nil) || orNull(members["inputs"]).Len() != m.beliefInputs() {
		return b, errOtherStates
	}
	b.Time = sequence.SQLValue(orNull(members[sequence.TimeKey])).Clone()
	if b.Ages, err = m.parseAges(members["ages"]); err != nil {
		return b, err
	}
	if members["absent"] != nil {
		if b.Absent, err = wholeNumber(members["absent"], "absent", 0, 1<<53); err != nil {
			return b, err
		}
	}
	if b.Inputs, err = numberList(members["inputs"], "inputs"); err != nil {
		return b, err
	}
	if b.Latest, err = parseLatest(members["latest"]); err != nil {
		return b, err
	}
	states := axis{noun: "state", Names: m.States}
	if members["log_probs"] != nil {
		b.LogProbs, err = states.allNumbers(members["log_probs"], "log_probs")
	} else {
		b.LogProbs, err = states.numbers(members["probs"], "probs")
		for i, p := range b.LogProbs {
			b.LogProbs[i] = math.Log(p)
		}
	}
	total := 0.0
	for i, x := range b.LogProbs {
		total += math.Exp(x)
		if x <= -jsontext.Huge {
			b.LogProbs[i] = math.Inf(-1)
		}
	}
	if b.LogLikelihood <= -jsontext.Huge {
		b.LogLikelihood = math.Inf(-1)
	} else if err == nil && !(math.Abs(total-1) < 1e-6) {
		err = fmt.Errorf("its probabilities sum to %v, not 1", total)
	}
	return b, err
}

func (m *Model) parseAges(v value) (ages [][]float64, err error) {
	if v == nil {
		return nil, nil
	}
	byState, err := axis{noun: "state", Names: m.States}.spread(v, "ages")
	for i := 0; i < len(byState) && err == nil; i++ {
		var own []float64
		own, err = numberList(byState[i], "ages")
		ages = append(ages, own)
	}
	return ages, err
}

// parseLatest reads a list of values for each channel.
func parseLatest(v value) (latest [][]float64, err error) {
	for _, channel := range v.Items() {
		values, err := numberList(channel, "latest")
		if err != nil {
			return nil, err
		}
		latest = append(latest, values)
	}
	return latest, nil
}

// numberList reads null as NaN.
func numberList(v value, what string) (values []float64, err error) {
	for _, item := range v.Items() {
		x := math.NaN()
		if item.Kind() != jsontext.Null && err == nil {
			x, err = number(item, what)
		}
		values = append(values, x)
	}
	return values, err
}
