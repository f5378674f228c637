package train

import (
	"fmt"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/em"
)

// checkLagged refuses a vector autoregression in which some channel has values only right after a gap, as one that is
// measured less often than the others does. It would keep its defaults, which have nothing to do with the data.
func (f *fitter) checkLagged() error {
	for _, e := range f.Emissions.Emitters {
		for c := e.First; c < e.End && e.End-e.First > 1; c++ {
			var seen bool
			lagged := slices.ContainsFunc(f.Samples, func(s em.Sample) bool {
				for t := range s.Len() {
					if s.Sequence[c : c+1].Observed(t) {
						if seen = true; e.HasCovariates(s.Sequence, t) {
							return true
						}
					}
				}
				f.meter().AddNumbers(s.Len())
				return false
			})
			if seen && !lagged {
				return fmt.Errorf("channel %d has no observations at steps that have the inputs and the lags of all the "+
					"channels that covary with it; fill in the gaps, or leave out covariance or lags", c)
			}
		}
	}
	return nil
}
