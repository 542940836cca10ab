package landed

import (
	"cmp"
	"flag"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
)

var markets = flag.Int("markets", 400, "the number of random markets to check against brute force")

// priced returns the cost of lots at one price, and at another from some number on.
func priced(price, from, lower int64, rate float64) func(int64) Total {
	return func(lots int64) Total {
		own := lots * price
		if from > 0 && lots >= from {
			own = lots * lower
		}
		return Total{int64(math.Round(float64(own) * cmp.Or(rate, 1))), own}
	}
}

// smallMarket has few enough lots to try every purchase.
func smallMarket(seed uint64) Problem {
	r := rand.New(rand.NewPCG(seed, 16))
	sometimes := func(n int64) int64 { return r.Int64N(2) * (1 + r.Int64N(n)) }
	p := Problem{Budget: []int64{Unaffordable, 20 + r.Int64N(150)}[r.IntN(2)]}
	for range 1 + r.IntN(3) {
		o := Order{Seller: r.IntN(4), Fee: sometimes(30), FreeOver: sometimes(90), MinTotal: sometimes(50)}
		if r.IntN(4) == 0 {
			o.Rate = 0.5 + r.Float64()
		}
		p.Orders = append(p.Orders, o)
	}
	things := 1 + r.IntN(3)
	supplies := make([][]Supply, things)
	for i := range 2 + r.IntN(5) {
		price, from, order := 3+r.Int64N(20), sometimes(3), r.IntN(len(p.Orders))
		p.Lines = append(p.Lines, Line{
			Order: order, Pieces: 1 + r.Int64N(2), MinLots: sometimes(2), MaxLots: r.Int64N(5),
			Cost: priced(price, from, price/2, p.Orders[order].Rate), Breaks: []int64{from},
		})
		thing := r.IntN(things)
		supplies[thing] = append(supplies[thing], Supply{i, 1 + r.Int64N(2)})
	}
	for range 1 + r.IntN(3) {
		var goal Goal
		for range 1 + r.IntN(5)/4 {
			w := Way{Together: r.IntN(5) == 0, Ceiling: Unaffordable, Value: r.Int64N(120)}
			for len(w.Needs) == 0 || w.Together && len(w.Needs) < 2 {
				from := slices.Clone(supplies[r.IntN(things)])
				from = slices.DeleteFunc(from, func(Supply) bool { return r.IntN(8) == 0 })
				w.Needs = append(w.Needs, Need{1 + r.Int64N(5), from})
			}
			goal = append(goal, w)
		}
		p.Goals = append(p.Goals, goal)
	}
	return p
}

// costOf returns false for lots that cannot be ordered.
func costOf(p Problem, lots []int64) (cost int64, ok bool) {
	placed := map[int]bool{}
	for o, given := range p.Orders {
		var due, goods, all int64
		for i, l := range p.Lines {
			if l.Order != o || lots[i] == 0 {
				continue
			}
			if lots[i] < l.MinLots || lots[i] > l.MaxLots {
				return 0, false
			}
			due, goods, all = due+l.Cost(lots[i]).Due, goods+l.Cost(lots[i]).Own, all+lots[i]
		}
		switch {
		case all == 0:
			continue
		case goods < given.MinTotal || placed[given.Seller]:
			return 0, false
		case given.FreeOver > 0 && goods >= given.FreeOver:
			cost += due
		default:
			cost += due + given.Fee
		}
		placed[given.Seller] = true
	}
	return cost, cost <= p.Budget
}

// achieved tries every way to hand out the pieces, and returns the most goals and the most value.
func achieved(p Problem, lots []int64) (goals int, value int64) {
	left := make([]int64, len(lots))
	for i := range lots {
		left[i] = lots[i] * p.Lines[i].Pieces
	}
	var fill func(needs []Need, from []Supply, missing int64, order int, then func())
	fill = func(needs []Need, from []Supply, missing int64, order int, then func()) {
		switch {
		case missing <= 0 && len(needs) == 0:
			then()
		case missing <= 0:
			fill(needs[1:], needs[0].From, needs[0].Amount, order, then)
		case len(from) > 0:
			if s := from[0]; left[s.Line] > 0 && (order < 0 || p.Lines[s.Line].Order == order) {
				left[s.Line]--
				fill(needs, from, missing-s.Yield, order, then)
				left[s.Line]++
			}
			fill(needs, from[1:], missing, order, then)
		}
	}
	var next func(goal, met int, worth int64)
	next = func(goal, met int, worth int64) {
		if goal == len(p.Goals) {
			goals, value = max(goals, met), max(value, worth)
			return
		}
		next(goal+1, met, worth)
		for _, w := range p.Goals[goal] {
			for order := -1; order < len(p.Orders); order++ {
				if w.Together == (order >= 0) {
					fill(w.Needs, nil, 0, order, func() { next(goal+1, met+1, worth+w.Value) })
				}
			}
		}
	}
	next(0, 0, 0)
	return goals, value
}

func bruteForce(p Problem) (cheapest Plan, gain int64) {
	lots, most := make([]int64, len(p.Lines)), make([]int64, len(p.Lines))
	// What no goal has a use for is never bought, not even to reach a threshold.
	for _, w := range slices.Concat(p.Goals...) {
		for _, n := range w.Needs {
			for _, s := range n.From {
				most[s.Line] = p.Lines[s.Line].MaxLots
			}
		}
	}
	var next func(line int)
	next = func(line int) {
		if line < len(lots) {
			for lots[line] = 0; lots[line] <= most[line]; lots[line]++ {
				next(line + 1)
			}
			return
		}
		if cost, ok := costOf(p, lots); ok {
			goals, value := achieved(p, lots)
			gain = max(gain, value-cost)
			if goals > cheapest.GoalsMet || goals == cheapest.GoalsMet && cost < cheapest.Cost {
				cheapest = Plan{Lots: slices.Clone(lots), GoalsMet: goals, Cost: cost}
			}
		}
	}
	next(0)
	return cheapest, gain
}

func checkPlan(t *testing.T, p Problem, plan Plan) {
	t.Helper()
	cost, ok := costOf(p, plan.Lots)
	if goals, value := achieved(p, plan.Lots); !ok || cost != plan.Cost || goals < plan.GoalsMet || value < plan.Value {
		t.Fatalf("%+v costs %d (allowed: %v), meets %d goals and is worth %d", plan, cost, ok, goals, value)
	}
}

func TestAgainstBruteForce(t *testing.T) {
	var bought, unproven int
	for seed := range uint64(*markets) {
		p := smallMarket(seed)
		want, gain := bruteForce(p)
		got := Cheapest(p)
		checkPlan(t, p, got.Plan)
		if got.GoalsMet != want.GoalsMet || got.Cost != want.Cost || got.Bound > got.Cost {
			t.Errorf("seed %d: got %+v, want %+v", seed, got, want)
		}
		best := MostGain(p)
		checkPlan(t, p, best.Plan)
		if best.Value-best.Cost != gain || best.Bound < gain {
			t.Errorf("seed %d: got %+v, want a gain of %d", seed, best, gain)
		}
		bought += min(want.GoalsMet, 1)
		if !got.Proven || !best.Proven {
			unproven++
		}
	}
	if bought < *markets/3 || unproven > *markets/200 {
		t.Errorf("%d markets had anything to buy, and %d results are not proven", bought, unproven)
	}
}

func TestASearchThatIsCutShortKeepsItsWord(t *testing.T) {
	var unproven int
	for seed := range uint64(*markets / 3) {
		p := smallMarket(seed)
		p.Steps = 1
		want, gain := bruteForce(p)
		got, best := Cheapest(p), MostGain(p)
		checkPlan(t, p, got.Plan)
		optimal := got.GoalsMet == want.GoalsMet && got.Cost == want.Cost
		if got.Proven && !optimal || got.GoalsMet == want.GoalsMet && got.Bound > want.Cost {
			t.Errorf("seed %d: got %+v, and the best is %+v", seed, got, want)
		}
		if best.Bound < gain || best.Proven && best.Value-best.Cost != gain {
			t.Errorf("seed %d: got %+v, and the most gain is %d", seed, best, gain)
		}
		if !got.Proven {
			unproven++
		}
		if again := Cheapest(p); !reflect.DeepEqual(got, again) {
			t.Errorf("seed %d: got %+v, and then %+v", seed, got, again)
		}
	}
	if unproven == 0 {
		t.Error("no search was cut short")
	}
}

func TestSpareLots(t *testing.T) {
	for name, c := range map[string]struct {
		order      Order
		line       Line
		spares, no int64 // the lots bought for a need of 9
	}{
		"a tier":        {Order{}, Line{Cost: priced(10, 10, 8, 0), Breaks: []int64{10}}, 10, 9},
		"free shipping": {Order{Fee: 25, FreeOver: 105}, Line{Cost: priced(10, 0, 0, 0)}, 11, 9},
		"a total":       {Order{MinTotal: 120}, Line{Cost: priced(10, 0, 0, 0)}, 12, 0},
		"a minimum":     {Order{}, Line{Cost: priced(10, 0, 0, 0), MinLots: 20}, 20, 20},
	} {
		c.line.Pieces, c.line.MaxLots = 1, 1_000_000_000
		goal := Goal{{Needs: []Need{{9, []Supply{{0, 1}}}}, Ceiling: Unaffordable}}
		p := Problem{Goals: []Goal{goal}, Orders: []Order{c.order}, Lines: []Line{c.line}, Budget: 1000}
		if got := Cheapest(p); got.Lots[0] != c.spares || !got.Proven {
			t.Errorf("%s: got %+v, want %d lots", name, got, c.spares)
		}
		p.Lines[0].NoSpares = true
		if got := Cheapest(p); got.Lots[0] != c.no || !got.Proven {
			t.Errorf("%s, without spares: got %+v, want %d lots", name, got, c.no)
		}
	}
}
