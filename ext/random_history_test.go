package ext_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"time"
)

// A historyFamily gives the emission of a state at a level, and draws a value there. bad is one that it refuses.
type historyFamily struct {
	name     string
	emission func(level float64) string
	draw     func(rng *rand.Rand, level float64) string
	bad      string
}

func emissionAt(pattern string, f func(level float64) float64) func(float64) string {
	return func(level float64) string { return fmt.Sprintf(pattern, f(level)) }
}

func asItIs(level float64) float64   { return level }
func growing(level float64) float64  { return 3 * math.Exp(level/4) }
func logistic(level float64) float64 { return 1 / (1 + math.Exp(1-level/2)) }

func around(f func(level float64) float64) func(*rand.Rand, float64) string {
	return func(rng *rand.Rand, level float64) string { return fmt.Sprint(f(level + rng.NormFloat64())) }
}

// drawEach gives a step with a channel for each of some functions.
func drawEach(channels ...func(level float64) float64) func(*rand.Rand, float64) string {
	return func(rng *rand.Rand, level float64) string {
		var step []string
		for _, f := range channels {
			step = append(step, around(f)(rng, level))
		}
		return "'[" + strings.Join(step, ",") + "]'"
	}
}

func nearnessTo(own float64) func(float64) float64 {
	return func(level float64) float64 { return -(level - own) * (level - own) / 2 }
}

func drawShares(rng *rand.Rand, level float64) string {
	shares, sure := make([]any, 3), rng.Float64()
	for i := range shares {
		shares[i] = (1 - sure) / 2
	}
	shares[symbolAt(level)] = sure
	return fmt.Sprintf("'[%v,%v,%v]'", shares...)
}

func count(level float64) float64 { return math.Floor(growing(level)) }

var historyFamilies = []historyFamily{
	{"gaussian", emissionAt(`{"mean": %v, "variance": 1}`, asItIs), around(asItIs), "'n/a'"},
	{"gaussian", emissionAt(`{"mean": %v, "variance": 1, "ar": [0.3, -0.2]}`, asItIs), around(asItIs), "9e999"},
	{"gaussian", emissionAt(`{"mean": %v, "variance": 1, "coef": {"x": 0.5}}`, asItIs), around(asItIs), "x'00'"},
	{"student", emissionAt(`{"location": %v, "scale": 0.8, "df": 5}`, asItIs), around(asItIs), "'--'"},
	{"gamma", emissionAt(`{"mean": %v, "sd": 1.5}`, growing), around(growing), "-1"},
	{"lognormal", emissionAt(`{"log_mean": %v, "log_sd": 1}`, asItIs), around(math.Exp), "-1"},
	{"beta", emissionAt(`{"mean": %v, "precision": 20}`, logistic), around(logistic), "2"},
	{"vonmises", emissionAt(`{"mean": %v, "concentration": 9}`, logistic), around(logistic), "'north'"},
	{"poisson", emissionAt(`{"rate": %v}`, growing), around(count), "0.5"},
	{"negbin", emissionAt(`{"mean": %v, "size": 12}`, growing), around(count), "-3"},
	{"lognormal", emissionAt(`{"log_mean": %v, "log_sd": 1, "coef": {"x": 0.5}}`, asItIs), around(math.Exp), "-1"},
	{"categorical", func(level float64) string {
		return fmt.Sprintf(`{"0": %s, "1": %s, "2": %s, "coef": {"1": {"x": 1}}}`, sharesAt(level, "0.8", "0.1")...)
	}, drawSymbol, "'other'"},
	// These have several channels, in one column.
	{"gaussian", emissionAt(`{"mean": [%v, 0], "covariance": [[1, 0.3], [0.3, 4]], "ar": [[[0.2, 0.1], [0.5, -0.1]]]}`,
		asItIs), drawEach(asItIs, asItIs), "'n/a'"},
	{"classifier", emissionAt(`{"prior": %v}`, func(float64) float64 { return 1.0 / 3 }), drawShares, "'[2,0,0]'"},
	{"scores", func(float64) string { return "{}" },
		drawEach(nearnessTo(0), nearnessTo(2), nearnessTo(4)), "'[0,null,0]'"},
	// These two are symmetric, so that paths tie. In the second a sequence can be impossible.
	{"categorical", symbolsAt("0.8", "0.1"), drawSymbol, "'other'"},
	{"categorical", symbolsAt("0.8", "0.1"), drawSymbol, "'other'"},
	{"categorical", symbolsAt("1", "0"), drawSymbol, "7"},
}

func symbolAt(level float64) int { return min(2, int(math.Ceil(level/2))) }

func sharesAt(level float64, own, other string) []any {
	shares := []any{other, other, other}
	shares[symbolAt(level)] = own
	return shares
}

func symbolsAt(own, other string) func(float64) string {
	return func(level float64) string { return fmt.Sprintf("[%s, %s, %s]", sharesAt(level, own, other)...) }
}

func drawSymbol(rng *rand.Rand, level float64) string {
	return fmt.Sprint(pick(rng, symbolAt(level), symbolAt(level), symbolAt(level), rng.IntN(3)))
}

func (f historyFamily) hasChannels() bool {
	return strings.HasPrefix(f.draw(rand.New(rand.NewPCG(0, 0)), 0), "'[")
}

const sticky = `"transition": [[0.9, 0.06, 0.04], [0.02, 0.95, 0.03], [0.07, 0.08, 0.85]]`

const continuous = `"rates": [[0, 0.1, 0.05], [0.02, 0, 0.03], [0.2, 0, 0]], "time_unit": "1h"`

// manyStates has many faint copies of each of three states, which a chain soon leaves.
var manyStates = func() string {
	rows := make([]string, manyStatesCount)
	for i := range rows {
		row := slices.Repeat([]string{"0.001"}, manyStatesCount)
		row[i%3] = fmt.Sprint(1 - 0.001*(manyStatesCount-1))
		rows[i] = "[" + strings.Join(row, ", ") + "]"
	}
	return `"transition": [` + strings.Join(rows, ", ") + "]"
}()

const manyStatesCount = 66

// The keys of a document for each kind of chain. A step is an hour.
var historyChains = []string{
	sticky,
	sticky,
	`"transition": [[0.8, 0.1, 0.1], [0.1, 0.8, 0.1], [0.1, 0.1, 0.8]]`,
	`"transition": [[0.9998, 0.0001, 0.0001], [0.0002, 0.9997, 0.0001], [0.0001, 0.0003, 0.9996]]`,
	`"transition": [[0.9, 0.1, 0], [0, 0.85, 0.15], [0.2, 0, 0.8]]`,
	`"transition": [[0.99, 0.01, 0], [0, 0.99, 0.01], [0, 0, 1]]`,
	`"transition": [[0, 1, 0], [0, 0, 1], [1, 0, 0]]`,
	`"transition": [[0.8, 0.06, 0.04], [0.02, 0.9, 0.03], [0.07, 0.08, 0.84]], "stop": [0.1, 0.05, 0.01]`,
	sticky + `, "step": "1h"`,
	sticky + `, "step": "1h"`,
	continuous,
	sticky + `, "transition_coef": {"A": {"B": {"x": 2}}}`,
	sticky + `, "start_coef": {"B": {"x": 2}}`,
	sticky + `, "step": "1h", "transition_coef": {"A": {"B": {"x": 2}}}`,
	sticky + `, "step": "1h", "cycle": "1d", "cycle_coef": {"A": {"B": {"cos 1d": 2}}}`,
	continuous + `, "transition_coef": {"A": {"B": {"x": 2}}}`,
	`"transition": [[0.9, 0.1, 0], [0.2, 0.8, 0], [0, 0, 1]], "clusters": {"both": ["A", "B"], "last": ["C"]}`,
	`"transition": [[0.9, 0.099, 0.001], [0.2, 0.799, 0.001], [0, 0, 1]], "ends": ["C"]`,
	manyStates,
	`"transition": [[0, 0.6, 0.4], [0.5, 0, 0.5], [0.3, 0.7, 0]], "step": "1h", ` +
		`"duration": [{"mean": 8, "size": 3}, {"mean": 12, "size": 2}, {"mean": 5, "size": 0.7}]`,
	`"transition": [[0, 0.6, 0.4], [0.5, 0, 0.5], [0.3, 0.7, 0]], ` +
		`"duration": [{"mean": 3, "size": 1}, {"mean": 6, "size": 0.3}, {"mean": 1, "size": 1}]`,
	`"transition": [[0, 0.6, 0.4], [0.5, 0, 0.5], [0.3, 0.7, 0]], ` +
		`"duration": [{"mean": 8, "size": 3}, {"mean": 20, "size": 2}, {"mean": 5, "size": 9}]`,
	`"transition": [[0, 0.6, 0.4], [0.5, 0, 0.5], [0.3, 0.7, 0]], "first_stay": "ongoing", ` +
		`"duration": [{"mean": 8, "size": 30}, {"mean": 20, "size": 0.5}, {"mean": 5, "size": 9}]`,
}

// A historyClock spells an instant in the columns t and clock.
type historyClock struct {
	argument, declared string
	dated              bool // whether it is in seconds, as a step of an hour needs
	spell              func(rng *rand.Rand, at time.Time) string
}

func spelled(layouts ...string) func(*rand.Rand, time.Time) string {
	return func(rng *rand.Rand, at time.Time) string { return at.Format(pick(rng, layouts...)) }
}

func inSeconds(pattern string) func(*rand.Rand, time.Time) string {
	return func(_ *rand.Rand, at time.Time) string { return fmt.Sprintf(pattern, at.Unix()) }
}

func inZones(hours ...int) func(*rand.Rand, time.Time) string {
	return func(rng *rand.Rand, at time.Time) string {
		return at.In(time.FixedZone("", 3600*pick(rng, hours...))).Format("'2006-01-02T15:04-07:00', NULL")
	}
}

var historyClocks = []historyClock{
	{"t", "INTEGER", true, inSeconds("%d, NULL")},
	{"t", "", true, inSeconds("%d, NULL")},
	{"t", "REAL", false, inSeconds("%d / 36000.0, NULL")},
	{"t", "TEXT", true, inSeconds("%d - 1703808000, NULL")},
	{"(t, clock)", "INTEGER", false, inSeconds("%[1]d / 50000, %[1]d %% 50000")},
	{"t", "TEXT", true, spelled("'2006-01-02 15:04:05', NULL")},
	{"t", "DATETIME", true,
		spelled("'2006-01-02 15:04', NULL", "'2006-01-02T15:04:05Z', NULL", "'2006-01-02 3:04 PM', NULL")},
	{"(t, clock)", "TEXT", true, spelled("'2006-01-02', '15:04'")},
	{"t", "TEXT", true, inZones(0, 0, 2, -8, 14, -12, 24, -24)},
	{"t", "TEXT", true, inZones(-11, 13)},
	{"t", "", true, inZones(0, 0, 0, 0, 0, 0, 0, 0, 0, 20, -20)},
	{"t", "TEXT", true, func(rng *rand.Rand, at time.Time) string { // a week sorts after all the dates of its year
		if year, week := at.ISOWeek(); at.Weekday() == time.Monday && at.Hour()+at.Minute() == 0 {
			return fmt.Sprintf("'%d-W%02d', NULL", year, week)
		}
		return spelled("'2006-01-02 15:04', NULL", "'2006-01-02 15:04', NULL")(rng, at)
	}},
}

// A randomHistory is a database of a few long sequences:
//
//	r        the rows: id, g, h, t, clock, v, x, model, and what is known of them:
//	         n, the seconds of a step and NULL for a row to be left out, and clean, which is v unless that is bad
//	decoded  the decoded table
//	plain    an ordinary table with the rows that decoded must have
type randomHistory struct {
	script
	family historyFamily
	chain  string
	clock  historyClock

	skips, changes, hasRowid, byRowid bool
	by                                string
	runGap                            int // in hours
	rows                              int

	lengths  []int     // that a sequence may have
	spacings []float64 // that a model's levels may have, where those of the data are 2 apart
	scale    float64   // of both
	indexed  bool

	labeled, startsAnywhere bool
	level                   float64
}

const defaultLevel = 0.95

func drawHistory(rng *rand.Rand) *randomHistory {
	h := &randomHistory{
		script: script{rng: rng}, family: pick(rng, historyFamilies...), chain: pick(rng, historyChains...),
		skips: rng.IntN(3) == 0, changes: rng.IntN(3) == 0, hasRowid: rng.IntN(4) > 0,
		by: pick(rng, "", "g", "g", "g, h", "h, g"), lengths: []int{1, 60, 700, 700, 1500, 1500},
		spacings: []float64{0.3, 2, 2, 2}, scale: pick(rng, 1.0, 1, 3), indexed: rng.IntN(12) > 0,
		labeled: rng.IntN(5) == 0, level: pick(rng, defaultLevel, defaultLevel, defaultLevel, 0.6),
	}
	// One column holds either a whole step or one channel, and there is a score for each state.
	for h.family.hasChannels() && (h.hasInput() || h.chain == manyStates || h.has("ends")) {
		h.family = pick(rng, historyFamilies...)
	}
	for h.clock = pick(rng, historyClocks...); h.isTimed() && !h.clock.dated; {
		h.clock = pick(rng, historyClocks...)
	}
	h.byRowid = h.hasRowid && !h.isTimed() && !h.skips && rng.IntN(6) == 0
	return h
}

func (h *randomHistory) create() *randomHistory {
	h.saveModels()
	h.createRows()
	h.createDecoded()
	h.createPlain()
	if h.rng.IntN(4) == 0 {
		h.add("ANALYZE")
	}
	return h
}

func (h *randomHistory) has(key string) bool { return strings.Contains(h.chain, `"`+key+`"`) }

func (h *randomHistory) isTimed() bool { return h.has("step") || h.has("rates") }

func (h *randomHistory) hasInput() bool { return strings.Contains(h.chain+h.family.emission(0), `"x"`) }

// saveModels gives the second one its states in another order, so that runs must go by their names.
func (h *randomHistory) saveModels() {
	h.add("SELECT hmm_init()")
	for i, states := range []string{`"A", "B", "C"`, `"B", "A", "C"`} {
		spacing, inputs := h.scale*pick(h.rng, h.spacings...), ""
		if h.hasInput() {
			inputs = `"inputs": ["x"], `
		}
		start, emissions := pick(h.rng, "0.5, 0.3, 0.2", "0.5, 0.5, 0"), []string{}
		copyStart := ", 0"
		if h.startsAnywhere {
			start, copyStart = "0.5, 0.3, 0.2", ", 1e-12"
		}
		for state := 0; state < 3 || h.chain == manyStates && state < manyStatesCount; state++ {
			if emissions = append(emissions, h.family.emission(float64(state%3)*spacing)); state >= 3 {
				states, start = states+fmt.Sprintf(`, "copy %d"`, state), start+copyStart
			}
		}
		emission := "[" + strings.Join(emissions, ", ") + "]"
		if h.has("ends") {
			start, emission = "0.5, 0.5, 0", fmt.Sprintf(`{"A": %s, "B": %s}`, emissions[0], emissions[1])
		}
		h.add(`INSERT INTO hmm_save VALUES ('m%d', '{"family": %q, "states": [%s], "start": [%s], %s%s, "emission": %s}')`,
			i, h.family.name, states, start, inputs, h.chain, emission)
	}
}

func (h *randomHistory) createRows() {
	keys := []string{"1, 'a'", "2, 'a'", "2, NULL", "NULL, 'b'"}[:1+len(strings.Fields(h.by))]
	if h.by == "g" && h.rng.IntN(2) == 0 {
		keys = append(keys, "NULL, 'b'")
	}
	var rows []string
	for _, key := range keys {
		for _, row := range h.drawSequence(pick(h.rng, h.lengths...)) {
			rows = append(rows, key+", "+row)
		}
	}
	for late := 0; late < len(rows)/20 && !h.byRowid; late++ {
		i, j := h.rng.IntN(len(rows)), h.rng.IntN(len(rows))
		rows[i], rows[j] = rows[j], rows[i]
	}
	for i := range rows {
		rows[i] = fmt.Sprintf("(%d, %s)", i+1, rows[i])
	}
	h.rows = len(rows)
	h.add("CREATE TABLE r (id INTEGER PRIMARY KEY, g %s, h TEXT, t %s, clock, v, x, model, n, clean)",
		pick(h.rng, "", "INTEGER", "TEXT"), h.clock.declared)
	h.add("INSERT INTO r VALUES %s", strings.Join(rows, ", "))
	h.add("ALTER TABLE r ADD COLUMN known AS (CASE id %% 41 WHEN 0 THEN 'A' WHEN 1 THEN 'B' WHEN 2 THEN '' END)")
	if h.skips { // a later row with a larger value, which is left out with or without a rowid
		h.add("INSERT INTO r SELECT NULL, g, h, t, clock, x'ff', x, model, NULL, NULL FROM r, json_each('[1, 2]') " +
			"WHERE r.id %% 97 = 0")
	}
	if index := strings.Trim(h.by+pick(h.rng, ", t", ", t", ", t DESC", ", t, clock, v"), ", "); h.byRowid && h.by != "" {
		h.add("CREATE INDEX i ON r (%s)", h.by)
	} else if h.indexed {
		h.add("CREATE INDEX i ON r (%s)", index)
	}
}

// drawSequence returns the columns from t on.
func (h *randomHistory) drawSequence(length int) (rows []string) {
	rng, at := h.rng, time.Date(2023, time.December, 28, 0, 0, 0, 0, time.UTC)
	level, silent, model, tick := 0.0, 0, "0", time.Hour
	if !h.has("step") { // so that zones move rows further than a margin reaches
		tick = 10 * time.Minute
	}
	for step := range length {
		at = at.Add(tick * pick[time.Duration](rng, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 2, 5))
		if h.has("step") && h.has("duration") && rng.IntN(200) == 0 { // around and beyond what stays remember
			at = at.Add(tick * pick[time.Duration](rng, 300, 600, 1200, 20_000))
		}
		if rng.IntN(15) == 0 {
			level = h.scale * pick(rng, 0.0, 2, 4)
		}
		if h.changes && rng.IntN(120) == 0 {
			model = pick(rng, "0", "1", "1", "NULL")
		}
		if silent = max(0, silent-1); rng.IntN(300) == 0 {
			silent = pick(rng, 3, 40, 300)
		}
		clean, x, n := h.family.draw(rng, level), fmt.Sprintf("%.1f", rng.Float64()), fmt.Sprint(at.Unix())
		if silent > 0 {
			clean = "NULL"
		}
		t, v := h.clock.spell(rng, at), clean
		if h.has("start_coef") && step > 0 {
			x = "NULL"
		}
		switch flaw := rng.IntN(150); {
		case !h.skips || step == 0:
		case flaw == 0:
			v, clean = h.family.bad, "NULL"
		case flaw == 1:
			t, n = pick(rng, "NULL", "''", "'soon'", "'2024-01-32'", "'0000-00-00'", "x'00'")+", NULL", "NULL"
		case flaw == 2 && h.has("transition_coef") && step < length-1:
			x, n = pick(rng, "NULL", "'cold'"), "NULL"
		}
		if step == length-1 && step > 0 && h.has("ends") && n != "NULL" && rng.IntN(2) == 0 {
			v, clean = "'C'", "'C'"
		}
		if step == length-1 && h.has("rates") && h.has("transition_coef") { // no gap follows that would need its input
			if t, n = h.clock.spell(rng, at), fmt.Sprint(at.Unix()); !strings.Contains(h.family.emission(0), `"x"`) {
				x = "NULL"
			}
		}
		rows = append(rows, strings.Join([]string{t, v, x, model, n, clean}, ", "))
		// Each of these is too close to the one before, though the last is far enough from the row that is kept.
		for extra := 1; h.skips && h.has("step") && n != "NULL" && step%50 == 49 && extra <= 2; extra++ {
			at = at.Add(25 * time.Minute)
			rows = append(rows, strings.Join([]string{h.clock.spell(rng, at), clean, x, model, "NULL", "NULL"}, ", "))
		}
	}
	return rows
}

func (h *randomHistory) createDecoded() {
	arguments := "r"
	if !h.hasRowid {
		arguments = "s"
		h.add("CREATE VIEW s AS SELECT * FROM r")
	}
	arguments += pick(h.rng, ", model='m0'", ", model=1")
	if h.changes {
		arguments = arguments[:1] + ", model=model, model_prefix='m'"
	}
	if h.by != "" { // which the index may have in another order
		arguments += ", by=(" + strings.Replace(h.by, "h, g", "g, h", 1) + ")"
	}
	if !h.byRowid {
		arguments += ", time=" + h.clock.argument
	}
	if h.skips {
		arguments += ", errors='skip'"
	}
	if h.runGap = 1; h.has("step") && h.rng.IntN(2) == 0 {
		arguments, h.runGap = arguments+", run_gap='150m'", 2
	}
	h.add("CREATE VIRTUAL TABLE decoded USING hmm(%s, value=v%s)", arguments, h.stepArguments())
}

// stepArguments returns those that hmm_steps has no place for.
func (h *randomHistory) stepArguments() (arguments string) {
	if h.labeled {
		arguments = ", label=known"
	}
	if h.level != defaultLevel {
		arguments += fmt.Sprint(", level=", h.level)
	}
	return arguments
}

const historyColumns = "state, prob, filtered, filtered_prob, predicted, surprise, expected, p_value, residual, " +
	"expected_low, expected_high, cluster, cluster_prob"

// createPlain decodes each whole sequence under each model, and leaves the rest to window functions.
func (h *randomHistory) createPlain() {
	sequence, begins, since := strings.Trim(h.by+", NULL", ", "), "0", "t"
	if h.has("step") {
		begins = fmt.Sprintf("n - lag(n) OVER w >= %d.5 * 3600", h.runGap)
	}
	if h.byRowid {
		since = "id"
	} else if h.clock.dated && h.clock.argument != "t" {
		since = "t || ' ' || clock"
	} else if h.clock.argument != "t" {
		since = "json_array(t, clock) || ''"
	}
	h.add("CREATE TABLE kept AS SELECT *, dense_rank() OVER (ORDER BY %s) AS sequence, "+
		"iif(t GLOB '20??-*', datetime(n, 'unixepoch'), n) AS moment, "+
		"row_number() OVER w - 1 AS pos, count(*) OVER (PARTITION BY %[1]s) - row_number() OVER w AS from_end "+
		"FROM r WHERE n NOTNULL WINDOW w AS (PARTITION BY %[1]s ORDER BY n)", sequence)
	h.createSteps()
	h.add("CREATE INDEX by_id ON steps (id, model)")
	h.add("CREATE TABLE known AS SELECT *, "+
		"iif(state NOTNULL, sum(begins) OVER (PARTITION BY sequence ORDER BY n) - 1, NULL) "+
		"AS run FROM (SELECT *, state NOTNULL AND (state IS NOT lag(state) OVER w OR %s) AS begins "+
		"FROM kept LEFT JOIN steps USING (id, model) WINDOW w AS (PARTITION BY sequence ORDER BY n))", begins)
	h.add("CREATE TABLE plain AS SELECT r.*, pos, CAST(from_end AS INTEGER) AS from_end, run, since, %s, "+
		"nullif(r.n ISNULL OR r.v IS NOT r.clean AND r.model NOTNULL, 0) AS problem "+
		"FROM r LEFT JOIN (SELECT *, iif(state NOTNULL, first_value(%s) OVER "+
		"(PARTITION BY sequence, run ORDER BY n), NULL) AS since FROM known) USING (id)", historyColumns, since)
	h.add("CREATE INDEX plain_by_id ON plain (id)")
}

// createSteps takes the sequences as arrays or, if they need more arguments, from a source without an index.
func (h *randomHistory) createSteps() {
	if arguments := h.stepArguments(); arguments != "" {
		for _, model := range []string{"0", "1"} {
			h.add("CREATE VIRTUAL TABLE whole%s USING hmm(kept, model='m%[1]s', by=sequence, time=moment, value=clean%s)",
				model, arguments)
		}
		h.add("CREATE TABLE steps AS SELECT 0 AS model, id, %s FROM whole0 UNION ALL SELECT 1, id, %[1]s FROM whole1",
			historyColumns)
		return
	}
	step, id, keys := "clean", "s.t", "ids"
	if h.hasInput() {
		step += ", x"
	} else if h.family.hasChannels() {
		step = "json(clean)"
	}
	if h.isTimed() {
		id, keys = "ids ->> pos", "times"
	}
	h.add("CREATE TABLE steps AS SELECT q.model, %s AS id, %s FROM (SELECT key AS model, hmm_seq(n, %s) AS obs, "+
		"hmm_seq(n, moment) AS times, hmm_seq(n, kept.id) AS ids "+
		"FROM kept, json_each('[0, 1]') GROUP BY key, sequence) q, "+
		"hmm_steps('m' || q.model, obs, %s) s", id, historyColumns, step, keys)
}
