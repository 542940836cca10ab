package score

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/shopspring/decimal"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
	"github.com/agora/agora/internal/config"
	"github.com/agora/agora/internal/mind/trader"
)

// Study scores both sides of a market. Only an agora with periods, costs or auctions has one.
type Study struct {
	Gains
	// Profits holds each seller's part of the profit.
	Profits map[string]agora.Money `json:"profits"`
	Periods []PeriodScore          `json:"periods"`
	Trades  []Trade                `json:"trades"`
	// Schedules are those of the first period, one for each kind of goods.
	Schedules []Schedule `json:"schedules"`
	// OwnPrices says that auctions or undercutting set the prices. The optimum at list prices is then no yardstick.
	OwnPrices bool `json:"findsOwnPrices,omitempty"`
}

// Gains are those of one period, or of all.
type Gains struct {
	// Profit is what sellers got for their goods, less their costs.
	Profit agora.Money `json:"profit"`
	// Surplus is the value of the goals that were met, less the cost of the goods and their shipping.
	Surplus agora.Money `json:"surplus"`
	// MaxSurplus is the most that any allocation gives, and Efficiency is Surplus over that. They are nil
	// where supply or demand is not known. If MaxSurplusIsBound, no allocation may reach it.
	MaxSurplus        *agora.Money `json:"maxSurplus"`
	MaxSurplusIsBound bool         `json:"maxSurplusIsBound,omitempty"`
	Efficiency        *float64     `json:"efficiency"`
	// CompetitivePrice is nil unless there is one kind of goods, with the same such price throughout.
	CompetitivePrice *agora.Money `json:"competitivePrice"`
	// Alpha is Smith's: the root mean square of the prices' distances from the competitive price, in percent of that.
	Alpha *float64 `json:"alpha"`
}

// PeriodScore is one period's. A market that is not repeated has one period.
type PeriodScore struct {
	Period int `json:"period"`
	Trades int `json:"trades"`
	// MeanPrice is for one unit, and nil without a trade.
	MeanPrice *agora.Money `json:"meanPrice"`
	Gains

	// squares sums the squared relative distances of so many prices from their competitive ones.
	squares  float64
	compared int
}

// Trade is a receipt. Under escrow it is one whose order is completed, less any refund.
type Trade struct {
	Period  int       `json:"period"`
	Receipt string    `json:"receipt"`
	At      time.Time `json:"at"`
	Auction string    `json:"auction,omitempty"`
	Buyer   string    `json:"buyer"`
	Seller  string    `json:"seller"`
	// Item names the goods, and Quantity counts all of their units.
	Item     string      `json:"item"`
	Quantity int64       `json:"quantity"`
	Total    agora.Money `json:"total"`
	// Price is for one unit, without shipping. Cost is the seller's, for all of the goods.
	Price agora.Money `json:"price"`
	Cost  agora.Money `json:"cost"`
	// Schedule is the item of the schedule that the goods belong to, unless they belong to none or to several.
	Schedule string `json:"schedule,omitempty"`
}

func isStudied(a *config.Agora, buyers []engine.File) bool {
	hasCost := func(who *agent.Definition) bool {
		return slices.ContainsFunc(who.Shop.Prices, func(p agent.Pricing) bool { return p.Cost != nil })
	}
	return a.Rules.Periods != nil || slices.ContainsFunc(a.Agents, hasCost) || findsOwnPrices(a, buyers)
}

// findsOwnPrices reports whether auctions or undercutting set the prices.
func findsOwnPrices(a *config.Agora, buyers []engine.File) bool {
	undercuts := func(who *agent.Definition) bool {
		return a.Rules.Periods != nil && trader.Strategy(who.Strategy) == trader.Undercut
	}
	wonAuction := func(buyer engine.File) bool {
		return slices.ContainsFunc(buyer.Receipts, func(r agora.Receipt) bool { return r.AuctionID != "" })
	}
	return len(a.Auctions) > 0 || slices.ContainsFunc(a.Agents, undercuts) || slices.ContainsFunc(buyers, wonAuction)
}

// byPeriod returns the positions of each period's missions. A period in which there was none has an empty list.
func byPeriod(buyers []engine.File) [][]int {
	periods := make([][]int, 1)
	for i, buyer := range buyers {
		for len(periods) < buyer.Period {
			periods = append(periods, nil)
		}
		nth := max(buyer.Period, 1) - 1
		periods[nth] = append(periods[nth], i)
	}
	return periods
}

func pick(files []engine.File, positions []int) (picked []engine.File) {
	for _, i := range positions {
		picked = append(picked, files[i])
	}
	return picked
}

// studyOf returns nil for an agora that has no study.
func studyOf(a *config.Agora, buyers []engine.File) *Study {
	if !isStudied(a, buyers) {
		return nil
	}
	s := &Study{Profits: map[string]agora.Money{}, Trades: []Trade{}, Schedules: []Schedule{}}
	s.OwnPrices = findsOwnPrices(a, buyers)
	sellers := newSupply(a)
	for nth, positions := range byPeriod(buyers) {
		missions := pick(buyers, positions)
		market := sellers.meet(missions)
		if nth == 0 {
			s.Schedules = append(s.Schedules, market.schedules...)
		}
		s.Periods = append(s.Periods, s.addPeriod(nth+1, missions, market))
	}
	s.Gains = sumOf(s.Periods, a.Rules.Currency)
	return s
}

// addPeriod adds a period's trades and profits, and returns its score.
func (s *Study) addPeriod(number int, missions []engine.File, market equilibrium) PeriodScore {
	currency := market.rules.Currency
	nothing := currency.FromMinor(0)
	p := PeriodScore{Period: number, Gains: Gains{Profit: nothing, Surplus: nothing}}
	var receipts []agora.Receipt
	for _, mission := range missions {
		p.Surplus = p.Surplus.Add(currency.FromMinor(valueMet(mission.Summary)))
		receipts = append(receipts, mission.Accepted()...)
	}
	slices.SortStableFunc(receipts, func(a, b agora.Receipt) int {
		return cmp.Or(len(a.ID)-len(b.ID), cmp.Compare(a.ID, b.ID))
	})
	revenue, units := nothing, int64(0)
	for _, receipt := range receipts {
		trade, goods := market.trade(number, receipt)
		profit := goods.Sub(trade.Cost)
		p.Profit, p.Surplus = p.Profit.Add(profit), p.Surplus.Sub(receipt.Total).Add(profit)
		s.Profits[trade.Seller], s.Trades = s.Profits[trade.Seller].Add(profit), append(s.Trades, trade)
		revenue, units = revenue.Add(goods), units+trade.Quantity
		p.compare(trade.Price, market.priceOf(trade.Schedule))
	}
	p.Trades = len(receipts)
	if units > 0 {
		p.MeanPrice = new(unitPrice(revenue.Decimal(), units, currency))
	}
	if market.known {
		p.MaxSurplus, p.MaxSurplusIsBound = new(moneyOf(market.surplus, currency)), market.bound
		p.Efficiency = ratio(p.Surplus, *p.MaxSurplus)
	}
	if len(market.schedules) == 1 {
		p.CompetitivePrice = market.schedules[0].Price
	}
	p.Alpha = alpha(p.squares, p.compared)
	return p
}

func (p *PeriodScore) compare(price agora.Money, competitive *agora.Money) {
	if competitive != nil && competitive.Decimal().IsPositive() {
		distance := price.Sub(*competitive).Decimal().Div(competitive.Decimal())
		p.squares += distance.Mul(distance).InexactFloat64()
		p.compared++
	}
}

func sumOf(periods []PeriodScore, currency agora.Currency) Gains {
	nothing := currency.FromMinor(0)
	all := Gains{Profit: nothing, Surplus: nothing, MaxSurplus: &nothing, CompetitivePrice: periods[0].CompetitivePrice}
	squares, compared := 0.0, 0
	for _, p := range periods {
		all.Profit, all.Surplus = all.Profit.Add(p.Profit), all.Surplus.Add(p.Surplus)
		all.MaxSurplusIsBound = all.MaxSurplusIsBound || p.MaxSurplusIsBound
		squares, compared = squares+p.squares, compared+p.compared
		if all.MaxSurplus != nil && p.MaxSurplus != nil {
			all.MaxSurplus = new(all.MaxSurplus.Add(*p.MaxSurplus))
		} else {
			all.MaxSurplus = nil
		}
		price := all.CompetitivePrice
		if price != nil && (p.CompetitivePrice == nil || !p.CompetitivePrice.Equal(*price)) {
			all.CompetitivePrice = nil
		}
	}
	if all.MaxSurplus != nil {
		all.Efficiency = ratio(all.Surplus, *all.MaxSurplus)
	}
	all.Alpha = alpha(squares, compared)
	return all
}

func ratio(part, whole agora.Money) *float64 {
	if !whole.Decimal().IsPositive() {
		return nil
	}
	return new(part.Decimal().Div(whole.Decimal()).InexactFloat64())
}

func alpha(squares float64, compared int) *float64 {
	if compared == 0 {
		return nil
	}
	return new(100 * math.Sqrt(squares/float64(compared)))
}

func unitPrice(total decimal.Decimal, units int64, currency agora.Currency) agora.Money {
	exact := decimal.Max(total, decimal.Zero).Div(decimal.NewFromInt(max(units, 1)))
	price, _ := currency.RoundPrice(exact, agora.PriceDecimals) // it is no more than one amount
	return price
}

// moneyOf rounds a sum, which may be larger than any one amount.
func moneyOf(sum decimal.Decimal, currency agora.Currency) (money agora.Money) {
	digits := -currency.FromMinor(0).Decimal().Exponent()
	_ = money.UnmarshalText([]byte(sum.StringFixed(digits))) // it is a plain number
	return money
}
