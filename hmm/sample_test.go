package hmm

import (
	"reflect"
	"testing"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
)

// A sample that may stop grows as it goes, and one that cannot is reserved whole.
func TestAStopThatNeverComesChangesNoSample(t *testing.T) {
	for _, kinds := range emissionKinds[2:] {
		p := generator{Random: stats.NewRandom(1, 1)}.params(3, false, kinds)
		wantStates, want, _ := must(New(p)).Sample(10_000, 7)
		p.Stop = vec.Filled(3, 1e-300)
		states, got, err := must(New(p)).Sample(10_000, 7)
		if err != nil || len(states) != 10_000 || !reflect.DeepEqual(states, wantStates) || !reflect.DeepEqual(got, want) {
			t.Errorf("%v: the %d steps differ (%v)", kinds, len(states), err)
		}
	}
}
