package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/tabular"
)

type importer struct {
	tabular.Options
	table   string
	replace bool
}

func importCommand() *cobra.Command {
	var im importer
	cmd := &cobra.Command{
		Use:   "import DB FILE --table TABLE",
		Short: "Read a CSV, TSV, JSON Lines, FASTA or FASTQ file into a new table",
		Long: `Read a file, or with - standard input, into a new table: all of it or nothing.
The database is created if need be. Numbers become numbers, dates become ISO 8601,
and gaps become NULL. Where a file could mean two things, a message names the
line and the flag that settles it.`,
		Example: `  sqlite-hmm import river.db flow.csv --table flow
  gunzip -c phage.fa.gz | sqlite-hmm import dna.db - --table phage
  sqlite-hmm import shop.db export.csv --table sales --dates dmy --na -999`,
		Args: arguments("DB", "FILE"),
		RunE: action(im.run),
	}
	flags := cmd.Flags()
	flags.StringVar(&im.table, "table", "", "the table to create")
	flags.BoolVar(&im.replace, "replace", false, "replace the table if it exists")
	choiceFlag(cmd, &im.Format, "format", "the kind of file (default: by its content)", "csv", "tsv", "jsonl", "fasta",
		"fastq")
	flags.StringVar(&im.Encoding, "encoding", "", "the encoding of a file without a byte-order mark (default UTF-8)")
	flags.StringVar(&im.Delimiter, "delimiter", "", `what separates fields, such as ';' or '\t'`)
	choiceFlag(cmd, &im.Decimal, "decimal", "the decimal mark", ".", ",")
	choiceFlag(cmd, &im.Dates, "dates", "the order of day, month and year", "dmy", "mdy", "ymd")
	flags.IntVar(&im.FirstYear, "first-year", 0, "the earliest `year` that two digits can mean")
	choiceFlag(cmd, &im.Quotes, "quotes", "whether a double quote opens a field", "yes", "no")
	choiceFlag(cmd, &im.EmptyRows, "empty-rows",
		"whether an empty row is nothing, a missing step or the end of a sequence", "skip", "keep", "split")
	flags.IntVar(&im.HeaderLine, "header-line", 0, "the `line` that names the columns")
	flags.StringSliceVar(&im.Columns, "columns", nil, "the `names` of the columns, if the file has no header")
	flags.IntSliceVar(&im.Skip, "skip", nil, "`lines` to leave out")
	flags.StringArrayVar(&im.Missing, "na", nil, "a `text` that marks a missing value; may be repeated")
	flags.StringSliceVar(&im.Text, "text", nil, "`columns` to keep as text, unconverted")
	flags.StringSliceVar(&im.Number, "number", nil, "`columns` that are numbers, though they look like codes")
	require(cmd, "table")
	return cmd
}

func (im *importer) run(cmd *cobra.Command, args []string) error {
	name := args[1]
	file, release, err := openTwice(cmd, name)
	if err != nil {
		return err
	}
	defer release()
	if extension := strings.ToLower(filepath.Ext(name)); im.Format == "" &&
		(extension == ".jsonl" || extension == ".ndjson") {
		im.Format = "jsonl"
	} else if name == "-" {
		name = "standard input"
	}
	table, err := tabular.Read(cmd.Context(), file, im.Options)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}

	created, createErr := os.OpenFile(args[0], os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o666)
	if createErr == nil {
		err = created.Close()
	} else if !errors.Is(createErr, os.ErrExist) {
		return createErr
	}
	var columns []string
	for _, column := range table.Columns {
		columns = append(columns, quote(column.Name)+" "+column.Type)
	}
	err = errors.Join(err, withDatabase(cmd, args[0], func(db *database) error {
		return db.transaction(func() error { return im.write(db, table, strings.Join(columns, ", ")) })
	}))
	if err != nil {
		if createErr == nil {
			err = errors.Join(err, os.Remove(args[0]))
		}
		return err
	}
	if createErr == nil {
		table.Notes = append(table.Notes, "created the database "+args[0])
	}
	for _, note := range table.Notes {
		cmd.PrintErrln("sqlite-hmm:", note)
	}
	_, err = fmt.Fprintf(cmd.OutOrStdout(), "Imported %s into %s (%s).\n", count(table.Rows, "row"), im.table,
		printable(strings.Join(columns, ", ")))
	return err
}

// openTwice returns a file that can be read again, which for a pipe is a temporary copy.
func openTwice(cmd *cobra.Command, name string) (_ io.ReadSeeker, release func(), err error) {
	file := os.Stdin
	if name != "-" {
		if file, err = os.Open(name); err != nil {
			return nil, nil, err
		}
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			return file, func() { _ = file.Close() }, nil
		}
	}
	spool, err := os.CreateTemp("", "sqlite-hmm-")
	if err != nil {
		return nil, nil, err
	}
	release = func() { _, _ = spool.Close(), os.Remove(spool.Name()) }
	if err := copyUntilDone(cmd.Context(), spool, file); err != nil {
		release()
		return nil, nil, err
	}
	return spool, release, nil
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

func (im *importer) write(db *database, table *tabular.Table, columns string) error {
	if err := db.makeRoom(im.table, im.replace); err != nil {
		return err
	}
	if err := db.exec("CREATE TABLE " + quote(im.table) + " (" + columns + ")"); err != nil {
		return err
	}
	insert, err := db.PrepareContext(db.ctx, "INSERT INTO "+quote(im.table)+" VALUES (?"+strings.Repeat(", ?",
		len(table.Columns)-1)+")")
	if err != nil {
		return err
	}
	err = table.Each(db.ctx, func(row []any) error {
		_, err := insert.Exec(row...) // Each watches the context, which here would cost a goroutine per row
		return err
	})
	return errors.Join(err, insert.Close())
}
