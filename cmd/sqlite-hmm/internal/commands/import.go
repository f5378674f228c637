package commands

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/database"
	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/ident"
	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/output"
	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/tabular"
)

const defaultFileColumn = "file"

type importer struct {
	tabular.Options
	table, fileColumn string
	replace, append   bool

	namesFiles bool // in fileColumn
	notes      []string
}

// Import returns the command import.
func Import() *cobra.Command {
	var im importer
	cmd := &cobra.Command{
		Use:   "import DB FILE...",
		Short: "Read files into a table",
		Long: `Read a file, or with - standard input, into a table: all of it or nothing.
It may be CSV or other delimited text, JSON, JSON Lines, a workbook, Parquet,
CoNLL, FASTA or FASTQ, and text may be compressed with gzip. The database is
created if need be. Numbers become numbers, dates become ISO 8601, and gaps
become NULL. Where a file could mean two things, a message names the line and
the flag that settles it.

Several files go into one table, which has every column of any of them, and a
column that names each row's file.`,
		Example: `  sqlite-hmm import river.db flow.csv
  sqlite-hmm import river.db march.xlsx --sheet Gauges --table flow --append
  sqlite-hmm import shop.db export.csv.gz --table sales --dates dmy --na -999
  sqlite-hmm import plant.db logs/*.csv --table readings`,
		Args: func(cmd *cobra.Command, args []string) error {
			return arguments("DB", "FILE")(cmd, args[:min(len(args), 2)])
		},
		PreRunE: func(cmd *cobra.Command, args []string) error {
			if !cmd.Flags().Changed("table") && len(args) > 2 {
				return errors.New("several files need --table")
			} else if !cmd.Flags().Changed("table") && args[1] == "-" {
				return errors.New("standard input needs --table")
			} else if !cmd.Flags().Changed("table") {
				im.table = tabular.Stem(args[1])
			}
			return checkDistinct(args[1:])
		},
		RunE: action(im.run),
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&im.table, "table", "", "the table to create (default: the file's name without its extension)")
	flags.BoolVar(&im.replace, "replace", false, "replace the table if it exists")
	flags.BoolVar(&im.append, "append", false, "add the rows to the table if it exists")
	cmd.MarkFlagsMutuallyExclusive("replace", "append")
	flags.StringVar(&im.fileColumn, "file-column", "",
		"the `name` of a column for each row's file (default: file, if there are several)")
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
	flags.StringSliceVar(&im.Ends, "ends", nil, "`words` that may stand among numbers, such as dead")
	flags.StringSliceVar(&im.Text, "text", nil, "`columns` to keep as text, unconverted")
	flags.StringSliceVar(&im.Number, "number", nil, "`columns` that are numbers, though they look like codes")
	return cmd
}

func (im *importer) run(cmd *cobra.Command, args []string) error {
	path, bar := args[0], output.NewProgress("Importing")
	var files []tabular.File
	watch := &readWatch{progress: bar}
	for _, name := range args[1:] {
		file, release, err := openTwice(cmd.Context(), name)
		if err != nil {
			return err
		}
		defer release()
		file.ReaderAt, watch.expected = watchedFile{file.ReaderAt, watch}, watch.expected+2*file.Size
		files = append(files, file)
	}
	im.namesFiles = im.fileColumn != "" || len(files) > 1 && !cmd.Flags().Changed("file-column")

	var union *tabular.Union
	created, err := createThen(path, func() error {
		return withDatabase(cmd, path, func(db *database.DB) (err error) {
			union, err = im.load(cmd.Context(), db, files)
			return err
		})
	})
	bar.Finish()
	if err != nil {
		return err
	}
	if created {
		im.notes = append(im.notes, "created the database "+path)
	}
	for _, note := range append(union.Notes(len(files) > 1), im.notes...) {
		cmd.PrintErrln("sqlite-hmm:", output.Printable(note))
	}
	rows := output.Count(union.Rows, "row")
	if len(files) > 1 {
		rows += " of " + output.Count(len(union.Tables), "file")
	}
	what := fmt.Sprintf("Imported %s into %s (%s).", rows, im.table, definitions(union.Columns))
	if im.Existing != nil {
		what = fmt.Sprintf("Added %s to %s.", rows, im.table)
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

func (im *importer) load(ctx context.Context, db *database.DB, files []tabular.File) (_ *tabular.Union, err error) {
	if err := database.CheckTableName(im.table); err != nil {
		return nil, err
	}
	if im.append {
		if im.Existing, err = affinities(db, im.table); err != nil {
			return nil, err
		}
	}
	union, err := tabular.ReadAll(ctx, files, im.Options)
	if err == nil && im.namesFiles {
		err = im.addFileColumn(union)
	}
	if err != nil {
		return nil, err
	}
	return union, db.Transaction(func() error {
		err := im.ready(db, union.Columns)
		for i := 0; i < len(union.Tables) && err == nil; i++ {
			if err = im.insert(db, union.Tables[i]); err != nil && len(files) > 1 {
				err = fmt.Errorf("%s: %w", union.Tables[i].FileName(), err)
			}
		}
		return err
	})
}

func (im *importer) addFileColumn(union *tabular.Union) error {
	taken := union.Columns.Names()
	if ident.IndexFold(taken, im.fileColumn) >= 0 {
		return fmt.Errorf("--file-column is %q, but a file has a column of that name; choose another", im.fileColumn)
	}
	im.fileColumn = cmp.Or(im.fileColumn, ident.Unused(defaultFileColumn, taken...))
	if _, exists := im.Existing.Find(im.fileColumn); im.Existing != nil && !exists {
		return fmt.Errorf("table %q has no column %q for each row's file; add one, name another with --file-column, "+
			"or do without by --file-column ''", im.table, im.fileColumn)
	}
	union.Columns = slices.Insert(union.Columns, 0, tabular.Field{Name: im.fileColumn, Type: "TEXT"})
	return nil
}

// insert leaves the columns that a file lacks their defaults.
func (im *importer) insert(db *database.DB, table *tabular.Table) error {
	names := table.Names()
	if !im.namesFiles {
		return db.Insert("main."+ident.Quote(im.table), names, table.Each)
	}
	named := []any{filepath.ToSlash(table.FileName())}
	return db.Insert("main."+ident.Quote(im.table), slices.Insert(names, 0, im.fileColumn),
		func(ctx context.Context, visit func([]any) error) error {
			return table.Each(ctx, func(row []any) error {
				named = append(named[:1], row...)
				return visit(named)
			})
		})
}

// ready creates the table, or checks that the one to append to has a column for each of the files'.
func (im *importer) ready(db *database.DB, columns tabular.Fields) error {
	if im.Existing == nil {
		if err := db.MakeRoom(im.table, im.replace, "--append or --replace"); err != nil {
			return err
		}
		return db.Exec("CREATE TABLE " + ident.Quote(im.table) + " (" + definitions(columns) + ")")
	}
	existing, err := db.Names(database.ColumnsQuery, im.table)
	if lacking := ident.Without(columns.Names(), existing); err == nil && len(lacking) > 0 {
		err = fmt.Errorf("table %q has no column %q (its columns: %s); add one, or name the file's columns "+
			"with --skip and --columns", im.table, lacking[0], strings.Join(existing, ", "))
	}
	for _, name := range ident.Without(existing, columns.Names()) {
		note := fmt.Sprintf("the file has no column %q, so that has its default", name)
		if !im.namesFiles && strings.TrimPrefix(name, "hmm_") == defaultFileColumn {
			note += "; --file-column " + name + " would fill it with the file's name"
		}
		im.notes = append(im.notes, note)
	}
	return err
}

func definitions(columns tabular.Fields) string {
	var parts []string
	for _, column := range columns {
		parts = append(parts, ident.Quote(column.Name)+" "+column.Type)
	}
	return strings.Join(parts, ", ")
}

// affinities returns a table's columns with their affinities by SQLite's rules, or nil for no table.
//
//nolint:misspell // SQLite looks for only four letters of DOUBLE
func affinities(db *database.DB, table string) (columns tabular.Fields, err error) {
	err = db.Each(`SELECT name, CASE WHEN type LIKE '%INT%' THEN 'INTEGER'
		WHEN type LIKE '%CHAR%' OR type LIKE '%CLOB%' OR type LIKE '%TEXT%' THEN 'TEXT'
		WHEN type LIKE '%REAL%' OR type LIKE '%FLOA%' OR type LIKE '%DOUB%' THEN 'REAL' END FROM pragma_table_info(?)`,
		[]any{table}, func(row []any) error {
			columns = append(columns, tabular.Field{Name: output.Plain(row[0]), Type: output.Plain(row[1])})
			return nil
		})
	return columns, err
}
