// Package jsontext reads and writes JSON in place. It exists because
// encoding/json takes 20 times as long over a sequence as the model does, and
// because documents need their keys in order and their numbers as written.
package jsontext

import (
	"fmt"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"
	"unsafe"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// MaxDepth is the deepest nesting that is read.
const MaxDepth = 32

// A SyntaxError reports malformed JSON.
type SyntaxError struct {
	Offset   int
	Expected string
	Found    string
}

func (e *SyntaxError) Error() string {
	return fmt.Sprintf("malformed JSON at byte %d: expected %s, found %s; build JSON with json_array or json_object, "+
		"and check it with json_valid", e.Offset, e.Expected, e.Found)
}

// Expected returns the error for text that lacks something at an offset.
func Expected(what string, text []byte, at int) error {
	found := "the end"
	if at < len(text) {
		found = Excerpt(text[at:])
	}
	return &SyntaxError{at, what, found}
}

// Excerpt quotes the beginning of some text for a message.
func Excerpt[T string | []byte](text T) string {
	const limit = 60
	if len(text) <= limit {
		return strconv.Quote(string(text))
	}
	end := limit
	for end > limit-utf8.UTFMax && !utf8.RuneStart(text[end]) {
		end--
	}
	return strconv.Quote(string(text[:end])) + "..."
}

// Peek returns the offset of the first byte from at on that is not white space, and that byte, or 0 at the end.
func Peek(text []byte, at int) (int, byte) {
	for ; at < len(text); at++ {
		if c := text[at]; c > ' ' || c != ' ' && c != '\n' && c != '\t' && c != '\r' {
			return at, c
		}
	}
	return at, 0
}

// ScanString returns the end of the string that opens at an offset, and whether it has escapes.
func ScanString(text []byte, at int) (end int, escaped bool, err error) {
	for end = at + 1; end < len(text); end++ {
		switch c := text[end]; {
		case c == '"':
			return end + 1, escaped, nil
		case c < ' ':
			return 0, false, Expected("an escape in place of a control character", text, end)
		case c == '\\':
			_, size := unescape(text[end:])
			if size == 0 {
				return 0, false, Expected("a valid escape", text, end)
			}
			escaped, end = true, end+size-1
		}
	}
	return 0, false, Expected("a closing quote", text, end)
}

// unescape decodes the escape that text begins with. Its size is 0 if it is invalid.
func unescape(text []byte) (r rune, size int) {
	if len(text) < 2 || text[0] != '\\' {
		return 0, 0
	}
	const letters, meanings = `"\/bfnrt`, "\"\\/\b\f\n\r\t"
	for i := range len(letters) {
		if text[1] == letters[i] {
			return rune(meanings[i]), 2
		}
	}
	if len(text) >= 6 && text[1] == 'u' {
		if code, err := strconv.ParseUint(Borrow(text[2:6]), 16, 16); err == nil {
			return rune(code), 6
		}
	}
	return 0, 0
}

// AppendUnescaped appends the content of a valid string, given without its quotes.
func AppendUnescaped(dst, content []byte) []byte {
	for len(content) > 0 {
		r, size := unescape(content)
		if size == 0 {
			dst, content = append(dst, content[0]), content[1:]
			continue
		}
		content = content[size:]
		if utf16.IsSurrogate(r) {
			low, size := unescape(content)
			r = utf16.DecodeRune(r, low)
			if r != utf8.RuneError {
				content = content[size:]
			}
		}
		dst = utf8.AppendRune(dst, r)
	}
	return dst
}

// Borrow views bytes as a string, for a call that does not keep it.
func Borrow(text []byte) string { return unsafe.String(unsafe.SliceData(text), len(text)) }

// Skip validates the value that begins at an offset, after any white space, and returns its end.
func Skip(text []byte, at int) (int, error) { return skip(text, at, 0, nil) }

func skip(text []byte, at, depth int, meter *work.Meter) (end int, err error) {
	at, c := Peek(text, at)
	switch c {
	case '"':
		end, _, err = ScanString(text, at)
		return end, err
	case '[', '{':
		if depth == MaxDepth {
			return 0, Expected(fmt.Sprintf("at most %d levels of nesting", MaxDepth), text, at)
		}
		return Walk(text, at, func(_ Value, at int) (int, error) {
			if err := meter.AddValues(1); err != nil {
				return 0, err
			}
			return skip(text, at, depth+1, meter)
		})
	case 't', 'f', 'n', 'N': // Python writes NaN, which SQLite too reads as null
		for _, word := range [...]string{"null", "true", "false", "NaN"} {
			end = at + len(word)
			if end <= len(text) && string(text[at:end]) == word {
				return end, nil
			}
		}
	default:
		end = numberEnd(text, at)
		if end > at {
			return end, nil
		}
	}
	return 0, Expected("a value", text, at)
}

// Walk goes through the array or object that opens at an offset, and returns
// its end. read gets each key, or nil, and the offset of its value, whose end it returns.
func Walk(text []byte, at int, read func(key Value, at int) (int, error)) (int, error) {
	closer := text[at] + 2 // ] and } follow [ and { by two
	at, c := Peek(text, at+1)
	if c == closer {
		return at + 1, nil
	}
	for {
		var key Value
		var err error
		if closer == '}' {
			if key, at, err = scanKey(text, at); err != nil {
				return 0, err
			}
		}
		if at, err = read(key, at); err != nil {
			return 0, err
		}
		at, c = Peek(text, at)
		if c == closer {
			return at + 1, nil
		} else if c != ',' {
			return 0, Expected("a comma or "+string(closer), text, at)
		}
		at, _ = Peek(text, at+1)
	}
}

func scanKey(text []byte, at int) (key Value, next int, err error) {
	if at == len(text) || text[at] != '"' {
		return nil, 0, Expected("a key in double quotes", text, at)
	}
	end, _, err := ScanString(text, at)
	if err != nil {
		return nil, 0, err
	}
	next, c := Peek(text, end)
	if c != ':' {
		return nil, 0, Expected("a colon", text, next)
	}
	next, _ = Peek(text, next+1)
	return text[at:end], next, nil
}

// ExpectEnd returns an error unless only white space follows an offset.
func ExpectEnd(text []byte, at int) error {
	at, _ = Peek(text, at)
	if at < len(text) {
		return Expected("the end", text, at)
	}
	return nil
}
