package tabular

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"path/filepath"
	"regexp"
	"strings"
)

// A File is content that can be read more than once, with a name whose extension tells its format.
type File struct {
	io.ReaderAt
	Name string
	Size int64
}

func (f File) reader() io.Reader { return io.NewSectionReader(f, 0, f.Size) }

func (f File) isGzip() bool { return strings.EqualFold(filepath.Ext(f.Name), ".gz") }

// Stem returns a file's name without its folder and its extension.
func Stem(name string) string {
	stem, _ := splitName(name)
	return stem
}

func splitName(name string) (stem, extension string) {
	name = filepath.Base(name)
	if (File{Name: name}).isGzip() {
		name = name[:len(name)-len(".gz")]
	}
	extension = filepath.Ext(name)
	return strings.TrimSuffix(name, extension), strings.ToLower(extension)
}

// Formats lists the values of [Options.Format].
var Formats = []string{"csv", "tsv", "json", "jsonl", "xlsx", "parquet", "conll", "conllu", "fasta", "fastq"}

var formatByExtension = map[string]string{
	".csv": "csv", ".tsv": "csv", ".json": "json", ".jsonl": "jsonl", ".ndjson": "jsonl",
	".xlsx": "xlsx", ".xlsm": "xlsx", ".parquet": "parquet", ".pq": "parquet", ".conll": "conll", ".conllu": "conllu",
	".fasta": "fasta", ".fa": "fasta", ".fna": "fasta", ".faa": "fasta", ".fastq": "fastq", ".fq": "fastq",
}

// A pipe has no extension, but these formats show themselves in their first lines.
var formatByStart = map[string]*regexp.Regexp{
	"fasta": regexp.MustCompile(`^((;.*\n\s*)*>|(;.*\n\s*)+[A-Za-z*]+\s*(\n|$))`),
	"fastq": regexp.MustCompile(`^@.*\n[A-Za-z.*-]*\s*\n\+`),
	"json":  regexp.MustCompile(`^(\[\s*)?\{`),
}

// open chooses the reader, which sets the table's scan.
func (t *Table) open() error {
	format := t.options.formatOf(t.file)
	switch {
	case t.options.Sheet != "" && format != "xlsx":
		return errors.New("only a workbook has sheets; leave out --sheet, or give --format xlsx")
	case t.file.isGzip() && (format == "xlsx" || format == "parquet"):
		return errors.New("only text is read through gzip; unpack it first")
	case format == "xlsx":
		return t.openSheet()
	case format == "parquet":
		return t.openParquet()
	}
	sample, err := t.sample()
	if err != nil {
		return err
	}
	start := bytes.TrimSpace(sample)
	for candidate, pattern := range formatByStart {
		if format == "" && pattern.Match(start) {
			format = candidate
		}
	}
	switch format {
	case "fasta":
		t.openFASTA()
	case "fastq":
		t.openFASTQ()
	case "json", "jsonl":
		return t.openJSON(start, format == "jsonl")
	case "conll", "conllu":
		return t.openCoNLL(sample)
	case "tsv":
		t.options.Delimiter = "\t"
		fallthrough
	default:
		return t.openCSV(sample)
	}
	return nil
}

// formatOf returns the one that the flag or the extension names, if any.
func (o *Options) formatOf(file File) string {
	_, extension := splitName(file.Name)
	return cmp.Or(o.Format, formatByExtension[extension])
}
