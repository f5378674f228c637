package document

import (
	"fmt"
	"maps"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/jsontext"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sequence"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
)

// extras are one state's part of what an emission has besides its family's parameters: a mass at zero, and slopes.
type extras struct {
	zero []float64         // by channel
	coef map[int][]float64 // by input, and then by channel
	// ar has, for each lag, the slope of each channel on each, row by row. A channel that is described on its own has
	// one slope or, where it covaries, one row.
	ar [][]float64
}

// lookup takes the number of channels that they describe.
func (x *extras) lookup(p hmm.Parameter, channels int) (value float64, found bool) {
	switch {
	case p.Name == hmm.ZeroParameter && x.zero != nil:
		return x.zero[p.Channel], true
	case p.Name == hmm.ARParameter && p.Component < len(x.ar):
		return x.ar[p.Component][p.Channel*channels+p.Other], true
	case p.Name == hmm.CoefParameter && x.coef[p.Other] != nil:
		return x.coef[p.Other][p.Channel], true
	}
	return 0, false
}

// lookupPart is lookup for one of some channels that covary, the first of which is number first.
func (x *extras) lookupPart(p hmm.Parameter, first int) (value float64, found bool) {
	if p.Name == hmm.ARParameter && p.Component < len(x.ar) {
		if len(x.ar[p.Component]) > 1 {
			p.Other += first
		} else if p.Other -= p.Channel; p.Other != 0 {
			return 0, true
		}
	}
	p.Channel = 0
	return x.lookup(p, 1)
}

// add takes them channel by channel. It reports false for a parameter of the family itself.
func (x *extras) add(p hmm.Parameter) bool {
	switch p.Name {
	case hmm.ZeroParameter:
		x.zero = append(x.zero, p.Value)
	case hmm.ARParameter:
		if p.Component == len(x.ar) {
			x.ar = append(x.ar, nil)
		}
		x.ar[p.Component] = append(x.ar[p.Component], p.Value)
	case hmm.CoefParameter:
		if x.coef == nil {
			x.coef = map[int][]float64{}
		}
		x.coef[p.Other] = append(x.coef[p.Other], p.Value)
	default:
		return false
	}
	return true
}

func (p *parser) extras(
	family hmm.Description, members map[string]value, state int, channels axis,
) (x extras, err error) {
	zero, coef, ar := members[hmm.ZeroParameter], members[hmm.CoefParameter], members[hmm.ARParameter]
	if (coef != nil || ar != nil) && channels.Len() > 1 && !family.Covaries {
		return x, fmt.Errorf("%s has coef or ar for several channels at once; give a family for each channel, "+
			"and each its own", p.of("emission", state))
	}
	if zero != nil {
		if x.zero, err = channels.allNumbers(zero, p.of(hmm.ZeroParameter, state)); err != nil {
			return x, err
		}
	}
	what := p.of(hmm.ARParameter, state)
	if most := hmm.MaxLags / channels.Len(); ar != nil && (ar.Kind() != jsontext.Array || ar.Len() > most) {
		return x, fmt.Errorf("%s is %s; it must be a list of at most %d slopes", what, ar, most)
	}
	for _, item := range ar.Items() {
		slopes, err := p.lag(family, item, what, channels)
		if x.ar = append(x.ar, slopes); err != nil {
			return x, err
		}
	}
	if coef == nil {
		return x, nil
	}
	what, x.coef = p.of(hmm.CoefParameter, state), map[int][]float64{}
	return x, p.eachInput(coef, what, func(input int, item value) (err error) {
		x.coef[input], err = channels.allNumbers(item, what)
		return err
	})
}

func (p *parser) eachInput(slopes value, what string, visit func(input int, item value) error) error {
	if p.inputs.Len() == 0 && slopes.Len() > 0 {
		return fmt.Errorf(`%s needs inputs; list their names in "inputs"`, what)
	}
	return p.inputs.each(slopes, what, visit)
}

// lag reads the slopes of one.
func (p *parser) lag(family hmm.Description, v value, what string, channels axis) (slopes []float64, err error) {
	if channels.Len() == 1 && family.Covaries && v.Kind() == jsontext.Object {
		return p.channels.numbers(v, what)
	}
	if channels.Len() == 1 {
		slope, err := number(v, what)
		return []float64{slope}, err
	}
	if v.Kind() < jsontext.Array {
		return nil, fmt.Errorf("%s holds %s, but several channels need a matrix for each lag; give that, "+
			"or a family for each channel", what, v)
	}
	rows, err := channels.spread(v, what)
	for i := 0; i < len(rows) && err == nil; i++ {
		var row []float64
		row, err = channels.numbers(rows[i], what)
		slopes = append(slopes, row...)
	}
	return slopes, err
}

// write takes the component that they belong to, whose form they share.
func (x *extras) write(w *jsontext.Writer, of *component, inputs *sequence.Names) {
	if x.zero != nil {
		w.Key(hmm.ZeroParameter).Real(x.zero[0])
	}
	if x.coef != nil {
		w.Key(hmm.CoefParameter).Open('{')
		for _, input := range slices.Sorted(maps.Keys(x.coef)) {
			writeByChannel(w.Key(inputs.List[input]), x.coef[input])
		}
		w.Close('}')
	}
	if x.ar == nil {
		return
	}
	w.Key(hmm.ARParameter).Open('[')
	for _, slopes := range x.ar {
		switch {
		case of.partners != nil:
			of.writeRow(w, slopes)
		case len(slopes) == 1:
			w.Real(slopes[0])
		default:
			w.Open('[')
			for row := range slices.Chunk(slopes, len(of.covariance)) {
				w.Reals(row)
			}
			w.Close(']')
		}
	}
	w.Close(']')
}
