package basket

import (
	"slices"
	"time"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/allot"
	"github.com/agora/agora/internal/mind/landed"
)

// solveLanded places one order with each seller, unless more orders meet more goals. It waits for a restock only if
// that is better.
func solveLanded(p Problem) Basket {
	m := newModel(&p, nil, false)
	best := m.cheapest()
	if best.GoalsMet < len(p.Goals) && m.hasRivals {
		if split := newModel(&p, nil, true).cheapest(); split.GoalsMet > best.GoalsMet {
			best = split
		}
	}
	if slices.ContainsFunc(best.Batches, func(e Batch) bool { return e.At.After(p.Now) }) {
		p.Deadline = p.Now
		if now := solveLanded(p); !best.IsBetterThan(now) {
			now.Unsure = best.Unsure
			return now
		}
	}
	return best
}

// IsBetterThan reports whether a basket meets more goals than another, or as many for less.
func (b Basket) IsBetterThan(other Basket) bool {
	return b.GoalsMet > other.GoalsMet || b.GoalsMet == other.GoalsMet && b.Cost < other.Cost
}

func mostGainLanded(p Problem, worth [][]int64) Gain {
	m := newModel(&p, worth, false)
	best := landed.MostGain(m.Problem)
	gain := m.gain(best)
	if best.GoalsMet < len(p.Goals) && m.hasRivals {
		split := newModel(&p, worth, true)
		// As for the buyer, a second order from one seller must get more, and not just save money.
		more := landed.MostGain(split.Problem)
		if more.Bound > gain.Net && (more.Value > best.Value || !more.Proven) {
			return split.gain(more)
		}
	}
	return gain
}

// model is a problem in the terms of the optimiser.
type model struct {
	landed.Problem
	given *Problem
	*wants
	index *agora.Tally
	// candidates is by order, and stock by line.
	candidates []candidate
	stock      []stocked
	// hasRivals says that some orders rule each other out.
	hasRivals bool
}

func newModel(p *Problem, worth [][]int64, split bool) *model {
	m := &model{Problem: landed.Problem{Budget: p.Budget}, given: p, index: agora.NewTally(p.Goals, nil)}
	m.wants = p.wants(m.index)
	m.candidates = p.candidates(m.wants, split)
	sellers, supplies := map[string]int{}, make([][]landed.Supply, len(m.needs))
	for _, c := range m.candidates {
		if _, known := sellers[c.seller]; !known {
			sellers[c.seller] = len(sellers)
		}
		for _, g := range c.goods {
			for _, need := range g.takers {
				supplies[need] = append(supplies[need], landed.Supply{Line: len(m.Lines), Yield: m.yield(g.good, need)})
			}
			m.Lines, m.stock = append(m.Lines, m.lineFor(g)), append(m.stock, g)
		}
		m.Orders = append(m.Orders, orderFor(&p.Sources[c.goods[0].source], sellers[c.seller]))
	}
	m.hasRivals = len(sellers) < len(m.Orders)
	m.addGoals(supplies, worth)
	if m.needsChecks() {
		m.Accepts = m.accepts
	}
	return m
}

// orderFor makes the total of an offer with several items the fee of an order whose goods are free.
func orderFor(source *Source, seller int) landed.Order {
	order := landed.Order{
		Seller: seller, Fee: source.Fee, FreeOver: source.FreeOver, MinTotal: source.MinTotal, Rate: source.Rate,
	}
	if len(source.Lot) > 1 {
		order.Fee = source.Price
	}
	return order
}

func (m *model) lineFor(g stocked) landed.Line {
	source := &m.given.Sources[g.source]
	line := landed.Line{
		Order: len(m.Orders), Pieces: source.Lot[g.item].Quantity * g.pieces(),
		MinLots: source.MinLots, MaxLots: g.lots, Cost: source.Cost, Breaks: source.Breaks,
		NoSpares: m.given.Strict || source.Cost == nil, Owned: source.Owned,
	}
	switch {
	case source.Cost != nil:
	case len(source.Lot) == 1:
		line.Cost = func(int64) landed.Total { return landed.Total{Due: source.Price, Own: source.Price} }
	default:
		line.Cost = func(int64) landed.Total { return landed.Total{} }
	}
	return line
}

func (m *model) addGoals(supplies [][]landed.Supply, worth [][]int64) {
	need := 0
	for g, goal := range m.given.Goals {
		var ways landed.Goal
		maxPrices := goal.MaxPrices()
		for w, written := range goal.Ways() {
			way := landed.Way{Together: written.Together, Ceiling: landed.Unaffordable}
			if maxPrices[w] != nil {
				way.Ceiling = maxPrices[w].Minor()
			}
			if worth != nil {
				way.Value = worth[g][w]
			}
			for range written.Needs {
				way.Needs = append(way.Needs, landed.Need{Amount: m.amounts[need], From: supplies[need]})
				need++
			}
			ways = append(ways, way)
		}
		m.Goals = append(m.Goals, ways)
	}
}

// placed is an order of a plan.
type placed struct {
	purchases []Purchase
	// at is the first time at which all of them are in stock.
	at time.Time
	// goals are those that its goods could serve.
	goals []int
}

func (m *model) ordersOf(plan landed.Plan) (orders []placed) {
	byOrder := make([]placed, len(m.Orders))
	for line, lots := range plan.Lots {
		g, o := m.stock[line], &byOrder[m.Lines[line].Order]
		source := &m.given.Sources[g.source]
		if lots == 0 || source.Owned {
			continue
		}
		if !slices.Contains(o.purchases, Purchase{g.source, lots}) {
			o.purchases = append(o.purchases, Purchase{g.source, lots})
		}
		for _, need := range g.takers {
			o.goals = append(o.goals, m.goalOf[need])
		}
		if at := m.inStockAt(g.source, lots); at.After(o.at) {
			o.at = at
		}
	}
	return slices.DeleteFunc(byOrder, func(o placed) bool { return len(o.purchases) == 0 })
}

func (m *model) inStockAt(source int, lots int64) time.Time {
	times := group{Problem: m.given, sources: []int{source}}.restockTimes()
	return times[slices.IndexFunc(times, func(at time.Time) bool { return m.given.Sources[source].Lots(at) >= lots })]
}

// cheapest puts the orders that share a goal, and can be placed at the same time, into one batch.
func (m *model) cheapest() Basket {
	best := landed.Cheapest(m.Problem)
	basket := Basket{GoalsMet: best.GoalsMet, Cost: best.Cost, LeastCost: best.Bound, Unsure: !best.Proven || m.rough}
	orders := m.ordersOf(best.Plan)
	type share struct {
		goal int
		at   int64
	}
	sharesOf := func(o int) (shares []share) {
		for _, goal := range orders[o].goals {
			shares = append(shares, share{goal, orders[o].at.UnixNano()})
		}
		return shares
	}
	for _, members := range allot.Groups(len(orders), sharesOf) {
		batch := Batch{At: orders[members[0]].at}
		for _, o := range members {
			// An order with more lines than an offer can hold goes in even parts, whose shipping was not counted.
			lines := len(orders[o].purchases)
			parts := (lines + agora.MaxOrderLines - 1) / agora.MaxOrderLines
			batch.Orders = slices.AppendSeq(batch.Orders, slices.Chunk(orders[o].purchases, (lines+parts-1)/parts))
			basket.Unsure = basket.Unsure || parts > 1
		}
		basket.Batches = append(basket.Batches, batch)
	}
	return basket
}

func (m *model) gain(best landed.Result) Gain {
	gain := Gain{Net: best.Bound, Bound: !best.Proven || m.rough}
	for _, o := range m.ordersOf(best.Plan) {
		gain.Purchases = append(gain.Purchases, o.purchases...)
	}
	return gain
}
