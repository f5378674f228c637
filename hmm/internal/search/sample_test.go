package search

import (
	"slices"
	"testing"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/em"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/infer"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/initial"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/model"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/transit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
)

func TestFollowersLeaveRoomForOtherOptimaOfASample(t *testing.T) {
	even := [][]float64{{0.5, 0.5}, {0.5, 0.5}}
	letters := model.Params{Start: initial.Fixed(even[0]), Transitions: transit.Matrix{Prob: even},
		Emissions: []emit.Params{emit.Categorical{Prob: even}}}
	run := func(objective, visits float64, converged bool) *em.Run {
		return &em.Run{Params: letters, Objective: objective, Visits: []float64{visits, 6000 - visits}, Converged: converged}
	}
	runs := []*em.Run{
		run(-100, 2000, true),
		run(-100.05, 2000, true), // as near as a follower, but it has stopped
		run(-103, 2800, false),   // with other states
		run(-110, 2000, false),   // too far behind to tell
	}
	runs = slices.Insert(runs, 3, &em.Run{Params: letters, Objective: -103.5}) // which has not begun
	for i := range promoted {
		runs = append(runs, run(-100.2-0.2*float64(i), 3990, false))
	}
	f := &Searcher{isSample: true, within: new(infer.Workspace)}
	f.Data = &em.Data{Steps: 6000, Observations: 6000}
	want := vec.Map(runs[:promoted], (*em.Run).Score)
	if got := vec.Map(f.distinct(runs), (*em.Run).Score); !slices.Equal(got, want) {
		t.Errorf("the runs that go on score %v, want %v", got, want)
	}
	f.isSample = false
	slices.SortStableFunc(runs, better)
	want = vec.Map(runs[:finalists], (*em.Run).Score)
	if got := vec.Map(f.distinct(runs), (*em.Run).Score); !slices.Equal(got, want) {
		t.Errorf("on all the data, the runs that go on score %v, want %v", got, want)
	}
}
