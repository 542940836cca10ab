package auction

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/agora/agora/agora"
)

func bids(prices ...int64) (quotes []Quote) {
	for i, price := range prices {
		quotes = append(quotes, Quote{Agent: string(rune('a' + i)), Side: Bid, Price: price, Rank: int64(i)})
	}
	return quotes
}

func TestClearingPrices(t *testing.T) {
	for _, c := range []struct {
		kind  agora.AuctionKind
		bids  []int64
		agent string
		price int64
	}{
		{agora.FirstPrice, []int64{60, 150, 80, 100}, "b", 150},
		{agora.SecondPrice, []int64{60, 150, 80, 100}, "b", 100},
		{agora.SecondPrice, []int64{150}, "a", 50},
		{agora.SecondPrice, []int64{70, 90, 90}, "b", 90},
	} {
		ranked := slices.SortedFunc(slices.Values(bids(c.bids...)), ByPriority)
		price := Terms{Kind: c.kind, Low: 50}.ClearingPrice(ranked)
		if ranked[0].Agent != c.agent || price != c.price {
			t.Errorf("%s with %v goes to %s at %d", c.kind, c.bids, ranked[0].Agent, price)
		}
	}
}

func TestSecondPriceRevenueIsThatOfTheTheory(t *testing.T) {
	const runs, top = 20_000, 1_000_000
	random := rand.New(rand.NewPCG(1, 2))
	for _, n := range []int{2, 3, 5, 10} {
		var revenue float64
		for range runs {
			values := make([]int64, n)
			for i := range values {
				values[i] = 1 + random.Int64N(top)
			}
			ranked := slices.SortedFunc(slices.Values(bids(values...)), ByPriority)
			revenue += float64(Terms{Kind: agora.SecondPrice}.ClearingPrice(ranked)) / top / runs
		}
		want := float64(n-1) / float64(n+1)
		t.Logf("%d bidders: %.3f, in theory %.3f", n, revenue, want)
		if math.Abs(revenue-want) > 0.006 {
			t.Errorf("%d bidders bring %.4f, and should bring %.4f", n, revenue, want)
		}
	}
}

func TestProxiesBidJustEnough(t *testing.T) {
	terms := Terms{Kind: agora.English, Low: 50, Increment: 5}
	for _, c := range []struct {
		name   string
		leader Quote
		limits []int64
		want   string
	}{
		{"alone", Quote{}, []int64{150}, "a 50 true"},
		{"below the reserve", Quote{}, []int64{49}, " 0 false"},
		{"several", Quote{}, []int64{60, 150, 100}, "b 105 true"},
		{"close limits", Quote{}, []int64{100, 102}, "b 102 true"},
		{"a tie", Quote{}, []int64{100, 100}, "a 100 true"},
		{"against an outsider", Quote{Agent: "x", Price: 70}, []int64{150}, "a 75 true"},
		{"an outsider out of reach", Quote{Agent: "x", Price: 70}, []int64{74}, "x 70 false"},
		{"a leader does not outbid itself", Quote{Agent: "a", Price: 70}, []int64{150, 72}, "a 70 false"},
		{"a leader answers", Quote{Agent: "a", Price: 70}, []int64{150, 90}, "a 95 true"},
		{"a leader at its limit", Quote{Agent: "a", Price: 70}, []int64{70, 90}, "b 75 true"},
	} {
		leader, raised := terms.Raise(c.leader, bids(c.limits...))
		if got := fmt.Sprintf("%s %d %t", leader.Agent, leader.Price, raised); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestOnlyALateBidExtendsTheClose(t *testing.T) {
	terms, end := Terms{Extension: 5 * time.Minute}, time.Date(2024, 5, 20, 10, 0, 0, 0, time.UTC)
	early, late := terms.Extended(end, end.Add(-time.Hour)), terms.Extended(end, end.Add(-time.Minute))
	if !early.Equal(end) || !late.Equal(end.Add(4*time.Minute)) {
		t.Errorf("it closes at %s after an early bid, and at %s after a late one", early, late)
	}
}

// The book is compared with a plain list that is searched for the best price, and then the earliest quote.
func TestTheBookKeepsPriceTimePriority(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	var book Book
	var plain []Quote
	withdraw := func(agent string) {
		book.Withdraw(agent)
		plain = slices.DeleteFunc(plain, func(q Quote) bool { return q.Agent == agent })
	}
	for arrival := range int64(5000) {
		n := random.IntN(20)
		q := Quote{Agent: fmt.Sprint(n), Side: []Side{Bid, Ask}[n%2], Price: 1 + random.Int64N(8), Rank: arrival}
		withdraw(q.Agent)
		var best *Quote
		for _, other := range plain {
			crosses := q.Side == Bid && other.Price <= q.Price || q.Side == Ask && other.Price >= q.Price
			if other.Side != q.Side && crosses && (best == nil || other.Side.Beats(other.Price, best.Price)) {
				best = &other
			}
		}
		switch trades := book.Matches(q); {
		case best == nil && len(trades) == 0:
			book.Place(q)
			plain = append(plain, q)
		case best == nil || len(trades) == 0 || trades[0].Price != best.Price,
			trades[0].Bid != *best && trades[0].Ask != *best:
			t.Fatalf("%+v makes %+v, and should trade with %+v", q, trades, best)
		default:
			withdraw(best.Agent)
		}
	}
}
