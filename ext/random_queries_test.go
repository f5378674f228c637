package ext_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

// Statements are drawn from a grammar, in which <name> stands for one of the forms of that name. They are about the
// tables of a [randomSource], and TABLE is the decoded table in one run and the plain one in the other. For
// that, PLUS is a plus sign: SQLite 3.40 wrongly takes a column to be constant if it equals one of another affinity.
var queryGrammar = map[string][]string{
	"statement": {"<query>", "<query>", "<query>", "<query>", "<write>"},
	"query": {
		"SELECT <row> FROM TABLE d WHERE <alone>",
		"SELECT <row> FROM TABLE d WHERE <alone> ORDER BY PLUS d.<g><direction>, d.id LIMIT 7",
		"SELECT (SELECT count(*) FROM plain p WHERE p.<first> < d.<first>) FROM TABLE d WHERE <alone> " +
			"ORDER BY PLUS d.<first><direction> LIMIT 50",
		"SELECT <digest> FROM TABLE d WHERE <alone> GROUP BY <sorted>",
		"SELECT <digest> FROM TABLE d GROUP BY <sorted>",
		"SELECT <digest> FROM TABLE d GROUP BY PLUS d.<first> ORDER BY PLUS d.<first><direction> LIMIT 3",
		"SELECT count(*) FROM (SELECT DISTINCT <sorted> FROM TABLE d WHERE <alone>)",
		"SELECT <digest> FROM k <join> TABLE d ON <joined> GROUP BY k.rowid",
		"SELECT <digest> FROM TABLE d <join> k ON <joined>",
		"SELECT (SELECT <digest> FROM TABLE d WHERE <joined>) FROM k",
		"SELECT k.rowid FROM k WHERE EXISTS (SELECT 1 FROM TABLE d WHERE <joined> AND d.state = 'B')",
		"SELECT k.rowid FROM k WHERE k.id IN (SELECT d.id FROM TABLE d WHERE <alone> AND d.state = 'A')",
		"SELECT <digest> FROM plain e <join> TABLE d ON <beside>",
		"SELECT <digest> FROM TABLE d <join> plain e ON <beside>",
		"SELECT <digest>, total(e.prob > 0.8) FROM TABLE e <join> TABLE d ON <beside>",
		"SELECT total((SELECT max(d.prob) > 0.8 FROM TABLE d WHERE <beside>)) FROM plain e",
	},
	"write": {
		"INSERT INTO r SELECT <new row> FROM TABLE d WHERE <alone> LIMIT 9999<returning>",
		"<trigger> INSERT INTO r SELECT <copy> FROM TABLE d WHERE <alone> AND d.id < 9 LIMIT 9999<returning>",
		"INSERT INTO r SELECT <new row> FROM plain d WHERE <late> AND d.id < 9 LIMIT 9999",
		"CREATE TRIGGER logs AFTER UPDATE ON r BEGIN UPDATE k SET n = n WHERE rowid = 1; END; " +
			"INSERT INTO r SELECT <new row> FROM TABLE d WHERE <alone> ORDER BY d.t<direction> LIMIT 9999",
		"UPDATE r SET v = (SELECT d.state = 'A' FROM TABLE d WHERE <row of r>) WHERE id % 3",
		"INSERT INTO r SELECT <new row> FROM k <join> TABLE d ON <joined> WHERE d.id LIMIT 9999",
		"UPDATE r SET v = (SELECT d.state = 'A' FROM TABLE d WHERE <row of r>) WHERE id % 3",
		"UPDATE r SET v = d.state = 'A' FROM TABLE d WHERE d.<rowid> = r.id AND <alone>",
		"INSERT INTO r SELECT <same row> FROM TABLE d WHERE <alone> ON CONFLICT DO UPDATE SET v = excluded.v",
		"DELETE FROM r WHERE id IN (SELECT d.id FROM TABLE d WHERE <alone> AND d.state = 'B')",
	},

	"returning": {"", " RETURNING 1"},
	// A trigger replaces a row by its copy and then finds that, which the plain table never has.
	"trigger": {
		"CREATE TRIGGER finds AFTER INSERT ON r BEGIN DELETE FROM r WHERE id = NEW.n; " +
			"UPDATE r SET v = (SELECT count(*) FROM LIVE WHERE id = NEW.id) WHERE id = NEW.id; END;",
	},
	"late": {
		"(d.id % 2 OR (SELECT count(*) FROM TABLE) = (SELECT count(*) FROM plain))",
		"(SELECT count(*) FROM TABLE e WHERE e.<rowid> IN (nullif(d.id, 1), 0) OR e.id > 999) < 2",
	},

	// Conditions on d alone, with the table k, and with e, which has the same rows.
	"alone": {"<on d>", "<on d>", "<on d> AND <on d>", "(<on d> OR <on d>)", "(<on d> AND <on d> OR <on d>)"},
	"on d": {
		"d.<g> <is> <value>", "<value> <is> d.<g>", "d.<g><collate> = <value>", "d.<g> > <value>", "d.<g> IS NULL",
		"d.<g><collate> IN (<key>, <key>, <key>)", "d.<g> IN (SELECT <k> FROM k)", "d.<g> IN (SELECT <k> FROM k LIMIT 2)",
		"d.<g> NOT IN (<key>, <key>)", "<each key>", "(d.<g>, d.<g>) = (<value>, <value>)",
		"(<groups>, 1) IN (SELECT <groups>, 1 FROM plain d WHERE d.id < 4)",
		"d.t = <time>", "d.t IN (<time>, <time>)", "d.t IN (SELECT <k time> FROM k)", "d.t > <time>",
		"d.<rowid> = <id>", "d.<rowid> IN (<id>, <id>, <id>)", "d.<rowid> IN (SELECT <k id> FROM k)",
		"d.state = 'A'", "d.v = 1", "d.prob < 0.8",
	},
	"joined": {"<on k>", "<on k>", "<on k> AND <on k>", "<on k> AND <on d>", "(<on k> OR <on k>)"},
	"on k": {
		"d.<g> <is> <k>", "d.<g> <is> <k>", "<k> <is> d.<g>", "d.<g> IN (<k>, <key>)", "d.t = <k time>", "d.<rowid> = <k id>",
		"(d.<g>, d.t) = (<k>, <k time>)",
	},
	"beside": {
		"<same keys> AND d.t = e.t", "<same keys> AND d.t = e.t + 1", "<same keys> AND e.t = d.t + 1",
		"<same keys> AND d.n < e.n", "d.<first> = e.<first> AND d.t = e.t", "d.t = e.t", "d.<rowid> = e.id + 1",
		"(d.<rowid> = e.id OR <same keys> AND d.t = e.t + 1)",
	},

	"value": {"<key>", "<key>", "<key><collate>", "CAST(<key> AS <type>)", "(SELECT <k> FROM k LIMIT 1)"},
	"k": {
		"k.<k column>", "k.<k column>", "k.<k column>", "k.<k column><collate>", "+k.<k column>",
		"CAST(k.<k column> AS <type>)",
	},
	"k column": {"anything", "text", "nocase", "number"},
	"k time":   {"k.t", "k.n", "k.n + 0.0", "CAST(k.t AS TEXT)", "lower(k.t) COLLATE NOCASE"},
	"k id":     {"k.id", "k.id + 0.0", "k.id || ''", "k.number"},
	"time": {
		"<digit>", "'<digit>'", "0", "NULL", "CAST(<digit> AS INTEGER)", "(SELECT t FROM k LIMIT <digit>, 1)",
	},
	"id":        {"<digit><digit>", "'<digit>'", "<digit>.0", "<digit>.5", "NULL"},
	"digit":     strings.Split("0123456789", ""),
	"type":      {"INTEGER", "TEXT", "REAL", "NUMERIC"},
	"collate":   {"", " COLLATE BINARY", " COLLATE NOCASE", " COLLATE RTRIM"},
	"is":        {"=", "=", "IS"},
	"join":      {"JOIN", "JOIN", "JOIN", "CROSS JOIN", "LEFT JOIN", "LEFT JOIN", "RIGHT JOIN", "FULL JOIN"},
	"direction": {"", "", " DESC"},
	"row": {"d.id, quote(d.<g>), d.t, d.v, d.state, round(d.prob, 6)", "d.<rowid>, d.state",
		"d.id, d.cluster, round(d.cluster_prob, 6)",
	},
	"digest": {"count(*) || '/' || total(d.id) || '/' || total(d.id * unicode(d.state) + round(1e6 * d.prob))"},
}

// forms returns those that depend on the source. Without by, v stands in for its columns.
func (s *randomSource) forms() map[string][]string {
	names := strings.Split(cmp.Or(strings.TrimSuffix(s.keyNames(), ", "), "v"), ", ")
	each := func(form, separator string) string {
		var parts []string
		for _, name := range names {
			parts = append(parts, strings.ReplaceAll(form, "#", name))
		}
		return strings.Join(parts, separator)
	}
	// A new row may join any sequence, and so be read again by the statement that inserts it.
	newKeys := s.eachKey(func(c keyColumn) string { return "coalesce(" + pick(s.rng, "d."+c.name, "<key>") + ", 9)" })
	sameKeys := s.eachKey(func(c keyColumn) string { return "d." + c.name })
	forms := map[string][]string{
		"g": names, "first": names[:1], "rowid": {"id"},
		"groups":    {pick(s.rng, "d."+names[0], "d."+names[len(names)-1], each("d.#", ", "))},
		"sorted":    {pick(s.rng, "PLUS d."+names[0], "PLUS d."+names[len(names)-1], each("PLUS d.#", ", "))},
		"each key":  {each("d.# <is> <value>", " AND "), each("d.# IN (<key>, <key>, <key>)", " AND ")},
		"same keys": {each("d.# <is> e.#", " AND ")},
		"row of r":  {"d.t = r.t AND d.id = r.id AND " + each("d.# IS (SELECT # FROM plain WHERE id = r.id)", " AND ")},
		"key":       {s.key(), s.key(), s.key(), s.key(), s.key(), s.key()},
		"new row":   {"1000 + abs(random() / 2), " + newKeys + "d.t, d.clock, d.state = 'A', 'plain', d.id"},
		"same row":  {"d.id, " + sameKeys + "d.t, d.clock, d.state = 'A', 'plain', d.n"},
		"copy":      {"1000 + d.id, " + sameKeys + "d.t, d.clock, 0, 'plain', d.id"},
	}
	if s.hasRowid {
		forms["rowid"], forms["row of r"] = []string{"rowid", "id"}, []string{"d.rowid = r.id"}
	}
	return forms
}

var placeholder = regexp.MustCompile(`<[a-z][a-z ]*>`)

// drawStatement takes each name's forms from all the grammars that have it.
func drawStatement(rng *rand.Rand, grammar, more map[string][]string) string {
	var expand func(string) string
	expand = func(name string) string {
		name = strings.Trim(name, "<>")
		return placeholder.ReplaceAllStringFunc(pick(rng, slices.Concat(more[name], grammar[name])...), expand)
	}
	return expand("statement")
}

var (
	onDecoded = strings.NewReplacer("TABLE", "decoded", "LIVE", "decoded", "PLUS ", "")
	onPlain   = strings.NewReplacer("TABLE", "plain", "LIVE", "r", "PLUS ", "+")
)

// A comparison is a statement that must do the same with either table.
type comparison struct {
	source *randomSource
	sql    string
	script []string
	// The places in the script of what it gives.
	got, want, decodings int
}

func (s *randomSource) newComparison() *comparison {
	c := &comparison{source: s, sql: drawStatement(s.rng, queryGrammar, s.forms())}
	add := func(sql string) int {
		c.script = append(c.script, sql+";")
		return len(c.script) - 1
	}
	run := func(sql string) int {
		if strings.HasPrefix(sql, "SELECT") {
			return add(sql)
		}
		add("BEGIN")
		if trigger, rest, found := strings.Cut(sql, "; END; "); found {
			add(strings.Replace(trigger, "CREATE", "CREATE "+s.temporary, 1) + "; END")
			sql = rest
		}
		add(sql)
		defer add("ROLLBACK")
		return add("SELECT " + s.eachKey(func(c keyColumn) string { return "quote(" + c.name + ")" }) + "t, v, n FROM r")
	}
	// Some versions of SQLite get RTRIM wrong in the indexes that they make for a join.
	add(fmt.Sprint("PRAGMA automatic_index = ", !s.trims() && !strings.Contains(c.sql, "RTRIM")))
	add("UPDATE counter SET debug = hmm_debug()")
	c.got = run(onDecoded.Replace(c.sql))
	c.decodings = add("SELECT max(value - (debug ->> key)), (SELECT max(sequence) FROM member) " +
		"FROM counter, json_each(hmm_debug()) WHERE key LIKE '%runs'")
	c.want = run(onPlain.Replace(c.sql))
	return c
}

// mayRefuse reports whether an error is one of the limits that the manual states.
func (s *randomSource) mayRefuse(message string) bool {
	untyped := slices.ContainsFunc(s.by, func(c keyColumn) bool { return c.untyped })
	return untyped && strings.Contains(message, "is an expression without a type") ||
		s.cramped && strings.Contains(message, "hmm_config('memory_limit', bytes)")
}

// fault describes what is wrong with the results of the script, if anything.
func (c *comparison) fault(results []string) string {
	if i := slices.IndexFunc(results, func(r string) bool { return strings.HasPrefix(r, "error: ") }); i >= 0 {
		// An outer join gives a row without a look at the table if the list of an IN is empty.
		maySkip := strings.Contains(c.sql, "d.id % 2 OR") || outerJoinOnList.MatchString(c.sql)
		late := maySkip && strings.Contains(results[i], "before it first reads this table")
		if late || c.source.mayRefuse(results[i]) {
			return ""
		}
		return c.script[i] + "\nfails with " + results[i]
	}
	if c.source.cramped && strings.Contains(c.sql, "UPDATE r SET v = (SELECT d.") {
		return "" // a sequence that is read again shows the changes so far, as a view would
	}
	got, want := strings.Split(results[c.got], "\n"), strings.Split(results[c.want], "\n")
	if !strings.Contains(c.sql, "ORDER BY") || strings.Contains(c.sql, "INSERT") {
		slices.Sort(got)
		slices.Sort(want)
	}
	sql := onDecoded.Replace(c.sql)
	if !slices.Equal(got, want) {
		return fmt.Sprintf("%s;\ngives %d rows: %.600s\nbut plain %d: %.600s", sql, len(got)-1, strings.Join(got, " "),
			len(want)-1, strings.Join(want, " "))
	}
	// A scan keeps nothing until it is repeated, and a lookup may try two windows before it reads a sequence whole.
	var decodings, sequences int
	must(fmt.Sscanf(results[c.decodings], "%d|%d", &decodings, &sequences))
	if !c.source.cramped && decodings > 3*sequences*strings.Count(c.sql, "TABLE") {
		return fmt.Sprintf("%s;\ntakes %d decodings for %d sequences", sql, decodings, sequences)
	}
	return ""
}

var outerJoinOnList = regexp.MustCompile(`(LEFT|FULL) JOIN TABLE d ON .* IN \(`)

const statementsPerSource = 25

// checkQueries tries a seed on the current SQLite, which the driver has, and on the system's older one.
func checkQueries(t *testing.T, seed uint64) {
	s := newRandomSource(rand.New(rand.NewPCG(seed, 0)))
	s.add("CREATE TABLE counter AS SELECT NULL AS debug")
	statements, comparisons := []string{}, make([]*comparison, statementsPerSource)
	for i := range comparisons {
		comparisons[i] = s.newComparison()
		statements = append(statements, comparisons[i].script...)
	}
	for _, h := range hosts[:min(2, len(hosts))] {
		t.Run(fmt.Sprintf("seed=%d/%s", seed, h.name), func(t *testing.T) {
			results := s.run(t, h, statements)
			for _, c := range comparisons {
				if fault := c.fault(results[:len(c.script)]); fault != "" {
					t.Error(fault)
				}
				results = results[len(c.script):]
			}
			if t.Failed() {
				t.Log("The database:\n" + strings.Join(s.setup, "\n"))
			}
		})
	}
}

func TestRandomQueries(t *testing.T) {
	for seed := range uint64(40) {
		checkQueries(t, seed)
	}
}

func TestStressQueries(t *testing.T) {
	if os.Getenv("HMM_STRESS") == "" {
		t.Skip("set HMM_STRESS to run it")
	}
	first := must(strconv.ParseUint(cmp.Or(os.Getenv("HMM_SEED"), fmt.Sprint(time.Now().UnixMicro())), 10, 64))
	end := time.Now().Add(must(time.ParseDuration(cmp.Or(os.Getenv("HMM_STRESS_TIME"), "3m"))))
	seed := first
	for ; seed == first || time.Now().Before(end); seed++ {
		checkQueries(t, seed)
		checkRanges(t, seed)
	}
	t.Logf("%d short and %[1]d long sources from seed %d, with %d statements each", seed-first, first, statementsPerSource)
}
