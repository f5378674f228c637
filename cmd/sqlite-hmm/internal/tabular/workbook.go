package tabular

import (
	"archive/zip"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf16"
)

// Workbooks are read here, by ECMA-376. Excelize, the library for them, gives a stream of rows only as text, without
// types, formulas or merged cells, and takes damage for the end of a sheet.

// A workbook is an archive of XML parts, with what all of its sheets share.
type workbook struct {
	Sheets []struct {
		Name  string `xml:"name,attr"`
		State string `xml:"state,attr"`
		Link  string `xml:"id,attr"`
	} `xml:"sheets>sheet"`
	Properties struct {
		From1904 bool `xml:"date1904,attr"`
	} `xml:"workbookPr"`
	Calculation struct {
		Pending bool `xml:"fullCalcOnLoad,attr"`
	} `xml:"calcPr"`

	archive *zip.Reader
	links   map[string]string
	strings []string
	styles  []display
}

func unreadable(cause error) error {
	return fmt.Errorf("it is no workbook that can be read (%w); save it again as .xlsx without a password, or as CSV",
		cause)
}

func readWorkbook(file File) (b *workbook, err error) {
	b = new(workbook)
	if b.archive, err = zip.NewReader(file, file.Size); err != nil {
		return nil, unreadable(err)
	}
	root, err := b.linksOf("")
	if err != nil {
		return nil, err
	}
	name := root["officeDocument"]
	b.links, err = b.linksOf(name)
	err = cmp.Or(err, eachElement(b, name, "workbook", func(read *workbook) error {
		b.Sheets, b.Properties, b.Calculation = read.Sheets, read.Properties, read.Calculation
		return nil
	}))
	// Either part may be absent, as long as no cell refers to it.
	if part := b.links["sharedStrings"]; err == nil && b.part(part) != nil {
		err = eachElement(b, part, "si", func(text *richText) error {
			b.strings = append(b.strings, text.String())
			return nil
		})
	}
	if part := b.links["styles"]; err == nil && b.part(part) != nil {
		err = eachElement(b, part, "styleSheet", func(styles *styleSheet) error {
			b.styles = styles.displays()
			return nil
		})
	}
	return b, err
}

// part returns nil if there is none of that name.
func (b *workbook) part(name string) *zip.File {
	for _, file := range b.archive.File {
		if strings.EqualFold(path.Join("/", strings.ReplaceAll(file.Name, `\`, "/")), path.Join("/", name)) {
			return file
		}
	}
	return nil
}

func (b *workbook) open(name string) (io.ReadCloser, error) {
	if part := b.part(name); part != nil {
		return part.Open()
	}
	return nil, fmt.Errorf("it lacks the part %q", name)
}

// linksOf returns the parts that a part refers to, by their ids and by the last word of their types.
func (b *workbook) linksOf(name string) (map[string]string, error) {
	type link struct {
		ID     string `xml:"Id,attr"`
		Type   string `xml:"Type,attr"`
		Target string `xml:"Target,attr"`
	}
	folder, file := path.Split(name)
	links := map[string]string{}
	return links, eachElement(b, folder+"_rels/"+file+".rels", "Relationship", func(l *link) error {
		if !path.IsAbs(l.Target) {
			l.Target = path.Join(folder, l.Target)
		}
		links[l.ID], links[path.Base(l.Type)] = l.Target, l.Target
		return nil
	})
}

// eachElement visits a part's elements of one name. It reads to the end, where the archive has a checksum.
func eachElement[T any](b *workbook, part, name string, visit func(*T) error) error {
	content, err := b.open(part)
	if err != nil {
		return unreadable(err)
	}
	defer func() { _ = content.Close() }() // it only releases buffers
	for decoder := xml.NewDecoder(content); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return nil
		}
		var element *T
		if start, ok := token.(xml.StartElement); ok && start.Name.Local == name {
			element = new(T)
			err = decoder.DecodeElement(element, &start)
		}
		if err != nil {
			return unreadable(fmt.Errorf("%s: %w", path.Base(part), err))
		}
		if element != nil {
			if err := visit(element); err != nil {
				return err
			}
		}
	}
}

func (b *workbook) sheetNames() (names []string) {
	for _, sheet := range b.Sheets {
		names = append(names, sheet.Name)
	}
	return names
}

// findSheet returns the name and the part of the wanted sheet, or if none is wanted of the first that is visible.
func (b *workbook) findSheet(wanted string) (name, part string, err error) {
	for _, sheet := range b.Sheets {
		if strings.EqualFold(sheet.Name, wanted) || wanted == "" && cmp.Or(sheet.State, "visible") == "visible" {
			return sheet.Name, b.links[sheet.Link], nil
		}
	}
	return "", "", fmt.Errorf("it has no sheet %q; choose among %q with --sheet", wanted, b.sheetNames())
}

// richText is a string, whole or in runs that have their own fonts.
type richText struct {
	Text string   `xml:"t"`
	Runs []string `xml:"r>t"`
}

func (r *richText) String() string { return unescape(r.Text + strings.Join(r.Runs, "")) }

// What XML cannot hold is written in UTF-16, as _x000D_ is.
var escapes = regexp.MustCompile(`(_x[[:xdigit:]]{4}_)+`)

func unescape(text string) string {
	if !strings.Contains(text, "_x") {
		return text
	}
	return escapes.ReplaceAllStringFunc(text, func(run string) string {
		var units []uint16
		for digits := range strings.FieldsFuncSeq(run, func(r rune) bool { return r == '_' || r == 'x' }) {
			unit, _ := strconv.ParseUint(digits, 16, 16) // the pattern has checked them
			units = append(units, uint16(unit))
		}
		return string(utf16.Decode(units))
	})
}
