package document

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/jsontext"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sequence"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

type value = jsontext.Value

// fields returns the members of an object by key. A null member counts as absent.
func fields(v value, meter *work.Meter, what string, known ...string) (map[string]value, error) {
	if v.Kind() != jsontext.Object {
		return nil, fmt.Errorf("%s is %s; it must be an object with keys from: %s", what, v, strings.Join(known, ", "))
	}
	members, seen := map[string]value{}, map[string]bool{}
	return members, v.Each(meter, func(key, member value) error {
		name := key.Text()
		if !slices.Contains(known, name) {
			return fmt.Errorf("key %s in %s is unknown (the known ones: %s)", key, what, strings.Join(known, ", "))
		}
		if seen[name] {
			return fmt.Errorf("key %s in %s is repeated; give it once", key, what)
		}
		seen[name] = true
		if member.Kind() != jsontext.Null {
			members[name] = member
		}
		return nil
	})
}

// An axis is the states, symbols or channels that a list or an object runs over.
type axis struct {
	noun string
	*sequence.Names
	meter *work.Meter
}

// spread returns the items of a list or an object, one for each name. An absent one is nil.
func (a axis) spread(v value, what string) ([]value, error) {
	items := make([]value, a.Len())
	return items, a.each(v, what, func(i int, item value) error {
		if item.Kind() != jsontext.Null {
			items[i] = item
		}
		return nil
	})
}

func (a axis) each(v value, what string, visit func(index int, item value) error) error {
	if v.Kind() < jsontext.Array {
		return fmt.Errorf("%s is %s; it must be a list, or an object keyed by %s", what, v, a.noun)
	}
	var scratch []byte
	seen, count := make([]bool, a.Len()), 0
	err := v.Each(a.meter, func(key, item value) error {
		index, known := count, count < a.Len()
		count++
		if key != nil {
			index, known = a.Find(key.Name(&scratch))
			if !known {
				return fmt.Errorf("%s names the undeclared %s %s (the %ss: %s)", what, a.noun, key, a.noun, a.Names)
			}
			if seen[index] {
				return fmt.Errorf("%s repeats the %s %s; give it once", what, a.noun, key)
			}
		}
		if !known {
			return nil
		}
		seen[index] = true
		return visit(index, item)
	})
	if err == nil && v.Kind() == jsontext.Array && count != a.Len() {
		return a.wrongLength(what, count)
	}
	return err
}

func (a axis) wrongLength(what string, count int) error {
	return fmt.Errorf("%s has %s for %s; give one for each", what, sequence.Count(count, "value"),
		sequence.Count(a.Len(), a.noun))
}

// numbers reads one number for each name, with 0 for an absent one.
func (a axis) numbers(v value, what string) ([]float64, error) {
	numbers := make([]float64, a.Len())
	if v == nil {
		return numbers, nil
	}
	return numbers, a.each(v, what, func(i int, item value) (err error) {
		numbers[i], err = number(item, what)
		return err
	})
}

// allNumbers reads a number for every name. With one name, it may stand bare.
func (a axis) allNumbers(v value, what string) ([]float64, error) {
	if v.Kind() < jsontext.Array && a.Len() == 1 {
		x, err := number(v, what)
		return []float64{x}, err
	}
	numbers, err := a.numbers(v, what)
	if err == nil && v.Len() != a.Len() {
		err = a.wrongLength(what, v.Len())
	}
	return numbers, err
}

func number(v value, what string) (float64, error) {
	x, ok := v.Float()
	if !ok || math.IsInf(x, 0) {
		return 0, fmt.Errorf("%s holds %s; it needs a finite number", what, v)
	}
	return x + 0, nil // a table cannot store -0
}

// boolean also reads 0 and 1, since json_object has no booleans.
func boolean(v value, what string) (bool, error) {
	switch v.Text() {
	case "true", "1":
		return true, nil
	case "false", "0":
		return false, nil
	}
	return false, fmt.Errorf("%s is %s; it must be true or false", what, v)
}

func wholeNumber(v value, what string, low, high int) (int, error) {
	if x, ok := v.Float(); ok && x == math.Floor(x) && x >= float64(low) && x <= float64(high) {
		return int(x), nil
	}
	return 0, fmt.Errorf("%s is %s; it must be a whole number from %d to %d", what, v, low, high)
}

// checkFormat comes before any other look at an object, since a newer format may have new keys.
func checkFormat(doc value, meter *work.Meter) error {
	return doc.Each(meter, func(key, v value) error {
		if key.Text() != "format" || v.Kind() == jsontext.Null {
			return nil
		}
		format, err := wholeNumber(v, "format", 1, math.MaxInt32)
		if err == nil && format > Format {
			err = fmt.Errorf("it has format %d, but this release reads up to format %d; upgrade sqlite-hmm", format, Format)
		}
		return err
	})
}
