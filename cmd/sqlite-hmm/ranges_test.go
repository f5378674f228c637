package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// TestRangesGiveTheirRows numbers each case's times from 1, and expects the same numbers with an index and without.
func TestRangesGiveTheirRows(t *testing.T) {
	const (
		large = "9007199254740992, 9007199254740993, 9007199254740994"
		nanos = "1704153599999999999, 1704153600000000000, 1704153600000000001, 1704239999999999999, 1704240000000000000"
		days  = "'2024-01-01', '2024-01-02 12:00', '2024-01-07 23:59', '2024-01-08', '2024-03-31 23:59', '2024-04-01'"
		fine  = "'2024-01-01 00:00:00.000000001', '2024-01-01 00:00:00.000000002'"
	)
	for name, c := range map[string]struct{ times, flags, want string }{
		"first of several parts": {"10, 20, 20, 30", "--time t,n --from 20 --to 20", "2 3"},
		"years before months":    {"2023, 2024, 2024, 2025", "--time t,n --from 2024 --to 2024", "2 3"},
		"dates before a tie":     {days, "--time t,n --from 2024-03", "5 6"},
		"rowids":                 {"10, 20, 30", "--time rowid --from 2", "2 3"},
		"large integers":         {large, "--time t --from 9007199254740993 --to 9007199254740993", "2"},
		"the largest integers":   {"9223372036854775806, 9223372036854775807", "--time t --from 9223372036854775807", "2"},
		"a day of nanoseconds":   {nanos, "--time t --from 2024-01-02 --to 2024-01-02", "2 3 4"},
		"one nanosecond":         {nanos, "--time t --from 2024-01-02T00:00:00.000000001 --to 1704153600000000001", "3"},
		"nanoseconds in text":    {fine, "--time t --to 2024-01-01T00:00:00.000000001", "1"},
		"fractions of a second":  {"1704153600.1, 1704153600.2", "--time t --to 2024-01-02T00:00:00.1", "1"},
		"a quarter":              {days, "--time t --from 2024Q1 --to 2024Q1", "1 2 3 4 5"},
		"a week":                 {days, "--time t --to 2024-W01", "1 2 3"},
		"a day of a week":        {days, "--time t --to 2024-W01-2", "1 2"},
		"Unix bounds on dates":   {days, "--time t --from 1704196800 --to 1704672000000", "2 3 4"},
		"times of day":           {"'9:00', '10:00', '11:00'", "--time t --from 10:00", "2 3"},
		"numbers as text":        {"1, '2', 3, '10'", "--time t --from 2 --to 3", "2 3"},
		"weeks among dates":      {"'2024-01-01', '2024-W02', '2024-06-01'", "--time t --to 2024-01", "1 2"},
		"quarters among dates":   {"'2024-01-01', '2024 Q2', '2024-06-01'", "--time t --from 2024-04", "2 3"},
		"spaces before dates":    {"'2024-01-01', ' 2024-04-01', '2024-06-01'", "--time t --from 2024-04", "2 3"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			path := newDatabase(t, fmt.Sprintf(`CREATE TABLE s (n INTEGER PRIMARY KEY, t, g INT DEFAULT 1, v DEFAULT 0);
				INSERT INTO s (t) VALUES (%s); SELECT hmm_init(); INSERT INTO hmm_save VALUES ('m',
				'{"family": "gaussian", "start": [1], "transition": [[1]], "emission": [{"mean": 0, "variance": 1}]}')`,
				strings.ReplaceAll(c.times, ", ", "), (")))
			for _, index := range []string{"SELECT 'none'", "CREATE INDEX i ON s (g, t)"} {
				runOn(t, path, "sql", index)
				var numbers []string
				for line := range strings.Lines(runOn(t, path, "decode",
					strings.Fields("--table s --by g --value v --model m --format csv "+c.flags)...)) {
					number, _, _ := strings.Cut(line, ",")
					numbers = append(numbers, number)
				}
				if got := strings.Join(numbers, " "); got != "n "+c.want {
					t.Errorf("after %s, %s gives %s, want n %s", index, c.flags, got, c.want)
				}
			}
		})
	}
}

// newDatabase returns the path of one that some statements have filled.
func newDatabase(t *testing.T, sql string) string {
	path := filepath.Join(t.TempDir(), "d.db")
	if err := os.WriteFile(path, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	runOn(t, path, "sql", sql)
	return path
}

func runOn(t *testing.T, path, command string, args ...string) string {
	text, err := exec.Command("sqlite-hmm", append([]string{command, path}, args...)...).CombinedOutput()
	if err != nil {
		t.Fatalf("%s %v: %s", command, args, text)
	}
	return string(text)
}
