package main

import (
	"strings"
	"testing"
	"time"
)

// BenchmarkPeriods times the whole simulate command for 50 buyers and 20 sellers over 20 periods.
func BenchmarkPeriods(b *testing.B) {
	for _, market := range []string{"double zic", "double zip", "posted undercut"} {
		b.Run(market, func(b *testing.B) {
			mechanism, strategy, _ := strings.Cut(market, " ")
			dir, total := b.TempDir(), time.Duration(0)
			inWorkspace(b, dir, "generate", "market", "--buyers=50", "--sellers=20", "--values=1..10", "--costs=1..10",
				"--stock=2", "--periods=20", "--mechanism", mechanism, "--strategy", strategy)
			for b.Loop() {
				result, cpu := scoreOf(b, dir, "market")
				total += cpu
				if len(result.Periods) != 20 || *result.Efficiency < 0.5 {
					b.Fatalf("got %+v", result.Gains)
				}
			}
			b.ReportMetric(total.Seconds()/float64(b.N), "cpu-s/op")
		})
	}
}
