package hmm

import (
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/kernel"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/param"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// byChannel returns the shape that each channel would have alone.
func byChannel(shapes []Shape) (each []Shape) {
	for _, shape := range shapes {
		channels := max(1, shape.Channels)
		shape.Channels, shape.Full = 1, false
		each = append(each, slices.Repeat([]Shape{shape}, channels)...)
	}
	return each
}

// alternatives returns the other shapes that allow a channel's values, and have all that its own has. Counts with
// zeros come without a mass at zero and then with one.
func alternatives(meter *work.Meter, sequences []Sequence, channel int, own Shape) (shapes []Shape) {
	low, high, zeros := math.Inf(1), math.Inf(-1), false
	values := channelOf(sequences, channel)
	for _, part := range values {
		for _, x := range part {
			if !math.IsNaN(x) {
				low, high, zeros = min(low, x), max(high, x), zeros || x == 0
			}
		}
		meter.AddNumbers(len(part))
	}
	kinds := screened
	// Any number is an angle, so only those that fill a turn are taken for such.
	const turn, slack = 2 * math.Pi, 0.05
	fillsTurn := high-low > (1-slack)*turn && high-low < turn+slack
	if fillsTurn && (math.Abs(low) < slack*turn || math.Abs(low+high) < slack*turn) {
		kinds = append(slices.Clone(kinds), VonMisesFamily)
	}
	for _, family := range slices.Sorted(slices.Values(kinds)) {
		d := family.Describe()
		shape := Shape{Family: family, Channels: 1, On: own.On, Lags: own.Lags,
			Zero: d.TakesZero && (own.Zero || zeros && !d.Whole)}
		if own.On != nil && !d.TakesInputs || own.Lags > 0 && !d.TakesLags ||
			!allows(meter, Shape{Family: family, Zero: shape.Zero}, values) {
			continue
		}
		if family != own.Family {
			shapes = append(shapes, shape)
		}
		if d.TakesZero && zeros && !shape.Zero {
			shape.Zero = true
			shapes = append(shapes, shape)
		}
	}
	return shapes
}

// channelOf returns one channel's values in each sequence that has steps.
func channelOf(sequences []Sequence, channel int) (values [][]float64) {
	for _, seq := range sequences {
		if seq.Len() > 0 {
			values = append(values, seq[channel].Values)
		}
	}
	return values
}

func allows(meter *work.Meter, shape Shape, values [][]float64) bool {
	e, err := likeShape(shape).Flat(1).Compile(meter, kernel.For(kernel.Best(), 1), param.Inputs{})
	for i := 0; i < len(values) && err == nil; i++ {
		_, err = e.Check(emit.Sequence{{Values: values[i]}}, len(values[i]))
		meter.AddNumbers(len(values[i]))
	}
	return err == nil
}
