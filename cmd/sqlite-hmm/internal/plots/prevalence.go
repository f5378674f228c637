package plots

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/chart"
	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/ident"
	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/output"
	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/sources"
	"github.com/sqlite-hmm/sqlite-hmm/ext/instant"
	"github.com/tidwall/gjson"
)

// A cohort is the decoded sequences, each from its first row. Its times are numbers that the model can read.
type cohort struct {
	moves   []chart.Move
	spans   []float64
	origins []origin
	step    float64 // or 0 in continuous time
	unit    string
}

// An origin is all that a model's expectation of a sequence depends on.
type origin struct {
	inputs string  // the first value of each, as a JSON object
	time   float64 // only with a cycle
}

func (p *plotter) addPrevalence() error {
	c, err := p.readCohort()
	if err != nil {
		return err
	}
	v := &chart.Prevalence{Label: c.unit + " since the first row", Times: c.times()}
	if len(v.Times) < 2 {
		return fmt.Errorf("the sequences of %q do not last beyond their first rows; check --by and --time", p.Table)
	}
	v.Found = chart.Shares(c.moves, len(p.figure.States), v.Times, p.Model.Stop == nil)
	v.Expected, err = p.expectedShares(c.origins, v.Times)
	for i := range v.Times {
		v.Times[i] /= cmp.Or(c.step, 1)
	}
	p.figure.Prevalence = v
	return err
}

func (p *plotter) readCohort() (*cohort, error) {
	c, time, perUnit := &cohort{step: 1, unit: "rows"}, p.StepColumn("pos"), 1.0
	if p.Model.MeasuresTime() {
		time = sources.Column(p.Time[0])
	}
	if step := gjson.ParseBytes(p.Model.Step); step.Exists() {
		seconds, _ := instant.ParseSpan(step.Str)
		c.step, c.unit = cmp.Or(seconds, step.Num), "steps of "+step.String()
	} else if p.Model.Rates != nil {
		c.step, c.unit = 0, p.Time[0]
	}
	if p.Model.TimeUnit != "" {
		perUnit, _ = instant.ParseSpan(p.Model.TimeUnit)
		c.unit = "units of " + p.Model.TimeUnit
	}
	inputs := ident.Joined(p.Model.Inputs, func(name string) string { return ident.Literal(name) + ", " + p.Value(name) })
	var sequence any
	var known map[string]any // the first value of each input in that
	var first, last float64
	state := chart.Outside
	moveTo := func(next int) {
		if next != state {
			c.moves, state = append(c.moves, chart.Move{Time: last, From: state, To: next}), next
		}
	}
	_, err := p.eachStep([]string{"quote(" + p.SequenceKey() + ")", time, "json_object(" + inputs + ")"}, func(at step) {
		t := sources.InUnits(at.values[1], perUnit)
		if at.values[0] != sequence {
			moveTo(chart.Outside)
			sequence, first, c.spans = at.values[0], t, append(c.spans, 0)
			c.origins, known = append(c.origins, origin{}), map[string]any{}
			if p.Model.Cycle != nil {
				c.origins[len(c.origins)-1].time = t
			}
		}
		if own := &c.origins[len(c.origins)-1]; own.inputs == "" {
			for name, value := range gjson.Parse(output.Plain(at.values[2])).Map() {
				if known[name] == nil && value.Type != gjson.Null && value.Raw != `""` {
					known[name] = value.Value()
				}
			}
			if len(known) == len(p.Model.Inputs) {
				own.inputs = output.JSON(known)
			}
		}
		if last = t - first; c.step > 0 {
			last = c.step * math.Round(last/c.step)
		}
		c.spans[len(c.spans)-1] = last
		moveTo(at.state)
	})
	moveTo(chart.Outside)
	c.origins = slices.DeleteFunc(c.origins, func(o origin) bool { return o.inputs == "" })
	if err == nil && len(c.origins) == 0 {
		err = fmt.Errorf("no sequence of %q has a value for each input (%s); check --value", p.Table,
			strings.Join(p.Model.Inputs, ", "))
	}
	return c, err
}

// times returns evenly spaced ones. They stop where so few sequences remain that the shares say little.
func (c *cohort) times() (times []float64) {
	const mostIntervals, fewRemain = 60, 50
	slices.Sort(c.spans)
	end := cmp.Or(c.spans[len(c.spans)-1-len(c.spans)/fewRemain], c.spans[len(c.spans)-1])
	width, step := end/mostIntervals, 1.0
	if c.step > 0 {
		width, step = math.Ceil(math.Round(end/c.step)/mostIntervals), c.step
	}
	for i := 0.0; end > 0 && i*width*step <= end*(1+1e-9); i++ {
		times = append(times, i*width*step)
	}
	return times
}

// expectedShares averages the model's forecasts from some origins, or from an even sample of many.
func (p *plotter) expectedShares(origins []origin, times []float64) ([][]float64, error) {
	const mostOrigins = 300
	weights := map[origin]float64{}
	for _, o := range origins {
		weights[o]++
	}
	total := float64(len(origins))
	if len(weights) > mostOrigins {
		weights, total = map[origin]float64{}, mostOrigins
		for i := range mostOrigins {
			weights[origins[i*len(origins)/mostOrigins]]++
		}
	}
	shares := make([][]float64, len(times))
	for i := range shares {
		shares[i] = make([]float64, len(p.figure.States))
	}
	for _, o := range slices.SortedFunc(maps.Keys(weights), func(a, b origin) int {
		return cmp.Or(cmp.Compare(a.time, b.time), strings.Compare(a.inputs, b.inputs))
	}) {
		forecast, err := p.forecastFrom(o, times)
		if err != nil {
			return nil, err
		}
		for i, step := range forecast {
			for state, name := range p.figure.States {
				shares[i][state] += step.Get("states").Get(gjson.Escape(name)).Num * weights[o] / total
			}
		}
	}
	return shares, nil
}

// forecastFrom returns a step of a forecast for each time.
func (p *plotter) forecastFrom(o origin, times []float64) (steps []gjson.Result, err error) {
	model, ahead := ident.Literal(p.Model.JSON), fmt.Sprint(int(times[len(times)-1])+1)
	if p.Model.Inputs != nil {
		model = fmt.Sprintf("hmm_at(%s, %s)", model, ident.Literal(o.inputs))
	}
	if p.Model.MeasuresTime() {
		shifted := make([]float64, len(times))
		for i, time := range times {
			shifted[i] = o.time + time
		}
		ahead = ident.Literal(output.JSON(shifted))
	}
	var forecast string
	err = p.DB.Get(&forecast, fmt.Sprintf("SELECT hmm_forecast(%s, '[]', %s)", model, ahead))
	if steps = gjson.Parse(forecast).Array(); err != nil || p.Model.MeasuresTime() {
		return steps, err
	}
	for i, time := range times {
		steps[i] = steps[int(time)]
	}
	return steps[:len(times)], nil
}
