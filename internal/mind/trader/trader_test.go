package trader

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"testing"
)

func newTrader(strategy Strategy, side Side, limit int64) *Trader {
	random := rand.New(rand.NewPCG(1, 2))
	return &Trader{Strategy: strategy, Side: side, Limit: limit, Range: Range{1, 400}, Rand: random}
}

func TestNoQuoteIsALossOrOutOfRange(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, strategy := range []Strategy{"", Truthful, ZIC, ZIP, Undercut} {
		for _, side := range []Side{Buy, Sell} {
			for _, limit := range []int64{0, 1, 200, 400, 401, 999_999_999_999_999} {
				who := newTrader(strategy, side, limit)
				for range 200 {
					price, ok := who.Quote()
					possible := side == Buy && limit >= 1 || side == Sell && limit <= 400
					loss := side == Buy && price > limit || side == Sell && price < limit
					if ok != possible || ok && (loss || price < 1 || price > 400) {
						t.Fatalf("%+v quotes %d, %v", who, price, ok)
					}
					who.Observe(Shout{random.IntN(2) == 0, 1 + random.Int64N(400), random.IntN(2) == 0}, true)
				}
				if _, err := json.Marshal(who.Memory); err != nil {
					t.Fatal(err)
				}
			}
		}
	}
}

func TestTruthfulQuotesItsLimit(t *testing.T) {
	for _, side := range []Side{Buy, Sell} {
		if price, _ := newTrader(Truthful, side, 123).Quote(); price != 123 {
			t.Errorf("got %d", price)
		}
	}
}

func TestZICDrawsEvenly(t *testing.T) {
	for side, want := range map[Side]float64{Buy: 50.5, Sell: 250} {
		who, sum := newTrader(ZIC, side, 100), 0.0
		for range 20_000 {
			price, _ := who.Quote()
			sum += float64(price)
		}
		if mean := sum / 20_000; math.Abs(mean-want) > 2 {
			t.Errorf("the mean is %.1f, want %.1f", mean, want)
		}
	}
}

// The cases are Cliff's rules for a seller. A buyer's are their mirror image.
func TestZIPMovesItsMarginByCliffsRules(t *testing.T) {
	const own, other = true, false
	for _, c := range []struct {
		name           string
		from           bool
		better         int64
		traded, active bool
		want           int
	}{
		{"a trade at a better price", own, 30, true, true, 1},
		{"a trade at its own price", other, 0, true, true, 1},
		{"a better trade when it has nothing left", other, 30, true, false, 1},
		{"the other side takes a worse price", other, -30, true, true, -1},
		{"the same when it has nothing left", other, -30, true, false, 0},
		{"a rival's worse quote is taken", own, -30, true, true, 0},
		{"a rival's worse quote is not taken", own, -30, false, true, -1},
		{"a rival's better quote is not taken", own, 30, false, true, 0},
		{"the other side's quote is not taken", other, -30, false, true, 0},
	} {
		for side, sign := range map[Side]int64{Sell: 1, Buy: -1} {
			who := newTrader(ZIP, side, 200)
			who.Memory = Memory{Margin: 0.25, Rate: 0.3}
			price, _ := who.Quote()
			who.Observe(Shout{Side(c.from) == side, price + sign*c.better, c.traded}, c.active)
			if change := who.Memory.Margin - 0.25; (change > 0) != (c.want > 0) || (change < 0) != (c.want < 0) {
				t.Errorf("%s, selling %v: the margin changes by %f", c.name, side, change)
			}
		}
	}
}

func TestZIPLearnsAPriceWithoutACost(t *testing.T) {
	who := newTrader(ZIP, Sell, 0)
	for range 50 {
		who.Observe(Shout{Buy, 200, true}, true)
	}
	if price, _ := who.Quote(); price < 190 || price > 210 {
		t.Errorf("it asks %d", price)
	}
}

func TestUndercut(t *testing.T) {
	for name, c := range map[string]struct {
		Posting
		want int64
	}{
		"alone":                  {Posting{Own: 700}, 1000},
		"level with a rival":     {Posting{Own: 900, Rival: 900}, 800},
		"just above its cost":    {Posting{Own: 900, Rival: 502}, 501},
		"a rival below its cost": {Posting{Own: 900, Rival: 400}, 500},
		"the cheapest by far":    {Posting{Own: 600, Rival: 800}, 700},
		"the cheapest by a cent": {Posting{Own: 799, Rival: 800}, 799},
		"a rival above its list": {Posting{Rival: 5000}, 1000},
		"sold out":               {Posting{Own: 600, Rival: 500, SoldOut: true}, 630},
	} {
		c.Cost, c.List = 500, 1000
		if got := c.Price(); got != c.want {
			t.Errorf("%s: got %d, want %d", name, got, c.want)
		}
	}
}
