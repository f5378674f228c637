package main

import (
	"fmt"
	"math"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/chart"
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
	axis, time := timeAxis{since: p.since, until: p.until}, p.stepColumn("pos")+" + 1"
	axis.Label = "row"
	if p.time != nil && (len(p.time) == 1 || p.time[1] == "rowid") { // a time of several parts fits no axis
		axis.Label, time = p.time[0], column(p.time[0])
	}
	state := p.stepColumn("state")
	if p.filtered {
		state = p.stepColumn("filtered")
	}
	index := map[any]int{}
	visited, sequence := 0, 0
	query := fmt.Sprintf("SELECT %s FROM temp.%s r WHERE %s",
		strings.Join(append([]string{p.stepColumn("pos"), state, time}, expressions...), ", "), decodedTable, p.wanted)
	err := p.db.each(query, nil, func(row []any) error {
		if row[1] == nil {
			return fmt.Errorf("model %q gives a sequence probability 0, so it has no states to draw", p.name)
		}
		state, known := index[row[1]]
		if !known {
			state = slices.Index(p.figure.States, plain(row[1]))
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
	if err == nil && visited == 0 && p.since+p.until != "" {
		err = fmt.Errorf("no row of %q has its %s between --from and --to", p.table, axis.Label)
	} else if err == nil && visited == 0 {
		err = fmt.Errorf("table %q has no rows", p.table)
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
		if i := slices.Index(p.values, name); i >= 0 {
			r.symbolic, r.settled = !channelsOf(p.model).family(i).Numeric(), true
		}
		readers, expressions = append(readers, r), append(expressions, p.value(name))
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
			x = float64(r.symbolNumber(plain(value)))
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
	s := &chart.Series{Filtered: p.filtered, Level: p.unusual}
	if p.shown == nil {
		p.shown = without(p.values, p.absent)
	}
	readers, expressions := p.channelReaders(p.shown)
	if p.unusual > 0 {
		expressions = append(expressions, fmt.Sprintf("%s < %g", p.stepColumn("p_value"), p.unusual))
	}
	s.X, s.Path = make([]float64, 0, p.rows), make([]int32, 0, p.rows)
	for _, r := range readers {
		r.Values = make([]float64, 0, p.rows)
	}
	last := 0
	s.Axis, err = p.eachStep(expressions, func(at step) {
		if p.unusual > 0 && at.values[len(readers)] == int64(1) {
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
	if p.filtered {
		probs = "filtered_probs"
	}
	s.Stride, s.Posterior = 1+len(s.X)/min(mostSteps, mostNumbers/states), make([][]float64, states)
	return p.db.each(fmt.Sprintf("SELECT %s FROM temp.%s r WHERE %s BETWEEN ?1 AND ?2 AND (%[3]s - ?1) %% ?3 = 0 AND %s",
		p.stepColumn(probs), decodedTable, p.stepColumn("pos"), p.sequenceOnly),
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
	for i, member := range members(gjson.Parse(text)) {
		if member.Type == gjson.Number {
			numbers[i] = member.Num
		}
	}
	return numbers
}

func (p *plotter) addStrips() (err error) {
	s, previous := new(chart.Strips), 0
	s.Axis, err = p.eachStep([]string{p.sequenceName()}, func(at step) {
		if at.sequence != previous {
			s.Sequences = append(s.Sequences, chart.Strip{Name: plain(at.values[0]), First: len(s.X)})
		}
		s.X, s.Path, previous = append(s.X, at.x), append(s.Path, int32(at.state)), at.sequence
	})
	s.By, p.figure.Strips = strings.Join(p.by, ","), s
	return err
}
