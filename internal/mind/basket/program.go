package basket

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/allot"
	"github.com/agora/agora/internal/ilp"
)

const (
	// programWork bounds the steps of the integer program for one number of goals.
	programWork = 100_000_000
	// judgeWork is the steps that checking one of its solutions counts for, for each goal.
	judgeWork = 10_000
)

// program searches for the cheapest way to meet a number of goals as an integer program, and reports whether it got
// through in some steps. With goods sold by the unit, its relaxation is a flow of least cost and needs no branching.
func (c *chooser) program(count, work int) bool {
	supplies := c.undominated()
	stocks, first := stocksOf(supplies)
	goals := c.allotOptions(supplies, first)
	model := allot.NewModel(stocks, goals, 0)
	model.AtMost(-int64(count), times(model.Met, -1)...)
	orders := make([][]ilp.Term, len(supplies))
	for i, s := range supplies {
		orders[i] = c.addOrder(model, s, first[i])
	}
	below := func() int64 { return min(c.best[count].cost, c.Budget+1) }
	return model.Minimize(below(), &work, func(values []int64) int64 {
		work -= judgeWork * len(goals)
		var demands []demand
		var met int
		for goal, option := range model.Chosen(values) {
			if option != allot.Unmet {
				demands, met = append(demands, c.goals[goal][option].demands...), met+1
			}
		}
		lots := map[int]int64{}
		for i, s := range supplies {
			for _, term := range orders[i] {
				lots[s.index] += int64(term.Factor) * values[term.Var]
			}
		}
		if found, covered := c.price(demands, lots); covered && met >= count {
			c.consider(found, count)
		}
		return below()
	})
}

func times(terms []ilp.Term, factor int64) []ilp.Term {
	scaled := slices.Clone(terms)
	for i := range scaled {
		scaled[i].Factor *= float64(factor)
	}
	return scaled
}

// stocksOf returns the units of each item of each supply, and the position of each supply's first.
func stocksOf(supplies []supply) (stocks []int64, first []int) {
	for _, s := range supplies {
		first = append(first, len(stocks))
		for _, item := range s.Lot {
			stocks = append(stocks, s.lots*item.Quantity)
		}
	}
	return stocks, first
}

// allotOptions names the stocks that each option may draw on. It leaves out those of which a single unit would pass
// the option's maximum price.
func (c *chooser) allotOptions(supplies []supply, first []int) [][]allot.Option {
	type stock struct{ supply, position int }
	stocksFor := map[int][]stock{}
	for i, s := range supplies {
		for item, needs := range c.needs[s.index] {
			for _, need := range needs {
				stocksFor[need] = append(stocksFor[need], stock{i, first[i] + item})
			}
		}
	}
	goals := make([][]allot.Option, len(c.goals))
	for goal, options := range c.goals {
		for _, o := range options {
			var option allot.Option
			for _, d := range o.demands {
				var from []int
				for _, stock := range stocksFor[d.need] {
					s, cheapest := supplies[stock.supply], supplies[stocksFor[d.need][0].supply]
					least := s.rate + float64(cheapest.rate*float64(d.units-1))
					if d.isFrom(s) && math.Floor(least) <= float64(o.ceiling) {
						from = append(from, stock.position)
					}
				}
				option = append(option, allot.Demand{Units: d.units, From: from})
			}
			goals[goal] = append(goals[goal], option)
		}
	}
	return goals
}

// addOrder adds the lots that are bought of a supply: any number at its list price, or else one of the numbers with a
// lower total. It returns the terms that sum to the lots.
func (c *chooser) addOrder(model *allot.Model, s supply, first int) (lots []ilp.Term) {
	if s.Owned {
		for i, item := range s.Lot {
			model.AtMost(s.lots*item.Quantity, model.Drawn[first+i]...)
		}
		return nil
	}
	var most int64
	for i, item := range s.Lot {
		most = max(most, min(s.lots, (c.wanted(c.needs[s.index][i])+item.Quantity-1)/item.Quantity))
	}
	rate := s.listRate()
	listed := model.Whole(most, rate)
	model.Surcharge(listed, func(lots int64) float64 {
		if lots == 0 {
			return 0
		}
		_, total := s.order(lots, true)
		return max(float64(total)-float64(rate*float64(lots)), 0)
	})
	lots = []ilp.Term{{Var: listed, Factor: 1}}
	oneOf := slices.Clone(lots)
	for _, number := range slices.Sorted(maps.Keys(s.Totals)) {
		if total := float64(s.Totals[number]); number <= s.lots && total < rate*float64(number) {
			taken := model.Whole(1, total)
			lots = append(lots, ilp.Term{Var: taken, Factor: float64(number)})
			oneOf = append(oneOf, ilp.Term{Var: taken, Factor: float64(most)})
		}
	}
	if len(oneOf) > 1 {
		model.AtMost(most, oneOf...)
	}
	for i, item := range s.Lot {
		model.AtMost(0, append(times(lots, -item.Quantity), model.Drawn[first+i]...)...)
	}
	return lots
}

// listRate returns the least that a lot costs where no total is known.
func (s supply) listRate() float64 {
	listed := *s.Source
	listed.Lot, listed.Totals = []agora.Item{{Quantity: 1}}, nil
	return listed.rate()
}

// wanted returns the units that some needs have together.
func (c *chooser) wanted(needs []int) (units int64) {
	for _, need := range needs {
		units += c.units[need]
	}
	return units
}

// undominated leaves out a supply if others of the same goods, sold by the unit and never dearer, have all that could
// be wanted. That keeps the program small in a market with many sellers.
func (c *chooser) undominated() (supplies []supply) {
	if c.needsVenues() {
		return c.supplies
	}
	type plenty struct {
		units   int64
		dearest float64
	}
	known := map[string]plenty{}
	for _, s := range c.supplies {
		needs := c.needs[s.index]
		key := fmt.Sprint(needs)
		p := known[key]
		enough := p.units >= c.wanted(needs[0])
		if len(s.Lot) == 1 && !s.Owned && enough && s.rate >= p.dearest {
			continue
		}
		supplies = append(supplies, s)
		if len(s.Lot) == 1 && s.Lot[0].Quantity == 1 && !enough {
			known[key] = plenty{p.units + s.lots, max(p.dearest, s.dearestRate(c.wanted(needs[0])))}
		}
	}
	return supplies
}

// dearestRate returns the most that a lot costs when bought singly, as many as are wanted, or at a known total.
func (s supply) dearestRate(wanted int64) float64 {
	rate := s.listRate()
	for _, lots := range append(slices.Collect(maps.Keys(s.Totals)), 1, max(min(wanted, s.lots), 1)) {
		_, total := s.order(lots, true)
		rate = max(rate, float64(total)/float64(lots))
	}
	return rate
}

// price returns what it costs to cover demands with what is owned, and at most some lots of each other source.
func (c *coverer) price(demands []demand, lots map[int]int64) (found choice, covered bool) {
	plan := planFor(demands)
	for _, s := range c.serving(demands) {
		if s.Owned {
			s.give(plan, s.lots)
			continue
		}
		if _, useful := s.give(plan, min(lots[s.index], s.lots)); useful > 0 {
			bought, cost := s.order(useful, c.Strict)
			found = choice{min(found.cost+cost, impossible), append(found.purchases, Purchase{s.index, bought})}
		}
	}
	return found, plan.Unmet() == 0
}
