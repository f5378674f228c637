package sequence

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/jsontext"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// Names numbers the states, symbols or channels of a model. Once it is in use, nothing is added.
// Like all that a connection holds, it is for one goroutine at a time.
type Names struct {
	List  []string
	index map[string]int

	// Built on first use.
	spelled spellings
	table   *tokenTable
	plain   plainTable
	numbers []float64 // NaN for a name that spells none
}

// NameBytes is about what a name takes in full use, besides its text.
const NameBytes = 400

// NewNames returns the given names, which must differ.
func NewNames(list ...string) *Names {
	n := &Names{index: make(map[string]int, len(list))}
	for _, name := range list {
		n.Add(name)
	}
	return n
}

// Numbered returns the names 0, 1, 2...
func Numbered(count int) *Names {
	n := NewNames()
	for i := range count {
		n.Add(strconv.Itoa(i))
	}
	return n
}

// Add returns the number of a name, and whether it is new.
func (n *Names) Add(name string) (index int, added bool) {
	if index, known := n.index[name]; known {
		return index, false
	}
	n.index[name], n.List = len(n.List), append(n.List, name)
	return len(n.List) - 1, true
}

// Find returns the number of a name.
func (n *Names) Find(name []byte) (index int, found bool) {
	index, found = n.index[string(name)]
	return index, found
}

// Len returns the number of names, which is 0 for nil.
func (n *Names) Len() int {
	if n == nil {
		return 0
	}
	return len(n.List)
}

// Numbered reports whether the names are 0, 1, 2...
func (n *Names) Numbered() bool {
	for i, name := range n.List {
		if name != strconv.Itoa(i) {
			return false
		}
	}
	return true
}

// Sorted returns the names in an order that depends on them alone: whole numbers by value, then text.
func (n *Names) Sorted(meter *work.Meter) (*Names, error) {
	type keyed struct {
		number float64
		name   string
	}
	keys := make([]keyed, n.Len())
	for i, name := range n.List {
		keys[i] = keyed{math.Inf(1), name}
		if number, ok := jsontext.PlainInt(name); ok {
			keys[i].number = float64(number)
		}
	}
	err := work.Sort(meter, keys,
		func(a, b keyed) int { return cmp.Or(cmp.Compare(a.number, b.number), strings.Compare(a.name, b.name)) })
	sorted := NewNames()
	for i := 0; i < len(keys) && err == nil; i++ {
		sorted.Add(keys[i].name)
		err = meter.AddValues(2)
	}
	return sorted, err
}

// String lists the first few names for a message.
func (n *Names) String() string {
	const shown = 12
	list := slices.Clone(n.List[:min(shown, n.Len())])
	for i, name := range list {
		if quoted := jsontext.Excerpt(name); strings.ContainsAny(quoted, ` ,\`) || len(name) > 60 {
			list[i] = quoted
		}
	}
	if n.Len() > shown {
		list = append(list, fmt.Sprintf("and %d more", n.Len()-shown))
	}
	return strings.Join(list, ", ")
}

// Count spells a number of things for a message.
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

// Value returns a name as SQL: a number if it plainly spells a whole one. For -1 it returns NULL.
func (n *Names) Value(index int) sqlite.Value {
	if index < 0 {
		return sqlite.NullValue
	}
	return n.spellings().values[index]
}

// JSON is [Names.Value] as JSON.
func (n *Names) JSON(index int) string {
	if index < 0 {
		return "null"
	}
	return n.spellings().json[index]
}

// Write writes the names as an array.
func (n *Names) Write(w *jsontext.Writer) {
	w.Open('[')
	for i := range n.List {
		w.Raw(n.JSON(i))
	}
	w.Close(']')
}

// WriteEach has write produce a value for each name: in an array if they are numbered, else in an object.
func (n *Names) WriteEach(w *jsontext.Writer, write func(index int)) {
	bracket, keyed := byte('['), !n.Numbered()
	if keyed {
		bracket = '{'
	}
	w.Open(bracket)
	for i, name := range n.List {
		if keyed {
			w.Key(name)
		}
		write(i)
	}
	w.Close(bracket + 2)
}

// WriteReals writes an object with a number for each name, or for those where it is not 0.
func (n *Names) WriteReals(w *jsontext.Writer, values []float64, zeros bool) {
	w.Open('{')
	for i, x := range values {
		if x != 0 || zeros {
			w.Key(n.List[i]).Real(x)
		}
	}
	w.Close('}')
}
