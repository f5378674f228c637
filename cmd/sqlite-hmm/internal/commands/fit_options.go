package commands

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"

	"github.com/spf13/cobra"
	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/database"
	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/models"
)

// fitOptions holds the flags that stand for options of hmm_fit.
type fitOptions struct {
	structure structureOptions

	folds, criterion                                                     string
	states, orderBy, step, timeUnit, init, align, lags, outliers, others string
	families, regressOn, transitionOn, startOn, cycle                    []string
	continuous, durations, stdErrors                                     bool
}

func (o *fitOptions) addFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&o.states, "states", "",
		"a `number` of states (counting any ends), a range such as 2..5, their names, or auto (the default)")
	choiceFlag(cmd, &o.orderBy, "order-by", "what puts the states in order, and so names them", "mean", "variance",
		"share")
	o.structure.addFlags(cmd)
	families := append(models.FamilyNames(), "auto")
	flags.StringSliceVar(&o.families, "family", nil,
		"one `family`, or one for each value column: "+strings.Join(families, ", "))
	flags.StringSliceVar(&o.regressOn, "input", nil, "the `columns` to regress on")
	flags.StringVar(&o.lags, "lags", "", "the `number` of its own earlier values to regress on, or a range such as 0..3")
	choiceFlag(cmd, &o.outliers, "outliers", "what to do with isolated values far from all others", "drop", "keep")
	flags.StringVar(&o.step, "step", "", "the `span` between rows, such as 5m, so that gaps count")
	flags.StringSliceVar(&o.cycle, "cycle", nil, "the `spans` after which transitions repeat, such as 1d; needs --step")
	flags.BoolVar(&o.continuous, "continuous", false, "use continuous time, for rows at any times")
	flags.StringVar(&o.timeUnit, "time-unit", "", "the `span` that rates in continuous time are per (default 1d)")
	flags.StringSliceVar(&o.transitionOn, "transition-on", nil, "the `columns` that transitions depend on")
	flags.StringSliceVar(&o.startOn, "start-on", nil, "the `columns` that a sequence's first state depends on")
	flags.BoolVar(&o.durations, "durations", false, "learn how long each state's stays are")
	flags.BoolVar(&o.stdErrors, "std-errors", false, "work out standard errors")
	flags.StringVar(&o.folds, "folds", "", "cross-validate in this `number` of folds")
	choiceFlag(cmd, &o.criterion, "criterion", "what chooses among candidates: bic (the default), aic, icl or held_out",
		"bic", "aic", "icl", "held_out")
	flags.StringVar(&o.init, "init", "", "the `model` to start from")
	flags.StringVar(&o.align, "align", "", "the `model` whose state names to use")
	flags.StringVar(&o.others, "options", "{}", "further fitting options, as `JSON`")
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("family",
		cobra.FixedCompletions(families, cobra.ShellCompDirectiveNoFileComp)))
	for name, query := range map[string]string{
		"input": database.ColumnsQuery, "transition-on": database.ColumnsQuery, "start-on": database.ColumnsQuery,
		"init": database.ModelsQuery, "align": database.ModelsQuery,
	} {
		cobra.CheckErr(cmd.RegisterFlagCompletionFunc(name, completions(query)))
	}
}

// all returns the options, of which the flags overrule those in JSON.
func (o *fitOptions) all() (map[string]any, error) {
	var given map[string]json.RawMessage // a map of values would lose the order of a starting model's states
	if err := json.Unmarshal([]byte(o.others), &given); err != nil || given == nil {
		return nil, fmt.Errorf(`--options is %s; it must be a JSON object, such as '{"covariance": "full"}'`, o.others)
	}
	options := map[string]any{}
	for key, value := range given {
		if string(value) != "null" {
			options[key] = value
		}
	}
	set := func(key string, value any, isGiven bool) {
		if isGiven {
			options[key] = value
		}
	}
	set("states", o.statesOption(), o.states != "")
	set("order_by", o.orderBy, o.orderBy != "")
	set("family", strings.Join(o.families, ""), len(o.families) == 1)
	set("family", o.families, len(o.families) > 1)
	set("regress_on", o.regressOn, o.regressOn != nil)
	set("lags", rangeOrNumber(o.lags), o.lags != "")
	set("outliers", o.outliers, o.outliers != "")
	set("step", numberOrText(o.step), o.step != "")
	set("cycle", o.cycle, o.cycle != nil)
	set("time", "continuous", o.continuous || string(given["time"]) == `"continuous"`)
	set("time_unit", o.timeUnit, o.timeUnit != "")
	set("transition_on", o.transitionOn, o.transitionOn != nil)
	set("start_on", o.startOn, o.startOn != nil)
	set("durations", true, o.durations)
	set("std_errors", true, o.stdErrors)
	set("folds", numberOrText(o.folds), o.folds != "")
	set("criterion", o.criterion, o.criterion != "")
	set("init", o.init, o.init != "")
	set("align", o.align, o.align != "")
	return options, o.structure.setIn(options)
}

func (o *fitOptions) statesOption() any {
	if strings.Contains(o.states, ",") {
		return strings.Split(o.states, ",")
	}
	return rangeOrNumber(o.states)
}

var wholeRange = regexp.MustCompile(`^(\d+)\.\.(\d+)$`)

func rangeOrNumber(text string) any {
	if ends := wholeRange.FindStringSubmatch(text); ends != nil {
		return []any{numberOrText(ends[1]), numberOrText(ends[2])}
	}
	return numberOrText(text)
}

func numberOrText(text string) any {
	if json.Unmarshal([]byte(text), new(float64)) == nil {
		return json.RawMessage(text)
	}
	return text
}
