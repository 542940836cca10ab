package chaos

import (
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
)

var (
	firstSeed = flag.Uint64("seed", 1, "the first seed")
	seeds     = flag.Uint64("seeds", 30, "how many seeds to run")
	repeat    = flag.Uint64("repeat", 10, "run one seed in this many twice, and compare the traces")
	showTrace = flag.Bool("show-trace", false, "log each seed's trace")
)

func simulate(t *testing.T, seed uint64, withAuctions bool) (w *world) {
	dir := t.TempDir()
	synctest.Test(t, func(t *testing.T) {
		w = newWorld(t, seed, dir, withAuctions)
		defer w.end()
		w.storm()
		w.calm()
		w.checkBooks()
	})
	return w
}

// runSeeds returns how often each thing has happened.
func runSeeds(t *testing.T, count uint64, withAuctions bool) map[string]int {
	var mu sync.Mutex
	total := map[string]int{}
	t.Run("seed", func(t *testing.T) {
		for seed := *firstSeed; seed < *firstSeed+count; seed++ {
			t.Run(fmt.Sprint(seed), func(t *testing.T) {
				t.Parallel()
				w := simulate(t, seed, withAuctions)
				if *showTrace {
					t.Log("\n" + strings.Join(w.trace, "\n"))
				}
				if seed%*repeat == 0 && !t.Failed() {
					compareTraces(t, w.trace, simulate(t, seed, withAuctions).trace)
				}
				mu.Lock()
				defer mu.Unlock()
				for what, times := range w.counts {
					total[what] += times
				}
			})
		}
	})
	for _, what := range slices.Sorted(maps.Keys(total)) {
		t.Logf("%9d %s", total[what], what)
	}
	return total
}

func TestFaultsBreakNoPromiseOfAnAuction(t *testing.T) {
	total := runSeeds(t, (*seeds+1)/2, true)
	for _, kind := range []string{"first-price", "second-price", "english", "reverse", "double"} {
		if total["sale in "+kind] == 0 && *seeds >= 30 {
			t.Errorf("no seed had a sale in a %s auction", kind)
		}
	}
}

func TestFaultsBreakNoPromise(t *testing.T) {
	total := runSeeds(t, *seeds, false)
	// A simulator that has stopped reaching these would pass for the wrong reason.
	for _, what := range []string{"crash", "lost acknowledgement", "refused write", "stall", "clock jump", "model fault",
		"duplicate message",
		"receipt", "success", "refusal over_budget", "refusal out_of_stock", "refusal offer_closed", "hold", "slow model",
		"resumed plan", "reload", "basket", "order", "race", "order with a seller that has conduct",
		"crash after an order's action or a timer", "order paid to refunded by market",
		"order delivered to completed by market", "order disputed to refunded by market"} {
		if total[what] == 0 && *seeds >= 30 {
			t.Errorf("no seed had a %s", what)
		}
	}
}

func compareTraces(t *testing.T, first, second []string) {
	for i := range max(len(first), len(second)) {
		if i >= min(len(first), len(second)) || first[i] != second[i] {
			around := func(trace []string) string { return strings.Join(trace[max(i-6, 0):min(i+2, len(trace))], "\n") }
			t.Errorf("two runs differ at line %d:\n%s\nand\n%s", i+1, around(first), around(second))
			return
		}
	}
}
