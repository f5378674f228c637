package tabular

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"
)

// How a workbook's cells are spelled, whatever they look like in a spreadsheet.
const (
	// A date may hide a time, which is dropped only if it is midnight.
	dateFormat, midnight = `yyyy-mm-dd"T"hh:mm:ss.000`, "T00:00:00.000"
	momentFormat         = "yyyy-mm-dd hh:mm:ss.000"
	clockFormat          = "hh:mm:ss"
	elapsedFormat = "[h]:mm:ss"
)

var (
	errEnough = errors.New("the sample is complete")
	// In a number format: quoted text, escaped letters, and colours or locales in brackets.
	formatLiterals = regexp.MustCompile(`"[^"]*"|[\\_*].|\[[^hms\]][^\]]*\]|\[magenta\]`)
)

// openWorkbook reads one sheet, as it would the same cells in delimited text.
func (t *Table) openWorkbook() error {
	book, err := excelize.OpenReader(t.file.reader())
	if err != nil {
		return fmt.Errorf("it is no workbook that can be read (%w); save it again as .xlsx without a password, or as CSV", err)
	}
	t.release, t.noun = book.Close, "row"
	if t.options.Decimal == "" {
		t.options.Decimal = "."
	}
	sheet, err := t.chooseSheet(book)
	if err == nil {
		err = standardizeFormats(book)
	}
	if err != nil {
		return err
	}
	t.options.Ragged = true // a sheet does not store a row's last cells if they are empty
	t.scan = func(visit visitor) error { return t.readSheet(book, sheet, visit) }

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

func (t *Table) readSheet(book *excelize.File, sheet string, visit visitor) error {
	rows, err := book.Rows(sheet)
	if err != nil {
		return err
	}
	for line := 1; err == nil && rows.Next(); line++ {
		var cells []string
		if cells, err = rows.Columns(); err == nil {
			for i := range cells {
				cells[i] = strings.TrimSuffix(cells[i], midnight)
			}
			err = t.visitCells(line, cells, visit)
		}
	}
	return errors.Join(err, rows.Error(), rows.Close())
}

// standardizeFormats has the library give numbers unrounded, and dates in ISO 8601. Only its format marks a date.
func standardizeFormats(book *excelize.File) error {
	var formats []string
	for style, err := book.GetStyle(0); err == nil; style, err = book.GetStyle(len(formats)) {
		formats = append(formats, standardFormat(style))
	}
	ids := map[string]*int{"": nil}
	for _, format := range []string{dateFormat, momentFormat, clockFormat, elapsedFormat} {
		style, err := book.NewStyle(&excelize.Style{CustomNumFmt: &format})
		if err != nil {
			return err
		}
		ids[format] = book.Styles.CellXfs.Xf[style].NumFmtID
	}
	for i, format := range formats {
		book.Styles.CellXfs.Xf[i].NumFmtID = ids[format]
	}
	return nil
}

// standardFormat returns "" for a style of plain numbers. The built-in formats are numbered in ECMA-376, 18.8.30.
func standardFormat(style *excelize.Style) string {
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
		return elapsedFormat
	case hasDate && hasTime:
		return momentFormat
	case hasDate:
		return dateFormat
	case hasTime:
		return clockFormat
	}
	return ""
}
