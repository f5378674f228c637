package tabular

import (
	"errors"
	"math"
	"strconv"
	"strings"

	"golang.org/x/text/width"
)

func isDigit(b byte) bool { return b-'0' <= 9 }

// cutDigits splits text after the digits that it starts with.
func cutDigits(text string) (digits, rest string) {
	i := 0
	for i < len(text) && isDigit(text[i]) {
		i++
	}
	return text[:i], text[i:]
}

func allDigits(text string) bool {
	digits, rest := cutDigits(text)
	return digits != "" && rest == ""
}

func isInteger(text string) bool { return allDigits(strings.TrimPrefix(text, "-")) }

// isWhole reports whether a number is surely the whole number that it seems to be.
func isWhole(x float64) bool { return x == math.Floor(x) && math.Abs(x) < 1<<53 }

var plainSigns = strings.NewReplacer("−", "-", "–", "-", "\u00a0", " ", "\u202f", " ", "\u2009", " ", "’", "'")

// cutSign takes off a sign, which may be typeset, come last, or be an accountant's brackets.
func cutSign(cell string) (size string, negative bool) {
	if !isASCII(cell) {
		cell = plainSigns.Replace(width.Fold.String(cell))
	}
	cell = strings.TrimSpace(cell)
	switch last := len(cell) - 1; {
	case last < 1:
	case cell[0] == '-' || cell[0] == '+':
		return cell[1:], cell[0] == '-'
	case cell[last] == '-':
		return cell[:last], true
	case cell[0] == '(' && cell[last] == ')':
		return cell[1:last], true
	}
	return cell, false
}

// respell returns an unsigned number as package strconv reads it, or "" if the reading does not take it.
func respell(size string, reading int) string {
	mark, separator := ".,"[reading], ",."[reading]
	whole, rest := cutDigits(size)
	mayGroup, changed := whole != "" && len(whole) <= 3 && whole[0] != '0', false
	for mayGroup && rest != "" && (rest[0] == separator || rest[0] == ' ' || rest[0] == '\'') {
		var group string
		if group, rest = cutDigits(rest[1:]); len(group) != 3 {
			return ""
		}
		whole, changed = whole+group, true
	}
	fraction := ""
	if rest != "" && rest[0] == mark {
		if fraction, rest = cutDigits(rest[1:]); fraction == "" && mark == ',' {
			return ""
		}
		changed = changed || mark == ','
	}
	switch {
	case whole == "" && fraction == "", rest != "" && (rest[0]|0x20 != 'e' || strings.Contains(rest, "_")):
		return ""
	case !changed:
		return size
	case fraction == "":
		return whole + rest
	}
	return whole + "." + fraction + rest
}

func parseFloat(text string, negative bool) float64 {
	if text == "" {
		return math.NaN()
	}
	x, err := strconv.ParseFloat(text, 64)
	switch {
	case err != nil:
		return math.NaN()
	case negative:
		return -x
	}
	return x
}

func readNumber(cell string) readings {
	size, negative := cutSign(cell)
	values := unread
	if size == "" || size[0] > '9' {
		return values
	}
	point, comma := respell(size, decimalPoint), respell(size, decimalComma)
	values[decimalPoint] = parseFloat(point, negative)
	values[decimalComma] = values[decimalPoint]
	if comma != point {
		values[decimalComma] = parseFloat(comma, negative)
	}
	return values
}

// convertNumber returns a number as [parseNumber] does, or nil.
func convertNumber(cell string, reading int, _ *Options) any {
	size, negative := cutSign(cell)
	if negative {
		return parseNumber("-" + respell(size, reading))
	}
	return parseNumber(respell(size, reading))
}

// parseNumber returns an int64 for a whole number, a float64 for any other, or nil.
func parseNumber(text string) any {
	if isInteger(text) {
		if n, err := strconv.ParseInt(text, 10, 64); err == nil {
			return n
		}
	}
	switch x, err := strconv.ParseFloat(text, 64); {
	case errors.Is(err, strconv.ErrSyntax):
		return nil
	case isWhole(x):
		return int64(x)
	default:
		return x
	}
}

func (c cell) looksLikeData() bool {
	values := readNumber(c.text)
	if d, ok := scanDate(c.text); ok {
		values = d.readings(0)
	} else if number, unit := splitUnit(c.text); unit != "" && !isLetter(unit[0]) {
		values = readNumber(number)
	}
	return c.typ >= numberCell || values.taken()
}
