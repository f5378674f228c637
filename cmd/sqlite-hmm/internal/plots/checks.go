package plots

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/chart"
	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/output"
	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/sources"
)

func (p *plotter) addResiduals() error {
	residuals := make([][]float64, len(p.Values))
	_, err := p.eachStep([]string{p.StepColumn("residual")}, func(at step) {
		for i, x := range numbersIn(at.values[0], len(residuals)) {
			if !math.IsNaN(x) {
				residuals[i] = append(residuals[i], x)
			}
		}
	})
	for i, values := range residuals {
		if values != nil {
			p.figure.Residuals = append(p.figure.Residuals, chart.Channel{Name: p.Values[i], Values: values})
		}
	}
	if err == nil && p.figure.Residuals == nil {
		err = fmt.Errorf("model %q gives these rows no residuals, as only numbers have them; try --kind distributions",
			p.Name)
	}
	return err
}

func (p *plotter) addDistributions() error {
	var varies bool
	err := p.DB.Get(&varies,
		"SELECT count(*) > 0 FROM hmm_estimates(?) WHERE parameter IN ('coef', 'ar', 'probs')", p.Name)
	if err == nil && varies {
		err = fmt.Errorf("in model %q a state's distribution changes from row to row, with its inputs, lags or totals; "+
			"check it with --kind residuals", p.Name)
	}
	if err != nil {
		return err
	}
	readers, expressions := p.channelReaders(p.Values)
	weights := make([][]float64, len(readers)) // of the states, among the rows that have the channel
	for i := range weights {
		weights[i] = make([]float64, len(p.figure.States))
	}
	_, err = p.eachStep(expressions, func(at step) {
		if slices.Contains(p.Model.Ends, p.figure.States[at.state]) {
			return
		}
		for i, r := range readers {
			if r.add(at.values[i]); !math.IsNaN(r.Values[len(r.Values)-1]) {
				weights[i][at.state]++
			}
		}
	})
	for i := 0; i < len(readers) && err == nil; i++ {
		family := p.Model.FamilyOf(i).String()
		h := chart.NewHistogram(readers[i].Channel, chart.Support{
			Counts:   family == "poisson" || family == "negbin",
			Positive: family == "gamma" || family == "lognormal" || family == "beta",
		})
		if h != nil {
			h.Weights, p.figure.Histograms = weights[i], append(p.figure.Histograms, h)
			h.Densities, err = p.densities(i, h)
		}
	}
	if err == nil && p.figure.Histograms == nil {
		err = fmt.Errorf("the rows of %q have no values to draw", p.Table)
	}
	return err
}

// densities returns each state's at the points of a histogram. They are the first forward probabilities
// of a plain model with the same emissions, in which every state is as likely to start.
func (p *plotter) densities(channel int, h *chart.Histogram) ([][]float64, error) {
	document := map[string]any{}
	for _, key := range strings.Fields("family states ends symbols channels emission unknown backoff rare_words") {
		if member := p.Model.Key(key); member.Exists() {
			document[key] = json.RawMessage(member.Raw)
		}
	}
	states := len(p.figure.States)
	even := slices.Repeat([]float64{1 / float64(states)}, states)
	stays := make([][]float64, states)
	for state := range stays {
		stays[state] = make([]float64, states)
		stays[state][state] = 1
	}
	document["start"], document["transition"] = even, stays

	var sequences [][]any
	for _, point := range h.Points() {
		values := make([]any, len(p.Values))
		if values[channel] = point; len(values) > 1 {
			point = values
		}
		sequences = append(sequences, []any{point})
	}
	densities, cell := make([][]float64, states), 0
	return densities, p.DB.Each("SELECT alpha FROM json_each(?) point CROSS JOIN hmm_trellis(?, point.value)",
		[]any{output.JSON(sequences), output.JSON(document)}, func(row []any) error {
			densities[cell%states] = append(densities[cell%states], float64(states)*sources.Number(row[0]))
			cell++
			return nil
		})
}
