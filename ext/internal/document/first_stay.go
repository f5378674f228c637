package document

import (
	"fmt"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/jsontext"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sequence"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
)

// FirstStayKey is a key of a document, a parameter in hmm_dynamics and an option. Only Ongoing is written.
const (
	FirstStayKey = "first_stay"
	Ongoing      = "ongoing"
	fresh        = "fresh"
)

// SetFirstStay takes the value of that key, which is NULL if it is absent.
func SetFirstStay(params *hmm.Params, v sqlite.Value) error {
	if v.Type != sqlite.Null && v.String() != fresh && v.String() != Ongoing {
		return fmt.Errorf("%s is %s; it must be one of: %s, %s", FirstStayKey, jsontext.Excerpt(v.String()), fresh, Ongoing)
	}
	params.Ongoing = v.Type != sqlite.Null && v.String() == Ongoing
	return nil
}

func (p *parser) firstStay(params *hmm.Params) error {
	return SetFirstStay(params, sequence.SQLValue(orNull(p.top[FirstStayKey])))
}

func (o *Options) setFirstStay(v value) error {
	if v == nil {
		return nil
	}
	index, err := oneOf(v, "option "+FirstStayKey, fresh, Ongoing)
	o.FirstStay = [...]hmm.FirstStay{hmm.FreshFirstStay, hmm.OngoingFirstStay}[index]
	return err
}
