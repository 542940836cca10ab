package basket

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/agora/agora/agora"
)

// Small markets are checked against brute force in the executor's tests. These
// are the cases that it is too slow for, or that its markets never have.

func figs(lot, price, lots int64) Source {
	return Source{
		Lot: []agora.Item{{Item: "fig", Quantity: lot}}, Price: price, Lots: func(time.Time) int64 { return lots },
	}
}

func wanting(quantities ...int64) (goals []agora.Goal) {
	for _, quantity := range quantities {
		goals = append(goals, agora.Goal{Item: "fig", Quantity: quantity})
	}
	return goals
}

func expect(t *testing.T, p Problem, goals int, purchases string) {
	t.Helper()
	if got := Solve(p); got.GoalsMet != goals || fmt.Sprint(got.Batches[0].Purchases()) != purchases {
		t.Errorf("got %+v, want %d goals by %s", got, goals, purchases)
	}
}

func TestLargeQuantities(t *testing.T) {
	sources := []Source{figs(1, 10, 1e9), figs(1000, 7000, 1e6), figs(1, 5, 250)}
	expect(t, Problem{Goals: wanting(900_000_300), Sources: sources, Budget: 1e15}, 1, "[{2 250} {1 900000} {0 50}]")
}

func TestManyGoalsForTheSameGoods(t *testing.T) {
	var quantities []int64
	for quantity := int64(agora.MaxGoals); quantity > 0; quantity-- {
		quantities = append(quantities, quantity)
	}
	expect(t, Problem{Goals: wanting(quantities...), Sources: []Source{figs(1, 1, 1e9)}, Budget: 820}, 40, "[{0 820}]")
}

func TestAGoalThatTakesManySources(t *testing.T) {
	got := Solve(Problem{
		Goals: wanting(250), Sources: append(slices.Repeat([]Source{figs(1, 1, 1)}, 250), figs(1, 2, 999)), Budget: 250,
	})
	if got.GoalsMet != 1 || len(got.Batches[0].Purchases()) != 250 {
		t.Errorf("%d goals are met", got.GoalsMet)
	}
}

func TestAKnownPriceForMoreCanBeatTheListPriceForLess(t *testing.T) {
	haggled := figs(1, 10, 20)
	haggled.Totals = map[int64]int64{10: 80}
	expect(t, Problem{Goals: wanting(9), Sources: []Source{haggled}, Budget: 100}, 1, "[{0 10}]")
}

func TestAtOnePriceSoonerIsBetter(t *testing.T) {
	now := time.Date(2024, 5, 20, 0, 0, 0, 0, time.UTC)
	later := figs(1, 10, 0)
	later.Restocks = []time.Time{now.Add(time.Hour)}
	later.Lots = func(at time.Time) int64 { return int64(at.Sub(now) / time.Hour) }
	expect(t, Problem{Goals: wanting(1), Sources: []Source{later, figs(1, 10, 1)}, Budget: 10, Now: now}, 1, "[{1 1}]")
}
