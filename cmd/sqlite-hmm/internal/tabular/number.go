package tabular

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/width"
)

var numberForms = [2]*regexp.Regexp{
	decimalPoint: regexp.MustCompile(`^[-+]?((\d+|[1-9]\d{0,2}([, ']\d{3})+)(\.\d*)?|\.\d+)([eE][-+]?\d+)?$`),
	decimalComma: regexp.MustCompile(`^[-+]?((\d+|[1-9]\d{0,2}([. ']\d{3})+)(,\d+)?|,\d+)([eE][-+]?\d+)?$`),
}

var (
	plainSigns = strings.NewReplacer("−", "-", "–", "-", "\u00a0", " ", "\u202f", " ", "\u2009", " ", "’", "'")
	ungroup    = [2]*strings.Replacer{
		decimalPoint: strings.NewReplacer(",", "", " ", "", "'", ""),
		decimalComma: strings.NewReplacer(".", "", " ", "", "'", "", ",", "."),
	}
)

// parseNumber returns an int64 for a whole number, a float64 for any other, or nil.
func parseNumber(cell string, reading int) any {
	// The plainest cells are by far the commonest, and need no pattern.
	switch whole, fraction, pointed := strings.Cut(strings.TrimPrefix(cell, "-"), "."); {
	case !strings.ContainsFunc(cell, unicode.IsDigit):
		return nil
	case allDigits(whole) && (!pointed || allDigits(fraction) && reading == decimalPoint):
		return parsePlain(cell)
	case allDigits(whole) && allDigits(fraction) && len(fraction) != 3:
		return nil
	}
	cell = plainSigns.Replace(width.Fold.String(strings.TrimSpace(cell)))
	if inner, ok := strings.CutSuffix(cell, "-"); ok {
		cell = "-" + inner
	} else if len(cell) > 2 && cell[0] == '(' && cell[len(cell)-1] == ')' {
		cell = "-" + cell[1:len(cell)-1]
	}
	if !numberForms[reading].MatchString(cell) {
		return nil
	}
	return parsePlain(ungroup[reading].Replace(cell))
}

func allDigits(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

func parsePlain(cell string) any {
	if !strings.Contains(cell, ".") {
		if n, err := strconv.ParseInt(cell, 10, 64); err == nil {
			return n
		}
	}
	switch x, err := strconv.ParseFloat(cell, 64); {
	case err != nil:
		return nil
	case x == math.Floor(x) && math.Abs(x) < 1<<53:
		return int64(x)
	default:
		return x
	}
}

// isDressedNumber reports whether a cell is a number with a currency or percent sign.
func isDressedNumber(cell string) bool {
	bare := strings.Map(func(r rune) rune {
		if strings.ContainsRune("$€£¥₹%°", r) {
			return -1
		}
		return r
	}, cell)
	return bare != cell && (parseNumber(bare, decimalPoint) != nil || parseNumber(bare, decimalComma) != nil)
}

func looksLikeData(cell string) bool {
	return parseNumber(cell, decimalPoint) != nil || parseNumber(cell, decimalComma) != nil ||
		parseDate(cell, dayFirst, 0) != nil || parseDate(cell, monthFirst, 0) != nil || parseDate(cell, yearFirst, 0) != nil
}
