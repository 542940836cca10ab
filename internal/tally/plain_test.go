package tally

import (
	"math/rand/v2"
	"testing"
)

func randomGoals(random *rand.Rand) *Goals {
	goals := &Goals{Ways: make([][]Way, 1+random.IntN(3))}
	for g := range goals.Ways {
		for w := range 1 + random.IntN(2) {
			way := Way{Together: random.IntN(4) == 0}
			for i := 0; i == 0 || way.Together && i < 2; i++ {
				way.Needs = append(way.Needs, len(goals.Needs))
				goals.Needs = append(goals.Needs, Need{WayAt: WayAt{g, w}, Units: 1 + random.Int64N(5)})
			}
			goals.Ways[g] = append(goals.Ways[g], way)
		}
	}
	return goals
}

func TestAPlainOfferIsJudgedAsItsSharingOutWould(t *testing.T) {
	random, plain := rand.New(rand.NewPCG(1, 2)), 0
	for range 3000 {
		goals := randomGoals(random)
		purchase := func() Purchase {
			return Purchase{Lines: []Line{{Units: 1 + random.Int64N(9), Needs: []int{random.IntN(len(goals.Needs))}}}}
		}
		var bought []Purchase
		for range random.IntN(3) {
			bought = append(bought, purchase())
		}
		tally, offer, spare := New(goals, bought), purchase(), []int64{1 + random.Int64N(9)}
		if _, isPlain := tally.plainNeed(offer); !isPlain {
			continue
		}
		plain++
		_, got := tally.Excess(offer, spare)
		_, want := tally.usage(offer).excess(offer, spare)
		if got != want || tally.Needed(offer, 0) != tally.usage(offer).needed(offer, 0) {
			t.Fatalf("%+v with %v spare differs for the goals %+v after %+v", offer, spare, goals, bought)
		}
	}
	if plain < 500 {
		t.Errorf("only %d offers were plain", plain)
	}
}
