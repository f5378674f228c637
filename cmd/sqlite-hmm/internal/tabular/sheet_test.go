package tabular

import (
	"archive/zip"
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
)

// The styles of a test's workbook, by their numbers.
const styles = `<styleSheet><numFmts><numFmt numFmtId="164" formatCode="d/m/yy h:mm"/>
	<numFmt numFmtId="165" formatCode="#,##0 &quot;days&quot;;[Red]0%"/><numFmt numFmtId="166" formatCode="0.00 USD"/>
	</numFmts><cellXfs><xf/><xf numFmtId="14"/><xf numFmtId="164"/><xf numFmtId="20"/><xf numFmtId="165"/>
	<xf numFmtId="46"/><xf numFmtId="166"/></cellXfs></styleSheet>`

// workbookOf returns a workbook with one visible sheet. Other parts replace its own, and empty ones remove them.
func workbookOf(t testing.TB, sheet string, other map[string]string) string {
	parts := map[string]string{
		"_rels/.rels": `<Relationships><Relationship Type="x/officeDocument" Target="xl/book.xml"/></Relationships>`,
		"xl/book.xml": `<workbook><sheets><sheet name="Old" state="hidden" id="b"/><sheet name="Data" id="a"/></sheets>
			</workbook>`,
		"xl/_rels/book.xml.rels": `<Relationships><Relationship Id="a" Target="/xl/a.xml"/>
			<Relationship Id="b" Target="b.xml"/><Relationship Type="x/styles" Target="styles.xml"/>
			<Relationship Type="x/sharedStrings" Target="strings.xml"/></Relationships>`,
		"xl/a.xml":       sheet,
		"xl/b.xml":       sheetOf("", "'n", "1"),
		"xl/styles.xml":  styles,
		"xl/strings.xml": `<sst><si><r><t>a_x000A_</t></r><r><t>_x005F_x0041_</t></r><rPh><t>c</t></rPh></si></sst>`,
	}
	maps.Copy(parts, other)
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for name, content := range parts {
		if content != "" {
			part, err := archive.CreateHeader(&zip.FileHeader{Name: name})
			check(t, err)
			_, err = part.Write([]byte(content))
			check(t, err)
		}
	}
	check(t, archive.Close())
	return out.String()
}

// sheetOf takes rows of cells between bars. A cell is XML, 'text, or a number with perhaps @ and a style.
func sheetOf(merged string, rows ...string) string {
	text := "<worksheet><sheetData>"
	for _, row := range rows {
		text += "<row>"
		for c := range strings.SplitSeq(row, "|") {
			switch number, style, _ := strings.Cut(c, "@"); {
			case strings.HasPrefix(c, "<"):
				text += c
			case strings.HasPrefix(c, "'"):
				text += `<c t="inlineStr"><is><t>` + c[1:] + "</t></is></c>"
			default:
				text += fmt.Sprintf(`<c s="0%s"><v>%s</v></c>`, style, number)
			}
		}
		text += "</row>"
	}
	text += "</sheetData><mergeCells>"
	for block := range strings.FieldsSeq(merged) {
		text += `<mergeCell ref="` + block + `"/>`
	}
	return text + "</mergeCells></worksheet>"
}

func TestSheets(t *testing.T) {
	const uncomputed = "row 2, column 2 has a formula that was never computed"
	withBook := func(element string) map[string]string {
		book := `<workbook><sheets><sheet name="A" id="a"/></sheets>` + element + "</workbook>"
		return map[string]string{"xl/book.xml": book}
	}
	for name, c := range map[string]struct {
		sheet string
		parts map[string]string
		Options
		want string
	}{
		"every digit": {sheet: sheetOf("", "'t|'id", "1704164645123457@4|0.30000000000000004@6", "1736000000123|1.10"),
			want: "[t INTEGER][id REAL][1704164645123457 0.30000000000000004][1736000000123 1.1]"},
		"dates and times": {sheet: sheetOf("", "'Report", "", "'day|'at|'clock|'span",
			"45293@1|45293.50000142361@2|0.25@3|1.5@5", "45294.75@1|59@2|'NA|-0.5@5"),
			want: "[2024-01-02 2024-01-02 12:00:00.123 06:00:00 36:00:00]" +
				"[2024-01-03 18:00:00 1900-02-28 00:00:00 <nil> -12:00:00]"},
		"from 1904": {sheet: sheetOf("", "'day", "59@1", "-1@1"), parts: withBook(`<workbookPr date1904="1"/>`),
			want: "[1904-02-29][1903-12-31]"},
		"strings and truth": {sheet: sheetOf("", "'a|'b|'c", `<c t="s"><v>0</v></c>|<c t="b"><v>1</v></c>|'007`),
			want: "[a\n_x0041_ TRUE 007]"},
		"no styles": {sheet: sheetOf("", "'v", "880.5"), parts: map[string]string{"xl/styles.xml": ""}, want: "[880.5]"},
		"lost styles": {sheet: sheetOf("", "'v", "45293@1"), parts: map[string]string{"xl/styles.xml": ""},
			want: "cell 1 of row 2 is damaged"},
		"lost string": {sheet: sheetOf("", "'v", `<c t="s"><v>1</v></c>`), want: "cell 1 of row 2 is damaged"},
		"cut short":   {sheet: strings.Split(sheetOf("", "'v", "1", "2"), "<v>2")[0], want: "unexpected EOF"},
		"broken":      {sheet: sheetOf("", "'v", "1", "<c><v>2</c>", "3"), want: "no workbook that can be read"},
		"disordered": {sheet: strings.ReplaceAll(sheetOf("", "'v", "1"), "<row>", `<row r="1">`),
			want: "row 1 follows row 1"},

		"merged": {sheet: sheetOf("A1:C1 A3:A4 B4:C4", "'Report", "'site|'x|'y", "'a|1|2", "|3|", "|4|"),
			want: "[a 1 2][a 3 3][<nil> 4 <nil>]"},
		"merged heading": {sheet: sheetOf("B1:C1", "'n|'x|", "1|2|3"), want: "[x INTEGER][column3 INTEGER][1 2 3]"},
		"tall heading":   {sheet: sheetOf("A1:A2 B1:C1", "'n|'flow|", "|'in|'out", "1|2|3"), want: `row 2 holds "in" above`},
		"margin":         {sheet: sheetOf("B2:C2", "|'n|'x", "|1|"), want: "[n INTEGER][x INTEGER][1 1]"},
		"in the margin": {sheet: sheetOf("", append(slices.Repeat([]string{"|1"}, 1000), "'late|2")...),
			Options: Options{HeaderLine: 1}, want: `row 1001 has "late" to the left`},
		"tall rows": {sheet: sheetOf("A2:A3 B2:B3", "'n|'x", "1|5", "|", "2|6"), Options: Options{EmptyRows: "skip"},
			want: "[x INTEGER][1 5][2 6]"},

		"formulas": {sheet: sheetOf("", "'n|'x", `1|<c><f>0</f><v>0</v></c>`, `2|<c t="str"><f>""</f><v/></c>`),
			want: "[1 0][2 <nil>]"},
		"no result": {sheet: sheetOf("", "'n|'x", "1|<c><f>A2</f><v/></c>", "2|3"), want: uncomputed},
		"skipped": {sheet: sheetOf("", "'n|'x", "1|<c><f>A2</f></c>", "2|3"), Options: Options{Skip: []int{2}},
			want: "[x INTEGER][2 3]"},
		"a zero for a result": {sheet: sheetOf("", "'n|'x", "1|<c><f>A2</f><v>0</v></c>"),
			parts: withBook(`<calcPr fullCalcOnLoad="1"/>`), want: uncomputed},

		"doubtful text": {sheet: sheetOf("", "'x", "2.125", "'1,234"), want: "say which with --decimal . or --decimal ,"},
		"settled text": {sheet: sheetOf("", "'x", "2.125", "'1,234"), Options: Options{Decimal: ","},
			want: "[2.125][1.234]"},
		"own marker": {sheet: sheetOf("", "'x", "1", "99.900000000000006"), Options: Options{Missing: []string{"99.9"}},
			want: "[1][<nil>]"},
		"another sheet": {Options: Options{Sheet: "old"}, want: "[n INTEGER][1]"},
		"no such sheet": {Options: Options{Sheet: "x"}, want: `choose among ["Old" "Data"] with --sheet`},
	} {
		gives(t, name+".xlsx", workbookOf(t, c.sheet, c.parts), c.Options, c.want)
	}
}

func TestAChangedDigitFailsTheChecksum(t *testing.T) {
	content := strings.Replace(workbookOf(t, sheetOf("", "'v", "880.5"), nil), "880.5", "881.5", 1)
	gives(t, "a.xlsx", content, Options{}, "checksum error")
}

// FuzzWorkbook alters parts within the archive, whose checksum would stop any other change.
func FuzzWorkbook(f *testing.F) {
	f.Add(sheetOf("A2:A3 B3:C3", "'a|'b|'c", `45293@1|<c r="B2" t="s"><v>0</v></c>|<c><f/><v>1</v></c>`, "|'x"), styles)
	f.Fuzz(func(t *testing.T, sheet, styles string) {
		readsOrRefuses(t, "a.xlsx", workbookOf(t, sheet, map[string]string{"xl/styles.xml": styles}))
	})
}
