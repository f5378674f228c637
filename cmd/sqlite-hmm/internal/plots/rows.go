package plots

import (
	"fmt"
	"math"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/chart"
	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/ident"
	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/models"
	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/output"
	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/sources"
	"github.com/tidwall/gjson"
)

// A step is a decoded row, with the further values that were asked for.
type step struct {
	state  int
	x      float64
	values []any
}

// eachStep visits the wanted rows that lie between --from and --to, and returns their axis.
func (p *plotter) eachStep(expressions []string, visit func(step)) (chart.Axis, error) {
	axis := p.Axis()
	state := p.StepColumn("state")
	if p.Filtered {
		state = p.StepColumn("filtered")
	}
	index := map[any]int{}
	visited := 0
	// The period is tested here, since a call from SQL for each row would double the time of a long picture.
	columns, timeAt := append([]string{state, axis.Time}, expressions...), 1
	if p.hasRange() && p.period.Time != axis.Time {
		columns, timeAt = append(columns, p.period.Time), len(columns)
	}
	query := fmt.Sprintf("SELECT %s FROM %s WHERE %s", strings.Join(columns, ", "), sources.Decoded, p.wanted)
	err := p.DB.Each(query, nil, func(row []any) error {
		if p.hasRange() {
			if within, err := p.period.Contains(row[timeAt]); !within {
				return err
			}
		}
		if row[0] == nil {
			return fmt.Errorf("model %q gives a sequence probability 0, so it has no states to draw", p.Name)
		}
		state, known := index[row[0]]
		if !known {
			state = slices.Index(p.figure.States, output.Plain(row[0]))
			index[row[0]] = state
		}
		x, err := axis.Place(row[1])
		if err == nil {
			visit(step{state, x, row[2:]})
			visited++
		}
		return err
	})
	if err == nil && visited == 0 && p.hasRange() {
		err = fmt.Errorf("no row of %q has its %s between --from and --to", p.Table, p.period.Label)
	} else if err == nil && visited == 0 {
		err = fmt.Errorf("table %q has no rows", p.Table)
	}
	return chart.Axis{Label: axis.Label, Calendar: axis.Calendar}, err
}

// A channelReader collects a column. One that the model does not describe holds symbols if its first value is a word.
type channelReader struct {
	chart.Channel
	symbolic, settled bool
	index             map[string]int
	ends              []string // which are no values
}

func (p *plotter) channelReaders(names []string) (readers []*channelReader, expressions []string) {
	for _, name := range names {
		r := &channelReader{Channel: chart.Channel{Name: name}, index: map[string]int{}}
		if i := slices.Index(p.Values, name); i >= 0 {
			r.symbolic, r.settled = !p.Model.Numeric(i), true
			if i == 0 && !r.symbolic {
				r.ends = p.Model.Ends
			}
		}
		readers, expressions = append(readers, r), append(expressions, p.Value(name))
	}
	return readers, expressions
}

func (r *channelReader) add(value any) {
	x := math.NaN()
	if value != nil && value != "" && !r.isEnd(value) {
		if !r.settled {
			r.symbolic, r.settled = math.IsNaN(sources.Number(value)), true
		}
		if r.symbolic {
			x = float64(r.symbolNumber(output.Plain(value)))
		} else {
			x = sources.Number(value)
		}
	}
	r.Values = append(r.Values, x)
}

func (r *channelReader) isEnd(value any) bool {
	return slices.ContainsFunc(r.ends, func(end string) bool {
		return value == end || sources.Number(value) == sources.Number(end)
	})
}

func (r *channelReader) symbolNumber(symbol string) int {
	i, known := r.index[symbol]
	if !known {
		i = len(r.Symbols)
		r.index[symbol], r.Symbols = i, append(r.Symbols, symbol)
	}
	return i
}

func (p *plotter) addSeries() (err error) {
	s := &chart.Series{Filtered: p.Filtered, Level: p.Unusual}
	if p.Shown == nil {
		p.Shown = ident.Without(p.Values, p.Absent)
	}
	readers, expressions := p.channelReaders(p.Shown)
	if p.Unusual > 0 {
		expressions = append(expressions, fmt.Sprintf("%s < %g", p.StepColumn("p_value"), p.Unusual))
	}
	s.X, s.Path = make([]float64, 0, p.rows), make([]int32, 0, p.rows)
	for _, r := range readers {
		r.Values = make([]float64, 0, p.rows)
	}
	s.Axis, err = p.eachStep(expressions, func(at step) {
		if p.Unusual > 0 && at.values[len(readers)] == int64(1) {
			s.Unusual = append(s.Unusual, len(s.X))
		}
		s.X, s.Path = append(s.X, at.x), append(s.Path, int32(at.state))
		for i, r := range readers {
			r.add(at.values[i])
		}
	})
	if err != nil {
		return err
	}
	for _, r := range readers {
		s.Channels = append(s.Channels, r.Channel)
	}
	p.figure.Series = s
	debug.FreeOSMemory() // or the second decoding would add to the peak of the first
	return p.addProbabilities(s)
}

// addProbabilities reads those of the steps that are drawn, or of a long series an even sample of them.
func (p *plotter) addProbabilities(s *chart.Series) error {
	const mostSteps, mostNumbers = 30_000, 1_000_000
	states, probs := len(p.figure.States), "probs"
	if p.Filtered {
		probs = "filtered_probs"
	}
	s.Stride, s.Posterior = 1+len(s.X)/min(mostSteps, mostNumbers/states), make([][]float64, states)
	sampled, err := p.everyNth(s.Stride)
	if err != nil {
		return err
	}
	return p.DB.Each(fmt.Sprintf("SELECT %s FROM %s WHERE %s AND %s", p.StepColumn(probs), sources.Decoded, p.sequenceOnly,
		sampled), nil,
		func(row []any) error {
			for state, prob := range numbersIn(row[0], states) {
				s.Posterior[state] = append(s.Posterior[state], prob)
			}
			return nil
		})
}

// everyNth returns a condition that picks evenly among the rows of a series.
func (p *plotter) everyNth(n int) (string, error) {
	if !p.hasRange() {
		return fmt.Sprintf("%s %% %d = 0", p.StepColumn("pos"), n), nil
	}
	seen := 0
	return "hmm_sampled(" + p.period.Time + ")", p.DB.Define("hmm_sampled", func(t any) (bool, error) {
		drawn, err := p.period.Contains(t)
		if drawn {
			seen++
		}
		return drawn && (seen-1)%n == 0, err
	})
}

// numbersIn returns a number, or the members of a JSON array or object, with NaN for those that are null.
func numbersIn(value any, count int) []float64 {
	numbers := slices.Repeat([]float64{math.NaN()}, count)
	text, isJSON := value.(string)
	if !isJSON {
		numbers[0] = sources.Number(value)
	}
	for i, member := range models.Members(gjson.Parse(text)) {
		if member.Type == gjson.Number {
			numbers[i] = member.Num
		}
	}
	return numbers
}

func (p *plotter) addStrips() (err error) {
	s, previous, clusters := new(chart.Strips), any(nil), p.Model.Clusters()
	for _, cluster := range clusters {
		s.Clusters = append(s.Clusters, cluster.Name)
	}
	s.Axis, err = p.eachStep([]string{p.SequenceName(), "quote(" + p.SequenceKey() + ")"}, func(at step) {
		if len(s.X) == 0 || at.values[1] != previous {
			s.Sequences = append(s.Sequences, chart.Strip{Name: output.Plain(at.values[0]), First: len(s.X),
				Cluster: models.ClusterOf(clusters, p.Model.States[max(0, at.state)])})
		}
		s.X, s.Path, previous = append(s.X, at.x), append(s.Path, int32(at.state)), at.values[1]
	})
	s.By, p.figure.Strips = strings.Join(p.By, ","), s
	return err
}
