package jsontext

import (
	"bytes"
	"errors"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// The element types of SQLite's JSONB. Those ending in 5 hold JSON5 spellings.
const (
	jsonbNull = iota
	jsonbTrue
	jsonbFalse
	jsonbInt
	jsonbInt5
	jsonbFloat
	jsonbFloat5
	jsonbText
	jsonbEscapedText
	jsonbText5
	jsonbRawText
	jsonbArray
	jsonbObject
)

var errBlob = errors.New("the blob is neither UTF-8 JSON text nor JSONB; pass text, or the result of jsonb()")

// FromBlob returns the JSON text of a blob that holds text or JSONB, in the blob itself or in scratch.
// If it looks like text, it may still be malformed.
func FromBlob(blob []byte, scratch *[]byte, meter *work.Meter) ([]byte, error) {
	_, first := Peek(blob, 0)
	likeText := first == '[' || first == '{'
	if _, _, rest, ok := jsonbHeader(blob); ok && len(rest) == 0 {
		// Text such as [1,22] passes for a JSONB header, so text goes first.
		if _, err := Parse(blob, meter); likeText && err == nil {
			return blob, nil
		}
		text, _, err := appendJSONB((*scratch)[:0], blob, 0, meter)
		if !errors.Is(err, errBlob) {
			*scratch = text
			return text, err
		}
	}
	if likeText {
		return blob, nil
	}
	return nil, errBlob
}

func jsonbHeader(blob []byte) (kind byte, payload, rest []byte, ok bool) {
	if len(blob) == 0 {
		return 0, nil, nil, false
	}
	kind, size, blob := blob[0]&15, uint64(blob[0]>>4), blob[1:]
	if size >= 12 {
		width := 1 << (size - 12)
		if len(blob) < width {
			return 0, nil, nil, false
		}
		size = 0
		for _, b := range blob[:width] {
			size = size<<8 | uint64(b)
		}
		blob = blob[width:]
	}
	if size > uint64(len(blob)) {
		return 0, nil, nil, false
	}
	return kind, blob[:size], blob[size:], true
}

func appendJSONB(dst, blob []byte, depth int, meter *work.Meter) (text, rest []byte, err error) {
	kind, payload, rest, ok := jsonbHeader(blob)
	if !ok || depth > MaxDepth {
		return nil, nil, errBlob
	}
	start := len(dst)
	switch kind {
	case jsonbNull, jsonbTrue, jsonbFalse:
		return append(dst, [...]string{"null", "true", "false"}[kind]...), rest, nil
	case jsonbText, jsonbRawText:
		return AppendString(dst, payload), rest, nil
	case jsonbInt, jsonbFloat:
		dst, ok = append(dst, payload...), len(payload) > 0 && numberEnd(payload, 0) == len(payload)
	case jsonbInt5:
		n, err := strconv.ParseInt(string(payload), 0, 64)
		dst, ok = strconv.AppendInt(dst, n, 10), err == nil
	case jsonbFloat5:
		x, valid := ParseDecimal(payload)
		dst, ok = AppendPlain(dst, x), valid
	case jsonbEscapedText:
		dst = append(append(append(dst, '"'), payload...), '"')
		end, _, err := ScanString(dst, start)
		ok = err == nil && end == len(dst)
	case jsonbText5:
		dst = AppendString(dst, unescapeJSON5(payload))
	case jsonbArray, jsonbObject:
		dst, err = appendContainer(dst, kind == jsonbObject, payload, depth, meter)
		return dst, rest, err
	default:
		ok = false
	}
	if !ok {
		return nil, nil, errBlob
	}
	return dst, rest, nil
}

func appendContainer(dst []byte, object bool, payload []byte, depth int, meter *work.Meter) (text []byte, err error) {
	opener, separators := byte('['), ",,"
	if object {
		opener, separators = '{', ",:"
	}
	dst = append(dst, opener)
	count := 0
	for ; len(payload) > 0; count++ {
		if count > 0 {
			dst = append(dst, separators[count%2])
		}
		start := len(dst)
		if dst, payload, err = appendJSONB(dst, payload, depth+1, meter); err != nil {
			return nil, err
		}
		if object && count%2 == 0 && dst[start] != '"' {
			return nil, errBlob
		}
		w := Writer{dst, start}
		if err := w.AddValues(meter, 1); err != nil {
			return nil, err
		}
		dst = w.Bytes
	}
	if object && count%2 == 1 {
		return nil, errBlob
	}
	return append(dst, opener+2), nil
}

// unescapeJSON5 rewrites the escapes that only JSON5 has, and then decodes the rest.
func unescapeJSON5(content []byte) []byte {
	var standard []byte
	for {
		before, after, found := bytes.Cut(content, []byte{'\\'})
		standard = append(standard, before...)
		if !found || len(after) == 0 {
			return AppendUnescaped(nil, standard)
		}
		r, size := utf8.DecodeRune(after)
		switch content = after[size:]; {
		case r == '\r':
			content = bytes.TrimPrefix(content, []byte{'\n'})
		case strings.ContainsRune("\n\u2028\u2029", r): // a continued line
		case r == 'x':
			standard = append(standard, `\u00`...)
		case r == 'v':
			standard = append(standard, '\v')
		case r == '0':
			standard = append(standard, 0)
		case r == '\'':
			standard = append(standard, '\'')
		default:
			standard = append(append(standard, '\\'), after[:size]...)
		}
	}
}
