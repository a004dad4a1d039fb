package simulation

import (
	"flag"
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
)

var (
	seeds     = flag.Uint64("seeds", 2000, "how many APIs to simulate")
	firstSeed = flag.Uint64("first", 0, "the seed to begin with")
)

// TestTheGuaranteesHold names the first seed that breaks each check. To see its calls:
//
//	go test ./internal/simulation -first SEED -seeds 1
func TestTheGuaranteesHold(t *testing.T) {
	failures, succeeded := map[string][]uint64{}, map[string]int{}
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		// The clock is simulated too, so waits take no time.
		synctest.Test(t, func(t *testing.T) {
			w := newWorld(seed)
			w.live()
			for step, count := range w.succeeded {
				succeeded[step] += count
			}
			if len(w.broken) > 0 {
				check, _, _ := strings.Cut(w.broken[0], `"`)
				failures[check] = append(failures[check], seed)
				if *seeds == 1 {
					t.Log(strings.Join(w.trace, "\n"))
				}
			}
		})
	}
	for _, check := range slices.Sorted(maps.Keys(failures)) {
		t.Errorf("%s (%d seeds, such as %d)", check, len(failures[check]), failures[check][0])
	}
	t.Logf("steps that succeeded: %v", succeeded)
	// An engine that refused everything would break no guarantee.
	for step := range mostCalls {
		if *seeds >= 100 && uint64(succeeded[step]) < *seeds/4 {
			t.Errorf("only %d of the %s steps succeeded", succeeded[step], step)
		}
	}
}
