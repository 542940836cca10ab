package mqttapi

import (
	"fmt"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/agora/agora/executor"
)

func BenchmarkMarkAllOffline(b *testing.B) {
	for _, sellers := range []int{1000, 10000} {
		b.Run(fmt.Sprint(sellers), func(b *testing.B) {
			e, err := executor.Open(b.Context(), b.TempDir(), executor.Options{})
			if err != nil {
				b.Fatal(err)
			}
			defer e.Close()
			for b.Loop() {
				b.StopTimer()
				bringOnline(b, e, sellers)
				b.StartTimer()
				if err := MarkAllOffline(b.Context(), e); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

// bringOnline registers sellers in Heraklion.
func bringOnline(t testing.TB, e *executor.Executor, sellers int) {
	t.Helper()
	var writes errgroup.Group
	writes.SetLimit(writesAtOnce)
	for n := range sellers {
		id := fmt.Sprint("seller", n)
		writes.Go(func() error { return e.Receive(t.Context(), id, "heraklion", []byte(register)) })
		writes.Go(func() error { return e.SetPresence(t.Context(), id, "heraklion", true) })
	}
	if err := writes.Wait(); err != nil {
		t.Fatal(err)
	}
}

func TestAllAreMarkedOfflineHoweverMany(t *testing.T) {
	r := newMarket(t, nil)
	bringOnline(t, r.executor, writesAtOnce+1)
	r.must(MarkAllOffline(t.Context(), r.executor))
	for _, id := range []string{"seller0", "seller999"} {
		a, err := r.executor.Agent(t.Context(), id, "heraklion")
		if err != nil || a.Online == nil || *a.Online {
			t.Errorf("got %+v, %v", a, err)
		}
	}
}
