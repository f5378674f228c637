package train

import (
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
)

// A fit is checked on so many steps, and on fewer of many channels, in windows of consecutive ones.
const (
	leastExcerpt, mostExcerpt, excerptValues = 500, 2000, 8000
	excerptWindow                            = 100
)

// excerpt returns windows of the data without their outliers: all, or some at even distances.
// It does not depend on the order in which the sequences came.
func (f *fitter) excerpt() (parts []emit.Sequence) {
	size := min(max(excerptValues/f.Emissions.Channels, leastExcerpt), mostExcerpt)
	chance, due := float64(size)/float64(f.Steps), 0.5
	for i := range f.Samples {
		s := &f.Samples[i]
		windows := max(1, s.Len()/excerptWindow)
		for k := 0; k < windows && s.Len() > 0; k++ {
			if due += chance; due >= 1 {
				due--
				parts = append(parts, s.Slice(k*s.Len()/windows, (k+1)*s.Len()/windows).Sequence)
			}
		}
	}
	return parts
}
