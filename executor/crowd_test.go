package executor_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/testing/worktest"
)

// crowd is a market in which every buyer wants one vase.
type crowd struct {
	buyers int
	// stocks and cents have an element for each seller. A seller's floor is 70% of its price.
	stocks, cents []int
	budget        string
	order         string
}

func evenCrowd(size, priceStep int) crowd {
	c := crowd{buyers: size, budget: "100", order: "shuffled"}
	for i := range size {
		c.stocks, c.cents = append(c.stocks, 1), append(c.cents, 1000+i*priceStep)
	}
	return c
}

func (d dice) crowd() crowd {
	c := crowd{buyers: 2 + d.IntN(20), budget: d.pick("100", "100", "9"), order: d.pick("shuffled", "arrival")}
	spread := 1 + 200*d.IntN(2)
	for range 1 + d.IntN(20) {
		c.stocks, c.cents = append(c.stocks, 1+d.IntN(4)/3), append(c.cents, 1000+d.IntN(spread))
	}
	return c
}

// trade runs all buyers at once, and returns their summaries.
func (c crowd) trade(t testing.TB, seed int64) (buyers []executor.Summary) {
	files := worktest.Files{
		"fair/agora.JSON": fmt.Sprintf(`{"clock": {"start": "2024-05-20"}, "offerOrder": %q}`, c.order),
	}
	for i, stock := range c.stocks {
		files[fmt.Sprintf("fair/agents/s%d.JSON", i)] = fmt.Sprintf(
			`{"catalog": [{"item": "vase", "price": %.2f, "floor": "$price * 0.7", "stock": %d}]}`,
			float64(c.cents[i])/100, stock)
	}
	for i := range c.buyers {
		files[fmt.Sprintf("fair/agents/b%d.JSON", i)] = `{"goals": ["vase"], "budget": ` + c.budget + `}`
	}
	ctx := context.WithoutCancel(t.Context())
	e, err := executor.Open(ctx, worktest.New(t, files).Dir, executor.Options{Lockstep: true, Seed: seed})
	if err != nil {
		t.Fatal(err)
	}
	defer e.Close()
	err = e.StartAll(ctx, "fair")
	for i := 0; err == nil && i < c.buyers; i++ {
		var summary executor.Summary
		summary, err = e.Run(ctx, fmt.Sprint("b", i), "fair")
		buyers = append(buyers, summary)
	}
	if err != nil {
		t.Fatal(err)
	}
	return buyers
}

func TestCompetingBuyersLeaveNothingUnsold(t *testing.T) {
	crowds := []crowd{evenCrowd(8, 0), evenCrowd(8, 5), evenCrowd(30, 5)}
	for seed := range *markets / 25 {
		crowds = append(crowds, dice{rand.New(rand.NewPCG(uint64(seed), 1))}.crowd())
	}
	for seed, c := range crowds {
		sales, stock := 0, 0
		for _, units := range c.stocks {
			stock += units
		}
		for _, buyer := range c.trade(t, int64(seed)) {
			sales += buyer.GoalsMet
			if buyer.GoalsMet == 0 {
				contains(t, buyer.Reason, "left the market", "sold out")
			}
		}
		equal(t, fmt.Sprintf("sales in %+v", c), sales, min(c.buyers, stock))
	}
}

func BenchmarkTwoHundredOnEachSide(b *testing.B) {
	for name, priceStep := range map[string]int{"one price": 0, "all prices differ": 1} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				for _, buyer := range evenCrowd(200, priceStep).trade(b, 1) {
					if buyer.GoalsMet == 0 {
						b.Fatal(buyer.Reason)
					}
				}
			}
		})
	}
}
