package score

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
	"github.com/agora/agora/internal/config"
	"github.com/agora/agora/internal/mind/basket"
)

// mostLotsPriced is the size of order up to which a price formula is worked out for each number of lots.
const mostLotsPriced = 1000

// never stands for no deadline.
var never = time.Date(9999, 1, 1, 0, 0, 0, 0, time.UTC)

// listPrices is what the hosted sellers ask before anything is sold or haggled over.
type listPrices struct {
	rules     agora.Rules
	start     time.Time
	sellers   map[string]*agent.Definition
	directory *agora.Directory
	// taken holds what the buyers' best baskets need of each ware.
	taken map[shelf][]claim
}

// shelf is a line of a seller's catalog.
type shelf struct {
	seller string
	nth    int
}

type claim struct {
	units int64
	by    time.Time
}

func newListPrices(a *config.Agora, start time.Time) *listPrices {
	l := &listPrices{rules: a.Rules, sellers: map[string]*agent.Definition{}}
	l.restart(start)
	var listings []agora.Listing
	for _, who := range a.Agents {
		if who.Role == agent.Seller && !who.Remote && !neverServes(who) {
			l.sellers[who.Name], listings = who, append(listings, who.Shop.Listing)
		}
	}
	l.directory = agora.NewDirectory(listings)
	return l
}

// restart puts the stock back, for a period that begins at a time.
func (l *listPrices) restart(at time.Time) { l.start, l.taken = at, map[shelf][]claim{} }

func (l *listPrices) ware(s shelf) agora.Ware { return l.sellers[s.seller].Shop.Catalog[s.nth] }

// best returns a buyer's highest utility if nobody else bought, and notes the goods that this takes.
func (l *listPrices) best(buyer engine.Summary) (utility agora.Money, bound bool) {
	problem := basket.Problem{
		Budget: buyer.Budget.Remaining(agora.Money{}).Minor(), Now: l.start, Deadline: buyer.Deadline,
	}
	problem.Landed = l.rules.Detailed ||
		slices.ContainsFunc(buyer.Goals, func(g engine.GoalStatus) bool { return g.Detailed() })
	if !buyer.Deadline.IsZero() && buyer.Deadline.Before(l.start) {
		return l.rules.Currency.FromMinor(0), false
	}
	var worth [][]int64
	for _, goal := range buyer.Goals {
		if values := worthOfWays(goal.Goal); slices.Max(values) > 0 {
			problem.Goals, worth = append(problem.Goals, goal.Goal), append(worth, values)
		}
	}
	wanted := l.wanted(problem.Goals)
	var shelves []shelf
	for _, s := range slices.SortedFunc(maps.Keys(wanted), compareShelves) {
		if source, priced := l.source(s, wanted[s], problem.Landed); priced {
			problem.Sources, shelves = append(problem.Sources, source), append(shelves, s)
		}
	}
	gain := basket.MostGain(problem, worth)
	for _, purchase := range gain.Purchases {
		s := shelves[purchase.Source]
		l.taken[s] = append(l.taken[s], claim{purchase.Lots * l.ware(s).Quantity, cmp.Or(buyer.Deadline, never)})
	}
	return l.rules.Currency.FromMinor(gain.Net), gain.Bound
}

func compareShelves(a, b shelf) int {
	return cmp.Or(cmp.Compare(a.seller, b.seller), cmp.Compare(a.nth, b.nth))
}

// wanted returns the shelves that could serve the goals, with the most units that they could need of each.
func (l *listPrices) wanted(goals []agora.Goal) map[shelf]int64 {
	units := map[shelf]int64{}
	for _, goal := range goals {
		for _, way := range goal.Ways() {
			for _, need := range way.Needs {
				for _, match := range l.directory.Search(agora.Message{Items: []agora.Item{need.Item}, Tags: need.SellerTags}) {
					for _, ware := range match.Wares {
						units[shelf{match.Seller, ware.Index}] += need.Units(match.Catalog[ware.Index].Item)
					}
				}
			}
		}
	}
	return units
}

// source prices a shelf as it stands when it first has stock.
func (l *listPrices) source(s shelf, units int64, landed bool) (source basket.Source, priced bool) {
	seller, ware, at := l.sellers[s.seller], l.ware(s), l.start
	for now := ware.After(0, at); !now.Has(ware.Quantity) && len(now.Restocks) > 0; now = ware.After(0, at) {
		at = now.NextRestock()
	}
	if landed {
		return l.landedSource(s, units, at)
	}
	source = basket.Source{Lot: []agora.Item{ware.Item}, Venue: s.seller, Tags: seller.Shop.Tags, Lots: lotsOf(ware)}
	for _, restock := range ware.Restocks {
		source.Restocks = append(source.Restocks, restock.At)
	}
	price := func(lots int64) (agent.LinePrice, error) {
		return seller.PriceLine(l.rules, s.nth, ware.After(0, at), lots*ware.Quantity, at)
	}
	varies := dependsOnQuantity(seller.Shop.Prices[s.nth])
	if !varies {
		one, err := price(1)
		if err != nil || one.Lot.Equal(one.Total) {
			source.Price = one.Total.Minor()
			return source, err == nil
		}
	}
	needed := (units + ware.Quantity - 1) / ware.Quantity
	source.Curve, source.Totals = l.curve(price, samples(needed, source.Lots(never), varies))
	return source, len(source.Totals) > 0
}

func dependsOnQuantity(pricing agent.Pricing) bool {
	floor := cmp.Or(pricing.Floor, &pricing.Price)
	return slices.Contains(slices.Concat(pricing.Price.Variables(), floor.Variables()), "quantity")
}

// samples returns the numbers of lots, in rising order, among which to look for the lowest price of one.
func samples(needed, stock int64, varies bool) []int64 {
	stock = max(stock, 1)
	if !varies {
		return []int64{min(needed, stock)}
	}
	// Twice the need finds the discounts that make more cheaper than less.
	most := min(2*(needed+1), stock)
	counts := []int64{min(needed, stock), most}
	for lots := range min(most, mostLotsPriced) {
		counts = append(counts, lots+1)
	}
	slices.Sort(counts)
	return slices.Compact(counts)
}

// curve prices any number of lots exactly, and returns the totals of the samples too.
func (l *listPrices) curve(
	price func(lots int64) (agent.LinePrice, error), samples []int64,
) (*basket.Curve, map[int64]int64) {
	minorUnit := l.rules.Currency.FromMinor(1).Decimal()
	least, totals := math.Inf(1), map[int64]int64{}
	for _, lots := range samples {
		if line, err := price(lots); err == nil {
			least = min(least, line.Lot.Decimal().Div(minorUnit).InexactFloat64())
			totals[lots] = line.Total.Minor()
		}
	}
	known := maps.Clone(totals)
	return &basket.Curve{Least: least, Total: func(lots int64) (int64, bool) {
		if total, ok := known[lots]; ok {
			return total, true
		}
		line, err := price(lots)
		if err == nil {
			known[lots] = line.Total.Minor()
		}
		return line.Total.Minor(), err == nil
	}}, totals
}

func lotsOf(ware agora.Ware) func(time.Time) int64 {
	return func(at time.Time) int64 {
		if units, limited := ware.Supply(at); limited {
			return units / ware.Quantity
		}
		return agora.MaxQuantity / ware.Quantity
	}
}

// oversold reports whether the buyers' best baskets together need more than there is in time.
func (l *listPrices) oversold() bool {
	for s, claims := range l.taken {
		slices.SortFunc(claims, func(a, b claim) int { return a.by.Compare(b.by) })
		var needed int64
		for _, c := range claims {
			needed += c.units
			if supply, limited := l.ware(s).Supply(c.by); limited && needed > supply {
				return true
			}
		}
	}
	return false
}
