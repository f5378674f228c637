package jsontext

import (
	"bytes"
	"math"
	"strconv"
)

func digitsEnd(text []byte, at int) int {
	for at < len(text) && text[at]-'0' <= 9 {
		at++
	}
	return at
}

// numberEnd returns the end of the longest JSON number at an offset: the offset itself if there is none.
func numberEnd(text []byte, at int) int {
	first := at
	if first < len(text) && text[first] == '-' {
		first++
	}
	end := digitsEnd(text, first)
	if end == first {
		return at
	}
	if text[first] == '0' {
		end = first + 1
	}
	if end < len(text) && text[end] == '.' && digitsEnd(text, end+1) > end+1 {
		end = digitsEnd(text, end+1)
	}
	return exponentEnd(text, end)
}

func exponentEnd(text []byte, at int) int {
	if at == len(text) || text[at]|0x20 != 'e' {
		return at
	}
	first := at + 1
	if first < len(text) && (text[first] == '+' || text[first] == '-') {
		first++
	}
	if end := digitsEnd(text, first); end > first {
		return end
	}
	return at
}

var powersOfTen = [16]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15}

// ScanNumber reads the number at an offset. If there is none, end is that offset.
func ScanNumber(text []byte, at int) (x float64, end int) {
	// Up to 15 digits and their power of ten are exact, so one division rounds correctly.
	var negative, digits uint64
	if at < len(text) && text[at] == '-' {
		negative = 1
	}
	first := at + int(negative)
	for end = first; end < len(text) && text[end]-'0' <= 9; end++ {
		digits = 10*digits + uint64(text[end]-'0')
	}
	whole, places := end-first, 0
	if end+1 < len(text) && text[end] == '.' && text[end+1]-'0' <= 9 {
		for end++; end < len(text) && text[end]-'0' <= 9; end++ {
			digits = 10*digits + uint64(text[end]-'0')
			places++
		}
	}
	if whole > 0 && whole+places <= 15 && (whole == 1 || text[first] != '0') &&
		(end == len(text) || text[end]|0x20 != 'e') {
		return math.Float64frombits(math.Float64bits(float64(int64(digits))/powersOfTen[places&15]) | negative<<63), end
	}
	end = numberEnd(text, at)
	if end == at {
		return 0, at
	}
	x, _ = strconv.ParseFloat(Borrow(text[at:end]), 64) // out of range gives an infinity, which callers refuse
	return x, end
}

// ParseDecimal reads text that SQLite would take as a number: JSON's forms, and also " +03", ".5" and "5.".
func ParseDecimal(text []byte) (x float64, ok bool) {
	if x, end := ScanNumber(text, 0); end == len(text) {
		return x, end > 0
	}
	text = bytes.Trim(text, " \t\n\v\f\r")
	first := 0
	if len(text) > 0 && (text[0] == '+' || text[0] == '-') {
		first++
	}
	end := digitsEnd(text, first)
	digits := end - first
	if end < len(text) && text[end] == '.' {
		end = digitsEnd(text, end+1)
		digits = end - first - 1
	}
	if digits == 0 || exponentEnd(text, end) < len(text) {
		return 0, false
	}
	x, _ = strconv.ParseFloat(Borrow(text), 64)
	return x, true
}

// PlainInt reads text that is the one plain spelling of a 64-bit integer.
func PlainInt(text string) (int64, bool) {
	if text == "" || len(text) > 20 || text[0] != '-' && text[0]-'0' > 9 || text[len(text)-1]-'0' > 9 {
		return 0, false
	}
	n, err := strconv.ParseInt(text, 10, 64)
	var spelled [20]byte
	return n, err == nil && string(strconv.AppendInt(spelled[:0], n, 10)) == text
}

// AppendPlain appends a number in its plain spelling: 3, 2.5, 1e+21.
func AppendPlain(dst []byte, x float64) []byte {
	switch size := math.Abs(x); {
	case x == 0:
		return append(dst, '0')
	case size >= 1<<53 && size < 1<<63: // every digit, as the equal integer has
		return strconv.AppendInt(dst, int64(x), 10)
	case size > math.MaxFloat64:
		if x < 0 {
			dst = append(dst, '-')
		}
		return append(dst, "9e999"...)
	case size < 1e-6 || size >= 1e21:
		return strconv.AppendFloat(dst, x, 'e', -1, 64)
	}
	return strconv.AppendFloat(dst, x, 'f', -1, 64)
}

// Huge stands for infinity in results, since JSON has none.
const Huge = 1e308

// AppendReal appends a number so that SQLite reads it as a REAL, even if it is whole.
func AppendReal(dst []byte, x float64) []byte {
	switch size := math.Abs(x); {
	case size > math.MaxFloat64:
		if x < 0 {
			dst = append(dst, '-')
		}
		return append(dst, "1e308"...)
	case math.IsNaN(x):
		return append(dst, "null"...)
	case size >= 1<<53:
		return strconv.AppendFloat(dst, x, 'e', -1, 64)
	case x == float64(int64(x)):
		return append(strconv.AppendInt(dst, int64(x), 10), ".0"...)
	}
	return AppendPlain(dst, x)
}
