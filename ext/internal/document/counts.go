package document

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/jsontext"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// Fingerprint identifies the model's names and parameters, so that counts cannot be applied to another.
func (m *Model) Fingerprint(meter *work.Meter) (string, error) {
	text, err := m.JSON(nil, meter)
	digest := sha256.New()
	if err == nil {
		err = work.InParts(meter, text, func(part []byte) { digest.Write(part) })
	}
	return hex.EncodeToString(digest.Sum(nil)[:8]), err
}

// WriteCounts returns the result of hmm_counts. Its lists run over the model's states and symbols in order.
func WriteCounts(c *hmm.Counts, fingerprint string, meter *work.Meter) (_ []byte, err error) {
	var w jsontext.Writer
	list := func(key string, count int, write func(i int) (size int)) {
		if count == 0 {
			return
		}
		w.Key(key).Open('[')
		for i := 0; i < count && err == nil; i++ {
			if size := write(i); err == nil {
				err = w.AddValues(meter, size)
			}
		}
		w.Close(']')
	}
	matrix := func(key string, rows [][]float64) {
		list(key, len(rows), func(i int) int {
			w.Reals(rows[i])
			return len(rows[i])
		})
	}
	moments := func(key string, all []hmm.Moments) {
		list(key, len(all), func(i int) int {
			w.Open('{').Key("weight").Real(all[i].Weight)
			w.Key("count").Reals(all[i].Count)
			w.Key("mean").Reals(all[i].Mean)
			w.Key("scatter").Reals(all[i].Scatter)
			w.Close('}')
			return len(all[i].Scatter)
		})
	}
	format := 1
	if c.Logits != nil || c.Ended != nil ||
		slices.ContainsFunc(c.Emissions, func(e hmm.EmissionCounts) bool { return e.Resolution != nil }) {
		format = 2
	}
	if c.StartLogits != nil || len(c.Ended) > len(c.Start) {
		format = 3
	}
	w.Open('{').Key("format").Int(format)
	w.Key("model").Text(fingerprint)
	w.Key("log_likelihood").Real(c.LogLikelihood)
	w.Key("sequences").Int(int(c.Sequences))
	w.Key("observations").Int(int(c.Observations))
	w.Key("start").Reals(c.Start)
	w.Key("stop").Reals(c.Stop)
	matrix("transition", c.Transition)
	moments("start_logits", c.StartLogits)
	moments("logits", c.Logits)
	matrix("ended", c.Ended)
	matrix("lasted", c.Lasted)
	list("emission", len(c.Emissions), func(i int) int {
		w.Open('{')
		matrix("symbols", c.Emissions[i].Symbols)
		moments("moments", c.Emissions[i].Moments)
		moments("data", c.Emissions[i].Data)
		resolutions := c.Emissions[i].Resolution
		list("resolution", len(resolutions), func(channel int) int {
			w.Open('{').Key("values").Reals(resolutions[channel].Values)
			w.Key("counts").Reals(resolutions[channel].Counts)
			w.Key("least_change").Real(resolutions[channel].LeastChange)
			w.Close('}')
			return 2 * len(resolutions[channel].Values)
		})
		w.Close('}')
		return 1
	})
	w.Close('}')
	return w.Bytes, err
}

// resolutionItems bounds the numbers in one channel's [hmm.Resolution].
const resolutionItems = 2048

// A countsReader keeps its first error, so that the reading can run straight through.
type countsReader struct {
	meter *work.Meter
	room  int64 // for further items
	err   error
}

// ParseCounts reads the result of WriteCounts. [hmm.Counts.Add] checks its shape.
func (m *Model) ParseCounts(text []byte, fingerprint string, meter *work.Meter) (*hmm.Counts, error) {
	r := &countsReader{meter: meter, room: m.Model.Size()/8 + resolutionItems*int64(len(m.Layout.Channels))}
	r.room += 4 * hmm.MaxAges * int64(len(m.Params.Durations))
	var doc value
	if doc, r.err = jsontext.Parse(text, meter); r.err == nil {
		if err := checkFormat(doc, meter); err != nil {
			return nil, fmt.Errorf("the counts: %w", err)
		}
	}
	top := r.fields(doc, "format", "model", "log_likelihood", "sequences", "observations", "start", "stop", "transition",
		"start_logits", "logits", "ended", "lasted", "emission")
	c := &hmm.Counts{
		LogLikelihood: r.number(top["log_likelihood"]), Sequences: r.count(top["sequences"]),
		Observations: r.count(top["observations"]),
		Start:        r.numbers(top["start"]), Stop: r.numbers(top["stop"]),
		Transition: listOf(r, top["transition"], r.numbers), Logits: listOf(r, top["logits"], r.moments),
		StartLogits: listOf(r, top["start_logits"], r.moments),
		Ended:       listOf(r, top["ended"], r.numbers), Lasted: listOf(r, top["lasted"], r.numbers),
		Emissions: listOf(r, top["emission"], func(v value) hmm.EmissionCounts {
			e := r.fields(v, "symbols", "moments", "data", "resolution")
			return hmm.EmissionCounts{
				Symbols: listOf(r, e["symbols"], r.numbers), Moments: listOf(r, e["moments"], r.moments),
				Data: listOf(r, e["data"], r.moments), Resolution: listOf(r, e["resolution"], r.resolution),
			}
		}),
	}
	if r.err != nil {
		return nil, fmt.Errorf("the counts must be a result of hmm_counts, unchanged: %w", r.err)
	}
	if top["model"].Text() != fingerprint {
		return nil, errors.New("the counts come from a different model; give hmm_update the model that hmm_counts was given")
	}
	return c, nil
}

func (r *countsReader) fields(v value, known ...string) (members map[string]value) {
	if r.err == nil {
		members, r.err = fields(v, r.meter, "the JSON", known...)
	}
	return members
}

func (r *countsReader) number(v value) (x float64) {
	if r.err == nil {
		x, r.err = number(v, "the JSON")
	}
	return x
}

func (r *countsReader) count(v value) int64 { return int64(math.Min(r.number(v), 1<<53)) }

func (r *countsReader) numbers(v value) []float64 { return listOf(r, v, r.number) }

func (r *countsReader) moments(v value) hmm.Moments {
	m := r.fields(v, "weight", "count", "mean", "scatter")
	return hmm.Moments{Weight: r.number(m["weight"]), Count: r.numbers(m["count"]), Mean: r.numbers(m["mean"]),
		Scatter: r.numbers(m["scatter"])}
}

func (r *countsReader) resolution(v value) hmm.Resolution {
	m := r.fields(v, "values", "counts", "least_change")
	return hmm.Resolution{Values: r.numbers(m["values"]), Counts: r.numbers(m["counts"]),
		LeastChange: r.number(m["least_change"])}
}

func listOf[T any](r *countsReader, v value, read func(value) T) (list []T) {
	if r.err == nil {
		r.err = v.Each(r.meter, func(_, item value) error {
			r.room--
			if r.room < 0 {
				return errors.New("they are larger than the model's")
			}
			list = append(list, read(item))
			return r.err
		})
	}
	return list
}
