//go:build linux

package bench

import (
	"fmt"
	"log/slog"
	"testing"
	"time"

	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/testing/worktest"
)

// BenchmarkReload reloads a price list that has lost a line, and times the writes that go on meanwhile.
func BenchmarkReload(b *testing.B) {
	for _, lines := range []int{mostLines / 10, mostLines} {
		b.Run(fmt.Sprint(lines), func(b *testing.B) {
			rows := hardware(lines)
			w := worktest.New(b, withPriceList("list.csv", asCSV(b, rows), ""))
			e, err := executor.Open(b.Context(), w.Dir, executor.Options{Logger: slog.New(slog.DiscardHandler)})
			must(b, err)
			w.With(worktest.Files{"fair/list.csv": asCSV(b, rows[:lines])})
			cpu, done := cpuTime(b), make(chan error, 1)
			go func() {
				result, err := e.Reload(b.Context())
				if err == nil && result.Agoras[0].Status != "reloaded" {
					err = fmt.Errorf("%+v", result)
				}
				done <- err
			}()
			var slowest time.Duration
			for pace := time.Tick(20 * time.Millisecond); len(done) == 0; <-pace {
				began := time.Now()
				must(b, e.Recount(b.Context(), "Moe", "fair"))
				slowest = max(slowest, time.Since(began))
			}
			must(b, <-done)
			report(b, map[string]float64{"cpu-s": (cpuTime(b) - cpu).Seconds(), "slowest-write-ms": milliseconds(slowest)})
			must(b, e.Close())
		})
	}
}
