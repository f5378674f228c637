package sequence

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/jsontext"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
)

var alphabet = NewNames("a", "dry", "3", "2.5", "03", "a,b", `q"`, "null", "é", "]", strings.Repeat("long", 5)+"x",
	strings.Repeat("long", 9))

func simple(channel Channel) *Layout {
	return &Layout{Names: Numbered(1), Channels: []Channel{channel}}
}

// plainSteps reads an array of strings, numbers and nulls with encoding/json.
func plainSteps(text string) (steps []any, valid, plain bool) {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	if !json.Valid([]byte(strings.ReplaceAll(text, "NaN", "null"))) || decoder.Decode(&steps) != nil {
		return nil, false, false
	}
	return steps, true, utf8.ValidString(text) && !slices.ContainsFunc(steps, func(step any) bool {
		_, isText := step.(string)
		_, isNumber := step.(json.Number)
		return step != nil && !isText && !isNumber
	})
}

// FuzzSequence holds the scanner to encoding/json. repeat moves the text across the edge of a chunk.
func FuzzSequence(f *testing.F) {
	for i, seed := range []string{
		`]`, `"a","dry", "3",3,3.0,2.5,null,""]`, ` "a,b" , "q\"" ,"\u00e9","null","]"] `,
		`"longlonglonglonglongx","longlonglonglonglonglonglonglonglong"]`,
		`"a",]`, `"a"`, "\"a\"\x00,3]", `03]`, `-1.5e3,"7",1e999]`, `["a"],{"0":3}]`, `3]]`, `3],3]`,
	} {
		f.Add(seed, uint16(0))
		f.Add(seed, uint16(2040+i))
	}
	symbols, numbers := simple(Channel{Symbols: alphabet, Unknown: true, Spelled: true}),
		simple(Channel{Family: hmm.GaussianFamily})
	pair := &Layout{Names: NewNames("0", "y"), Channels: []Channel{symbols.Channels[0], numbers.Channels[0]}}
	f.Fuzz(func(t *testing.T, rest string, repeat uint16) {
		text := "[" + strings.Repeat("3,", int(repeat)%2100) + rest
		steps, valid, plain := plainSteps(text)
		var r Reader
		if _, err := r.Read(pair, []byte("["+rest)); err == nil && !json.Valid([]byte("["+rest)) ||
			new(LayoutDetector).Add(Data{Text: []byte(text)}) == nil && !valid {
			t.Fatal("malformed JSON is accepted")
		}
		seq, err := r.Read(symbols, []byte(text))
		if err == nil && !valid || err != nil && plain {
			t.Fatalf("as symbols the error is %v, against encoding/json", err)
		}
		if plain {
			checkSymbols(t, seq[0], steps)
		}
		seq, err = r.Read(numbers, []byte(text))
		if err == nil && !valid || err != nil && plain && !strings.Contains(text, `"`) {
			t.Fatalf("as numbers the error is %v, against encoding/json", err)
		}
		if plain && err == nil {
			checkNumbers(t, seq[0].Values, steps)
		}
	})
}

func checkSymbols(t *testing.T, got hmm.Channel, steps []any) {
	names := append(append([]string{""}, alphabet.List...), got.Unseen...)
	if !slices.EqualFunc(got.Symbols, steps, func(symbol int32, step any) bool {
		name, _ := step.(string)
		if number, ok := step.(json.Number); ok {
			name = jsontext.Value(number).Text()
		}
		_, known := alphabet.Find([]byte(name))
		return names[symbol+1] == name && known == (symbol >= 0 && int(symbol) < alphabet.Len())
	}) {
		t.Fatalf("read %v, want %v", got, steps)
	}
}

func checkNumbers(t *testing.T, got []float64, steps []any) {
	if !slices.EqualFunc(got, steps, func(x float64, step any) bool {
		want, _ := strconv.ParseFloat(strings.TrimSpace(fmt.Sprint(step)), 64)
		return x == want && step != nil && step != "" || math.IsNaN(x) && (step == nil || step == "")
	}) {
		t.Fatalf("read %v, want %v", got, steps)
	}
}

// FuzzOrder checks that any two values of t are ordered the same way round.
func FuzzOrder(f *testing.F) {
	f.Add("2024-01", "2024-01-31T10:00:00.5+0130")
	f.Add("9223372036854775807", "1e19")
	f.Add("10:00 Z", "09:30:00-01")
	f.Fuzz(func(t *testing.T, a, b string) {
		first, second := sqlite.TextValue(a), sqlite.TextValue(b)
		if compareTieBreakers(first, second) != -compareTieBreakers(second, first) {
			t.Fatal("they are ordered both ways")
		}
	})
}

func TestScannerMatchesItsTwin(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for _, size := range []int{1, 30, 5000} { // the largest has collisions
		names := Numbered(size)
		for range 50 {
			var text []byte
			for len(text) < chunkSize {
				text = fmt.Appendf(text, [...]string{`%d,`, `"%d",`, ` %d,`}[rng.IntN(3)], rng.IntN(size+size/500))
			}
			text = text[:1+rng.IntN(chunkSize)]
			var c chunk
			commas := slices.Clone(c.load(text))
			if want := c.commas[:findCommasGo(&c, len(text))]; !slices.Equal(commas, want) ||
				len(want) != bytes.Count(text, []byte(",")) {
				t.Fatalf("commas are at %v, want %v", commas, want)
			}
			got, want := make([]int32, len(commas)), make([]int32, len(commas))
			got, want = got[:names.tokens().match(got, &c, 0, commas)], want[:names.tokens().matchGo(want, &c, 0, commas)]
			if !slices.Equal(got, want) || size < 500 && len(got) != len(commas) {
				t.Fatalf("matched %v, want %v", got, want)
			}
		}
	}
}

func TestReadingAllocatesNothing(t *testing.T) {
	var r Reader
	for text, layout := range map[string]*Layout{
		`["a", 3.0, "\u00e9", null]`: simple(Channel{Symbols: alphabet}),
		`[1.5, "2", 1e-7, null]`:     simple(Channel{Family: hmm.GaussianFamily}),
		`[["a", 1], {"y": 2}, null]`: {Names: NewNames("x", "y"),
			Channels: []Channel{{Symbols: alphabet}, {Family: hmm.PoissonFamily}}},
	} {
		input := []byte(text)
		if allocations := testing.AllocsPerRun(2, func() {
			if _, err := r.Read(layout, input); err != nil {
				t.Fatal(err)
			}
		}); allocations > 0 {
			t.Errorf("%s allocates %v times", text, allocations)
		}
	}
}
