package output

import (
	"encoding/hex"
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"
)

// Plain spells a SQL value in full, and NULL as nothing.
func Plain(value any) string {
	if text, ok := value.(string); ok {
		return text
	}
	return string(appendPlain(nil, value))
}

func appendPlain(text []byte, value any) []byte {
	switch value := value.(type) {
	case nil:
		return text
	case []byte:
		return hex.AppendEncode(text, value)
	case int64:
		return strconv.AppendInt(text, value, 10)
	case float64:
		if size := math.Abs(value); size >= 1e-5 && size < 1e21 {
			return strconv.AppendFloat(text, value, 'f', -1, 64)
		}
		return strconv.AppendFloat(text, value, 'g', -1, 64)
	}
	return fmt.Append(text, value)
}

// Infinity is what stands for it in JSON, which has none.
const Infinity = 1e308

// JSON spells a value as JSON.
func JSON(value any) string {
	switch typed := value.(type) {
	case float64:
		value = max(-Infinity, min(typed, Infinity))
	case []byte:
		value = Plain(value)
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // a finite SQL value cannot fail
	return strings.TrimSuffix(text.String(), "\n")
}

// Printable spells out the characters with which text could take over a terminal.
func Printable(text string) string {
	if !strings.ContainsFunc(text, unicode.IsControl) {
		return text
	}
	var safe strings.Builder
	for _, r := range text {
		if unicode.IsControl(r) {
			safe.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		} else {
			safe.WriteRune(r)
		}
	}
	return safe.String()
}

// Rounded keeps so many significant digits, and all those before the point.
func Rounded(x float64, digits int) string {
	if size := math.Abs(x); size >= math.Pow10(digits) && size < 1e15 {
		return strconv.FormatFloat(x, 'f', 0, 64)
	}
	return strconv.FormatFloat(x, 'g', digits, 64)
}

// Count gives a number with its noun, in the plural if need be.
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
