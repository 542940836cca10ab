package basket

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/agora/agora/agora"
)

func selling(item string, lot, price, lots int64) Source {
	s := figs(lot, price, lots)
	s.Lot[0].Item = item
	return s
}

func oneOf(quantity int64, items ...string) (goal agora.Goal) {
	for _, item := range items {
		goal.AnyOf = append(goal.AnyOf, agora.Goal{Item: item, Quantity: quantity})
	}
	return goal
}

func atMost(minor int64, goal agora.Goal) agora.Goal {
	goal.MaxPrice = new(agora.Currency{}.FromMinor(minor))
	return goal
}

func repeat(count int, goal agora.Goal) []agora.Goal { return slices.Repeat([]agora.Goal{goal}, count) }

// outcome returns the goals that the market would count for some batches, and their cost.
func outcome(p Problem, batches ...Batch) (met int, cost int64) {
	var receipts []agora.Receipt
	for _, batch := range batches {
		for _, purchase := range batch.Purchases() {
			receipt := group{Problem: &p}.receiptFor([]Purchase{purchase})
			receipts, cost = append(receipts, receipt), cost+receipt.Total.Minor()
		}
	}
	count := agora.NewTally(p.Goals, receipts).Count()
	if !count.WithinCeilings {
		return -1, cost
	}
	return agora.CountMet(count.Met), cost
}

func TestAHundredGoalsThatCompete(t *testing.T) {
	either := func(quantity int64) []agora.Goal {
		return slices.Concat(repeat(50, oneOf(quantity, "apple", "pear")), repeat(50, oneOf(quantity, "apple")))
	}
	fruit := func(apples, pears int64) []Source {
		return []Source{selling("apple", 1, 10, apples), selling("pear", 1, 20, pears)}
	}
	chain := Problem{Budget: 1e6}
	for i := range 100 {
		this, next := fmt.Sprint("link ", i), fmt.Sprint("link ", min(i+1, 99))
		chain.Goals, chain.Sources = append(chain.Goals, oneOf(1, this, next)),
			append(chain.Sources, selling(this, 1, int64(100-i), 1))
	}
	capped := slices.Concat(repeat(50, atMost(10, oneOf(1, "apple"))), repeat(50, oneOf(1, "apple", "pear")))
	for name, c := range map[string]struct {
		Problem
		met  int
		cost int64
	}{
		"just enough":    {Problem{Goals: either(1), Sources: fruit(50, 50), Budget: 1500}, 100, 1500},
		"a tight budget": {Problem{Goals: either(1), Sources: fruit(50, 50), Budget: 1019}, 75, 1000},
		"pairs":          {Problem{Goals: either(2), Sources: fruit(101, 100), Budget: 1e6}, 100, 3000},
		"odd ones out":   {Problem{Goals: either(2), Sources: fruit(99, 99), Budget: 1e6}, 98, 2940},
		"two markets": {
			Problem{
				Goals:   append(either(1)[10:], repeat(10, oneOf(1, "nut"))...),
				Sources: append(fruit(50, 50), selling("nut", 1, 15, 99)), Budget: 700,
			}, 62, 690,
		},
		"lots": {
			Problem{Goals: either(1), Sources: []Source{selling("apple", 12, 100, 99), selling("pear", 1, 20, 99)}, Budget: 1e6},
			100, 880,
		},
		"a chain": {chain, 100, 5050},
		"maximum prices": {
			Problem{Goals: capped, Sources: append(fruit(25, 50), selling("apple", 1, 11, 99)), Budget: 1e6}, 75, 800,
		},
		"all within limits": {Problem{Goals: capped, Sources: fruit(60, 50), Budget: 1e6}, 100, 1400},
	} {
		for seed := range uint64(3) {
			got := Solve(c.Problem)
			if met, cost := outcome(c.Problem, got.Batches...); met != c.met || got.GoalsMet != met ||
				cost != c.cost || got.Unsure {
				t.Errorf("%s, order %d: %d (%d) goals for %d, unsure: %v", name, seed, met, got.GoalsMet, cost, got.Unsure)
			}
			rand.New(rand.NewPCG(seed, 0)).Shuffle(len(c.Goals), func(i, j int) {
				c.Goals[i], c.Goals[j] = c.Goals[j], c.Goals[i]
			})
		}
	}
}

func randomProblem(r *rand.Rand) Problem {
	item := func() string { return []string{"fig", "date", "plum"}[r.IntN(3)] }
	p := Problem{Budget: 10 + r.Int64N(120)}
	for range fewGoals + 1 + r.IntN(6) {
		goal := agora.Goal{}
		for range 1 + r.IntN(2) {
			goal.AnyOf = append(goal.AnyOf, agora.Goal{Item: item(), Quantity: 1 + r.Int64N(3)})
		}
		p.Goals = append(p.Goals, goal)
	}
	for range 2 + r.IntN(3) {
		source := selling(item(), 1+r.Int64N(4), 1+r.Int64N(15), 1+r.Int64N(3))
		if r.IntN(3) == 0 {
			// A total may be above the list price, but one lot more at that price is never cheaper.
			lots := 1 + r.Int64N(3)
			source.Totals = map[int64]int64{lots: 1 + r.Int64N(source.Price*(lots+1))}
		}
		p.Sources = append(p.Sources, source)
	}
	return p
}

// bestByBruteForce tries every number of lots from every source.
func bestByBruteForce(p Problem, source int, purchases []Purchase) (met int, cost int64) {
	if source == len(p.Sources) {
		return outcome(p, Batch{Orders: [][]Purchase{purchases}})
	}
	met, cost = bestByBruteForce(p, source+1, purchases)
	for lots := range p.Sources[source].Lots(time.Time{}) {
		m, c := bestByBruteForce(p, source+1, append(slices.Clip(purchases), Purchase{source, lots + 1}))
		if c <= p.Budget && (m > met || m == met && c < cost) {
			met, cost = m, c
		}
	}
	return met, cost
}

func TestManyGoalsAgreeWithBruteForce(t *testing.T) {
	for seed := range uint64(150) {
		p := randomProblem(rand.New(rand.NewPCG(seed, 0)))
		if seed%3 == 0 {
			p.Goals = p.Goals[:3]
			for i := range 2 {
				p.Goals[i] = atMost(int64(seed%7+3)*int64(i+1), p.Goals[i])
			}
		}
		got := Solve(p)
		met, cost := outcome(p, got.Batches...)
		if wantMet, wantCost := bestByBruteForce(p, 0, nil); met != wantMet || cost != wantCost || got.GoalsMet != met {
			t.Errorf("seed %d: %d (%d) goals for %d, want %d for %d", seed, met, got.GoalsMet, cost, wantMet, wantCost)
		}
	}
}

func TestWhatWasPaidCountsTowardAMaxPrice(t *testing.T) {
	owned := figs(1, 0, 1)
	owned.Owned = true
	p := Problem{Goals: []agora.Goal{atMost(10, oneOf(2, "fig"))}, Sources: []Source{owned, figs(1, 4, 9)}, Budget: 99}
	for paid, want := range map[int64]int{6: 1, 7: 0} {
		p.Receipts = []agora.Receipt{{Items: owned.Lot, Total: agora.Currency{}.FromMinor(paid)}}
		if got := Solve(p).GoalsMet; got != want {
			t.Errorf("with %d paid, %d goals are met", paid, got)
		}
	}
}

func TestAStrictBasketHasNoSpareLot(t *testing.T) {
	haggled := figs(1, 10, 20)
	haggled.Totals = map[int64]int64{10: 80}
	expect(t, Problem{Goals: wanting(9), Sources: []Source{haggled}, Budget: 100, Strict: true}, 1, "[{0 9}]")
	threeOrTwo := []agora.Goal{{AnyOf: wanting(3, 2)}}
	expect(t, Problem{Goals: threeOrTwo, Sources: []Source{figs(1, 0, 9)}, Strict: true}, 1, "[{0 2}]")
}

func TestTheMostGainKeepsToAMaxPrice(t *testing.T) {
	goals := []agora.Goal{atMost(5, oneOf(1, "fig")), oneOf(1, "date")}
	p := Problem{Goals: goals, Sources: []Source{figs(6, 6, 1), selling("date", 1, 6, 1)}, Budget: 99}
	if got := MostGain(p, [][]int64{{50}, {10}}); got.Net != 4 || got.Bound {
		t.Errorf("%+v", got)
	}
}

func TestNoOrderHasMoreItemsThanAnOfferCan(t *testing.T) {
	p := Problem{Budget: 999}
	for i := range agora.MaxOrderLines + 20 {
		source := selling(fmt.Sprint("link ", i), 1, 1, 1)
		source.Venue = "shop"
		p.Goals = append(p.Goals, oneOf(1, fmt.Sprint("link ", i), "link 0"))
		p.Sources = append(p.Sources, source)
	}
	batches := Solve(p).Batches
	if len(batches) != 2 || len(batches[0].Purchases()) != agora.MaxOrderLines || len(batches[1].Purchases()) != 20 {
		t.Errorf("%v", batches)
	}
}
