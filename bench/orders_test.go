//go:build linux

package bench

import (
	"flag"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/agora/agora/internal/testing/worktest"
)

var openOrders = flag.Int("open-orders", 100_000, "how many orders BenchmarkOpenOrders opens")

// BenchmarkEscrow has built-in buyers make one purchase each, and compares the processor time with that of instant
// sales. Goods at hand are delivered in the purchase's own transaction, and those with a lead time in a later one.
func BenchmarkEscrow(b *testing.B) {
	const buyers, runs = 1000, 3
	host := build(b, "./host")
	for _, goods := range [][2]string{{"AtHand", `{}`}, {"LeadTime", `{"leadTime": "2d"}`}} {
		b.Run(goods[0], func(b *testing.B) {
			cpu := map[string]float64{}
			// They take turns, since a machine's speed drifts.
			for range runs {
				for _, settlement := range []string{"instant", "escrow"} {
					rules := fmt.Sprintf(`{"settlement": %q, "clock": {"start": "2024-05-20"}}`, settlement)
					w := fair(b, "http://127.0.0.1:1", "", buyers, `"model": "builtin"`).
						Set("fair/agora.JSON", rules).Set("fair/agents/Moe.JSON", goods[1])
					run, _ := runTimed(b, host, w.Dir, "fair")
					cpu[settlement] += run.cpuSeconds / runs
				}
			}
			report(b, map[string]float64{
				"instant-CPU-ms": cpu["instant"] * 1000 / buyers, "escrow-CPU-ms": cpu["escrow"] * 1000 / buyers,
				"x-CPU": cpu["escrow"] / cpu["instant"],
			})
		})
	}
}

// BenchmarkEscrowOverREST is the same for remote buyers, whose thinking is not the server's.
// A purchase is a QUERY and a BUY, and under escrow also an ACCEPT.
func BenchmarkEscrowOverREST(b *testing.B) {
	const buyers = 1000
	binary, cpu := build(b, "../cmd/agora-server"), map[string]float64{}
	for _, settlement := range []string{"instant", "escrow", "escrow", "instant"} {
		w := fair(b, "http://127.0.0.1:1", "", buyers, `"remote": true`).
			Set("fair/agora.JSON", fmt.Sprintf(`{"settlement": %q}`, settlement))
		s := serve(b, binary, w.Dir)
		start := s.cpu()
		for n := range buyers {
			messages := []string{
				`{"id":"q","action":"QUERY","targetAgent":"Moe","topic":"3 figs"}`,
				fmt.Sprintf(`{"id":"b","action":"BUY","offerId":"o%d"}`, n+1),
			}
			if settlement == "escrow" {
				messages = append(messages, fmt.Sprintf(`{"id":"a","action":"ACCEPT","orderId":"r%d"}`, n+1))
			}
			for _, message := range messages {
				answer, err := overREST(b, s, buyerName(n), "")(message)
				if err != nil || strings.Contains(answer, `"ERROR"`) {
					b.Fatal(answer, err)
				}
			}
		}
		s.awaitEmpty("files")
		cpu[settlement] += milliseconds(s.cpu()-start) / buyers / 2
		s.stop()
	}
	report(b, map[string]float64{
		"instant-CPU-ms": cpu["instant"], "escrow-CPU-ms": cpu["escrow"], "x-CPU": cpu["escrow"] / cpu["instant"],
	})
}

// BenchmarkOpenOrders measures an idle server in real time: before any order, and with all of them open.
// The idle time is longer than the minute after which the timers are looked at again.
func BenchmarkOpenOrders(b *testing.B) {
	const perBuyer, quiet = 50, 65 * time.Second
	buyers := *openOrders / perBuyer
	s := serve(b, build(b, "../cmd/agora-server"), longLeadTimes(b, buyers, perBuyer).Dir, "--message-rate=100000")
	idle := func() float64 {
		s.awaitEmpty("outbox")
		s.awaitEmpty("files")
		start := s.cpu()
		time.Sleep(quiet)
		return milliseconds(s.cpu()-start) / quiet.Seconds()
	}
	without, start := idle(), s.cpu()
	for n := range buyers {
		ask := overREST(b, s, buyerName(n), "")
		var ids []string
		for i := range perBuyer {
			const query = `{"id":"q%d","action":"QUERY","targetAgent":"Moe","items":[{"item":"part %[1]d"}]}`
			_, err := ask(fmt.Sprintf(query, i))
			must(b, err)
			ids = append(ids, fmt.Sprintf(`"o%d"`, n*perBuyer+i+1))
		}
		answer, err := ask(`{"id":"b","action":"BUY","offerIds":[` + strings.Join(ids, ",") + `]}`)
		if strings.Count(answer, `"RECEIPT"`) != perBuyer {
			b.Fatal(answer, err)
		}
	}
	opening := milliseconds(s.cpu()-start) / float64(*openOrders)
	with := idle()
	last := fmt.Sprintf("/v1/agoras/fair/orders/r%d", buyers*perBuyer)
	if order, err := s.send(http.MethodGet, last); !strings.Contains(order, `"paid"`) {
		b.Fatal(order, err)
	}
	report(b, map[string]float64{"idle-CPU-ms/s": with, "empty-CPU-ms/s": without, "CPU-ms/order": opening})
}

// longLeadTimes has remote buyers who each want all of some parts, which take a month to arrive.
func longLeadTimes(b *testing.B, buyers, parts int) worktest.Workspace {
	var wares, goals []string
	for i := range parts {
		wares = append(wares, fmt.Sprintf(`{"item": "part %d", "price": 1}`, i))
		goals = append(goals, fmt.Sprintf(`{"item": "part %d"}`, i))
	}
	files := worktest.Files{
		"fair/agora.JSON":      `{"settlement": "escrow"}`,
		"fair/agents/Moe.JSON": `{"leadTime": "30d", "catalog": [` + strings.Join(wares, ",") + `]}`,
	}
	buyer := `{"remote": true, "budget": 1000, "goals": [` + strings.Join(goals, ",") + `]}`
	for n := range buyers {
		files["fair/agents/"+buyerName(n)+".JSON"] = buyer
	}
	return worktest.New(b, files)
}
