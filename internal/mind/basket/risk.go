package basket

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/shopspring/decimal"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/mind/landed"
)

// Safer returns a basket that meets as many goals as the cheapest one, and costs less once each source's Risk is added
// to its price. If it finds none in some rounds, it returns the cheapest.
//
// A risk is never paid, so it must not count against the budget or a maximum price. Each round therefore searches
// twice: at prices with their risks and under limits that are raised to match, which says what sources to prefer,
// and then among those at the true prices and limits. A source that proves too dear is left out of the next round.
func Safer(p Problem, cheapest Basket, solve func(Problem) Basket, rounds int) Basket {
	var candidates []int
	least, most := math.Inf(1), 0.0
	for i := range p.Sources {
		candidates = append(candidates, i)
		if source := &p.Sources[i]; !source.Owned {
			least, most = min(least, source.Risk), max(most, source.Risk)
		}
	}
	affordable := cheapest.sources()
	if !slices.ContainsFunc(affordable, func(i int) bool { return p.Sources[i].Risk > least }) {
		return cheapest
	}
	risky := p.withRisks(most)
	for range rounds {
		preferred := risky.solveAmong(candidates, solve).sources()
		safer := p.solveAmong(append(p.owned(), preferred...), solve)
		if safer.GoalsMet >= cheapest.GoalsMet {
			if p.CostWithRisks(safer) >= p.CostWithRisks(cheapest) {
				break
			}
			safer.Unsure = safer.Unsure || cheapest.Unsure
			return safer
		}
		tooDear := p.tooDear(preferred, safer.sources(), affordable)
		if len(tooDear) == 0 {
			break
		}
		candidates = slices.DeleteFunc(candidates, func(i int) bool { return slices.Contains(tooDear, i) })
	}
	return cheapest
}

// tooDear returns the preferred sources that the true limits had no room for. If those are
// all in the cheapest basket, others have taken their money, and it returns the safest of these.
func (p *Problem) tooDear(preferred, used, affordable []int) []int {
	dearer := slices.DeleteFunc(slices.Clone(preferred), func(i int) bool { return slices.Contains(affordable, i) })
	unused := slices.DeleteFunc(slices.Clone(dearer), func(i int) bool { return slices.Contains(used, i) })
	if len(unused) > 0 || len(dearer) == 0 {
		return unused
	}
	byRisk := func(i, j int) int { return cmp.Compare(p.Sources[i].Risk, p.Sources[j].Risk) }
	return []int{slices.MinFunc(dearer, byRisk)}
}

// CostWithRisks returns what a basket costs with the risk of each order, in minor units.
// The sources of one order must have the same Risk.
func (p *Problem) CostWithRisks(b Basket) int64 {
	cost := b.Cost
	for _, batch := range b.Batches {
		for _, order := range batch.Orders {
			if risk := p.Sources[order[0].Source].Risk; risk > 0 {
				total := p.totalOf(order)
				cost += raise(total, risk) - total
			}
		}
	}
	return cost
}

// totalOf returns what an order costs with its shipping, so that it compares with a whole offer.
func (p *Problem) totalOf(order []Purchase) (total int64) {
	var own int64
	for _, purchase := range order {
		source := &p.Sources[purchase.Source]
		total += source.Total(purchase.Lots)
		if source.Cost != nil {
			own += source.Cost(purchase.Lots).Own
		}
	}
	if terms := &p.Sources[order[0].Source].Terms; terms.FreeOver == 0 || own < terms.FreeOver {
		total += terms.Fee
	}
	return total
}

// sources returns the indices of those that are bought from.
func (b Basket) sources() (indices []int) {
	for _, batch := range b.Batches {
		for _, purchase := range batch.Purchases() {
			indices = append(indices, purchase.Source)
		}
	}
	return indices
}

func (p *Problem) owned() (indices []int) {
	for i := range p.Sources {
		if p.Sources[i].Owned {
			indices = append(indices, i)
		}
	}
	return indices
}

// solveAmong uses only the sources at some indices. Its result names them by those.
func (p Problem) solveAmong(indices []int, solve func(Problem) Basket) Basket {
	indices = slices.Compact(slices.Sorted(slices.Values(indices)))
	all := p.Sources
	p.Sources = make([]Source, len(indices))
	for i, index := range indices {
		p.Sources[i] = all[index]
	}
	best := solve(p)
	for _, batch := range best.Batches {
		for o, order := range batch.Orders {
			batch.Orders[o] = slices.Clone(order)
			for i := range order {
				batch.Orders[o][i].Source = indices[order[i].Source]
			}
		}
	}
	return best
}

// withRisks returns the problem with each risk in its source's prices, and with limits that allow for the greatest.
func (p Problem) withRisks(greatest float64) Problem {
	p.Sources = slices.Clone(p.Sources)
	for i := range p.Sources {
		p.Sources[i].addRisk()
	}
	// Each line's risk is rounded on its own.
	p.Budget = raise(p.Budget, greatest) + int64(len(p.Sources))
	p.Goals = withRaisedMaxPrices(p.Goals, greatest)
	return p
}

func (s *Source) addRisk() {
	risk, plain := s.Risk, *s
	if risk == 0 {
		return
	}
	// A curve keeps the risk on a lot that costs only a few minor units from being rounded away.
	s.Price, s.Curve = raise(s.Price, risk), &Curve{Least: float64(plain.Price) * (1 + risk)}
	if plain.Curve != nil {
		s.Curve.Least = plain.Curve.Least * (1 + risk)
	}
	s.Curve.Total = func(lots int64) (int64, bool) {
		total := plain.Total(lots)
		return raise(total, risk), total < impossible
	}
	s.Totals = maps.Clone(s.Totals)
	for lots, total := range s.Totals {
		s.Totals[lots] = raise(total, risk)
	}
	if plain.Cost != nil {
		s.Fee, s.Rate = raise(s.Fee, risk), cmp.Or(s.Rate, 1)*(1+risk)
		s.Cost = func(lots int64) landed.Total {
			total := plain.Cost(lots)
			total.Due = raise(total.Due, risk)
			return total
		}
	}
}

func withRaisedMaxPrices(goals []agora.Goal, share float64) []agora.Goal {
	goals = slices.Clone(goals)
	for i := range goals {
		goal := &goals[i]
		goal.AnyOf, goal.AllOf = withRaisedMaxPrices(goal.AnyOf, share), withRaisedMaxPrices(goal.AllOf, share)
		if goal.MaxPrice != nil {
			exponent := goal.MaxPrice.Decimal().Exponent()
			raised := decimal.New(raise(goal.MaxPrice.Minor(), share)+1, exponent).StringFixed(-exponent)
			goal.MaxPrice = new(agora.Money)
			_ = goal.MaxPrice.UnmarshalText([]byte(raised)) // it is a plain number
		}
	}
	return goals
}

// raise adds a share to an amount. It leaves one that is beyond every budget as it is, and takes no other that far.
func raise(amount int64, share float64) int64 {
	const most = landed.Unaffordable / 2
	if amount >= most {
		return amount
	}
	return int64(min(math.Round(float64(amount)*(1+share)), most))
}
