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
	sequence   int // counts those that have begun
	pos, state int
	x          float64
	values     []any
}

// eachStep visits the wanted rows that lie between --from and --to, and returns their axis.
func (p *plotter) eachStep(expressions []string, visit func(step)) (chart.Axis, error) {
	axis, time := timeAxis{since: p.Since, until: p.Until}, p.StepColumn("pos")+" + 1"
	axis.Label = "row"
	if p.Time != nil && (len(p.Time) == 1 || p.Time[1] == "rowid") { // a time of several parts fits no axis
		axis.Label, time = p.Time[0], sources.Column(p.Time[0])
	}
	state := p.StepColumn("state")
	if p.Filtered {
		state = p.StepColumn("filtered")
	}
	index := map[any]int{}
	visited, sequence := 0, 0
	query := fmt.Sprintf("SELECT %s FROM %s WHERE %s",
		strings.Join(append([]string{p.StepColumn("pos"), state, time}, expressions...), ", "), sources.Decoded, p.wanted)
	err := p.DB.Each(query, nil, func(row []any) error {
		if row[1] == nil {
			return fmt.Errorf("model %q gives a sequence probability 0, so it has no states to draw", p.Name)
		}
		state, known := index[row[1]]
		if !known {
			state = slices.Index(p.figure.States, output.Plain(row[1]))
			index[row[1]] = state
		}
		if row[0] == int64(0) {
			sequence++
		}
		x, inRange, err := axis.place(row[2])
		if inRange && err == nil {
			visit(step{sequence, int(row[0].(int64)), state, x, row[3:]})
			visited++
		}
		return err
	})
	if err == nil && visited == 0 && p.Since+p.Until != "" {
		err = fmt.Errorf("no row of %q has its %s between --from and --to", p.Table, axis.Label)
	} else if err == nil && visited == 0 {
		err = fmt.Errorf("table %q has no rows", p.Table)
	}
	return axis.Axis, err
}

// A channelReader collects a column. One that the model does not describe holds symbols if its first value is a word.
type channelReader struct {
	chart.Channel
	symbolic, settled bool
	index             map[string]int
}

func (p *plotter) channelReaders(names []string) (readers []*channelReader, expressions []string) {
	for _, name := range names {
		r := &channelReader{Channel: chart.Channel{Name: name}, index: map[string]int{}}
		if i := slices.Index(p.Values, name); i >= 0 {
			r.symbolic, r.settled = !p.Model.Numeric(i), true
		}
		readers, expressions = append(readers, r), append(expressions, p.Value(name))
	}
	return readers, expressions
}

func (r *channelReader) add(value any) {
	x := math.NaN()
	if value != nil && value != "" {
		if !r.settled {
			r.symbolic, r.settled = math.IsNaN(number(value)), true
		}
		if r.symbolic {
			x = float64(r.symbolNumber(output.Plain(value)))
		} else {
			x = number(value)
		}
	}
	r.Values = append(r.Values, x)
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
	last := 0
	s.Axis, err = p.eachStep(expressions, func(at step) {
		if p.Unusual > 0 && at.values[len(readers)] == int64(1) {
			s.Unusual = append(s.Unusual, len(s.X))
		}
		s.X, s.Path, last = append(s.X, at.x), append(s.Path, int32(at.state)), at.pos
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
	return p.addProbabilities(s, last+1-len(s.X), last)
}

// addProbabilities reads those of the steps from first to last, or of a long series an even sample of them.
func (p *plotter) addProbabilities(s *chart.Series, first, last int) error {
	const mostSteps, mostNumbers = 30_000, 1_000_000
	states, probs := len(p.figure.States), "probs"
	if p.Filtered {
		probs = "filtered_probs"
	}
	s.Stride, s.Posterior = 1+len(s.X)/min(mostSteps, mostNumbers/states), make([][]float64, states)
	return p.DB.Each(fmt.Sprintf("SELECT %s FROM %s WHERE %s BETWEEN ?1 AND ?2 AND (%[3]s - ?1) %% ?3 = 0 AND %s",
		p.StepColumn(probs), sources.Decoded, p.StepColumn("pos"), p.sequenceOnly),
		[]any{int64(first), int64(last), int64(s.Stride)},
		func(row []any) error {
			for state, prob := range numbersIn(row[0], states) {
				s.Posterior[state] = append(s.Posterior[state], prob)
			}
			return nil
		})
}

// numbersIn returns a number, or the members of a JSON array or object, with NaN for those that are null.
func numbersIn(value any, count int) []float64 {
	numbers := slices.Repeat([]float64{math.NaN()}, count)
	text, isJSON := value.(string)
	if !isJSON {
		numbers[0] = number(value)
	}
	for i, member := range models.Members(gjson.Parse(text)) {
		if member.Type == gjson.Number {
			numbers[i] = member.Num
		}
	}
	return numbers
}

func (p *plotter) addStrips() (err error) {
	s, previous := new(chart.Strips), 0
	s.Axis, err = p.eachStep([]string{p.SequenceName()}, func(at step) {
		if at.sequence != previous {
			s.Sequences = append(s.Sequences, chart.Strip{Name: output.Plain(at.values[0]), First: len(s.X)})
		}
		s.X, s.Path, previous = append(s.X, at.x), append(s.Path, int32(at.state)), at.sequence
	})
	s.By, p.figure.Strips = strings.Join(p.By, ","), s
	return err
}
