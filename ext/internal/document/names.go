package document

import (
	"cmp"
	"fmt"
	"strconv"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/jsontext"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sequence"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// names returns what declared lists or, without it, what the values run over.
func (p *parser) names(declared value, what string, values ...value) (*sequence.Names, error) {
	if declared == nil {
		return p.impliedNames(what, values)
	}
	if declared.Kind() != jsontext.Array {
		return nil, fmt.Errorf("%s is %s; it must be a list of names", what, declared)
	}
	list := sequence.NewNames()
	for _, item := range declared.Items() {
		name := item.Text()
		if kind := item.Kind(); kind != jsontext.String && kind != jsontext.Number || name == "" {
			return nil, fmt.Errorf("%s holds %s; a name is a number or text that is not empty", what, item)
		}
		if _, added := list.Add(name); !added {
			return nil, fmt.Errorf("%s repeats the name %s; give it once", what, item)
		}
		if err := p.afford(list, item); err != nil {
			return nil, err
		}
	}
	return list, nil
}

// impliedNames gives 0, 1, 2... for a list, and the keys of objects as they first appear.
func (p *parser) impliedNames(what string, values []value) (*sequence.Names, error) {
	list := sequence.NewNames()
	for _, v := range values {
		numbered := v.Kind() == jsontext.Array
		if numbered && list.Len() > 0 {
			continue
		}
		for key, item := range v.Items() {
			name := key.Text()
			if numbered {
				name = strconv.Itoa(list.Len())
			} else if name == "" {
				return nil, fmt.Errorf("one of the %s has an empty name; give it one", what)
			}
			list.Add(name)
			if err := p.afford(list, item); err != nil {
				return nil, err
			}
		}
		if numbered {
			break
		}
	}
	return list, nil
}

func (p *parser) afford(list *sequence.Names, item value) error {
	return cmp.Or(hmm.CheckMemory(sequence.NameBytes*float64(list.Len()), p.budget.Limit),
		p.meter.AddValues(2+len(item)/work.BytesPerValue))
}
