package score

import (
	"slices"

	"github.com/shopspring/decimal"

	"github.com/agora/agora/agora"
)

// Schedule is the supply of one kind of goods, and the demand for it.
type Schedule struct {
	Item string `json:"item"`
	// Demand falls and Supply rises. Supply is left out beyond what all buyers want and one step more.
	Demand []ScheduleStep `json:"demand"`
	Supply []ScheduleStep `json:"supply"`
	// Units is how many are traded where the two cross, and Price the middle of the prices
	// at which they do. It is nil if no value reaches any cost.
	Units int64        `json:"units"`
	Price *agora.Money `json:"competitivePrice"`
}

// ScheduleStep is some units, with the value or the cost of each.
type ScheduleStep struct {
	Price agora.Money `json:"price"`
	Units int64       `json:"units"`
}

// step is a ScheduleStep before rounding.
type step struct {
	price decimal.Decimal
	units int64
}

// cross matches the highest values with the lowest costs. It returns the surplus that this gives.
func cross(item string, demand, supply []step, currency agora.Currency) (Schedule, decimal.Decimal) {
	slices.SortFunc(demand, func(a, b step) int { return b.price.Cmp(a.price) })
	slices.SortFunc(supply, func(a, b step) int { return a.price.Cmp(b.price) })
	var wanted int64
	for _, d := range demand {
		wanted += d.units
	}
	s := Schedule{Item: item, Demand: shown(demand, wanted, currency), Supply: shown(supply, wanted, currency)}
	var surplus, low, high decimal.Decimal
	for len(demand) > 0 && len(supply) > 0 && demand[0].price.GreaterThanOrEqual(supply[0].price) {
		units := min(demand[0].units, supply[0].units)
		low, high = supply[0].price, demand[0].price
		surplus, s.Units = surplus.Add(high.Sub(low).Mul(decimal.NewFromInt(units))), s.Units+units
		demand, supply = without(demand, units), without(supply, units)
	}
	if s.Units == 0 {
		return s, surplus
	}
	// At the price, nobody who is left out may want to trade.
	if len(demand) > 0 {
		low = decimal.Max(low, demand[0].price)
	}
	if len(supply) > 0 {
		high = decimal.Min(high, supply[0].price)
	}
	s.Price = new(unitPrice(low.Add(high), 2, currency))
	return s, surplus
}

// without takes some units off the first step, in place.
func without(steps []step, units int64) []step {
	steps[0].units -= units
	if steps[0].units == 0 {
		return steps[1:]
	}
	return steps
}

// shown joins steps of one price, and stops once they have more than some units.
func shown(steps []step, most int64, currency agora.Currency) []ScheduleStep {
	joined, units := []ScheduleStep{}, int64(0)
	for _, s := range steps {
		if units > most {
			break
		}
		next := ScheduleStep{unitPrice(s.price, 1, currency), min(s.units, most+1-units)}
		units += next.Units
		if last := len(joined) - 1; last >= 0 && joined[last].Price.Equal(next.Price) {
			joined[last].Units += next.Units
		} else {
			joined = append(joined, next)
		}
	}
	return joined
}
