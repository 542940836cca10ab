//go:build linux

package bench

import (
	"net/http"
	"testing"
	"time"

	"github.com/agora/agora/internal/testing/pgtest"
)

func BenchmarkWaiting(b *testing.B) {
	const buyers, idle = 10_000, 10 * time.Second
	m := newModel(b, 0, func(int64) string { return `{"action":"WAIT","topic":"2 days"}` })
	binary, dir := build(b, "../cmd/agora-server"), fair(b, m.url, "", buyers, limitedTo(5)).Dir
	s := serve(b, binary, dir)
	callEach(b, []*server{s}, buyers, "/run")
	s.awaitEmpty("evaluations")
	s.awaitEmpty("files")
	m.bytesPerCall(b, buyers)
	before := s.metric("process_resident_memory_bytes")
	s.stop()

	start := time.Now()
	s = serve(b, binary, dir)
	_, err := s.send(http.MethodGet, "/readyz")
	must(b, err)
	ready := time.Since(start)
	s.awaitEmpty("files")
	cpu := s.metric("process_cpu_seconds_total")
	time.Sleep(idle)
	report(b, map[string]float64{
		"s-to-ready": ready.Seconds(), "idle-%CPU": 100 * (s.metric("process_cpu_seconds_total") - cpu) / idle.Seconds(),
		"MB": before / (1 << 20), "MB-restarted": s.metric("process_resident_memory_bytes") / (1 << 20),
	})
}

func BenchmarkThreeServers(b *testing.B) {
	const buyers = 120
	binary, postgres := build(b, "../cmd/agora-server"), pgtest.Start(b)
	rate := func(count int) float64 {
		m, database := newModel(b, 200*time.Millisecond, askForFigs), postgres.NewDatabase()
		var servers []*server
		for range count {
			s := serve(b, binary, fair(b, m.url, `, "maxInFlight": 4`, buyers, limitedTo(stepsEach)).Dir, "--database", database)
			defer s.stop()
			servers = append(servers, s)
		}
		start := time.Now()
		callEach(b, servers, buyers, "/run")
		servers[0].awaitEmpty("evaluations")
		m.bytesPerCall(b, buyers*stepsEach)
		return buyers * stepsEach / time.Since(start).Seconds()
	}
	one, three := rate(1), rate(3)
	report(b, map[string]float64{"steps/s-one": one, "steps/s-three": three, "x": three / one})
}
