package executor_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/agora/agora/internal/testing/worktest"
)

// A random market, in the form of its files. The brute force below reads only
// these, and shares no code with the buyer or the market.
type (
	randomWare struct {
		Item     string         `json:"item"`
		Variant  string         `json:"variant,omitempty"`
		Quantity int            `json:"quantity"`
		Price    int            `json:"price"`
		Aliases  []string       `json:"aliases,omitempty"`
		Stock    *int           `json:"stock,omitempty"`
		Restock  map[string]any `json:"restock,omitempty"`

		seller int
		inTime int // units that can be had by the deadline
	}
	randomSeller struct {
		Tags    []string     `json:"tags,omitempty"`
		Catalog []randomWare `json:"catalog"`
	}
	randomGoal struct {
		Item       string       `json:"item,omitempty"`
		Variant    string       `json:"variant,omitempty"`
		Quantity   int          `json:"quantity,omitempty"`
		AnyOf      []randomGoal `json:"anyOf,omitempty"`
		AllOf      []randomGoal `json:"allOf,omitempty"`
		SellerTags []string     `json:"sellerTags,omitempty"`
	}
	randomMarket struct {
		sellers []randomSeller
		wares   []randomWare
		goals   []randomGoal
		budget  int
	}
	dice struct{ *rand.Rand }
)

func (d dice) oneIn(n int) bool            { return d.IntN(n) == 0 }
func (d dice) pick(words ...string) string { return words[d.IntN(len(words))] }

func (d dice) tags(odds int) []string {
	if d.oneIn(odds) {
		return []string{"local"}
	}
	return nil
}

func (d dice) ware(seller int) randomWare {
	w := randomWare{
		Item: d.pick("fig", "date", "plum"), Variant: d.pick("", "", "red", "blue"), Quantity: 1 + d.IntN(3),
		Price: d.IntN(12), seller: seller, inTime: 99,
	}
	if d.oneIn(5) {
		w.Aliases = []string{"fruit"}
	}
	if d.oneIn(3) {
		return w
	}
	w.Stock = new(d.IntN(5))
	w.inTime = *w.Stock
	if day, units := 21+d.IntN(7), 1+d.IntN(4); d.oneIn(2) {
		w.Restock = map[string]any{"at": fmt.Sprintf("2024-05-%d", day), "stock": units}
		if day <= 25 {
			w.inTime += units
		}
	}
	return w
}

func (d dice) goal() randomGoal {
	item := func() randomGoal {
		return randomGoal{
			Item: d.pick("fig", "fig", "date", "date", "plum", "fruit"), Variant: d.pick("", "", "", "", "red"),
			Quantity: 1 + d.IntN(3),
		}
	}
	goal := item()
	switch d.IntN(5) {
	case 0:
		goal = randomGoal{AnyOf: []randomGoal{item(), item()}}
	case 1:
		goal = randomGoal{AllOf: []randomGoal{item(), item()}}
	}
	goal.SellerTags = d.tags(6)
	return goal
}

func (d dice) market() (m randomMarket) {
	for s := range 2 + d.IntN(3) {
		seller := randomSeller{Tags: d.tags(2)}
		for range 1 + d.IntN(3) {
			w := d.ware(s)
			if !slices.ContainsFunc(seller.Catalog, func(o randomWare) bool {
				return o.Item == w.Item && o.Variant == w.Variant
			}) {
				seller.Catalog = append(seller.Catalog, w)
			}
		}
		m.sellers, m.wares = append(m.sellers, seller), append(m.wares, seller.Catalog...)
	}
	for range 1 + d.IntN(3) {
		m.goals = append(m.goals, d.goal())
	}
	m.budget = d.IntN(40)
	return m
}

func (m randomMarket) addFiles(files worktest.Files, name string) {
	write := func(path string, value any) {
		data, _ := json.Marshal(value)
		files[name+path] = string(data)
	}
	write("/agora.JSON", map[string]any{"clock": map[string]any{"start": time.Date(2024, 5, 20, 9, 0, 0, 0, time.UTC)}})
	write("/agents/buyer.JSON", map[string]any{
		"budget": m.budget, "deadline": "2024-05-25", "goals": m.goals,
		// The best basket has nothing to spare, so a strict mandate must not stand in its way.
		"mandate": []string{"enforce", "strict"}[m.budget%2],
	})
	for i, seller := range m.sellers {
		write(fmt.Sprintf("/agents/s%d.JSON", i), seller)
	}
}

// withoutRestocks is the market as a buyer that cannot wait finds it.
func (m randomMarket) withoutRestocks() randomMarket {
	m.wares = slices.Clone(m.wares)
	for i, w := range m.wares {
		if w.Stock != nil {
			m.wares[i].inTime = *w.Stock
		}
	}
	return m
}

// unit is one unit that a goal wants, from a given seller or from any (-1).
type unit struct {
	randomGoal
	seller int
}

// ways lists the units of each way to meet a goal.
func (m randomMarket) ways(g randomGoal) (ways [][]unit) {
	units := func(seller int, parts ...randomGoal) (units []unit) {
		for _, part := range parts {
			part.SellerTags = g.SellerTags
			units = append(units, slices.Repeat([]unit{{part, seller}}, part.Quantity)...)
		}
		return units
	}
	for _, alternative := range g.AnyOf {
		ways = append(ways, units(-1, alternative))
	}
	for seller := 0; g.AllOf != nil && seller < len(m.sellers); seller++ {
		ways = append(ways, units(seller, g.AllOf...))
	}
	if g.Item != "" {
		ways = append(ways, units(-1, g))
	}
	return ways
}

func (m randomMarket) supplies(w randomWare, u unit) bool {
	return (u.Item == w.Item || slices.Contains(w.Aliases, u.Item)) && (u.Variant == "" || u.Variant == w.Variant) &&
		(u.seller < 0 || u.seller == w.seller) && (u.SellerTags == nil || m.sellers[w.seller].Tags != nil)
}

// bruteForce tries every choice of goals, ways and a ware for each unit.
func (m randomMarket) bruteForce() (mostMet, leastCost int) {
	taken := make([]int, len(m.wares))
	var try func(goal, met, cost int, units []unit)
	try = func(goal, met, cost int, units []unit) {
		switch {
		case cost > m.budget:
		case len(units) > 0:
			for i, w := range m.wares {
				if lots := taken[i]/w.Quantity + 1; m.supplies(w, units[0]) && lots*w.Quantity <= w.inTime {
					newLot := 0
					if taken[i]%w.Quantity == 0 {
						newLot = w.Price
					}
					taken[i]++
					try(goal, met, cost+newLot, units[1:])
					taken[i]--
				}
			}
		case goal < len(m.goals):
			try(goal+1, met, cost, nil)
			for _, way := range m.ways(m.goals[goal]) {
				try(goal+1, met+1, cost, way)
			}
		case met > mostMet || met == mostMet && cost < leastCost:
			mostMet, leastCost = met, cost
		}
	}
	try(0, 0, 0, nil)
	return mostMet, leastCost
}

var markets = flag.Int("markets", 300, "how many random markets the built-in buyer is checked on")

func TestTheBuiltinBuyerMatchesBruteForce(t *testing.T) {
	const batch = 100
	for first := 0; first < *markets; first += batch {
		t.Run(fmt.Sprint("from seed ", first), func(t *testing.T) {
			files, cases := worktest.Files{}, map[string]randomMarket{}
			for seed := first; seed < first+batch; seed++ {
				name := fmt.Sprint("seed", seed)
				cases[name] = dice{rand.New(rand.NewPCG(uint64(seed), 0))}.market()
				cases[name].addFiles(files, name)
			}
			e, met := open(t, worktest.New(t, files)), 0
			for name, market := range cases {
				got := e.must(e.Run(e.ctx, "buyer", name))
				goals, cost := market.bruteForce()
				met += goals
				if got.Status != "finished" || got.GoalsMet != goals || got.Spent.Minor() != int64(100*cost) {
					own := worktest.Files{}
					market.addFiles(own, name)
					t.Errorf("%s: %d goals for %s (%s), but the best is %d for %d in %v",
						name, got.GoalsMet, got.Spent, got.Reason, goals, cost, own)
				}
			}
			if met < batch/2 {
				t.Errorf("only %d goals can be met: these markets test little", met)
			}
		})
	}
}
