package sequence

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/sqlite-hmm/sqlite-hmm/ext/gap"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/advice"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/jsontext"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
)

// evidence is what a channel's values say about its family.
type evidence struct {
	numbers, dressed, markers, words int
	zeros                            bool
	// An example of each: numbers with a fraction, whole ones besides 0 and 1, and the other three kinds.
	fraction, whole, dressedNumber, marker, word string

	// The first distinct values, up to one more than fewWords and manyNumbers.
	distinctWords   []string
	distinctNumbers []float64
}

// So few words beside so many numbers mark gaps, as "missing" and "error" would.
const fewWords, manyNumbers = 3, 20

// dressedForm matches a number that has a decimal comma, separators, a currency or a unit.
var dressedForm = regexp.MustCompile(`^\s*[-+−<>]?(` + strings.Join([]string{
	`\d+([.' ]\d{3})*,\d+|\d{1,3}([,' ]\d{3})+(\.\d+)?`,
	`\p{Sc} ?-?\d[\d.,]*`,
	`\d+([.,]\d+)? ?[\p{Sc}%‰°℃]\pL?`,
	`\d+([.,]\d+ ?|\s)[\pL/²³]{1,5}`,
	`\d+([kmcµ]?[gmsVAW]|k?Wh|h?Pa|[kM]?Hz|[kKMG]B|dBm?|ppm|[CF])`,
}, "|") + `|\d+(\.\d+)?)\s*$`)

func (e *evidence) observed() bool { return e.numbers+e.dressed+e.markers+e.words > 0 }

// add takes the content of a value that is not missing.
func (e *evidence) add(text []byte, value jsontext.Value) {
	const longestNumber = 32
	example := &e.word
	x, numeric := jsontext.ParseDecimal(text)
	switch {
	case numeric:
		example = e.addNumber(x)
		if example == nil {
			return
		}
	case len(text) <= gap.Longest && slices.ContainsFunc(gap.Markers,
		func(marker string) bool { return strings.EqualFold(marker, jsontext.Borrow(text)) }):
		e.markers++
		example = &e.marker
	case len(text) <= longestNumber && slices.ContainsFunc(text, isDigit) && dressedForm.Match(text):
		e.dressed++
		example = &e.dressedNumber
	default:
		e.words++
		if len(e.distinctWords) <= fewWords && !slices.Contains(e.distinctWords, jsontext.Borrow(text)) {
			e.distinctWords = append(e.distinctWords, string(text))
		}
	}
	if *example == "" {
		*example = value.String()
	}
}

func isDigit(c byte) bool { return c-'0' <= 9 }

// addPlain takes a number, unless it is to be kept as an example.
func (e *evidence) addPlain(x float64) bool {
	if x != math.Floor(x) && e.fraction == "" || x == math.Floor(x) && x != 0 && x != 1 && e.whole == "" {
		return false
	}
	e.addNumber(x)
	return true
}

// addNumber returns the example that x could be, or nil.
func (e *evidence) addNumber(x float64) *string {
	e.numbers++
	e.zeros = e.zeros || x == 0
	if len(e.distinctNumbers) <= manyNumbers && !slices.Contains(e.distinctNumbers, x) {
		e.distinctNumbers = append(e.distinctNumbers, x)
	}
	switch {
	case x != math.Floor(x):
		return &e.fraction
	case x != 0 && x != 1:
		return &e.whole
	}
	return nil
}

// family chooses one where the values leave no doubt. where names them in a message, and
// besideReadings says that the other channels are numbers, some with fractions.
func (e *evidence) family(where string, besideReadings bool) (hmm.Family, error) {
	const orSymbols = `if they are all symbols, give the option "family": "categorical"`
	measured := e.fraction != "" || len(e.distinctNumbers) > manyNumbers
	switch numeric := e.numbers + e.dressed; {
	case numeric == 0, e.words > numeric && (!measured || len(e.distinctWords) > fewWords):
		return hmm.CategoricalFamily, nil
	case e.dressed > 0:
		return 0, advice.New(advice.AllSymbols,
			fmt.Sprintf("%s are numbers written with a comma, a unit or a sign, such as %s; "+
				"make them plain, as replace(value, ',', '.') does", where, e.dressedNumber), orSymbols)
	case e.words+e.markers > 0:
		stray, orEnd := e.marker, ""
		if e.words > 0 {
			stray, orEnd = e.word, "; if it is final, as a death is, name it in the option ends"
		}
		share := "include"
		if e.numbers >= e.words+e.markers {
			share = "are mostly"
		}
		return 0, advice.New(advice.AllSymbols, fmt.Sprintf("%s %s numbers, but one is %s; "+
			"if it marks a gap, use NULL, as nullif(value, 'NA') does%s", where, share, stray, orEnd), orSymbols)
	case e.fraction != "":
		return readingsFamily(), nil
	case e.whole == "":
		return hmm.CategoricalFamily, nil
	case besideReadings:
		return readingsFamily(), nil
	}
	return 0, advice.New(advice.ChooseFamily,
		fmt.Sprintf("%s are whole numbers such as %s, which may be counts, measurements or symbols", where, e.whole),
		`say which with the option "family": one of `+FamilyNames(false)+", or auto")
}

// FamilyNames lists the families for a message, with or without those that take a channel for each state.
func FamilyNames(scored bool) string {
	var names []string
	for _, family := range hmm.Families() {
		if scored || !family.Describe().Scored {
			names = append(names, family.String())
		}
	}
	return strings.Join(names, ", ")
}

func readingsFamily() hmm.Family {
	all := hmm.Families()
	return all[slices.IndexFunc(all, func(f hmm.Family) bool { return f.Describe().ForReadings })]
}
