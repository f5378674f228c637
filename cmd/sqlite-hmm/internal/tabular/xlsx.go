package tabular

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"
)

// Only its format shows that a number is a date. The library's own dates are slow and lose fractions of a second,
// so each kind gets a format that writes the number with a mark from Unicode's private use after it.
const (
	dateMark    = "\ue000" // a date may hide a time, which is dropped only if it is midnight
	momentMark  = "\ue001"
	clockMark   = "\ue002"
	elapsedMark = "\ue003"
)

const lastDay = 2_958_465 // of the year 9999

var marks = []string{dateMark, momentMark, clockMark, elapsedMark}

var (
	errEnough = errors.New("the sample is complete")
	// In a number format: quoted text, escaped letters, and colours or locales in brackets.
	formatLiterals = regexp.MustCompile(`"[^"]*"|[\\_*].|\[[^hms\]][^\]]*\]|\[magenta\]`)
)

// openWorkbook reads one sheet, as it would the same cells in delimited text.
func (t *Table) openWorkbook() error {
	book, err := excelize.OpenReader(t.file.reader())
	if err != nil {
		return fmt.Errorf("it is no workbook that can be read (%w); save it again as .xlsx without a password, or as CSV",
			err)
	}
	t.release, t.noun = book.Close, "row"
	if t.options.Decimal == "" {
		t.options.Decimal = "."
	}
	sheet, err := t.chooseSheet(book)
	properties, propertiesErr := book.GetWorkbookProps()
	if err = cmp.Or(err, propertiesErr, standardizeFormats(book)); err != nil {
		return err
	}
	t.options.Ragged = true // a sheet does not store a row's last cells if they are empty
	from1904 := properties.Date1904 != nil && *properties.Date1904
	t.scan = func(visit visitor) error { return t.readSheet(book, sheet, from1904, visit) }

	const sampleRows = 1000
	var records []record
	width := 0
	err = t.scan(func(line int, cells []string) error {
		if count, _ := filled(cells); count > 0 {
			records, width = append(records, record{line, cells}), max(width, len(cells))
		}
		if len(records) == sampleRows {
			return errEnough
		}
		return nil
	})
	if err != nil && !errors.Is(err, errEnough) {
		return err
	}
	if records == nil {
		return fmt.Errorf("sheet %q is empty; choose among %q with --sheet", sheet, book.GetSheetList())
	}
	for i := range records {
		records[i].cells = padded(records[i].cells, width)
	}
	return t.openGrid(records, width)
}

func (t *Table) chooseSheet(book *excelize.File) (string, error) {
	sheets := book.GetSheetList()
	i := slices.IndexFunc(sheets, func(sheet string) bool {
		visible, _ := book.GetSheetVisible(sheet)
		return strings.EqualFold(sheet, t.options.Sheet) || t.options.Sheet == "" && visible
	})
	if i < 0 {
		return "", fmt.Errorf("it has no sheet %q; choose among %q with --sheet", t.options.Sheet, sheets)
	}
	if t.options.Sheet == "" && len(sheets) > 1 {
		t.note("read the sheet %q; --sheet chooses among %q", sheets[i], sheets)
	}
	return sheets[i], nil
}

func (t *Table) readSheet(book *excelize.File, sheet string, from1904 bool, visit visitor) error {
	rows, err := book.Rows(sheet)
	if err != nil {
		return err
	}
	for line := 1; err == nil && rows.Next(); line++ {
		var cells []string
		if cells, err = rows.Columns(); err == nil {
			for i := range cells {
				cells[i] = spellMarked(cells[i], from1904)
			}
			err = t.visitCells(line, cells, visit)
		}
	}
	return errors.Join(err, rows.Error(), rows.Close())
}

// spellMarked writes a marked number of days in ISO 8601, to the millisecond that a spreadsheet keeps.
func spellMarked(cell string, from1904 bool) string {
	split := max(0, len(cell)-len(dateMark))
	number, mark := cell[:split], cell[split:]
	if !slices.Contains(marks, mark) {
		return cell
	}
	days, err := strconv.ParseFloat(number, 64)
	if err != nil || days < 0 || days > lastDay {
		return number
	}
	day, _ := excelize.ExcelDateToTime(math.Floor(days), from1904) // it refuses only what is negative
	clock := time.Duration(math.Round((days-math.Floor(days))*24*3600e3)) * time.Millisecond
	at := day.Add(clock)
	switch {
	case mark == elapsedMark:
		return fmt.Sprintf("%02d%s", 24*int(days)+int(clock.Hours()), at.Format(":04:05.999"))
	case mark == clockMark && days < 1:
		return at.Format("15:04:05.999")
	case mark == dateMark && clock == 0:
		return at.Format(time.DateOnly)
	}
	return at.Format(isoMoment)
}

// standardizeFormats has the library give numbers unrounded, and mark those that are dates or times.
func standardizeFormats(book *excelize.File) error {
	var marked []string
	for style, err := book.GetStyle(0); err == nil; style, err = book.GetStyle(len(marked)) {
		marked = append(marked, markFor(style))
	}
	formats := map[string]*int{"": nil}
	for _, mark := range marks {
		style, err := book.NewStyle(&excelize.Style{CustomNumFmt: new(`0.000000000"` + mark + `"`)})
		if err != nil {
			return err
		}
		formats[mark] = book.Styles.CellXfs.Xf[style].NumFmtID
	}
	for i, mark := range marked {
		book.Styles.CellXfs.Xf[i].NumFmtID = formats[mark]
	}
	return nil
}

// markFor returns "" for a style of plain numbers. The built-in formats are numbered in ECMA-376, 18.8.30.
func markFor(style *excelize.Style) string {
	id := style.NumFmt
	hasDate := id >= 14 && id <= 17 || id == 22 || id >= 27 && id <= 36 && id != 32 && id != 33 || id >= 50 && id <= 58
	hasTime := id >= 18 && id <= 22 || id == 32 || id == 33 || id >= 45 && id <= 47
	isElapsed := id == 46
	if style.CustomNumFmt != nil {
		code := formatLiterals.ReplaceAllString(strings.ToLower(*style.CustomNumFmt), "")
		hasTime, isElapsed = strings.ContainsAny(code, "hs"), strings.Contains(code, "[")
		hasDate = strings.ContainsAny(code, "yd") || strings.Contains(code, "mmm")
	}
	switch {
	case isElapsed:
		return elapsedMark
	case hasDate && hasTime:
		return momentMark
	case hasDate:
		return dateMark
	case hasTime:
		return clockMark
	}
	return ""
}
