package decoded

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/jsontext"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sequence"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
)

// A definition is the arguments of CREATE VIRTUAL TABLE ... USING hmm(...).
type definition struct {
	database, source       string       // the database may be empty
	model                  sqlite.Value // NULL if modelColumn gives it
	modelColumn            string
	modelPrefix            string // for that column's values
	by, time, value, label []string
	level                  float64
	skips                  bool    // whether bad values and rows are passed over
	runGap                 float64 // in seconds for a span; 0 if it is not given
}

const usage = "write hmm(source, model='name', by=column, time=column, value=column)"

const namePattern = `\s*("(?:[^"]|"")+"|'(?:[^']|'')+'|` + "`(?:[^`]|``)+`" + `|\[[^\]]+\]|[\w$\x{80}-\x{10ffff}]+)\s*`

var (
	oneName     = regexp.MustCompile(namePattern)
	sourceForm  = regexp.MustCompile(`^(?:` + namePattern + `\.)?` + namePattern + `$`)
	settingForm = regexp.MustCompile(`^(?:` + namePattern + `|\s*(?:[\d.]+\w*|'')\s*)$`)
	listForm    = regexp.MustCompile(`^(?:` + namePattern + `|\s*\(` + namePattern + `(?:,` + namePattern + `)*\)\s*)$`)
)

// unquote reads an identifier or a string as SQL spells it.
func unquote(name string) string {
	switch {
	case name == "" || !strings.Contains("\"'`[", name[:1]):
		return name
	case name[0] == '[':
		return name[1 : len(name)-1]
	}
	return strings.ReplaceAll(name[1:len(name)-1], name[:1]+name[:1], name[:1])
}

func parseDefinition(arguments []string) (*definition, error) {
	if len(arguments) == 0 {
		return nil, errors.New("it needs a source and a model; " + usage)
	}
	source := sourceForm.FindStringSubmatch(arguments[0])
	if source == nil {
		return nil, fmt.Errorf("the first argument is %s, but it must name a table or a view; %s",
			jsontext.Excerpt(arguments[0]), usage)
	}
	d := &definition{
		database: unquote(source[1]), source: unquote(source[2]), model: sqlite.NullValue, level: hmm.DefaultLevel,
	}
	var model []string
	lists := map[string]*[]string{
		"model": &model, "by": &d.by, "time": &d.time, "value": &d.value, "label": &d.label,
	}
	given := map[string]bool{}
	for _, argument := range arguments[1:] {
		key, text, _ := strings.Cut(argument, "=")
		key = strings.ToLower(strings.TrimSpace(key))
		list, set := lists[key], settings[key]
		switch {
		case set != nil && given[key]:
			return nil, fmt.Errorf("the argument %s is repeated; give it once", key)
		case set != nil:
			if given[key] = true; !settingForm.MatchString(text) || !set(d, unquote(strings.TrimSpace(text))) {
				return nil, fmt.Errorf("the argument %s is invalid; %s", jsontext.Excerpt(argument), settingsUsage)
			}
			continue
		case list == nil:
			return nil, fmt.Errorf("the argument %s is unknown; %s, and add any of label, errors, run_gap, level and "+
				"model_prefix", jsontext.Excerpt(argument), usage)
		case *list != nil:
			return nil, fmt.Errorf("the argument %s is repeated; give several columns as %[1]s=(a, b)", key)
		case !listForm.MatchString(text):
			return nil, fmt.Errorf("the argument %s must give a name or a list of names such as (a, b); "+
				"put any expression in a view", jsontext.Excerpt(argument))
		}
		for _, name := range oneName.FindAllStringSubmatch(text, -1) {
			if key != "model" { // its quotes tell a model from a column
				name[1] = unquote(name[1])
			}
			*list = append(*list, name[1])
		}
	}
	if len(model) != 1 {
		return nil, errors.New("it needs one model, as a quoted name, an id or a column; " + usage)
	}
	if len(d.label) > 1 {
		return nil, errors.New("label must be one column, which holds the names of states or NULL")
	}
	if id, ok := jsontext.PlainInt(model[0]); ok {
		d.model = sqlite.IntValue(id)
	} else if model[0][0] == '\'' {
		d.model = sqlite.TextValue(unquote(model[0]))
	} else {
		d.modelColumn = unquote(model[0])
	}
	if given["model_prefix"] && d.modelColumn == "" {
		return nil, errors.New("model_prefix goes before the value of a column; write model=column, without quotes")
	}
	return d, nil
}

const settingsUsage = "write errors='skip' or errors='fail', run_gap='15m' or a number, " +
	"level=0.95 or another share between 0 and 1, and model_prefix='text'"

// settings are the arguments that name no columns. Each reports whether its value is valid.
var settings = map[string]func(d *definition, value string) bool{
	"errors": func(d *definition, value string) bool {
		d.skips = strings.EqualFold(value, "skip")
		return d.skips || strings.EqualFold(value, "fail")
	},
	"run_gap": func(d *definition, value string) bool {
		span, err := sequence.NewClock(false, sqlite.TextValue(value))
		if err == nil {
			d.runGap = span.Tick()
		}
		return err == nil
	},
	"level": func(d *definition, value string) bool {
		var isNumber bool
		d.level, isNumber = jsontext.ParseDecimal([]byte(value))
		return isNumber && hmm.CheckLevel(d.level) == nil
	},
	"model_prefix": func(d *definition, value string) bool {
		d.modelPrefix = value
		return true
	},
}
