package commands

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/database"
	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/ident"
	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/output"
	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/tabular"
)

type importer struct {
	tabular.Options
	table           string
	replace, append bool
}

// Import returns the command import.
func Import() *cobra.Command {
	var im importer
	cmd := &cobra.Command{
		Use:   "import DB FILE",
		Short: "Read a file into a table",
		Long: `Read a file, or with - standard input, into a table: all of it or nothing.
It may be CSV or other delimited text, JSON, JSON Lines, a workbook, Parquet,
CoNLL, FASTA or FASTQ, and text may be compressed with gzip. The database is
created if need be. Numbers become numbers, dates become ISO 8601, and gaps
become NULL. Where a file could mean two things, a message names the line and
the flag that settles it.`,
		Example: `  sqlite-hmm import river.db flow.csv
  sqlite-hmm import river.db march.xlsx --sheet Gauges --table flow --append
  sqlite-hmm import shop.db export.csv.gz --table sales --dates dmy --na -999`,
		Args: arguments("DB", "FILE"),
		PreRunE: func(cmd *cobra.Command, args []string) error {
			if !cmd.Flags().Changed("table") && args[1] == "-" {
				return errors.New("standard input needs --table")
			} else if !cmd.Flags().Changed("table") {
				im.table = tabular.Stem(args[1])
			}
			return nil
		},
		RunE: action(im.run),
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&im.table, "table", "", "the table to create (default: the file's name without its extension)")
	flags.BoolVar(&im.replace, "replace", false, "replace the table if it exists")
	flags.BoolVar(&im.append, "append", false, "add the rows to the table if it exists")
	cmd.MarkFlagsMutuallyExclusive("replace", "append")
	choiceFlag(cmd, &im.Format, "format", "the kind of file (default: by its extension): "+
		strings.Join(tabular.Formats, ", "), tabular.Formats...)
	flags.StringVar(&im.Sheet, "sheet", "", "the `name` of a workbook's sheet (default: the first)")
	choiceFlag(cmd, &im.Orient, "orient", "what the outer keys of a table in one JSON object name", "columns", "index")
	flags.StringVar(&im.Encoding, "encoding", "", "the encoding of a file without a byte-order mark (default UTF-8)")
	flags.StringVar(&im.Delimiter, "delimiter", "", `what separates fields, such as ';' or '\t'`)
	choiceFlag(cmd, &im.Decimal, "decimal", "the decimal mark", ".", ",")
	choiceFlag(cmd, &im.Dates, "dates", "the order of day, month and year", "dmy", "mdy", "ymd")
	flags.IntVar(&im.FirstYear, "first-year", 0, "the earliest `year` that two digits can mean")
	choiceFlag(cmd, &im.Quotes, "quotes", "whether a double quote opens a field", "yes", "no")
	choiceFlag(cmd, &im.EmptyRows, "empty-rows",
		"whether an empty row is nothing, a missing step or the end of a sequence", "skip", "keep", "split")
	flags.BoolVar(&im.Ragged, "ragged", false, "take the fields that a short row lacks as missing")
	flags.IntVar(&im.HeaderLine, "header-line", 0, "the `line` that names the columns")
	flags.StringSliceVar(&im.Columns, "columns", nil, "the `names` of the columns, if the file has no header")
	flags.IntSliceVar(&im.Skip, "skip", nil, "`lines` to leave out")
	flags.StringArrayVar(&im.Missing, "na", nil, "a `text` that marks a missing value; may be repeated")
	flags.StringSliceVar(&im.Text, "text", nil, "`columns` to keep as text, unconverted")
	flags.StringSliceVar(&im.Number, "number", nil, "`columns` that are numbers, though they look like codes")
	return cmd
}

func (im *importer) run(cmd *cobra.Command, args []string) error {
	path := args[0]
	file, release, err := openTwice(cmd.Context(), args[1])
	if err != nil {
		return err
	}
	defer release()
	bar := output.NewProgress("Importing")
	file.ReaderAt = &watchedFile{ReaderAt: file.ReaderAt, progress: bar, expected: 2 * file.Size}

	var table *tabular.Table
	created, err := createThen(path, func() error {
		return withDatabase(cmd, path, func(db *database.DB) (err error) {
			table, err = im.load(cmd.Context(), db, file)
			return err
		})
	})
	bar.Finish()
	if err != nil {
		return err
	}
	if created {
		table.Notes = append(table.Notes, "created the database "+path)
	}
	for _, note := range table.Notes {
		cmd.PrintErrln("sqlite-hmm:", output.Printable(note))
	}
	what := fmt.Sprintf("Imported %s into %s (%s).", output.Count(table.Rows, "row"), im.table, definitions(table))
	if im.Types != nil {
		what = fmt.Sprintf("Added %s to %s.", output.Count(table.Rows, "row"), im.table)
	}
	_, err = fmt.Fprintln(cmd.OutOrStdout(), output.Printable(what))
	return err
}

// createThen makes an empty file if there is none, and removes that again if the work fails.
func createThen(path string, work func() error) (created bool, err error) {
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o666)
	if errors.Is(err, os.ErrExist) {
		return false, work()
	} else if err != nil {
		return false, err
	}
	if err = errors.Join(file.Close(), work()); err != nil {
		return false, errors.Join(err, os.Remove(path))
	}
	return true, nil
}

// openTwice returns a file that can be read again, which for a pipe is a temporary copy.
func openTwice(ctx context.Context, name string) (_ tabular.File, release func(), err error) {
	source := os.Stdin
	if name == "-" {
		name = "standard input"
	} else if source, err = os.Open(name); err != nil {
		return tabular.File{}, nil, err
	} else if info, err := source.Stat(); err == nil && info.Mode().IsRegular() {
		return tabular.File{ReaderAt: source, Name: name, Size: info.Size()}, func() { _ = source.Close() }, nil
	}
	spool, err := os.CreateTemp("", "sqlite-hmm-")
	if err != nil {
		return tabular.File{}, nil, err
	}
	release = func() { _, _ = spool.Close(), os.Remove(spool.Name()) }
	var size int64
	if err = copyUntilDone(ctx, spool, source); err == nil {
		size, err = spool.Seek(0, io.SeekCurrent)
	}
	if err != nil {
		release()
	}
	return tabular.File{ReaderAt: spool, Name: name, Size: size}, release, err
}

// copyUntilDone gives up on a reader that is waiting for input when the context ends.
func copyUntilDone(ctx context.Context, to io.Writer, from io.Reader) error {
	done := make(chan error, 1)
	go func() {
		_, err := io.Copy(to, from)
		done <- err
	}()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (im *importer) load(ctx context.Context, db *database.DB, file tabular.File) (_ *tabular.Table, err error) {
	if err := database.CheckTableName(im.table); err != nil {
		return nil, err
	}
	if im.append {
		if im.Types, err = affinities(db, im.table); err != nil {
			return nil, err
		}
	}
	table, err := tabular.Read(ctx, file, im.Options)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file.Name, err)
	}
	var names []string
	for _, column := range table.Columns {
		names = append(names, column.Name)
	}
	err = db.Transaction(func() error {
		if err := im.ready(db, table, names); err != nil {
			return err
		}
		return db.Insert("main."+ident.Quote(im.table), names, table.Each)
	})
	return table, err
}

// ready creates the table, or checks that the one to append to has a column for each of the file's.
func (im *importer) ready(db *database.DB, table *tabular.Table, names []string) error {
	if im.Types == nil {
		if err := db.MakeRoom(im.table, im.replace, "--append or --replace"); err != nil {
			return err
		}
		return db.Exec("CREATE TABLE " + ident.Quote(im.table) + " (" + definitions(table) + ")")
	}
	existing, err := db.Names(database.ColumnsQuery, im.table)
	for _, name := range names {
		if err == nil && ident.IndexFold(existing, name) < 0 {
			err = fmt.Errorf("table %q has no column %q (its columns: %s); add one, or name the file's columns "+
				"with --skip and --columns", im.table, name, strings.Join(existing, ", "))
		}
	}
	for _, name := range existing {
		if ident.IndexFold(names, name) < 0 {
			table.Notes = append(table.Notes, fmt.Sprintf("the file has no column %q, so that has its default", name))
		}
	}
	return err
}

func definitions(table *tabular.Table) string {
	var columns []string
	for _, column := range table.Columns {
		columns = append(columns, ident.Quote(column.Name)+" "+column.Type)
	}
	return strings.Join(columns, ", ")
}

// affinities returns those of a table's columns, by SQLite's rules and their names in lower case, or nil for no table.
//
//nolint:misspell // SQLite looks for only four letters of DOUBLE
func affinities(db *database.DB, table string) (types map[string]string, err error) {
	err = db.Each(`SELECT name, CASE WHEN type LIKE '%INT%' THEN 'INTEGER'
		WHEN type LIKE '%CHAR%' OR type LIKE '%CLOB%' OR type LIKE '%TEXT%' THEN 'TEXT'
		WHEN type LIKE '%REAL%' OR type LIKE '%FLOA%' OR type LIKE '%DOUB%' THEN 'REAL' END FROM pragma_table_info(?)`,
		[]any{table}, func(row []any) error {
			if types == nil {
				types = map[string]string{}
			}
			types[strings.ToLower(output.Plain(row[0]))] = output.Plain(row[1])
			return nil
		})
	return types, err
}

// A watchedFile reports the bytes read from it, as a share of those expected.
type watchedFile struct {
	io.ReaderAt
	progress       *output.Progress
	read, expected int64
}

func (f *watchedFile) ReadAt(p []byte, offset int64) (int, error) {
	n, err := f.ReaderAt.ReadAt(p, offset)
	f.read += int64(n)
	f.progress.Set(float64(f.read) / float64(max(1, f.expected)))
	return n, err
}
