package ext_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
)

var codeBlock = regexp.MustCompile("(?s)```(sh|sql)\n(.*?)```")

// walkthroughs are the pages whose SQL depends on their commands.
var walkthroughs = []string{"../README.md", "../docs/tutorial.md", "../docs/cli.md"}

// TestWalkthroughs types each page into a folder that is like a fresh clone after make build.
// Lines that start with #> give what a command prints, and "sqlite3 FILE" opens the database for the SQL that follows.
func TestWalkthroughs(t *testing.T) {
	if os.Getenv("HMM_EMULATED") != "" || runtime.GOOS == "windows" {
		t.Skip("it needs a native build and a POSIX shell")
	}
	dist := t.TempDir()
	run(t, "", "go", "build", "-o", dist, "../cmd/sqlite-hmm")
	for _, page := range walkthroughs {
		for _, h := range hosts {
			t.Run(filepath.Base(page)+"/"+h.name, func(t *testing.T) {
				clone, database := t.TempDir(), ""
				must(0, os.Symlink(dist, filepath.Join(clone, "dist")))
				must(0, os.Symlink(must(filepath.Abs("../examples")), filepath.Join(clone, "examples")))
				for _, block := range codeBlock.FindAllStringSubmatch(string(must(os.ReadFile(page))), -1) {
					if block[1] == "sql" {
						h.check(t, filepath.Join(clone, database), parseScript(t, page, block[2]))
					} else if opened := typeCommands(t, clone, block[2]); opened != "" {
						database = opened
					}
				}
			})
		}
	}
}

// typeCommands returns the database that they open, if any.
func typeCommands(t *testing.T, folder, text string) (database string) {
	var commands []statement
	for line := range strings.Lines(strings.ReplaceAll(text, "\\\n", "")) {
		if want, ok := strings.CutPrefix(line, "#>"); ok {
			commands[len(commands)-1].want += strings.TrimPrefix(want, " ")
		} else if strings.HasPrefix(line, "sqlite3 ") {
			database = strings.Fields(line)[1]
		} else if !strings.HasPrefix(line, "make ") {
			commands = append(commands, statement{sql: line})
		}
	}
	for _, c := range commands {
		command := exec.Command("sh", "-c", c.sql)
		command.Dir = folder
		if output, err := command.CombinedOutput(); err != nil || c.want != "" && !matches(c.want, string(output)) {
			t.Errorf("%sgave %v:\n%s\nwant:\n%s", c.sql, err, output, c.want)
		}
	}
	return database
}
