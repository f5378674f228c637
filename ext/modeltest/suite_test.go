// Package modeltest draws models, data and options at random, and checks what must hold of every fit.
// It knows the product only through SQL.
//
// A seed gives a scenario, built from the rows of [families], [modelFeatures] and [fitFeatures].
// It then meets each row of [checks]. Three of those have tables of their own:
// [probes], [equivalents] and [transformations].
package modeltest

import (
	"cmp"
	"flag"
	"math/rand/v2"
	"os"
	"runtime"
	"runtime/debug"
	"strconv"
	"strings"
	"testing"
	"time"
)

// The heap is so small that collecting it, and profiling it each time, would take a third of the run.
func TestMain(m *testing.M) {
	runtime.MemProfileRate = 0
	debug.SetGCPercent(1000)
	m.Run()
}

// quickSeeds is as many scenarios as take about ten seconds.
const quickSeeds = 150

func TestRandomModels(t *testing.T) {
	clear(comparingSeeds)
	for seed := range uint64(quickSeeds) {
		runSeed(t, seed)
	}
	if strings.Contains(flag.Lookup("test.run").Value.String(), "/") {
		return // only some seeds or checks have run
	}
	for _, c := range checks {
		t.Logf("%s compared something in %d seeds", c.name, comparingSeeds[c.name])
		if comparingSeeds[c.name] < leastComparingSeeds {
			t.Errorf("the check %s compared something in only %d seeds", c.name, comparingSeeds[c.name])
		}
	}
}

// A check passes in silence where it finds nothing to compare, so each must do that in at least so many seeds.
const leastComparingSeeds = 5

// Checks run one at a time, and count here.
var (
	comparisons    int
	comparingSeeds = map[string]int{} // by check
)

// compared counts a comparison of a result with what it should be, and returns its outcome.
func compared(outcome bool) bool {
	comparisons++
	return outcome
}

func TestStressModels(t *testing.T) {
	if os.Getenv("HMM_STRESS") == "" {
		t.Skip("set HMM_STRESS to run")
	}
	first, err := strconv.ParseUint(cmp.Or(os.Getenv("HMM_SEED"), strconv.FormatInt(time.Now().UnixMilli(), 10)), 10, 64)
	if err != nil {
		t.Fatal("HMM_SEED:", err)
	}
	span, err := time.ParseDuration(cmp.Or(os.Getenv("HMM_STRESS_TIME"), "3m"))
	if err != nil {
		t.Fatal("HMM_STRESS_TIME:", err)
	}
	seed := first
	for end := time.Now().Add(span); seed == first || time.Now().Before(end); seed++ {
		runSeed(t, seed)
	}
	t.Logf("%d cases from seed %d", seed-first, first)
}

func runSeed(t *testing.T, seed uint64) {
	t.Run(strconv.FormatUint(seed, 10), func(t *testing.T) {
		s := &scenario{session: connect(t), Rand: rand.New(rand.NewPCG(seed, 0))}
		defer func() {
			if t.Failed() {
				t.Logf("%d states, lengths %v, %q\nfor its SQL: HMM_STRESS=1 HMM_SEED=%d HMM_STRESS_TIME=0s "+
					"go test -v -run Stress ./ext/modeltest -artifacts -outputdir /tmp", len(s.states), s.lengths, s.traits, seed)
			}
		}()
		s.draw()
		if !s.fitOrRefuse() {
			return
		}
		s.forgetOutliers()
		for _, c := range checks {
			if c.applies(s) {
				t.Run(c.name, func(t *testing.T) {
					own := *s // with draws of its own, so that it does the same when it runs alone
					own.session, own.Rand = s.within(t), rand.New(rand.NewPCG(seed, 1))
					before := comparisons
					c.run(&own)
					if comparisons > before {
						comparingSeeds[c.name]++
					}
				})
			}
		}
	})
}
