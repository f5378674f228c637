package tabular

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"
	xunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"
)

const (
	sampleSize = 256 << 10
	readSize   = 64 << 10
)

// text returns the file from its start, unpacked and decoded, with Unix line ends.
func (t *Table) text() (_ io.Reader, err error) {
	var decoder transform.Transformer = transform.Nop
	if t.options.Encoding != "" {
		encoding, err := htmlindex.Get(t.options.Encoding)
		if err != nil {
			return nil, fmt.Errorf("encoding %q is unknown; use a name such as windows-1252, shift_jis or utf-16le",
				t.options.Encoding)
		}
		decoder = encoding.NewDecoder()
	}
	var content io.Reader = bufio.NewReaderSize(t.file.reader(), readSize)
	if t.file.isGzip() {
		if content, err = gzip.NewReader(content); err != nil {
			return nil, fmt.Errorf("%w; if it is not compressed, take .gz off its name", err)
		}
	}
	return &unixLines{Reader: transform.NewReader(content, xunicode.BOMOverride(decoder))}, nil
}

// scanText makes the table's scan from one that reads text.
func (t *Table) scanText(scan func(text io.Reader, visit visitor) error) {
	t.scan = func(visit visitor) error {
		text, err := t.text()
		if err != nil {
			return err
		}
		return scan(text, visit)
	}
}

// sample returns the first lines of the text, which are not all blank.
func (t *Table) sample() ([]byte, error) {
	text, err := t.text()
	if err != nil {
		return nil, err
	}
	sample, err := io.ReadAll(io.LimitReader(text, sampleSize))
	if end := bytes.LastIndexByte(sample, '\n'); len(sample) == sampleSize && end > sampleSize/2 {
		sample = sample[:end]
	}
	start := bytes.TrimSpace(sample)
	firstLine, _, _ := bytes.Cut(start, []byte("\n"))
	switch {
	case err != nil:
		return nil, err
	case len(start) == 0:
		return nil, errEmpty
	case bytes.IndexByte(firstLine, 0) >= 0:
		return nil, errors.New("it is not text; give --format xlsx or --format parquet if it is one of those, " +
			"unpack an archive, or name the encoding, as with --encoding utf-16le")
	case bytes.HasPrefix(start, []byte("```")):
		return nil, errors.New("it begins with a Markdown code fence; remove the lines with ```")
	}
	return sample, nil
}

type unixLines struct {
	io.Reader
	afterReturn bool
}

func (r *unixLines) Read(p []byte) (kept int, err error) {
	n, err := r.Reader.Read(p)
	if !r.afterReturn && bytes.IndexByte(p[:n], '\r') < 0 {
		return n, err
	}
	for _, b := range p[:n] {
		skip := b == '\n' && r.afterReturn
		r.afterReturn = b == '\r'
		if r.afterReturn {
			b = '\n'
		}
		if !skip {
			p[kept], kept = b, kept+1
		}
	}
	return kept, err
}

// lines visits the lines that are neither blank nor to be skipped.
func (t *Table) lines(text io.Reader, visit func(number int, line string) error) error {
	scanner := bufio.NewScanner(text)
	scanner.Buffer(nil, 1<<30)
	for number := 1; scanner.Scan(); number++ {
		if line := scanner.Text(); strings.TrimSpace(line) != "" && !t.skips(number) {
			if err := visit(number, line); err != nil {
				return err
			}
		}
	}
	return scanner.Err()
}

func isASCII(text string) bool {
	var all byte
	for i := range len(text) {
		all |= text[i]
	}
	return all < utf8.RuneSelf
}

// normalize puts cells into NFC, so that a word is one symbol however its accents were typed.
func (t *Table) normalize(line int, cells []cell) error {
	for i := range cells {
		text := cells[i].text
		if isASCII(text) {
			continue
		}
		if !utf8.ValidString(text) {
			return fmt.Errorf("%s %d is not UTF-8; name the encoding under which its text is right: %s",
				t.noun, line, decodings(text))
		}
		cells[i].text = norm.NFC.String(text)
	}
	return nil
}

// decodings shows a cell as the common encodings would have it, since only a reader can tell which is right.
func decodings(cell string) string {
	var choices []string
	for _, name := range strings.Fields("windows-1252 windows-1250 windows-1251 gbk big5 shift_jis euc-kr") {
		encoding, _ := htmlindex.Get(name)
		text, _ := encoding.NewDecoder().String(cell) // what it cannot decode it replaces
		if !strings.ContainsRune(text, unicode.ReplacementChar) {
			choices = append(choices, fmt.Sprintf("%.20q with --encoding %s", text, name))
		}
	}
	return strings.Join(append(choices, "or another with --encoding NAME"), ", ")
}
