//go:build linux

package bench

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/executor"
)

const stepsEach = 5

var stepBuyers = flag.Int("buyers", 1000, "how many buyers take steps in BenchmarkSteps")

// BenchmarkSteps times whole processes, from their start to their exit. The peer comes first, so that
// each of Agora's rows can be given as a multiple of its speed and a share of its memory.
func BenchmarkSteps(b *testing.B) {
	buyers := *stepBuyers
	var peer timed
	row := func(name string, run func(*testing.B, *model) timed) {
		b.Run(name, func(b *testing.B) {
			m := newModel(b, 0, askForFigs)
			took, steps := run(b, m), float64(buyers*stepsEach)
			figures := map[string]float64{
				"steps/s": steps / took.seconds, "wall-s": took.seconds, "CPU-ms/step": 1000 * took.cpuSeconds / steps,
				"peak-MB": took.peakMB, "B/request": m.bytesPerCall(b, buyers*stepsEach),
			}
			if peer.seconds > 0 {
				figures["x-peer-speed"], figures["x-peer-memory"] = peer.seconds/took.seconds, took.peakMB/peer.peakMB
			}
			report(b, figures)
		})
	}
	row("LangGraph", func(b *testing.B, m *model) timed {
		peer = peerSteps(b, m, buyers, buyers)
		return peer
	})
	// Agora has 64 calls in flight by default. The peer needs far less memory if its caller sets such a limit.
	row("LangGraph64AtOnce", func(b *testing.B, m *model) timed { return peerSteps(b, m, buyers, 64) })
	row("Simulate", func(b *testing.B, m *model) timed {
		return simulateSteps(b, build(b, "../cmd/agora-server"), m, buyers)
	})
	row("OverREST", func(b *testing.B, m *model) timed {
		return restSteps(b, build(b, "../cmd/agora-server"), m, buyers)
	})
	row("FromGo", func(b *testing.B, m *model) timed { return hostSteps(b, build(b, "./host"), m, buyers) })
}

func peerSteps(b *testing.B, m *model, threads, atOnce int) timed {
	if _, err := os.Stat("langgraph/node_modules"); err != nil {
		b.Skip("the peer is not installed: run `npm ci` in bench/langgraph")
	}
	database := filepath.Join(b.TempDir(), "checkpoints.db")
	run, _ := runTimed(b, "node", "langgraph/loop.js", m.url, fmt.Sprint(threads), fmt.Sprint(atOnce), database)
	return run
}

func simulateSteps(b *testing.B, binary string, m *model, buyers int) timed {
	dir, out := fair(b, m.url, "", buyers, limitedTo(stepsEach)).Dir, filepath.Join(b.TempDir(), "run")
	run, printed := runTimed(b, binary, "simulate", "--json", "--dir", dir, "--out", out)
	var result struct{ Buyers []executor.Summary }
	must(b, json.Unmarshal(printed, &result))
	if len(result.Buyers) != buyers {
		b.Fatalf("the result has %d buyers, want %d", len(result.Buyers), buyers)
	}
	checkOpenOffers(b, out, buyers)
	return run
}

func restSteps(b *testing.B, binary string, m *model, buyers int) timed {
	dir := fair(b, m.url, "", buyers, limitedTo(stepsEach)).Dir
	forgetOwnPeak(b)
	start := time.Now()
	s := serve(b, binary, dir)
	callEach(b, []*server{s}, buyers, "/run?wait=true")
	s.stop()
	run := usage(s.command, time.Since(start).Seconds())
	checkOpenOffers(b, dir, buyers)
	return run
}

func hostSteps(b *testing.B, host string, m *model, buyers int) timed {
	dir := fair(b, m.url, "", buyers, limitedTo(stepsEach)).Dir
	run, _ := runTimed(b, host, dir, "fair")
	checkOpenOffers(b, dir, buyers)
	return run
}

// checkOpenOffers makes sure that each buyer's file was written, and that each of its steps left an offer open.
func checkOpenOffers(b *testing.B, workspace string, buyers int) {
	for n := range buyers {
		data, err := os.ReadFile(filepath.Join(workspace, "conversations", "fair", buyerName(n)+".JSON"))
		must(b, err)
		var file executor.File
		must(b, json.Unmarshal(data, &file))
		var offers []agora.Offer
		for _, entry := range file.Conversation {
			if entry.Message != nil {
				offers = append(offers, entry.Message.Offers...)
			}
			if entry.Evaluation == nil {
				continue
			}
			_, open, _ := strings.Cut(entry.Prompt.Memory, "Open offers:")
			for _, offer := range offers {
				if !strings.Contains(open, offer.ID+":") {
					b.Fatalf("a prompt of %s does not list %s as open", file.Agent, offer.ID)
				}
			}
		}
		if len(offers) != stepsEach {
			b.Fatalf("%s got %d offers, want %d", file.Agent, len(offers), stepsEach)
		}
	}
}

// bytesPerCall also makes sure that all the work was done.
func (m *model) bytesPerCall(b *testing.B, calls int) float64 {
	if got := m.calls.Load(); got != int64(calls) {
		b.Fatalf("the model had %d calls, want %d", got, calls)
	}
	return float64(m.bytes.Load()) / float64(calls)
}

// BenchmarkTenTimesTheBuyers has small runs on both sides of the large one, since a machine's speed drifts.
func BenchmarkTenTimesTheBuyers(b *testing.B) {
	const smallRuns = 6
	binary := build(b, "../cmd/agora-server")
	steps := func(buyers int) timed {
		m := newModel(b, 0, askForFigs)
		defer m.bytesPerCall(b, buyers*stepsEach)
		return simulateSteps(b, binary, m, buyers)
	}
	var few, many timed
	for n := range smallRuns {
		if n == smallRuns/2 {
			many = steps(10_000)
		}
		run := steps(1000)
		few.seconds, few.peakMB = few.seconds+run.seconds/smallRuns, few.peakMB+run.peakMB/smallRuns
	}
	report(b, map[string]float64{
		"x-time/buyer": many.seconds / 10 / few.seconds, "x-memory/buyer": many.peakMB / 10 / few.peakMB,
		"peak-MB": many.peakMB,
	})
}
