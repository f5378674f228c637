package modeltest

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
)

// An object is a document, a set of options or a part of either.
type object = map[string]any

// convert returns a deep copy of a value, as another type that has the same JSON.
func convert[T any](value any) (converted T) {
	text, err := json.Marshal(value)
	if err == nil {
		err = json.Unmarshal(text, &converted)
	}
	if err != nil {
		panic(err)
	}
	return converted
}

func clone(o object) object { return convert[object](o) }

func with(o, more object) object {
	o = maps.Clone(o)
	maps.Copy(o, more)
	return o
}

func without(o object, keys ...string) object {
	o = maps.Clone(o)
	for _, key := range keys {
		delete(o, key)
	}
	return o
}

// keyed returns the object that has a value for each name.
func keyed(names []string, value func(i int) any) object {
	o := object{}
	for i, name := range names {
		o[name] = value(i)
	}
	return o
}

func segments(path string) []string {
	return strings.FieldsFunc(path, func(r rune) bool { return strings.ContainsRune(`$.[]"`, r) })
}

func child(node any, segment string) any {
	if list, ok := node.([]any); ok {
		i, _ := strconv.Atoi(segment)
		return list[i]
	}
	o, _ := node.(object)
	return o[segment]
}

func at(node any, path string) any {
	for _, segment := range segments(path) {
		node = child(node, segment)
	}
	return node
}

// number returns what is at a JSON path, which must be a number.
func number(node any, path string) float64 {
	x, ok := at(node, path).(float64)
	if !ok {
		panic(fmt.Sprintf("there is no number at %s in %v", path, node))
	}
	return x
}

// numberOrZero is [number] for what a document leaves out if it is 0.
func numberOrZero(node any, path string) float64 {
	if at(node, path) == nil {
		return 0
	}
	return number(node, path)
}

// set changes a parameter in a document.
func set(model object, e estimate, x float64) {
	path := segments(e.Path)
	put(model, path, x)
	if last := len(path) - 1; e.is("covariance") && e.Channel != e.Other { // it is written twice
		own := last - 1 // in a matrix, or else before the key of the channel's own row
		if path[own] == "covariance" {
			own--
		}
		path[own], path[last] = path[last], path[own]
		put(model, path, x)
	}
}

func put(node any, path []string, x float64) {
	if len(path) > 1 {
		put(child(node, path[0]), path[1:], x)
	} else if i, err := strconv.Atoi(path[0]); err == nil {
		node.([]any)[i] = x
	} else {
		node.(object)[path[0]] = x
	}
}

// near reports whether two numbers agree to a tolerance, which is relative for those above 1.
func near(a, b, tolerance float64) bool {
	return compared(a == b || math.Abs(a-b) <= tolerance*max(1, min(math.Abs(a), math.Abs(b))))
}

// underflow is so near 0 that it may get there, or be what the floor of 2⁻¹⁰⁰ under a fit's transitions lets through.
const underflow = 1e-30

// difference describes the first place at which two JSON values differ, or is empty.
func difference(path string, a, b any, tolerance float64) string {
	var places []string
	switch a := a.(type) {
	case object:
		b, _ := b.(object)
		places = slices.Sorted(maps.Keys(with(a, b)))
	case []any:
		if b, _ := b.([]any); len(a) != len(b) {
			return fmt.Sprintf("%s has %d elements and %d", path, len(a), len(b))
		}
		for i := range a {
			places = append(places, strconv.Itoa(i))
		}
	default:
		x, isNumber := a.(float64)
		y, ok := b.(float64)
		if tolerance > 0 && (a == nil && math.Abs(y) < underflow || b == nil && math.Abs(x) < underflow) && isNumber != ok {
			return "" // a document leaves out a probability of 0
		}
		if tolerance > 0 && (strings.Contains(path, ".size") || strings.Contains(path, ".df")) && min(x, y) > 1 {
			x, y = 1/x, 1/y // the likelihood is flat as these go to infinity
		}
		if compared(a != b) && (!isNumber || !ok || !near(x, y, tolerance)) {
			return fmt.Sprintf("%s is %v and %v", path, a, b)
		}
	}
	for _, place := range places {
		if d := difference(path+"."+place, child(a, place), child(b, place), tolerance); d != "" {
			return d
		}
	}
	return ""
}
