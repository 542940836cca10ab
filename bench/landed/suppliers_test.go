//go:build linux

package landed

import (
	"math"
	"math/rand/v2"
)

// supplyMarket is a purchase of many lines, as optimum.py reads it. Money is in cents.
type supplyMarket struct {
	Goals   []supplyGoal `json:"goals"`
	Sellers []supplier   `json:"sellers"`
}

type supplyGoal struct {
	Grams int64 `json:"grams"`
	Days  int   `json:"days"`
}

type supplier struct {
	Fee      int64        `json:"fee"`
	FreeOver int64        `json:"freeOver"`
	MinTotal int64        `json:"minTotal"`
	Lines    []supplyLine `json:"lines"`
}

type supplyLine struct {
	Goal     int          `json:"goal"`
	Grams    int64        `json:"grams"`
	Price    int64        `json:"price"`
	MinOrder int64        `json:"minOrder"`
	Stock    int64        `json:"stock"`
	Days     int          `json:"days"`
	Tiers    []supplyTier `json:"tiers"`
}

type supplyTier struct {
	From  int64 `json:"from"`
	Price int64 `json:"price"`
}

// marketKind says what makes a market hard. Fees and thresholds are measured in a seller's even share of the purchase.
type marketKind struct {
	name                    string
	spread                  float64 // of prices among sellers
	fee, freeOver, minTotal float64
	scarce, urgent          bool
}

var marketKinds = []marketKind{
	{name: "plain", spread: 0.2, fee: 0.05, freeOver: 1, minTotal: 0.2},
	{name: "high-shipping", spread: 0.2, fee: 0.4, freeOver: 3},
	{name: "tight-minimums", spread: 0.2, fee: 0.05, freeOver: 2.5, minTotal: 1.6},
	{name: "scarce-stock", spread: 0.2, fee: 0.1, freeOver: 1.2, minTotal: 0.4, scarce: true},
	{name: "close-prices", spread: 0.02, fee: 0.1, freeOver: 1.5, minTotal: 0.4},
	{name: "deadlines", spread: 0.2, fee: 0.1, freeOver: 1.5, minTotal: 0.4, urgent: true},
}

const (
	noHurry = 30 // days
	plenty  = 1_000_000
)

// newSupplyMarket gives each seller about 70% of the goods, in one or two pack sizes. The first seller is dear, and has
// everything at once, so that all goals can be met.
func newSupplyMarket(kind marketKind, goals, sellers int, seed uint64) supplyMarket {
	r := rand.New(rand.NewPCG(seed, uint64(goals)))
	around := func(middle, spread float64) float64 { return middle * (1 + spread*(2*r.Float64()-1)) }
	var m supplyMarket
	var share float64
	perGram := make([]float64, goals)
	for g := range perGram {
		goal := supplyGoal{Grams: 250 * (2 + r.Int64N(60)), Days: noHurry}
		if kind.urgent && r.IntN(3) == 0 {
			goal.Days = 2 + 3*r.IntN(2)
		}
		m.Goals, perGram[g] = append(m.Goals, goal), 0.2*math.Exp(2.5*r.Float64())
		share += perGram[g] * float64(goal.Grams) / float64(sellers)
	}
	for s := range sellers {
		term := func(shares float64) int64 { return int64(around(shares*share, 0.5)) }
		seller := supplier{
			Fee: term(kind.fee), FreeOver: term(kind.freeOver) * min(r.Int64N(5), 1), MinTotal: term(kind.minTotal),
		}
		level := around(1, kind.spread/4)
		for g, goal := range m.Goals {
			packs := []int{0, 0, 0, 1, 1, 1, 1, 2, 2, 2}[r.IntN(10)]
			if s == 0 {
				packs, level = 1, 1.3
			}
			for _, size := range r.Perm(5)[:packs] {
				grams := []int64{250, 400, 500, 1000, 2500}[size]
				price := around(level*perGram[g]*float64(grams), kind.spread) * (1 - float64(size)*kind.spread/10)
				line := supplyLine{Goal: g, Grams: grams, Price: int64(price), MinOrder: 1, Stock: plenty, Days: 1}
				line.Tiers = []supplyTier{}
				if s > 0 {
					kind.vary(&line, goal.Grams/grams+1, r)
				}
				seller.Lines = append(seller.Lines, line)
			}
		}
		m.Sellers = append(m.Sellers, seller)
	}
	return m
}

// vary adds minimums, tiers and limits near the units that a goal needs.
func (kind marketKind) vary(line *supplyLine, needed int64, r *rand.Rand) {
	if r.IntN(5) == 0 {
		line.MinOrder = 1 + r.Int64N(needed+1)
	}
	from, price := line.MinOrder, line.Price
	for range r.IntN(3) {
		from, price = from+1+r.Int64N(needed), int64(float64(price)*(1-kind.spread*r.Float64()/2))
		line.Tiers = append(line.Tiers, supplyTier{from, price})
	}
	if kind.scarce {
		line.Stock = 1 + r.Int64N(needed*2/3+1)
	}
	if kind.urgent {
		line.Days = []int{1, 1, 4, 9}[r.IntN(4)]
	}
}
