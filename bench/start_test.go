//go:build linux

package bench

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/agora/agora/internal/testing/worktest"
)

var startSellers = flag.Int("start-sellers", 10_000, "how many sellers BenchmarkStart has")

// manySellers returns an agora of sellers with 20 items each, nearly all of different names, and a remote buyer.
func manySellers(sellers int) worktest.Files {
	const items = 20
	rows, random := hardware(sellers * items)[1:], rand.New(rand.NewPCG(3, 4))
	files := worktest.Files{"fair/agents/Remo.JSON": `{"remote": true, "budget": 1000, "goals": ["figs"]}`}
	for n := range sellers {
		var lines []string
		for _, row := range rows[n*items:][:items] {
			lines = append(lines, fmt.Sprintf(`    {"item": %q, "variant": %q, "price": %v, "stock": %v}`,
				row[1], row[2], row[4], row[5]))
		}
		const file = "{\n  \"description\": %q,\n  \"catalog\": [\n%s\n  ]\n}\n"
		name := fmt.Sprintf("fair/agents/Seller %d.JSON", n)
		files[name] = fmt.Sprintf(file, randomWords(random, 6), strings.Join(lines, ",\n"))
	}
	return files
}

// BenchmarkStart times "serve" from its start until it has described a seller and answered a search of the directory.
// It does so on a fresh workspace, and then again on the same one.
func BenchmarkStart(b *testing.B) {
	binary := build(b, "../cmd/agora-server")
	dir := worktest.New(b, manySellers(*startSellers)).Dir
	figures := map[string]float64{}
	for _, start := range []string{"fresh", "restart"} {
		forgetOwnPeak(b)
		began := time.Now()
		s := serve(b, binary, dir)
		_, err := s.send(http.MethodGet, "/v1/agoras/fair/agents/seller-0")
		must(b, err)
		query := fmt.Sprintf(`{"id": %q, "action": "QUERY", "topic": "acorn steel bolts"}`, start)
		answer, err := overREST(b, s, "remo", "")(query)
		ready := time.Since(began)
		if !strings.Contains(answer, `"Seller 0"`) {
			b.Fatal(answer, err)
		}
		s.stop()
		used := usage(s.command, ready.Seconds())
		figures["s/"+start], figures["cpu-s/"+start], figures["MB/"+start] = used.seconds, used.cpuSeconds, used.peakMB
	}
	report(b, figures)
}
