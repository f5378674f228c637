package tabular

import (
	"archive/zip"
	"bytes"
	"cmp"
	"compress/gzip"
	"errors"
	"io/fs"
	"strings"
	"testing"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/xuri/excelize/v2"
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

// workbook has formats that hide digits and times, which the values must keep.
func workbook(t testing.TB) string {
	book := excelize.NewFile()
	style := func(cells string, s excelize.Style) {
		id, err := book.NewStyle(&s)
		from, to, _ := strings.Cut(cells, ":")
		check(t, err, book.SetCellStyle("Sheet1", from, to, id))
	}
	check(t,
		book.SetSheetRow("Sheet1", "A1", &[]any{"Report"}),
		book.SetSheetRow("Sheet1", "A3", &[]any{"day", "at", "clock", "flow", "note"}),
		book.SetSheetRow("Sheet1", "A4", &[]any{45293, 45293.5 + 0.123/86400, 0.25, 1234.5678, "007"}),
		book.SetSheetRow("Sheet1", "A5", &[]any{45294.75, 45294, 0.5, -0.125}))
	style("A4:A5", excelize.Style{NumFmt: 14})
	style("B4:B5", excelize.Style{CustomNumFmt: new("d/m/yy h:mm")})
	style("C4:C5", excelize.Style{NumFmt: 20})
	style("D4:D5", excelize.Style{CustomNumFmt: new(`#,##0 "days";[Red]0%`)})
	_, err := book.NewSheet("Other")
	check(t, err, book.SetSheetCol("Other", "A1", &[]any{"n", 1}))
	out, err := book.WriteToBuffer()
	check(t, err)
	return out.String()
}

func parquetFile(t testing.TB) string {
	type row struct {
		At    time.Time `parquet:"at,timestamp(millisecond)"`
		Day   int32     `parquet:"day,date"`
		Code  string    `parquet:"code"`
		Flow  *float32  `parquet:"flow"`
		Price int64     `parquet:"price,decimal(2:10)"`
		Count uint32    `parquet:"count"`
		Obs   []float64 `parquet:"obs,list"`
	}
	var out bytes.Buffer
	at := time.Date(1969, 12, 31, 23, 59, 59, 5e8, time.UTC)
	check(t, parquet.Write(&out, []row{{at, 19724, "1.10", new(float32(0.1)), -150, 1 << 31, []float64{1, 2.5}},
		{At: at.Add(time.Second), Code: "NA"}}))
	return out.String()
}

const universal = "# text = Don't\n1-2\tDon't\t_\t_\t_\t_\t_\t_\t_\t_\n1\tDo\tdo\tAUX\t_\t_\t0\troot\t_\t_\n" +
	"2\tn't\tnot\tPART\t_\t_\t1\tadv\t_\t_\n\n# next\n1\t_\t_\tSYM\t_\t_\t0\troot\t_\t_\n"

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
		{name: "a.xlsx", content: workbook(t), want: "[2024-01-02 2024-01-02 12:00:00.123 06:00:00 1234.5678 007]" +
			"[2024-01-03 18:00:00 2024-01-03 00:00:00 12:00:00 -0.125 <nil>]"},
		{"pipe", workbook(t), Options{Format: "xlsx", Sheet: "other"}, "[n INTEGER][1]"},
		{name: "a.parquet", content: parquetFile(t),
			want: "[obs TEXT][1969-12-31 23:59:59.5Z 2024-01-02 1.10 0.1 -1.5 2147483648 [1,2.5]]" +
				"[1970-01-01 00:00:00.5Z 1970-01-01 NA <nil> 0 0 <nil>]"},

		{name: "a.csv.gz", content: zipped(t, clean)[:40], want: "unexpected EOF"},
		{name: "a.csv.gz", content: clean, want: "take .gz off its name"},
		{name: "a.xlsx", content: clean, want: "or as CSV"},
		{"a.xlsx", workbook(t), Options{Sheet: "x"}, `choose among ["Sheet1" "Other"] with --sheet`},
		{name: "a.parquet", content: clean, want: "export it again, or as CSV"},
	} {
		got, err := readNamed(t, c.name, c.content, c.Options)
		if err != nil {
			got = err.Error()
		}
		if !strings.HasSuffix(got, c.want) {
			t.Errorf("%s gives %s\nwant %s", c.name, got, c.want)
		}
	}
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
	fuzzFormat(f, "a.json", `[{"a": NaN, "b": "\""}, {"c": [1]}]`, `{"a": "2024-01-01"}`)
}
func FuzzCoNLL(f *testing.F) { fuzzFormat(f, "a.conll", universal, "a b\n\nc d\n") }

func FuzzParquet(f *testing.F) { fuzzFormat(f, "a.parquet", parquetFile(f)) }

// FuzzWorkbook alters the sheet within the archive, whose checksum would stop any other change.
func FuzzWorkbook(f *testing.F) {
	const part = "xl/worksheets/sheet1.xml"
	book := workbook(f)
	parts, err := zip.NewReader(strings.NewReader(book), int64(len(book)))
	check(f, err)
	seed, err := fs.ReadFile(parts, part)
	check(f, err)
	f.Add(seed)
	f.Fuzz(func(t *testing.T, sheet []byte) {
		var out bytes.Buffer
		w := zip.NewWriter(&out)
		for _, file := range parts.File {
			if file.Name != part {
				check(t, w.Copy(file))
			}
		}
		into, err := w.CreateHeader(&zip.FileHeader{Name: part})
		check(t, err)
		_, err = into.Write(sheet)
		check(t, err, w.Close())
		readsOrRefuses(t, "a.xlsx", out.String())
	})
}

// FuzzDate holds the scanner to package time, on whatever that reads and on whatever the scanner writes.
func FuzzDate(f *testing.F) {
	for _, seed := range []string{"2024-02-29T23:59:01.250+05:30", "31 Dec 99 1:05 pm", "2023-02-29",
		"1/2/2024 3:04 UTC"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, cell string) {
		text, ok := convertDate(cell, dayFirst, &Options{}).(string)
		var ours time.Time
		err := errors.New("it was refused")
		for _, layout := range []string{time.DateOnly, time.DateTime, time.DateTime + "Z07:00"} {
			if at, layoutErr := time.Parse(layout, text); layoutErr == nil {
				ours, err = at, nil
			}
		}
		theirs, theirErr := time.Parse(time.RFC3339, cell)
		switch known := theirErr == nil && !strings.HasSuffix(cell, ":60"); {
		case ok && err != nil, known && (err != nil || !ours.Equal(theirs)):
			t.Fatalf("%q became %q: %v", cell, text, cmp.Or(err, errors.New("another time")))
		}
	})
}
