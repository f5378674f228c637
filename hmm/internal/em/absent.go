package em

import "github.com/sqlite-hmm/sqlite-hmm/hmm/internal/infer"

// addFilled counts a whole sequence whose absent steps have been filled in.
func (c *Counter) addFilled(p piece, f *infer.Filled, at *borders) error {
	return f.Run(func() error {
		p.Source, p.to, p.places = *f.Source, f.Len(), f.Places
		return c.addPiece(&p, at)
	})
}

// countDepartures tells the visits at rows from those at absent steps. It takes the steps from lo on.
func (c *Counter) countDepartures(p *piece, lo int, gamma []float64) {
	stride := c.m.Kernels.Stride
	for t := lo; t < min(lo+len(gamma)/stride, p.Len()-1); t++ {
		if _, isThere := p.places.Row(t); isThere {
			c.counts.AddDepartures(gamma[(t-lo)*stride:][:c.m.States])
		}
	}
}
