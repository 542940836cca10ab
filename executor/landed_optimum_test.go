package executor_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/testing/worktest"
)

// A random market with terms. Its brute force shares no code with the buyer or the market. Prices are whole dollars or
// euros, and a euro costs 1.50.
type (
	termsWare struct {
		seller                                    int
		item                                      string
		grams, lot, lots, minOrder, days          int
		price, tierFrom, tierPrice, centsForWhole int
	}
	termsSeller struct {
		fee, freeOver, minTotal int
		euros, local            bool
	}
	// termsNeed is grams of rice, or units of anything else.
	termsNeed struct {
		item   string
		amount int
	}
	termsGoal struct {
		needs           []termsNeed // alternatives, unless they must come together
		together, local bool
		days            int
	}
	termsMarket struct {
		sellers          []termsSeller
		wares            []termsWare
		goals            []termsGoal
		budget, maxPrice int
		strict           bool
	}
)

func (d dice) sometimes(most int) int { return d.IntN(2) * (1 + d.IntN(most)) }

func (d dice) termsMarket() (m termsMarket) {
	for range 2 + d.IntN(2) {
		m.sellers = append(m.sellers, termsSeller{d.sometimes(12), d.sometimes(40), d.sometimes(25), d.oneIn(3), d.oneIn(2)})
	}
	for range 1 + d.IntN(3) {
		goal := termsGoal{together: d.oneIn(2), local: d.oneIn(8), days: d.sometimes(4)}
		for range 1 + d.IntN(4)/3 {
			need := termsNeed{d.pick("rice", "rice", "pen", "ink"), 1 + d.IntN(4)}
			if need.item == "rice" {
				need.amount *= 300
			}
			goal.needs = append(goal.needs, need)
		}
		m.goals = append(m.goals, goal)
	}
	for range 3 + d.IntN(3) {
		needs := m.goals[d.IntN(len(m.goals))].needs
		w := termsWare{
			seller: d.IntN(len(m.sellers)), item: needs[d.IntN(len(needs))].item, grams: 250 << d.IntN(3), lot: 1 + d.IntN(3)/2,
			lots: 1 + d.IntN(4), minOrder: d.sometimes(3), days: d.IntN(4), price: 2 + d.IntN(9), centsForWhole: 100,
		}
		w.tierFrom, w.tierPrice = (1+w.minOrder+d.IntN(3)+1)*d.IntN(2), w.price/2
		if m.sellers[w.seller].euros {
			w.centsForWhole = 150
		}
		m.wares = append(m.wares, w)
	}
	m.budget, m.strict = 10+d.IntN(70), d.oneIn(3)
	if len(m.goals) == 1 {
		m.maxPrice = d.sometimes(40)
	}
	return m
}

var termsStart = time.Date(2024, 5, 20, 9, 0, 0, 0, time.UTC)

type object = map[string]any

// withoutZeros leaves out the keys that a file would not have.
func withoutZeros(o object) object {
	for key, value := range o {
		if value == 0 || value == "" {
			delete(o, key)
		}
	}
	return o
}

func (g termsGoal) file(maxPrice int) object {
	var parts []object
	for _, need := range g.needs {
		part := object{"item": need.item, "quantity": need.amount}
		if need.item == "rice" {
			part = object{"item": need.item, "amount": fmt.Sprint(float64(need.amount)/1000, " kg")}
		}
		parts = append(parts, part)
	}
	file := parts[0]
	if len(parts) > 1 {
		file = object{map[bool]string{true: "allOf", false: "anyOf"}[g.together]: parts}
	}
	if g.local {
		file["sellerTags"] = []string{"local"}
	}
	if g.days > 0 {
		file["deliverBy"] = termsStart.AddDate(0, 0, g.days-1)
	}
	file["maxPrice"] = maxPrice
	return withoutZeros(file)
}

func (m termsMarket) addFiles(files worktest.Files, name string) {
	write := func(path string, value any) {
		data, _ := json.Marshal(value)
		files[name+path] = string(data)
	}
	write("/agora.JSON", object{"clock": object{"start": termsStart}, "rates": object{"EUR": "1.5"}})
	var goals []object
	for _, goal := range m.goals {
		goals = append(goals, goal.file(m.maxPrice))
	}
	mandate := map[bool]string{true: "strict", false: "enforce"}[m.strict]
	write("/agents/buyer.JSON", object{"budget": m.budget, "goals": goals, "mandate": mandate})
	for s, seller := range m.sellers {
		catalog := []object{{"item": "nail", "price": 1}}
		for i, w := range m.wares {
			line := withoutZeros(object{
				"item": w.item, "sku": fmt.Sprint("W", i), "size": fmt.Sprint(w.grams, " g"), "quantity": w.lot, "price": w.price,
				"stock": w.lots * w.lot, "minOrder": w.minOrder, "leadTime": fmt.Sprint(w.days, "d"),
			})
			if w.tierFrom > 0 {
				line["tiers"] = []object{{"from": w.tierFrom, "price": w.tierPrice}}
			}
			if w.seller == s {
				catalog = append(catalog, line)
			}
		}
		file := withoutZeros(object{"catalog": catalog, "minTotal": seller.minTotal})
		if seller.fee > 0 {
			file["shipping"] = withoutZeros(object{"fee": seller.fee, "freeOver": seller.freeOver})
		}
		if seller.euros {
			file["currency"] = "EUR"
		}
		if seller.local {
			file["tags"] = []string{"local"}
		}
		write(fmt.Sprintf("/agents/s%d.JSON", s), file)
	}
}

// landedCost is for one order with each seller, and is -1 if one of them would not be taken.
func (m termsMarket) landedCost(units []int) (cents int) {
	for s, seller := range m.sellers {
		goods, rate := 0, 0
		for i, w := range m.wares {
			if w.seller != s || units[i] == 0 {
				continue
			}
			if units[i] < w.minOrder {
				return -1
			}
			price := w.price
			if w.tierFrom > 0 && units[i] >= w.tierFrom {
				price = w.tierPrice
			}
			goods, rate = goods+price*units[i]/w.lot, w.centsForWhole
		}
		if goods > 0 && goods < seller.minTotal {
			return -1
		}
		if seller.freeOver == 0 || goods < seller.freeOver {
			goods += seller.fee
		}
		cents += goods * rate
	}
	return cents
}

// claim is a need, and the set of wares that count toward it.
type claim struct {
	termsNeed
	wares uint
}

func (m termsMarket) claimFor(g termsGoal, need termsNeed, seller int, days []int) claim {
	c := claim{termsNeed: need}
	for i, w := range m.wares {
		inTime := g.days == 0 || days[w.seller] < g.days
		if w.item == need.item && inTime && (!g.local || m.sellers[w.seller].local) && (seller < 0 || seller == w.seller) {
			c.wares |= 1 << i
		}
	}
	return c
}

// suffice applies Hall's theorem: claims can be filled if no set of them asks for more than its wares hold.
func (m termsMarket) suffice(units []int, claims []claim) bool {
	for set := range 1 << len(claims) {
		var wares uint
		var missing int
		for i, c := range claims {
			if set>>i&1 == 1 {
				wares, missing = wares|c.wares, missing+c.amount
			}
		}
		for i, w := range m.wares {
			if wares>>i&1 == 1 {
				missing -= units[i] * map[bool]int{true: w.grams, false: 1}[w.item == "rice"]
			}
		}
		if missing > 0 {
			return false
		}
	}
	return true
}

// goalsMet is for orders that each take some days to arrive.
func (m termsMarket) goalsMet(units, days []int, goals []termsGoal, claims []claim) (most int) {
	if len(goals) == 0 {
		return 0
	}
	g := goals[0]
	var ways [][]claim
	for _, need := range g.needs {
		ways = append(ways, []claim{m.claimFor(g, need, -1, days)})
	}
	if g.together && len(g.needs) > 1 {
		ways = nil
		for s := range m.sellers {
			ways = append(ways, []claim{m.claimFor(g, g.needs[0], s, days), m.claimFor(g, g.needs[1], s, days)})
		}
	}
	most = m.goalsMet(units, days, goals[1:], claims)
	for _, way := range ways {
		if more := slices.Concat(claims, way); m.suffice(units, more) {
			most = max(most, 1+m.goalsMet(units, days, goals[1:], more))
		}
	}
	return most
}

// judge returns the goals that a purchase meets, or 0 if the mandate rules it out.
func (m termsMarket) judge(units []int) int {
	days := make([]int, len(m.sellers))
	for i, w := range m.wares {
		if units[i] > 0 {
			days[w.seller] = max(days[w.seller], w.days)
		}
	}
	met := m.goalsMet(units, days, m.goals, nil)
	for i, w := range m.wares {
		fewer := slices.Clone(units)
		fewer[i] -= w.lot
		if fewer[i] < w.minOrder {
			fewer[i] = 0
		}
		wanted := slices.ContainsFunc(m.goals, func(g termsGoal) bool {
			return slices.ContainsFunc(g.needs, func(n termsNeed) bool { return m.claimFor(g, n, -1, days).wares>>i&1 == 1 })
		})
		if units[i] > 0 && (!wanted || m.strict && m.goalsMet(fewer, days, m.goals, nil) == met) {
			return 0
		}
	}
	return met
}

// bruteForce tries every number of lots of every ware.
func (m termsMarket) bruteForce() (mostMet, leastCents int) {
	units := make([]int, len(m.wares))
	var try func(ware int)
	try = func(ware int) {
		if ware < len(units) {
			for lots := range m.wares[ware].lots + 1 {
				units[ware] = lots * m.wares[ware].lot
				try(ware + 1)
			}
			return
		}
		cents := m.landedCost(units)
		if cents < 0 || cents > 100*m.budget || m.maxPrice > 0 && cents > 100*m.maxPrice {
			return
		}
		if met := m.judge(units); met > mostMet || met == mostMet && cents < leastCents {
			mostMet, leastCents = met, cents
		}
	}
	try(0)
	return mostMet, leastCents
}

func ordersEach(receipts []agora.Receipt) (most int) {
	orders := map[string]int{}
	for _, receipt := range receipts {
		orders[receipt.Seller]++
		most = max(most, orders[receipt.Seller])
	}
	return most
}

func TestTheLandedCostMatchesBruteForce(t *testing.T) {
	const batch = 100
	for first := 0; first < *markets; first += batch {
		t.Run(fmt.Sprint("from seed ", first), func(t *testing.T) {
			files, cases := worktest.Files{}, map[string]termsMarket{}
			for seed := first; seed < first+batch; seed++ {
				name := fmt.Sprint("seed", seed)
				cases[name] = dice{rand.New(rand.NewPCG(uint64(seed), 1))}.termsMarket()
				cases[name].addFiles(files, name)
			}
			e, met := open(t, worktest.New(t, files)), 0
			for name, market := range cases {
				got := e.must(e.Run(e.ctx, "buyer", name))
				goals, cents := market.bruteForce()
				met += goals
				best := got.GoalsMet == goals && got.Spent.Minor() == int64(cents) && ordersEach(got.Receipts) <= 1
				// A second order with one seller is allowed where it meets more goals.
				better := got.GoalsMet > goals && ordersEach(got.Receipts) > 1
				if market.strict && !best && !better {
					// The brute force takes a lot for spare if other goals, as many, could do without it. The market does not.
					market.strict = false
					most, least := market.bruteForce()
					market.strict = true
					beatsStrict := got.GoalsMet > goals || got.GoalsMet == goals && got.Spent.Minor() < int64(cents)
					better = beatsStrict && (got.GoalsMet < most || got.GoalsMet == most && got.Spent.Minor() >= int64(least))
				}
				if got.Status != "finished" || !best && !better {
					own := worktest.Files{}
					market.addFiles(own, name)
					t.Errorf("%s: %d goals for %s (%s), but the best is %d for %d cents in %v",
						name, got.GoalsMet, got.Spent, got.Reason, goals, cents, own)
				}
			}
			if met < batch/2 {
				t.Errorf("only %d goals can be met: these markets test little", met)
			}
		})
	}
}
