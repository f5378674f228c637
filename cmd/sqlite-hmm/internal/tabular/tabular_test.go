package tabular

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

// read returns the columns and rows as one line of text, after any notes.
func read(t *testing.T, content string, o Options) (string, error) {
	return readNamed(t, "", content, o)
}

func readNamed(t *testing.T, name, content string, o Options) (string, error) {
	table, err := Read(t.Context(), File{strings.NewReader(content), name, int64(len(content))}, o)
	if err != nil {
		return "", err
	}
	text := strings.Join(table.Notes, "; ")
	for _, c := range table.Columns {
		text += fmt.Sprintf("[%s %s]", c.Name, c.Type)
	}
	if err := table.Each(t.Context(), func(row []any) error {
		text += fmt.Sprint(row)
		return nil
	}); err != nil {
		t.Fatalf("a file that was found sound cannot be read: %v", err)
	}
	return text, nil
}

const clean = "day,site,flow\n2024-01-13,Zürich,1234.5\n2024-02-01,Bern,-2\n2024-02-02,Bern,\n"

func TestSameResultAsACleanFile(t *testing.T) {
	const want = "[day TEXT][site TEXT][flow REAL][2024-01-13 Zürich 1234.5][2024-02-01 Bern -2][2024-02-02 Bern <nil>]"
	swap := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(swap(",", "\t", "\n", "\r\n"))
	for name, c := range map[string]struct {
		content string
		Options
	}{
		"clean":           {content: clean},
		"BOM and CRLF":    {content: "\ufeff" + swap("\n", "\r\n")},
		"CR":              {content: swap("\n", "\r")},
		"Excel's Unicode": {content: utf16},
		"Latin-1":         {swap("ü", "\xfc"), Options{Encoding: "latin1"}},
		"decomposed":      {content: swap("ü", "u\u0308")},
		"European": {content: swap(",", ";", "1234.5", "1.234,5", "2024-01-13", "13.01.2024", "2024-02-01",
			"01.02.2024", "2024-02-02", "02.02.2024")},
		"American": {content: swap("1234.5", `"1,234.5"`, "-2\n", "(2)\n", "2024-01-13", "1/13/2024", "2024-02-01",
			"2/1/2024", "2024-02-02", `"Feb 2, 2024"`)},
		"typeset":         {content: swap("1234.5", "1\u202f234.5", "-2\n", "−２\n")},
		"title":           {content: "Flow report,,\nExported,today\n\n" + clean},
		"sep line":        {content: "sep=|\n" + swap(",", "|")},
		"padding":         {content: swap(",", " , ", "\n", ",\n") + ",,,\n  \n"},
		"NA":              {content: swap("Bern,\n", "Bern,NA\n")},
		"own marker":      {swap("Bern,\n", "Bern,-999\n"), Options{Missing: []string{"-999"}}},
		"units and total": {swap("flow\n", "flow\n,,m³/s\n") + "Total,,1232.5\n", Options{Skip: []int{2, 6}}},
		"no header":       {swap("day,site,flow\n", ""), Options{Columns: []string{"day", "site", "flow"}}},
		"JSON Lines": {content: `{"day": "2024-01-13", "site": "Z\u00fcrich", "flow": 1234.5}` + "\n\n" +
			`{"flow": "-2", "site": "Bern", "day": "2024-02-01"}` + "\n" + `{"day": "2024-02-02", "site": "Bern"}`},
	} {
		if got, err := read(t, c.content, c.Options); err != nil || !strings.HasSuffix(got, want) {
			t.Errorf("%s gives %s, %v", name, got, err)
		}
	}
}

func TestValues(t *testing.T) {
	for content, want := range map[string]string{
		"id,n\n007,12.0\n12,1e2\n":                     "[id TEXT][n INTEGER][007 12][12 100]",
		"x\n1.250\n2.125\n":                            "[x REAL][1.25][2.125]",
		"x;y\n1.250;0,5\n":                             "[x INTEGER][y REAL][1250 0.5]",
		"word\ttag\n\"\tQ\n-\tP\nhi\tI\n\"\tQ\n":       "[word TEXT][tag TEXT][\" Q][- P][hi I][\" Q]",
		",x\n0,a\n1,b\n":                               "[column1 INTEGER][x TEXT][0 a][1 b]",
		"at\n2024-01-13T10:00Z\n13 Jan 2024 1:05 pm\n": "[at TEXT][2024-01-13 10:00:00Z][2024-01-13 13:05:00]",
		">one first\nAc\ng\n>two\nT\n": "[sequence TEXT][position INTEGER][base TEXT][one 1 " +
			"A][one 2 C][one 3 G][two 1 T]",
		"n,strand\n1,-\n2,.\n":        "[n INTEGER][strand TEXT][1 -][2 .]",
		"who,n\nMartin 3 12,1\n":      "[Martin 3 12 1]",
		"day\n31 Dec 99\n1 Sept 00\n": "[1999-12-31][2000-09-01]",
		"id\n1E5\n1.10\n":             "[id TEXT][1E5][1.10]",
		`{"a": "1.10"}` + "\n" + `{"a": "1.1"}` + "\n" + `{"a": "NA"}`: "[a TEXT][1.10][1.1][NA]",
		"YR   MON  TEMP\n1990   1  23.1\n1990  10  25.4\n": "[YR INTEGER][MON INTEGER][TEMP " +
			"REAL][1990 1 23.1][1990 10 25.4]",
		"taken at\n2024-01-13 10:00\n":         "[taken at TEXT][2024-01-13 10:00:00]",
		"@r1 first\nAc\n+\n@I\n@r2\nG\n+\n!\n": "[quality INTEGER][r1 1 A 31][r1 2 C 40][r2 1 G 0]",
		";a comment\n>one\nAC\n":               "[one 1 A][one 2 C]",
		";one old\n;more\nAC\n":                "[one 1 A][one 2 C]",
		"a\tb\n\"two\nlines\"\t1\n":            "[two\nlines 1]",
		"w\n\na\n\nb\n":                        "[w TEXT][a][b]",
		"w,n\na,1\nb,2\n,\nc,3\nd,4\n":         "[b 2][c 3]",
		"date\n45304\n":                        "serial dates",
		"t,x\n1,5\n\n2,4\n":                    "passed over empty rows, the first in line 3",
		`{"a": [1, 2], "b": true}` + "\n" +
			`{"c": 1.5}`: "[a TEXT][b TEXT][c REAL][[1, 2] true <nil>][<nil> <nil> 1.5]",
	} {
		if got, err := read(t, content, Options{}); err != nil || !strings.Contains(got, want) {
			t.Errorf("%q gives %s, %v", content, got, err)
		}
	}
}

func TestUntidyFiles(t *testing.T) {
	for _, c := range []struct{ content, want string }{
		{"day;n;s;spare\n14/01/2012;3;5;\n15/01/2012;4;6\n", "[2012-01-14 3 5 <nil>][2012-01-15 4 6 <nil>]"},
		{"a,b,c,d\n50.5,8,1,GMT\n\nat,c\n2024-01-01T00:00,6.4\n2024-01-01T01:00,5\n",
			"[at TEXT][c REAL][2024-01-01 00:00:00 6.4]"},
		{"p,c\n$1.50,1.09%\n\"-$1,200\",-2%\n($3),NA\n", "[p REAL][c REAL][1.5 1.09][-1200 -2][-3 <nil>]"},
		{"t;v\n5,5 °C;3 m/s\n-2 °C;4 m/s\n", "[t REAL][v INTEGER][5.5 3][-2 4]"},
		{"w\n2.5kg\n3kg\n", "is in kg, which was taken off its numbers[w REAL][2.5][3]"},
		{"w\n2 kg\n300 g\n", "such as kg and g, so it stays text[w TEXT][2 kg][300 g]"},
		{"class,d,q\n1A,5 May,1974Q1\n2A,6 May,1975Q1\n", "[class TEXT][d TEXT][q TEXT][1A 5 May 1974Q1]"},
		{"at\n2024-02-29T23:59:01.250+0530\n1/31/24 12:05 AM UTC\n",
			"[2024-02-29 23:59:01.25+05:30][2024-01-31 00:05:00Z]"},
		{"n\n9007199254740993\n-9007199254740993\n", "[n INTEGER][9007199254740993][-9007199254740993]"},
		{"n\n-9223372036854775808\n", "[n INTEGER][-9223372036854775808]"},
		{"n\n-9223372036854775809\n1\n", "[n TEXT][-9223372036854775809][1]"},
		{"lat,lon\n10.25N,20.50W\n10.26N,20.51W\n", `--number "lon"[lat TEXT][lon TEXT][10.25N 20.50W]`},
		{"a,b,c,d,e\n20.5 West,20.5w,3.5°s,3.5 South,3.5 degS\n", "[20.5 West 20.5w 3.5°s 3.5 South 3.5 degS]"},
		{"a,b,c,d\n1.5 s,1.5 ns,1.5 deg,1.5 nW\n", "[1.5 1.5 1.5 1.5]"},
		{"a,A,a_2\n1,2,3\n", `column 2 is "A_3"[a INTEGER][A_3 INTEGER][a_2 INTEGER][1 2 3]`},
		{" year  n\n 1901   3.0\n 1902  11.5\n", "[year INTEGER][n REAL][1901 3][1902 11.5]"},
		{"# t,v\n1,2\n", "[# t INTEGER][v INTEGER][1 2]"},
		{"lat,owed\n3.5°S,12.50 CR\n", "[lat TEXT][owed TEXT][3.5°S 12.50 CR]"},
		{"at\n2024-01-31 24:00\n2024-02-01 9:05:00 +0100 CET\n", "[2024-01-31 24:00:00][2024-02-01 09:05:00+01:00]"},
		{`[{"id": 1.50, "n": 1E5}, {"id": 1.5, "n": 2}]`, "[id REAL][n INTEGER][1.5 100000][1.5 2]"},
		{"ip,ms\n192.168.100.101,1.5\n192.168.100.102,2\n", "[ip TEXT][ms REAL][192.168.100.101 1.5]"},
		{"ip\n192.168.100.101\n10.0.0.1\n::1\n192.168.100.102\n", "[ip TEXT][192.168.100.101][10.0.0.1][::1]"},
		{"ip\n192.168.001.003\n0\n-1\n0\n", `--number "ip"[ip TEXT][192.168.001.003][0][-1][0]`},
		{"ip\n192.168.100.101\nlocalhost\n192.168.100.102\n", "[ip TEXT][192.168.100.101][localhost]"},
		{"c,r\n5.5 pM,154.5 pm\n", `if pm is a unit, take it off with --number "r"[c REAL][r TEXT][5.5 154.5 pm]`},
		{`[{"T": 21.5, "t": 1}]`, "[T_2 REAL][t INTEGER][21.5 1]"},
		{"n\n192.168.100.101\n192.168.100.901\n", "[n INTEGER][192168100101][192168100901]"},
		{"hour,at\n12 AM,1p.m.\n1 AM,2p.m.\n", "[hour TEXT][at TEXT][12 AM 1p.m.][1 AM 2p.m.]"},
		{`[{"t": 0}, {"T": 21.5, "t": 1}, {"t": 2, "T": 22}]`, `is "T_2"[t INTEGER][T_2 REAL][0 <nil>][1 21.5][2 22]`},
		{`[{"temp": 1}, {"Temp": 2}]`, "[temp INTEGER][1][2]"},
		{"a,b\n,\n,\n2.5,1\n", "from line 2 to the first values; --empty-rows keep"},
		{"n\n1e300\n", "[n REAL][1e+300]"},
		{`[{"t": 1, "v": NaN, "s": "NaN \" NaN"}, {"v": 2.5}]`, `[v REAL][s TEXT][1 <nil> NaN " NaN][<nil> 2.5 <nil>]`},
	} {
		if got, err := read(t, c.content, Options{}); err != nil || !strings.Contains(got, c.want) {
			t.Errorf("%q gives %s, %v", c.content, got, err)
		}
	}
}

var refusals = map[string]string{
	"":                   "it is empty",
	"a,b\n":              "no rows",
	"PK\x03\x04\x00\x00": "not text",
	"a\nZ\xfcrich\n":     "line 2 is not UTF-8",
	"day\n01/02/2024\n": `line 2, column "day": "01/02/2024" may have the day, ` +
		`the month or the year first; say which with --dates dmy or --dates mdy,`,
	"day\n13/01/2024\n01/13/2024\n":            "is written another way than",
	"day\n2024-01-01\n2024-02-30\n":            `"2024-02-30" is not a plain date`,
	"a;b\nx;1.250\n":                           "say which with --decimal",
	"a,b\nx,\"1,250\"\n":                       "say which with --decimal",
	"x\n1\n2\n#DIV/0!\n":                       `line 4, column "x": "#DIV/0!" is not a plain number`,
	"x\n5\n1.2.3.4\n6\n":                       `"1.2.3.4" is not a plain number`,
	"x\n5%\n6%\nsoon\n":                        `"soon" is not a measurement`,
	"x\n5\n6\n7 kg\n":                          `"7 kg" is not a plain number`,
	"at\n2024-01-01 10:00\n2024-01-01 10:60\n": `"2024-01-01 10:60" is not a plain date`,
	"sky\nsun\nNA\nrain\n":                     `"NA" may be a word or mark a missing value`,
	"name,n\nx,1\nTotal,1\n":                   "row of totals; leave it out with --skip 3",
	"a,b\n-,-\n1,2\n":                          "row of units",
	"2024-01-01,1.5\n2024-01-02,2.5\n":         "should be the header",
	"x\n1,5\n2,5\n":                            "should be the header",
	"a,b\n1,2\n3\n4,5\n":                       "line 3 has 1 fields",
	"a,b\n1,\"open\n2,x\n":                     "line 2 has a stray or unclosed quote",
	`[{"a": 1}, {"a": 2`:                       "not valid JSON at item 2",
	`[{"a": 1}, 3]`:                            "item 2 is not one JSON object: it is 3",
	`[{"a": 1}] [{"a": 2}]`:                    "more follows",
	`{"a": Na"}`:                               "line 1 is not one JSON object",
	`[{"t": 0, "T": 1}, {"t": 1, "t_2": 6}]`:   `"T" and "t_2" would be one column`,
	`[{"T": 0}, {"T": 1, "t": 6}]`:             `item 2: the names "T" and "t" would be one column; rename`,
	`{"a": 1, "a": 2}`:                         "twice",
	">a\nAC\n>a\nGT\n":                         "empty or taken",
	">a\nAC1\n":                                "line 2 has '1'",
}

func TestRefusals(t *testing.T) {
	for content, want := range refusals {
		if got, err := read(t, content, Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %s, %v; want %s", content, got, err, want)
		}
	}
}

// Each file is refused with a message that names a flag, and read rightly with that flag.
func TestFlagsSettleDoubts(t *testing.T) {
	for _, c := range []struct {
		content, flag string
		Options
		want string
	}{
		{"d\n24-01-30\n24-01-31\n24-02-01\n", "--dates ymd", Options{Dates: "ymd"}, "[2024-01-30][2024-01-31][2024-02-01]"},
		{"d\n25/12/68\n25/12/69\n", "--first-year", Options{FirstYear: 1930}, "[1968-12-25][1969-12-25]"},
		{"d\tn\n13.02.2024\t950\n14.02.2024\t1.250\n", "--decimal ,", Options{Decimal: ","}, "[2024-02-14 1250]"},
		{"d\tn\n13.02.2024\t2.125\n", "--decimal .", Options{Decimal: "."}, "[2024-02-13 2.125]"},
		{"a,n\nx,950\ny,1.250\n", "--decimal ,", Options{Decimal: ","}, "[y 1250]"},
		{"part\n1.10\n1.1\n", `--text "part"`, Options{Text: []string{"part"}}, "[1.10][1.1]"},
		{"part\n1E5\n7\n", `--number "part"`, Options{Number: []string{"part"}}, "[100000][7]"},
		{"w\tn\n\"hi\t1\nyou\t2\nthere\"\t3\n", "--quotes no", Options{Quotes: "no"}, `["hi 1][you 2][there" 3]`},
		{"w\n\"hi\nyou\nthere\"\n", "--quotes yes", Options{Quotes: "yes"}, "[hi\nyou\nthere]"},
		{"word tag\nShe PRON\n", "--delimiter ' '", Options{Delimiter: " "}, "[She PRON]"},
		{`[{"n": 2.125}, {"n": "1,234"}]`, "--decimal ,", Options{Decimal: ","}, "[2.125][1.234]"},
		{"H\nT\nH\n", "--columns", Options{Columns: []string{"toss"}}, "[toss TEXT][H][T][H]"},
		{"a,b\n1,2\n,\n3,4\n", "--empty-rows keep", Options{EmptyRows: "keep"}, "[1 2][<nil> <nil>][3 4]"},
		{"a,b\n,\n1,2\n,\n3,4\n,\n", "--empty-rows keep", Options{EmptyRows: "keep"},
			"[<nil> <nil>][1 2][<nil> <nil>][3 4]"},
		{"x\n1\n\n2\n", "--empty-rows skip", Options{EmptyRows: "skip"}, "[1][2]"},
		{"We\tP\nrun\tV\n\nCats\tN\nsit\tV\n", "--format conll", Options{Format: "conll"},
			"[word TEXT][tag TEXT][1 1 We P][1 2 run V][2 1 Cats N][2 2 sit V]"},
		{"w,n\na,1\n\nb,2\nc,3\n", "--empty-rows split", Options{EmptyRows: "split"}, "[a 1 1 1][b 2 2 1][c 3 2 2]"},
		{"a,b\n1,2\n3\n4,5\n", "--ragged", Options{Ragged: true}, "[1 2][3 <nil>][4 5]"},
		{"Price,Close\nTicker,XYZ\nDate,\n2024-01-02,48.1\n2024-01-03,47\n", "--skip 2,3", Options{Skip: []int{2, 3}},
			"[Close REAL][2024-01-02 48.1][2024-01-03 47]"},
		{"#kind,a,b\n#unit,s,m\nn,t,x\n1,2,3\n", "--header-line", Options{HeaderLine: 3}, "[x INTEGER][1 2 3]"},
		{"logger,shed,v2,daily\nt,x\n1,2\n3,4\n", "--header-line", Options{HeaderLine: 2}, "[x INTEGER][1 2][3 4]"},
		{"Our garden\nas noted each day\nday rain\n1 2.5\n2 0.5\n", "--header-line", Options{HeaderLine: 3},
			"[rain REAL][1 2.5][2 0.5]"},
		{"Garden,notes\nday,rain\n1,2.5\n2,0.5\n", "--header-line", Options{HeaderLine: 2}, "[rain REAL][1 2.5][2 0.5]"},
		{"m,a\n1,2.5,-1\n2,3.5,-1\n", `--skip 1 --columns "m,a,column3"`,
			Options{Skip: []int{1}, Columns: []string{"m", "a", "column3"}}, "[1 2.5 -1][2 3.5 -1]"},
		{"\xce\xc2\xb6\xc8\n18.8\n", `"温度" with --encoding gbk`, Options{Encoding: "gbk"}, "[温度 REAL][18.8]"},
	} {
		if got, err := read(t, c.content, Options{}); err == nil || !strings.Contains(err.Error(), c.flag) {
			t.Errorf("%q gives %s, %v; want a mention of %s", c.content, got, err, c.flag)
		}
		if got, err := read(t, c.content, c.Options); err != nil || !strings.HasSuffix(got, c.want) {
			t.Errorf("%q with its flag gives %s, %v", c.content, got, err)
		}
	}
}

// FuzzFile checks that whatever passes the first reading passes the second.
func FuzzFile(f *testing.F) {
	f.Add(clean)
	for content := range refusals {
		f.Add(content)
	}
	f.Add("p,c\n$1.50,1.09%\n-$2,3 %\n")
	f.Fuzz(func(t *testing.T, content string) {
		if got, err := read(t, content, Options{}); err == nil && got == "" {
			t.Fatal("a file with rows gives no columns")
		}
	})
}

func TestAnExistingTableGuidesTheTypes(t *testing.T) {
	o := Options{Existing: Fields{{"part", "TEXT"}, {"day", "TEXT"}, {"n", "INTEGER"}}}
	const want = "[1.10 2024-01-31 7]"
	if got, err := read(t, "Part,day,n\n1.10,31.01.2024,007\n", o); err != nil || !strings.HasSuffix(got, want) {
		t.Errorf("got %s, %v", got, err)
	}
	if got, err := read(t, "n\nmany\n", o); err == nil {
		t.Errorf("a word in a column of numbers gives %s", got)
	}
	gives(t, "a.csv", "n\n20.5W\n", o, `"20.5W" is not a plain number`)
	gives(t, "a.csv", "n\n18446744073709551615\n", o, "has more digits than the table's numbers can keep")
	o.Number = []string{"n"}
	gives(t, "a.csv", "n\n20.5W\n", o, "is in W, which was taken off its numbers[n REAL][20.5]")
}
