package chart

import (
	"cmp"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Prevalence holds the share of the sequences in each state, by the time since their first rows.
type Prevalence struct {
	Label           string
	Times           []float64
	Expected, Found [][]float64 // by time and state
}

// A Move is a sequence's change of state. It comes from [Outside] at its first row, and goes there at its last.
type Move struct {
	Time     float64
	From, To int
}

// Outside stands for the state of a sequence that is not being followed.
const Outside = -1

// Shares returns those of the states at some rising times. If censored, a sequence that has left is taken to go on
// as the others in its state do, which is the estimate of Aalen and Johansen. Otherwise it no longer counts.
func Shares(moves []Move, states int, times []float64, censored bool) (all [][]float64) {
	shares, counts, total := make([]float64, states), make([]float64, states), 0.0
	for _, m := range moves {
		if m.From == Outside {
			counts[m.To]++
			total++
		}
	}
	for state, count := range counts {
		shares[state] = count / total
	}
	moves = slices.DeleteFunc(slices.Clone(moves), func(m Move) bool { return m.From == Outside })
	slices.SortStableFunc(moves, func(a, b Move) int { return cmp.Compare(a.Time, b.Time) })
	// A sequence still counts at the time of its last row.
	var leaving []int
	leave := func() {
		for _, state := range leaving {
			counts[state]--
			total--
		}
		leaving = leaving[:0]
	}
	each := make([]float64, states) // the share that one sequence of a state stands for
	for _, time := range times {
		for leave(); len(moves) > 0 && moves[0].Time <= time; {
			now := moves[0].Time
			for state, count := range counts {
				each[state] = shares[state] / max(1, count)
			}
			for ; len(moves) > 0 && moves[0].Time == now; moves = moves[1:] {
				if m := moves[0]; m.To == Outside {
					leaving = append(leaving, m.From)
				} else {
					shares[m.From], counts[m.From] = shares[m.From]-each[m.From], counts[m.From]-1
					shares[m.To], counts[m.To] = shares[m.To]+each[m.From], counts[m.To]+1
				}
			}
			if now < time {
				leave()
			}
		}
		for state := 0; state < states && !censored; state++ {
			shares[state] = counts[state] / max(1, total)
		}
		all = append(all, slices.Clone(shares))
	}
	return all
}

func (f *Figure) prevalencePlot() *plot.Plot {
	v, p := f.Prevalence, plot.New()
	p.X.Min, p.X.Max, p.X.Label.Text = 0, v.Times[len(v.Times)-1], label(v.Label, 60)
	p.X.Tick.Marker = Axis{}.ticks()
	p.Y.Min, p.Y.Max, p.Y.Label.Text = 0, 1, "share: model (line) and rows (dots)"
	p.Add(painter(func(c draw.Canvas, at func(x, y float64) vg.Point) {
		for state := range f.States {
			var line []vg.Point
			dot := draw.GlyphStyle{Color: stateColour(state), Radius: 1.8, Shape: draw.CircleGlyph{}}
			for i, time := range v.Times {
				line = append(line, at(time, v.Expected[i][state]))
				c.DrawGlyphNoClip(dot, at(time, v.Found[i][state]))
			}
			c.StrokeLines(draw.LineStyle{Color: dot.Color, Width: 1.5}, line)
		}
	}))
	addKey(p, f.States, stateColour)
	return p
}
