package ext_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/sqlite-hmm/sqlite-hmm/ext/driver"
)

// The sources differ in how their sequences are told apart and found.
var decodedSources = map[string]string{
	"plain":         "CREATE TABLE r (g, t, v)",
	"typed":         "CREATE TABLE r (g INTEGER, t INTEGER, v INTEGER); CREATE INDEX i ON r (g, t)",
	"text":          "CREATE TABLE r (g TEXT, t TEXT, v TEXT); CREATE INDEX i ON r (g)",
	"nocase":        "CREATE TABLE r (g TEXT COLLATE NOCASE, t REAL, v)",
	"without rowid": "CREATE TABLE r (g TEXT COLLATE RTRIM, t INT, v, PRIMARY KEY (t, g)) WITHOUT ROWID",
	"view":          "CREATE TABLE r (g TEXT, t INT, v); CREATE VIEW s AS SELECT g COLLATE NOCASE g, t, v FROM r",
}

var groupNames = []string{"'a'", "'A'", "'a '", "'b'", "7", "7.0", "'7'", "'007'", "8", "x'61'", "NULL"}

func randomCondition(rng *rand.Rand, hasRowid bool, depth int) string {
	name := func() string { return groupNames[rng.IntN(len(groupNames))] }
	conditions := []string{
		"d.g = " + name(), "d.g IS " + name(), "d.g IN (" + name() + ", " + name() + ")",
		"d.g = " + name() + " COLLATE NOCASE", "d.g = " + name() + " COLLATE BINARY", "d.g > " + name(),
		fmt.Sprint("d.t = ", rng.IntN(900)), fmt.Sprintf("d.t = '%d'", rng.IntN(900)), fmt.Sprint("d.t > ", rng.IntN(900)),
		"d.state = 'A'", "d.v = 1", "d.p_value < 0.3",
		"d.g = k.text", "k.number = d.g", "d.g IS k.anything", "d.t = k.t", "d.g = k.anything AND d.t = k.t",
	}
	if hasRowid {
		conditions = append(conditions, "d.rowid = k.t", fmt.Sprint("d.rowid IN (3, '5', ", rng.IntN(900), ")"))
	}
	if depth > 0 && rng.IntN(2) == 0 {
		operator := [...]string{" AND ", " OR "}[rng.IntN(2)]
		return "(" + randomCondition(rng, hasRowid, depth-1) + operator + randomCondition(rng, hasRowid, depth-1) + ")"
	}
	return conditions[rng.IntN(len(conditions))]
}

// randomQuery gives one value, from the table that takes the place of TABLE.
func randomQuery(rng *rand.Rand, hasRowid bool) string {
	const digest = "count(*) || ' ' || total(d.t * unicode(d.state) + d.run + CAST(1e6 * d.prob AS INT))"
	condition := randomCondition(rng, hasRowid, 2)
	// SQLite itself misgroups a text column that is equal to a number in several spellings.
	grouped := strings.ReplaceAll(condition, "k.number", "k.text")
	return [...]string{
		"SELECT " + digest + " FROM k CROSS JOIN TABLE d WHERE " + condition,
		"SELECT " + digest + " FROM TABLE d CROSS JOIN k WHERE " + condition,
		"SELECT " + digest + " FROM k LEFT JOIN TABLE d ON " + condition,
		"SELECT group_concat((SELECT " + digest + " FROM TABLE d WHERE " + condition + ")) FROM k",
		"SELECT total(EXISTS (SELECT d.state FROM TABLE d WHERE " + condition + " LIMIT 1)) FROM k",
		"SELECT group_concat(x) FROM (SELECT " + digest + " x FROM TABLE d, k WHERE k.rowid = 5 AND " + grouped +
			" GROUP BY d.g ORDER BY d.g LIMIT 3)",
	}[rng.IntN(6)]
}

func decodedScript(rng *rand.Rand, schema string) (script []statement) {
	hasRowid := !strings.Contains(schema, "WITHOUT") && !strings.Contains(schema, "VIEW")
	source, names := "r", groupNames
	if strings.Contains(schema, "VIEW") {
		source = "s"
	} else if !hasRowid {
		names = names[:len(names)-1]
	}
	var rows, keys []string
	for _, t := range rng.Perm(900) {
		rows = append(rows, fmt.Sprintf("(%s, %d, nullif(%d, 2))", names[rng.IntN(len(names))], t, rng.IntN(3)))
	}
	for _, name := range groupNames {
		keys = append(keys, fmt.Sprintf("(%[1]s, %[1]s, %[1]s, %d)", name, rng.IntN(900)))
	}
	columns := regexp.MustCompile(`\((g.*?, v[ A-Z]*)[,)]`).FindStringSubmatch(schema)[1]
	if source == "s" {
		columns = strings.Replace(columns, "TEXT", "TEXT COLLATE NOCASE", 1)
	}
	rowid := map[bool]string{true: "s.rowid", false: "NULL"}[hasRowid]
	for _, sql := range append(strings.Split(schema, "; "),
		"INSERT INTO r VALUES "+strings.Join(rows, ", "),
		"CREATE TABLE k (text TEXT, number NUMERIC, anything, t INTEGER)", "INSERT INTO k VALUES "+strings.Join(keys, ", "),
		"CREATE VIRTUAL TABLE decoded USING hmm("+source+", model='m0', by=g, time=t, value=v)",
		"CREATE TABLE arrays ("+columns+", state, prob, run, p_value)",
		"INSERT INTO arrays (rowid, g, t, v, state, prob, run, p_value) SELECT "+rowid+", s.g, s.t, s.v, state, prob, "+
			"run, p_value "+
			"FROM (SELECT hmm_seq(t, v) obs, hmm_seq(t, t) keys FROM "+source+" GROUP BY g) CROSS JOIN hmm_steps('m0', obs, "+
			"keys) h "+
			"CROSS JOIN "+source+" s ON s.t = h.t",
		"PRAGMA automatic_index = off", // some versions of SQLite get RTRIM wrong in those
	) {
		script = append(script, statement{sql: sql + ";"})
	}
	script = append(script, statement{sql: "SELECT count(*) FROM arrays;", want: "900\n"})
	for range 120 {
		query := "(" + randomQuery(rng, hasRowid) + ")"
		script = append(script, statement{
			sql: "SELECT " + strings.Replace(query, "TABLE", "decoded", 1) + " IS " +
				strings.Replace(query, "TABLE", "arrays", 1) + ";",
			want: "1\n",
		})
	}
	return script
}

func TestDecodedTablesAgreeWithArrays(t *testing.T) {
	for name, schema := range decodedSources {
		script := decodedScript(rand.New(rand.NewPCG(1, uint64(len(schema)))), schema)
		for _, h := range hosts {
			t.Run(name+"/"+h.name, func(t *testing.T) { h.check(t, withModels(t), script) })
		}
	}
}

func withDecodedTable(t *testing.T, sequences, length int) (path string) {
	path = withModels(t)
	db := must(driver.Open(path))
	db.MustExec(`CREATE TABLE r AS WITH n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i + 1 < ?1 * ?2)
		SELECT i / ?2 g, i t, i * i % 7 > 2 v FROM n`, sequences, length)
	db.MustExec("CREATE INDEX i ON r (g); CREATE VIRTUAL TABLE d USING hmm(r, model='m0', by=g, time=t, value=v)")
	must(0, db.Close())
	return path
}

func TestEditsDuringAScanOfADecodedTable(t *testing.T) {
	db := open(t, withDecodedTable(t, 3, 50))
	get[int](db, "SELECT count(*) FROM d")
	defer nothingLeftBehind(t)()
	tx := db.MustBegin()
	const states = "SELECT group_concat(state, '') FROM d WHERE g = ?"
	var first, last, scanned string
	must(0, tx.Get(&first, states, 0))
	rows := must(tx.Query("SELECT state FROM d WHERE g <> 1"))
	for count := 0; rows.Next(); count++ {
		var state string
		must(0, rows.Scan(&state))
		scanned += state
		if count == 5 {
			tx.MustExec("UPDATE r SET v = 1")
			must(0, tx.Get(&last, states, 2))
		}
	}
	must(0, cmp.Or(rows.Err(), tx.Rollback()))
	if last != strings.Repeat("B", 50) || scanned != first+last {
		t.Errorf("the scan gave %s, but the sequences are %s before the edit and %s after it", scanned, first, last)
	}
}

func TestDecodedTableWithoutItsSource(t *testing.T) {
	for _, h := range hosts {
		t.Run(h.name, func(t *testing.T) {
			path := withDecodedTable(t, 1, 1)
			open(t, path).MustExec("DROP TABLE r")
			h.check(t, path, []statement{
				{sql: "SELECT t, state FROM d WHERE g = 0;", want: `error: there is no table or view "r"`},
				{sql: "CREATE VIEW r AS SELECT g, t, v FROM d;"},
			})
			h.check(t, path, []statement{
				{sql: "SELECT state FROM d;", want: "error: not refer back to this table"},
				{sql: "DROP TABLE d;"},
			})
		})
	}
}

func TestDecodedTablesLeaveNothingBehind(t *testing.T) {
	db := open(t, withDecodedTable(t, 20, 2000))
	get[int](db, "SELECT count(*) FROM d")
	defer nothingLeftBehind(t)()
	get[int](db, "SELECT count(*) FROM (SELECT state FROM r LEFT JOIN d ON d.rowid = r.rowid LIMIT 5000)")
	get[int](db, "SELECT count((SELECT state FROM d WHERE d.g = r.g AND d.t = r.t)) FROM r")
	get[int](db, "SELECT count(*) FROM (SELECT hmm_viterbi('m0', t, v) OVER (ORDER BY t ROWS 2 PRECEDING) FROM r LIMIT 9)")
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	// Left alone, this would take minutes.
	if err := db.GetContext(ctx, new(float64), "SELECT sum(d.p_value) FROM r CROSS JOIN d"); !errors.Is(err,
		context.DeadlineExceeded) {
		t.Errorf("the error is %v", err)
	}
	db.MustExec("UPDATE r SET v = 'x' WHERE t = 30000")
	_ = wantError(t, db, "SELECT count(state) FROM r LEFT JOIN d USING (g, t)", "rowid 30001")
}
