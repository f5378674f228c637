package document

import (
	"fmt"
	"maps"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/jsontext"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sequence"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
)

// extras are one state's part of what an [hmm.Extended] emission has besides its family's parameters.
type extras struct {
	zero []float64 // by channel
	coef map[int]float64
	ar   []float64
}

func (x *extras) lookup(p hmm.Parameter) (value float64, found bool) {
	switch {
	case p.Name == hmm.ZeroParameter && x.zero != nil:
		return x.zero[p.Channel], true
	case p.Name == hmm.ARParameter && p.Component < len(x.ar):
		return x.ar[p.Component], true
	case p.Name == hmm.CoefParameter:
		value, found = x.coef[p.Other]
	}
	return value, found
}

// add reports false for a parameter of the family itself.
func (x *extras) add(p hmm.Parameter) bool {
	switch p.Name {
	case hmm.ZeroParameter:
		x.zero = append(x.zero, p.Value)
	case hmm.ARParameter:
		x.ar = append(x.ar, p.Value)
	case hmm.CoefParameter:
		if x.coef == nil {
			x.coef = map[int]float64{}
		}
		x.coef[p.Other] = p.Value
	default:
		return false
	}
	return true
}

func (p *parser) extras(members map[string]value, state int, channels axis) (x extras, err error) {
	zero, coef, ar := members[hmm.ZeroParameter], members[hmm.CoefParameter], members[hmm.ARParameter]
	if (coef != nil || ar != nil) && channels.Len() > 1 {
		return x, fmt.Errorf("%s has coef or ar for several channels at once; give a family for each channel, "+
			"and each its own", p.of("emission", state))
	}
	if zero != nil {
		if x.zero, err = channels.allNumbers(zero, p.of(hmm.ZeroParameter, state)); err != nil {
			return x, err
		}
	}
	if what := p.of(hmm.ARParameter, state); ar != nil {
		if ar.Kind() != jsontext.Array || ar.Len() > hmm.MaxLags {
			return x, fmt.Errorf("%s is %s; it must be a list of at most %d slopes", what, ar, hmm.MaxLags)
		}
		if x.ar, err = (axis{"lag", sequence.Numbered(ar.Len()), p.meter}).numbers(ar, what); err != nil {
			return x, err
		}
	}
	if coef == nil {
		return x, nil
	}
	what := p.of(hmm.CoefParameter, state)
	if p.inputs.Len() == 0 && coef.Len() > 0 {
		return x, fmt.Errorf(`%s needs inputs; list their names in "inputs"`, what)
	}
	x.coef = map[int]float64{}
	return x, p.inputs.each(coef, what, func(input int, item value) (err error) {
		x.coef[input], err = number(item, what)
		return err
	})
}

// write takes those of one channel.
func (x *extras) write(w *jsontext.Writer, inputs *sequence.Names) {
	if x.zero != nil {
		w.Key(hmm.ZeroParameter).Real(x.zero[0])
	}
	if x.coef != nil {
		w.Key(hmm.CoefParameter).Open('{')
		for _, input := range slices.Sorted(maps.Keys(x.coef)) {
			w.Key(inputs.List[input]).Real(x.coef[input])
		}
		w.Close('}')
	}
	if x.ar != nil {
		w.Key(hmm.ARParameter).Reals(x.ar)
	}
}
