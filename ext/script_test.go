package ext_test

import (
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// A script is SQL in which each statement is followed by the rows that it must give:
//
//	SELECT 1, 2.0 / 3;
//	--> 1|0.667…
//
// Numbers must agree to 12 digits, or if followed by … to those shown. Elsewhere
// … stands for any text. "--> error: text" expects an error that contains text.
type statement struct {
	sql, want string
	place     string
}

var sqlBlock = regexp.MustCompile("(?s)```sql\n(.*?)```")

// readScript reads a SQL file, or the SQL blocks of a Markdown one.
func readScript(t *testing.T, path string) []statement {
	text := string(must(os.ReadFile(path)))
	if filepath.Ext(path) == ".md" {
		blanked, from := "", 0
		for _, block := range sqlBlock.FindAllStringSubmatchIndex(text, -1) {
			blanked += strings.Repeat("\n", strings.Count(text[from:block[2]], "\n")) + text[block[2]:block[3]]
			from = block[3]
		}
		text = blanked
	}
	return parseScript(t, path, text)
}

func parseScript(t *testing.T, path, text string) (script []statement) {
	pending := ""
	for number, line := range strings.Split(text, "\n") {
		switch want, expects := strings.CutPrefix(line, "-->"); {
		case expects:
			script[len(script)-1].want += strings.TrimPrefix(want, " ") + "\n"
		case strings.HasPrefix(line, ".read "):
			script = append(script, readScript(t, filepath.Join(filepath.Dir(path), line[len(".read "):]))...)
		case line == "" || strings.HasPrefix(line, "--") || strings.HasPrefix(line, ".load "):
		default:
			pending += line + "\n"
			if strings.HasSuffix(line, ";") &&
				(!strings.HasPrefix(pending, "CREATE TRIGGER") || strings.HasSuffix(line, "END;")) {
				script, pending = append(script, statement{sql: pending, place: path + ":" + strconv.Itoa(number+1)}), ""
			}
		}
	}
	if pending != "" {
		t.Fatalf("%s ends within a statement", path)
	}
	return script
}

var token = regexp.MustCompile(`(?s)-?\d+(\.\d+)?(e[-+]?\d+)?…?|.`)

func matches(want, got string) bool {
	if text, isError := strings.CutPrefix(want, "error: "); isError {
		return strings.HasPrefix(got, "error: ") &&
			matchTokens(append(token.FindAllString("…"+strings.TrimSpace(text), -1), "…"), token.FindAllString(got, -1))
	}
	return !strings.HasPrefix(got, "error: ") && matchTokens(token.FindAllString(want, -1), token.FindAllString(got, -1))
}

func matchTokens(want, got []string) bool {
	for len(want) > 0 && want[0] != "…" {
		if len(got) == 0 || !matchToken(want[0], got[0]) {
			return false
		}
		want, got = want[1:], got[1:]
	}
	if len(want) == 0 {
		return len(got) == 0
	}
	for skip := range len(got) + 1 {
		if matchTokens(want[1:], got[skip:]) {
			return true
		}
	}
	return false
}

func matchToken(want, got string) bool {
	digits, rounded := strings.CutSuffix(want, "…")
	expected, wantErr := strconv.ParseFloat(digits, 64)
	actual, gotErr := strconv.ParseFloat(got, 64)
	if wantErr != nil || gotErr != nil || !rounded && !strings.ContainsAny(want+got, ".e") {
		return digits == got
	}
	tolerance := 1e-12 * math.Abs(expected)
	if rounded {
		mantissa, exponent, _ := strings.Cut(digits, "e")
		_, decimals, _ := strings.Cut(mantissa, ".")
		power, _ := strconv.Atoi(exponent)
		tolerance += 0.5 * math.Pow10(power-len(decimals))
	}
	return math.Abs(actual-expected) <= tolerance
}

func TestMatching(t *testing.T) {
	for _, c := range []struct {
		want, got string
		match     bool
	}{
		{"1|0.667…", "1.0|0.66666", true}, {"0.5", "0.51", false}, {"0.66…", "0.666", false}, {"03", "3", false},
		{"a…z", "abcz", true}, {"a…z", "abc", false}, {"", "row", false}, {"…", "error: x", false},
		{"error: bad", "error: f: bad input", true}, {"error: bad", "bad", false}, {"error: bad", "error: good", false},
	} {
		if matches(c.want, c.got) != c.match {
			t.Errorf("matches(%q, %q) is %v", c.want, c.got, !c.match)
		}
	}
}

// TestScripts runs the tests written in SQL, the examples and the manual on every host.
func TestScripts(t *testing.T) {
	var paths []string
	for _, pattern := range []string{"testdata/sql/*.sql", "../examples/*.sql", "../docs/*.md"} {
		paths = append(paths, must(filepath.Glob(pattern))...)
	}
	paths = slices.DeleteFunc(paths, func(path string) bool { return slices.Contains(walkthroughs, path) })
	for _, h := range hosts {
		for _, trusted := range []string{"on", "off"} {
			t.Run(h.name+"/trusted_schema="+trusted, func(t *testing.T) {
				t.Parallel()
				for _, path := range paths {
					if script := readScript(t, path); len(script) > 0 {
						h.check(t, ":memory:", append([]statement{{sql: "PRAGMA trusted_schema = " + trusted + ";"}}, script...))
					}
				}
			})
		}
	}
}

func TestEveryFunctionIsDocumentedAndTested(t *testing.T) {
	var names []string
	query := `SELECT name FROM pragma_function_list WHERE name GLOB 'hmm_*' UNION SELECT name FROM
		pragma_module_list WHERE name GLOB 'hmm_*'`
	must(0, open(t, ":memory:").Select(&names, query))
	if len(names) < 20 {
		t.Fatalf("only %v are registered", names)
	}
	tests := ""
	for _, path := range must(filepath.Glob("testdata/sql/*.sql")) {
		tests += string(must(os.ReadFile(path)))
	}
	manual := string(must(os.ReadFile("../docs/sql.md"))) + string(must(os.ReadFile("../docs/models.md")))
	for _, name := range names {
		if !regexp.MustCompile("`" + name + `\b`).MatchString(manual) {
			t.Errorf("%s is not in the manual", name)
		}
		if !regexp.MustCompile(`\b` + name + `\b`).MatchString(tests) {
			t.Errorf("%s has no test", name)
		}
	}
}
