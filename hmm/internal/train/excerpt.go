package train

import (
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
)

// A fit is checked on so many steps, and on fewer of many channels, in windows of consecutive ones.
const (
	leastExcerpt, mostExcerpt, excerptValues = 500, 2000, 8000
	excerptWindow                            = 100
)

// excerpt returns the data without their outliers or, if they are large, windows at even distances.
// It does not depend on the order in which the sequences came.
func (f *fitter) excerpt() (parts []emit.Sequence) {
	size := min(max(excerptValues/f.Emissions.Channels, leastExcerpt), mostExcerpt)
	chance, due := float64(size)/float64(f.Steps), 0.5
	for i := range f.Samples {
		s, windows := &f.Samples[i], 1
		if chance < 1 {
			windows = max(1, s.Len()/excerptWindow)
		}
		for k := 0; k < windows && s.Len() > 0; k++ {
			if due += chance; due >= 1 {
				due--
				parts = append(parts, s.Slice(k*s.Len()/windows, (k+1)*s.Len()/windows).Sequence)
			}
		}
	}
	return parts
}
