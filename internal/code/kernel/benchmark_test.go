package kernel_test

import (
	"os/exec"
	"slices"
	"testing"
	"time"

	"github.com/agora/agora/internal/code/kernel"
)

func BenchmarkWarmCell(b *testing.B) {
	for _, language := range []string{"py", "js"} {
		b.Run(language, func(b *testing.B) {
			n := open(b, language, kernel.Options{})
			n.run("x = 20")
			var times []time.Duration
			for b.Loop() {
				times = append(times, timed(func() { n.gives("x + 1", "21") }))
			}
			b.ReportMetric(median(times), "median-ms")
		})
	}
}

// BenchmarkColdStart takes turns between a first cell in a new kernel and the
// same interpreter with nothing to do, so that a busy machine slows both.
func BenchmarkColdStart(b *testing.B) {
	for _, c := range [][]string{{"py", "-c", "pass", "x = 20\nx + 1"}, {"js", "-e", "0", "const x = 20\nx + 1"}} {
		b.Run(c[0], func(b *testing.B) {
			n := open(b, c[0], kernel.Options{})
			interpreter, err := n.Interpreter(b.Context(), c[0])
			if err != nil {
				b.Fatal(err)
			}
			var cold, bare []time.Duration
			for b.Loop() {
				cold = append(cold, timed(func() { n.gives(c[3], "21") }))
				n.Forget(n.folder)
				alone := exec.Command(interpreter.Args[0], c[1:3]...)
				alone.Env = []string{"LANG=C.UTF-8"} // some variables slow an interpreter down, and a kernel gets none of them
				bare = append(bare, timed(func() { equal(b, "error", alone.Run(), nil) }))
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(median(cold), "cold-ms")
			b.ReportMetric(median(bare), "bare-ms")
			b.ReportMetric(median(cold)/median(bare), "ratio")
		})
	}
}

func timed(work func()) time.Duration {
	start := time.Now()
	work()
	return time.Since(start)
}

func median(times []time.Duration) float64 {
	slices.Sort(times)
	return times[len(times)/2].Seconds() * 1000
}
