package agora

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/agora/agora/internal/prose"
)

func oneOf[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

func randomGoal(r *rand.Rand, quantities []int64) Goal {
	item := func() Goal {
		return Goal{
			Item: oneOf(r, "fig", "Figs", "date", "plum", "fruit"), Variant: oneOf(r, "", "", "", "dried"),
			Quantity: oneOf(r, quantities...), SellerTags: oneOf(r, nil, nil, nil, []string{"local"}),
		}
	}
	return oneOf(r, item(), item(), Goal{AnyOf: []Goal{item(), item()}}, Goal{AnyOf: []Goal{item(), item(), item()}},
		oneOf(r, item(), Goal{AllOf: []Goal{item(), item()}}))
}

func randomReceipt(r *rand.Rand) Receipt {
	receipt := Receipt{SellerTags: oneOf(r, nil, []string{"local"}), Total: Money{minor: r.Int64N(10)}}
	for range 1 + r.IntN(2) {
		receipt.Items = append(receipt.Items, Item{
			Item: oneOf(r, "fig", "date", "plums"), Variant: oneOf(r, "", "dried"), Quantity: 1 + r.Int64N(3),
			Aliases: oneOf(r, nil, []string{"fruit"}),
		})
	}
	return receipt
}

func several[T any](count int, one func() T) (all []T) {
	for range count {
		all = append(all, one())
	}
	return all
}

// unit is one unit of a receipt.
type unit struct {
	Item
	receipt int
	taken   bool
}

// bruteForce tries every way to hand out single units.
type bruteForce struct {
	receipts []Receipt
	units    []unit
}

func mostByBruteForce(goals []Goal, receipts []Receipt) int {
	b := bruteForce{receipts: receipts}
	for i, receipt := range receipts {
		for _, item := range receipt.Items {
			b.units = append(b.units, slices.Repeat([]unit{{Item: item, receipt: i}}, int(item.Quantity))...)
		}
	}
	return b.most(goals)
}

func (b bruteForce) most(goals []Goal) int {
	if len(goals) == 0 {
		return 0
	}
	most := b.most(goals[1:])
	limit := most + 1
	for _, way := range goals[0].Ways() {
		for receipt := range b.receipts {
			usable := func(u unit) bool { return !way.Together || u.receipt == receipt }
			if most < limit && (way.Together || receipt == 0) {
				b.take(way.Needs, 0, 0, usable, func() { most = max(most, 1+b.most(goals[1:])) })
			}
		}
	}
	return most
}

func (b bruteForce) take(needs []Need, have int64, from int, usable func(unit) bool, done func()) {
	switch {
	case len(needs) == 0:
		done()
	case have == needs[0].Quantity:
		b.take(needs[1:], 0, 0, usable, done)
	default:
		for i := from; i < len(b.units); i++ {
			if u := &b.units[i]; !u.taken && usable(*u) && needs[0].Takes(u.Item, b.receipts[u.receipt].SellerTags) {
				u.taken = true
				b.take(needs, have+1, i+1, usable, done)
				u.taken = false
			}
		}
	}
}

func TestProgressAgreesWithBruteForce(t *testing.T) {
	for seed := range uint64(1500) {
		r := rand.New(rand.NewPCG(seed, 1))
		quantities := oneOf(r, []int64{1}, []int64{2}, []int64{1, 2, 3})
		goals := several(2+r.IntN(4), func() Goal { return randomGoal(r, quantities) })
		receipts := several(1+r.IntN(3), func() Receipt { return randomReceipt(r) })
		count := NewTally(goals, receipts).Count()
		var met []Goal
		for i, goal := range goals {
			if count.Met[i] {
				met = append(met, goal)
			}
		}
		if want := mostByBruteForce(goals, receipts); len(met) != want || !count.Exact ||
			mostByBruteForce(met, receipts) != want {
			t.Fatalf("seed %d: %+v, want %d of %v met by %v", seed, count, want, goals, receipts)
		}
	}
}

// Goods that were bought for just one way of each goal leave no slack, which is the hardest case for a search.
func TestAHundredGoalsAreMetByJustWhatTheyNeed(t *testing.T) {
	for name, c := range map[string]struct {
		items      int
		quantities []int64
		variants   []string
	}{
		"single units":       {100, []int64{1}, []string{""}},
		"few items":          {4, []int64{1}, []string{"", "red"}},
		"pairs":              {30, []int64{2}, []string{""}},
		"pairs and variants": {30, []int64{2}, []string{"", "red", "green"}},
		"twos and threes":    {3, []int64{2, 3}, []string{""}},
		"any quantities":     {100, []int64{1, 2, 3, 4, 5}, []string{""}},
		"crowded quantities": {20, []int64{1, 2, 3, 4, 5}, []string{""}},
	} {
		for seed := range uint64(10) {
			r := rand.New(rand.NewPCG(seed, 2))
			prices := several(c.items, r.Float64)
			var receipts []Receipt
			goals := several(MaxGoals, func() (goal Goal) {
				var cheapest Item
				least := 99.0
				for range 3 {
					nth := r.IntN(c.items)
					item := Item{Item: fmt.Sprint("item ", nth), Variant: oneOf(r, c.variants...), Quantity: oneOf(r, c.quantities...)}
					goal.AnyOf = append(goal.AnyOf, Goal{Item: item.Item, Variant: item.Variant, Quantity: item.Quantity})
					if cost := prices[nth] * float64(item.Quantity); cost < least {
						cheapest, least = item, cost
					}
				}
				receipts = append(receipts, Receipt{Items: []Item{cheapest}})
				return goal
			})
			if met := CountMet(Progress(goals, receipts)); met != MaxGoals {
				t.Errorf("%s, seed %d: %d goals are met", name, seed, met)
			}
			if count := NewTally(goals, receipts[1:]).Count(); CountMet(count.Met) < MaxGoals-1 && count.Exact {
				t.Errorf("%s, seed %d: without one receipt, just %d goals are said to be met", name, seed, CountMet(count.Met))
			}
		}
	}
}

func TestNoSeriesOfPurchasesPaysMoreThanTheMaxPrices(t *testing.T) {
	for seed := range uint64(1500) {
		r := rand.New(rand.NewPCG(seed, 3))
		var allowed, paid int64
		goals := several(1+r.IntN(3), func() Goal {
			goal := randomGoal(r, []int64{1, 2, 3})
			goal.MaxPrice = &Money{minor: r.Int64N(12)}
			allowed += goal.MaxPrice.minor
			return goal
		})
		goals = append(goals, wanting(5, "salt"))
		var receipts []Receipt
		for range 8 {
			next, tally := randomReceipt(r), NewTally(goals, receipts)
			wanted := slices.ContainsFunc(next.Items, func(i Item) bool { return len(tally.Takers(i, next.SellerTags)) > 0 })
			next.Items = append(next.Items, oneOf(r, nil, []Item{{Item: "salt", Quantity: 1}})...)
			if wanted && tally.CheckCeilings(Offer{Items: next.Items, Total: next.Total, SellerTags: next.SellerTags}) == nil {
				receipts, paid = append(receipts, next), paid+next.Total.minor
			}
		}
		if paid > allowed {
			t.Fatalf("seed %d: %v were bought for %v", seed, receipts, goals)
		}
	}
}

func FuzzEqualNamesHaveOneKey(f *testing.F) {
	for plural, singular := range prose.IrregularPlurals {
		f.Add(plural, singular)
		f.Add(plural+"s", plural)
	}
	f.Add("leaves", "leave")
	f.Add("Berries  ", "berry")
	f.Add("ＢＯＸＥＳ", "box")
	f.Fuzz(func(t *testing.T, a, b string) {
		if SameName(a, b) && prose.NameKey(a) != prose.NameKey(b) {
			t.Errorf("%q and %q are one name, with the keys %q and %q", a, b, prose.NameKey(a), prose.NameKey(b))
		}
	})
}
