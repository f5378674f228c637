package jsontext

import (
	"database/sql"
	"encoding/json"
	"math"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	_ "github.com/mattn/go-sqlite3"
)

var samples = []string{
	`[]`, ` [1, -0, 2.50e+3, 1e999, 0.1234567890123456789] `, `{"a": {"b": [null, true, false]}, "": ""}`,
	`"\ud83d\ude00\ud83d\u0000\"\/\n"`,
	`[1,]`, `[01]`, `[1.]`, `{"a"}`, `"\x"`, "\"\t\"", `-`, `nul`, `[1,22]`, "[\"\xff\"]", `123456789012345.6`,
}

// FuzzParse holds the parser to encoding/json.
func FuzzParse(f *testing.F) {
	for _, sample := range samples {
		f.Add(sample)
	}
	f.Fuzz(func(t *testing.T, text string) {
		v, err := Parse([]byte(text), nil)
		tooDeep := err != nil && strings.Contains(err.Error(), "levels of nesting")
		if (err == nil) != json.Valid([]byte(strings.ReplaceAll(text, "NaN", "null"))) && !tooDeep {
			t.Fatalf("the error is %v, against encoding/json", err)
		}
		if err == nil {
			checkScalars(t, v)
		}
	})
}

func checkScalars(t *testing.T, v Value) {
	switch v.Kind() {
	case String:
		var want string
		if err := json.Unmarshal(v, &want); err != nil || utf8.Valid(v) && v.Text() != want {
			t.Fatalf("%s reads as %q, want %q", v, v.Text(), want)
		}
		if again := Value(AppendString(nil, v.Text())); !json.Valid(again) || again.Text() != v.Text() {
			t.Fatalf("%s is written as %s", v, again)
		}
	case Number:
		got, _ := v.Float()
		want, _ := strconv.ParseFloat(string(v), 64)
		plain, _ := Value(AppendPlain(nil, got)).Float()
		asReal, _ := Value(AppendReal(nil, got)).Float()
		if math.Float64bits(got) != math.Float64bits(want) || plain != want || asReal != want && !math.IsInf(want, 0) {
			t.Fatalf("%s reads as %v and is written as %v and %v, want %v", v, got, plain, asReal, want)
		}
	}
	for key, item := range v.Items() {
		checkScalars(t, key)
		checkScalars(t, item)
	}
}

// FuzzJSONB takes any bytes as a blob, and what SQLite makes of them as JSON5.
func FuzzJSONB(f *testing.F) {
	for _, sample := range append(samples, `[0x1F, .5, +5., 'a\x41\'\v\0', Infinity]`, "{a: 'b\\\n'}", "\x3b\x13\x30\x00",
		"\xcb\x02\x17\x22") {
		f.Add([]byte(sample))
	}
	db, err := sql.Open("sqlite3", ":memory:")
	if err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, input []byte) {
		text, err := FromBlob(input, new([]byte), nil)
		if err == nil && string(text) != string(input) && !json.Valid(text) {
			t.Fatalf("the blob became %q", text)
		}
		var blob []byte
		var want string
		if db.QueryRow("SELECT jsonb(?1), json(?1)", string(input)).Scan(&blob, &want) != nil {
			return
		}
		expected, wantErr := Parse([]byte(want), nil)
		_, alsoText := Parse(blob, nil)
		if wantErr != nil || alsoText == nil || strings.Contains(strings.ToLower(string(input)), "0x") && len(input) > 16 ||
			strings.Contains(string(input), `\v`) {
			// too deep, ambiguous, a hexadecimal number that may pass 64 bits, or an escape that some versions of SQLite misread
			return
		}
		if text, err = FromBlob(blob, new([]byte), nil); err != nil || canonical(text) != canonical(expected) {
			t.Fatalf("%x became %q, %v; want %q", blob, text, err, want)
		}
	})
}

func canonical(v Value) string {
	if x, _ := v.Float(); v.Kind() == Number {
		return strconv.FormatFloat(x+0, 'g', -1, 64)
	} else if v.Kind() < Array {
		return strconv.Quote(v.Text()) + strconv.Itoa(int(v.Kind()))
	}
	text := string(v[:1])
	for key, item := range v.Items() {
		text += canonical(key) + ":" + canonical(item) + ","
	}
	return text + "."
}

func TestParseDecimal(t *testing.T) {
	for text, want := range map[string]float64{" +03 ": 3, ".5": 0.5, "5.": 5, "-1.e2": -100, "1E-2": 0.01} {
		if got, ok := ParseDecimal([]byte(text)); !ok || got != want {
			t.Errorf("%q is %v, %v", text, got, ok)
		}
	}
	for _, text := range []string{"", ".", "-", "1e", "NaN", "Inf", "0x10", "1_000", "1,5", "1 2"} {
		if got, ok := ParseDecimal([]byte(text)); ok {
			t.Errorf("%q is taken as %v", text, got)
		}
	}
}

func FuzzAppendProb(f *testing.F) {
	for e := range 320 {
		for _, digits := range []float64{1, 0.5, 0.123456789012345678, 1 - 1e-16, 1 - 5e-16, 1 - 1e-15, 0.25} {
			f.Add(digits * math.Pow10(-e))
		}
	}
	f.Fuzz(func(t *testing.T, p float64) {
		if !(p >= 0 && p <= 1) {
			return
		}
		text := AppendProb([]byte(" "), p)
		got, _ := ParseDecimal(text)
		if !json.Valid(text) || !strings.ContainsAny(string(text), ".e") || math.Abs(got-p) > 1e-14*p {
			t.Fatalf("%v is written as %s", p, text)
		}
	})
}
