//go:build linux

package bench

import (
	"fmt"
	"net/http"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/testing/worktest"
)

const bidders, bidsEach = 100, 30

func saleroom(b *testing.B) worktest.Workspace {
	files := worktest.Files{
		"fair/agora.JSON": `{"auctions": [
			{"id": "vase", "kind": "second-price", "seller": "Ada", "item": "vase"}]}`,
		"fair/agents/Ada.JSON": `{"catalog": [{"item": "vase", "price": 1, "stock": 1}]}`,
	}
	for n := range bidders {
		files["fair/agents/"+buyerName(n)+".JSON"] = `{"remote": true, "budget": 1000, "goals": ["vase"]}`
	}
	return worktest.New(b, files)
}

// bidAll has every bidder raise its bid again and again, each time once the last is stored. It returns bids a second.
func bidAll(b *testing.B, connect func(agent string) asker) float64 {
	var all errgroup.Group
	askers := make([]asker, bidders)
	for n := range askers {
		askers[n] = connect(buyerName(n))
	}
	start := time.Now()
	for _, ask := range askers {
		all.Go(func() error {
			for i := 1; i <= bidsEach; i++ {
				answer, err := ask(fmt.Sprintf(`{"id":"%d","action":"BID","auctionId":"vase","total":%[1]d}`, i))
				if err != nil {
					return err
				}
				if !strings.Contains(answer, fmt.Sprintf("Your bid of %d.00 stands", i)) {
					return fmt.Errorf("the bid does not stand: %s", answer)
				}
			}
			return nil
		})
	}
	must(b, all.Wait())
	return bidders * bidsEach / time.Since(start).Seconds()
}

// BenchmarkBids has 100 clients bid into one sealed auction. Its part Go has no transport, and so can take -cpuprofile.
func BenchmarkBids(b *testing.B) {
	b.Run("REST", func(b *testing.B) {
		s := serve(b, build(b, "../cmd/agora-server"), saleroom(b).Dir, "--message-rate=100000")
		start := s.cpu()
		rate := bidAll(b, func(agent string) asker { return overREST(b, s, agent, "") })
		report(b, map[string]float64{"bids/s": rate, "CPU-ms/bid": milliseconds(s.cpu()-start) / bidders / bidsEach})
		if open, err := s.send(http.MethodGet, "/v1/agoras/fair/auctions/vase"); !strings.Contains(open, `"open"`) {
			b.Fatal(open, err)
		}
	})
	b.Run("Go", func(b *testing.B) {
		e, err := executor.Open(b.Context(), saleroom(b).Dir, executor.Options{})
		must(b, err)
		defer e.Close()
		start := ownCPU(b)
		rate := bidAll(b, func(agent string) asker {
			return func(message string) (string, error) {
				await, err := e.Post(b.Context(), agent, "fair", []byte(message))
				if err != nil {
					return "", err
				}
				replies, err := await(b.Context())
				if err != nil {
					return "", err
				}
				return replies[0].Text, nil
			}
		})
		report(b, map[string]float64{"bids/s": rate, "CPU-ms/bid": milliseconds(ownCPU(b)-start) / bidders / bidsEach})
	})
}

func ownCPU(b *testing.B) time.Duration {
	var usage syscall.Rusage
	must(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
