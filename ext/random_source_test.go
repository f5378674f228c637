package ext_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// The keys of one family are equal under some affinity, collation or cast, and those of two families never are.
var keyFamilies = [][]string{
	{"7", "7.0", "'7'", "'007'", "'7 '", "'7e0'", "'0.7e1'", "'700e-2'", "'6.99999999999999999999'"},
	{"8", "'8'", "'8.0'"},
	{"9"},
	{"710", "'710'", "'7.1e2'", "'71E1'", "' +710'"},
	{"-7", "'-7'", "'-07'"},
	{"0.5", "'0.5'", "'.50'"},
	{"'a'", "'A'", "'a '"},
	{"'pump-b'", "'Pump-b'", "'pump-B'", "'pump-b  '"},
	{"'pump'"},
	{"CAST('b' AS BLOB)", "'b'"},
	{"'é'", "'é '"},
	{"'É'"},
	{"NULL"}, // the last, so that a primary key can leave it out
}

var (
	affinities = []string{"", "INTEGER", "TEXT", "TEXT", "REAL", "NUMERIC"}
	collations = []string{"BINARY", "BINARY", "NOCASE", "RTRIM"}
)

// A timeKind says how the columns t and clock spell the step n.
type timeKind struct{ argument, declared, t, clock string }

const (
	seconds  = "n * 21600" // a step is six hours
	unixTime = seconds + ", 'unixepoch'"
)

var timeKinds = []timeKind{
	{"t", "INTEGER", "n", "NULL"},
	{"t", "", "n", "NULL"},
	{"t", "TEXT", "n", "NULL"},
	{"t", "TEXT", "printf('%03d', n)", "NULL"},
	{"t", "REAL", "n / 4.0", "NULL"},
	{"(t, clock)", "INTEGER", "n / 3", "n % 3"},
	{"t", "TEXT", "strftime('%Y-%m-%dT%H:%M', " + unixTime + ")", "NULL"},
	{"(t, clock)", "TEXT", "date(" + unixTime + ")", "time(" + unixTime + ")"},
}

func (k timeKind) isDated() bool { return strings.Contains(k.t, "unixepoch") }

// A keyColumn is one of by.
type keyColumn struct {
	name, affinity, collation string
	keys                      []string
	families                  []int // of the keys
	untyped                   bool  // whether it is an expression without affinity
}

func (c keyColumn) declaration() string { return c.name + " " + c.affinity + " COLLATE " + c.collation }

// keyViews are what a view may make of a column. Each returns its expression, and leaves c as the view has it.
var keyViews = []func(rng *rand.Rand, c *keyColumn) string{
	func(_ *rand.Rand, c *keyColumn) string { return c.name },
	func(rng *rand.Rand, c *keyColumn) string {
		c.collation = pick(rng, collations...)
		return c.name + " COLLATE " + c.collation
	},
	func(_ *rand.Rand, c *keyColumn) string {
		c.affinity = "TEXT"
		return "CAST(" + c.name + " AS TEXT)"
	},
	func(_ *rand.Rand, c *keyColumn) string {
		c.affinity, c.collation, c.untyped = "", "BINARY", true
		return "coalesce(" + c.name + ", NULL)"
	},
}

// A randomSource is a database with these tables:
//
//	r        the stored rows: id, the columns of by, t, clock, v, model, and n, which is the true order
//	s        a view of r, if that is the source
//	decoded  the decoded table
//	plain    an ordinary table with the rows that decoded must have
//	k        keys to join with, in a column of each affinity
type randomSource struct {
	script
	by        []keyColumn
	time      timeKind
	hasRowid  bool
	cramped   bool   // whether the memory limit is too low to keep all the sequences
	temporary string // TEMP if the decoded table is in that database, and so not in its source's
}

const sourceRows, crampedRows, leastMemoryLimit = 120, 400, 1 << 16

func pick[T any](rng *rand.Rand, from ...T) T { return from[rng.IntN(len(from))] }

// A script sets up a random database.
type script struct {
	rng   *rand.Rand
	setup []string
}

func (s *script) add(format string, args ...any) {
	s.setup = append(s.setup, fmt.Sprintf(format, args...)+";")
}

// run returns what some statements give after the setup.
func (s *script) run(t *testing.T, h host, statements []string) []string {
	results := h.run(t, ":memory:", slices.Concat(s.setup, statements))
	for i, sql := range s.setup {
		if strings.HasPrefix(results[i], "error: ") {
			t.Fatalf("%.2000s\nfails with %s", sql, results[i])
		}
	}
	return results[len(s.setup):]
}

// eachKey returns something of each column of by, with a comma after each.
func (s *randomSource) eachKey(of func(keyColumn) string) (list string) {
	for _, c := range s.by {
		list += of(c) + ", "
	}
	return list
}

func (s *randomSource) keyNames() string {
	return s.eachKey(func(c keyColumn) string { return c.name })
}

func (s *randomSource) trims() bool {
	return slices.ContainsFunc(s.by, func(c keyColumn) bool { return c.collation == "RTRIM" })
}

func newRandomSource(rng *rand.Rand) *randomSource {
	s := &randomSource{
		script: script{rng: rng}, time: pick(rng, timeKinds...), hasRowid: rng.IntN(4) > 0, cramped: rng.IntN(6) == 0,
		temporary: pick(rng, "", "", "", "TEMP"),
	}
	for i := range pick(rng, 0, 1, 1, 1, 2, 2, 3) {
		s.by = append(s.by, s.newKeyColumn(fmt.Sprint("g", i), 6-2*i))
	}
	s.add("PRAGMA encoding = '%s'", pick(rng, "UTF-8", "UTF-8", "UTF-8", "UTF-16le", "UTF-16be"))
	s.createTable()
	s.createIndexes()
	source := "r"
	if rng.IntN(3) == 0 {
		source, s.hasRowid = "s", false
		s.createView()
	}
	s.createDecoded(source)
	s.createKeys()
	if rng.IntN(2) == 0 {
		s.add("ANALYZE")
	}
	if s.cramped {
		s.add("SELECT hmm_config('memory_limit', %d)", leastMemoryLimit)
	}
	return s
}

func (s *randomSource) newKeyColumn(name string, keys int) keyColumn {
	c := keyColumn{name: name, affinity: pick(s.rng, affinities...), collation: pick(s.rng, collations...)}
	families := len(keyFamilies)
	if !s.hasRowid {
		families--
	}
	for family := s.rng.IntN(families); len(c.keys) < keys; {
		c.keys, c.families = append(c.keys, pick(s.rng, keyFamilies[family]...)), append(c.families, family)
		if s.rng.IntN(2) == 0 {
			family = s.rng.IntN(families)
		}
	}
	return c
}

func (s *randomSource) createTable() {
	id, ending := pick(s.rng, "id INTEGER PRIMARY KEY", "id INTEGER"), ")"
	if !s.hasRowid {
		id, ending = "id INTEGER", ", PRIMARY KEY ("+pick(s.rng, "", s.keyNames())+"id)) WITHOUT ROWID"
	}
	s.add("CREATE TABLE r (%s, %st %s, clock, v, model, n%s",
		id, s.eachKey(keyColumn.declaration), s.time.declared, ending)
	var rows []string
	latest := map[string]int{} // by families, since any keys of those may be one sequence
	for len(rows) < sourceRows || s.cramped && len(rows) < crampedRows {
		families := ""
		keys := s.eachKey(func(c keyColumn) string {
			i := s.rng.IntN(len(c.keys))
			families += fmt.Sprint(c.families[i], " ")
			return c.keys[i]
		})
		latest[families] += pick(s.rng, 1, 1, 1, 2, 5)
		rows = append(rows, fmt.Sprintf("%s%s, %d", keys, pick(s.rng, "0", "0", "1", "1", "NULL"), latest[families]))
	}
	if s.rng.IntN(2) == 0 {
		s.rng.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
	}
	for i := range rows {
		rows[i] = fmt.Sprintf("(%d, %s)", i+1, rows[i])
	}
	s.add("WITH given (id, %[1]sv, n) AS (VALUES %[2]s) "+
		"INSERT INTO r SELECT id, %[1]s%[3]s, %[4]s, v, 'plain', n FROM given",
		s.keyNames(), strings.Join(rows, ", "), s.time.t, s.time.clock)
}

func (s *randomSource) createIndexes() {
	for i := range pick(s.rng, 0, 1, 1, 2) {
		columns := strings.Split(s.keyNames()+"t", ", ")
		shuffled := columns[:pick(s.rng, len(s.by), len(s.by), len(columns))]
		s.rng.Shuffle(len(shuffled), func(i, j int) { shuffled[i], shuffled[j] = shuffled[j], shuffled[i] })
		columns = append(columns, "clock", "v", "model", "id")
		columns = columns[:pick(s.rng, 1, max(1, len(s.by)), len(s.by)+1, len(columns))]
		for c := range columns {
			columns[c] += pick(s.rng, "", "", "", "", "", " COLLATE "+pick(s.rng, collations...)) + pick(s.rng, "", "", " DESC")
		}
		s.add("CREATE INDEX i%d ON r (%s)%s", i, strings.Join(columns, ", "),
			pick(s.rng, "", "", "", "", " WHERE v IS NOT NULL", " WHERE "+strings.Fields(columns[0])[0]+" IS NOT NULL"))
	}
}

func (s *randomSource) createView() {
	selected := "SELECT id, "
	for i := range s.by {
		selected += pick(s.rng, keyViews...)(s.rng, &s.by[i]) + " AS " + s.by[i].name + ", "
	}
	selected += "t, clock, v, model, n FROM r"
	s.add("CREATE VIEW s AS %s", pick(s.rng,
		selected,
		selected+" ORDER BY v, id DESC",
		selected+" LIMIT -1",
		selected+" WHERE id % 2 UNION ALL "+selected+" WHERE NOT id % 2",
	))
}

// createDecoded works out the states of plain from arrays, which SQLite groups and orders.
func (s *randomSource) createDecoded(source string) {
	const chain = `"states": ["A", "B"], "start": [0.6, 0.4], "transition": [[0.83, 0.17], [0.29, 0.71]]`
	s.add("SELECT hmm_init()")
	s.add(`INSERT INTO hmm_save VALUES ('plain', '{%[1]s, "emission": [[0.9, 0.1], [0.2, 0.8]]}'), `+
		`('other', '{%[1]s, "emission": [[0.3, 0.7], [0.65, 0.35]]}'), `+
		`('timed', '{%[1]s, "emission": [[0.9, 0.1], [0.2, 0.8]], "step": "6h"}')`, chain)
	s.add(`INSERT INTO hmm_save VALUES ('apart', '{"states": ["A", "B"], "start": [0.6, 0.4], ` +
		`"clusters": {"a": "A", "b": "B"}, "transition": [[1, 0], [0, 1]], "emission": [[0.55, 0.45], [0.45, 0.55]]}')`)
	s.add("CREATE TABLE member (id INTEGER PRIMARY KEY, sequence)")
	s.add("INSERT INTO member SELECT id, dense_rank() OVER (ORDER BY %sNULL) FROM %s", s.keyNames(), source)

	model, time, order := "'plain'", ", time="+s.time.argument, "n"
	switch s.rng.IntN(4) {
	case 0:
		model = "model"
		s.add("UPDATE r SET model = (SELECT CASE sequence %% 4 WHEN 0 THEN NULL WHEN 1 THEN 'other' WHEN 2 THEN 'apart' " +
			"ELSE 'plain' END FROM member WHERE id = r.id)")
	case 1:
		if s.time.isDated() {
			model = "'timed'"
		} else if s.hasRowid {
			time, order = "", "id"
		}
	}
	by := ""
	if s.by != nil {
		by = ", by=(" + strings.TrimSuffix(s.keyNames(), ", ") + ")"
	}
	s.add("CREATE VIRTUAL TABLE %s.decoded USING hmm(%s, model=%s%s%s, value=v)", cmp.Or(s.temporary, "main"), source,
		model, by, time)
	s.add("CREATE TABLE steps AS SELECT ids ->> pos AS id, state, prob, cluster, cluster_prob "+
		"FROM (SELECT %s AS m, hmm_seq(%[2]s, v) AS obs, "+
		"hmm_seq(%[2]s, "+seconds+") AS times, hmm_seq(%[2]s, id) AS ids FROM r JOIN member USING (id) "+
		"GROUP BY sequence), hmm_steps(m, obs, times)", model, order)
	s.add("CREATE TABLE plain (id INTEGER, %st %s, clock, v, n, state NUMERIC, prob REAL, "+
		"cluster NUMERIC, cluster_prob REAL)",
		s.eachKey(keyColumn.declaration), s.time.declared)
	s.add("INSERT INTO plain (rowid, id, %[1]st, clock, v, n, state, prob, cluster, cluster_prob) "+
		"SELECT id, id, %[1]st, clock, v, n, state, prob, cluster, cluster_prob FROM %s LEFT JOIN steps USING (id)",
		s.keyNames(), source)
}

func (s *randomSource) createKeys() {
	s.add("CREATE TABLE k (id INTEGER, anything, text TEXT, nocase TEXT COLLATE NOCASE, number NUMERIC, t, n INTEGER)")
	var rows []string
	for range 12 {
		rows = append(rows, fmt.Sprintf("(%d, %s, %d)", s.rng.IntN(sourceRows), s.key(), s.rng.IntN(20)))
	}
	s.add("WITH given (id, x, n) AS (VALUES %s) INSERT INTO k SELECT id, x, x, x, x, %s, n FROM given",
		strings.Join(rows, ", "), s.time.t)
}

// key returns a literal, mostly of a family that the source has.
func (s *randomSource) key() string {
	families := []int{s.rng.IntN(len(keyFamilies))}
	for _, c := range s.by {
		families = slices.Concat(families, c.families)
	}
	return pick(s.rng, keyFamilies[pick(s.rng, families...)]...)
}
