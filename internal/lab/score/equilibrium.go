package score

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/shopspring/decimal"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
	"github.com/agora/agora/internal/allot"
	"github.com/agora/agora/internal/config"
	"github.com/agora/agora/internal/cost"
)

// supply is the sellers whose files have priced catalogs, wherever they run. A line without a cost costs nothing.
type supply struct {
	rules     agora.Rules
	sellers   map[string]*agent.Definition
	directory *agora.Directory
}

func newSupply(a *config.Agora) supply {
	s := supply{rules: a.Rules, sellers: map[string]*agent.Definition{}}
	var listings []agora.Listing
	for _, who := range a.Agents {
		if who.Role == agent.Seller && len(who.Shop.Prices) > 0 {
			s.sellers[who.Name], listings = who, append(listings, who.Shop.Listing)
		}
	}
	s.directory = agora.NewDirectory(listings)
	return s
}

func (s supply) ware(line shelf) agora.Ware { return s.sellers[line.seller].Shop.Catalog[line.nth] }

// cost returns that of some units, in the agora's currency.
func (s supply) cost(line shelf, units int64) decimal.Decimal {
	shop := s.sellers[line.seller].Shop
	tariff, err := cost.NewTariff(s.rules, shop.Terms)
	if err != nil || shop.Prices[line.nth].Cost == nil {
		return decimal.Zero
	}
	lot := tariff.Exactly(shop.Prices[line.nth].Cost.Decimal())
	return lot.Mul(decimal.NewFromInt(units)).Div(decimal.NewFromInt(s.ware(line).Quantity))
}

func (s supply) find(seller string, item agora.Item) (shelf, bool) {
	who := s.sellers[seller]
	if who == nil {
		return shelf{}, false
	}
	nth, err := who.Shop.Find(item)
	return shelf{seller, nth}, err == nil
}

// equilibrium is where one period's demand meets the supply.
type equilibrium struct {
	supply
	schedules []Schedule
	// scheduleOf names the schedule that each line is in.
	scheduleOf map[shelf]string
	surplus    decimal.Decimal
	// known is false if a goal has no value or is not for one item, or if goods came from outside the supply.
	known, bound bool
}

// demand is the goals that ask for the same goods.
type demand struct {
	need  agora.Need
	steps []step
	lines []shelf
}

// meet puts goals and lines that could serve each other, even through others, on one schedule. That counts
// each unit alone, as if any of them could serve any goal there. Where that is not so, its surplus is a bound.
func (s supply) meet(missions []engine.File) equilibrium {
	e := equilibrium{supply: s, scheduleOf: map[shelf]string{}, known: true}
	demands, end := e.demands(missions)
	if !e.known {
		return e
	}
	for _, group := range allot.Groups(len(demands), func(i int) []shelf { return demands[i].lines }) {
		var wanted, offered []step
		lines, name := map[shelf]bool{}, e.nameFor(demands[group[0]].need)
		for _, i := range group {
			wanted = append(wanted, demands[i].steps...)
			for _, line := range demands[i].lines {
				lines[line] = true
			}
		}
		e.bound = e.bound || slices.ContainsFunc(group, func(i int) bool { return len(demands[i].lines) < len(lines) })
		for _, line := range slices.SortedFunc(maps.Keys(lines), compareShelves) {
			ware := s.ware(line)
			e.scheduleOf[line] = name
			e.bound = e.bound || ware.Orderable(1) > 1 || s.sellers[line.seller].Shop.Shipping != nil
			if units := lotsOf(ware)(end) * ware.Quantity; units > 0 {
				offered = append(offered, step{s.cost(line, 1), units})
			}
		}
		schedule, surplus := cross(name, wanted, offered, s.rules.Currency)
		e.schedules, e.surplus = append(e.schedules, schedule), e.surplus.Add(surplus)
	}
	return e
}

// nameFor tells apart two schedules for one item, as where buyers ask for different sellers' tags.
func (e *equilibrium) nameFor(need agora.Need) string {
	name := need.Label()
	if slices.ContainsFunc(e.schedules, func(s Schedule) bool { return s.Item == name }) {
		return fmt.Sprintf("%s (%s)", name, strings.Join(need.SellerTags, ", "))
	}
	return name
}

// demands also returns the time by which goods must be in stock.
func (e *equilibrium) demands(missions []engine.File) (all []*demand, end time.Time) {
	byGoods := map[string]*demand{}
	for _, mission := range missions {
		if deadline := cmp.Or(mission.Deadline, never); deadline.After(end) {
			end = deadline
		}
		e.known = e.known && len(mission.Goals) > 0 && !slices.ContainsFunc(mission.Accepted(), e.isFromOutside)
		for _, goal := range mission.Goals {
			if !goal.NamesGoods() || goal.Amount != "" || goal.Value == nil {
				e.known = false
				return nil, end
			}
			need := goal.Ways()[0].Needs[0]
			key := fmt.Sprintf("%q %q", need.Key(), need.SellerTags)
			if byGoods[key] == nil {
				byGoods[key] = &demand{need: need, lines: e.linesFor(need)}
				all = append(all, byGoods[key])
			}
			each := goal.Value.Decimal().Div(decimal.NewFromInt(need.Quantity))
			byGoods[key].steps = append(byGoods[key].steps, step{each, need.Quantity})
			e.bound = e.bound || need.Quantity > 1
		}
	}
	return all, end
}

func (s supply) isFromOutside(receipt agora.Receipt) bool {
	return slices.ContainsFunc(receipt.Items, func(item agora.Item) bool {
		_, listed := s.find(receipt.Seller, item)
		return !listed
	})
}

func (s supply) linesFor(need agora.Need) (lines []shelf) {
	for _, match := range s.directory.Search(agora.Message{Items: []agora.Item{need.Item}, Tags: need.SellerTags}) {
		for _, ware := range match.Wares {
			if need.Takes(match.Catalog[ware.Index].Item, match.Tags) {
				lines = append(lines, shelf{match.Seller, ware.Index})
			}
		}
	}
	return lines
}

// trade also returns what was paid for the goods, without their shipping.
func (e *equilibrium) trade(period int, r agora.Receipt) (Trade, agora.Money) {
	t := Trade{
		Period: period, Receipt: r.ID, At: r.At, Auction: r.AuctionID, Buyer: r.Buyer, Seller: r.Seller, Total: r.Total,
	}
	var names, schedules []string
	var costs decimal.Decimal
	for _, item := range r.Items {
		line, listed := e.find(r.Seller, item)
		if listed {
			costs = costs.Add(e.cost(line, item.Quantity))
		}
		t.Quantity += item.Quantity
		names, schedules = append(names, item.Label()), append(schedules, e.scheduleOf[line])
	}
	schedules = slices.Compact(schedules)
	if len(schedules) == 1 {
		t.Schedule = schedules[0]
	}
	goods := r.Total.Sub(*cmp.Or(r.Shipping, new(agora.Money)))
	t.Item, t.Cost = strings.Join(names, " + "), moneyOf(costs, e.rules.Currency)
	t.Price = unitPrice(goods.Decimal(), t.Quantity, e.rules.Currency)
	return t, goods
}

// priceOf returns the competitive price of a schedule, or nil.
func (e *equilibrium) priceOf(schedule string) *agora.Money {
	for _, s := range e.schedules {
		if s.Item == schedule {
			return s.Price
		}
	}
	return nil
}
