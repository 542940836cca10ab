package auction

import (
	"fmt"
	"math/rand/v2"
	"testing"
)

func TestTradersNeverLoseAndStopOnlyWhenNoTradeIsLeft(t *testing.T) {
	terms := Terms{Low: 1, High: 400}
	for seed := range uint64(60) {
		random := rand.New(rand.NewPCG(seed, 0))
		floor, limits := NewFloor(random, 0), map[string]int64{}
		for i := range 12 {
			agent, side := fmt.Sprint(i), []Side{Bid, Ask}[i%2]
			limits[agent] = 50 + random.Int64N(300)
			floor.Join(agent, terms.Trader([]string{"", "zic", "zip"}[random.IntN(3)], side, limits[agent], random))
		}
		for floor.CanTrade() {
			if floor.Arrivals > 12*DefaultMaxQuotes {
				t.Fatalf("seed %d: the traders have not found a trade that is possible", seed)
			}
			quote, _ := floor.Quote(floor.Draw())
			trades := floor.Book.Matches(quote)
			if len(trades) == 0 {
				floor.Rest(quote)
				continue
			}
			trade := trades[0]
			if trade.Price > limits[trade.Bid.Agent] || trade.Price < limits[trade.Ask.Agent] {
				t.Fatalf("seed %d: %+v is a loss, with the limits %v", seed, trade, limits)
			}
			floor.Leave(trade.Bid.Agent)
			floor.Leave(trade.Ask.Agent)
			floor.Traded(quote.Side.Opposite(), trade.Price)
		}
		for _, buyer := range floor.Active() {
			for _, seller := range floor.Active() {
				isPair := floor.traders[buyer].Side == traderSide(Bid) && floor.traders[seller].Side == traderSide(Ask)
				if isPair && limits[buyer] >= limits[seller] {
					t.Errorf("seed %d: %s and %s could still trade", seed, buyer, seller)
				}
			}
		}
	}
}
