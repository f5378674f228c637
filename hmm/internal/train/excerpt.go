package train

import (
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
)

// A fit is checked on so many steps, and on fewer of many channels, in windows of consecutive ones.
const (
	leastExcerpt, mostExcerpt, excerptValues = 500, 2000, 8000
	excerptWindow                            = 100
)

// excerpt returns windows of the data without their outliers and ends: all, or some at even distances.
// It does not depend on the order in which the sequences came.
func (f *fitter) excerpt() (parts []emit.Sequence) {
	size := min(max(excerptValues/f.Emissions.Channels, leastExcerpt), mostExcerpt)
	const centered = 0.5
	f.EachWindow(size, excerptWindow, centered, func(i, k, windows int) {
		s := &f.Samples[i]
		if lo, hi := k*s.Len()/windows, min((k+1)*s.Len()/windows, s.Lifetime()); lo < hi {
			parts = append(parts, s.Slice(lo, hi).WithoutEnds())
		}
	})
	return parts
}
