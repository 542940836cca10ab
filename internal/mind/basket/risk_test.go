package basket

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/mind/landed"
)

// riskyMarket has some goals for one unit each, and some sources of each goal's goods.
func riskyMarket(random *rand.Rand, goals, sellers int) (p Problem, best int64) {
	for g := range goals {
		item, least := agora.Item{Item: fmt.Sprint("ware", string(rune('a'+g))), Quantity: 1}, int64(impossible)
		p.Goals = append(p.Goals, agora.Goal{Item: item.Item, Quantity: 1})
		for s := range sellers {
			source := Source{
				Lot: []agora.Item{item}, Venue: fmt.Sprint(g, "/", s), Lots: func(time.Time) int64 { return 1 },
				Price: 100 + random.Int64N(100), Risk: random.Float64(),
			}
			p.Sources, least = append(p.Sources, source), min(least, raise(source.Price, source.Risk))
		}
		best += least
	}
	return p, best
}

func TestSaferIsExactWithMoneyToSpareAndLosesNoGoalWithout(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for round := range 200 {
		p, best := riskyMarket(random, 1+random.IntN(4), 1+random.IntN(5))
		p.Budget, p.Landed = 10_000, round%2 == 0
		cheapest := Solve(p)
		if got := Safer(p, cheapest, Solve, 8); p.CostWithRisks(got) != best || got.GoalsMet != len(p.Goals) {
			t.Fatalf("round %d: %+v costs %d with risks, want %d", round, got, p.CostWithRisks(got), best)
		}
		p.Budget = cheapest.Cost + random.Int64N(40)
		got := Safer(p, cheapest, Solve, 8)
		if got.GoalsMet != len(p.Goals) || got.Cost > p.Budget || p.CostWithRisks(got) > p.CostWithRisks(cheapest) {
			t.Fatalf("round %d: got %+v within %d, and the cheapest is %+v", round, got, p.Budget, cheapest)
		}
	}
}

func TestSaferSettlesForTheSafestThatTheBudgetAllows(t *testing.T) {
	p := Problem{Goals: wanting(1), Sources: []Source{figs(1, 100, 1), figs(1, 120, 1), figs(1, 130, 1)}, Budget: 125}
	p.Sources[0].Risk, p.Sources[1].Risk = 2, 0.5
	if got := Safer(p, Solve(p), Solve, 8); got.Cost != 120 {
		t.Errorf("got %+v, want the figs for 120", got)
	}
}

func TestShippingBearsItsSellersRiskToo(t *testing.T) {
	listed := func(seller string, price, fee int64, risk float64) Source {
		source := figs(1, price, 9)
		source.Venue, source.Risk, source.Terms = seller, risk, Terms{Seller: seller, Fee: fee, MinLots: 1}
		source.Cost = func(lots int64) landed.Total { return landed.Total{Due: lots * price, Own: lots * price} }
		return source
	}
	p := Problem{Goals: wanting(1), Budget: 1000, Landed: true}
	p.Sources = []Source{listed("risky", 1, 99, 0.5), listed("safe", 120, 0, 0)}
	if got := Safer(p, Solve(p), Solve, 8); got.Cost != 120 {
		t.Errorf("got %+v, want the figs for 120", got)
	}
}
