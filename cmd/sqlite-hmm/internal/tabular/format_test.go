package tabular

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/sqlite-hmm/sqlite-hmm/ext/instant"
)

func check(t testing.TB, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func zipped(t testing.TB, content string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, err := w.Write([]byte(content))
	check(t, err, w.Close())
	return out.String()
}

const universal = "# text = Don't\n1-2\tDon't\t_\t_\t_\t_\t_\t_\t_\t_\n1\tDo\tdo\tAUX\t_\t_\t0\troot\t_\t_\n" +
	"2\tn't\tnot\tPART\t_\t_\t1\tadv\t_\t_\n\n# next\n1\t_\t_\tSYM\t_\t_\t0\troot\t_\t_\n"

// gives checks the end of what a file gives, or that its refusal has some text.
func gives(t *testing.T, name, content string, o Options, want string) {
	t.Helper()
	got, err := readNamed(t, name, content, o)
	if err != nil && !strings.Contains(err.Error(), want) || err == nil && !strings.HasSuffix(got, want) {
		t.Errorf("%s gives %s, %v\nwant %s", name, got, err, want)
	}
}

func TestFormats(t *testing.T) {
	for _, c := range []struct {
		name, content string
		Options
		want string
	}{
		{name: "a.CSV.gz", content: zipped(t, "t,v\n1,2.5\n"), want: "[t INTEGER][v REAL][1 2.5]"},
		{name: "a.csv", content: ">5,v\n1,2\n", want: "[>5 INTEGER][v INTEGER][1 2]"},
		{name: "a.jsonl.gz", content: zipped(t, "{\"v\": NaN}\n{\"v\": 3}"), want: "[v INTEGER][<nil>][3]"},
		{name: "a.json", content: "[\n {\n  \"v\": 1\n }\n]\n", want: "[v INTEGER][1]"},
		{name: "a.conllu", content: universal, want: "[misc TEXT][1 1 Do do AUX <nil> <nil> 0 root <nil> <nil>]" +
			"[1 2 n't not PART <nil> <nil> 1 adv <nil> <nil>][2 1 _ _ SYM <nil> <nil> 0 root <nil> <nil>]"},
		{name: "a.conll", content: "-DOCSTART- X O\n\nNA N B\n# S O\n\n\n007 CD O\n",
			want: "[word TEXT][column2 TEXT][tag TEXT][1 1 NA N B][1 2 # S O][2 1 007 CD O]"},

		{name: "a.csv.gz", content: zipped(t, clean)[:40], want: "unexpected EOF"},
		{name: "a.csv.gz", content: clean, want: "take .gz off its name"},
		{name: "a.xlsx", content: clean, want: "or as CSV"},
		{name: "a.parquet", content: clean, want: "export it again, or as CSV"},
	} {
		gives(t, c.name, c.content, c.Options, c.want)
	}
}

func TestTablesInOneJSONObject(t *testing.T) {
	const rows = "[hour INTEGER][kw REAL][1 0.5][2 <nil>]"
	for _, c := range []struct{ content, orient, want string }{
		{`{"hour": {"0": 1, "1": 2}, "kw": {"0": 0.5, "1": NaN}}`, "", rows},
		{`{"0": {"hour": 1, "kw": 0.5}, "1": {"hour": 2}}`, "index", rows},
		{`{"2019": {"north": 1}, "2020": {"north": 2}}`, "", "say which with --orient"},
		{`{"2019": {"north": 1}, "2020": {"north": 2}}`, "columns", "[index TEXT][2019 INTEGER][2020 INTEGER][north 1 2]"},
		{`{"index": {"5": 1, "7": 2}}`, "", "[index_2 INTEGER][index INTEGER][5 1][7 2]"},
		{`{"0": 1.5, "1": null}`, "", "[value REAL][1.5][<nil>]"},
		{`{"north": 1, "south": 2}`, "index", "[index TEXT][value INTEGER][north 1][south 2]"},
		{`{"name": "kw", "index": [5, 7], "data": [1.5, 2]}`, "", "[index INTEGER][kw REAL][5 1.5][7 2]"},
		{`{"hour": [1, 2],` + "\n" + `"kw": [0.5, null]}`, "", rows},
		{`{"columns": ["hour", "kw"], "index": [0, 1], "data": [[1, 0.5], [2, null]]}`, "", rows},
		{`{"schema": {}, "data": [{"hour": 1, "kw": 0.5}, {"kw": null, "hour": 2}]}`, "", rows},
		{`{"a": {"7": 1, "5": 2}, "b": {"5": 3, "7": 4}}`, "", "[index INTEGER][a INTEGER][b INTEGER][7 1 4][5 2 3]"},
		{`{"hour": 1, "obs": [2]}`, "", "[hour INTEGER][obs TEXT][1 [2]]"},
		{`{"a": {"x": 1, "y": 2}}`, "", "say which with --orient columns or --orient index"},
		{`{"a": {"x": 1, "y": 2}}`, "columns", "[index TEXT][a INTEGER][x 1][y 2]"},
		{`{"a": {"x": 1, "y": 2}}`, "index", "[index TEXT][x INTEGER][y INTEGER][a 1 2]"},
		{`{"a": 1, "b": {}}`, "index", "1 is no object"},
		{`{"ok": true, "results": [{"a": 1}]}`, "", `rows under the key "results"`},
		{"{\n" + `"a": [1, 2,]}`, "", "the object is not valid JSON: invalid character ']'"},
		{`{"a": [1, 2], "b": [3]}`, "", `the array "b" has 1 values`},
		{`{"a": {"0": 1, "0": 2}}`, "", `the key "0" twice`},
		{`{"columns": ["a"], "data": [[1], [2, 3]]}`, "", "row 2 has 2 values"},
		{`{"columns": ["a"], "index": [0], "data": [[1], [2]]}`, "", "its index has 1 labels"},
		{`{"schema": {}, "data": [{"a": 1}, 5]}`, "", "5 is no object"},
	} {
		gives(t, "a.json", c.content, Options{Orient: c.orient}, c.want)
	}
	gives(t, "a.jsonl", `{"obs": [1, 2]}`, Options{}, "[obs TEXT][[1, 2]]")
}

// readsOrRefuses also checks that what passes the first reading passes the second.
func readsOrRefuses(t *testing.T, name, content string) {
	if got, err := readNamed(t, name, content, Options{}); err == nil && got == "" {
		t.Fatal("a file with rows gives no columns")
	}
}

func fuzzFormat(f *testing.F, name string, seeds ...string) {
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content string) { readsOrRefuses(t, name, content) })
}

func FuzzJSON(f *testing.F) {
	fuzzFormat(f, "a.json", `[{"a": NaN, "b": "\""}, {"c": [1]}]`, `{"a": "2024-01-01"}`,
		`{"a": {"0": 1}, "b": {"1": 2}}`, `{"columns": ["a"], "index": [5], "data": [[1]]}`)
}
func FuzzCoNLL(f *testing.F) { fuzzFormat(f, "a.conll", universal, "a b\n\nc d\n") }

// FuzzDate holds the scanner to package time on whatever that reads. Whatever it writes must be valid as a time in SQL.
func FuzzDate(f *testing.F) {
	for _, seed := range []string{"2024-02-29T23:59:01.250+05:30", "31 Dec 99 1:05 pm", "2023-02-29",
		"1/2/2024 3:04 UTC"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, cell string) {
		text, ok := convertDate(cell, dayFirst, &Options{}).(string)
		var ours time.Time
		err := errors.New("it was refused")
		if at, valid := instant.Parse(text); valid {
			ours, err = at.Time(), nil
		}
		theirs, theirErr := time.Parse(time.RFC3339, cell)
		switch known := theirErr == nil && !strings.HasSuffix(cell, ":60"); {
		case ok && err != nil, known && (err != nil || !ours.Equal(theirs)):
			t.Fatalf("%q became %q: %v", cell, text, cmp.Or(err, errors.New("another time")))
		}
	})
}
