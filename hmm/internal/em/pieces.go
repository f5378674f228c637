package em

import (
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/chain"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/kernel"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// A chain that mixes forgets where it was. So the E-step cuts a long sequence into pieces that
// overlap, and counts the middle of each. They fit the processor's cache, and threads can share them.
// Two neighbours both give α and γ at their border. If those agree, then so does β, and by induction from
// the sequence's two ends both are the true ones. γ alone would prove nothing: in a symmetric model, what one piece
// misses before the border can equal what the other misses after it. If they disagree, the overlap was too
// short, and the E-step is done again with a longer one, or without cuts.
//
// By the same token, log P(sequence) = Σ log P(piece) − Σ log P(overlap).
var cuts = [...]struct{ margin, least, most int }{{48, 500, 2000}, {128, 1500, 2500}, {512, 6000, 8000}}

const (
	uncut           = len(cuts)
	mostCutStates   = 64
	borderTolerance = 1e-10 // relative, in each state
	negligibleShare = 1e-200
)

// A piece is a sequence, or a part of one.
type piece struct {
	emit.Source
	index         int          // of the sequence, as the caller numbered it
	weight        float64      // how often the data hold it; negative for an overlap
	from, to      int          // the steps that count
	opens, closes bool         // whether it has the sequence's first step, and its last
	border        int          // the number of the one at from; that at to is the next
	places        chain.Places // of its rows, if absent steps are filled in
}

// A cutting is a dataset in pieces.
type cutting struct {
	pieces   []piece
	borders  int
	channels int     // that are modelled
	gap      float64 // the dataset's
	lanes    work.Lazy[laneLayout]
}

// cut also takes sequences that are alike, and which the dataset's order has made neighbours, as one.
func (d *Data) cut(meter *work.Meter, level int) *cutting {
	c := &cutting{pieces: make([]piece, 0, len(d.Samples)), channels: d.Emissions.Channels, gap: d.Gap}
	c.lanes.Build = c.layOutLanes
	for i, next := 0, 0; i < len(d.Samples); i = next {
		s, copies := &d.Samples[i], 1
		for next = i + 1; next < len(d.Samples) && s.Labels == nil &&
			emit.Compare(&s.Source, &d.Samples[next].Source) == 0; next++ {
			copies++
		}
		meter.Add(200 * copies)
		whole := piece{Source: s.Source, index: s.Index, weight: float64(copies), to: s.Len(), opens: true, closes: true}
		count := 1
		if level < uncut {
			size := min(max(d.Steps/kernel.MostLanes, cuts[level].least), cuts[level].most)
			count = (s.Len() + size/2) / size
		}
		if count > 1 {
			c.addParts(whole, count, cuts[level].margin)
		} else if s.Len() > 0 {
			c.pieces = append(c.pieces, whole)
		}
	}
	return c
}

func (c *cutting) addParts(whole piece, count, margin int) {
	length := whole.Len()
	for k := range count {
		from, to := k*length/count, (k+1)*length/count
		lo, hi := max(0, from-margin), min(length, to+margin)
		c.pieces = append(c.pieces, piece{whole.Slice(lo, hi), whole.index, whole.weight, from - lo, to - lo, k == 0,
			k == count-1, c.borders - 1, nil})
		if k < count-1 {
			c.pieces = append(c.pieces, piece{Source: whole.Slice(to-margin, hi), index: whole.index, weight: -whole.weight})
			c.borders++
		}
	}
}

// A crossing holds a distribution at each border: a row from the piece before it, and one from the piece after.
type crossing struct {
	states int
	rows   []float64
}

// borders holds α and γ at each border.
type borders struct{ alpha, gamma crossing }

func newBorders(states, count int) *borders {
	rows := vec.Matrix(2, 2*states*count)
	return &borders{crossing{states, rows[0]}, crossing{states, rows[1]}}
}

func (b *borders) agree() bool { return b.alpha.agree() && b.gamma.agree() }

// note has fill give the distribution at a step of a piece, on any scale.
func (c *crossing) note(p *piece, fill func(row []float64, t int)) {
	side := func(number, t int) {
		row := c.rows[number*c.states:][:c.states]
		fill(row, t)
		vec.Divide(row, vec.Sum(row))
	}
	if p.weight > 0 && !p.opens {
		side(2*p.border+1, p.from)
	}
	if p.weight > 0 && !p.closes {
		side(2*p.border+2, p.to)
	}
}

func (c *crossing) agree() bool {
	for both := range slices.Chunk(c.rows, 2*c.states) {
		for i, before := range both[:c.states] {
			if after := both[c.states+i]; !(math.Abs(before-after) <= borderTolerance*max(before, after)+negligibleShare) {
				return false
			}
		}
	}
	return true
}
