package ext_test

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/jmoiron/sqlx"
	"github.com/sqlite-hmm/sqlite-hmm/ext/driver"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// open returns a database with one connection, so that statements share its state.
func open(t testing.TB, path string) *sqlx.DB {
	db := must(driver.Open(path))
	db.SetMaxOpenConns(1)
	t.Cleanup(func() { must(0, db.Close()) })
	return db
}

func get[T any](db sqlx.Queryer, query string, args ...any) (value T) {
	must(0, sqlx.Get(db, &value, query, args...))
	return value
}

var scratchDir string

func TestMain(m *testing.M) {
	if role := os.Getenv("HMM_TEST_VICTIM"); role != "" {
		saveUntilKilled(role)
	}
	scratchDir = must(os.MkdirTemp("", "sqlite-hmm"))
	code := m.Run()
	must(0, os.RemoveAll(scratchDir))
	os.Exit(code)
}

// library builds the real loadable library, so that the tests never meet a stale one.
var library = sync.OnceValue(func() string {
	path := filepath.Join(scratchDir, "hmm.so")
	if output, err := exec.Command("go", "build", "-buildmode=c-shared", "-o", path,
		"../cmd/libhmm").CombinedOutput(); err != nil {
		panic(string(output))
	}
	return path
})

// missing skips a test on a bare machine, and fails it in CI.
func missing(t *testing.T, what string) {
	t.Helper()
	if os.Getenv("CI") != "" && os.Getenv("HMM_EMULATED") == "" {
		t.Fatalf("CI lacks %s", what)
	}
	t.Skipf("skipped for want of %s", what)
}

// program finds an outside host that can load extensions, as running it with probe shows.
func program(t *testing.T, path string, probe ...string) string {
	t.Helper()
	if os.Getenv("HMM_EMULATED") != "" || runtime.GOOS != "linux" || exec.Command(path, probe...).Run() != nil {
		missing(t, path)
	}
	return path
}

func systemShell(t *testing.T) string { return program(t, "/usr/bin/sqlite3", "-version") }

func currentShell(t *testing.T) string {
	tools := cmp.Or(os.Getenv("TOOLS"), os.ExpandEnv("$HOME/.cache/sqlite-hmm/tools"))
	return program(t, filepath.Join(tools, "bin", "sqlite3"), "-version")
}

func systemPython(t *testing.T) string {
	return program(t, "/usr/bin/python3", "-c", "import sqlite3; sqlite3.Connection.load_extension")
}

// run returns all that a program prints. It must end well, and in time.
func run(t *testing.T, input string, command ...string) string {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), time.Duration(scaled(3, 10))*time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, command[0], command[1:]...)
	cmd.Stdin = strings.NewReader(input)
	output, err := cmd.CombinedOutput()
	// A shell exits with 1 after any failed statement.
	if err != nil && (cmd.ProcessState.ExitCode() != 1 || filepath.Base(command[0]) != "sqlite3") {
		t.Fatalf("%v: %v\n%s", command, err, output)
	}
	return string(output)
}

// A host runs statements and returns the rows of each, or "error: " and a message.
type host struct {
	name string
	run  func(t *testing.T, database string, statements []string) []string
}

var hosts = []host{
	{"driver", runInDriver},
	{"system shell", inShell(systemShell)},
	{"current shell", inShell(currentShell)},
	{"system python", runInPython},
}

// HMM_OTHER_HOST is a command that runs testdata/hosts/run_script.c with a packaged library, perhaps under an emulator.
func init() {
	if command := strings.Fields(os.Getenv("HMM_OTHER_HOST")); len(command) > 0 {
		hosts = []host{{"other", func(t *testing.T, database string, statements []string) []string {
			return strings.Split(run(t, strings.Join(statements, separator), append(command, database)...), separator)
		}}}
	}
}

func (h host) check(t *testing.T, database string, script []statement) {
	t.Helper()
	var statements []string
	for _, s := range script {
		statements = append(statements, s.sql)
	}
	results := h.run(t, database, statements)
	if len(results) < len(script) {
		t.Fatalf("the host stopped early: %v", results)
	}
	for i, s := range script {
		if !matches(s.want, results[i]) {
			t.Errorf("%s\n%sgave:\n%.2000s\nwant:\n%s", s.place, s.sql, results[i], s.want)
		}
	}
}

func runInDriver(t *testing.T, database string, statements []string) (results []string) {
	db := open(t, database)
	for _, sql := range statements {
		text, err := queryText(db, strings.TrimSpace(sql))
		if err != nil {
			text = "error: " + err.Error()
		}
		results = append(results, text)
	}
	return results
}

func queryText(db *sqlx.DB, sql string) (string, error) {
	rows, err := db.Queryx(sql)
	if err != nil {
		return "", err
	}
	defer func() { _ = rows.Close() }()
	var text strings.Builder
	for rows.Next() {
		var cells []string
		for _, value := range must(rows.SliceScan()) {
			cells = append(cells, fmt.Sprint(cmp.Or(value, any("NULL"))))
		}
		text.WriteString(strings.Join(cells, "|") + "\n")
	}
	return text.String(), rows.Err()
}

const separator = "~~~\n"

var shellError = regexp.MustCompile(`(?s)^.*?(Runtime error|Parse error|Error) near line \d+: `)

func inShell(find func(*testing.T) string) func(*testing.T, string, []string) []string {
	return func(t *testing.T, database string, statements []string) []string {
		shell := find(t)
		input := ".load " + library() + "\n.nullvalue NULL\n" + strings.Join(statements, "\n.print "+separator) +
			"\n.print " + separator
		results := strings.Split(run(t, input, shell, "-batch", "-list", database), separator)
		if leftover := results[len(results)-1]; leftover != "" {
			t.Errorf("on closing, the shell said: %s", leftover)
		}
		for i := range results {
			results[i] = shellError.ReplaceAllString(results[i], "error: ")
		}
		return results
	}
}

func runInPython(t *testing.T, database string, statements []string) []string {
	python := systemPython(t)
	return strings.Split(run(t, strings.Join(statements, separator), python, "testdata/hosts/run_script.py", library(),
		database), separator)
}

func TestFork(t *testing.T) {
	python := systemPython(t)
	const refusal = "…load it only after forking…\n"
	want := "open files: 256\n" + strings.Repeat(refusal, 3) + "children: 200\ngrandchild: True\n" + refusal +
		"parent: True\n"
	if output := run(t, "", python, "testdata/hosts/fork.py", library()); !matches(want, output) {
		t.Errorf("new connections must work, and inherited ones be refused, as must a library that is gone:\n%s", output)
	}
}

func TestInterruptedInitLeavesNothing(t *testing.T) {
	python := systemPython(t)
	if output := run(t, "", python, "testdata/hosts/interrupt_init.py",
		library()); output != "['all tables', 'no tables']\n" {
		t.Errorf("the outcomes are %s", output)
	}
}

// compiled builds one of the C hosts.
func compiled(t *testing.T, name string) string {
	systemShell(t) // which brings the shared library
	path := filepath.Join(t.TempDir(), name)
	run(t, "", "cc", "-O1", "-Iinternal/bridge", "-o", path, "testdata/hosts/"+name+".c", "-l:libsqlite3.so.0", "-ldl",
		"-lpthread")
	return path
}

func TestSecondCopyOfSQLite(t *testing.T) {
	other := filepath.Join(filepath.Dir(currentShell(t)), "../lib/libsqlite3.so")
	output := run(t, "", compiled(t, "two_copies"), library(), other)
	if !strings.Contains(output, "another copy of SQLite") || !strings.HasSuffix(output, "first copy: [\"a\",\"b\"]\n") {
		t.Errorf("the second copy must be refused, and the first must go on:\n%s", output)
	}
}

func TestLoadingTwiceAndWithoutTheExtension(t *testing.T) {
	for _, find := range []func(*testing.T) string{systemShell, currentShell} {
		shell, dir := find(t), t.TempDir()
		first, second := filepath.Join(dir, "first.db"), filepath.Join(dir, "second.db")
		load := ".load " + library() + "\n"
		run(t, load+".read testdata/sql/models.inc\n", shell, first)

		edits := `ALTER TABLE hmm_models ADD COLUMN note; CREATE TABLE other (x); ALTER TABLE other RENAME TO another;
			UPDATE hmm_states SET state = 'fine' WHERE state = 'sun'; DELETE FROM hmm_models WHERE name = 'm0'; VACUUM;`
		if output := run(t, edits, shell, first); output != "" {
			t.Errorf("editing without the extension: %s", output)
		}
		run(t, run(t, ".dump\n", shell, first), shell, second)
		query := "SELECT load_extension('" + library() + "') IS NULL, hmm_viterbi('weather', '[\"dry\"]') ->> 'path';" +
			"ATTACH '" + first + "' AS other; SELECT count(*) FROM other.hmm_models;"
		if output := run(t, load+load+query, shell, second); output != "1|[\"fine\"]\n2\n" {
			t.Errorf("the restored dump gives %q", output)
		}
	}
}

func TestMigrationsByHand(t *testing.T) {
	shell := systemShell(t)
	input := ".read " + strings.Join(must(filepath.Glob("../migrations/*.sql")), "\n.read ") + "\n.load " + library() +
		"\n.read testdata/sql/models.inc\nSELECT count(*) FROM hmm_models;"
	if output := run(t, input, shell); output != "4\n3\n" {
		t.Errorf("got %q", output)
	}
}

func TestHandlersInstalledAfterLoading(t *testing.T) {
	if output := run(t, "", compiled(t, "signals"),
		library()); output != "interrupted, signals handled: 1, left blocked: 0\n" {
		t.Errorf("got %q", output)
	}
}

func TestProgressHandlerStopsAFit(t *testing.T) {
	output := run(t, "", systemPython(t), "testdata/hosts/time_limit.py", library())
	if output != "in the fit interrupted\nin its scan interrupted\n[\"a\"]\n" {
		t.Errorf("got %q", output)
	}
}
