package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/database"
	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/ident"
	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/output"
	"github.com/sqlite-hmm/sqlite-hmm/ext/driver"
)

const fileWriter = "testdata/files/write_files.py"

// A fileCase is a file that another program wrote, with what its import must give. See testdata/files/cases.py.
type fileCase struct {
	File, How, Refusal string
	More, Flags, Names []string
	MayRefuse          bool
	Columns            [][]any
}

func TestSampleFiles(t *testing.T) { checkFiles(t, "testdata/files/samples") }

func TestRandomFiles(t *testing.T) { checkRandomFiles(t, 0, 400) }

func TestStressFiles(t *testing.T) {
	if os.Getenv("HMM_STRESS") == "" {
		t.Skip("set HMM_STRESS to run it")
	}
	first, seedErr := strconv.Atoi(cmp.Or(os.Getenv("HMM_SEED"), fmt.Sprint(time.Now().UnixMilli())))
	length, lengthErr := time.ParseDuration(cmp.Or(os.Getenv("HMM_STRESS_TIME"), "3m"))
	if err := errors.Join(seedErr, lengthErr); err != nil {
		t.Fatal(err)
	}
	const batch = 500 // so many outweigh the start of Python
	t.Logf("the first seed is %d", first)
	cases := 0
	for start := time.Now(); time.Since(start) < length && !t.Failed(); cases += batch {
		checkRandomFiles(t, first+cases, batch)
	}
	t.Logf("ran %d cases", cases)
}

func checkRandomFiles(t *testing.T, first, count int) {
	python := filepath.Join(cmp.Or(os.Getenv("TOOLS"), os.ExpandEnv("$HOME/.cache/sqlite-hmm/tools")), "bin", "python")
	if _, err := exec.LookPath(python); err != nil && os.Getenv("CI") != "" && os.Getenv("HMM_EMULATED") == "" {
		t.Fatalf("CI lacks %s", python)
	} else if err != nil || os.Getenv("HMM_EMULATED") != "" {
		t.Skipf("skipped for want of %s", python)
	}
	folder := t.TempDir()
	write := exec.Command(python, "-B", fileWriter, folder, strconv.Itoa(first), strconv.Itoa(count))
	if output, err := write.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s\nmake tools installs what it needs", err, output)
	}
	checkFiles(t, folder)
	if t.Failed() {
		t.Logf("a file is named after its seed; write it again with: %s %s FOLDER SEED 1", python, fileWriter)
	}
	if err := os.RemoveAll(folder); err != nil {
		t.Fatal(err)
	}
}

func checkFiles(t *testing.T, folder string) {
	wants, err := filepath.Glob(filepath.Join(folder, "*.want"))
	if len(wants) == 0 {
		t.Fatalf("%s has no cases: %v", folder, err)
	}
	path := filepath.Join(t.TempDir(), "files.db")
	for _, want := range wants {
		var c fileCase
		content, err := os.ReadFile(want)
		if err = cmp.Or(err, decodeExactly(content, &c)); err != nil {
			t.Fatal(err)
		}
		if err := c.check(folder, path); err != nil {
			t.Errorf("%s %s: %v\n%s", c.File, strings.Join(c.Flags, " "), err, c.How)
		}
		if err := os.RemoveAll(path); err != nil {
			t.Fatal(err)
		}
	}
}

func (c *fileCase) check(folder, path string) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
	cmd := rootCommand()
	files := ident.Spelled(append([]string{c.File}, c.More...), func(file string) string {
		return filepath.Join(folder, file)
	})
	if len(c.More) > 0 && c.Names[0] == "file" {
		for row, number := range c.Columns[0] {
			c.Columns[0][row] = filepath.ToSlash(files[withNumbers(number).(int64)])
		}
	}
	cmd.SetArgs(slices.Concat([]string{"import", path, "--table", "t"}, files, c.Flags))
	cmd.SetOut(io.Discard)
	cmd.SetErr(io.Discard)
	switch err := cmd.Execute(); {
	case err == nil && (c.Refusal == "" || c.MayRefuse):
		return c.compare(path)
	case err == nil:
		return fmt.Errorf("it was imported; want a refusal with %q", c.Refusal)
	case c.Refusal == "" && !c.MayRefuse, !strings.Contains(err.Error(), c.Refusal):
		return err
	}
	if _, err := os.Stat(path); err == nil {
		return errors.New("it was refused, but left a database")
	}
	return nil
}

func (c *fileCase) compare(path string) (err error) {
	db, err := driver.Open(path)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	var names []string
	if err := db.Select(&names, database.ColumnsQuery, "t"); err != nil || !slices.Equal(names, c.Names) {
		return cmp.Or(err, fmt.Errorf("the columns are %q; want %q", names, c.Names))
	}
	for i, name := range names {
		var cells []any
		err := db.Select(&cells, "SELECT "+ident.Quote(name)+" FROM t ORDER BY rowid")
		if err != nil || len(cells) != len(c.Columns[i]) {
			return cmp.Or(err, fmt.Errorf("there are %d rows; want %d", len(cells), len(c.Columns[i])))
		}
		for row, got := range cells {
			want := withNumbers(c.Columns[i][row])
			if _, isList := want.([]any); isList && decodeExactly([]byte(output.Plain(got)), &got) == nil {
				got = withNumbers(got)
			}
			if !reflect.DeepEqual(got, want) {
				return fmt.Errorf("row %d of %q is the %T %#[3]v; want the %T %#[4]v", row+1, name, got, want)
			}
		}
	}
	return nil
}

func decodeExactly(text []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	return decoder.Decode(into)
}

// withNumbers makes an int64 of each number that is written as one, and a float64 of the others.
func withNumbers(value any) any {
	switch value := value.(type) {
	case json.Number:
		if n, err := value.Int64(); err == nil {
			return n
		}
		x, _ := value.Float64() // 9e999 is out of range, and stands for infinity
		return x
	case []any:
		for i := range value {
			value[i] = withNumbers(value[i])
		}
	}
	return value
}
