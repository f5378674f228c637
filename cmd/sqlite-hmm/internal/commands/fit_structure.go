package commands

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/output"
)

// structureOptions holds the flags that say what is known of the chain.
type structureOptions struct {
	observed              bool
	start                 string
	ends, moves, clusters []string
}

func (o *structureOptions) addFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.BoolVar(&o.observed, "observed", false, "take each value as the state itself")
	flags.StringSliceVar(&o.ends, "ends", nil, "the `values` that end a sequence for good, such as dead")
	flags.StringSliceVar(&o.moves, "moves", nil,
		"the only changes of state: forward, next, or `pairs` such as well:ill,ill:dead")
	choiceFlag(cmd, &o.start, "start", "where sequences begin", "free", "first", "stationary")
	flags.StringSliceVar(&o.clusters, "clusters", nil,
		"a `number` of kinds of sequence, their names, or those with their numbers of states, such as a:3,b:4")
}

func (o *structureOptions) setIn(options map[string]any) (err error) {
	if o.observed {
		options["observed"] = true
	}
	if o.ends != nil {
		options["ends"] = o.ends
	}
	if o.start != "" {
		options["start"] = o.start
	}
	switch {
	case slices.ContainsFunc(o.clusters, isPair):
		options["clusters"], err = objectOfPairs("--clusters", o.clusters, func(sizes []string) any {
			return numberOrText(strings.Join(sizes, ","))
		})
	case len(o.clusters) == 1:
		options["clusters"] = numberOrText(o.clusters[0])
	case o.clusters != nil:
		options["clusters"] = o.clusters
	}
	if len(o.moves) == 1 && !isPair(o.moves[0]) {
		options["moves"] = o.moves[0]
	} else if o.moves != nil && err == nil {
		options["moves"], err = objectOfPairs("--moves", o.moves, func(targets []string) any { return targets })
	}
	return err
}

func isPair(text string) bool { return strings.Contains(text, ":") }

// objectOfPairs gives each name before a colon a value for all that follows it. It keeps the order of the names, which
// a map would lose.
func objectOfPairs(flag string, pairs []string, value func(seconds []string) any) (json.RawMessage, error) {
	var firsts, members []string
	seconds := map[string][]string{}
	for _, pair := range pairs {
		first, second, _ := strings.Cut(pair, ":")
		if strings.Count(pair, ":") != 1 {
			return nil, fmt.Errorf("%s holds %q, but each of its pairs has one colon; for other names, use --options",
				flag, pair)
		}
		if seconds[first] == nil {
			firsts = append(firsts, first)
		}
		seconds[first] = append(seconds[first], second)
	}
	for _, first := range firsts {
		members = append(members, output.JSON(first)+":"+output.JSON(value(seconds[first])))
	}
	return json.RawMessage("{" + strings.Join(members, ",") + "}"), nil
}
