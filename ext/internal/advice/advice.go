// Package advice lets a host replace the remedy in an error, as the command line does with its flags.
package advice

import (
	"errors"
	"strings"
)

// The topics, which package driver documents.
const (
	NoTables     = "no tables"
	NoModel      = "no model"
	RepeatedTime = "repeated time"
	ChooseFamily = "choose family"
	AllSymbols   = "all symbols"
	SingleSteps  = "single steps"
)

// NotASequence is the topic of an argument that is no array. Its remedy depends on the function.
const NotASequence = "not a sequence"

type advised struct{ topic, problem, remedy string }

func (e *advised) Error() string { return e.problem + "; " + e.remedy }

// New returns an error with the remedy for users of SQL.
func New(topic, problem, remedy string) error { return &advised{topic, problem, remedy} }

// Replace changes the remedy of an error on a topic, which must not have been wrapped in a message yet.
func Replace(err error, topic, remedy string) {
	if e, ok := errors.AsType[*advised](err); ok && e.topic == topic {
		e.remedy = remedy
	}
}

// Reword returns err with the remedy that remedies has for its topic, if any.
func Reword(err error, remedies map[string]string) error {
	e, ok := errors.AsType[*advised](err)
	if !ok || remedies[e.topic] == "" {
		return err
	}
	return errors.New(strings.TrimSuffix(err.Error(), e.remedy) + remedies[e.topic])
}
