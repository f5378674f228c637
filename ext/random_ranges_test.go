package ext_test

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// Statements about a [randomHistory], in the form of [queryGrammar]. Each row that they give begins with its id,
// so that rows can be matched although their numbers are rounded differently. With ORDER BY its time comes first.
// IN_ORDER asks the plain table for the order that a scan of one sequence has by itself.
var rangeGrammar = map[string][]string{
	"statement": {
		"SELECT d.id, <columns> FROM TABLE d WHERE <range>",
		"SELECT d.id, <columns> FROM TABLE d WHERE <range>",
		"SELECT d.id, <columns> FROM TABLE d WHERE <key> AND <range>",
		"SELECT d.id, <columns> FROM TABLE d WHERE <key> AND <range>",
		"SELECT d.id, <columns> FROM TABLE d WHERE <range> AND <range>",
		"SELECT d.id, <columns> FROM TABLE d WHERE <range> OR <range>",
		"SELECT d.id, <columns> FROM TABLE d WHERE <key> LIMIT 9999",
		"SELECT group_concat(id) FROM (SELECT d.id FROM TABLE d WHERE d.g + 0 = 1 AND d.n " +
			"AND d.state NOTNULL IN_ORDER LIMIT 9999)",
		"SELECT quote(d.<t>), d.id, <columns> FROM TABLE d WHERE <filter> ORDER BY d.<t><direction> LIMIT <size>",
		"SELECT quote(d.<t>), d.id, <columns> FROM TABLE d WHERE <filter> ORDER BY d.<t><direction> LIMIT <size>",
		"SELECT d.id, <columns> FROM plain e CROSS JOIN TABLE d ON <beside> WHERE e.id % <size> = 0 AND e.id < 40 * <size>",
		"SELECT e.id, (SELECT count(d.state) || '/' || total(d.state = 'A') FROM TABLE d WHERE d.g IS e.g AND " +
			"d.t > e.t AND d.t <= <time>) FROM plain e WHERE e.id % 211 = 0",
	},
	// Each is undone, after the rows that it has changed are listed.
	"write": {
		"<copy>, d.state FROM TABLE d WHERE <filter> ORDER BY d.<t><direction> LIMIT 99999",
		"<copy>, d.filtered FROM TABLE d WHERE <range>",
		"UPDATE r SET /**/ v = NULL, n = -1, clean = (SELECT d.filtered FROM TABLE d WHERE d.g IS r.g AND d.h IS r.h AND " +
			"d.<t> = r.<t> AND d.id = r.id) WHERE id BETWEEN <id> AND <id>",
		"UPDATE r SET v = NULL, n = -1, clean = d.state FROM TABLE d WHERE d.id = r.id AND <range>",
	},
	"copy": {
		"INSERT INTO r (id, g, h, t, clock, v, x, model, clean) " +
			"SELECT d.id + 100000, 2, d.h, d.t, d.clock, d.v, d.x, d.model",
	},
	"filter": {"1", "<key>", "<key>", "<range>", "<key> AND <range>", "d.state = 'C'"},
	"range": {
		"d.t <compares> <time>", "d.t <compares> <time>", "<between>", "<between>", "<between>", "d.t = <time>",
		"d.t IN (<time>, <time>, <time>)", "d.t <compares> <odd time>", "d.t IS NULL",
		"d.from_end = 0", "d.from_end = 0", "d.from_end < <size>", "d.from_end IN (0, <size>)", "d.from_end = '<size>'",
		"d.from_end IN (SELECT '<size>' UNION SELECT <size>)",
		"d.<rowid> = <id>", "d.<rowid> IN (<id>, <id>, <id>)", "d.<rowid> <compares> <id>", "<ids>", "<ids>",
	},
	"key": {
		"d.g = 2", "d.g = 1", "d.g = '2'", "d.g IS NULL", "d.g IN (1, 2)", "d.g = 2 AND d.h = 'a'", "d.h = 'a'",
		"d.g <compares> 2", "d.g <compares> '1'", "d.g <compares> CAST(2 AS INTEGER)", "d.h <compares> 'a'",
	},
	"beside": {"d.<rowid> = e.id", "d.g IS e.g AND d.h IS e.h AND d.t = e.t", "d.t = e.t"},
	"columns": {
		"<column>", "<column>", "<column>, <column>", "d.state, d.prob, d.filtered, d.p_value",
		"d.state, d.problem NOTNULL, d.from_end",
	},
	"column": {
		"d.state", "d.state", "d.prob", "d.filtered", "d.filtered_prob", "d.predicted", "d.surprise", "d.expected",
		"d.p_value", "d.residual", "d.since", "d.since", "d.from_end", "d.problem NOTNULL", "d.pos", "d.run",
		"d.expected_low", "d.expected_high", "d.cluster, d.cluster_prob",
	},
	"time": {"(SELECT t FROM r WHERE id = <id>)", "(SELECT +t FROM r WHERE id = <id>)"},
	"odd time": {
		"'2024'", "2024", "'2024-01-05'", "'1704400000'", "CAST(1704400000 AS INTEGER)", "1704400000.5", "NULL", "'z'",
	},
	"compares":  {"<", "<=", ">", ">="},
	"size":      {"1", "3", "50", "400"},
	"direction": {"", " DESC", " DESC"},
}

func (h *randomHistory) forms() map[string][]string {
	forms := map[string][]string{"rowid": {"id"}, "t": {"t"}}
	for range 6 {
		id := 1 + h.rng.IntN(h.rows)
		last := id + pick(h.rng, 0, 5, 30, 200)
		forms["id"] = append(forms["id"], fmt.Sprint(id))
		forms["ids"] = append(forms["ids"], fmt.Sprintf("d.<rowid> BETWEEN %d AND %d", id, last))
		forms["between"] = append(forms["between"],
			fmt.Sprintf("d.t BETWEEN (SELECT t FROM r WHERE id = %d) AND (SELECT t FROM r WHERE id = %d)", id, last))
	}
	if h.byRowid {
		forms["t"] = []string{"id"}
	}
	return forms
}

// sameRow allows for the rounding that the manual states, also within JSON.
func sameRow(got, want string) bool {
	isMark := func(r rune) bool { return strings.ContainsRune("|,:[]{}", r) }
	return slices.EqualFunc(strings.FieldsFunc(got, isMark), strings.FieldsFunc(want, isMark), func(a, b string) bool {
		x, xErr := strconv.ParseFloat(a, 64)
		y, yErr := strconv.ParseFloat(b, 64)
		return a == b || xErr == nil && yErr == nil && strings.ContainsAny(a+b, ".e") &&
			math.Abs(x-y) <= 1e-9*max(1, math.Abs(y))
	})
}

// rangeFault describes the first difference between two results. Where the limit falls among rows
// with the same time, either may have any of them, so only those that both have are compared.
func rangeFault(sql, gotText, wantText string) string {
	got, want := strings.Split(strings.TrimSpace(gotText), "\n"), strings.Split(strings.TrimSpace(wantText), "\n")
	if strings.HasPrefix(gotText, "error: ") || strings.HasPrefix(wantText, "error: ") || len(got) != len(want) {
		return fmt.Sprintf("gives %d rows: %.300s\nbut plain %d: %.300s", len(got), gotText, len(want), wantText)
	}
	timeOf := func(row string) string { return strings.Split(row, "|")[0] }
	idOf := func(row string) string { return strings.Split(row+"|", "|")[1] }
	if strings.Contains(sql, "ORDER BY") {
		if !slices.EqualFunc(got, want, func(a, b string) bool { return timeOf(a) == timeOf(b) }) {
			return fmt.Sprintf("gives the order %.300s\nbut plain %.300s", gotText, wantText)
		}
		last := timeOf(want[len(want)-1])
		end := slices.IndexFunc(want, func(row string) bool { return timeOf(row) == last })
		for _, row := range got[end:] {
			same := slices.IndexFunc(want, func(other string) bool { return idOf(other) == idOf(row) })
			if same >= 0 && !sameRow(row, want[same]) {
				return fmt.Sprintf("gives %s\nbut plain %s", row, want[same])
			}
		}
		got, want = got[:end], want[:end]
	}
	slices.Sort(got)
	slices.Sort(want)
	for i := range got {
		if !sameRow(got[i], want[i]) {
			return fmt.Sprintf("gives %s\nbut plain %s", got[i], want[i])
		}
	}
	return ""
}

const writesPerHistory = 2

// checkRanges returns how many windows stood for longer sequences.
func checkRanges(t *testing.T, seed uint64) (windows int) {
	return drawHistory(rand.New(rand.NewPCG(seed, 1))).create().check(t, seed)
}

func (h *randomHistory) check(t *testing.T, seed uint64) (windows int) {
	var statements []string
	for range statementsPerSource {
		sql := drawStatement(h.rng, rangeGrammar, h.forms()) + ";"
		statements = append(statements, strings.Replace(onDecoded.Replace(sql), "IN_ORDER", "", 1),
			strings.Replace(onPlain.Replace(sql), "IN_ORDER", "ORDER BY d.n", 1))
	}
	queries, forms := len(statements), h.forms()
	grammar := maps.Clone(rangeGrammar)
	grammar["statement"] = grammar["write"]
	for range writesPerHistory {
		sql := drawStatement(h.rng, grammar, forms) + ";"
		for _, on := range []*strings.Replacer{onDecoded, onPlain} {
			statements = append(statements, "BEGIN;", on.Replace(sql),
				"SELECT id, clean FROM r WHERE id > 100000 OR n = -1;", "ROLLBACK;")
		}
	}
	statements = append(statements, "SELECT hmm_debug() ->> 'windows';")
	host := hosts[int(seed%2)%len(hosts)]
	t.Run(fmt.Sprintf("history=%d/%s", seed, host.name), func(t *testing.T) {
		results := h.run(t, host, statements)
		for i := 0; i < queries; i += 2 {
			if fault := rangeFault(statements[i], results[i], results[i+1]); fault != "" {
				t.Errorf("%s\n%s", statements[i], fault)
			}
		}
		for write := range slices.Chunk(results[queries:len(statements)-1], 8) {
			if fault := rangeFault("", write[1]+write[2], write[5]+write[6]); fault != "" {
				t.Errorf("%s\n%s", statements[queries+1], fault)
			}
			queries += len(write)
		}
		windows = must(strconv.Atoi(strings.TrimSpace(results[len(statements)-1])))
		for _, sql := range h.setup {
			if t.Failed() {
				t.Logf("%.500s", sql)
			}
		}
	})
	return windows
}

func TestRandomRanges(t *testing.T) {
	const histories = 30
	walked := 0
	for seed := range uint64(histories) {
		if checkRanges(t, seed) > 0 {
			walked++
		}
	}
	if walked < histories/4 {
		t.Errorf("only %d of %d histories were read in windows", walked, histories)
	}
}

// The chains whose proofs are costly are read in windows too, where nothing else rules that out.
func TestRandomRangesOfCostlyChains(t *testing.T) {
	for seed, chain := range historyChains {
		if chain != manyStates && !strings.Contains(chain, "duration") {
			continue
		}
		h := drawHistory(rand.New(rand.NewPCG(uint64(seed), 2)))
		h.chain, h.family, h.clock = chain, historyFamilies[0], historyClocks[0]
		h.by, h.lengths, h.spacings, h.scale, h.indexed = "", []int{1500}, []float64{2}, 3, true
		h.byRowid = h.byRowid && !h.isTimed()
		h.labeled = false // with which a start or a transition of 0 could make the sequence impossible
		if h.create().check(t, 2*uint64(seed)) == 0 {
			t.Errorf("no window was read with %.200s", chain)
		}
	}
}

func TestRandomRangesWithLabels(t *testing.T) {
	for seed, chain := range []string{sticky, continuous, manyStates} {
		h := drawHistory(rand.New(rand.NewPCG(uint64(seed), 3)))
		h.chain, h.family, h.clock = chain, historyFamilies[0], historyClocks[0]
		h.by, h.lengths, h.spacings, h.scale, h.indexed = "", []int{1500}, []float64{2}, 3, true
		h.byRowid, h.labeled, h.startsAnywhere = false, true, true
		h.create()
		// The plain table comes from a decoded one too, so this makes sure that the labels are read.
		h.add("CREATE TABLE misread (rows CHECK (rows = 0))")
		h.add("INSERT INTO misread SELECT count(*) FROM plain WHERE known <> '' AND (state <> known OR prob < 0.999999)")
		if h.check(t, 2*uint64(seed)) == 0 {
			t.Errorf("no window was read with labels and %.200s", chain)
		}
	}
}
